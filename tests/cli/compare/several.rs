//! `report` and `compare` on a file that holds several models.

use serde_json::json;

use super::{answers, run, saved, tests, with_baseline};
use crate::support::Project;

/// With `two.json`, of `old` and of `bad`, which fails 30 cases of 40.
fn project() -> Project {
    let project = with_baseline(&tests(&[("t", "")]));
    answers(&project, "bad", 0..30);
    run(&project, "old", &["--model", "bad", "--json", "two.json"]).exits(0);
    project
}

#[test]
fn report_draws_what_their_run_did() {
    let project = project();
    let flags = ["--model", "bad", "--json", "a.json", "--html", "a.html", "--csv", "a.csv"];
    let ran = run(&project, "old", &flags).exits(0);
    let flags = ["report", "a.json", "--json", "b.json", "--html", "b.html", "--csv", "b.csv"];
    assert_eq!(project.run(&flags).exits(0).stdout, ran.stdout);
    let read = |name: String| std::fs::read_to_string(project.path(name)).unwrap();
    for ending in ["json", "html", "1.csv", "2.csv"] {
        assert_eq!(read(format!("a.{ending}")), read(format!("b.{ending}")), "{ending}");
    }
    project.run(&["report", "a.json", "--failures", "rows.jsonl"]).exits(0);
    assert_eq!([1, 2].map(|n| read(format!("rows.{n}.jsonl")).lines().count()), [4, 30]);
    project.run(&["report", "a.json", "--review", "sheet.csv"]).exits(0);
    let piped = ["report", "a.json", "--reviewed", "-"];
    project.run_with_input(&piped, read("sheet.csv".into())).exits(0);
    let clash = ["report", "a.json", "--failures", "f.csv", "--json", "f.1.csv"];
    project.run(&clash).exits(2).says("both name it");
}

#[test]
fn each_model_is_compared_with_its_own_earlier_run() {
    let project = project();
    project.run(&["compare", "two.json"]).exits(1).shows("model bad Compared with old");
    let replacing = ["--baseline", "two.json", "--json", "two.json"];
    run(&project, "old", &replacing).exits(2).says("give `--json` another path");
    // `bad` is no baseline of `old`, which would excuse this.
    answers(&project, "old", 0..28);
    run(&project, "old", &["--baseline", "two.json"]).exits(1).shows("10.0% → 70.0% fail");
    run(&project, "bad", &["--model", "old", "--json", "later.json"]).exits(0);
    let ran = project.run(&["compare", "two.json", "later.json", "--json", "c.json"]).exits(1);
    ran.shows("model bad Compared with bad").shows("model old Compared with old");
    let status = |run: usize| {
        saved(&project, "c.json")["runs"][run]["comparison"]["tests"][0]["status"].take()
    };
    assert_eq!([0, 1].map(status), ["steady", "regressed"]);
    project.run(&["report", "c.json"]).exits(1).shows("1 regression in 1 test");
}

#[test]
fn models_with_other_names_pair_by_place_or_else_all_are_baselines() {
    let project = project();
    answers(&project, "a", 0..4);
    answers(&project, "b", 0..30);
    run(&project, "a", &["--model", "b", "--json", "renamed.json"]).exits(0);
    project
        .run(&["compare", "two.json", "renamed.json"])
        .exits(0)
        .shows("model b Compared with bad");
    project
        .run(&["compare", "old.json", "renamed.json"])
        .exits(1)
        .shows("model b Compared with old");
    run(&project, "a", &["--baseline", "two.json"]).shows("also stand out from 1 more baseline");
}

#[test]
fn runs_that_do_not_belong_together_or_lack_a_model_are_refused() {
    let project = project();
    for (pointer, value, command, message) in [
        ("/runs/1/tests/0/name", json!("other"), "report", "the runs have other tests"),
        ("/runs/1/tests/0/failed", json!(1), "report", "counts 1 failed, but holds 30"),
        ("/runs", json!([]), "report", "they hold no run"),
        ("/partial", json!(true), "compare", "lacks some models"),
        ("/partial", json!(false), "merge", "holds the runs of several models"),
    ] {
        let mut edited = saved(&project, "two.json");
        edited["partial"] = json!(false);
        *edited.pointer_mut(pointer).unwrap() = value;
        project.write("edited.json", edited.to_string());
        project.run(&[command, "edited.json"]).exits(2).says(message);
    }
}
