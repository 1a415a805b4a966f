//! The other shipped suites, on their own models.

use crate::support::{bart, checklist, results};

#[test]
fn each_runs_and_finds_both_what_its_model_can_do_and_what_it_cannot() {
    let scratch = tempfile::tempdir().unwrap();
    // BART takes half a second for each pair.
    for (suite, model, samples) in [("nli", bart(), "3"), ("routing", None, "20")] {
        let run = |flags: &[&str]| {
            let mut command = checklist(scratch.path());
            command.args(["run", suite]).args(flags);
            results(command.args(model.iter().flat_map(|model| ["--model", model])))
        };
        let results = run(&["--samples", samples]);
        let tests = results["tests"].as_array().unwrap();
        let rates: Vec<_> =
            tests.iter().map(|test| test["failure_rate"].as_f64().unwrap()).collect();
        assert!(
            rates.len() >= 15 && rates.contains(&0.0) && rates.iter().any(|&rate| rate > 0.1),
            "{suite}: {rates:?}"
        );
        let evaluation = results["evaluations"][0]["name"].as_str().unwrap();
        let results = run(&["--only", evaluation, "--samples", "20"]);
        // Chance is a third for the one and a fifth for the other.
        assert!(results["evaluations"][0]["top_k"]["1"].as_f64() > Some(0.6), "{suite}");
    }
}
