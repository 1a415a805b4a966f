//! Capabilities that lie under others.

use serde_json::json;

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

/// The tests fail 1 of 1, 0 of 1, 0 of 3 and 1 of 2 cases.
const SUITE: &str = "
model: model
tests:
  - {name: not, capability: Negation/Direct, type: mft, cases: [not good], expect: negative}
  - {name: praise, capability: Words, type: mft, cases: [good], expect: positive}
  - {name: never, capability: negation/Adverbs/Time, type: mft, cases: [bad, never bad, awful], expect: negative}
  - {name: other, capability: Negation, type: mft, cases: [no good, bad], expect: negative}
";

fn project(more: &str) -> Project {
    let project = Project::with_suite(&format!("{SUITE}{more}"));
    TinyModel::sentiment().save(project.path("model"));
    project
}

#[test]
fn a_root_has_the_mean_of_every_test_under_it() {
    let results = project("").results(&[]);
    let rates = results["capabilities"].as_array().unwrap().iter();
    let rates: Vec<_> =
        rates.map(|it| json!([it["name"], it["parent"], it["failure_rate"]])).collect();
    assert_eq!(
        json!(rates),
        json!([
            ["Negation", null, 0.5],
            ["Negation/Direct", "Negation", 1.0],
            ["Negation/Adverbs", "Negation", 0.0],
            ["Negation/Adverbs/Time", "Negation/Adverbs", 0.0],
            ["Words", null, 0.0],
        ])
    );
}

#[test]
fn every_report_sets_a_capability_under_its_root() {
    let project = project("");
    let report = |flags: &[&str]| project.run(&[&["run", "suite.yaml"], flags].concat()).exits(0);
    let terminal = report(&[]).shows("Negation 50.0% 50.0% Direct 100.0% 100.0% Adverbs").stdout;
    assert!(terminal.contains("\n  Adverbs\n    Time\n      never  "), "{terminal}");
    report(&["--markdown", "-"]).shows("| &emsp;&emsp;Time | 0.0% |");
    report(&["--junit", "-"]).shows(r#"name="never" classname="suite.Negation.Adverbs.Time""#);
}

#[test]
fn only_takes_a_capability_with_all_under_it() {
    let project = project("");
    for (only, tests) in
        [("negation", &["not", "never", "other"][..]), ("Negation / adverbs", &["never"])]
    {
        let results = project.results(&["--only", only]);
        assert_eq!(each(results["tests"].as_array().unwrap(), "name"), tests);
    }
}

#[test]
fn the_gate_of_the_nearest_capability_wins() {
    let gates =
        "capabilities: {Negation: {max_failure_rate: 0.5}, Negation/Direct: {max_failure_rate: 1}}";
    let results = project(gates).results(&[]);
    let gates = results["gates"].as_array().unwrap().iter();
    let limits: Vec<_> = gates.map(|gate| json!([gate["scope"], gate["limit"]])).collect();
    assert_eq!(json!(limits), json!([["not", 1.0], ["never", 0.5], ["other", 0.5]]));
}

#[test]
fn a_comparison_rolls_up_to_the_root_and_knows_what_only_left_out() {
    let project = project("");
    project.run(&["run", "suite.yaml", "--json", "old.json"]).exits(0);
    TinyModel::keywords(&[("negative", &["bad", "awful", "not"]), ("positive", &["love"])])
        .save(project.path("new"));
    let flags = ["--model", "new", "--baseline", "old.json", "--only", "Negation"];
    let ran = project.run(&[&["run", "suite.yaml"], &flags[..]].concat()).exits(1);
    let ran = ran.shows("The comparison of 3 tests is inconclusive");
    let ran = ran.shows("Negation 50.0% 0.0% other 50.0% 0.0%").shows("Direct not 100.0% 0.0%");
    assert!(!ran.stdout.contains("removed"), "{}", ran.stdout);
}
