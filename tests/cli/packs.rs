//! `include`, and the packs and suites that ship.

mod shipped;

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Project, each};

const PACK: &str = "
labels: [negative, positive]
parameters: {word: required, samples: 5}
lexicons: {thing: {file: things.txt}}
tests:
- {name: first, capability: C, type: mft, template: 'bad {thing}', expect: negative, samples: $samples}
- {name: second, capability: C, type: mft, cases: [$word, $5], expect: positive}";

fn including(arguments: &str, rest: &str) -> Project {
    let project = Project::with_suite(&format!(
        "include:\n- packs/mine.yaml: {{word: hello, {arguments}}}\n{rest}"
    ));
    project
        .write("packs/mine.yaml", PACK)
        .write("packs/things.txt", "seat\n")
        .write("things.txt", "crew\n");
    project
}

#[test]
fn arguments_replace_parameters_and_paths_follow_the_file_that_names_them() {
    assert_eq!(each(&including("", "").cases(&[]), "text"), ["bad seat", "hello", "$5"]);
    assert_eq!(
        including("lexicons: {thing: {file: things.txt}}", "").cases(&[])[0]["text"],
        "bad crew"
    );
}

#[test]
fn a_suites_own_lexicon_does_not_change_a_packs() {
    assert_eq!(including("", "lexicons: {thing: [other]}").cases(&[])[0]["text"], "bad seat");
}

#[test]
fn an_include_prefixes_skips_and_renames_labels() {
    let cases =
        including("as: mine, skip: [second], labels: {negative: angry}", "labels: [angry, calm]")
            .cases(&[]);
    assert_eq!(each(&cases, "test"), ["mine: first"]);
    assert_eq!(cases[0]["expect"]["allowed"], json!({"any_of": ["angry"]}));
}

#[test]
fn an_override_is_written_in_the_suites_labels() {
    let cases = including(
        "labels: {negative: positive, positive: negative}, override: {first: {expect: negative}}",
        "",
    )
    .cases(&[]);
    assert!(cases.iter().all(|case| case["expect"]["allowed"] == json!({"any_of": ["negative"]})));
}

#[test]
fn a_slip_in_an_include_is_refused_with_the_nearest_name() {
    for (arguments, expected) in [
        ("sample: 3", "did you mean `samples`?"),
        ("skip: [secnd]", "did you mean `second`?"),
        ("override: {frist: {samples: 1}}", "did you mean `first`?"),
        ("override: {first: {sample: 1}}", "did you mean `samples`?"),
        ("labels: {negativ: angry}", "did you mean `negative`?"),
        ("lexicons: {thng: [x]}", "did you mean `thing`?"),
        ("samples: 0", "expected a whole number of 1 or more"),
    ] {
        including(arguments, "")
            .run(&["validate", "suite.yaml"])
            .exits(2)
            .says(expected)
            .says("suite.yaml:2");
    }
}

#[test]
fn a_cycle_of_includes_is_named() {
    let project = Project::with_suite("name: S\ninclude: [a.yaml]");
    project.write("a.yaml", "include: [./suite.yaml]");
    project
        .run(&["validate", "suite.yaml"])
        .exits(2)
        .says("cycle of includes: suite.yaml → a.yaml → ./suite.yaml")
        .says("a.yaml:1");
}

#[test]
fn includes_that_double_at_each_step_are_refused() {
    let project = Project::with_suite("include: [0.yaml]");
    for level in 0..30 {
        project.write(
            &format!("{level}.yaml"),
            format!("include: [{0}.yaml: {{as: a}}, {0}.yaml: {{as: b}}]", level + 1),
        );
    }
    project.write("30.yaml", "tests: [{name: t, capability: C, type: mft, cases: [a], expect: b}]");
    project.run(&["validate", "suite.yaml"]).exits(2).says("at most 1000 packs");
}

#[test]
fn the_general_packs_serve_a_classifier_with_other_labels_and_several_fields() {
    let project = Project::with_suite(
        "labels: [Sync, Tabs]
fields: [summary, description]
data: {bugs: bugs.csv}
include: [robustness: {data: bugs}, names: {data: bugs}, fairness: {samples: 2}]",
    );
    project
        .write("bugs.csv", "summary,description\nTabs vanish on restart,It happens every time\n");
    let cases = project.cases(&["--only", "one typo,religion"]);
    assert_eq!(each(&cases, "test"), ["one typo", "religion", "religion"]);
    assert_eq!(cases[1]["variants"][0]["description"], "");
}

#[test]
fn the_sentiment_suite_covers_every_capability_and_type_and_each_test_has_cases_to_judge() {
    let summary = Project::new().run(&["validate", "sentiment", "--json"]).exits(0).json();
    let tests = summary["tests"].as_array().unwrap();
    let distinct = |key| each(tests, key).into_iter().collect::<HashSet<_>>();
    let wanted = "Vocabulary Taxonomy Robustness NER Fairness Temporal Negation Coreference SRL \
                  Logic Neutral";
    assert_eq!(distinct("capability"), wanted.split(' ').collect());
    assert!(distinct("type").len() == 3 && tests.len() >= 40);
    for test in tests {
        assert!(
            test["cases"].as_u64() >= Some(test["without_variant"].as_u64().unwrap() + 15),
            "{test}"
        );
    }
}

#[test]
fn a_suite_with_a_field_called_text_can_include_any_pack_beside_its_own_test_of_typos() {
    let project = Project::with_suite(
        "fields: [title, text]
data: {rows: rows.csv}
include: [negation: {samples: 1}, robustness: {data: rows}]
tests: [{name: typos, capability: Robustness, type: inv, data: rows, perturb: typos}]",
    );
    let cases = project
        .write("rows.csv", "title,text\nDull,It dragged\n")
        .cases(&["--only", "negated verbs,typos"]);
    assert_eq!(each(&cases, "test"), ["negated verbs", "typos"]);
    assert!(cases[0]["text"]["title"] != "" && cases[0]["text"]["text"] == "");
}

#[test]
fn a_slip_in_renaming_is_refused_though_the_pack_lists_no_labels() {
    let project = including("labels: {negatve: angry}", "");
    project.write("packs/mine.yaml", PACK.replace("labels: [negative, positive]", ""));
    project.run(&["validate", "suite.yaml"]).exits(2).says("did you mean `negative`?");
}
