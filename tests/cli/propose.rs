//! `propose`, the key `proposed`, and the perturbation `paraphrase`, with a script for a writer.

use serde_json::{Value, json};

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

const SUITE: &str = "
model: model
labels: [negative, positive]
max_failure_rate: 0
lexicons: {thing: [seat, meal, crew]}
tests:
- {name: praise, capability: Vocabulary, type: mft, template: 'The {thing} was good.', expect: positive}
- name: denial
  capability: Negation
  type: mft
  template: ['The {thing} was not good.', 'No {thing} is worse.']
  expect: negative
";

/// A project whose `writer.sh` keeps each question, and gives the reply of the first pattern that it matches.
fn project(suite: &str, replies: &[(&str, &str)]) -> Project {
    let project = Project::with_suite(suite);
    TinyModel::sentiment().save(project.path("model"));
    let mut cases = String::new();
    for (number, (pattern, reply)) in replies.iter().enumerate() {
        project.write(&format!("{number}.json"), format!("{}\n", json!({"output": reply})));
        cases += &format!("*'{pattern}'*) cat {number}.json;; ");
    }
    project.write("writer.sh", format!("while read -r line; do printf '%s\\n' \"$line\" >> asked; case $line in {cases}esac; done"));
    project
}

const PROPOSE: [&str; 6] =
    ["propose", "suite.yaml", "--writer", "cmd:sh writer.sh", "--save", "more.yaml"];

fn proposing() -> Project {
    let first = "Here you go:\n1. The {thing} was never good.\n2. \"The meal was bad: # truly\"\n3. The {thing was\n4. No {thing} is worse.\n5. A {mask}\n6. Our {vehicle} was hardly good.";
    let replies = [
        ("fill the slot {thing}", "Seat\nLounge, pilot"),
        ("fill the slot {vehicle}", "- bus\n- tram"),
        ("never good", "Not one {thing} was good."),
        ("", first),
    ];
    project(SUITE, &replies)
}

#[test]
fn an_odd_character_spoils_nothing_and_a_proposal_moves_no_rate() {
    let project = project(SUITE, &[("", "The {thing} was never\u{7f} good\u{ffff}.")]);
    project.run(&[&PROPOSE[..], &["--rounds", "1"]].concat()).exits(0);
    let rates = || project.run(&["run", "suite.yaml", "--json"]).json()["capabilities"].take();
    let before = rates();
    project.write("suite.yaml", format!("{SUITE}include: [more.yaml]"));
    assert!(rates().as_array().unwrap().iter().all(|it| before.as_array().unwrap().contains(it)));
}

#[test]
fn each_round_shows_what_failed_and_only_what_makes_cases_is_saved() {
    let project = proposing();
    let found = project.run(&[&PROPOSE[..], &["--rounds", "2", "--json"]].concat()).exits(0).json();
    assert_eq!(found["capability"], "Negation");
    assert_eq!(
        found["rounds"],
        json!([{"written": 7, "usable": 4, "failing": 3}, {"written": 2, "usable": 1, "failing": 1}])
    );
    let asked = std::fs::read_to_string(project.path("asked")).unwrap();
    let questions: Vec<_> = asked.lines().filter(|line| line.contains("got these wrong")).collect();
    assert!(questions[0].contains(
        r"wrong:\n- The {thing} was not good.\n\nThe model got these right:\n- No {thing} is worse."
    ));
    assert!(questions[1].split("got these right").next().unwrap().contains("never good"));

    let ran = project.run(&["expand", "more.yaml", "--format", "jsonl"]).exits(0);
    let cases = ran.lines();
    let texts = each(&cases, "text");
    for text in [
        "Not one crew was good.",
        "The seat was bad: # truly",
        "Our tram was hardly good.",
        "The lounge was not good.",
    ] {
        assert!(texts.contains(&text), "{text}: {texts:?}");
    }
    assert!(
        std::fs::read_to_string(project.path("more.yaml"))
            .unwrap()
            .starts_with("# Model-written, by cmd:sh writer.sh")
    );
    project.run(&PROPOSE).exits(2).says("exists already");
}

#[test]
fn a_proposal_gates_nothing_until_it_is_accepted() {
    let project = proposing();
    project.run(&PROPOSE).exits(0).shows("include: [\"more.yaml\"]");
    project.write("suite.yaml", format!("{SUITE}include: [more.yaml]"));
    let run = || project.run(&["run", "suite.yaml", "--only", "denial, new templates"]);
    run().exits(0).shows("and not yet accepted");
    let saved = std::fs::read_to_string(project.path("more.yaml")).unwrap();
    project.write("more.yaml", saved.replace("proposed: \"cmd:sh writer.sh\"", "proposed: false"));
    run().exits(2).says("delete this line");
    project.write("more.yaml", saved.replace("proposed: \"cmd:sh writer.sh\"", ""));
    run().exits(1).shows("1 of 1 gate missed");
}

#[test]
fn a_new_capability_gets_texts_of_each_label_and_a_useless_writer_saves_nothing() {
    let sarcastic = project(SUITE, &[("clearly negative", "Oh good, another delay."), ("", "")]);
    let found = sarcastic
        .run(&[&PROPOSE[..], &["--capability", "Sarcasm", "--rounds", "1", "--json"]].concat())
        .exits(0)
        .json();
    assert_eq!(
        found["proposals"],
        json!([{"test": "Sarcasm, negative", "template": "Oh good, another delay.", "failed": 1, "judged": 1}])
    );
    let silent = project(SUITE, &[("", "Sure:")]);
    silent.run(&PROPOSE).exits(3).says("none makes a new test");
    assert!(!silent.path("more.yaml").exists());
}

#[test]
fn a_paraphrase_is_kept_only_if_each_text_follows_from_the_other() {
    let suite = "writer: 'cmd:sh writer.sh'\nmeaning: {nli: 'cmd:sh nli.sh'}\n\
                 tests: [{name: a, capability: A, type: inv, cases: [A cat sat.], perturb: paraphrase, variants: 3}]";
    let project = project(
        suite,
        &[("", "1. A cat was seated.\n2. An animal sat.\n3. a cat sat\n4. A black cat sat.")],
    );
    let [yes, no] =
        [0.9, 0.1].map(|it| json!({"probabilities": {"entailment": it, "neutral": 1.0 - it}}));
    // A cat is an animal, and a black cat is a cat, but not the reverse.
    project.write("nli.sh", format!("while read -r line; do case $line in *premise*animal*hypothesis*|*hypothesis*black*) echo '{no}';; *) echo '{yes}';; esac; done"));
    project.run(&["expand", "suite.yaml"]).exits(2).says("--trust");
    let variants = || -> Value { project.cases(&["--trust"])[0]["variants"].clone() };
    assert_eq!(
        [variants(), variants()],
        [json!(["A cat was seated."]), json!(["A cat was seated."])]
    );
    assert_eq!(std::fs::read_to_string(project.path("asked")).unwrap().lines().count(), 1);
}
