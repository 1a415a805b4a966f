//! Verdicts, rates and gates, on a model whose answers are written in its inputs.

use serde_json::{Value, json};

use crate::support::{Project, Ran, counts};
use crate::tiny_model::TinyModel;

/// Runs `tests` on a model for which the first word of a text is the probability of `positive`.
fn run(top: &str, tests: &[&str], flags: &[&str]) -> Ran {
    let tests: String = tests
        .iter()
        .enumerate()
        .map(|(n, keys)| format!("- {{name: t{n}, capability: C, {keys}}}\n"))
        .collect();
    let project =
        Project::with_suite(&format!("model: predictions:answers.jsonl\n{top}\ntests:\n{tests}"));
    let answer = |text: &str| {
        let positive: f64 = text.split(' ').next().unwrap().parse().unwrap();
        format!(
            "{}\n",
            json!({"probabilities": {"negative": 1.0 - positive, "positive": positive}})
        )
    };
    project.write(
        "answers.jsonl",
        project
            .run(&["expand", "suite.yaml"])
            .exits(0)
            .stdout
            .lines()
            .map(answer)
            .collect::<String>(),
    );
    project.run(&[&["run", "suite.yaml"], flags].concat())
}

fn results(top: &str, tests: &[&str]) -> Value {
    run(top, tests, &["--json", "-"]).exits(0).json()
}

#[test]
fn each_way_to_write_an_expectation_gives_its_verdict() {
    let moves =
        |from: &str, to: &str| format!("cases: [{{original: '{from}', variants: ['{to}']}}]");
    let rows = [
        ("type: mft, expect: positive", "cases: ['0.75']".to_owned(), "passed"),
        ("type: mft, expect: POSITIVE", "cases: ['0.25']".to_owned(), "failed"),
        ("type: mft, expect: [negative, positive]", "cases: ['0.25']".to_owned(), "passed"),
        ("type: mft, expect: {not: negative}", "cases: ['0.25']".to_owned(), "failed"),
        ("type: mft, expect: {label: positive, top: 2}", "cases: ['0.25']".to_owned(), "passed"),
        (
            "type: mft, expect: positive",
            "cases: [{text: '0.25', expect: negative}]".to_owned(),
            "passed",
        ),
        ("type: inv", moves("0.99", "0.51"), "passed"),
        ("type: inv", moves("0.54", "0.46"), "passed"),
        ("type: inv", moves("0.56", "0.44"), "failed"),
        ("type: inv", moves("0.55", "0.45"), "passed"),
        ("type: dir, expect: {not_down: positive, tolerance: 0.1}", moves("0.8", "0.7"), "passed"),
        ("type: dir, expect: {not_up: positive, tolerance: 0.1}", moves("0.7", "0.8"), "passed"),
        ("type: dir, expect: {up: positive, by: 0.05}", moves("0.65", "0.7"), "passed"),
        ("type: dir, expect: {up: positive}", moves("0.7", "0.7 again"), "failed"),
        ("type: inv, tolerance: 0", moves("0.54", "0.46"), "failed"),
        ("type: inv, expect: {tolerance: 0.2}", moves("0.56", "0.44"), "passed"),
        ("type: inv, top: 2", moves("0.9", "0.1"), "filtered"),
        ("type: inv", moves("0.9", "0.9"), "filtered"),
        ("type: inv, only_if: {original: {not: positive}}", moves("0.9", "0.1"), "filtered"),
        ("type: dir, expect: {not_down: positive}", moves("0.5", "0.49"), "failed"),
        (
            "type: dir, expect: {not_down: positive, tolerance: 0.125}",
            moves("0.5", "0.375"),
            "passed",
        ),
        (
            "type: dir, expect: {not_down: positive, tolerance: 0.125}",
            moves("0.125", "0"),
            "filtered",
        ),
        (
            "type: dir, expect: {not_up: positive, tolerance: 0.125}",
            moves("0.875", "1"),
            "filtered",
        ),
        ("type: dir, expect: {not_up: predicted}", moves("0.25", "0.125"), "failed"),
        (
            "type: dir, expect: {not_down: {positive: 1, negative: -1}, tolerance: 0.125}",
            moves("0.5", "0.375"),
            "failed",
        ),
        ("type: dir, expect: {up: positive, by: 0.25}", moves("0.5", "0.75"), "passed"),
        ("type: dir, expect: {down: positive, by: 0.25}", moves("0.5", "0.375"), "failed"),
        ("type: dir, expect: {becomes: negative}", moves("0.25", "0.125"), "passed"),
        ("type: dir, expect: {becomes: {positive: negative}}", moves("0.75", "0.875"), "failed"),
        ("type: dir, expect: {becomes: {positive: negative}}", moves("0.25", "0.875"), "filtered"),
        (
            "type: inv, vary: p",
            "template: '{p}', lexicons: {p: [0.52, 0.45, 0.6]}".to_owned(),
            "failed",
        ),
    ];
    let tests: Vec<_> = rows.iter().map(|(rule, inputs, _)| format!("{rule}, {inputs}")).collect();
    let results = results("", &tests.iter().map(String::as_str).collect::<Vec<_>>());
    for (position, (rule, inputs, verdict)) in rows.iter().enumerate() {
        assert_eq!(results["tests"][position]["cases"][0]["verdict"], *verdict, "{rule}, {inputs}");
    }
}

#[test]
fn rates_leave_out_filtered_cases_and_a_capability_is_the_mean_of_its_rated_tests() {
    let results = results(
        "",
        &[
            "type: inv, cases: [{original: '0.9', variants: ['0.1', '0.8', '0.7']}, {original: '0.52', variants: ['0.48']}, {original: '1', variants: []}]",
            "type: mft, expect: positive, cases: ['0.9', '0.8', '0.7', '0.6']",
            "type: inv, cases: [{original: '1', variants: ['1']}]",
        ],
    );
    let test = &results["tests"][0];
    assert_eq!(counts(test), [1, 1, 1, 0]);
    assert_eq!(
        [&test["failure_rate"], &test["flip_rate"], &test["variant_failure_rate"]],
        [0.5, 1.0, 0.25]
    );
    assert!(results["tests"][2]["failure_rate"].is_null());
    assert_eq!(results["capabilities"][0]["failure_rate"], 0.25);
}

#[test]
fn the_band_gives_a_two_class_model_a_neutral_class_and_the_report_says_so() {
    let test = "type: mft, expect: neutral, cases: ['0.33', '0.34', '0.66', '0.67']";
    run("neutral: band", &[test], &[])
        .exits(0)
        .shows("The neutral class is derived")
        .shows("t0 MFT 2 4 50.0%");
    run("", &[test], &[]).exits(2).says("unknown label `neutral`");
}

#[test]
fn the_nearest_gate_wins_and_a_missed_one_exits_with_1() {
    let half = "type: mft, expect: positive, cases: ['0.9', '0.1']";
    for (top, own, code) in [
        ("", "", 0),
        ("max_failure_rate: 0.5", "", 0),
        ("max_failure_rate: 0.49", "", 1),
        ("max_failure_rate: 0.1\ncapabilities: {C: {max_failure_rate: 0.5}}", "", 0),
        ("capabilities: {C: {max_failure_rate: 0.5}}", "max_failure_rate: 0.1", 1),
        ("capabilities: {c: {max_failure_rate: 0.1}}", "", 1),
        ("max_failure_rate: 0.1", "max_failure_rate: 1", 0),
        ("max_failure_rate: 1\nmin_judged: 3", "", 1),
    ] {
        assert_eq!(run(top, &[&format!("{half}, {own}")], &[]).code, Some(code), "{top} {own}");
    }
    let unrated = "type: inv, cases: [{original: '1', variants: ['1']}]";
    run("max_failure_rate: 1", &[half, unrated], &[]).exits(1).shows("t1: no case was judged");
}

#[test]
fn an_invalid_answer_errors_its_case_and_outranks_a_missed_gate() {
    let project = Project::with_suite(
        "max_failure_rate: 0\ntests: [{name: t, capability: C, type: mft, expect: NEGATIVE, cases: [good, bad]}]",
    );
    let mut model = TinyModel::sentiment();
    let (token, width) = (model.vocabulary.iter().position(|word| word == "bad").unwrap(), 6);
    model.tensor("bert.embeddings.word_embeddings.weight")[token * width] = f32::NAN;
    model.save(project.path("model"));
    let results = project
        .run(&["run", "suite.yaml", "--model", "model", "--json"])
        .exits(3)
        .says("finite")
        .json();
    assert_eq!(counts(&results["tests"][0]), [0, 1, 0, 1]);
}

#[test]
fn a_change_past_truncation_is_filtered_and_the_share_truncated_is_reported() {
    let project = Project::with_suite(
        "model: {use: model, max_length: 5}
tests: [{name: t, capability: C, type: inv, cases: [good a b c d, good], perturb: {append: bad bad}}]",
    );
    TinyModel::sentiment().save(project.path("model"));
    assert_eq!(counts(&project.results(&[])["tests"][0]), [0, 1, 1, 0]);
    project
        .run(&["run", "suite.yaml"])
        .exits(0)
        .shows("1 filtered: the change lies past")
        .shows("2 of 4 distinct inputs (50.0%)");
    assert_eq!(counts(&project.results(&["--max-length", "32"])["tests"][0]), [0, 2, 0, 0]);
}

#[test]
fn the_model_sees_what_preprocess_leaves_under_the_names_of_label_map() {
    let project = Project::with_suite(
        r"labels: [sad, glad]
model: {use: model, label_map: {negative: sad, positive: glad}, preprocess: [{regex: '#\w+', with: ''}]}
tests: [{name: t, capability: C, type: mft, expect: glad, cases: ['good #bad #awful']}]",
    );
    TinyModel::sentiment().save(project.path("model"));
    assert_eq!(counts(&project.results(&[])["tests"][0]), [1, 0, 0, 0]);
    assert_eq!(
        counts(&project.results(&["--label-map", "NEGATIVE=glad,POSITIVE=sad"])["tests"][0]),
        [0, 1, 0, 0]
    );
}

/// A project whose one test has 2,600 cases, of which half fail.
fn large() -> Project {
    let letters: Vec<_> = ('a'..='z').map(String::from).collect();
    let project = Project::with_suite(&format!(
        "model: model\nlexicons: {{x: [{}], w: [good, great, bad, awful]}}
tests:
- {{name: half, capability: C, type: mft, template: '{{w}} {{x}} {{x1}}', expect: positive}}
- {{name: none, capability: C, type: mft, template: 'good {{x}} {{x1}}', expect: positive}}",
        letters.join(", ")
    ));
    TinyModel::sentiment().save(project.path("model"));
    project
}

#[test]
fn a_margin_stops_each_test_once_its_interval_is_narrow() {
    let project = large();
    let results = project.results(&["--margin", "0.05"]);
    let [half, none] = [0, 1].map(|test| &results["tests"][test]);
    // A rate near 1/2 needs 381 cases for that width, and the first look past that is at 390.
    assert_eq!((counts(half).iter().sum::<u64>(), counts(none)), (390, [200, 0, 0, 0]));
    assert!((0.42..0.58).contains(&half["failure_rate"].as_f64().unwrap()));
    project
        .run(&["run", "suite.yaml", "--margin", "0.05", "--shard", "1/2"])
        .exits(2)
        .says("--shard");
}

#[test]
fn shards_and_threads_and_the_cache_change_no_case() {
    let project = large();
    let cases = |flags: &[&str]| {
        let results = project.results(&[&["--samples", "200", "--only", "half"], flags].concat());
        results["tests"][0]["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
    };
    let mut whole = cases(&["--threads", "1", "--no-cache"]);
    let mut parts =
        [cases(&["--shard", "1/2", "--threads", "3"]), cases(&["--shard", "2/2"])].concat();
    assert_eq!(cases(&[]), whole);
    whole.sort();
    parts.sort();
    assert_eq!((whole.len(), &parts), (200, &whole));
}
