//! The prediction cache, across runs of the binary.

mod resume;

use serde_json::Value;

use crate::support::{Project, Ran, counts};
use crate::tiny_model::TinyModel;

/// 600 inputs, which a run asks in several batches.
fn project() -> Project {
    let project = Project::with_suite(
        "labels: [negative, positive]\n\
         lexicons: {n: {file: numbers.txt}}\n\
         tests:\n\
         - {name: praise, capability: A, type: mft, template: 'the flight number {n} was good', expect: positive}",
    );
    project.write("numbers.txt", (100..700).map(|n| format!("{n}\n")).collect::<String>());
    project
}

fn cached(results: &Value) -> u64 {
    results["inference"]["cached"].as_u64().unwrap()
}

fn info(project: &Project) -> Value {
    project.run(&["cache", "info", "--json"]).exits(0).json()
}

#[test]
fn a_repeated_run_gives_the_same_results_from_the_cache_until_it_is_cleared() {
    let project = project();
    TinyModel::sentiment().save(project.path("model"));
    let run = |flags: &[&str]| project.results(&[&["--model", "model", "--exact"], flags].concat());
    let uncached = run(&["--no-cache"]);
    assert!(!project.path("../cache").exists());
    let (first, second) = (run(&[]), run(&[]));
    assert_eq!([cached(&first), cached(&second)], [0, 600]);
    assert_eq!(second["tests"], uncached["tests"]);
    assert_eq!(cached(&run(&["--max-length", "4"])), 0);
    assert_eq!(info(&project)["answers"], 1200);
    project.run(&["cache", "info"]).exits(0).shows("answers 1,200");

    project.run(&["cache", "clear"]).exits(0).shows("Removed");
    assert_eq!(info(&project)["bytes"], 0);
    assert_eq!(cached(&run(&[])), 0);
}

#[test]
fn new_weights_in_the_same_folder_get_no_stale_answer() {
    let project = project();
    for (positive, negative, expected) in
        [("good", "bad", [600, 0, 0, 0]), ("bad", "good", [0, 600, 0, 0])]
    {
        TinyModel::keywords(&[("negative", &[negative]), ("positive", &[positive])])
            .save(project.path("model"));
        assert_eq!(counts(&project.results(&["--model", "model"])["tests"][0]), expected);
    }
}

#[test]
fn a_broken_cache_or_setting_costs_a_notice_and_no_result() {
    let project = project();
    TinyModel::sentiment().save(project.path("model"));
    project
        .write("../cache/answers-v1.sqlite", "not a database, though long enough to have been one");
    project.run(&["cache", "info"]).exits(0).shows("cannot be read");
    for (variable, value, notice) in [
        ("CHECKLIST_CACHE_MB", "100", "is damaged"),
        ("CHECKLIST_CACHE_MB", "plenty", "CHECKLIST_CACHE_MB is `plenty`"),
        ("CHECKLIST_CACHE_DIR", "suite.yaml/cache", "answers are not kept"),
    ] {
        let mut command =
            project.command(&["run", "suite.yaml", "--model", "model", "--json", "-"]);
        let results = Ran::of(command.env(variable, value)).exits(0).says(notice).json();
        assert_eq!(counts(&results["tests"][0]), [600, 0, 0, 0]);
    }
}

#[test]
fn a_file_of_predictions_is_not_cached_even_under_a_key() {
    let project = project();
    for (label, expected) in [("positive", [600, 0, 0, 0]), ("negative", [0, 600, 0, 0])] {
        project.write("answers.jsonl", format!("{{\"label\": \"{label}\"}}\n").repeat(600));
        let results =
            project.results(&["--model", "predictions:answers.jsonl", "--cache-key", "k"]);
        assert_eq!(counts(&results["tests"][0]), expected);
    }
}

/// The first release wrote the fixture, which must never change, by `run suite.yaml` on each model.
#[test]
fn a_cache_of_format_1_opens_and_answers_for_the_models() {
    let project = Project::with_suite(include_str!("../fixtures/cache-1/suite.yaml"));
    project.write(
        "../cache/answers-v1.sqlite",
        include_bytes!("../fixtures/cache-1/answers-v1.sqlite"),
    );
    assert_eq!(info(&project)["answers"], 8);
    for folder in ["trained-1", "lstm-1"] {
        let model = format!("{}/tests/fixtures/{folder}/model", env!("CARGO_MANIFEST_DIR"));
        let [kept, fresh] = [&[][..], &["--no-cache"]]
            .map(|flags| project.results(&[&["--model", &model], flags].concat()));
        assert_eq!((cached(&kept), &kept["notices"]), (4, &fresh["notices"]), "{folder}");
        let [kept, fresh] = [&kept, &fresh].map(|results| {
            results["tests"][0]["cases"][1]["prediction"]["probabilities"].as_object().unwrap()
        });
        for (label, share) in fresh {
            assert!((share.as_f64().unwrap() - kept[label].as_f64().unwrap()).abs() < 1e-4);
        }
    }
}

#[cfg(unix)]
mod changeable {
    use std::process::Stdio;

    use super::*;

    const MODEL: [&str; 2] = ["--model", "cmd:sh model.sh"];

    /// A model whose "weights" are a file that the cache cannot see. While `stall` exists, it
    /// answers 400 inputs, then says so through that pipe and answers no more.
    fn train(project: &Project, label: &str) {
        project.write("weights", label).write(
            "model.sh",
            r#"label=$(cat weights); n=0
            while read -r line; do
                n=$((n + 1))
                if [ $n -gt 400 ] && [ -e stall ]; then echo > stall; cat > /dev/null; fi
                echo "{\"label\": \"$label\"}"
            done"#,
        );
    }

    fn kill_midway(project: &Project) {
        let pipe = project.path("stall");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let mut command = project.command(&["run", "suite.yaml", MODEL[0], MODEL[1]]);
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, stalled) = std::sync::mpsc::channel();
        let reader = pipe.clone();
        std::thread::spawn(move || sender.send(std::fs::read(reader)));
        while stalled.recv_timeout(std::time::Duration::from_millis(50)).is_err() {
            assert_eq!(run.try_wait().unwrap(), None, "the run ended before its model stalled");
        }
        run.kill().unwrap();
        run.wait().unwrap();
        std::fs::remove_file(pipe).unwrap();
        assert_eq!(info(project)["unfinished_runs"], 1);
    }

    #[test]
    fn it_is_cached_only_under_a_key() {
        let project = project();
        train(&project, "positive");
        let keyed = |key| [MODEL[0], MODEL[1], "--cache-key", key];
        let runs = [&MODEL[..], &MODEL, &keyed("a"), &keyed("a"), &keyed("b"), &MODEL];
        assert_eq!(runs.map(|flags| cached(&project.results(flags))), [0, 0, 0, 600, 0, 0]);
    }

    #[test]
    fn a_killed_run_resumes_on_request() {
        let project = project();
        train(&project, "positive");
        kill_midway(&project);
        let ran =
            project.run(&["run", "suite.yaml", MODEL[0], MODEL[1], "--resume", "--json", "-"]);
        let results = ran.exits(0).says("resuming an unfinished run").json();
        assert_eq!(counts(&results["tests"][0]), [600, 0, 0, 0]);
        assert!(cached(&results) > 0);
        assert_eq!(info(&project)["unfinished_runs"], 0);
    }

    #[test]
    fn retraining_after_a_killed_run_gives_no_stale_answer() {
        let project = project();
        train(&project, "positive");
        kill_midway(&project);
        train(&project, "negative");
        assert_eq!(counts(&project.results(&MODEL)["tests"][0]), [0, 600, 0, 0]);
    }
}
