//! `predict`, `eval`, and the flags by which `run` takes a user's data.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Project, counts, each};
use crate::tiny_model::TinyModel;

fn project() -> Project {
    let project = Project::new();
    TinyModel::sentiment().save(project.path("model"));
    project
}

#[test]
fn predict_ranks_the_labels_of_each_text() {
    let ran = project().run(&["predict", "--model", "model", "so good", "so bad"]).exits(0);
    let labels: Vec<_> = ran.stdout.lines().map(|line| line.rsplit(' ').next().unwrap()).collect();
    assert_eq!(labels, ["good", "POSITIVE", "NEGATIVE", "bad", "NEGATIVE", "POSITIVE"]);
}

#[test]
fn predict_answers_each_json_line_before_the_next_is_sent() {
    let project = project();
    let mut command = project.command(&["predict", "--model", "model", "--jsonl"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (input, label) in
        [(json!("good"), "POSITIVE"), (json!({"title": "", "body": "awful"}), "NEGATIVE")]
    {
        writeln!(child.stdin.as_ref().unwrap(), "{input}").unwrap();
        let answer: serde_json::Value =
            serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert!(
            answer["label"] == label && answer["probabilities"][label].as_f64() > Some(0.95),
            "{answer}"
        );
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn predict_stops_at_a_bad_line_after_answering_those_before_it() {
    let ran = project().run_with_input(
        &["predict", "--model", "model", "--jsonl"],
        "\"good\"\nnot json\n\"bad\"\n",
    );
    assert_eq!(each(&ran.exits(2).says("line 2").lines(), "label"), ["POSITIVE"]);
}

#[test]
fn eval_sets_apart_a_label_that_the_model_lacks_and_says_so() {
    let project = project();
    project.write("rows.csv", "text,label,shop\ngood,positive,a\nbad,Negative,a\ngood,negative,b\nfine,mixed,b\ngood,,b\n");
    let ran = project.run(&[
        "eval", "rows.csv", "--model", "model", "--top-k", "1,2", "--slices", "shop", "--json",
    ]);
    let results = ran.exits(0).says("lacks `mixed`").says("1 row with no label").json();
    let evaluation = &results["evaluations"][0];
    assert_eq!(
        (&evaluation["rows"], &evaluation["top_k"]),
        (&json!(3), &json!({"1": 2.0 / 3.0, "2": 1.0}))
    );
    assert_eq!(
        evaluation["slices"][1],
        json!({"column": "shop", "value": "b", "rows": 1, "top_k": {"1": 0.0, "2": 1.0}})
    );
}

#[test]
fn integer_labels_index_the_models_order_unless_another_scores_far_better() {
    let project = project();
    let eval = |good: u8, bad: u8| {
        project.write(
            "rows.csv",
            format!("text,label\n{}", format!("good,{good}\nbad,{bad}\n").repeat(10)),
        );
        project.run(&["eval", "rows.csv", "--model", "model"])
    };
    let right = eval(1, 0).exits(0).says("0 = NEGATIVE, 1 = POSITIVE").shows("20 of 20");
    assert!(!right.stderr.contains("another order"));
    let inverted = eval(0, 1).exits(2).says("would be on 100.0% with 0 = POSITIVE, 1 = NEGATIVE");
    assert_eq!(inverted.says("`--label-map 0=POSITIVE,1=NEGATIVE`").stdout, "");
    eval(4, 0).exits(2).says("--label-map");
    project
        .run(&["eval", "rows.csv", "--model", "model", "--label-map", "NEGATIVE=0,POSITIVE=4"])
        .exits(0)
        .shows("20 of 20");
}

#[test]
fn generic_labels_are_never_guessed() {
    let project = Project::with_suite(
        "labels: [negative, positive]\ntests: [{name: t, capability: C, type: mft, cases: [good], expect: positive}]",
    );
    TinyModel::keywords(&[("LABEL_0", &["bad"]), ("LABEL_1", &["good"])])
        .save(project.path("model"));
    project.run(&["run", "suite.yaml", "--model", "model"]).exits(2).says("--label-map LABEL_0=");
    let results =
        project.results(&["--model", "model", "--label-map", "LABEL_0=negative,LABEL_1=positive"]);
    assert_eq!(counts(&results["tests"][0]), [1, 0, 0, 0]);
}

#[test]
fn a_shipped_suite_runs_on_a_users_rows_with_or_without_labels() {
    let project = project();
    project.write("mine.tsv", "Verdict\tBody\tsplit\npositive\ta good film\ttest\nnegative\ta good plot\ttest\nnegative\tbad\ttrain\n");
    project.write("bare.txt", "a wonderful film\n");
    let run = |flags: &[&str]| {
        project.run(
            &[
                &[
                    "run",
                    "sentiment",
                    "--model",
                    "model",
                    "--only",
                    "one typo,reviews",
                    "--json",
                    "-",
                ],
                flags,
            ]
            .concat(),
        )
    };
    let results = run(&[
        "--data",
        "reviews=mine.tsv",
        "--text",
        "body",
        "--label",
        "verdict",
        "--where",
        "split=test",
    ])
    .exits(0)
    .json();
    assert_eq!(counts(&results["tests"][0]).iter().sum::<u64>(), 2);
    assert_eq!(results["evaluations"][0]["top_k"]["1"], 0.5);
    run(&["--data", "reveiws=mine.tsv"]).exits(2).says("did you mean `reviews`?");
    let bare = project.run(&[
        "run",
        "sentiment",
        "--model",
        "model",
        "--only",
        "one typo",
        "--data",
        "bare.txt",
    ]);
    bare.exits(0).says("the evaluation `reviews` is left out").shows("1 test, 1 case");
}

#[test]
fn a_path_that_cannot_take_the_results_is_refused_before_the_model_is_loaded() {
    let project = Project::with_suite(
        "model: hf:absent/model\ntests: [{name: t, capability: C, type: mft, cases: [a], expect: b}]",
    );
    for (path, cause) in [
        ("absent/out.json", "cannot write"),
        (".", "it is a folder"),
        ("suite.yaml", "reads that file"),
    ] {
        project.run(&["run", "suite.yaml", "--json", path]).exits(2).says(cause);
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_costs_no_file() {
    let project = project();
    for arguments in [
        &["expand", "sentiment"][..],
        &["run", "sentiment", "--model", "model", "--samples", "2", "--json", "out.json"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    assert!(project.path("out.json").is_file());
}

#[test]
fn a_folders_training_log_is_saved_with_the_results_and_a_broken_one_is_only_a_notice() {
    let project = project();
    project.write("rows.csv", "text,label\ngood,positive\nbad,negative\n");
    let eval = || project.run(&["eval", "rows.csv", "--model", "model", "--json"]).exits(0);
    project.write("model/trainer_state.json", r#"{"log_history": [{"step": 4, "loss": 0.5}]}"#);
    assert_eq!(eval().json()["model"]["training"]["loss"], json!([[4, 0.5]]));
    project.write("model/trainer_state.json", "{");
    assert!(eval().says("trainer_state.json` is not JSON").json()["model"]["training"].is_null());
}

#[test]
fn predict_does_not_take_its_only_text_for_the_file_of_json() {
    let project = project();
    project.run(&["predict", "--model", "model", "--json", "good"]).exits(2).says("--json - TEXT");
    assert!(!project.path("good").exists());
    let answers =
        project.run(&["predict", "--model", "model", "--json", "-", "good"]).exits(0).json();
    assert_eq!(answers["predictions"][0]["label"], "POSITIVE");
}

#[test]
fn rows_numbered_0_to_2_put_a_derived_neutral_class_in_the_middle() {
    let project = project();
    project.write("rows.csv", "text,label\nbad,0\nplain,1\ngood,2\n");
    let ran = project.run(&["eval", "rows.csv", "--model", "model", "--neutral", "band"]);
    ran.exits(0).says("0 = NEGATIVE, 1 = neutral, 2 = POSITIVE").shows("3 of 3");
}

#[test]
fn a_model_that_gives_only_labels_is_said_to_have_no_derived_neutral_class() {
    let project = Project::with_suite(
        "labels: [negative, positive]\nneutral: band\nmodel: predictions:answers.txt
tests: [{name: t, capability: C, type: mft, cases: [plain], expect: neutral}]",
    );
    let ran = project.write("answers.txt", "positive\n").run(&["run", "suite.yaml"]);
    assert!(!ran.exits(0).says("`neutral` needs probabilities").stdout.contains("is derived"));
    assert_eq!(counts(&project.results(&[])["tests"][0]), [0, 0, 1, 0]);
}
