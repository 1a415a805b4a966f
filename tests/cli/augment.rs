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
    augment(&["more.csv", "--where", "split=test"])
        .says("no row of `rows.csv` is known to be a training row");
    augment(&["rows.csv"]).says("the command reads that file");
    augment(&["more.csv", "--only", "Mixed"]).says("gives a row to train on");
    assert!(!project.path("more.csv").exists());
    project.write("other.csv", "text,label\nWhere is it?,delivery\n");
    augment(&["rows.csv", "--data", "other.csv"]).says("exists already");
    // Nothing says that the rows on which a model is scored are those that it may learn from.
    project.write(
        "suite.yaml",
        format!("{}evaluate: {{data: rows}}", SUITE.replace("rows.csv", "other.csv")),
    );
    augment(&["more.csv"]).says("no row of `other.csv` is known to be a training row");
}

#[test]
fn no_row_is_made_from_one_that_the_model_was_tested_on() {
    let project = requests::project("");
    // It splits the rows in its own way, and not by their column.
    project.run(&["train", "rows.csv", "--out", "model"]).exits(0);
    project.write("suite.yaml", format!("model: model\n{SUITE}"));
    let scored = project.run(&["eval", "rows.csv", "--model", "model", "--json"]).exits(0).json();
    let tested = scored["evaluations"][0]["cases"].as_array().unwrap();
    for flags in [&[][..], &["--data", "rows.csv"]] {
        let rows = project.run(&[&["augment", "suite.yaml", "--out", "-"], flags].concat()).lines();
        let is_of = |row: &Value| {
            each(tested, "text").iter().any(|it| row["text"].as_str().unwrap().starts_with(it))
        };
        assert!(rows.len() > 90 && tested.len() > 20 && !rows.iter().any(is_of));
    }
}

#[test]
fn a_wording_that_several_tests_share_is_kept_back_in_all() {
    let project = requests::project("");
    project.write("suite.yaml", "data: {rows: rows.csv}\ninclude: [{writer: {data: rows}}]");
    let trained = project.run(&["augment", "suite.yaml", "--out", "-"]).exits(0).stdout;
    let kept = project.run(&["expand", "suite.yaml", "--kept-back"]).exits(0).stdout;
    for words in ["by the way", "Speaking as", "friend wrote this", " writer.)", "happen to be"] {
        assert_ne!(trained.contains(words), kept.contains(words), "{words}");
    }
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
    // Each side gets one template of `words`. Nothing in the one prepares a model for the other.
    let suite = "tests:
- {name: lure, capability: A, type: inv, data: rows, perturb: {replace: {regex: '$', with: '?'}}}
- {name: by heart, capability: A, type: mft, cases: [quux, zork], expect: returns}
- name: words
  capability: A
  type: mft
  template: ['The invoice is too high for {first_name}', 'A courier left it outside for {first_name}']
  expect: returns
  samples: 40";
    let project = requests::project("");
    project.write("results.json", train(&project, suite).to_string());
    project
        .run(&["report", "results.json"])
        .exits(0)
        .shows("the 30% of the templates and fillers that training never saw")
        .shows("lure * 0.0% 0.0% words 100.0% 100.0% did not carry over *")
        .shows("Not run, as every case was trained on: `by heart`.")
        .shows("top-1 accuracy 100.0% 100.0% 0.0");
}

#[test]
fn a_source_keeps_its_selection_and_another_file_is_not_replaced() {
    let project = requests::project("");
    project.write("gold.csv", "text,label,kind\nWhere is it?,delivery,short\n").write(
        "suite.yaml",
        "data: {rows: {file: rows.csv, where: {label: billing, split: test}}, gold: gold.csv}
tests:
- {name: bills, capability: A, type: mft, data: rows, perturb: {append: Thanks.}, expect: billing}
- {name: gold, capability: A, type: mft, data: gold, slices: kind}",
    );
    let flags = "train rows.csv --out fixed --split-column split --augment suite.yaml --json";
    let ran = project.run(&Vec::from_iter(flags.split(' '))).exits(0);
    let results = ran.says("left out, as they read other rows than rows.csv: `gold`").json();
    // Of the 80 rows of `billing`, 48 are for training and 16 for the test.
    assert_eq!(results["training"]["augmentation"]["rows"], 48);
    assert_eq!(each(results["tests"].as_array().unwrap(), "name"), ["bills"]);
    assert_eq!(results["tests"][0]["passed"], 16);
}

#[test]
fn a_model_that_has_learnt_asides_ignores_new_ones_and_needs_a_reader_that_knows_them() {
    let project = requests::project("");
    let suite = "lexicons:
  lure: [the invoice is too high, I was charged twice, there is a billing error, the parcel is not here,
         the delivery was late, a courier left it outside, I want to return it, returns are free]
  opener: [Last year, My aunt said that, Long ago, In a dream, At another shop, In a film, As a joke]
tests:
- name: asides
  capability: A
  type: inv
  data: rows
  template: {original: '{row.@input}', variants: ['({opener} {lure} and {lure2}.) {row.@input}']}";
    let results = train(&project, suite);
    let [before, after] = rates(&results, "asides");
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
