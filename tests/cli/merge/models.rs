//! Shards of a model with no fingerprint, which only its answers tell from another.
#![cfg(unix)]

use serde_json::{Value, json};

use super::{merge, shard};
use crate::fake::{Fake, respond};
use crate::support::{Project, Ran, counts};

/// Its answer lies in a file that the spec does not name.
const MODEL: [&str; 2] = ["--model", "cmd:while read -r x; do cat weights.json; echo; done"];

fn project(top: &str, expect: &str) -> Project {
    Project::with_suite(&format!(
        "{top}\ntests: [{{name: praise, capability: V, type: mft, samples: 50, expect: {expect}, \
         template: 'The flight to {{city}} was great.'}}]"
    ))
}

fn merged(project: &Project, answers: [Value; 2]) -> Ran {
    for (number, answer) in (1..).zip(answers) {
        project.write("weights.json", answer.to_string());
        shard(project, &format!("{number}/2"), &format!("{number}.json"), &MODEL).exits(0);
    }
    merge(project, &["1.json", "2.json"], &[])
}

#[test]
fn new_weights_between_two_shards_are_refused_and_rounding_is_not() {
    let project = project("labels: [negative, positive]", "positive");
    let answer = |p: f64| json!({"probabilities": {"negative": 1.0 - p, "positive": p}});
    merged(&project, [0.875, 0.875_3].map(answer)).exits(0);
    merged(&project, ["positive", "negative"].map(|label| json!({"label": label}))).exits(2);
    merged(&project, [0.125, 0.875].map(answer))
        .exits(2)
        .says("`2.json` is a shard of another run than `1.json`: their models answer differently")
        .says("[0.125, 0.875] against [0.875, 0.125] for `The flight to");
    merge(&project, &["1.json", "2.json"], &["--same-model"]).exits(0);
}

#[test]
fn a_change_that_touches_one_test_of_thirty_is_refused() {
    let test = |n| {
        format!(
            "\n- {{name: t{n}, capability: V, type: inv, cases: [a, b], perturb: {{append: x{n}y}}}}"
        )
    };
    let tests: String = (0..30).map(test).collect();
    let project = Project::with_suite(&format!("labels: [negative, positive]\ntests:{tests}"));
    let script = r#"cmd:w=$(cat word); while read -r x; do case $x in *$w*) l=negative;; *) l=positive;; esac; echo "{\"label\": \"$l\"}"; done"#;
    project.write("word", "none");
    shard(&project, "1/2", "1.json", &["--model", script]).exits(0);
    for word in ["x0y", "x13y", "x29y"] {
        project.write("word", word);
        shard(&project, "2/2", "2.json", &["--model", script]).exits(0);
        merge(&project, &["1.json", "2.json"], &[]).exits(2).says(word);
    }
}

#[test]
fn a_model_that_writes_is_held_to_its_answers_too_and_a_dry_run_counts_those_calls() {
    let project = project("task: generation", "{keywords: [please]}");
    merged(&project, ["please", "please"].map(|it| json!({"output": it}))).exits(0);
    merged(&project, ["please", "no"].map(|it| json!({"output": it}))).exits(2).says("differently");
    let flags = [&MODEL[..], &["--shard", "1/2"]].concat();
    let forecast = project.results(&[&flags[..], &["--dry-run"]].concat());
    assert_eq!(forecast["calls"], project.results(&flags)["usage"]["calls"]);
}

#[test]
fn a_model_that_varies_by_itself_merges() {
    let server =
        Fake::start(|it| respond("200 OK", json!({"output": format!("please {}", it.number)})));
    let project = project("task: generation", "{keywords: [please]}");
    let files = super::shards(&project, 3, &["--model", &server.url]);
    assert_eq!(
        counts(&merge(&project, &files, &["--json"]).exits(0).json()["tests"][0]),
        [50, 0, 0, 0]
    );
}

#[test]
fn shards_that_hold_no_shared_answers_merge_only_on_the_users_word() {
    let project = project("labels: [negative, positive]", "positive");
    merged(&project, [json!({"label": "positive"}), json!({"label": "positive"})]).exits(0);
    let edit = |name: &str, change: fn(&mut Value)| {
        let mut saved: Value =
            serde_json::from_slice(&std::fs::read(project.path(name)).unwrap()).unwrap();
        change(&mut saved["ledger"]);
        project.write(name, saved.to_string());
    };
    edit("1.json", |ledger| ledger["probes"] = json!([]));
    merge(&project, &["1.json", "2.json"], &[]).exits(2).says("nothing shows that `1.json`");
    for name in ["1.json", "2.json"] {
        edit(name, |ledger| _ = ledger.as_object_mut().unwrap().remove("probes").unwrap());
    }
    merge(&project, &["1.json", "2.json"], &[]).exits(2).says("--same-model");
    merge(&project, &["1.json", "2.json"], &["--same-model"]).exits(0);
}
