//! Gates on evaluations, and stretch goals.

use serde_json::json;

use crate::support::{Project, Ran};
use crate::tiny_model::TinyModel;

/// The model is right on both negative rows, and on one of the three positive ones.
const ROWS: &str = "text,label\nbad,negative\nawful,negative\ngood,positive\nnot bad,positive\nnot awful,positive\n";

fn project(suite: &str) -> Project {
    let project =
        Project::with_suite(&format!("model: model\ndata: {{rows: {{file: rows.csv}}}}\n{suite}"));
    project.write("rows.csv", ROWS);
    TinyModel::sentiment().save(project.path("model"));
    project
}

fn evaluate(keys: &str) -> Ran {
    project(&format!("evaluate: [{{data: rows, {keys}}}]")).run(&["run", "suite.yaml"])
}

/// A suite whose one test fails in one case of two.
fn half(top: &str, own: &str) -> Ran {
    let test = "name: t, capability: C, type: mft, expect: positive, cases: [good, bad]";
    project(&format!("{top}\ntests: [{{{test}, {own}}}]")).run(&["run", "suite.yaml"])
}

#[test]
fn an_evaluation_under_its_minimum_exits_with_1_and_ends_on_the_shortfall() {
    for (keys, code, last) in [
        ("min_top_k: {1: 0.6, 2: 1}", 0, "Every gate is met (2)."),
        ("min_top_k: {1: 0.75}", 1, "top-1: 60.0%, 15.0 points under the minimum of 75.0%"),
        ("min_top_k: 0.6001", 1, "top-1: 60.00%, 0.01 points under the minimum of 60.01%"),
        ("top_k: 2, min_top_k: 1", 0, "Every gate is met (1)."),
        ("min_recall: {NEGATIVE: 1}", 0, "Every gate is met (1)."),
        (
            "min_recall: {negative: 1, positive: 0.5}",
            1,
            "33.3%, 16.7 points under the minimum of 50.0%",
        ),
        (
            "min_recall: {negative: 1}, min_judged: 3",
            1,
            "2 rows judged, of the 3 that `min_judged` asks for",
        ),
    ] {
        let ran = evaluate(keys).exits(code);
        assert!(ran.stdout.trim_end().ends_with(last), "{keys}:\n{}", ran.stdout);
    }
}

#[test]
fn a_saved_gate_says_what_it_measures() {
    let project = project(
        "evaluate: [{name: e, data: rows, min_top_k: {1: 0.5}, min_recall: {negative: 1}}]",
    );
    let results = project.results(&["--label-map", "NEGATIVE=negative,POSITIVE=positive"]);
    let gates: Vec<_> = (results["gates"].as_array().unwrap().iter())
        .map(|gate| {
            json!([gate["scope"], gate["measure"], gate["limit"], gate["value"], gate["met"]])
        })
        .collect();
    let expected = [
        json!(["e", {"top_k": 1}, 0.5, 0.6, true]),
        json!(["e", {"recall": "negative"}, 1.0, 1.0, true]),
    ];
    assert_eq!(gates, expected);
}

#[test]
fn recall_of_a_numbered_label_is_gated_by_its_number_or_its_name() {
    for label in ["1", "positive"] {
        let project = project(&format!("evaluate: [{{data: rows, min_recall: {{{label}: 0.5}}}}]"));
        project.write("rows.csv", ROWS.replace("negative", "0").replace("positive", "1"));
        project.run(&["run", "suite.yaml"]).exits(1).shows("33.3%, 16.7 points under");
    }
}

#[test]
fn a_gate_that_cannot_be_measured_is_missed() {
    let project = project("evaluate: [{data: rows, min_top_k: {2: 0}, min_recall: {negative: 0}}]");
    project.write("labels.jsonl", "{\"label\": \"negative\"}\n".repeat(5));
    project
        .run(&["run", "suite.yaml", "--model", "predictions:labels.jsonl"])
        .exits(1)
        .shows("top-2: not measured, because the model gives only labels");
    project.write("other.csv", "text,label\ngood,positive\n").write("bare.csv", "text\ngood\n");
    let with = |data| project.run(&["run", "suite.yaml", "--data", data]);
    with("rows=other.csv").exits(1).shows("no row with that label was judged");
    with("rows=bare.csv").exits(2).says("to be evaluated");
}

#[test]
fn a_gate_is_missed_when_too_few_cases_were_judged_to_mean_anything() {
    for (cases, judged, keys, code) in [
        (200, 1, "", 1),
        (200, 19, "", 1),
        (200, 20, "", 0),
        (400, 39, "", 1),
        (400, 40, "", 0),
        (6, 2, "", 1),
        (6, 3, "", 0),
        (1, 1, "", 0),
        (200, 1, "min_judged: 1", 0),
        (200, 1, "max_failure_rate: 1", 0),
    ] {
        let word = |n| if n < judged { "good" } else { "bad" };
        let texts: Vec<_> = (0..cases).map(|n| format!("{} {n}", word(n))).collect();
        let ran = project(&format!(
            "max_failure_rate: 0.05\ntests: [{{name: t, capability: C, type: inv, cases: [{}],
              perturb: {{append: film}}, only_if: {{original: positive}}, {keys}}}]",
            texts.join(", ")
        ))
        .run(&["run", "suite.yaml"]);
        assert_eq!(ran.code, Some(code), "{judged} of {cases}:\n{}{}", ran.stdout, ran.stderr);
        assert_eq!(ran.stdout.contains("judged, of the"), code == 1, "{}", ran.stdout);
    }
}

#[test]
fn a_model_meets_no_gate_by_lacking_a_class() {
    for gated in [
        "evaluate: [{data: rows, min_top_k: 0.9}]",
        "tests: [{name: t, capability: C, type: mft, data: rows, max_failure_rate: 0.1}]",
    ] {
        for (sarcastic, code) in [(2, 0), (3, 1)] {
            let row = |n: usize| {
                format!(
                    "{} {n},{}\n",
                    ["good", "bad"][n % 2],
                    if n < sarcastic { "sarcasm" } else { ["positive", "negative"][n % 2] }
                )
            };
            let project = project(gated);
            project
                .write("rows.csv", format!("text,label\n{}", String::from_iter((0..20).map(row))));
            let ran = project.run(&["run", "suite.yaml"]).exits(code);
            assert_eq!(
                ran.stdout.contains("judged, of the 18 that are needed"),
                code == 1,
                "{}",
                ran.stdout
            );
        }
    }
}

#[test]
fn a_known_failure_is_reported_but_does_not_gate_and_says_when_it_passes() {
    half("max_failure_rate: 0.1", "known: no negation yet")
        .exits(0)
        .shows("t: 50.0% fail, 40.0 points over the limit of 10.0% known: no negation yet");
    half("capabilities: {C: {known: later}}", "").exits(0).shows("over the limit of 0.0%");
    half("max_failure_rate: 0.5", "known: later").exits(0).shows("now passing; remove `known`");
    evaluate("min_top_k: 0.9, known: few rows").exits(0).shows("known: few rows");
}

#[test]
fn a_gate_that_would_do_nothing_is_refused() {
    for (keys, complaint) in [
        ("min_recall: {postive: 0.5}", "did you mean `positive`"),
        ("min_recall: {positive: 0.5, POSITIVE: 0.2}", "two minimums"),
        ("min_recall: 0.5", "min_recall: {negative: 0.8}"),
        ("min_top_k: {}", "min_top_k: {1: 0.6, 5: 0.85}"),
        ("top_k: [1, 2], min_top_k: 0.5", "a minimum for each k"),
        ("min_top_k: {1: 60}", "suite.yaml:3"),
        ("min_top_k: {0: 0.5}", "suite.yaml:3"),
        ("known: later", "needs `min_top_k` or `min_recall`"),
        ("min_top_k: 0.9, known: false", "the reason why"),
    ] {
        evaluate(keys).exits(2).says(complaint);
    }
}
