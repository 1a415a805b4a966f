//! The rows that `eval` and `run` skip, because a model saw them in training.

use serde_json::Value;

use super::{BY_COLUMN, ids, project, reports, train};
use crate::support::{Project, counts};

const TEST_IDS: [&str; 6] = ["B-0", "B-10", "B-20", "B-30", "B-40", "B-50"];

fn eval(project: &Project, file: &str, flags: &[&str]) -> Value {
    let arguments = [&["eval", file, "--model", "model", "--json", "-"], flags].concat();
    project.run(&arguments).exits(0).json()["evaluations"][0].take()
}

#[test]
fn eval_skips_the_rows_of_training_and_validation_and_counts_them() {
    let project = project();
    train(&project, "model", BY_COLUMN).exits(0);
    let ran = project.run(&["eval", "bugs.csv", "--model", "model"]).exits(0);
    ran.says("skipped 54 rows that the model has seen in training, which leaves 6");
    assert_eq!(ids(&eval(&project, "bugs.csv", &[])), TEST_IDS);
    assert_eq!(eval(&project, "bugs.csv", &["--samples", "4"])["rows"], 4);
    assert_eq!(eval(&project, "bugs.csv", &["--include-seen"])["rows"], 60);
    let valid = project.run(&["eval", "bugs.csv", "--model", "model", "--where", "split=valid"]);
    valid.exits(2).says("no rows left").says("--include-seen");
}

#[test]
fn a_row_is_known_however_its_columns_are_named_joined_or_chosen() {
    let project = project();
    train(&project, "model", BY_COLUMN).exits(0);
    for text in ["description,summary", "summary", "description", "product,summary,description"] {
        assert_eq!(ids(&eval(&project, "bugs.csv", &["--text", text])), TEST_IDS, "{text}");
    }
    let as_json = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        let text = format!("{}.\r\n\r\n{}", cells[4].to_uppercase(), cells[5]);
        format!("{}\n", serde_json::json!({"id": cells[0], "label": cells[3], "text": text}))
    };
    project.write("other.jsonl", reports(60).lines().skip(1).map(as_json).collect::<String>());
    assert_eq!(ids(&eval(&project, "other.jsonl", &[])), TEST_IDS);

    train(&project, "model", &[BY_COLUMN, &["--text", "summary"]].concat()).exits(0);
    assert_eq!(ids(&eval(&project, "bugs.csv", &["--text", "summary,description"])), TEST_IDS);
}

#[test]
fn a_test_row_with_the_text_of_a_training_row_is_scored_by_train_and_eval_alike() {
    let project = project();
    let twin = "1990-01-01,App,Network,the sound fails 3,speaker seen in build 3";
    let csv = format!("{}B-99,{twin},test\n", reports(60));
    let without_ids: Vec<_> = csv.lines().map(|line| line.split_once(',').unwrap().1).collect();
    for csv in [without_ids.join("\n"), csv.clone()] {
        project.write("bugs.csv", csv);
        let ran = train(&project, "model", &[BY_COLUMN, &["--json"]].concat()).exits(0);
        let trained = &ran.says("the same text as 1 test row").json()["evaluations"][1];
        assert_eq!(trained["top_k"]["1"], 6.0 / 7.0);
        for flags in [&["--where", "split=test"][..], &[]] {
            let scored = eval(&project, "bugs.csv", flags);
            assert_eq!((&scored["rows"], &scored["top_k"]), (&trained["rows"], &trained["top_k"]));
        }
    }
    // In another export it is known by its id. Under a new id, it is a copy of a training row.
    let header = "id,created,product,component,summary,description";
    project.write("later.csv", format!("{header}\nB-99,{twin}\nB-100,{twin}\n"));
    assert_eq!(ids(&eval(&project, "later.csv", &[])), ["B-99"]);
}

#[test]
fn run_skips_seen_rows_in_every_kind_of_test() {
    let project = project();
    train(&project, "model", BY_COLUMN).exits(0);
    project.write(
        "suite.yaml",
        "model: model
data: {bugs: {file: bugs.csv}}
tests:
  - {name: rows, capability: A, type: mft, data: bugs, samples: 20}
  - {name: typos, capability: A, type: inv, data: bugs, perturb: typos}
  - {name: framed, capability: A, type: mft, data: bugs, template: 'Help: {row.summary}'}
evaluate: [{data: bugs}]
",
    );
    for (flags, expected) in [(&[][..], [6, 6, 6, 6]), (&["--include-seen"], [20, 60, 60, 60])] {
        let results = project.results(flags);
        let cases = |test: usize| counts(&results["tests"][test]).iter().sum::<u64>();
        let rows = results["evaluations"][0]["rows"].as_u64().unwrap();
        assert_eq!([cases(0), cases(1), cases(2), rows], expected);
        assert_eq!(results["notices"].to_string().contains("skipped 54 rows"), flags.is_empty());
    }
}

#[test]
fn models_side_by_side_or_in_an_ensemble_get_the_rows_that_none_has_seen() {
    let project = project();
    train(&project, "a", BY_COLUMN).exits(0);
    project.write(
        "bugs.csv",
        reports(60).replacen(",test", ",train", 2).replacen(",valid", ",test", 3),
    );
    train(&project, "b", BY_COLUMN).exits(0);
    let ran = project.run(&["eval", "bugs.csv", "--model", "ensemble:a,b", "--json"]).exits(0);
    assert_eq!(ids(&ran.says("one of the models").json()["evaluations"][0]), TEST_IDS[2..]);
    project.write("suite.yaml", "data: {bugs: {file: bugs.csv}}\nevaluate: [{data: bugs}]");
    let results = project.results(&["--model", "a", "--model", "b"]);
    for run in 0..2 {
        assert_eq!(ids(&results["runs"][run]["evaluations"][0]), TEST_IDS[2..]);
    }
}

#[test]
fn a_skipped_row_is_not_among_those_whose_label_the_model_lacks() {
    let project = project();
    train(&project, "model", BY_COLUMN).exits(0);
    // Of the 20 rows on printing, only B-20 and B-50 were held out.
    let renamed = reports(60).replace("Printing", "Output");
    let eval = ["eval", "renamed.csv", "--model", "model"];
    project.write("renamed.csv", &renamed).run(&eval).exits(2).says("`Printing`, which no row has");
    project.write("renamed.csv", renamed.replacen("Output", "Printing", 1));
    project.run(&eval).exits(0).says("lacks `Output` of `renamed.csv`, which sets 2 rows apart");
}
