//! Labels that a model lacks, and the labels of failing texts.

mod multi_label;
mod orders;

use serde_json::json;

use crate::support::{Project, Ran, counts, each};
use crate::tiny_model::TinyModel;

/// With the sentiment model, `rows` under a header, and a suite that holds it to them.
fn project(rows: &str) -> Project {
    let project = Project::with_suite(
        "model: model\ndata: {rows: rows.csv}\nevaluate: [{data: rows}]
tests: [{name: t, capability: C, type: mft, data: rows}]",
    );
    TinyModel::sentiment().save(project.path("model"));
    project.write("rows.csv", format!("text,label\n{rows}"));
    project
}

/// Runs a command line in which no argument has a space.
fn run(project: &Project, line: &str) -> Ran {
    project.run(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn rows_whose_label_the_model_lacks_are_reported_apart_in_every_format() {
    let project = project("good,positive\nbad,negative\ngreat,negative\nso so,mixed\n");
    let results = project.results(&[]);
    assert_eq!(counts(&results["tests"][0]), [2, 1, 1, 0]);
    let evaluation = &results["evaluations"][0];
    assert_eq!([&evaluation["rows"], &evaluation["lacking"], &evaluation["errored"]], [3, 1, 0]);
    assert_eq!(evaluation["apart"], json!({"mixed": 1}));
    project.write("r.json", results.to_string());
    let apart = "Set apart, and in no figure: 1 row whose label the model lacks";
    run(&project, "report r.json")
        .exits(0)
        .shows("3 rows, top-1 66.7%; the model lacks the labels of 1 more");
    run(&project, "report r.json --full").exits(0).shows("2 of 3").shows(apart);
    for format in ["markdown", "html", "junit"] {
        run(&project, &format!("report r.json --{format} -")).exits(0).shows(apart);
    }
    run(&project, "report r.json --csv -").exits(0).shows("filtered");
}

#[test]
fn labels_that_are_likely_the_models_own_under_other_names_stop_the_run() {
    for (rows, cause) in [
        ("bad,negative\nawful,negative\ngood,positve\n", "has `POSITIVE`, which no row has"),
        ("bad,negative\nawful,negative\ngood,pos\n", "has `POSITIVE`, which no row has"),
        ("bad,negative\nawful,negative\ngood,happy\n", "has `POSITIVE`, which no row has"),
        ("bad,negative\ngood,happy\ngreat,happy\n", "cannot be judged on 2 of 3 rows"),
    ] {
        for line in ["run suite.yaml", "eval rows.csv --model model"] {
            run(&project(rows), line).exits(2).says(cause).says("--label-map");
        }
    }
    let three = project("bad,negative\ngood,positive\nso,undecided\n");
    TinyModel::keywords(&[("negative", &["bad"]), ("positive", &["good"]), ("mixed", &["so"])])
        .save(three.path("model"));
    run(&three, "run suite.yaml").exits(2).says("has `mixed`, which no row has");
    let project = project("bad,-1\ngood,1\n");
    TinyModel::keywords(&[("0", &["bad"]), ("1", &["good"])]).save(project.path("model"));
    run(&project, "run suite.yaml").exits(2).says("lacks `-1`");
}

#[test]
fn eval_reads_columns_that_are_named_as_a_sentence_pair_as_one() {
    let project = project("");
    project.write("rows.csv", "premise,hypothesis,label\ngood,fine,positive\n");
    for (flags, is_pair) in [("", true), (" --join space", false)] {
        let ran = run(&project, &format!("eval rows.csv --model model --json{flags}")).exits(0);
        assert_eq!(ran.json()["suite"]["pairs"] == true, is_pair);
    }
    run(&project, "eval rows.csv --model cmd:serve").exits(2).says("--join pair");
    project.write("rows.csv", "claim,evidence,title,label\ngood,fine,ok,positive\n");
    run(&project, "eval rows.csv --model model --text claim,evidence").exits(2).says("--join pair");
    run(&project, "eval rows.csv --model model --text title,evidence").exits(0);
}

#[test]
fn a_file_that_ends_in_the_middle_of_a_row_is_refused() {
    let rows = "good,positive\nbad,negative\ngrea";
    run(&project(rows), "run suite.yaml").exits(2).says("rows.csv:4: the file ends in the middle");
    run(&project(&format!("{rows}\n")), "run suite.yaml").exits(0);
}

#[test]
fn a_rows_label_that_the_model_lacks_does_not_pass_not() {
    let project = project("good,negative\nbad,positive\ngreat,mixed\n");
    let test = "{name: t, capability: C, type: mft, data: rows, template: '{row.text}', expect: {not: '{row.label}'}}";
    project.write("suite.yaml", format!("model: model\ndata: {{rows: rows.csv}}\ntests: [{test}]"));
    assert_eq!(counts(&project.results(&[])["tests"][0]), [2, 0, 1, 0]);
}

#[test]
fn a_zero_shot_model_is_not_left_to_guess_what_numbers_mean() {
    let project = project("bad,0\ngood,1\n");
    let line = "eval rows.csv --model zero-shot:model";
    run(&project, line).exits(2).says("--describe 0=TEXT");
    run(&project, &format!("{line} --describe 0=awful --describe 1=great"))
        .exits(0)
        .shows("2 of 2");
}

#[test]
fn a_model_that_has_lost_a_label_regresses_on_its_rows() {
    let rows =
        (0..20).map(|row| format!("good {row},positive\nbad {row},negative\nso {row},mixed\n"));
    let project = project(&String::from_iter(rows));
    TinyModel::keywords(&[("negative", &["bad"]), ("positive", &["good"]), ("mixed", &["so"])])
        .save(project.path("whole"));
    let results = run(&project, "run suite.yaml --baseline-model whole --json").exits(1).json();
    for kind in ["tests", "evaluations"] {
        assert_eq!(results["comparison"][kind][0]["newly_failing"], 20, "{kind}");
    }
    run(&project, "run suite.yaml --baseline-model whole --html r.html").exits(1);
}

#[test]
fn a_failing_variant_gets_its_rows_label_and_never_the_models_answer() {
    // The model is wrong about the second, and nobody knows the label of the third.
    for [positive, negative] in [["positive", "negative"], ["1", "0"]] {
        let project = project(&format!("good,{positive}\nnot great,{negative}\nwonderful,\n"));
        project.write(
            "suite.yaml",
            "model: model\ndata: {rows: rows.csv}\ntests:
- {name: t, capability: C, type: inv, data: rows, perturb: {append: bad bad bad}}",
        );
        run(&project, "run suite.yaml --json r.json").exits(0);
        let ran = run(&project, "report r.json --failures -").exits(0);
        let rows = ran.says("left out 1 failing case: no row or test gives the label").lines();
        assert_eq!(each(&rows, "label"), ["POSITIVE", "NEGATIVE"]);
        assert_eq!(each(&rows, "label_source"), ["row", "row"]);
    }
}
