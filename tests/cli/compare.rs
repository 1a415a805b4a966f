//! A run against a baseline, and several models side by side.

mod noise;
mod several;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::{Project, Ran, each};
use crate::tiny_model::TinyModel;

const SIZE: usize = 40;

/// A model that finds `case 0` to `case 39` positive, but for those in `wrong`.
fn model(wrong: std::ops::Range<usize>) -> TinyModel {
    let numbers: Vec<_> = (0..SIZE).map(|n| n.to_string()).collect();
    let (negative, positive): (Vec<_>, Vec<_>) =
        numbers.iter().map(String::as_str).partition(|n| wrong.contains(&n.parse().unwrap()));
    TinyModel::keywords(&[("negative", &negative), ("positive", &positive)])
}

fn answers(project: &Project, name: &str, wrong: std::ops::Range<usize>) {
    model(wrong).save(project.path(name));
}

/// Writes `broken`, which is the baseline's model but for giving no valid answer to `case 0`.
fn save_broken(project: &Project) {
    let mut broken = model(0..4);
    let (token, width) = (broken.vocabulary.iter().position(|word| word == "0").unwrap(), 6);
    broken.tensor("bert.embeddings.word_embeddings.weight")[token * width] = f32::NAN;
    broken.save(project.path("broken"));
}

fn suite(numbers: std::ops::Range<usize>, body: &str) -> String {
    let numbers: Vec<_> = numbers.map(|n| n.to_string()).collect();
    format!("name: S\nlexicons: {{n: [{}]}}\n{body}", numbers.join(", "))
}

fn test(name: &str, keys: &str) -> String {
    format!(
        "- {{name: {name}, capability: C, type: mft, template: 'case {{n}}', expect: positive, {keys}}}\n"
    )
}

fn tests(tests: &[(&str, &str)]) -> String {
    tests.iter().fold("tests:\n".to_owned(), |all, (name, keys)| all + &test(name, keys))
}

fn run(project: &Project, model: &str, flags: &[&str]) -> Ran {
    project.run(&[&["run", "suite.yaml", "--model", model], flags].concat())
}

/// A project with `old.json`, from a model that is wrong on the first four cases.
fn with_baseline(body: &str) -> Project {
    let project = Project::with_suite(&suite(0..SIZE, body));
    let rows: String = (0..SIZE).map(|n| format!("case {n},positive\n")).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));
    answers(&project, "old", 0..4);
    run(&project, "old", &["--json", "old.json"]).exits(0);
    project
}

/// Runs a model that is wrong on `wrong` against the baseline.
fn against(project: &Project, wrong: std::ops::Range<usize>, flags: &[&str]) -> Ran {
    answers(project, "new", wrong);
    run(project, "new", &[&["--baseline", "old.json"], flags].concat())
}

fn saved(project: &Project, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project.path(name)).unwrap()).unwrap()
}

#[test]
fn the_report_gives_the_changes_both_answers_and_the_verdict() {
    let project = with_baseline(&tests(&[("t", ""), ("few", "samples: 5"), ("gone", "")]));
    project.write("suite.yaml", suite(0..SIZE, &tests(&[("t", ""), ("few", "samples: 5")])));
    against(&project, 1..16, &["--json", "new.json"]).exits(1);
    insta::assert_snapshot!(project.run(&["compare", "old.json", "new.json"]).exits(1).stdout);
}

#[test]
fn a_saved_comparison_holds_the_counts_the_statistics_and_both_answers() {
    let project = with_baseline(&tests(&[("t", ""), ("u", "known: so in no pool")]));
    let results = against(&project, 2..16, &["--json", "-"]).exits(1).json();
    let change = &results["comparison"]["tests"][0];
    assert_eq!(
        [&change["paired"], &change["newly_failing"], &change["newly_passing"]],
        [40, 12, 2]
    );
    assert_eq!([&change["before"], &change["after"], &change["change"]], [0.1, 0.35, 0.25]);
    // 12 or more heads in 14 tosses come in 91 + 14 + 1 ways, and there are two tests.
    for (key, expected) in [("p_value", 106.0 / 16384.0), ("p_adjusted", 212.0 / 16384.0)] {
        assert!((change[key].as_f64().unwrap() - expected).abs() < 1e-12, "{key}");
    }
    let case = &change["cases"][2];
    assert_eq!(
        [&case["shift"], &case["after"]["text"], &case["before"]["prediction"]["label"]],
        ["newly_failing", "case 4", "positive"]
    );
    project.write("new.json", results.to_string());
    std::fs::remove_file(project.path("old.json")).unwrap();
    project.run(&["report", "new.json"]).exits(1).shows("1 regression in 2 tests");
}

#[test]
fn noise_fails_no_build_unless_the_test_is_strict_and_a_known_failure_never_does() {
    for (keys, wrong, code) in [
        ("", 0..8, 0),
        ("", 0..9, 1),
        ("", 4..10, 0),
        ("", 0..0, 0),
        ("strict: true", 0..4, 0),
        ("strict: true", 4..5, 1),
        ("known: later", 0..40, 0),
    ] {
        let ran = against(&with_baseline(&tests(&[("t", keys)])), wrong.clone(), &[]);
        assert_eq!(ran.code, Some(code), "{keys} {wrong:?}:\n{}", ran.stdout);
    }
    let project = with_baseline(&tests(&[("t", "")]));
    answers(&project, "worse", 0..20);
    run(&project, "worse", &["--json", "old.json"]).exits(0);
    against(&project, 0..4, &[])
        .exits(0)
        .shows("Newly passing")
        .shows("No regression in 1 test; 1 improved");
    // Five new failures are enough for one test alone, but not for one of two.
    against(&with_baseline(&tests(&[("t", ""), ("u", "")])), 0..9, &[]).exits(0);
}

#[test]
fn evaluations_are_paired_by_row_whatever_their_order() {
    let project =
        with_baseline("data: {rows: {file: rows.csv}}\nevaluate: [{data: rows, top_k: [1, 2]}]");
    let rows: String = (0..SIZE).rev().map(|n| format!("case {n},positive\n")).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));
    against(&project, 0..4, &[]).exits(0).shows("No regression in 1 evaluation");
    against(&project, 0..14, &[])
        .exits(1)
        .shows("rows, top-1 90.0% 65.0% 10 0 −25.0")
        .shows("1 regression in 1 evaluation");
}

#[test]
fn a_gated_test_that_cannot_be_paired_exits_with_1_unless_that_is_allowed() {
    for gate in ["max_failure_rate: 1", "strict: true", ""] {
        let both = tests(&[("t", gate), ("u", "")]);
        let project = with_baseline(&both);
        let few = "lexicons: {n: [30, 31, 32, 33, 34, 35, 36, 37, 38, 39]}";
        for (edited, named) in [
            (suite(0..SIZE, &tests(&[("u", "")])), "t: removed"),
            (suite(0..SIZE, &(both.clone() + &test("v", gate))), "v: added"),
            (suite(0..SIZE, &both.replacen("{n}", "{n}!", 1)), "t: edited (40 cases new, 40 gone"),
            (suite(0..SIZE, &tests(&[("t", few), ("u", "")])), "t: edited (0 cases new, 30 gone"),
        ] {
            project.write("suite.yaml", edited);
            against(&project, 0..4, &[]).exits(i32::from(!gate.is_empty())).shows(named);
            against(&project, 0..4, &["--allow-unpaired"]).exits(0).shows(named);
        }
        project.write("suite.yaml", suite(1..SIZE, &both));
        against(&project, 0..4, &[]).exits(0).shows("t: edited (0 cases new, 1 gone, 39 paired)");
    }
}

#[test]
fn a_smaller_sample_a_shard_and_only_still_pair_but_another_seed_does_not() {
    let project =
        with_baseline(&tests(&[("t", "strict: true"), ("u", "strict: true, samples: 8")]));
    for flags in [["--samples", "3"], ["--shard", "2/3"], ["--only", "T"], ["--margin", "0.1"]] {
        let ran = against(&project, 0..4, &flags).exits(0).shows(flags[0]);
        assert!(!ran.stdout.contains("Not compared in full"), "{}", ran.stdout);
        against(&project, 0..SIZE, &flags).exits(1).shows("(`strict`)");
    }
    against(&project, 0..4, &["--seed", "1"])
        .exits(1)
        .says("`--seed 0`")
        .shows("u: the two runs drew other cases");
    run(&project, "old", &["--shard", "1/2", "--json", "old.json"]).exits(0);
    against(&project, 0..4, &["--shard", "2/2"]).exits(1).shows("Nothing was compared");
    run(&project, "old", &["--only", "t", "--json", "old.json"]).exits(0);
    against(&project, 0..4, &[]).exits(1).shows("u: the baseline lacks it");
}

#[test]
fn a_model_cannot_escape_a_gate_by_making_its_cases_filtered() {
    let project = with_baseline(
        "tests: [{name: t, capability: C, type: inv, max_failure_rate: 0, only_if: {original: positive},
          template: {original: 'case {n}', variants: ['case {n}!']}}]",
    );
    against(&project, 0..6, &[]).exits(0).shows(
        "t: 2 cases newly filtered • case 4 the original's prediction does not meet `only_if`",
    );
    against(&project, 0..39, &[]).exits(1).shows("t: most of its cases are now filtered");
    // Nor does a test need a gate for that, beside others that are compared in full.
    let project = with_baseline(
        "tests: [{name: t, capability: C, type: inv, only_if: {original: positive}, template: {original: 'case {n}', variants: ['case {n}!']}},
          {name: u, capability: D, type: inv, template: {original: 'case {n}', variants: ['case {n}?']}}]",
    );
    against(&project, 0..39, &[]).exits(1).shows("t: most of its cases are now filtered");
}

#[test]
fn compare_exits_on_what_changed_and_not_on_what_both_runs_share() {
    let project = with_baseline(&tests(&[("t", "max_failure_rate: 0.1")]));
    answers(&project, "missed", 0..5);
    run(&project, "missed", &["--json", "missed.json"]).exits(1);
    save_broken(&project);
    run(&project, "broken", &["--json", "broken.json"]).exits(3);
    for (old, new, code, shown) in [
        ("old.json", "missed.json", 1, "1 of 1 gate missed"),
        ("missed.json", "missed.json", 0, "the baseline missed too"),
        ("old.json", "broken.json", 3, "t: 1 case newly errored"),
        ("broken.json", "broken.json", 0, "No regression"),
    ] {
        project.run(&["compare", old, new]).exits(code).shows(shown);
    }
    let ran = run(&project, "missed", &["--baseline", "missed.json", "--full"]).exits(1);
    assert!(ran.stdout.ends_with("2.5 points over the limit of 10.0%\n"), "{}", ran.stdout);
}

#[test]
fn a_looser_gate_and_other_labels_are_named() {
    let project = with_baseline(&tests(&[("t", "max_failure_rate: 0.2")]));
    project.write("suite.yaml", suite(0..SIZE, &tests(&[("t", "max_failure_rate: 0.3")])));
    against(&project, 0..4, &["--neutral", "band"])
        .exits(0)
        .shows("only this run has `neutral`")
        .shows("The gate of `t` is looser");
}

#[test]
fn the_baseline_is_checked_before_the_model_and_may_be_replaced_only_by_the_json_of_a_run_that_passes()
 {
    let project = with_baseline(&tests(&[("t", "")]));
    let broken = |baseline| {
        project.run(&["run", "suite.yaml", "--model", "hf:no/model", "--baseline", baseline])
    };
    project.write("other.json", include_str!("../fixtures/format-1/results.json"));
    broken("absent.json").exits(2).says("absent.json");
    broken("other.json").exits(2).says("no test or evaluation in common");
    project.run(&["compare", "other.json", "old.json"]).exits(2).says("in common");
    project
        .run(&["compare", "other.json", "other.json"])
        .exits(1)
        .shows("4 tests and 1 evaluation is inconclusive");
    against(&project, 0..4, &["--csv", "old.json"]).exits(2).says("reads that file");
    run(&project, "old", &["--allow-unpaired"]).exits(2).says("--baseline");

    let failed = |name| saved(&project, name)["tests"][0]["failed"].clone();
    for _ in 0..2 {
        against(&project, 0..20, &["--json", "./old.json"]).exits(1).says("the baseline stays");
        assert_eq!([failed("old.json"), failed("old.failed.json")], [4, 20]);
    }
    save_broken(&project);
    run(&project, "broken", &["--baseline", "old.json", "--json", "old.json"]).exits(3);
    run(&project, "new", &["--shard", "1/1", "--json", "shard.json"]).exits(0);
    project.run(&["merge", "shard.json", "--baseline", "old.json", "--json", "old.json"]).exits(1);
    assert_eq!(failed("old.json"), 4);
    against(&project, 0..3, &["--json", "old.json"]).exits(0);
    assert_eq!(failed("old.json"), 3);
}

#[test]
fn a_baseline_model_is_run_on_the_cases_of_today() {
    let project = with_baseline(&tests(&[("t", "strict: true")]));
    project.write("suite.yaml", suite(0..SIZE, &tests(&[("t", "")]).replace("{n}", "{n}!")));
    answers(&project, "new", 0..14);
    let with = |spec| run(&project, "new", &["--baseline-model", spec]);
    with("old").exits(1).shows("10.0% → 35.0% fail, 10 of 40 newly failing");
    with("new").exits(0);
    save_broken(&project);
    with("broken").exits(3).says("baseline");
}

#[test]
fn several_models_stand_side_by_side_with_the_cases_on_which_they_disagree() {
    let project = with_baseline(
        &(tests(&[("t", "max_failure_rate: 0.1")])
            + "data: {rows: {file: rows.csv}}\nevaluate: [{data: rows}]"),
    );
    answers(&project, "new", 1..6);
    let both = |flags: &[&str]| run(&project, "old", &[&["--model", "new"], flags].concat());
    insta::assert_snapshot!(
        both(&["--examples", "1", "--json", "both.json", "--csv", "cases.csv"]).exits(1).stdout
    );

    let saved_both = saved(&project, "both.json");
    assert_eq!(saved_both["runs"][0]["tests"], saved(&project, "old.json")["tests"]);
    let disputed = saved_both["disagreements"][0]["cases"].as_array().unwrap();
    assert_eq!(each(disputed.iter().map(|case| &case[1]), "text"), ["case 0", "case 4", "case 5"]);
    assert!(project.path("cases.1.csv").is_file() && project.path("cases.2.csv").is_file());
    both(&["--baseline", "old.json"]).exits(2).says("one `--model`");
    both(&["--csv", "-"]).exits(2).says("a file for each");
    for command in [&["validate", "suite.yaml"], &["predict", "text"]] {
        let arguments = [&command[..], &["--model", "a", "--model", "b"]].concat();
        project.run(&arguments).exits(2).says("multiple times");
    }
}

#[test]
fn long_wide_and_hostile_text_fits_80_columns_and_stays_text() {
    let odd = format!(r"\e[2J\u202e\r{} {}", "日本語".repeat(40), "x".repeat(200));
    let project = Project::with_suite(&format!(
        r#"strict: true
tests:
- {{name: "{odd}", capability: "{odd}", type: mft, cases: ["bad {odd}"], expect: negative}}
- {{name: k, capability: C, type: mft, cases: [bad], expect: negative, known: "{odd}"}}
- {{name: b, capability: C, type: inv, cases: [{{original: "good {odd}", variants: ["great {odd}"]}}]}}"#
    ));
    TinyModel::sentiment().save(project.path("a"));
    TinyModel::keywords(&[("negative", &["great"]), ("positive", &["good", "bad"])])
        .save(project.path("b"));
    for flag in ["--model", "--baseline-model"] {
        let mut command = project.command(&["run", "suite.yaml", "--model", "b", flag, "a"]);
        let ran = Ran::of(command.env("CLICOLOR_FORCE", "1")).shows("passes");
        assert!(!ran.stdout.contains("\x1b[2J") && !ran.stdout.contains(['\u{202e}', '\r']));
        for line in anstream::adapter::strip_str(&ran.stdout).to_string().lines() {
            assert!(line.width() <= 80, "{line}");
        }
    }
}

#[test]
fn on_the_shipped_suite_a_model_made_worse_on_negation_regresses_there_alone() {
    let project = Project::new();
    let flags = ["sentiment", "--samples", "40"];
    let cases =
        project.run(&[&["expand", "--format", "jsonl"], &flags[..]].concat()).exits(0).lines();
    let texts = project.run(&[&["expand", "--evaluations"], &flags[..]].concat()).exits(0).stdout;
    let all_tests = |model: &str, flags_too: &[&str]| {
        project.run(&[&["run", "--model", model], &flags[..], flags_too].concat())
    };
    let answer = |positive: f64| {
        format!(
            "{}\n",
            json!({"probabilities": {"negative": 1.0 - positive, "positive": positive}})
        )
    };
    // The first model finds a text with a negation negative. The second misses it in the texts of
    // the Negation tests. Each also has noise of its own, on one text in a hundred.
    let is_negated = |text: &str| text.contains(" not ") || text.contains("n't");
    let of_negation: String = cases
        .iter()
        .filter(|case| case["capability"] == "Negation")
        .map(Value::to_string)
        .collect();
    let noisy = |text: &str, own: usize| {
        let is_flipped = text.bytes().map(usize::from).sum::<usize>() % 100 == own;
        if is_negated(text) != is_flipped { 0.1 } else { 0.9 }
    };
    let first = |text: &str| noisy(text, 1);
    let second = |text: &str| {
        if of_negation.contains(&json!(text).to_string()) { 0.9 } else { noisy(text, 0) }
    };
    project.write("a.jsonl", texts.lines().map(first).map(answer).collect::<String>());
    project.write("b.jsonl", texts.lines().map(second).map(answer).collect::<String>());
    all_tests("predictions:a.jsonl", &["--json", "a.json"]).exits(0);
    all_tests("predictions:b.jsonl", &["--json", "b.json"]).exits(0);

    project.run(&["compare", "a.json", "a.json"]).exits(0).shows("No regression");
    let results = project.run(&["compare", "a.json", "b.json", "--json", "-"]).exits(1).json();
    let changes = results["comparison"]["tests"].as_array().unwrap();
    let (regressed, others): (Vec<_>, Vec<_>) =
        changes.iter().partition(|test| test["status"] == "regressed");
    assert!(
        others.iter().any(|test| test["capability"] != "Negation" && test["newly_failing"] != 0)
    );
    assert_eq!(each(regressed.clone(), "capability"), vec!["Negation"; regressed.len()]);
    let report = project.run(&["compare", "a.json", "b.json"]).exits(1).stdout;
    let (_, named) = report.rsplit_once(" and 1 evaluation").unwrap();
    assert_eq!(named.matches("\n  Negation: ").count(), regressed.len(), "{named}");
    assert_eq!(named.matches(" fail,").count(), regressed.len(), "{named}");
    assert!(!regressed.is_empty() && !named.contains("as a whole"), "{named}");
}

#[test]
fn a_cap_that_cuts_nothing_does_not_excuse_deleted_cases() {
    let body = tests(&[("t", "strict: true")]);
    let project = with_baseline(&body);
    against(&project, 0..4, &["--samples", "5"]).exits(0);
    project.write("suite.yaml", suite(0..5, &body));
    for flags in [["--samples", "1000"], ["--margin", "0.05"]] {
        against(&project, 0..4, &flags).exits(1).shows("edited");
    }
}

#[test]
fn an_evaluation_is_compared_at_a_k_that_only_the_baseline_has() {
    let body = |top_k: &str| {
        format!("data: {{rows: rows.csv}}\nevaluate: [{{data: rows, top_k: {top_k}}}]")
    };
    let project = with_baseline(&body("[1, 2]"));
    project.write("suite.yaml", suite(0..SIZE, &body("[1]")));
    let results = against(&project, 0..4, &["--json", "-"]).exits(0).json();
    assert_eq!(results["comparison"]["evaluations"][1]["measure"], json!({"top_k": 2}));
}

#[test]
fn the_errors_of_a_baseline_model_are_saved_with_the_run() {
    let project = with_baseline(&tests(&[("t", "")]));
    save_broken(&project);
    run(&project, "old", &["--baseline-model", "broken", "--json", "both.json"]).exits(3);
    let again = project.run(&["report", "both.json", "--markdown"]).exits(3).says("baseline model");
    assert!(!again.stdout.lines().next().unwrap().contains('✅'), "{}", again.stdout);
}

#[test]
fn no_output_replaces_a_models_file_or_a_written_suite() {
    let project = with_baseline(&tests(&[("t", "")]));
    project.write("model.py", "kept");
    for flag in ["--model", "--baseline-model"] {
        run(&project, "old", &[flag, "python:model.py:f", "--json", "model.py"])
            .exits(2)
            .says("reads that file");
    }
    let hold_out = |path| {
        project.run(&["report", "old.json", "--failures", "failures.csv", "--hold-out", path])
    };
    hold_out("suite.yaml").exits(2).says("is not a held-out suite");
    hold_out("held.yaml").exits(0);
    hold_out("held.yaml").exits(0);
}

#[test]
fn a_saved_count_of_the_baselines_errors_is_reported_whole_or_refused() {
    let project = Project::with_suite(&suite(0..9, &format!("tests:\n{}", test("t", ""))));
    answers(&project, "old", 0..4);
    let mut results = project.results(&["--model", "old", "--baseline-model", "old"]);
    for (count, code, said) in
        [(2_000_000, 3, "2,000,001 cases got no"), (u64::MAX, 2, "too many errored cases")]
    {
        results["comparison"]["baseline"]["errors"] = json!({"one": count, "another": 1});
        project.write("saved.json", results.to_string());
        project.run(&["report", "saved.json"]).exits(code).says(said);
    }
}
