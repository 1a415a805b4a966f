//! The trained folder: what may replace it, what survives in it, and what opens it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use super::{project, read, reports, results, train};
use crate::support::Project;
use crate::tiny_model::TinyModel;

/// A training that does not stop early.
const LONG: &[&str] =
    &["--epochs", "1500", "--patience", "1500", "--max-length", "2", "--threads", "1"];

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A long training, once it has told of its first epoch. It cannot end until its lines are read:
/// they are more than a pipe holds.
fn under_way(project: &Project, flags: &[&str]) -> Child {
    let mut command = project.command(&[&["train", "bugs.csv", "--out", "model"], flags].concat());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("epoch 1 ")));
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_training_is_not_resumed_on_another_encoder() {
    let (project, flags) = (project(), [LONG, &["--encoder", "encoder"]].concat());
    TinyModel::random(&["a", "b"], 1).save(project.path("encoder"));
    kill(under_way(&project, &flags));
    TinyModel::random(&["a", "b"], 2).save(project.path("encoder"));
    train(&project, "model", &flags).exits(2).says("`encoder-checksum` was").says("--restart");
}

#[test]
fn a_killed_training_is_resumed_by_the_same_command_and_by_no_other() {
    let project = project();
    let child = under_way(&project, LONG);
    train(&project, "model", LONG).exits(2).says("another `train` is writing `model`");
    kill(child);
    project.run(&["predict", "--model", "model", "ink"]).exits(3).says("has not finished");
    let other = train(&project, "model", &[LONG, &["--cost", "2"]].concat()).exits(2);
    other.says("`cost` was the default, and is now 2").says("--restart");
    project.write("bugs.csv", reports(60).replace("paper", "toner"));
    train(&project, "model", LONG).exits(2).says("other rows");

    project.write("bugs.csv", reports(60));
    let resumed = train(&project, "model", LONG).exits(0).says("resuming from the checkpoint");
    assert!(!resumed.stderr.contains("epoch 1 of"));
    train(&project, "unbroken", LONG).exits(0);
    assert_eq!(listing(&project, "model"), listing(&project, "unbroken"));
    for file in listing(&project, "model") {
        assert!(
            read(&project, &format!("model/{file}")) == read(&project, &format!("unbroken/{file}"))
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_model_in_use_and_a_damaged_checkpoint_is_refused() {
    let project = project();
    let answer =
        || project.run(&["predict", "--model", "model", "--no-cache", "ink"]).exits(0).stdout;
    train(&project, "model", &["--cost", "0.01"]).exits(0);
    let (before, child) = (answer(), under_way(&project, LONG));
    let signal = std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status();
    assert!(signal.unwrap().success());
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("the same command resumes it"));
    assert_eq!(answer(), before);

    let name = "model/checklist-checkpoint/0-0.checkpoint";
    project.write(name, &read(&project, name)[1..]);
    train(&project, "model", LONG).exits(2).says("cannot resume from").says("--restart");
    train(&project, "model", &["--restart"]).exits(0);
    assert_ne!(answer(), before);
}

#[test]
fn only_what_train_wrote_is_replaced() {
    let project = project();
    project.write("theirs/model.safetensors", "a week's work").write("odd/checklist.json", "[]");
    train(&project, "theirs", &["--restart"]).exits(2).says("files that `train` did not write");
    assert_eq!(listing(&project, "theirs"), ["model.safetensors"]);
    assert_eq!(read(&project, "theirs/model.safetensors"), b"a week's work");
    train(&project, "odd", &[]).exits(2).says("cannot train into `odd`");
    train(&project, "bugs.csv", &[]).exits(2).says("it is not a folder");

    train(&project, "ours/deep", &[]).exits(0);
    project.write("ours/deep/notes.txt", "mine");
    train(&project, "ours/deep", &["--seed", "1"]).exits(0).says("will be replaced");
    let files = "checklist.json model.safetensors notes.txt seen.safetensors trainer_state.json vocabulary.json";
    assert_eq!(listing(&project, "ours/deep").join(" "), files);
}

#[test]
fn a_damaged_or_newer_folder_is_refused_by_name() {
    let project = project();
    train(&project, "model", &[]).exits(0);
    let manifest = String::from_utf8(read(&project, "model/checklist.json")).unwrap();
    let edited = |from: &str, to: &str| manifest.replacen(from, to, 1).into_bytes();
    let mut flipped = read(&project, "model/model.safetensors");
    *flipped.last_mut().unwrap() ^= 1;
    for (file, contents, expected) in [
        ("model.safetensors", flipped, "`model.safetensors` is damaged"),
        ("vocabulary.json", Vec::new(), "`vocabulary.json` is damaged"),
        ("seen.safetensors", Vec::new(), "`seen.safetensors` is damaged"),
        ("checklist.json", manifest.as_bytes()[..99].to_vec(), "`checklist.json` is damaged"),
        ("checklist.json", edited(r#""format": 1"#, r#""format": 4"#), "upgrade checklist"),
        ("checklist.json", edited(r#""Audio","#, ""), "not those of 2 labels"),
        ("checklist.json", edited("vocabulary.json", "../bugs.csv"), "not a file of the folder"),
    ] {
        let name = format!("model/{file}");
        let sound = read(&project, &name);
        project.write(&name, contents);
        let ran = project.run(&["eval", "bugs.csv", "--model", "model"]).exits(3);
        ran.says("cannot open the model `model`").says(expected);
        project.write(&name, sound);
    }
    std::fs::remove_file(project.path("model/vocabulary.json")).unwrap();
    project
        .run(&["predict", "--model", "model", "ink"])
        .exits(3)
        .says("`vocabulary.json` is missing");
}

#[test]
fn answers_are_cached_until_the_model_is_trained_again() {
    let project = project();
    let eval = || project.run(&["eval", "bugs.csv", "--model", "model", "--json"]).exits(0).json();
    let trained = results(&project, "model", &[]);
    assert_eq!(eval()["model"]["fingerprint"], trained["model"]["fingerprint"]);
    assert_eq!(eval()["inference"]["cached"], 6);
    train(&project, "model", &["--cost", "2"]).exits(0);
    assert_eq!(eval()["inference"]["cached"], 0);
}

/// `train rows.csv --split-column split --out model` made the folder, which must never change.
/// The answers were computed from its files by a separate program, in Python.
#[test]
fn a_folder_of_format_1_opens_gives_its_answers_and_knows_its_rows() {
    let (project, fixture) =
        (Project::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/trained-1"));
    let model = format!("{fixture}/model");
    let pinned = std::fs::read_to_string(format!("{fixture}/answers.jsonl")).unwrap();
    let pinned: Vec<Value> =
        pinned.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let texts: String = pinned.iter().map(|answer| format!("{}\n", answer["text"])).collect();
    let found =
        project.run_with_input(&["predict", "--model", &model, "--jsonl"], texts).exits(0).lines();
    assert_eq!(found.len(), 5);
    for (found, pinned) in found.iter().zip(&pinned) {
        for (label, share) in pinned["probabilities"].as_object().unwrap() {
            let error = found["probabilities"][label].as_f64().unwrap() - share.as_f64().unwrap();
            assert!(error.abs() < 1e-5, "{found} is not {pinned}");
        }
    }
    let rows = format!("{fixture}/rows.csv");
    project
        .run(&["eval", &rows, "--model", &model])
        .exits(0)
        .says("skipped 12 rows")
        .says("leaves 3");
}
