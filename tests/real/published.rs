//! The suite's model gives the figures that others have published for it.

use serde_json::{Value, json};

use crate::support::{SST2, checklist, data, output, repository, results};

fn counts(test: &Value) -> [u64; 3] {
    ["failed", "passed", "filtered"].map(|key| test[key].as_u64().unwrap())
}

#[test]
fn the_released_cases_of_checklist_fail_as_published() {
    let scratch = tempfile::tempdir().unwrap();
    let test = |name: &str, kind: &str| json!({"name": name, "capability": "Released", "type": kind, "cases": {"file": data(&format!("checklist-released/{name}"))}});
    let mut tests = vec![test("typos.jsonl", "inv"), test("punctuation.jsonl", "inv")];
    for label in ["positive", "negative", "neutral"] {
        tests.push(test(&format!("{label}-words.txt"), "mft"));
        tests.last_mut().unwrap()["expect"] = label.into();
    }
    let suite = json!({"labels": ["negative", "neutral", "positive"], "model": format!("hf:{SST2}"), "neutral": "checklist", "tests": tests});
    std::fs::write(scratch.path().join("suite.yaml"), suite.to_string()).unwrap();

    let results = results(checklist(scratch.path()).args(["run", "suite.yaml", "--trust"]));
    let counts: Vec<_> = results["tests"].as_array().unwrap().iter().map(counts).collect();
    assert_eq!(counts, [[33, 459, 8], [27, 473, 0], [0, 34, 0], [1, 34, 0], [13, 0, 0]]);
}

#[test]
fn sst2_scores_as_it_does_on_pytorch_and_says_how_the_labels_were_matched() {
    let scratch = tempfile::tempdir().unwrap();
    let arguments = ["eval", &data("sst2-dev.tsv"), "--model", &format!("hf:{SST2}")];
    let (report, notes) = output(checklist(scratch.path()).args(arguments));
    assert!(report.contains("794 of 872"), "{report}");
    assert!(notes.contains("0 = NEGATIVE, 1 = POSITIVE"), "{notes}");
}

#[test]
fn the_sentiment_suite_runs_on_real_tweets_with_the_verdicts_of_exact_arithmetic() {
    let scratch = tempfile::tempdir().unwrap();
    let verdicts = |flags: &[&str]| {
        let mut command = checklist(scratch.path());
        command
            .arg("run")
            .arg(repository("suites/sentiment.yaml"))
            .args(["--samples", "12", "--no-cache", "--json", "r.json"])
            .args(flags);
        let tweets = format!("reviews={}", data("airline-tweets.csv"));
        let report = output(command.args(["--data", &tweets, "--label", "airline_sentiment"])).0;
        assert!(report.lines().count() <= 70 && report.contains("\n5. "), "{report}");
        let saved = std::fs::read(scratch.path().join("r.json")).unwrap();
        let results: Value = serde_json::from_slice(&saved).unwrap();
        assert_eq!(results["evaluations"][0]["rows"], 12);
        let tests = results["tests"].as_array().unwrap();
        assert!(tests.len() >= 40 && tests.iter().all(|test| test["failure_rate"].is_number()));
        let cases = tests.iter().flat_map(|test| test["cases"].as_array().unwrap());
        cases.map(|case| format!("{} {}", case["id"], case["verdict"])).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(&[]), verdicts(&["--exact"]));
}
