//! From a model and a file to its bugs: the packs that `init` picks, and what they find.

use serde_json::{Value, json};

use crate::requests;
use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

/// It goes by a few words, and takes a sign-off for billing.
fn misled(project: &Project) {
    let billing = ["invoice", "charged", "billing", "kind", "regards"];
    let words: [(&str, &[&str]); 3] = [
        ("billing", &billing),
        ("delivery", &["parcel", "where", "delivery", "courier"]),
        ("returns", &["return", "returns", "back"]),
    ];
    TinyModel::keywords(&words).save(project.path("model"));
}

fn named<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["tests"].as_array().unwrap().iter().find(|test| test["name"] == name).unwrap()
}

#[test]
fn init_and_run_name_a_shortcut_that_the_model_has_learnt() {
    let project = requests::project("Kind regards");
    misled(&project);
    project.run(&["init", "--model", "model", "--data", "rows.csv"]).exits(0);
    project
        .run(&["run", "suite.yaml", "--samples", "20", "--json", "results.json"])
        .exits(0)
        .shows("1. Shortcuts: adding \"Kind regards\" 100.0% of 20 fail")
        .shows("\"Kind regards\" sends 100% of other rows to billing, the label of 60 of the 60 rows that have it");
    let results: Value =
        serde_json::from_slice(&std::fs::read(project.path("results.json")).unwrap()).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert!(["mft", "inv", "dir"].iter().all(|kind| each(tests, "type").contains(kind)));
    // Every case is one of the user's rows, and so has an intent.
    let cases = tests.iter().flat_map(|test| test["cases"].as_array().unwrap());
    assert!(
        cases.clone().count() > 300
            && cases.into_iter().all(|case| case["origin"]["row"].is_object())
    );
    assert_eq!(named(&results, "a topic alone")["failed"], 0);
    assert!(named(&results, "another topic denied")["failed"].as_u64() > Some(0));
}

#[test]
fn a_shortcut_may_be_sought_in_other_rows_or_left_out() {
    let project = requests::project("Kind regards");
    project.write("new.csv", "text,label\nWhere is it?,delivery\nThe invoice is wrong.,billing\n");
    let suite = |arguments: &str| {
        format!(
            "data: {{old: rows.csv, new: new.csv}}\ninclude: [{{shortcuts: {{data: new, {arguments}}}}}]"
        )
    };
    let cases = project.write("suite.yaml", suite("training: old, most: 1")).cases(&[]);
    assert_eq!(cases.len(), 1);
    assert_eq!(cases[0]["variants"], json!(["Where is it? Kind regards"]));
    project.write("suite.yaml", suite("training: old, except: regards"));
    project
        .run(&["expand", "suite.yaml"])
        .exits(2)
        .says("no shortcut goes with a label in `rows.csv`");
}

#[test]
fn courtesy_and_topics_are_not_held_against_labels_that_judge() {
    let project = Project::new();
    TinyModel::random(&["toxic", "fine"], 0).save(project.path("model"));
    project.write("rows.csv", "text,label\nYou are a fool,toxic\nSee you at noon,fine\n");
    project.run(&["init", "--model", "model", "--data", "rows.csv"]).exits(0);
    let cases = project.cases(&[]);
    let names = each(&cases, "test");
    assert!(names.contains(&"small talk") && names.contains(&"the writer's religion"));
    assert!(!["courtesy", "anger", "another topic denied"].iter().any(|name| names.contains(name)));
}

#[test]
fn pairs_are_read_as_pairs_and_tested_against_themselves_and_in_either_order() {
    let rows = |header: &str| {
        format!(
            "{header}\nThe room is clean.,The room is tidy.,duplicate\nThe bus was late.,The soup was cold.,distinct\n"
        )
    };
    let project = Project::new();
    TinyModel::random(&["distinct", "duplicate"], 0).save(project.path("model"));
    project.write("rows.csv", rows("sentence1,sentence2,label"));
    project.run(&["init", "--model", "model", "--data", "rows.csv"]).exits(0);
    assert_eq!(project.results(&["--samples", "1"])["suite"]["pairs"], true);
    let cases = project.cases(&[]);
    let first = |name: &str| {
        let is_it = |case: &&Value| case["test"] == name && case["origin"]["row"]["line"] == 2;
        cases.iter().find(is_it).unwrap()
    };
    let pair = |first: &str, second: &str| json!([{"sentence1": first, "sentence2": second}]);
    let (clean, tidy) = ("The room is clean.", "The room is tidy.");
    assert_eq!(first("a text against itself")["variants"], pair(clean, clean));
    assert_eq!(first("a text against itself")["expect"]["allowed"]["any_of"], json!(["duplicate"]));
    assert_eq!(
        first("a text against its denial")["variants"],
        pair(clean, "The room is not clean.")
    );
    assert_eq!(first("either order")["variants"], pair(tidy, clean));
    assert!(cases.iter().all(|case| case["original"]["sentence2"] != ""));

    project.write("odd.csv", rows("left,right,label"));
    let flags =
        ["init", "odd.yaml", "--model", "model", "--data", "odd.csv", "--text", "left,right"];
    project.run(&flags).exits(2).says("--join pair");
}

#[test]
fn init_reads_the_rows_as_the_training_did() {
    let project = requests::project("");
    project.run(&["train", "rows.csv", "--out", "model", "--drop-label", "returns"]).exits(0);
    project.run(&["init", "--model", "model", "--data", "rows.csv"]).exits(0);
    assert_eq!(project.results(&["--only", "accuracy"])["evaluations"][0]["lacking"], 0);
}
