//! `data` and the suite `triage`, on real trackers.

use serde_json::{Value, json};

use crate::support::{checklist, data, results};

#[test]
fn data_counts_the_firefox_file_as_pandas_does() {
    let scratch = tempfile::tempdir().unwrap();
    let profile = results(checklist(scratch.path()).args(["data", &data("firefox-bugs.csv")]));
    assert_eq!([&profile["rows"], &profile["dates"]["rows"]], [16_531, 1718]);
    assert_eq!(profile["empty"]["description"], 16_531 - 420);
    let labels = profile["labels"].as_array().unwrap();
    let with = |flag: &str| -> Vec<&Value> {
        let has = |label: &&Value| label["flags"].as_array().unwrap().contains(&json!(flag));
        labels.iter().filter(has).map(|label| &label["label"]).collect()
    };
    assert_eq!(with("placeholder"), ["Untriaged"]);
    assert_eq!(labels.len() - with("rare").len(), 46);
}

#[test]
fn a_model_trained_on_some_of_the_firefox_labels_scores_the_same_with_no_further_flag() {
    let (scratch, file) = (tempfile::tempdir().unwrap(), data("firefox-bugs.csv"));
    let train = ["train", &file, "--arch", "linear", "--out", "model", "--split-column", "split"];
    let dropping = ["--drop-label", "Untriaged", "--min-label-count", "50"];
    results(checklist(scratch.path()).args(train).args(dropping));
    let bugs = format!("bugs={file}");
    // The second time as a folder of format 1 was first written: it does not say what it dropped.
    // Of the 924 rows that it dropped, two have the text of one that it has seen.
    for apart in [0, 922] {
        for start in [&["run", "triage", "--data", &bugs][..], &["eval", &file]] {
            let results = results(checklist(scratch.path()).args(start).args(["--model", "model"]));
            let evaluation = &results["evaluations"][0];
            assert_eq!([&evaluation["rows"], &evaluation["lacking"]], [1561, apart]);
            let percent =
                |k: &str| format!("{:.1}", 100.0 * evaluation["top_k"][k].as_f64().unwrap());
            assert_eq!(["1", "5"].map(percent), ["66.9", "91.0"]);
        }
        let path = scratch.path().join("model/checklist.json");
        let mut manifest: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        manifest["columns"].as_object_mut().unwrap().remove("dropped_labels");
        std::fs::write(path, manifest.to_string()).unwrap();
    }
}

#[test]
fn the_suite_runs_untrained_on_its_own_reports_and_on_each_export() {
    let scratch = tempfile::tempdir().unwrap();
    let own = results(checklist(scratch.path()).args(["run", "triage", "--samples", "20"]));
    let tests = own["tests"].as_array().unwrap();
    let rates: Vec<_> = tests.iter().map(|test| test["failure_rate"].as_f64().unwrap()).collect();
    assert!(rates.contains(&0.0) && rates.iter().any(|&rate| rate > 0.5), "{rates:?}");
    // Chance is a tenth.
    assert!(own["evaluations"][0]["top_k"]["1"].as_f64() > Some(0.5));

    for export in ["bugzilla-rest.json", "bugzilla-buglist.csv", "github-issues.jsonl", "jira.csv"]
    {
        let bugs = format!("bugs={}", data(&format!("exports/{export}")));
        let flags = ["run", "triage", "--samples", "2", "--data", &bugs];
        let results = results(checklist(scratch.path()).args(flags));
        let mut tests = results["tests"].as_array().unwrap().iter();
        let denial = tests.find(|test| test["name"] == "ruling a component out").unwrap();
        assert!(denial["failure_rate"].is_number(), "{export}: {denial}");
    }
}
