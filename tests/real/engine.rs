//! The built-in engine against transformers on PyTorch.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{SST2, checklist, data, output, python, repository, results};

/// The probability of each label.
type Probabilities = BTreeMap<String, f64>;

#[derive(Serialize)]
struct Job {
    /// Strings, or mappings of two fields.
    inputs: Vec<Value>,
    max_length: usize,
}

fn awkward_texts() -> Job {
    let long = "The first half was dull, although the café scene almost saved it. ".repeat(60);
    let texts = [
        "It was fine, I suppose.",
        "",
        " \t\n",
        "Crème brûlée, naïve Ångström, cafe\u{301}, İstanbul, ﬁne ｗｉｄｅ",
        "meh 😀👩‍👩‍👧 🇫🇷 ok\u{200b}ay\u{0}\u{fffd}",
        "这部电影还可以。映画は普通でした。 한국어 لا بأس",
        "a [MASK] b <mask> c [SEP] </s> <pad> d [PAD]",
        "  spaces  around\u{a0}and\r\nbreaks ",
        &"x".repeat(300),
        &long,
    ];
    Job { inputs: texts.map(Value::from).into(), max_length: 512 }
}

fn pairs(max_length: usize) -> Job {
    let long = "and then it rained for a week ".repeat(120);
    let pairs = [
        ("A woman is slicing an onion.", "Someone is cooking."),
        ("", "Nothing came first."),
        ("Nothing follows.", ""),
        ("Short.", &long),
        (&format!("{long} more"), &long),
    ];
    Job { inputs: pairs.map(|(a, b)| json!({"a": a, "b": b})).into(), max_length }
}

/// A column of a data file.
fn column(file: &str, name: &str) -> Vec<String> {
    let separator = if file.ends_with(".tsv") { b'\t' } else { b',' };
    let mut rows = csv::ReaderBuilder::new().delimiter(separator).from_path(data(file)).unwrap();
    let index = rows.headers().unwrap().iter().position(|header| header == name).unwrap();
    rows.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

fn output_for(command: &mut Command, input: String) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    output(command.stdin(file)).0
}

/// For each model, the answers of transformers to each job.
fn reference(arguments: &[&str], jobs: &[Job]) -> BTreeMap<String, Vec<Vec<Probabilities>>> {
    let mut command = Command::new(python());
    command.arg(repository("tests/real/engine/reference.py")).args(arguments);
    serde_json::from_str(&output_for(&mut command, json!(jobs).to_string())).unwrap()
}

fn predict(model: &str, job: &Job, kernel: &str, flags: &[&str]) -> Vec<Probabilities> {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = checklist(scratch.path());
    command.args(["predict", "--jsonl", "--no-cache", "--model", model]).args(flags);
    command.args(["--max-length", &job.max_length.to_string()]).env("CHECKLIST_KERNEL", kernel);
    command.args(["--join", if job.inputs[0].is_object() { "pair" } else { "space" }]);
    let lines = output_for(&mut command, job.inputs.iter().map(|i| format!("{i}\n")).collect());
    let answers = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    answers.map(|mut line| serde_json::from_value(line["probabilities"].take()).unwrap()).collect()
}

#[track_caller]
fn assert_agrees(model: &str, kernel: &str, jobs: &[Job], expected: &[Vec<Probabilities>]) {
    for (job, expected) in jobs.iter().zip(expected) {
        let found = predict(model, job, kernel, &[]);
        assert_eq!(found.len(), job.inputs.len());
        for ((found, expected), input) in found.iter().zip(expected).zip(&job.inputs) {
            let close = expected.iter().all(|(label, p)| (found[label] - p).abs() <= 1e-4);
            assert!(close, "{model} {kernel} on {input}: {found:?}, not {expected:?}");
        }
    }
}

#[test]
fn distilbert_agrees_with_transformers_on_awkward_texts() {
    let jobs = [awkward_texts()];
    assert_agrees(&format!("hf:{SST2}"), "", &jobs, &reference(&[SST2], &jobs)[SST2]);
}

#[test]
fn pretrained_roberta_agrees_with_transformers_on_sentence_pairs() {
    let [first, second] = ["sentence_A", "sentence_B"].map(|name| column("sick-trial.tsv", name));
    let inputs = first.iter().zip(&second).take(60).map(|(a, b)| json!({"a": a, "b": b})).collect();
    let jobs = [Job { inputs, max_length: 512 }, pairs(33)];
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().to_str().unwrap();
    let expected = &reference(&["--roberta", model], &jobs)[model];
    let firsts = || expected[0].iter().map(|answer| answer["LABEL_0"]);
    let spread = firsts().fold(0.0, f64::max) - firsts().fold(1.0, f64::min);
    assert!(spread > 0.1, "the head hardly reads its input: {spread}");
    assert_agrees(model, "", &jobs, expected);
}

#[test]
fn every_architecture_and_way_of_saving_agrees_with_transformers() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = [awkward_texts(), pairs(40)];
    let models = reference(&["--tiny", folder.path().to_str().unwrap()], &jobs);
    assert!(folder.path().join("roberta-sharded/model.safetensors.index.json").exists());
    for (model, expected) in &models {
        assert_agrees(model, "", &jobs, expected);
        if Path::new(model).ends_with("bert") {
            assert_agrees(model, "portable", &jobs, expected);
        }
    }
}

/// The probabilities that show what the `head` of the model in `folder` makes of each input.
fn shown(folder: &str, head: &str, inputs: &[&Value], precision: &[&str]) -> Vec<Vec<f64>> {
    let scratch = tempfile::tempdir().unwrap();
    let each = |list: &Value, key: &str| {
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it[key].as_f64().unwrap()))
    };
    let text = |index: usize| inputs[index].as_str().unwrap();
    if head == "words" {
        let suggest = |index| {
            let template = text(index).replace("[MASK]", "{mask}");
            let arguments = ["suggest", &template, "--model", folder, "--top", "10"];
            each(&results(checklist(scratch.path()).args(arguments))["suggestions"], "probability")
        };
        return (0..inputs.len()).map(suggest).collect();
    }
    let mut command = checklist(scratch.path());
    command.args(["predict", "--jsonl", "--no-cache", "--no-answer", "false"]).args(precision);
    if head == "encoder" {
        command.args(["--model", &format!("zero-shot:{folder}")]);
        command.args([
            "--describe",
            &format!("a={}", text(0)),
            "--describe",
            &format!("b={}", text(1)),
        ]);
    } else {
        command.args(["--model", folder]);
    }
    let lines = output_for(&mut command, inputs.iter().map(|input| format!("{input}\n")).collect());
    let numbers = |line: Value| match head {
        "ner" => each(&line["entities"], "score"),
        "qa" => each(&line["answers"], "score")[..1].to_vec(),
        _ => Probabilities::deserialize(&line["probabilities"]).unwrap().into_values().collect(),
    };
    lines.lines().map(|line| numbers(serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn every_family_agrees_with_transformers_under_every_head_and_from_a_pickle() {
    type Answers = Vec<(Value, Vec<f64>)>;
    let scratch = tempfile::tempdir().unwrap();
    let script = repository("tests/real/engine/families.py");
    let made = output(Command::new(python()).arg(script).arg(scratch.path())).0;
    let models: Vec<(String, String, Answers)> = serde_json::from_str(&made).unwrap();
    assert_eq!(models.len(), 44);
    for (folder, head, answers) in &models {
        let (inputs, expected): (Vec<_>, Vec<_>) =
            answers.iter().map(|(a, b)| (a, b.clone())).unzip();
        let firsts = || expected.iter().map(|numbers| numbers[0]);
        let spread = firsts().fold(0.0, f64::max) - firsts().fold(1.0, f64::min);
        assert!(spread > 2e-3, "{folder} hardly reads its input: {spread}");
        // Words are always guessed in f32.
        let precisions = [(&[][..], 1e-4), (&["--fast"], 0.01)];
        for (precision, slack) in precisions.into_iter().take(if head == "words" { 1 } else { 2 }) {
            let (found, expected) =
                (shown(folder, head, &inputs, precision).concat(), expected.concat());
            assert_eq!(found.len(), expected.len(), "{folder}");
            let worst = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            assert!(worst <= slack, "{folder} {precision:?} is off by {worst}");
        }
    }
}
