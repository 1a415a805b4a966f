//! A trained model's rows are selected as its training selected them.

use serde_json::{Value, json};

use super::{BY_COLUMN, ids, read, reports, train};
use crate::support::Project;

const TEST_IDS: [&str; 6] = ["B-0", "B-10", "B-20", "B-30", "B-40", "B-50"];
const DROPPING: &[&str] = &["--drop-label", "Untriaged", "--min-label-count", "5"];

/// Beside the usual 60 reports, 20 that nobody has sorted and 2 of a rare label.
fn project() -> Project {
    let project = Project::new();
    let further = (0..22).map(|row| {
        let label = if row < 20 { "Untriaged" } else { "Fonts" };
        format!("U-{row},2020-01-01,App,{label},something is odd {row},,train\n")
    });
    project.write("bugs.csv", reports(60) + &String::from_iter(further));
    train(&project, "model", &[BY_COLUMN, DROPPING].concat()).exits(0);
    project
}

/// What `eval` and the shipped suite measure on `file`.
fn measured(project: &Project, file: &str) -> [Value; 2] {
    [&["eval", file][..], &["run", "triage", "--only", "suggestions", "--data", file]].map(
        |start| {
            let ran = project.run(&[start, &["--model", "model", "--json", "-"]].concat());
            ran.exits(0).json()["evaluations"][0].take()
        },
    )
}

#[test]
fn the_labels_that_training_dropped_are_dropped_by_name_from_any_file() {
    let project = project();
    for evaluation in measured(&project, "bugs.csv") {
        assert_eq!((ids(&evaluation), &evaluation["top_k"]["1"]), (TEST_IDS.into(), &json!(1.0)));
    }
    // Every label is rare here, and `Fonts` is the commonest.
    let later = "id,component,summary\na,Audio,no sound\nb,Fonts,tiny\nc,Fonts,huge\n";
    for evaluation in measured(project.write("later.csv", later), "later.csv") {
        assert_eq!(ids(&evaluation), ["a"]);
    }
}

#[test]
fn a_folder_that_does_not_say_what_it_dropped_has_those_rows_set_apart() {
    let project = project();
    let mut manifest: Value =
        serde_json::from_slice(&read(&project, "model/checklist.json")).unwrap();
    manifest["columns"].as_object_mut().unwrap().remove("dropped_labels").unwrap();
    project.write("model/checklist.json", manifest.to_string());
    for evaluation in measured(&project, "bugs.csv") {
        assert_eq!([&evaluation["rows"], &evaluation["lacking"]], [6, 22]);
        assert_eq!(evaluation["top_k"]["1"], 1.0);
        assert_eq!(evaluation["apart"], json!({"Fonts": 2, "Untriaged": 20}));
    }
    let gated = "model: model\ndata: {bugs: bugs.csv}\nevaluate: [{data: bugs, min_top_k: 0.5}]";
    let ran = project.write("suite.yaml", gated).run(&["run", "suite.yaml"]);
    ran.exits(2).says("cannot be judged on 22 of 28 rows").says("--drop-label");
}

#[test]
fn a_label_that_only_the_baseline_model_kept_is_not_dropped_from_their_comparison() {
    let project = project();
    train(&project, "fewer", &[BY_COLUMN, DROPPING, &["--drop-label", "Audio"]].concat()).exits(0);
    let run = ["run", "triage", "--only", "suggestions", "--data", "bugs.csv", "--json", "-"];
    let ran = project.run(&[&run[..], &["--model", "fewer", "--baseline-model", "model"]].concat());
    // Of the six test rows, `B-0` and `B-30` are about audio.
    assert_eq!(ran.json()["comparison"]["evaluations"][0]["newly_failing"], 2);
}

#[test]
fn a_filter_of_training_holds_until_its_column_is_named_unless_it_picks_a_split() {
    let project = Project::new();
    let others = "X-1,2020-01-01,Site,Audio,the proxy fails,,test\n";
    project.write("bugs.csv", reports(60) + others);
    train(&project, "model", &[BY_COLUMN, &["--where", "product=App"]].concat()).exits(0);
    for evaluation in measured(&project, "bugs.csv") {
        assert_eq!(ids(&evaluation), TEST_IDS);
    }
    let line = ["eval", "bugs.csv", "--model", "model", "--where", "product=Site", "--json"];
    assert_eq!(ids(&project.run(&line).exits(0).json()["evaluations"][0]), ["X-1"]);

    train(&project, "model", &["--where", "split=train"]).exits(0);
    let [evaluation, _] = measured(&project, "bugs.csv");
    assert!(TEST_IDS.iter().all(|id| ids(&evaluation).contains(id)));
}
