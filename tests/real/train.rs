//! `linear` on real trackers, against the figures of scikit-learn's TF-IDF and SVM.

use std::path::Path;

use serde_json::Value;

use crate::support::{checklist, data, results};

const ROWS: [&str; 4] = ["--drop-label", "Untriaged", "--min-label-count", "50"];

fn trained(scratch: &Path, file: &str, flags: &[&str]) -> Value {
    let arguments = ["train", &data(file), "--arch", "linear", "--out", "model"];
    results(checklist(scratch).args(arguments).args(flags))
}

fn top(evaluation: &Value, k: &str) -> f64 {
    evaluation["top_k"][k].as_f64().unwrap()
}

#[test]
fn linear_meets_its_targets_and_eval_agrees() {
    for (file, labels, rows, top_1, top_5) in
        [("firefox-bugs.csv", 45, 1561, 0.665, 0.90), ("hdfs-bugs.csv", 14, 284, 0.74, 0.95)]
    {
        let scratch = tempfile::tempdir().unwrap();
        let found =
            trained(scratch.path(), file, &[&ROWS[..], &["--split-column", "split"]].concat());
        let test = &found["evaluations"][1];
        assert_eq!(found["model"]["labels"].as_array().unwrap().len(), labels);
        assert_eq!(test["rows"], rows);
        assert!(top(test, "1") >= top_1 && top(test, "5") >= top_5, "{file}: {}", test["top_k"]);

        // A calibrated model is, on average, as sure of its answer as it is right.
        let confidence = |row: &Value| {
            let prediction = &row["prediction"];
            prediction["probabilities"][prediction["label"].as_str().unwrap()].as_f64().unwrap()
        };
        let sure = test["cases"].as_array().unwrap().iter().map(confidence).sum::<f64>();
        let (right, count) = (top(test, "1"), f64::from(rows));
        let standard_error = (right * (1.0 - right) / count).sqrt();
        assert!((sure / count - right).abs() < 3.0 * standard_error, "{file}: {sure}");

        // With no `--where`, the rows that are left unseen are the test rows.
        let eval = ["eval", &data(file), "--model", "model"];
        let scored = &results(checklist(scratch.path()).args(eval).args(ROWS))["evaluations"][0];
        assert_eq!((&scored["rows"], &scored["top_k"]), (&test["rows"], &test["top_k"]));
    }
}

#[test]
fn a_small_jira_export_is_scored_by_folds_above_its_majority() {
    let scratch = tempfile::tempdir().unwrap();
    let found = trained(scratch.path(), "exports/jira.csv", &["--folds", "5"]);
    let test = &found["evaluations"][1];
    // Of the 120 issues, 82 have a component, and 26 of those have `Server`.
    assert_eq!(test["rows"], 82);
    assert!(top(test, "1") > 26.0 / 82.0 + 0.1, "{}", test["top_k"]);
}
