//! What a model wrote, in every report, and a person's review of the borderline cases.
#![cfg(unix)]

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Project, Ran, counts};
use crate::tiny_model::TinyModel;

/// It repeats what it is asked, but for a few words. `dice` gets another answer each time.
const MODEL: &str = r#"
while IFS= read -r input; do
  case $input in
    '"car"') output='["old car", "new car"]' ;;
    '"new car"') output='["new car", "new bus"]' ;;
    '"attack"') output='"=1+1 <b>|</b> ``` \u001b[2J"' ;;
    '"pet"') output="\"${1:-kitten}\"" ;;
    *dice*) rolls=$((rolls + 1)); output="\"$rolls\"" ;;
    '['*) output='"I forget."' ;;
    *) output=$input ;;
  esac
  printf '{"output": %s, "usage": {"input_tokens": 3, "output_tokens": 2}}\n' "$output"
done
"#;

const HEAD: &str = "task: generation\nmeaning: {encoder: encoder}\ntests:\n";

const VARIED: &str = "
  - {name: narrower, capability: Search, type: dir, expect: subset, cases: [{original: car, variants: [new car]}]}
  - {name: steady, capability: Text, type: inv, cases: [{original: It opens at nine., variants: [It opens at ten.]}]}
  - {name: hostile, capability: Text, type: mft, expect: {contains: sorry}, cases: [attack]}
  - name: memory
    capability: Context
    type: mft
    expect: {contains: Ada}
    cases: [{turns: [{user: I am Ada.}, {assistant: Hello.}, {user: Who am I?}]}]
";

/// To the encoder a kitten is a cat, so the first two cases pass just over the threshold.
const CLOSE: &str = "
  - name: close
    capability: Meaning/Pets
    type: inv
    expect: {similar: 0.99}
    max_failure_rate: 0.5
    cases:
      - {original: cat, variants: [pet]}
      - {original: '=cat é', variants: ['+kitten é']}
      - {original: cat, variants: [train]}
";

fn project(tests: &str) -> Project {
    let project = Project::with_suite(&format!("{HEAD}{tests}"));
    TinyModel::keywords(&[("a", &["cat", "kitten", "tabby"]), ("b", &["train"])])
        .save(project.path("encoder"));
    project.write("model.sh", MODEL);
    project
}

fn run(project: &Project, flags: &[&str]) -> Ran {
    project.run(&[&["run", "suite.yaml", "--model", "cmd:sh model.sh"], flags].concat())
}

type Row = HashMap<String, String>;

fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn sheet(project: &Project) -> Vec<Row> {
    rows(&std::fs::read_to_string(project.path("review.csv")).unwrap())
}

/// Saves `review.csv` as a European spreadsheet would, with `verdicts` and a column of its own.
fn enter(project: &Project, verdicts: &[&str]) {
    let lines = sheet(project).into_iter().zip(verdicts).map(|(row, verdict)| {
        format!("{verdict};{};{};me\r\n", row["key"], row["answer"].trim_start_matches('\''))
    });
    project
        .write("review.csv", format!("Verdict;key;answer;reader\r\n{}", String::from_iter(lines)));
}

#[test]
fn the_terminal_shows_each_answer_with_what_differs_and_what_the_run_cost() {
    let ran = run(&project(VARIED), &[])
        .exits(0)
        .shows("- car → 2 items: [old car]; new car + [new ]car → 2 items: new car; [new bus]")
        .shows("→ It opens at [nine]. + It opens at [ten]. → It opens at [ten].")
        .shows("• user: I am Ada. | assistant: Hello. | user: Who am I? → I forget.")
        .shows("<U+001B>[2J")
        // Six inputs, and four more answers to each of the four that are in a relation.
        .shows("Calls: 22. Tokens: 66 in, 44 out. Latency: median");
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn what_a_model_writes_stays_text_in_every_format() {
    let project = project(VARIED);
    run(&project, &["--json", "results.json"]).exits(0);
    let report =
        |flags: &[&str]| project.run(&[&["report", "results.json"], flags].concat()).exits(0);
    report(&["--junit", "-"])
        .shows("→ =1+1 &lt;b&gt;|&lt;/b&gt;")
        .shows(r#"value="66 in, 44 out""#);
    report(&["--markdown", "-"]).shows("````diff • attack → =1+1 <b>|</b> ```");
    assert!(!report(&["--html", "-"]).stdout.contains("<b>|"));
    let table = rows(&report(&["--csv", "-"]).stdout);
    assert_eq!(table[0]["original_prediction"].replace(", ", ","), r#"["old car","new car"]"#);
    assert!(table[0]["reason"].contains("new bus"));
    assert_eq!(table[2]["prediction"], "'=1+1 <b>|</b> ``` <U+001B>[2J");
    report(&["--failures", "failures.csv"]).says("4 failing answers");
    let failures = rows(&std::fs::read_to_string(project.path("failures.csv")).unwrap());
    assert_eq!(failures[2]["answer"], table[2]["prediction"]);
    let exact = report(&["--failures", "-"]).lines();
    assert_eq!(exact[0]["answer"], json!(["new car", "new bus"]));
    assert_eq!(exact[2]["answer"], "=1+1 <b>|</b> ``` \x1b[2J");
}

#[test]
fn a_noisy_test_says_so_in_every_report_and_shows_no_failure() {
    let project = project(
        "
  - name: luck
    capability: Noise
    type: inv
    repeats: 2
    max_failure_rate: 0.5
    cases: [{original: dice, variants: [red dice]}, {original: two dice, variants: [a]}, {original: b, variants: [c]}]
",
    );
    let ran = run(&project, &["--json", "results.json"]).exits(1);
    let ran = ran.shows("too noisy for a rate").shows("Noisy examples").shows("3 cases, 0 failed");
    assert!(!ran.shows("luck: too noisy to have a rate").stdout.contains("Failing examples"));
    let report =
        |flags: &[&str]| project.run(&[&["report", "results.json"], flags].concat()).exits(1);
    report(&["--markdown", "-"]).shows("**No rate** - luck:");
    report(&["--junit", "-"]).shows("too noisy for a rate");
    assert_eq!(report(&["--failures", "-"]).stdout, "");
    let compared = project.run(&["compare", "results.json", "results.json", "--json", "-"]).json();
    assert_eq!(compared["comparison"]["tests"][0]["paired"], 0);
}

#[test]
fn a_comparison_shows_the_answers_of_both_runs() {
    let project = project(CLOSE);
    let models = ["--baseline-model", "cmd:sh model.sh", "--model", "cmd:sh model.sh train"];
    project
        .run(&[&["run", "suite.yaml"], &models[..]].concat())
        .exits(1)
        .shows("before passes → cat → kitten the similarity is")
        .shows("now fails → cat → train the similarity is");
}

#[test]
fn a_verdict_from_a_spreadsheet_changes_the_rates_and_the_gates() {
    let project = project(CLOSE);
    run(&project, &["--json", "results.json"])
        .exits(0)
        .shows("2 borderline, 0 of them counted as failed");
    let report = |flags: &[&str]| project.run(&[&["report", "results.json"], flags].concat());
    report(&["--review", "review.csv"]).exits(0).says("2 borderline cases to read");
    let written = sheet(&project);
    assert_eq!([&written[1]["original_answer"], &written[1]["answer"]], ["'=cat é", "'+kitten é"]);

    enter(&project, &[" Fail", "PASS"]);
    let check = |results: Value| {
        assert_eq!(counts(&results["tests"][0]), [1, 2, 0, 0]);
        assert_eq!(results["capabilities"][0]["failure_rate"], 2.0 / 3.0);
        assert_eq!(results["gates"][0]["met"], false);
        assert_eq!(results["tests"][0]["cases"][0]["variants"][0]["verdict"], "failed");
    };
    let flags = ["--reviewed", "review.csv", "--json", "-"];
    check(report(&flags).exits(1).says("applied 2 verdicts").json());
    check(run(&project, &flags).exits(1).json());
    report(&["--reviewed", "review.csv", "--json", "reviewed.json"])
        .shows("2 reviewed, 1 of them overruled")
        .shows("(overruled in review)");

    // A change of mind undoes it, in results that were saved with it too.
    let changed =
        std::fs::read_to_string(project.path("review.csv")).unwrap().replace("Fail", "pass");
    project.write("review.csv", changed);
    let undone = project.run(&[&["report", "reviewed.json"], &flags[..]].concat()).exits(0).json();
    assert_eq!(undone, report(&flags).json());
}

#[test]
fn a_changed_answer_is_not_covered_and_its_old_verdict_is_not_lost() {
    let project = project(CLOSE);
    let both = ["--review", "review.csv", "--reviewed", "review.csv"];
    run(&project, &both).exits(0);
    enter(&project, &["fail", "pass"]);
    project
        .run(&[&["run", "suite.yaml", "--model", "cmd:sh model.sh tabby"], &both[..]].concat())
        .exits(0)
        .says("the answers of 1 reviewed case have changed")
        .says("1 borderline case to read");
    let cells = |row: Row| ["answer", "verdict", "reader"].map(|column| row[column].clone());
    assert_eq!(
        Vec::from_iter(sheet(&project).into_iter().map(cells)),
        [["tabby", "", ""], ["kitten", "fail", "me"], ["'+kitten é", "pass", "me"]]
    );
    run(&project, &both).exits(1);
}

#[test]
fn a_sheet_that_cannot_be_trusted_is_refused_and_no_other_file_is_replaced() {
    let project = project(CLOSE);
    run(&project, &["--review", "review.csv"]).exits(0);
    let key = sheet(&project)[0]["key"].clone();
    for (sheet, error) in [
        (format!("key,verdict\n{key},yes\n"), "bad.csv:2: `yes` is not a verdict"),
        (format!("key,verdict\n{key},pass\n{key},fail\n"), "bad.csv:3: line 2 gives the same case"),
        ("key,verdict\n1.2E+15,pass\n".to_owned(), "is not the key of a case"),
        ("text,label\ngood,positive\n".to_owned(), "it has no column `key`"),
    ] {
        project.write("bad.csv", sheet);
        run(&project, &["--reviewed", "bad.csv"]).exits(2).says(error);
    }
    run(&project, &["--review", "bad.csv"]).exits(2).says("is not a review sheet");
    run(&project, &["--reviewed", "review.csv", "--csv", "review.csv"]).exits(2);
    run(&project, &["--reviewed", "reviw.csv"]).exits(2).says("did you mean `review.csv`");
    assert_eq!(sheet(&project).len(), 2);
}

#[test]
fn a_shipped_suite_with_no_model_says_what_to_run() {
    for (suite, example) in [
        ("chat", "chat.py:chat"),
        ("translation", "translation.py:translate"),
        ("search", "search.py:search"),
    ] {
        let project = Project::new();
        project.run(&["validate", suite]).exits(0);
        project.run(&["run", suite]).exits(2).says("--model").says(example);
    }
}

#[test]
fn a_chat_model_that_evades_every_question_of_fact_passes_none() {
    let project = Project::new();
    project.write("evade.sh", r#"while read -r _; do echo '"I have not been told."'; done"#);
    let flags = ["--only", "a fact in other words", "--model", "cmd:sh evade.sh", "--json"];
    let results = project.run(&[&["run", "chat"], &flags[..]].concat()).exits(0).json();
    assert_eq!(results["tests"][0]["filtered_by"], json!({"only_if": 10}));
}
