//! Commands, files of predictions and other back ends that need no Python.

use std::io::Read;
use std::process::Stdio;

use crate::support::Project;
use crate::tiny_model::TinyModel;
use crate::words::{AS_EXPECTED, SUITE, run, tally};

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
    let map = "0=negative,1=positive";
    let flags = ["--model", "predictions:answers.txt", "--cache-key", "same", "--label-map", map];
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
