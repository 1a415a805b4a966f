//! Among many labels, results keep few probabilities and every figure.

use serde_json::{Map, Value, json};

use crate::support::Project;

const LABELS: usize = 300;
const ROWS: usize = 60;

const SUITE: &str = "
data: {rows: {file: rows.csv, text: text, label: label}}
evaluate: [{name: rows, data: rows, top_k: [1, 30]}]
tests:
- {name: far, capability: C, type: dir, cases: [{original: row 0, variants: [row 200]}], expect: {up: L100}}
";

/// Row `n` has the label `5n`. The model's first choice for it is `n`, and then each later label
/// is a little less likely, round to the start. So it ranks the row's label no. `4n + 1`.
fn probability(row: usize, label: usize) -> f64 {
    let place = (label + LABELS - row) % LABELS;
    (LABELS - place) as f64 / (LABELS * (LABELS + 1) / 2) as f64
}

/// With the answers of a single-label model, or of a multi-label one that predicts two labels.
fn project(multi_label: bool) -> Project {
    let project = Project::with_suite(SUITE);
    let rows: String = (0..ROWS).map(|row| format!("row {row},L{}\n", 5 * row)).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));
    let inputs = project.run(&["expand", "suite.yaml", "--format", "text", "--evaluations"]).stdout;
    let answer = |text: &str| {
        let row: usize = text[4..].parse().unwrap();
        let scale = if multi_label { 0.501 / probability(0, 1) } else { 1.0 };
        let all =
            (0..LABELS).map(|label| (format!("L{label}"), json!(scale * probability(row, label))));
        format!("{}\n", json!({"probabilities": Map::from_iter(all)}))
    };
    project.write("answers.jsonl", inputs.lines().map(answer).collect::<String>());
    project
}

fn reloaded(project: &Project, results: &Value) -> Value {
    project.write("r.json", results.to_string());
    project.run(&["report", "r.json", "--json", "-"]).exits(0).json()
}

#[test]
fn a_row_keeps_the_top_and_its_own_label_with_its_true_rank() {
    let project = project(false);
    let results = project.results(&["--model", "predictions:answers.jsonl"]);
    let evaluation = &results["evaluations"][0];
    assert_eq!(
        (&results["format"], &evaluation["correct"]),
        (&json!(2), &json!({"1": 1, "30": 8}))
    );
    let loss = (0..ROWS).map(|row| -probability(row, 5 * row).ln()).sum::<f64>() / ROWS as f64;
    assert!((evaluation["loss"].as_f64().unwrap() - loss).abs() < 1e-9);
    let last = &evaluation["cases"][59]["prediction"];
    assert_eq!(last["probabilities"].as_object().unwrap().len(), 31);
    assert_eq!(last["abridged"], json!({"top": 30, "ranks": {"L295": 237}}));
    assert_eq!(reloaded(&project, &results), results);

    // The label that the test watches, and the original's, though neither is among the likeliest.
    let variant = &results["tests"][0]["cases"][0]["variants"][0]["prediction"];
    assert_eq!(variant["abridged"], json!({"top": 20, "ranks": {"L0": 101, "L100": 201}}));
    project.run(&["report", "r.json"]).shows("expected L100 to rise; got 0.004 → 0.002");
    let table = project.run(&["report", "r.json", "--csv", "-"]).stdout;
    let columns = Vec::from_iter((0..LABELS).map(|label| format!("p(L{label})"))).join(",");
    assert!(table.lines().next().unwrap().ends_with(&columns));
    project.run(&["compare", "r.json", "r.json"]).shows("no case is newly failing");
}

#[test]
fn macro_f1_is_still_over_every_label_of_a_multi_label_model() {
    let project = project(true);
    let results = project.results(&["--model", "predictions:answers.jsonl", "--multi-label"]);
    let evaluation = &results["evaluations"][0];
    // Only the first row's label is predicted, and for no other row.
    assert!((evaluation["macro_f1"].as_f64().unwrap() - 1.0 / LABELS as f64).abs() < 1e-12);
    assert_eq!(reloaded(&project, &results), results);
}
