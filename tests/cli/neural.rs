//! Neural models, with no libtorch. Their training is tested in `tests/real/neural.rs`.
//!
//! `tests/fixtures/lstm-1/model` is an LSTM of format 1, which every release must open. It was
//! trained on the model-written rows beside it, and `expected.json` is what PyTorch makes of
//! `texts.json` with its weights, by `tests/real/neural/peer.py`.

use serde_json::Value;

use crate::support::{Project, Ran};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/lstm-1");

fn fixture(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FIXTURE}/{name}")).unwrap()).unwrap()
}

fn predict(texts: &[&str], flags: &[&str], kernel: &str) -> Vec<Value> {
    let (project, model) = (Project::new(), format!("{FIXTURE}/model"));
    let mut command = project.command(&["predict", "--jsonl", "--model", &model]);
    Ran::of(command.args(flags).args(texts).env("CHECKLIST_KERNEL", kernel)).exits(0).lines()
}

#[test]
fn an_lstm_of_format_1_gives_the_probabilities_of_pytorch_alone_or_in_a_batch() {
    let (texts, expected) = (fixture("texts.json"), fixture("expected.json"));
    let texts: Vec<_> = texts.as_array().unwrap().iter().map(|t| t.as_str().unwrap()).collect();
    for kernel in ["", "portable"] {
        let together = predict(&texts, &["--threads", "1"], kernel);
        for (row, text) in texts.iter().enumerate() {
            for label in ["Bookmarks", "Downloads", "Tabs"] {
                let ours = together[row]["probabilities"][label].as_f64().unwrap();
                let theirs = expected[0][row][label].as_f64().unwrap();
                assert!((ours - theirs).abs() < 1e-4, "{text:?}, {label}: {ours} against {theirs}");
            }
            assert_eq!(predict(&[text], &[], kernel)[0], together[row], "{text:?}");
        }
    }
}

#[test]
fn max_length_cuts_what_an_lstm_reads() {
    let texts = ["the tab", "the tab download panel"];
    let [whole, cut] = [&[][..], &["--max-length", "4"]].map(|flags| predict(&texts, flags, ""));
    assert_ne!(whole[0]["probabilities"], whole[1]["probabilities"]);
    assert_eq!(whole[0]["probabilities"], cut[1]["probabilities"]);
}

#[test]
fn a_neural_recipe_that_cannot_be_followed_says_what_it_needs() {
    let (project, rows) = (Project::new(), format!("{FIXTURE}/rows.csv"));
    let train =
        |flags: &[&str]| project.run(&[&["train", &rows, "--out", "model"], flags].concat());
    train(&["--arch", "transformer"]).exits(2).says("--from hf:");
    train(&["--arch", "lstm", "--hidden", "7"]).exits(2).says("an even number");
    if !cfg!(feature = "torch") {
        train(&["--arch", "lstm"]).exits(2).says("--features torch");
        train(&["--arch", "transformer", "--from", "hf:a/b"]).exits(2).says("--features torch");
    }
    assert!(!project.path("model").exists());
}
