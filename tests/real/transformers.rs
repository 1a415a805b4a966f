//! `transformers:` on models that the built-in engine refuses, against their own libraries.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{checklist, output, python, repository};

fn predict(scratch: &Path, spec: &str, texts: &[Value], flags: &[&str]) -> Command {
    let mut command = checklist(scratch);
    command.args(["predict", "--jsonl", "--python", &python(), "--model", spec]).args(flags);
    command.args(texts.iter().map(|text| text.as_str().unwrap()));
    command
}

fn answers(mut command: Command) -> Vec<Value> {
    output(&mut command).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What a command says as it fails for its model's sake.
fn refusal(mut command: Command) -> String {
    let ended = command.output().unwrap();
    assert_eq!(ended.status.code(), Some(3), "{command:?}");
    String::from_utf8(ended.stderr).unwrap()
}

/// The spec that the refusal of the model in `folder` offers.
fn offered(scratch: &Path, folder: &str) -> String {
    let said = refusal(predict(scratch, folder, &["a".into()], &[]));
    said.split(['`', ' ', '\n'])
        .find(|word| word.starts_with("transformers:"))
        .expect(&said)
        .to_owned()
}

#[track_caller]
fn assert_close(found: &Value, expected: &Value, what: &str) {
    let distance = (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs();
    assert!(distance < 1e-4, "{what}: {found}, not {expected}");
}

#[test]
fn what_the_engine_refuses_runs_by_the_spec_that_it_offers() {
    let scratch = tempfile::tempdir().unwrap();
    let (scratch, script) = (scratch.path(), repository("tests/real/transformers/models.py"));
    let made = output(Command::new(python()).arg(script).arg(scratch)).0;
    let made: Value = serde_json::from_str(made.lines().last().unwrap()).unwrap();
    let texts = made["texts"].as_array().unwrap();
    for (folder, expected) in made["classifiers"].as_object().unwrap() {
        let found = answers(predict(scratch, &offered(scratch, folder), texts, &[]));
        assert_eq!(found.len(), texts.len());
        for (row, found) in found.iter().enumerate() {
            assert_eq!(found["truncated"] == true, row == 4, "{folder}");
            for (label, expected) in expected[row].as_object().unwrap() {
                assert_close(&found["probabilities"][label], expected, folder);
            }
        }
    }

    for (folder, rows) in made["taggers"].as_object().unwrap() {
        let tagged = answers(predict(scratch, &offered(scratch, folder), &texts[..3], &[]));
        for (row, expected) in rows.as_array().unwrap().iter().enumerate() {
            for (word, expected) in expected.as_array().unwrap().iter().enumerate() {
                assert_close(&tagged[row]["entities"][word]["score"], expected, folder);
            }
        }
    }

    let said = refusal(predict(scratch, "writer", texts, &[]));
    assert!(said.contains("under the task `generation`"), "{said}");
    let flags = ["--task", "generation", "--parameter", "max_tokens=6", "--parameter", "seed=1"];
    let replies = |texts: &[Value], flags: &[&str]| {
        let written = answers(predict(scratch, &offered(scratch, "writer"), texts, flags));
        Value::from_iter(written.iter().map(|it| it["output"].clone()))
    };
    assert_eq!(replies(&texts[..3], &flags), made["replies"]);
    // Its own limit is 6 tokens too. The second prompt has 3.
    assert_eq!(replies(&texts[..3], &flags[..2]), made["replies"]);
    let short = replies(&texts[1..2], &["--task", "generation", "--parameter", "max_length=5"]);
    let words = |reply: &Value| reply.as_str().unwrap().split_whitespace().count();
    assert_eq!([words(&short[0]), words(&made["replies"][1])], [2, 6]);
    let said = refusal(predict(scratch, "transformers:decoder", texts, &flags));
    assert!(said.contains("which serves `classification`"), "{said}");

    let long = predict(scratch, "transformers:writer", &texts[4..], &flags).output().unwrap();
    let said = String::from_utf8([long.stdout, long.stderr].concat()).unwrap();
    assert!(said.contains("the prompt has 62 tokens; the model holds 32"), "{said}");

    // The heads of a tagger and of a classifier have the same name and shape.
    let said = refusal(predict(
        scratch,
        "transformers:prompted-tagger",
        texts,
        &["--task", "classification"],
    ));
    assert!(said.contains("is an adapter, which serves `ner`"), "{said}");

    // transformers would make a head or a tokenizer up, or compute its own head.
    for (folder, cause) in
        [("base", "was not trained for"), ("bare", "has no tokenizer"), ("custom", "custom class")]
    {
        let said = refusal(predict(scratch, &format!("transformers:{folder}"), texts, &[]));
        assert!(said.contains(cause), "{said}");
    }
}
