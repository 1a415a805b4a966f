//! Multi-label models, and the forms in which files give several labels.

use serde_json::{Value, json};

use super::run;
use crate::support::Project;
use crate::tiny_model::TinyModel;

const LABELS: [&str; 4] = ["ui", "net", "dom", "sync"];
const ROWS: usize = 60;
const EVAL: &str = "--model predictions:answers --multi-label";

/// No row has `sync`, and some have no label.
fn truth(row: usize) -> [usize; 4] {
    [row % 2 == 1, row % 3 == 1, row % 5 == 1, false].map(usize::from)
}

/// In sixteenths, so that some are just 1/2. `sync` is never predicted.
fn probabilities(row: usize) -> [f64; 4] {
    let own = |label: usize| (row * (3 + 2 * label) + label) % 11 + 5 * truth(row)[label];
    [own(0), own(1), own(2), 1].map(|parts| parts as f64 / 16.0)
}

fn project() -> Project {
    let project = Project::new();
    let line = |row| format!("{}\n", probabilities(row).map(|it| it.to_string()).join(","));
    project.write(
        "answers",
        format!("{}\n{}", LABELS.join(","), String::from_iter((0..ROWS).map(line))),
    );
    project
}

fn measured(project: &Project, file: &str, flags: &str) -> Value {
    run(project, &format!("eval {file} {flags} --json")).exits(0).json()["evaluations"][0].take()
}

/// A file with `head`, and a `line` for each row.
fn file(head: &str, line: impl Fn(usize) -> String) -> String {
    format!("{head}{}", String::from_iter((0..ROWS).map(|row| line(row) + "\n")))
}

fn with_columns() -> String {
    let bits = |row| truth(row).map(|bit| bit.to_string()).join(",");
    file("id,text,ui,net,dom,sync\n", |row| format!("{row},row {row},{}", bits(row)))
}

#[test]
fn every_form_of_several_labels_gives_the_figures_of_scikit_learn() {
    let names = |row| Vec::from_iter((0..4).filter(|&it| truth(row)[it] == 1).map(|it| LABELS[it]));
    let object =
        |row, labels: Value| json!({"text": format!("row {row}"), "labels": labels}).to_string();
    let floats = |row| truth(row).map(|bit| format!("{bit}.")).join(" ");
    for (name, contents) in [
        ("names.jsonl", file("", |row| object(row, json!(names(row))))),
        ("vectors.jsonl", file("", |row| object(row, json!(truth(row))))),
        ("names.csv", file("text,labels\n", |row| format!("row {row},{}", names(row).join(";")))),
        ("printed.csv", file("text,label\n", |row| format!("row {row},\"{:?}\"", truth(row)))),
        ("numpy.csv", file("text,label\n", |row| format!("row {row},[{}]", floats(row)))),
        ("columns.csv", with_columns()),
    ] {
        let evaluation = measured(project().write(name, contents), name, EVAL);
        let labels = evaluation["labels"].as_array().unwrap();
        let of =
            |label: &str, key: &str| &labels.iter().find(|it| it["label"] == label).unwrap()[key];
        // From `precision_recall_fscore_support`, `f1_score` and `accuracy_score`.
        for (found, expected) in [
            (of("ui", "precision"), 0.7333333333333333),
            (of("ui", "recall"), 0.7333333333333333),
            (of("net", "precision"), 0.5769230769230769),
            (of("net", "recall"), 0.75),
            (of("dom", "precision"), 0.4090909090909091),
            (of("dom", "recall"), 0.75),
            (&evaluation["micro_f1"], 0.6571428571428571),
            (&evaluation["macro_f1"], 0.4787297527706734),
            (&evaluation["multi_label"]["micro_precision"], 0.5897435897435898),
            (&evaluation["multi_label"]["micro_recall"], 0.7419354838709677),
            (&evaluation["multi_label"]["exact_match"], 0.38333333333333336),
        ] {
            assert!(
                (found.as_f64().unwrap() - expected).abs() < 1e-12,
                "{name}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn every_report_has_the_figures_and_only_of_the_labels_that_the_file_tells_of() {
    let project = project();
    project.write("rows.csv", with_columns());
    run(&project, &format!("eval rows.csv {EVAL} --json r.json")).exits(0);
    for format in ["", " --markdown -", " --junit -"] {
        run(&project, &format!("report r.json{format}")).exits(0).shows("micro F1 65.7%");
    }
    run(&project, "report r.json --html -").exits(0).shows("exact_match");
    for (flags, expected) in [("--label ui,net", 2), ("--label net", 1)] {
        let evaluation = measured(&project, "rows.csv", &format!("{EVAL} {flags}"));
        let labels = evaluation["labels"].as_array().unwrap();
        assert_eq!((labels.len(), &evaluation["rows"]), (expected, &json!(ROWS)), "{flags}");
    }
}

#[test]
fn a_model_that_is_always_wrong_scores_nothing_on_vectors() {
    let project = Project::new();
    let rows = ["[1,0,0]", "[0,1,0]", "[0,0,1]"];
    let line = |row: usize| format!(r#"{{"text": "row {row}", "label": {}}}"#, rows[row % 3]);
    project.write("d.jsonl", file("", line));
    project
        .write("answers", "[0.05,0.9,0.05]\n[0.9,0.05,0.05]\n[0.05,0.9,0.05]\n".repeat(ROWS / 3));
    let evaluation = measured(&project, "d.jsonl", EVAL);
    assert_eq!([&evaluation["top_k"]["1"], &evaluation["micro_f1"]], [0.0, 0.0]);

    project.write("answers", "[0.1, 0.2, 0.3, 0.4]\n".repeat(ROWS));
    run(&project, &format!("eval d.jsonl {EVAL}")).exits(2).says("have 3 places");
    project.write("d.jsonl", file("{\"text\": \"a\", \"label\": [1, 0]}\n", line));
    run(&project, &format!("eval d.jsonl {EVAL}"))
        .exits(2)
        .says("d.jsonl:1: `label` is not 3 zeros");
}

#[test]
fn min_recall_counts_every_row_that_has_the_label() {
    let project =
        Project::with_suite("data: {d: d.jsonl}\nevaluate: [{data: d, min_recall: {b: 0.9}}]");
    let rows = (0..6)
        .map(|row| format!("{}\n", json!({"text": format!("row {row}"), "labels": ["a", "b"]})));
    project.write("d.jsonl", String::from_iter(rows));
    project.write("answers", format!("a,b\n0.8,0.9\n{}", "0.9,0.01\n".repeat(5)));
    let results = run(&project, &format!("run suite.yaml {EVAL} --json")).exits(1).json();
    assert_eq!(results["gates"][0]["value"], 1.0 / 6.0);
}

#[test]
fn losing_a_label_that_is_never_the_likeliest_is_a_regression() {
    let project = Project::with_suite("data: {d: d.csv}\nevaluate: [{data: d}]");
    project.write("d.csv", file("text,labels\n", |row| format!("row {row},a;b")));
    project.write("answers", file("a,b\n", |_| "0.9,0.8".to_owned()));
    run(&project, &format!("run suite.yaml {EVAL} --json before.json")).exits(0);
    project.write("answers", file("a,b\n", |_| "0.9,0.1".to_owned()));
    let ran = run(&project, &format!("run suite.yaml {EVAL} --baseline before.json"));
    ran.exits(1).shows("d, exact match");
}

#[test]
fn a_folder_is_multi_label_by_its_config_or_by_the_flag_and_other_kinds_refuse() {
    let project = Project::new();
    project.write("rows.csv", "text,labels\ngood,positive\ngood bad,positive;negative\nplain,\n");
    let mut model = TinyModel::sentiment();
    model.save(project.path("plain"));
    model.config["problem_type"] = json!("multi_label_classification");
    model.save(project.path("multi"));
    // The answers that are cached now must not serve under the flag.
    assert_eq!(measured(&project, "rows.csv", "--model plain")["rows"], 2);
    let by_config = measured(&project, "rows.csv", "--model multi");
    assert_eq!(by_config["rows"], 3);
    assert_eq!(measured(&project, "rows.csv", "--model plain --multi-label"), by_config);

    project.write("answers", "positive\n".repeat(3));
    let trained = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/trained-1/model");
    for (spec, cause) in [
        ("predictions:answers", "it gives no probabilities"),
        ("zero-shot:plain", "it chooses one label"),
        (trained, "taught it to choose one label"),
    ] {
        project.run(&["eval", "rows.csv", "--model", spec, "--multi-label"]).exits(2).says(cause);
    }
}

#[test]
fn unnamed_columns_in_another_order_stop_the_run_though_one_label_implies_the_other() {
    let project = Project::new();
    project.write(
        "rows.csv",
        file("text,insult,toxic\n", |row| format!("row {row},{}", ["0,0", "0,1", "1,1"][row % 3])),
    );
    let answers = |each: [&str; 3]| file("", |row| each[row % 3].to_owned());
    let eval = format!("eval rows.csv {EVAL} --json");
    project.write("answers", answers(["[0.1, 0.1]", "[0.1, 0.9]", "[0.9, 0.9]"]));
    run(&project, &eval).exits(0);
    project.write("answers", answers(["[0.1, 0.1]", "[0.9, 0.1]", "[0.9, 0.9]"]));
    run(&project, &eval).exits(2).says("--label-map 0=toxic,1=insult");
}
