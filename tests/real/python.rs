//! The `python:` back end, on a real interpreter. These are here because `cargo test` needs only Rust.

#[allow(dead_code, reason = "the other target uses the rest")]
#[path = "../cli/support.rs"]
mod support;
#[path = "../cli/words.rs"]
mod words;

use serde_json::json;

use self::support::Project;
use self::words::{AS_EXPECTED, SUITE, run, tally};

const PYTHON: &[&str] = &["--model", "python:model.py:predict"];

/// A project whose model returns `row` for each text `t`, of which `p` is the share of positive.
fn returning(preamble: &str, row: &str) -> Project {
    let project = Project::with_suite(SUITE);
    let function = format!(
        "def predict(texts):\n    return [{row} for t in texts for p in [0.75 if 'good' in t else 0.25]]"
    );
    project.write("model.py", format!("import os, sys\n{preamble}\n{function}\n"));
    project
}

#[test]
fn a_python_function_may_answer_in_any_usual_way() {
    for (preamble, row) in [
        ("", "{'positive': p, 'negative': 1 - p}"),
        ("", "[1 - p, p]"),
        ("", "p"),
        ("LABELS = ['Positive', 'Negative']", "(p, 1 - p)"),
        ("labels = ['positive', 'negative']", "int(p < 0.5)"),
        ("labels = ['positive', 'negative', 'positive']", "[1 - p, p]"),
        (
            "class M:\n classes_ = ['positive', 'negative']\n def predict(): 0\nm = M()",
            "[p, 1 - p]",
        ),
        ("", "[{'label': 'POSITIVE', 'score': p}, {'label': 'NEGATIVE', 'score': 1 - p}]"),
        ("", "'positive' if p > 0.5 else 'negative'"),
        ("print('{\"rows\": []}'); sys.stdin.read()", "os.write(1, b'{\"rows\": [1]}\\n') and p"),
    ] {
        assert_eq!(
            tally(&returning(preamble, row).results(PYTHON)),
            AS_EXPECTED,
            "{preamble} {row}"
        );
    }
}

#[test]
fn a_label_map_names_unnamed_columns_in_place_of_the_suites_order() {
    for map in ["LABEL_0=positive,LABEL_1=negative", "0=positive,1=negative"] {
        let results =
            returning("", "[p, 1 - p]").results(&[PYTHON, &["--label-map", map]].concat());
        assert_eq!(tally(&results), AS_EXPECTED, "{map}");
    }
}

#[test]
fn a_python_fault_costs_only_the_case_that_caused_it() {
    for (fault, cause) in [
        ("1 / 0", "ZeroDivisionError: division by zero (model.py:4)"),
        ("print('farewell') or os._exit(5)", "farewell"),
        ("print('stuck') or __import__('time').sleep(1000)", "stuck"),
        ("[float('nan'), 1.0]", "not a finite number"),
    ] {
        let project = returning("", &format!("(({fault}) if 'bad' in t else p)"));
        let limit = if cause == "stuck" { "3" } else { "60" };
        let ran = run(&project, &[PYTHON, &["--timeout", limit]].concat()).exits(3);
        assert_eq!(tally(&ran.json()), [2, 1, 0, 1], "{fault}");
        assert!(ran.stdout.contains(cause), "{}", ran.stdout);
    }
}

#[test]
fn a_wrong_number_of_rows_shifts_no_answer() {
    let project = Project::with_suite(SUITE);
    project
        .write("model.py", "def predict(texts):\n    return [0.75 for t in texts if 'good' in t]");
    let ran = run(&project, PYTHON).exits(3);
    assert_eq!(tally(&ran.json()), [1, 0, 0, 3]);
    assert!(ran.stdout.contains("returned 2 rows for 3 inputs"), "{}", ran.stdout);
}

#[test]
fn a_python_model_that_cannot_load_says_why() {
    for (source, flags, expected) in [
        ("import no_such_package", &[][..], "name another interpreter with `--python`"),
        ("\nopen('weights.bin')", &[], "'weights.bin' (model.py:2)"),
        ("def predict(:", &[], "SyntaxError"),
        ("def classify(texts): pass", &[], "no `predict`; the functions are: classify"),
        ("def predict(text): return 'positive'", &[], "it takes a list of inputs"),
        ("", &["--python", "no-such-python"], "cannot start `no-such-python`"),
    ] {
        run(Project::with_suite(SUITE).write("model.py", source), &[PYTHON, flags].concat())
            .exits(3)
            .says(expected);
    }
}

#[test]
fn an_ensemble_gives_the_mean_of_its_members() {
    let project = returning(
        "other = lambda texts: [{'POSITIVE': 0.5, 'NEGATIVE': 0.5}] * len(texts)",
        "{'negative': 1 - p, 'positive': p}",
    );
    let spec = "ensemble:python:model.py:predict,python:model.py:other";
    let answer = project.run(&["predict", "--jsonl", "--model", spec, "good"]).exits(0).json();
    assert_eq!(answer["probabilities"], json!({"negative": 0.375, "positive": 0.625}));
}

#[test]
fn a_suite_runs_its_own_code_only_when_trusted_and_then_in_its_own_folder() {
    let project = Project::new();
    project.write("sub/suite.yaml", format!("{SUITE}model: ensemble:python:model.py:f\n"));
    project.write(
        "sub/model.py",
        "open('ran', 'w')\nf = lambda texts: [float('good' in t) for t in texts]",
    );
    project.run(&["run", "sub/suite.yaml"]).exits(2).says("--trust");
    assert!(!project.path("sub/ran").exists());
    let ran = project.run(&["run", "sub/suite.yaml", "--trust", "--json", "-"]).exits(0);
    assert_eq!(tally(&ran.json()), AS_EXPECTED);
    assert!(project.path("sub/ran").exists());
}

#[test]
fn columns_follow_the_estimator_that_made_them_whatever_a_list_of_labels_says() {
    let preamble = "LABELS = ['positive', 'negative']
class Estimator:
    classes_ = ['negative', 'positive']
    predict = None
    def predict_proba(self, texts):
        return [[0.1, 0.9] if 'good' in text else [0.9, 0.1] for text in texts]
model = Estimator()";
    let suite =
        "tests: [{name: t, capability: C, type: mft, cases: [good, so good], expect: positive}]";
    let run = |row: &str| {
        let project = Project::with_suite(suite);
        project.write("model.py", format!("{preamble}\nasync def predict(texts):\n    return [{row} for row in model.predict_proba(texts)]\n"));
        project.run(&[&["run", "suite.yaml", "--json", "-"], PYTHON].concat())
    };
    for row in ["row", "row[::-1]"] {
        assert_eq!(tally(&run(row).exits(0).json()), [2, 0, 0, 0], "{row}");
    }
    run("[0.2, 0.8]").exits(3).says("order the labels differently");
}

#[test]
fn a_capped_run_leaves_no_answer_to_a_model_whose_helper_has_changed() {
    let project = Project::with_suite(
        "task: generation\nmax_failure_rate: 0\ntests: [{name: polite, capability: Tone, type: mft, \
         template: 'Refund for {city}?', samples: 20, expect: {keywords: [please]}}]",
    );
    project.write("m.py", "from helper import REPLY\ndef chat(ts): return [REPLY for t in ts]\n");
    project.write("helper.py", "REPLY = 'One moment please'");
    let run = ["run", "suite.yaml", "--model", "python:m.py:chat", "--json", "-"];
    project.run(&[&run[..], &["--max-calls", "19"]].concat()).exits(3).says("19 --resume");
    project.write("helper.py", "REPLY = 'No'");
    assert_eq!(project.run(&run).exits(1).json()["tests"][0]["failed"], 20);
}

#[test]
fn labels_that_a_models_own_head_orders_otherwise_are_settled_by_it_or_by_the_user() {
    let model = |head: &str| {
        format!(
            "def scores(texts):
    return [[.8, .1, .1] if 'invoice' in t else [.1, .8, .1] if 'password' in t else [.1, .1, .8] for t in texts]
class Head:
    classes_ = ['billing', 'login', 'shipping']
    def predict_proba(self, texts): return {head}
class Model:
    labels = ['shipping', 'billing', 'login']
    id2label = dict(enumerate(labels))
    def __init__(self): self.model_head = Head()
    def predict_proba(self, texts): return scores(texts)
model = Model()
predict = lambda texts: model.predict_proba(texts)"
        )
    };
    let project = Project::with_suite(
        "labels: [shipping, billing, login]\ndata: {d: d.csv}
tests: [{name: t, capability: C, type: mft, data: d}]",
    );
    project.write("d.csv", "text,label\nlate,shipping\nthe invoice,billing\nmy password,login\n");
    for spec in ["python:m.py:model.predict_proba", "python:m.py:predict"] {
        project.write("m.py", model("scores(texts)"));
        assert_eq!(tally(&project.results(&["--model", spec])), [3, 0, 0, 0]);
        // This head takes embeddings, as SetFit's does.
        project.write("m.py", model("texts.shape"));
        run(&project, &["--model", spec]).exits(3).says("order the labels differently");
        let named = ["--model", spec, "--label-map", "0=billing,1=login,2=shipping"];
        assert_eq!(tally(&project.results(&named)), [3, 0, 0, 0]);
    }
}
