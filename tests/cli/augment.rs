//! `augment`, `run --kept-back` and `train --augment`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::requests;
use crate::support::{Project, each};

const SUITE: &str = "
data: {rows: rows.csv}
lexicons: {word: [alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet]}
tests:
- name: aside
  capability: Tone
  type: inv
  data: rows
  perturb: {append: ['one {word}', 'two {word}', 'three {word}']}
- {name: a complaint, capability: Mixed, type: dir, data: rows, perturb: {append: My invoice is wrong.}, expect: {up: billing}}
";

/// The first and the second word that each of `texts` ends in.
fn additions<'a>(texts: impl IntoIterator<Item = &'a str> + Clone) -> [BTreeSet<&'a str>; 2] {
    [1, 0].map(|place| {
        texts.clone().into_iter().map(|text| text.rsplit(' ').nth(place).unwrap()).collect()
    })
}

#[test]
fn the_rows_have_their_own_labels_and_none_of_what_is_kept_back() {
    let project = requests::project("");
    project.write("suite.yaml", SUITE);
    let ran = project.run(&["augment", "suite.yaml", "--out", "-"]).exits(0);
    let rows = ran
        .says("skipped 96 rows that are not for training")
        .says("no label is known for the texts of `a complaint`")
        .lines();
    let file = std::fs::read_to_string(project.path("rows.csv")).unwrap();
    let lines: Vec<_> = file.lines().collect();
    assert_eq!(rows.len(), 144);
    for row in &rows {
        let line = lines[row["line"].as_str().unwrap().parse::<usize>().unwrap() - 1];
        assert!(line.ends_with(&format!(",{},train", row["label"].as_str().unwrap())), "{row}");
    }
    let kept = project.cases(&["--kept-back", "--only", "aside"]);
    let kept =
        additions(Vec::from_iter(kept.iter().map(|case| case["variants"][0].as_str().unwrap())));
    let trained = additions(each(&rows, "text"));
    assert_eq!([&trained[0], &kept[0], &trained[1], &kept[1]].map(BTreeSet::len), [2, 1, 7, 3]);
    assert!(trained[0].is_disjoint(&kept[0]) && trained[1].is_disjoint(&kept[1]));
}

#[test]
fn it_refuses_test_rows_its_own_input_and_a_suite_that_gives_nothing() {
    let project = requests::project("");
    project.write("suite.yaml", SUITE);
    let augment = |flags: &[&str]| {
        project.run(&[&["augment", "suite.yaml", "--out"], flags].concat()).exits(2)
    };
    augment(&["more.csv", "--where", "split=test"]).says("no row of `rows.csv` is a training row");
    augment(&["rows.csv"]).says("the command reads that file");
    augment(&["more.csv", "--only", "Mixed"]).says("gives a row to train on");
    assert!(!project.path("more.csv").exists());
}

fn train(project: &Project, suite: &str) -> Value {
    let flags = [
        "train",
        "rows.csv",
        "--out",
        "fixed",
        "--split-column",
        "split",
        "--augment",
        "suite.yaml",
        "--json",
    ];
    project
        .write("suite.yaml", format!("data: {{rows: nowhere.csv}}\n{suite}"))
        .run(&flags)
        .exits(0)
        .json()
}

fn rates(results: &Value, name: &str) -> [f64; 2] {
    let tests = results["comparison"]["tests"].as_array().unwrap();
    let change = tests.iter().find(|test| test["name"] == name).unwrap();
    ["before", "after"].map(|when| change[when].as_f64().unwrap())
}

#[test]
fn training_removes_a_shortcut_and_the_saved_model_is_the_mended_one() {
    let sign_off = "Yours most sincerely and with every good wish";
    let project = requests::project(sign_off);
    let results = train(&project, "include: [{shortcuts: {data: rows}}]");
    let [before, after] = rates(&results, &format!("adding \"{sign_off}\""));
    assert!(before > 0.3 && after == 0.0, "{before} {after}");
    assert_eq!(
        results["training"]["augmentation"]["undivided"],
        json!([format!("adding \"{sign_off}\"")])
    );
    let text = format!("Where is the lamp now? {sign_off}");
    assert_eq!(
        project.run(&["predict", "--model", "fixed", "--jsonl", &text]).json()["label"],
        "delivery"
    );
}

#[test]
fn a_fix_that_does_not_carry_over_is_reported_as_such() {
    // Each side gets one of these. Nothing in the one prepares a model for the other.
    let suite = "tests:\n- {name: lure, capability: A, type: inv, data: rows, perturb: {replace: {regex: '$', with: '?'}}}\n\
                 - {name: words, capability: A, type: mft, template: ['quux {first_name}', 'zork {first_name}'], expect: returns, samples: 40}";
    let project = requests::project("");
    let results = train(&project, suite);
    assert!(rates(&results, "words")[0] > 0.2);
    project.write("results.json", results.to_string());
    project
        .run(&["report", "results.json"])
        .exits(0)
        .shows("the 30% of the templates and fillers that training never saw")
        .shows("lure * 0.0% 0.0%")
        .shows("top-1 accuracy 100.0% 100.0% 0.0");
}

#[test]
fn a_model_that_has_learnt_asides_ignores_new_ones_and_needs_a_reader_that_knows_them() {
    let project = requests::project("");
    let results = train(
        &project,
        "include: [{topics: {data: rows, skip: [a topic alone, its topic named]}}]",
    );
    let [before, after] = rates(&results, "another topic denied");
    assert!(before > 0.1 && after <= before / 2.0, "{before} {after}");
    let manifest: Value =
        serde_json::from_slice(&std::fs::read(project.path("fixed/checklist.json")).unwrap())
            .unwrap();
    assert_eq!(manifest["format"], 2);
    // Its test rows are still unseen, and it scores them as it did in training.
    let scored = project.run(&["eval", "rows.csv", "--model", "fixed", "--json"]).exits(0).json();
    assert_eq!(scored["evaluations"][0]["cases"].as_array().unwrap().len(), 48);
    assert_eq!(scored["evaluations"][0]["top_k"]["1"], results["evaluations"][1]["top_k"]["1"]);
}
