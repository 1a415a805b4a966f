//! `eval` and `evaluate:`. The figures of the made-up models are from scikit-learn and SciPy.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::{Project, Ran, each};
use crate::tiny_model::TinyModel;

const LABELS: [&str; 4] = ["dom", "net", "sync", "ui"];
const ROWS: usize = 120;

fn truth(row: usize) -> usize {
    [0, 0, 0, 1, 1, 2, 3, 3, 0, 1, 0][row % 11]
}

/// The answers of model 0 or 1, for `labels`. No two labels tie in a row, but some rows do.
fn answers(model: usize, labels: &[usize]) -> String {
    let line = |row: usize| {
        let weight = |label: usize| {
            let noise = (row * (7 + 2 * model) + label * (13 + row % 5)) % 17 * 4;
            (1 + noise + label + if label == truth(row) { 36 - 12 * model } else { 0 }) as f64
        };
        let sum: f64 = labels.iter().map(|&label| weight(label)).sum();
        let shares = labels.iter().map(|&label| (LABELS[label].into(), json!(weight(label) / sum)));
        format!("{}\n", Value::Object(shares.collect()))
    };
    (0..ROWS).map(line).collect()
}

fn tracker() -> Project {
    let project = Project::new();
    let rows = (0..ROWS).map(|row| format!("BUG-{row},report {row},{}\n", LABELS[truth(row)]));
    project.write("rows.csv", format!("id,text,label\n{}", rows.collect::<String>()));
    project.write("a", answers(0, &[0, 1, 2, 3])).write("b", answers(1, &[0, 1, 2, 3]));
    project
}

fn sentiment(rows: &str) -> Project {
    let project = Project::new();
    TinyModel::sentiment().save(project.path("model"));
    project.write("rows.csv", rows);
    project
}

/// No argument has a space.
fn eval(project: &Project, flags: &str) -> Ran {
    project.run(&["eval", "rows.csv"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn measured(project: &Project, flags: &str) -> Value {
    eval(project, &format!("{flags} --json")).exits(0).json()["evaluations"][0].take()
}

#[track_caller]
fn near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-12, "{found} for {expected}");
}

fn slices(evaluation: &Value) -> Vec<String> {
    let line = |slice: &Value| {
        let [column, value] = ["column", "value"].map(|key| slice[key].as_str().unwrap());
        format!("{column}: {value}: {}", slice["rows"])
    };
    evaluation["slices"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_scores_are_those_of_scikit_learn() {
    let found = measured(&tracker(), "--model predictions:a --top-k 1,2");
    // top_k_accuracy_score, f1_score, log_loss, and calibration_curve weighted by its bins.
    assert_eq!(found["correct"], json!({"1": 96, "2": 107}));
    near(&found["macro_f1"], 0.791_892_528_723_648_2);
    near(&found["loss"], 0.901_998_043_906_545_9);
    near(&found["calibration"]["error"], 0.364_055_737_542_069_16);
    assert_eq!(
        found["majority"],
        json!({"labels": ["dom", "net"], "top_k": {"1": 0.45, "2": 0.725}})
    );

    // multilabel_confusion_matrix of the two most probable labels.
    let counts = |label: &Value| {
        let at = &label["top_k"]["2"];
        json!([label["label"], label["rows"], at["missed"], at["wrongly_predicted"]])
    };
    assert_eq!(
        found["labels"].as_array().unwrap().iter().map(counts).collect::<Value>(),
        json!([["dom", 54, 11, 32], ["net", 33, 2, 38], ["ui", 22, 0, 36], ["sync", 11, 0, 27]])
    );
    near(&found["labels"][0]["top_k"]["2"]["wrongly_predicted_rate"], 32.0 / 75.0);
    assert_eq!(
        found["confusions"][1],
        json!({"label": "dom", "predicted": "sync", "rows": 7, "share": 7.0 / 54.0})
    );
    let mistakes = each(found["confident_mistakes"].as_array().unwrap(), "row_id");
    assert_eq!(mistakes[..3], ["BUG-78", "BUG-37", "BUG-42"]);

    // precision_recall_curve of whether a row is right, by its confidence.
    let at_90 = &found["coverage"]["targets"][1]["reached"];
    near(&at_90["threshold"], 0.369_369_369_369_369_37);
    assert_eq!((&at_90["assigned"], &at_90["correct"]), (&json!(84), &json!(76)));
    near(&at_90["recall"], 76.0 / 120.0);
}

#[test]
fn the_threshold_that_is_shown_assigns_the_rows_that_it_is_said_to() {
    let project = tracker();
    let shown = eval(&project, "--model predictions:a").exits(0).shows("That is optimistic").stdout;
    let (_, rest) =
        shown.split_once("can assign 70.0% of the rows by itself, at threshold").unwrap();
    let threshold = rest.split_whitespace().next().unwrap().trim_end_matches('.');
    eval(&project, &format!("--model predictions:a --threshold {threshold}"))
        .shows("it assigns 70.0% at 90.5% precision");
    eval(&project, "--model predictions:a --precision 90").exits(2).says("from 0 to 1");
}

#[test]
fn eval_reports_in_full_and_report_draws_the_same() {
    let project = tracker();
    let flags = "--model predictions:a --top-k 1,2 --slice-regex [05]$ --examples 2 --json r.json";
    let shown = eval(&project, flags).exits(0).stdout;
    assert_eq!(project.run(&["report", "r.json", "--examples", "2"]).stdout, shown);
    insta::assert_snapshot!(shown);
}

#[test]
fn results_of_the_first_release_gain_the_measures_that_they_lacked() {
    let saved = include_str!("../fixtures/format-1/results.json");
    let results = Project::new().run_with_input(&["report", "-", "--json"], saved).json();
    assert_eq!(results["evaluations"][0]["majority"]["top_k"], json!({"1": 0.75, "2": 1.0}));
    assert_eq!(results["evaluations"][0]["labels"][0]["top_k"]["1"]["missed"], 1);
}

#[test]
fn a_model_that_gives_only_labels_gets_the_counts_and_is_told_of_the_rest() {
    let project = tracker();
    project.write("only", "dom\n".repeat(ROWS));
    let flags = "--model predictions:only --top-k 1,2 --precision 0.9";
    eval(&project, flags)
        .exits(0)
        .says("no top-k past 1")
        .says("no thresholds")
        .shows("top-1 45.0% 54 of 120")
        .shows("The model gives only labels.")
        .shows("net → dom 33 100.0%");
    let found = measured(&project, flags);
    assert!(["loss", "calibration", "coverage"].iter().all(|key| found[key].is_null()));
}

#[test]
fn models_are_paired_on_the_same_rows() {
    let (project, flags) = (tracker(), "--model predictions:a --model predictions:b --top-k 1");
    let test = eval(&project, &format!("{flags} --json")).exits(0).json()["paired_tests"][0].take();
    assert_eq!([&test["rows"], &test["gained"], &test["lost"]], [120, 13, 18]);
    // binomtest(13, 31).
    near(&test["p_adjusted"], 0.473_129_659_891_128_54);
    eval(&project, flags).exits(0).shows("13 18 0.473 unclear").shows("recall by label");
}

#[test]
fn in_a_paired_test_a_model_is_wrong_on_a_label_that_only_the_other_has() {
    let project = tracker();
    project.write("few", answers(0, &[3, 1, 0]));
    let flags = "--model predictions:a --model predictions:few --top-k 4 --json";
    let results = eval(&project, flags).exits(0).says("lacks `sync`").json();
    assert_eq!(results["runs"][1]["evaluations"][0]["lacking"], 11);
    let test = &results["paired_tests"][0];
    assert_eq!([&test["rows"], &test["lost"], &test["better"]], [120, 11, 1]);
    near(&test["p_value"], 2.0 / 2048.0);
}

const DATED: &str = "text,label,created
good,positive,2023-12-31
a bad crash,negative,2024-01-15
a good crash it was,negative,2024-03-01
the film was not good at all,negative,
";

#[test]
fn rows_are_sliced_by_length_date_and_pattern() {
    let project = sentiment(DATED);
    let flags = "--model model --slice-length 3,1 --slice-date quarter --slice-regex cr[a]sh";
    assert_eq!(
        slices(&measured(&project, flags)),
        [
            "length: 0–1 words: 1",
            "length: 2–3 words: 1",
            "length: 4+ words: 2",
            "created by quarter: : 1",
            "created by quarter: 2023 Q4: 1",
            "created by quarter: 2024 Q1: 2",
            "/cr[a]sh/: does not match: 2",
            "/cr[a]sh/: matches: 2",
        ]
    );
    eval(&project, "--model model --slices length,date")
        .shows("6+ words 1 0.0%")
        .shows("2024-01-15 1");
    eval(&project, "--model model --slice-regex (").exits(2).says("unclosed group");
    eval(&sentiment("text,label\ngood,positive"), "--model model --slices date")
        .exits(2)
        .says("no column of dates");
}

#[test]
fn a_column_called_length_is_sliced_by_its_values() {
    let found =
        measured(&sentiment("text,label,length\ngood,positive,9"), "--model model --slices length");
    assert_eq!(slices(&found), ["length: 9: 1"]);
}

fn suite(project: &Project, keys: &str) -> Ran {
    let suite =
        format!("model: model\ndata: {{rows: rows.csv}}\nevaluate: [{{data: rows, {keys}}}]");
    project.write("suite.yaml", suite).run(&["run", "suite.yaml", "--json"])
}

#[test]
fn a_suite_names_its_slices_and_is_told_of_a_bad_one() {
    let project = sentiment(DATED);
    let keys = "slices: [{regex: '^2024', column: created, name: new}, {date: year}, {length: 9}]";
    let found = slices(&suite(&project, keys).exits(0).json()["evaluations"][0]);
    assert_eq!(
        [&found[1], &found[4], &found[5]],
        ["new: matches: 2", "created by year: 2024: 2", "length: 0–9 words: 4"]
    );
    for (keys, complaint) in [
        ("slices: [{date: weak}]", "unknown period `weak`"),
        ("slices: [{date: year, column: text}]", "rows.csv:2"),
        ("slices: [{length: 3, regex: a}]", "by one of"),
        ("slices: [length, {length: 3}]", "two slices are called `length`"),
        ("precision: 90", "from 0 to 1"),
        ("perturb: tipos", "did you mean `typos`"),
        ("perturb: {each: [typos, typos]}", "listed twice"),
        ("protect: a", "does not belong"),
    ] {
        suite(&project, keys).exits(2).says(complaint);
    }
}

#[test]
fn a_perturbation_is_paired_on_the_rows_that_it_changes() {
    // The last row changes only past the 64 tokens that the model reads.
    let long = format!("great {}good", "x ".repeat(70));
    let project = sentiment(&format!(
        "text,label\ngood,positive\ngood,positive\nso good,positive\nnot good,negative\nbad,negative\n{long},positive"
    ));
    let keys = "perturb: {each: [{replace: {good: bad}}, {replace: {absent: x}}]}";
    let found = suite(&project, keys).exits(0).json()["evaluations"][0]["perturbations"].take();
    assert_eq!(found[0]["name"], "{replace: {good: bad}}");
    assert_eq!([&found[0]["changed"], &found[0]["unchanged"], &found[1]["changed"]], [4, 2, 0]);
    let at_1 = &found[0]["top_k"]["1"];
    assert_eq!([&at_1["before"], &at_1["after"], &found[0]["overall"]["1"]], [0.75, 0.25, 0.5]);
    // binomtest(3, 4).
    near(&at_1["p_value"], 0.625);

    let flags = ["eval", "rows.csv", "--model", "model", "--perturb", "replace: {good: bad}"];
    project.run(&flags).exits(0).shows("4 of 6 rows change top-1 75.0% 25.0% −50.0");
    let table = project.run(&[&flags[..], &["--csv"]].concat()).stdout;
    assert_eq!(table.matches(",perturbed,").count(), 4);
}

#[test]
fn expand_lists_perturbed_rows_for_a_file_of_predictions_and_an_error_in_one_is_told() {
    let project = sentiment("text,label\ngood,positive\nbad,negative");
    suite(&project, "perturb: {replace: {good: fine}}").exits(0);
    assert_eq!(project.run(&["expand", "suite.yaml", "--evaluations"]).stdout, "good\nfine\nbad\n");
    let run = |second: &str| {
        let answers = format!("{{\"label\": \"positive\"}}\n{second}\n{{\"label\": \"negative\"}}");
        project.write("p", answers).run(&["run", "suite.yaml", "--model", "predictions:p"])
    };
    run(r#"{"label": "negative"}"#).exits(0).shows("top-1 100.0% 0.0% −100.0");
    run(r#"{"error": "too odd"}"#).exits(3).says("too odd").shows("and 1 more errored");
}

#[test]
fn long_wide_and_hostile_labels_fit_80_columns_and_run_stays_short() {
    let label =
        |n: usize| format!("{n} \x1b[2J{}{}", "Toolbars and ".repeat(n % 9), "設".repeat(n + 1));
    let rows = (0..90).map(|row| format!("{} {row},{}\n", "語".repeat(row), label(row % 45)));
    let answer = |row: usize| {
        let share = |n| if n == row % 40 { 0.56 } else { 0.01 };
        format!("{}\n", Value::Object((0..45).map(|n| (label(n), json!(share(n)))).collect()))
    };
    let project = Project::with_suite(
        "model: predictions:p\ndata: {rows: rows.csv}\nevaluate: [{data: rows}, {data: rows, name: b}]",
    );
    let answers: String = (0..90).map(answer).collect();
    project.write("rows.csv", format!("text,label\n{}", rows.collect::<String>()));
    project.write("p", &answers);
    for flags in
        ["--model predictions:p --slices label", "--model predictions:p --model predictions:p"]
    {
        let shown = eval(&project, flags).exits(0).shows("44 <U+001B>[2JToolbars").stdout;
        assert!(shown.lines().all(|line| line.width() <= 80 && !line.contains('\x1b')), "{shown}");
    }
    let short = project.write("p", answers.repeat(2)).run(&["run", "suite.yaml"]).exits(0);
    assert!(short.shows("and 40 more labels").stdout.lines().count() < 100);
}
