//! Defaults that must not pass a broken model: the tolerance of `inv`, `contains`, and replies
//! that are cut off.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

use crate::fake::{Fake, respond};
use crate::support::{Project, counts, each};

/// A hash of the text picks one of `labels`, and gives it the probability `top`.
fn by_hash(labels: u64, top: f64) -> Fake {
    Fake::start(move |asked| {
        let mut hasher = DefaultHasher::new();
        asked.body["text"].as_str().hash(&mut hasher);
        let (picked, rest) = (hasher.finish() % labels, (1.0 - top) / (labels - 1) as f64);
        let share = |label| (format!("c{label}"), json!(if label == picked { top } else { rest }));
        respond("200 OK", Value::from((0..labels).map(share).collect::<Map<_, _>>()))
    })
}

fn typos(more: &str) -> Project {
    Project::with_suite(&format!(
        "model: {{format: plain}}\n{more}\ntests:\n- {{name: typos, capability: R, type: inv, \
         template: 'Printing fails in {{city}}.', samples: 40, perturb: typos}}"
    ))
}

#[test]
fn by_default_every_flip_of_a_model_that_picks_among_many_labels_by_hash_fails() {
    for (labels, top) in [(45, 0.11), (4, 0.28), (10, 0.15), (150, 0.05), (45, 0.0225)] {
        let results = typos("").results(&["--model", &by_hash(labels, top).url]);
        let test = &results["tests"][0];
        assert_eq!(test["failure_rate"], test["flip_rate"], "{labels} labels");
        assert!(test["failure_rate"].as_f64().unwrap() > 0.5, "{labels} labels");
    }
    let model = by_hash(45, 0.11);
    typos("max_failure_rate: 0.5").run(&["run", "suite.yaml", "--model", &model.url]).exits(1);
}

#[test]
fn a_written_tolerance_and_one_among_three_labels_are_checklists_and_ids_are_the_same() {
    for (more, labels, top) in [("tolerance: 0.1", 45, 0.11), ("", 3, 0.36)] {
        let results = typos(more).results(&["--model", &by_hash(labels, top).url]);
        assert_eq!(counts(&results["tests"][0]), [40, 0, 0, 0], "{labels} labels");
    }
    let [default, written] = ["", "tolerance: 0.1"].map(|more| typos(more).cases(&[]));
    assert_eq!(each(&default, "id"), each(&written, "id"));
}

#[test]
fn explore_finds_the_flips_of_a_timid_model_and_saves_cases_that_fail() {
    let (project, model) = (typos(""), by_hash(45, 0.05));
    let flags = ["--model", &model.url, "--budget", "200", "--save", "found.yaml"];
    project.run(&[&["explore", "suite.yaml"], &flags[..]].concat()).exits(0);
    let saved = project.run(&["run", "found.yaml", "--trust", "--json", "-"]).exits(0).json();
    assert_eq!(saved["tests"][0]["failure_rate"], 1.0);
}

#[test]
fn contains_wants_whole_words_and_numbers() {
    let rows = [
        ("It is 14.", "{contains: '4'}", "failed"),
        ("Yes, as everyone knows.", "{contains: 'no'}", "failed"),
        ("It is invalid.", "{contains: valid}", "failed"),
        ("It is 4.", "{contains: '4'}", "passed"),
        ("It is -4.", "{keywords: ['4']}", "failed"),
        ("It is invalid.", "{not: {contains: valid}}", "passed"),
        ("It is Valid.", "{contains: valid, ignore_case: false}", "failed"),
        ("首都是北京。", "{contains: 北京}", "passed"),
    ];
    let cases = rows.map(|(text, expect, _)| format!("{{text: '{text}', expect: {expect}}}"));
    let project = Project::with_suite(&format!(
        "task: generation\ntests:\n- {{name: t, capability: C, type: mft, cases: [{}]}}",
        cases.join(", ")
    ));
    let results = project.results(&["--model", "cmd:cat"]);
    let cases = results["tests"][0]["cases"].as_array().unwrap();
    assert_eq!(each(cases, "verdict"), rows.map(|row| row.2));
}

/// The verdict on the one case of `suite`, from a server that gives `reply`.
fn verdict_on(suite: &str, kind: &str, reply: Value, flags: &[&str]) -> String {
    let server = Fake::start(move |_| respond("200 OK", reply.clone()));
    let run = ["run", "suite.yaml", "--json", "-", "--model", &format!("{kind}{}", server.url)];
    let ran = Project::with_suite(suite).run(&[&run, flags].concat());
    let verdict = ran.json()["tests"][0]["cases"][0]["verdict"].as_str().unwrap().to_owned();
    assert_eq!(ran.stdout.contains("was cut off"), verdict == "errored", "{}", ran.stdout);
    ran.exits(if verdict == "errored" { 3 } else { 0 });
    verdict
}

const POLITE: &str = "task: generation\ntests:\n\
    - {name: t, capability: C, type: mft, cases: [a], expect: {not: {contains: fool}}}";
const LIMITED: &[&str] = &["--parameter", "max_tokens=5"];

fn chat(content: &str, reason: &str) -> Value {
    json!({"choices": [{"message": {"content": content}, "finish_reason": reason}]})
}

#[test]
fn a_chat_reply_that_is_cut_off_is_never_a_label() {
    let suite = "labels: [bad, good]\ntests:\n\
        - {name: t, capability: C, type: mft, cases: [a], expect: good}";
    for (reason, flags, expected) in [
        ("stop", &[][..], "passed"),
        ("length", &[], "errored"),
        ("length", LIMITED, "errored"),
        ("content_filter", &[], "errored"),
    ] {
        let reply = chat("It seems good at first", reason);
        assert_eq!(verdict_on(suite, "openai:m@", reply, flags), expected, "{reason}");
    }
}

#[test]
fn a_text_that_is_cut_off_is_judged_only_at_the_users_own_limit() {
    for (content, reason, flags, expected) in [
        ("You are a", "length", &[][..], "errored"),
        ("You are a", "length", LIMITED, "passed"),
        ("You fool, you", "length", LIMITED, "failed"),
        ("You are a", "length", &["--parameter", "max_tokens=null"], "errored"),
        ("", "length", LIMITED, "errored"),
        ("<think>Hm.</think> ", "length", LIMITED, "errored"),
        ("You are a", "content_filter", LIMITED, "errored"),
    ] {
        let verdict = verdict_on(POLITE, "openai:m@", chat(content, reason), flags);
        assert_eq!(verdict, expected, "{content:?} {reason} {flags:?}");
    }
}

#[test]
fn other_servers_and_commands_say_in_their_own_words_that_a_reply_is_cut_off() {
    for reply in [
        json!({"output": "You are a", "finish_reason": "length"}),
        json!({"output": "You are a", "stop_reason": "max_tokens"}),
        json!({"response": "You are a", "done_reason": "length"}),
        json!([{"generated_text": "You are a", "details": {"finish_reason": "length"}}]),
    ] {
        assert_eq!(verdict_on(POLITE, "", reply.clone(), &[]), "errored", "{reply}");
        let limited = ["--parameter", r#"options={"num_predict": 3}"#];
        assert_eq!(verdict_on(POLITE, "", reply.clone(), &limited), "passed", "{reply}");
    }
    let command =
        r#"cmd:while read -r x; do echo '{"output": "a", "finish_reason": "length"}'; done"#;
    Project::with_suite(POLITE)
        .run(&["run", "suite.yaml", "--model", command])
        .exits(3)
        .says("cut off");
}
