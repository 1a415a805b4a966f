//! Models in other processes, files of predictions, and ensembles of them.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Project, counts};
use crate::tiny_model::TinyModel;

/// A model that looks for the word `good` passes three of these cases and fails one.
pub const SUITE: &str = "
name: Words
labels: [negative, positive]
tests:
  - name: plain
    capability: Vocabulary
    type: mft
    cases:
      - {text: a good day, expect: positive}
      - {text: a bad day, expect: negative}
      - {text: \"a good\\n\\u00e9t\\u00e9\", expect: positive}
      - {text: not good, expect: negative}
";
pub const AS_EXPECTED: [u64; 4] = [3, 1, 0, 0];

const PYTHON: &[&str] = &["--model", "python:model.py:predict"];

fn run(project: &Project, flags: &[&str]) -> crate::support::Ran {
    project.run(&[&["run", "suite.yaml", "--json", "-"], flags].concat())
}

fn tally(results: &Value) -> [u64; 4] {
    counts(&results["tests"][0])
}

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
fn predict_serves_as_a_command_with_the_same_answers() {
    let project = Project::with_suite(SUITE);
    TinyModel::sentiment().save(project.path("tiny"));
    let command =
        format!("cmd:\"{}\" predict --jsonl --model tiny", env!("CARGO_BIN_EXE_checklist"));
    let direct = project.results(&["--model", "tiny", "--exact"]);
    assert_eq!(tally(&direct), AS_EXPECTED);
    for batch_size in ["1", "3"] {
        assert_eq!(
            project.results(&["--model", &command, "--batch-size", batch_size])["tests"],
            direct["tests"]
        );
    }
}

#[cfg(unix)]
#[test]
fn no_process_outlives_a_run_that_is_interrupted_or_killed() {
    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let project = Project::with_suite(SUITE);
        assert!(
            std::process::Command::new("mkfifo")
                .arg(project.path("alive"))
                .status()
                .unwrap()
                .success()
        );
        let mut command =
            project.command(&["run", "suite.yaml", "--model", "cmd:sleep 1000 > alive & wait"]);
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        // Opening waits for the grandchild to start, and reading waits for it to be gone.
        let mut alive = std::fs::File::open(project.path("alive")).unwrap();
        let kill = format!("kill {signal} {}", process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(process.wait().unwrap().code(), code);
        assert_eq!(alive.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn predictions_answer_the_lines_of_expand_and_are_never_cached() {
    let project = Project::with_suite(SUITE);
    let lines = project.run(&["expand", "suite.yaml", "--format", "text"]).exits(0).stdout;
    let flags = ["--model", "predictions:answers.txt", "--cache-key", "same"];
    for (word, expected) in [("good", AS_EXPECTED), ("bad", [1, 3, 0, 0])] {
        let row = |line: &str| if line.contains(word) { "1 0.25 0.75\n" } else { "0 0.75 0.25\n" };
        project.write("answers.txt", lines.lines().map(row).collect::<String>());
        assert_eq!(tally(&project.results(&flags)), expected);
    }
    run(project.write("answers.txt", "1\n0\n"), &flags)
        .exits(2)
        .says("has 2 rows, but the suite has 4 inputs");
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
fn a_file_that_is_not_a_network_is_refused() {
    let project = Project::with_suite(SUITE);
    TinyModel::sentiment().save(project.path("tiny"));
    project.write("tiny/model.onnx", "version 1\n").write("tiny/model.pt", "version 1\n");
    run(&project, &["--model", "onnx:tiny"]).exits(3).says("cannot load");
    let cure = if cfg!(feature = "torch") { "not with `torch.save`" } else { "--features torch" };
    run(&project, &["--model", "torch:tiny/model.pt"]).exits(3).says(cure);
}

#[test]
fn a_zero_shot_model_picks_the_nearest_description() {
    let project = Project::with_suite(SUITE);
    TinyModel::sentiment().save(project.path("tiny"));
    let described = |negative, positive| {
        tally(&project.results(&[
            "--model",
            "zero-shot:tiny",
            "--describe",
            negative,
            "--describe",
            positive,
        ]))
    };
    assert_eq!(described("negative=awful", "positive=great"), AS_EXPECTED);
    assert_eq!(described("negative=great", "positive=awful"), [1, 3, 0, 0]);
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
