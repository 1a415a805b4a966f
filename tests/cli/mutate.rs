//! `mutate`: faults in a model, and the suite's score.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::{Project, Ran, each};
use crate::tiny_model::TinyModel;

const NUMBERS: &str = "lexicons: {n: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}";

/// With three tests a kill takes 6 newly failing cases. `late` hides its opinion from a truncation
/// to 4 or 8 words, and so do the rows of the shop `wordy` from one to 4.
const KEYWORDS: &str = "
name: Words
model: model
data: {rows: rows.csv}
tests:
- {name: blame, capability: C, type: mft, template: 'bad {n}', expect: negative}
- {name: late, capability: C, type: mft, template: 'a b c d e f g h {n} good', expect: positive}
evaluate: [{name: held-out, data: rows, slices: [shop]}]";

fn keywords(suite: &str) -> Project {
    let project = Project::with_suite(&format!("{NUMBERS}\n{suite}"));
    let row = |n| format!("good {n},positive,terse\na b c d {n} good,positive,wordy\n");
    project.write("rows.csv", format!("text,label,shop\n{}", (0..12).map(row).collect::<String>()));
    TinyModel::sentiment().save(project.path("model"));
    project
}

/// A model that any change moves, and tests that any move can tip.
fn sensitive() -> Project {
    let test = |name: &str, text: &str| {
        format!(
            "- {{name: {name}, capability: C, type: dir, expect: {{down: a}},
    template: {{original: '{text} {{n}}', variants: ['{{n}} {text}']}}}}\n"
        )
    };
    let tests: String = ["x", "q"].map(|text| test(text, text)).concat();
    let project = Project::with_suite(&format!("model: model\n{NUMBERS}\ntests:\n{tests}"));
    TinyModel::random(&["a", "b"], 1).save(project.path("model"));
    project
}

/// In f32, since sizing the guard band of each mutant is most of the work of a debug build.
fn mutate(project: &Project, flags: &[&str]) -> Ran {
    project.run(&[&["mutate", "suite.yaml", "--exact"], flags].concat())
}

/// The flags that keep these kinds of mutants.
fn only<'a>(kinds: &[&'a str]) -> Vec<&'a str> {
    kinds.iter().flat_map(|&kind| ["--mutant", kind]).collect()
}

fn found(project: &Project, flags: &[&str]) -> Value {
    mutate(project, &[flags, &["--json"]].concat()).exits(0).json()
}

fn mutants(found: &Value) -> &[Value] {
    found["mutants"].as_array().unwrap()
}

#[track_caller]
fn named<'a>(found: &'a Value, name: &str) -> &'a Value {
    let mutant = mutants(found).iter().find(|mutant| mutant["name"] == name);
    mutant.unwrap_or_else(|| panic!("no `{name}` in {:?}", each(mutants(found), "name")))
}

#[test]
fn each_fault_of_the_pipeline_meets_the_fate_that_its_words_imply() {
    let found = found(&keywords(KEYWORDS), &["--mutant", "pipeline"]);
    for (name, outcome, by_accuracy, dangerous) in [
        ("unchanged", "silent", false, false),
        ("swapped labels: NEGATIVE and POSITIVE", "killed", true, false),
        ("truncation: first 4 words", "killed", true, true),
        ("truncation: first 8 words", "killed", false, false),
        ("truncation: first 16 words", "survived", false, false),
        ("dropped negations: all", "silent", false, false),
    ] {
        let mutant = named(&found, name);
        let fate = json!([mutant["outcome"], mutant["killed_by_accuracy"], mutant["dangerous"]]);
        assert_eq!(fate, json!([outcome, by_accuracy, dangerous]), "{name}");
    }
    assert_eq!(named(&found, "truncation: first 8 words")["killed_by"], "late");
    assert_eq!(
        named(&found, "truncation: first 4 words")["wrecks"],
        json!({"evaluation": "held-out", "slice": "shop=wordy", "rows": 12, "before": 1.0, "after": 0.0})
    );
    let count = |outcome| mutants(&found).iter().filter(|it| it["outcome"] == outcome).count();
    assert_eq!(found["score"]["killed"], count("killed"));
    assert_eq!(found["score"]["of"], count("killed") + count("survived"));
    assert!(found["accuracy_alone"]["killed"].as_u64() < found["score"]["killed"].as_u64());
}

#[test]
fn the_report_gives_the_matrix_the_survivors_and_both_scores_in_80_columns() {
    let flags = ["--matrix", "--mutant", "truncation", "--mutant", "swapped labels"];
    let ran = mutate(&keywords(KEYWORDS), &flags).exits(0).says("9 of 9");
    assert!(ran.stdout.lines().all(|line| line.width() <= 80), "{}", ran.stdout);
    ran.shows("blame .x....... late .xxx..... held-out, top-1 .xx......")
        .shows("The smallest set that kills as many has 1 of 3 tests: late")
        .shows("this input is not in the suite")
        .shows("held-out, shop=wordy: 100.0% → 0.0% of 12 rows; killed")
        .shows("Killed by the suite 42.9% 3 of 7 By held-out accuracy alone 28.6% 2 of 7");
}

#[test]
fn a_fault_of_the_engine_does_what_the_same_edit_of_the_files_does_against_a_baseline() {
    const WIDTH: usize = 12;
    let project = sensitive();
    project.run(&["run", "suite.yaml", "--json", "old.json", "--exact"]).exits(0);
    let names = [
        "skipped layer: 3",
        "wrong activation: ReLU",
        "position embeddings: off by two",
        "vocabulary off by one: -1",
        "unscaled attention",
        "dead head: 2 of layer 1",
        "dead head: 1 of layer 2",
        "transposed matrix: layer 3",
    ];
    let found = found(&project, &[only(&names), vec!["--matrix"]].concat());
    assert_eq!(mutants(&found).len(), 1 + names.len());
    for mutant in &mutants(&found)[1..] {
        let (name, mut model) =
            (mutant["name"].as_str().unwrap(), TinyModel::random(&["a", "b"], 1));
        let digits = name.chars().filter_map(|c| c.to_digit(10)).map(|digit| digit as usize);
        let numbers: Vec<_> = digits.map(|digit| digit.saturating_sub(1)).collect();
        let of_layer = |part| format!("bert.encoder.layer.{}.{part}", numbers[numbers.len() - 1]);
        match name {
            "skipped layer: 3" => model.config["num_hidden_layers"] = 2.into(),
            "wrong activation: ReLU" => model.config["hidden_act"] = "relu".into(),
            "position embeddings: off by two" => {
                model.tensor("bert.embeddings.position_embeddings.weight").rotate_left(2 * WIDTH);
            }
            "vocabulary off by one: -1" => {
                model.tensor("bert.embeddings.word_embeddings.weight").rotate_right(WIDTH);
            }
            "unscaled attention" => {
                let queries = model.tensors.iter_mut().filter(|(name, _)| name.contains("query"));
                queries.flat_map(|(_, it)| &mut it.1).for_each(|value| *value *= 6_f32.sqrt());
            }
            _ if name.starts_with("dead head") => {
                // Another way to the same end: nothing reads the head.
                let rows =
                    model.tensor(&of_layer("attention.output.dense.weight")).chunks_mut(WIDTH);
                rows.for_each(|row| row[6 * numbers[0]..][..6].fill(0.0));
            }
            _ => {
                let matrix = model.tensor(&of_layer("attention.output.dense.weight"));
                let below = (0..WIDTH).flat_map(|row| (0..row).map(move |column| (row, column)));
                below.for_each(|(row, column)| {
                    matrix.swap(row * WIDTH + column, column * WIDTH + row)
                });
            }
        }
        model.save(project.path("edited"));
        let flags = ["--model", "edited", "--baseline", "old.json", "--exact", "--json"];
        let ran = project.run(&[&["run", "suite.yaml"], &flags[..]].concat());
        let counts = |tests: &Value| -> Vec<_> {
            let tests = tests.as_array().unwrap().iter();
            tests.map(|it| json!([it["name"], it["newly_failing"], it["newly_passing"]])).collect()
        };
        assert_eq!(counts(&mutant["tests"]), counts(&ran.json()["comparison"]["tests"]), "{name}");
        assert_eq!(mutant["outcome"] == "killed", ran.code == Some(1), "{name}");
    }
    assert!(found["score"]["killed"].as_u64() > Some(0));
}

#[test]
fn stopping_at_the_first_kill_changes_no_outcome_and_no_cached_answer() {
    let project = sensitive();
    let before = project.results(&["--exact"]);
    let some = only(&["skipped layer", "swapped labels"]);
    let (quick, whole) =
        (found(&project, &some), found(&project, &[&some[..], &["--matrix"]].concat()));
    assert_eq!(each(mutants(&quick), "outcome"), each(mutants(&whole), "outcome"));
    assert_eq!(named(&whole, "unchanged")["outcome"], "silent");
    assert_eq!(named(&whole, "skipped layer: 1")["outcome"], "killed");
    assert_eq!(project.results(&["--exact"])["tests"], before["tests"]);
}

#[test]
fn a_mutant_is_asked_only_a_few_cases_of_a_large_test_that_kills_it() {
    let project = keywords(
        "model: model\ntests:
- {name: t, capability: C, type: mft, template: 'bad {n} {n1}', expect: negative}",
    );
    let found = found(&project, &["--mutant", "swapped labels"]);
    assert_eq!(mutants(&found)[1]["outcome"], "killed");
    assert!(mutants(&found)[1]["inputs"].as_u64() <= Some(12));
}

#[test]
fn a_seed_draws_its_own_mutants_and_the_same_ones_again() {
    let project = keywords(
        "model: many\ntests: [{name: t, capability: C, type: mft, cases: [a], expect: a}]",
    );
    let labels = ["a", "b", "c", "d", "e", "f"];
    TinyModel::keywords(&labels.each_ref().map(|it| (*it, std::slice::from_ref(it))))
        .save(project.path("many"));
    let with = |seed| found(&project, &["--mutant", "swapped labels", "--seed", seed]);
    let (first, other) = (with("1"), with("2"));
    assert_eq!(first, with("1"));
    assert_ne!(each(mutants(&first), "name"), each(mutants(&other), "name"));
}

#[test]
fn a_suite_of_one_trivial_test_scores_low_and_misses_a_minimum() {
    let project = keywords(
        "model: model\ntests: [{name: t, capability: C, type: mft, template: 'bad {n}', expect: negative}]",
    );
    let found = mutate(&project, &["--min-score", "0.9", "--json"]).exits(1).json();
    assert!(found["score"]["share"].as_f64().unwrap() < 0.4, "{}", found["score"]);
    assert_eq!((&found["accuracy_alone"], &found["dangerous"]), (&Value::Null, &Value::Null));
    for survivor in mutants(&found).iter().filter(|mutant| mutant["outcome"] == "survived") {
        assert_ne!(survivor["witness"]["original"], survivor["witness"]["mutant"], "{survivor}");
    }
}

#[test]
fn no_mutant_is_given_up_for_a_survivor_in_a_run_that_would_miss_its_score() {
    // 1,728 cases, of which a hasty search asks about 1,000.
    let project = keywords(
        "model: model\ntests: [{name: t, capability: C, type: mft, template: 'good {n1} {n2} {n3}', samples: 1728, expect: positive}]",
    );
    let name = "noise: 0.25 on every layer";
    for (min_score, code, is_exhaustive) in [("0", 0, false), ("1", 1, true)] {
        let flags = ["--mutant", name, "--min-score", min_score, "--json"];
        let found = mutate(&project, &flags).exits(code).json();
        let mutant = named(&found, name);
        assert_eq!(
            json!([mutant["outcome"], mutant["exhaustive"]]),
            json!(["survived", is_exhaustive])
        );
    }
}

#[test]
fn a_mutant_is_filtered_by_what_the_original_reads_and_not_by_its_own_truncation() {
    // Both texts run past the 64 tokens that the model reads, and differ in the 12th.
    let tail = " x".repeat(70);
    let project = keywords(&format!(
        "model: model\ntests:\n- {{name: t, capability: C, type: dir, expect: {{becomes: positive}},
    template: {{original: '{{n}} a b c d e f g h i j bad{tail}', variants: ['{{n}} a b c d e f g h i j good{tail}']}}}}
- {{name: past, capability: C, type: dir, expect: {{becomes: positive}},
    template: {{original: '{{n}}{tail} bad', variants: ['{{n}}{tail} good']}}}}"
    ));
    let found = found(&project, &["--matrix", "--mutant", "truncation: first 8 words"]);
    assert_eq!(found["matrix"]["tests"], json!(["t"]));
    assert_eq!(mutants(&found)[1]["tests"][0]["newly_failing"], 12);
}

#[test]
fn one_case_kills_in_a_strict_test_and_none_in_a_known_failure() {
    for (keys, expected) in [
        ("cases: [good]", "survived"),
        ("cases: [good], strict: true", "killed"),
        ("template: 'good {n}', known: why", "survived"),
    ] {
        let test = format!("{{name: t, capability: C, type: mft, expect: positive, {keys}}}");
        let project = keywords(&format!("model: model\ntests: [{test}]"));
        let found = found(&project, &["--mutant", "swapped labels"]);
        assert_eq!(mutants(&found)[1]["outcome"], expected, "{keys}");
    }
}

#[cfg(unix)]
#[test]
fn a_mutant_that_gets_no_answer_has_crashed_and_a_model_that_dies_gets_no_score() {
    let project = keywords(
        "labels: [yes, no]\nfields: [title, body]\ntests:
- {name: t, capability: C, type: mft, template: {title: 'fine {n}', body: more}, expect: yes}",
    );
    let model = |when_empty: &str| {
        let script = format!(
            r#"while read -r x; do case "$x" in *'"body":""'*) {when_empty};; esac
if [ -e dead ]; then echo '{{"error": "gone"}}'; else
case "$x" in *fine*) echo '{{"label": "yes"}}';; *) echo '{{"label": "no"}}';; esac; fi; done"#
        );
        project.write("model.sh", script);
        ["--model", "cmd:sh model.sh", "--mutant", "dropped field", "--mutant", "swapped labels"]
    };
    let found = found(&project, &model(r#"echo '{"error": "no body"}'; continue"#));
    assert_eq!(each(mutants(&found), "outcome"), ["silent", "killed", "killed", "crashed"]);
    assert!(named(&found, "dropped field: body")["error"].as_str().unwrap().contains("no body"));
    assert_eq!(found["score"], json!({"killed": 2, "of": 2, "share": 1.0}));
    let ended = self::found(&project, &model("exit 1"));
    assert_eq!(named(&ended, "dropped field: body")["outcome"], "crashed");
    mutate(&project, &model("touch dead")).exits(3).says("has stopped answering");
    mutate(&project, &model(":")).exits(3).says("gone");
}

#[test]
fn a_command_that_dies_on_the_long_probes_is_still_asked_the_others() {
    let project = keywords(
        "labels: [yes, no]\ntests: [{name: t, capability: C, type: mft, template: 'ok {n}', expect: yes}]",
    );
    let script = r#"while read -r x; do case "$x" in *Monday*) exit 1;;
*"wasn't"*) echo '{"label": "no"}';; *) echo '{"label": "yes"}';; esac; done"#;
    project.write("model.sh", script);
    let flags = ["--model", "cmd:sh model.sh", "--mutant", "dropped negations", "--json"];
    let found = mutate(&project, &flags).exits(0).says("no answer to 8 of 20 probes").json();
    assert_eq!(each(mutants(&found), "outcome"), ["silent", "survived", "survived"]);
}

#[cfg(unix)]
#[test]
fn a_model_that_does_not_repeat_its_labels_gets_no_score() {
    let project = keywords(
        "labels: [yes, no]\ntests: [{name: t, capability: C, type: mft, template: 'ok {n}', expect: yes}]",
    );
    // It changes its mind after 20 answers.
    let script = r#"n=0; while read -r x; do n=$((n + 1))
if [ $n -le 20 ]; then echo '{"label": "yes"}'; else echo '{"label": "no"}'; fi; done"#;
    project.write("model.sh", script);
    let ran = mutate(&project, &["--model", "cmd:sh model.sh", "--json"]).exits(3);
    assert_eq!(ran.says("did not repeat its own answers").stdout, "");
}

#[test]
fn a_file_of_predictions_gets_only_the_faults_of_answers() {
    let project = keywords(
        "labels: [a, b]\ntests: [{name: t, capability: C, type: mft, template: '{n}', expect: a}]",
    );
    project.write("answers.txt", "0.8 0.2\n".repeat(12));
    let found = found(&project, &["--model", "predictions:answers.txt"]);
    // The odds of `b` are 1 to 4, and e < 4 < e².
    let outcomes =
        ["b +1", "b +2"].map(|by| &named(&found, &format!("shifted bias: {by}"))["outcome"]);
    assert_eq!(outcomes, ["survived", "killed"]);
    assert_eq!(named(&found, "answers shifted by one row")["outcome"], "silent");
    assert_eq!(mutants(&found).len(), 9);
}

#[test]
fn a_generation_suite_and_an_unknown_mutant_are_refused() {
    let project = keywords(KEYWORDS);
    project.run(&["mutate", "chat"]).exits(2).says("needs a classifier");
    mutate(&project, &["--mutant", "trunction"]).exits(2).says("did you mean `truncation`?");
    mutate(&project, &["--min-score", "90"]).exits(2).says("from 0 to 1");
}
