//! Perturbations, as a suite names them and `expand` prints them.

use serde_json::{Value, json};

use crate::support::Project;

/// A suite of one `inv` test. `top` and `test` are its further keys, in flow style.
fn project(top: &str, test: &str) -> Project {
    Project::with_suite(&format!(
        "{{name: s, {top} tests: [{{name: t, capability: c, type: inv, {test}}}]}}"
    ))
}

fn variants(top: &str, test: &str) -> Vec<Value> {
    project(top, test).cases(&[]).iter().map(|case| case["variants"].clone()).collect()
}

#[test]
fn the_example_in_the_manual_gives_three_variants_and_keeps_its_protected_text() {
    let page = include_str!("../../docs/perturbations.md");
    let suite = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let cases = Project::with_suite(suite).cases(&[]);
    let variants = cases[0]["variants"].as_array().unwrap();
    assert_eq!(variants.len(), 3);
    for variant in variants.iter().map(|variant| variant.as_str().unwrap()) {
        assert!(variant.contains("order 4711") && !variant.contains("Mary"), "{variant}");
    }
}

#[test]
fn the_patterns_of_the_suite_and_of_the_test_both_protect() {
    let test = "cases: [one two three], perturb: {case: {to: upper}}, protect: [thr]";
    assert_eq!(variants("protect: one,", test), [json!(["one TWO three"])]);
}

#[test]
fn a_suites_lexicons_supply_the_replacements() {
    let top = "lexicons: {female: [Uma], city: [Oslo], synonym: [[bug, error]]},";
    let test = "cases: [Mary found a bug in Rome.], perturb: [names, locations, synonyms]";
    assert_eq!(variants(top, test), [json!(["Uma found an error in Oslo."])]);
}

#[test]
fn a_tests_field_limits_its_perturbation() {
    let test = "cases: [{a: It is red., b: It is red.}], perturb: negate, field: b";
    let expected = json!([{"a": "It is red.", "b": "It is not red."}]);
    assert_eq!(variants("fields: [a, b],", test), [expected]);
}

#[test]
fn a_text_in_doubt_has_no_variant() {
    let test = "cases: [Will you come?, A Turkey sandwich, \"it's been John's bag\", 5 stars], \
        perturb: {any: [locations, contractions, numbers, dates]}";
    assert_eq!(variants("", test), vec![json!([]); 4]);
}

#[test]
fn an_unknown_perturbation_or_field_is_refused_with_the_nearest_name() {
    for (test, cure) in [
        ("perturb: [case, typo]", "did you mean `typos`?"),
        ("perturb: typos, field: titel", "did you mean `title`?"),
    ] {
        let test = format!("cases: [{{title: a, body: b}}], {test}");
        let ran = project("fields: [title, body],", &test).run(&["validate", "suite.yaml"]);
        ran.exits(2).says("suite.yaml:1").says("^^^").says(cure);
    }
}

#[test]
fn every_perturbing_test_of_the_shipped_suites_finds_something_to_change() {
    for suite in ["sentiment", "nli", "routing"] {
        let cases = Project::new().run(&["expand", suite, "--format", "jsonl"]).exits(0).lines();
        for test in cases.chunk_by(|a, b| a["test"] == b["test"]) {
            let is_idle = |case: &&Value| case["variants"].as_array().is_some_and(Vec::is_empty);
            let useful = test.len() - test.iter().filter(is_idle).count();
            assert!(useful >= 4, "{suite}: {} has {useful} cases", test[0]["test"]);
        }
    }
}
