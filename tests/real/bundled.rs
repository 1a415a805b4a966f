//! The other shipped suites, on their own models.
//!
//! Tests start in the order of their names. This one is the longest, so its name comes early.

use crate::support::{bart, checklist, results};

#[test]
fn each_runs_and_finds_both_what_its_model_can_do_and_what_it_cannot() {
    let scratch = tempfile::tempdir().unwrap();
    for (suite, model) in [("nli", bart()), ("routing", None)] {
        let mut command = checklist(scratch.path());
        command.args(["run", suite, "--samples", "20"]);
        let results = results(command.args(model.iter().flat_map(|model| ["--model", model])));
        let tests = results["tests"].as_array().unwrap();
        let rates: Vec<_> =
            tests.iter().map(|test| test["failure_rate"].as_f64().unwrap()).collect();
        assert!(
            rates.len() >= 15 && rates.contains(&0.0) && rates.iter().any(|&rate| rate > 0.1),
            "{suite}: {rates:?}"
        );
        // Chance is a third for the one and a fifth for the other.
        assert!(results["evaluations"][0]["top_k"]["1"].as_f64() > Some(0.6), "{suite}");
    }
}
