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
        let last = results["tests"].as_array().unwrap().last().unwrap();
        assert!(last["failure_rate"].is_number(), "{export}: {last}");
    }
}
