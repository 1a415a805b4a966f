//! `--encoder` and `--refit`.

use std::fs;

use serde_json::Value;

use super::{results, train};
use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

/// The test rows share no word with the others, but the encoder knows which words are alike.
fn project() -> Project {
    let project = Project::new();
    TinyModel::sentiment().save(project.path("encoder"));
    let rows = "good,up,train\nbad,down,train\ngood one,up,train\nbad one,down,train\n\
                so good,up,valid\nso bad,down,valid\nwonderful,up,test\nterrible,down,test\n\
                love,up,test\nhate,down,test\n";
    project.write("bugs.csv", format!("text,label,split\n{rows}"));
    project
}

fn top_1(results: &Value, part: usize) -> f64 {
    results["evaluations"][part]["top_k"]["1"].as_f64().unwrap()
}

const SPLIT: [&str; 2] = ["--split-column", "split"];

#[test]
fn an_encoder_tells_words_that_no_training_row_has() {
    let project = project();
    assert!(top_1(&results(&project, "terms", &SPLIT), 1) < 1.0);
    let found = results(&project, "model", &[&SPLIT[..], &["--encoder", "encoder"]].concat());
    assert_eq!(top_1(&found, 1), 1.0);
    let predict = ["predict", "--model", "model", "--jsonl", "great", "awful"];
    assert_eq!(each(&project.run(&predict).exits(0).lines(), "label"), ["up", "down"]);
    // An earlier release would answer by the terms alone.
    let manifest = fs::read(project.path("model/checklist.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&manifest).unwrap()["format"], 3);

    let changes: [fn(&mut TinyModel); 3] = [
        |it| it.tensor("bert.encoder.layer.0.output.LayerNorm.bias")[2] = 0.1,
        // These two change the vector of one word.
        |it| *it.tensor("bert.embeddings.word_embeddings.weight").last_mut().unwrap() += 1.0,
        |it| it.vocabulary.last_mut().unwrap().push('s'),
    ];
    for change in changes {
        let mut other = TinyModel::sentiment();
        change(&mut other);
        other.save(project.path("encoder"));
        project.run(&predict).exits(3).says("has changed since it was trained");
    }
    TinyModel::sentiment().save(project.path("encoder"));
    project.run(&predict).exits(0);
    project.write("encoder/tokenizer_config.json", r#"{"unk_token": "good"}"#);
    project.run(&predict).exits(3).says("has changed since it was trained");
    fs::remove_dir_all(project.path("encoder")).unwrap();
    project.run(&predict).exits(3).says("put its encoder there");
}

#[test]
fn no_model_is_scored_on_the_rows_that_its_encoder_was_trained_on() {
    let project = project();
    let rows = fs::read_to_string(project.path("bugs.csv")).unwrap();
    project.write("bugs.csv", rows.replace("love,up,test", "love,up,train"));
    // A fine-tuned transformer's folder is a checkpoint, with what any trained model remembers.
    results(&project, "tuned", &SPLIT);
    TinyModel::sentiment().save(project.path("tuned"));
    project.write("bugs.csv", rows);

    let found = results(&project, "model", &[&SPLIT[..], &["--encoder", "tuned"]].concat());
    assert_eq!(found["evaluations"][1]["cases"].as_array().unwrap().len(), 3);
    for model in ["model", "zero-shot:tuned"] {
        project.run(&["eval", "bugs.csv", "--model", model]).exits(0).says("skipped 7 rows");
    }
}

#[test]
fn an_encoder_must_run_on_the_engine() {
    train(&project(), "model", &["--split-column", "split", "--encoder", "cmd:cat"])
        .exits(2)
        .says("is no encoder");
}

#[test]
fn a_last_fit_learns_from_the_validation_rows_and_is_not_scored_on_them() {
    let project = Project::new();
    // Only a validation row tells what `zzz` and `qqq` mean.
    let rows = "aaa,up,train\nbbb,down,train\nzzz,up,valid\nqqq,down,valid\nzzz x,up,test\nqqq x,down,test\n";
    project.write("bugs.csv", format!("text,label,split\n{rows}"));
    let plain = results(&project, "plain", &SPLIT);
    let refitted = results(&project, "model", &[&SPLIT[..], &["--refit"]].concat());
    assert_eq!([top_1(&plain, 0), top_1(&plain, 1)], [0.5, 0.5]);
    assert_eq!([top_1(&refitted, 0), top_1(&refitted, 1)], [0.5, 1.0]);
    let predict = ["predict", "--model", "model", "--jsonl", "zzz", "qqq"];
    assert_eq!(each(&project.run(&predict).exits(0).lines(), "label"), ["up", "down"]);
    results(&project, "folds", &["--refit", "--folds", "2"]);
}
