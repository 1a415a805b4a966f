//! The shards that `merge` refuses, each by its name.

use serde_json::{Value, json};

use super::{SUITE, merge, project, rows, shard, shards};
use crate::support::Project;
use crate::tiny_model::TinyModel;

/// There are many runs, so each has few cases, and takes no time to measure a guard band.
const FEW: [&str; 3] = ["--exact", "--samples", "4"];

fn edit(project: &Project, from: &str, to: &str, change: impl FnOnce(&mut Value)) {
    let mut results = serde_json::from_slice(&std::fs::read(project.path(from)).unwrap()).unwrap();
    change(&mut results);
    project.write(to, results.to_string());
}

#[test]
fn a_missing_repeated_whole_or_damaged_shard_is_named_and_nothing_is_written() {
    let project = project();
    shards(&project, 3, &FEW);
    std::fs::copy(project.path("2.json"), project.path("copy.json")).unwrap();
    project.write("whole.json", include_str!("../../fixtures/format-1/results.json"));
    edit(&project, "3.json", "old.json", |it| _ = it.as_object_mut().unwrap().remove("ledger"));
    edit(&project, "2.json", "renamed.json", |it| it["options"]["shard"]["number"] = json!(3));
    edit(&project, "3.json", "newer.json", |it| it["version"] = json!("99.0.0"));
    shard(&project, "7/1000000000000", "far.json", &FEW).exits(0);
    for (files, message) in [
        ("1.json 3.json", "shard 2/3 is missing"),
        ("2.json", "shards 1/3, 3/3 are missing"),
        ("far.json", "and 999,999,999,987 more are missing"),
        ("1.json 2.json 2.json", "shard 2/3 is repeated: `2.json` is given twice"),
        ("1.json 2.json 3.json copy.json", "`2.json` and `copy.json` both hold it"),
        ("1.json whole.json", "`whole.json` is not a shard"),
        ("1.json 2.json old.json", "`old.json` is damaged"),
        ("1.json 2.json renamed.json", "`renamed.json` is damaged"),
        ("newer.json 1.json 2.json", "`newer.json` is a shard of another run than `1.json`"),
        ("1.json 2.json far.json", "the number of shards (1000000000000 against 3)"),
    ] {
        let files: Vec<_> = files.split(' ').collect();
        merge(&project, &files, &["--json", "out.json"]).exits(2).says(message);
    }
    assert!(!project.path("out.json").exists());
}

#[track_caller]
fn is_foreign(project: &Project, flags: &[&str], difference: &str) {
    shard(project, "2/2", "odd.json", flags).exits(0);
    let ran = merge(project, &["1.json", "odd.json"], &[]).exits(2);
    ran.says("`odd.json` is a shard of another run than `1.json`").says(difference);
}

#[test]
fn a_shard_with_other_flags_or_another_model_is_foreign_but_a_moved_model_is_not() {
    let project = project();
    shard(&project, "1/2", "1.json", &FEW).exits(0);
    TinyModel::keywords(&[("NEGATIVE", &["no"]), ("POSITIVE", &["yes"])])
        .save(project.path("other"));
    is_foreign(&project, &["--exact", "--samples", "5"], "`--samples` (5 against 4)");
    is_foreign(&project, &FEW[1..], "`--exact` (off against on)");
    for (flags, difference) in [
        (&["--seed", "1"][..], "the seed (1 against 0)"),
        (&["--only", "lone"], "`--only` (`lone` against none)"),
        (&["--max-length", "8"], "`max_length`"),
        (&["--neutral", "checklist"], "`neutral`"),
        (&["--label-map", "NEGATIVE=positive,POSITIVE=negative"], "`label_map`"),
        (&["--where", "shop=shop 1"], "the cases of the test `typos`"),
        (&["--model", "other"], "the model (`other` with the fingerprint"),
    ] {
        is_foreign(&project, &[&FEW, flags].concat(), difference);
    }
    TinyModel::sentiment().save(project.path("moved"));
    shard(&project, "2/2", "2.json", &[&FEW[..], &["--model", "moved"]].concat()).exits(0);
    merge(&project, &["1.json", "2.json"], &[]).exits(1).shows("model model");
}

#[test]
fn a_shard_of_an_edited_suite_or_of_edited_data_is_foreign() {
    let project = project();
    let only = ["--exact", "--only", "praise,held-out"];
    shard(&project, "1/2", "1.json", &only).exits(0);
    for (from, to, difference) in [
        ("film]", "show]", "the cases of the test `praise`"),
        ("0.9", "0.8", "the gate, capability or description of `praise`"),
        ("top_k: [1, 2]", "top_k: [1]", "the measures of the evaluation `held-out`"),
        ("{append: bad}", "{append: sad}", "the evaluation `held-out`"),
        ("model: model", "model: {use: model, preprocess: {regex: a, with: b}}", "`preprocess`"),
    ] {
        is_foreign(project.write("suite.yaml", SUITE.replace(from, to)), &only, difference);
    }
    project.write("suite.yaml", SUITE);
    for (from, to) in [("r5,shop 1", "r5,shop 2"), ("r5,shop 1,a", "r5,shop 1,one")] {
        project.write("rows.csv", rows(["positive", "negative"]).replace(from, to));
        is_foreign(&project, &only, "the rows of the evaluation `held-out`");
    }
}

#[cfg(unix)]
#[test]
fn a_model_with_no_fingerprint_is_known_by_its_script_and_its_cache_key() {
    let project = project();
    let script =
        |label: &str| format!(r#"while read -r line; do echo '{{"label": "{label}"}}'; done"#);
    let flags = |key| ["--only", "praise", "--model", "cmd:sh model.sh", "--cache-key", key];
    shard(project.write("model.sh", script("positive")), "1/2", "1.json", &flags("a")).exits(0);
    is_foreign(&project, &flags("b"), "`--cache-key`");
    is_foreign(project.write("model.sh", script("negative")), &flags("a"), "the model's script");
}

#[test]
fn a_shard_passes_no_gate_and_its_comparison_is_not_dropped_in_silence() {
    let project = project();
    project.run(&[&["run", "suite.yaml", "--json", "base.json"], &FEW[..]].concat());
    for number in ["1", "2"] {
        let run = |flags: &[&str]| {
            let flags = [&FEW[..], flags].concat();
            shard(&project, &format!("{number}/2"), &format!("{number}.json"), &flags)
        };
        run(&["--junit", "-"])
            .shows(&format!("<skipped message=\"shard {number}/2: `merge` checks its gate"));
        run(&["--baseline", "base.json"]).shows("Compared with");
    }
    let files = ["1.json", "2.json"];
    merge(&project, &files, &[]).exits(2).says("`1.json` was compared with a baseline");
    let merged = merge(&project, &files, &["--baseline", "base.json", "--json"]).json();
    assert_eq!(merged["comparison"]["tests"].as_array().unwrap().len(), 6);
}
