//! A model of two classes is not blamed for lacking a third.

use serde_json::Value;

use crate::support::Project;

const SUITE: &str = "
labels: [negative, neutral, positive]
neutral: band
tests:
- {name: errands, capability: Neutral, type: mft, cases: [a, b, c], expect: {not: positive}}
- {name: facts, capability: Words, type: mft, cases: [d, e, f, g], expect: neutral}
- {name: opinions, capability: Words, type: mft, cases: [h, {text: i, expect: negative}], expect: positive}";

/// The report in the format of `flags`, for a model that gives every text these probabilities.
fn report(probabilities: &str, flags: &[&str]) -> String {
    let project = Project::with_suite(SUITE);
    let answer = format!(r#"{{"probabilities": {probabilities}}}"#);
    project.write("model.sh", format!("while read -r _; do echo '{answer}'; done"));
    project
        .run(&[&["run", "suite.yaml", "--model", "cmd:sh model.sh"], flags].concat())
        .exits(0)
        .stdout
}

const TWO: &str = r#"{"negative": 0.1, "positive": 0.9}"#;
const THREE: &str = r#"{"negative": 0.05, "neutral": 0.05, "positive": 0.9}"#;

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn the_terminal_marks_its_tests_and_counts_their_failures_apart() {
    assert!(!report(TWO, &[]).split("Worst findings").nth(1).unwrap().contains("facts"));
    let derived = words(&report(TWO, &["--full"]));
    for shown in [
        "Neutral (derived) 100.0% 100.0%",
        "Words: facts (derived)",
        "3 tests, 9 cases, 1 failed, apart from 7 that ask for the derived neutral class;",
    ] {
        assert!(derived.contains(shown), "no {shown:?} in {derived}");
    }
    let own = words(&report(THREE, &[]));
    assert!(own.contains("3 tests, 9 cases, 8 failed;") && !own.contains("derived"), "{own}");
}

#[test]
fn markdown_puts_its_tests_last_though_they_fail_most() {
    let order = |page: &str| {
        let mut tests = ["errands", "facts", "opinions"];
        tests.sort_by_key(|name| page.find(&format!("| {name} |")).unwrap());
        tests
    };
    let derived = report(TWO, &["--markdown", "-"]);
    assert_eq!(order(&derived), ["opinions", "errands", "facts"]);
    assert!(
        derived.contains("| Neutral (derived) |") && derived.contains("1 failed, apart from 7")
    );
    assert_eq!(order(&report(THREE, &["--markdown", "-"])), ["errands", "facts", "opinions"]);
}

#[test]
fn junit_and_the_page_mark_its_tests() {
    assert_eq!(report(TWO, &["--junit", "-"]).matches("the derived neutral class").count(), 2);
    for (probabilities, expected) in [(TWO, [true, true, false]), (THREE, [false; 3])] {
        let page = report(probabilities, &["--html", "-"]);
        let runs = page.split_once("id=\"runs\">").unwrap().1.split_once("</script>").unwrap().0;
        let runs: Value = serde_json::from_str(runs).unwrap();
        assert_eq!([0, 1, 2].map(|test| runs[0]["tests"][test]["derived"] == true), expected);
    }
}

#[test]
fn rows_of_two_classes_are_scored_on_the_models_own_two() {
    let project = Project::with_suite(
        "neutral: band\ndata: {rows: rows.csv}\nevaluate: [{data: rows}]\nmodel: predictions:answers",
    );
    let answer = |p: f64| format!("{{\"negative\": {}, \"positive\": {p}}}\n", 1.0 - p);
    project.write("answers", [0.125, 0.375, 0.625].map(answer).concat());
    let evaluation = |second: &str| {
        project.write("rows.csv", format!("text,label\na,negative\nb,{second}\nc,positive\n"));
        project.results(&[])["evaluations"][0].take()
    };
    let said = |evaluation: &Value| evaluation["cases"][2]["prediction"]["label"].clone();
    let two = evaluation("negative");
    assert_eq!([said(&two), said(&evaluation("neutral"))], ["positive", "neutral"]);
    let loss = -(0.875_f64.ln() + 2.0 * 0.625_f64.ln()) / 3.0;
    assert!((two["loss"].as_f64().unwrap() - loss).abs() < 1e-9, "{two}");
}

#[test]
fn mutate_and_explore_score_rows_of_two_classes_as_run_does() {
    let project = Project::with_suite(
        "neutral: band\ndata: {rows: rows.csv}\nevaluate: [{data: rows}]\nmodel: 'cmd:sh model.sh'",
    );
    // Right on every row, and unsure of half.
    let model = r#"while read -r text; do
        case $text in *fine*) p=6 ;; *) p=1 ;; esac
        echo "{\"negative\": 0.$((10 - p)), \"positive\": 0.$p}"
    done"#;
    project.write("model.sh", model);
    let rows: String =
        (0..40).map(|n| format!("fine {n},positive\nit was a poor day {n},negative\n")).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));

    let explored = project.run(&["explore", "suite.yaml", "--trust"]);
    assert!(explored.stdout.contains("wrong on 0 of 80 rows"), "{}", explored.stdout);
    let mutated = project.run(&["mutate", "suite.yaml", "--trust", "--matrix", "--json", "-"]);
    assert_eq!(mutated.code, Some(0), "{}", mutated.stderr);
}
