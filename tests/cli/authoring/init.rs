use serde_json::{Value, json};

use super::schema::{Schema, json_of};
use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

fn read(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

/// Writes `suite`, which must be valid by the schema and draw no warning, and gives its YAML.
fn init(project: &Project, suite: &str, flags: &[&str]) -> Value {
    project.run(&[&["init", suite], flags].concat()).exits(0);
    let written = json_of(&read(project, suite));
    assert_eq!(Schema::new().check(&written), Ok(()));
    let checked = project.run(&["validate", suite, "--trust", "--json"]).exits(0).json();
    assert_eq!(checked["warnings"], json!([]));
    written
}

fn run(project: &Project, arguments: &[&str]) -> Value {
    project.run(&[&["run", "--samples", "4"], arguments, &["--json"]].concat()).exits(0).json()
}

fn packs(suite: &Value) -> Vec<&str> {
    let includes = suite["include"].as_array().unwrap().iter();
    includes
        .map(|pack| {
            pack.as_str().unwrap_or_else(|| pack.as_object().unwrap().keys().next().unwrap())
        })
        .collect()
}

#[test]
fn with_no_flag_it_needs_no_network_and_writes_a_suite_that_runs_and_its_schema() {
    Project::new().run(&["init"]).exits(0).shows("checklist run suite.yaml");
    let project = super::with_default_model();
    let suite = init(&project, "suite.yaml", &[]);
    assert!(packs(&suite).contains(&"negation") && !packs(&suite).contains(&"robustness"));
    let text = read(&project, "suite.yaml");
    let schema =
        text.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=").unwrap();
    assert_eq!(read(&project, schema), project.run(&["schema"]).stdout);
    let results = run(&project, &["suite.yaml"]);
    let types = each(results["tests"].as_array().unwrap(), "type");
    assert!(["mft", "inv", "dir"].iter().all(|kind| types.contains(kind)));
}

#[test]
fn nothing_is_replaced_without_force() {
    let project = Project::with_suite("mine");
    project.write("checklist.schema.json", "mine too").write("rows.csv", "text\nwords\n");
    project.run(&["init"]).exits(2).says("--force");
    project.run(&["init", "rows.csv", "--force"]).exits(2).says("--data");
    project.run(&["init", "-"]).exits(0).shows("tests:");
    assert_eq!(read(&project, "suite.yaml"), "mine");
    project.run(&["init", "--force"]).exits(0);
    assert!(read(&project, "suite.yaml").contains("tests:"));
    assert_eq!(read(&project, "checklist.schema.json"), "mine too");
}

#[test]
fn odd_labels_columns_and_paths_survive_in_a_suite_in_another_folder() {
    let labels = ["no", "007", "a: b # c", "{x}", "say \"hi\"", "Zürich, *"];
    let project = Project::new();
    TinyModel::random(&labels, 0).save(project.path("my: models/#1"));
    let mut rows = "the text: {all},\"it's #1\"\n".to_owned();
    for label in labels {
        rows += &format!(
            "Several words about the letter number {},\"{}\"\n",
            rows.len(),
            label.replace('"', "\"\"")
        );
    }
    project.write("a b/[rows].csv", rows).write("tests/keep", "");
    let flags = ["--model", "./my: models/#1", "--data", "a b/[rows].csv", "--label", "it's #1"];
    let suite = init(&project, "tests/odd.yaml", &flags);
    assert_eq!(suite["labels"], json!(labels));
    assert_eq!(packs(&suite), ["names", "robustness", "shortcuts", "tone", "writer"]);
    assert_eq!(run(&project, &["tests/odd.yaml"])["evaluations"][0]["rows"], 4);

    // The test that is commented out runs too.
    let text = read(&project, "tests/odd.yaml").replace("  # - ", "  - ").replace("  #   ", "    ");
    let results =
        run(project.write("tests/odd.yaml", text), &["tests/odd.yaml", "--only", "plain cases"]);
    assert_eq!(results["tests"][0]["cases"].as_array().unwrap().len(), 4);
}

#[test]
fn short_sentiment_labels_and_a_neutral_class_in_the_rows_are_bridged() {
    let project = Project::new();
    TinyModel::keywords(&[("NEG", &["bad"]), ("POS", &["good"])]).save(project.path("model"));
    project.write(
        "rows.csv",
        "text,label\nA bad day,negative\nA good day,positive\nOne day,neutral\n",
    );
    let suite = init(&project, "suite.yaml", &["--model", "model", "--data", "rows.csv"]);
    assert!(packs(&suite).contains(&"neutral"));
    assert_eq!(run(&project, &["suite.yaml"])["evaluations"][0]["top_k"]["1"], 1.0);
}

#[test]
fn generic_labels_are_not_guessed_until_they_are_mapped() {
    let project = Project::new();
    TinyModel::keywords(&[("LABEL_0", &["bad"]), ("LABEL_1", &["good"])])
        .save(project.path("model"));
    project.write("rows.csv", "text,label\nA bad day,negative\nA good day,positive\n");
    let flags = ["--model", "model", "--data", "rows.csv"];
    let suite = init(&project, "plain.yaml", &flags);
    assert!(!packs(&suite).contains(&"negation") && suite.get("evaluate").is_none());
    run(&project, &["plain.yaml"]);
    let map = ["--label-map", "LABEL_0=negative,LABEL_1=positive"];
    assert!(
        packs(&init(&project, "mapped.yaml", &[&flags[..], &map].concat())).contains(&"negation")
    );
    assert_eq!(run(&project, &["mapped.yaml"])["evaluations"][0]["top_k"]["1"], 1.0);
}

#[test]
fn sentence_pairs_get_fields_and_bug_reports_the_triage_pack() {
    let project = Project::new();
    TinyModel::random(&["contradiction", "entailment", "neutral"], 0).save(project.path("nli"));
    assert_eq!(init(&project, "nli.yaml", &["--model", "nli"])["join"], "pair");
    run(&project, &["nli.yaml"]);

    TinyModel::random(&["Tabs", "Downloads"], 0).save(project.path("router"));
    project.write("bugs.csv", include_str!("../../fixtures/docs/bugs.csv"));
    let suite = init(&project, "bugs.yaml", &["--data", "bugs.csv"]);
    assert_eq!(
        (packs(&suite), &suite["fields"]),
        (vec!["shortcuts", "triage", "writer"], &json!(["summary", "description"]))
    );
    assert!(suite["model"].as_str().unwrap().starts_with("zero-shot:"));
    assert_eq!(run(&project, &["bugs.yaml", "--model", "router"])["evaluations"][0]["rows"], 4);
}

#[test]
fn a_far_file_is_copied_and_a_command_needs_trust() {
    let project = super::with_default_model();
    project.write("../far/rows.csv", include_str!("../../fixtures/docs/reviews.csv"));
    project.run(&["init", "--data", "../far/rows.csv"]).exits(0).says("copied to `./rows.csv`");
    run(&project, &["suite.yaml"]);
    project.write("rows.csv", "text\nmine\n");
    project
        .run(&["init", "b.yaml", "--data", "../far/rows.csv"])
        .exits(0)
        .shows("run b.yaml --trust");
    assert_eq!(read(&project, "rows.csv"), "text\nmine\n");
    run(&project, &["b.yaml", "--trust"]);

    project
        .write("model.sh", r#"while read -r line; do echo '{"label": "x"}'; done"#)
        .write("sub/keep", "");
    project
        .run(&["init", "sub", "--model", "cmd:sh model.sh"])
        .exits(0)
        .shows("sub/suite.yaml --trust");
    run(&project, &["sub/suite.yaml", "--trust"]);
}

#[test]
fn a_model_that_writes_gets_tests_of_its_answers_and_is_not_asked() {
    let project = Project::new();
    let suite = init(&project, "chat.yaml", &["--model", "openai:small@http://localhost:1/v1"]);
    assert_eq!(suite["task"], "generation");
    project.write("model.sh", r#"while read -r line; do echo '{"output": "Lima"}'; done"#);
    init(&project, "suite.yaml", &["--model", "cmd:sh model.sh", "--task", "generation"]);
    let results = run(&project, &["suite.yaml", "--trust"]);
    assert_eq!([&results["tests"][0]["passed"], &results["tests"][1]["passed"]], [1, 4]);
}
