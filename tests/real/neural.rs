//! Training with libtorch, on tiny models and a few rows, against PyTorch and transformers.
#![cfg(feature = "torch")]

#[allow(dead_code, clippy::duplicate_mod, reason = "other tests use the rest")]
#[path = "../cli/tiny_model.rs"]
mod tiny_model;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use safetensors::SafeTensors;
use serde_json::{Value, json};

use self::tiny_model::TinyModel;
use crate::support::{checklist, output, python, repository, results};

const TOLERANCE: f64 = 1e-4;

const LSTM: &str = "--arch lstm --hidden 8 --learning-rate 0.02";
const MINI_LM: &str = "hf:sentence-transformers/all-MiniLM-L6-v2";

fn train(scratch: &Path, out: &str, flags: &str) -> Command {
    let mut command = checklist(scratch);
    command.arg("train").arg(repository("tests/fixtures/lstm-1/rows.csv"));
    command.args(["--text", "summary", "--label", "component", "--split-column", "split"]);
    command.args(["--threads", "1", "--out", out]).args(flags.split(' '));
    command
}

fn weights(folder: &Path) -> Vec<u8> {
    std::fs::read(folder.join("model.safetensors")).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn predict(scratch: &Path, model: &str, texts: &[impl AsRef<OsStr>]) -> Value {
    let mut command = checklist(scratch);
    results(command.args(["predict", "--exact", "--model", model]).args(texts))["predictions"]
        .take()
}

/// By the built-in engine. Training reports the same from libtorch's padded batches.
fn validation_loss(scratch: &Path, model: &str) -> f64 {
    let rows = std::fs::read_to_string(repository("tests/fixtures/lstm-1/rows.csv")).unwrap();
    let valid = rows.lines().filter_map(|row| row.strip_suffix(",valid")?.split_once(','));
    let (texts, labels): (Vec<_>, Vec<_>) = valid.unzip();
    let found = predict(scratch, model, &texts);
    let loss = |row: usize| -number(&found[row]["probabilities"][labels[row]]).ln();
    (0..texts.len()).map(loss).sum::<f64>() / texts.len() as f64
}

fn bert() -> TinyModel {
    TinyModel::random(&["old", "labels"], 1)
}

fn renamed(mut model: TinyModel, renames: &[(&str, &str)]) -> TinyModel {
    let rename =
        |name: String| renames.iter().fold(name, |name, (old, new)| name.replace(old, new));
    model.tensors =
        model.tensors.into_iter().map(|(name, values)| (rename(name), values)).collect();
    model
}

/// With the names of a masked language model, and no pooler.
fn distilbert() -> TinyModel {
    let mut model = renamed(
        bert(),
        &[
            ("bert.pooler.dense", "vocab_transform"),
            ("bert.", "distilbert."),
            ("encoder.", "transformer."),
            ("self.query", "q_lin"),
            ("self.key", "k_lin"),
            ("self.value", "v_lin"),
            ("attention.output.dense", "attention.out_lin"),
            ("attention.output.LayerNorm", "sa_layer_norm"),
            ("intermediate.dense", "ffn.lin1"),
            ("output.dense", "ffn.lin2"),
            ("output.LayerNorm", "output_layer_norm"),
        ],
    );
    model.tensors.retain(|name, _| !name.contains("token_type") && !name.starts_with("classifier"));
    model.config = json!({
        "model_type": "distilbert", "architectures": ["DistilBertForMaskedLM"], "dim": 12,
        "hidden_dim": 14, "n_heads": 2, "n_layers": 3, "max_position_embeddings": 64,
        "vocab_size": model.vocabulary.len(),
    });
    model
}

#[test]
fn every_kind_learns_and_gives_the_same_probabilities_in_training_on_the_engine_and_in_python() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    bert().save(scratch.join("bert"));
    distilbert().save(scratch.join("distilbert"));
    let vectors = "tab 1 0 0\ntabs 1 0 0.1\ndownload 0 1 0\nbookmark 0 0 1\nzebras 0.5 0.5 0.5\n";
    std::fs::write(scratch.join("glove.txt"), vectors).unwrap();
    let recipes = [
        ("own-words", format!("{LSTM} --epochs 30 --patience 30 --max-length 16")),
        ("glove", format!("{LSTM} --epochs 30 --patience 30 --embeddings glove.txt")),
        ("table", format!("--arch lstm --epochs 8 --patience 8 --embeddings {MINI_LM}")),
        ("mini-lm", format!("--arch transformer --epochs 2 --max-length 16 --from {MINI_LM}")),
        ("tuned-bert", "--arch transformer --from bert --lr 0.01 --epochs 40 --patience 40".into()),
        (
            "tuned-distilbert",
            "--arch transformer --from distilbert --lr 0.01 --epochs 40 --patience 40".into(),
        ),
    ];
    for (name, flags) in &recipes {
        let results = results(&mut train(scratch, name, flags));
        let epochs = results["training"]["epochs"].as_array().unwrap();
        let [first, last] = [0, epochs.len() - 1].map(|epoch| number(&epochs[epoch]["loss"]));
        assert!(last < 0.9 * first, "{name}: the loss went from {first} to {last}");
        let kept = &epochs[number(&results["training"]["kept_epoch"]) as usize - 1];
        let (trained, saved) = (number(&kept["valid_loss"]), validation_loss(scratch, name));
        assert!((trained - saved).abs() < TOLERANCE / 5.0, "{name}: {trained} against {saved}");
    }

    let path = repository("tests/fixtures/lstm-1/texts.json");
    let texts: Vec<String> = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let mut peer = Command::new(python());
    peer.arg(repository("tests/real/neural/peer.py")).arg(path);
    peer.args(recipes.iter().map(|(name, _)| scratch.join(name)));
    let expected: Value = serde_json::from_str(&output(&mut peer).0).unwrap();
    for (place, (name, _)) in recipes.iter().enumerate() {
        let found = predict(scratch, name, &texts);
        for (row, text) in texts.iter().enumerate() {
            for label in ["Bookmarks", "Downloads", "Tabs"] {
                let ours = number(&found[row]["probabilities"][label]);
                let theirs = number(&expected[place][row][label]);
                assert!((ours - theirs).abs() < TOLERANCE, "{name}, {text:?}: {ours}, {theirs}");
            }
        }
    }
}

#[test]
fn fine_tuning_starts_from_every_weight_of_the_encoder_however_it_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let legacy = [("LayerNorm.weight", "LayerNorm.gamma"), ("LayerNorm.bias", "LayerNorm.beta")];
    let mut unpooled = bert();
    unpooled.tensors.retain(|name, _| !name.contains("pooler"));
    for (name, start, expected) in [
        ("bare", renamed(bert(), &[("bert.", "")]), bert()),
        ("legacy", renamed(bert(), &legacy), bert()),
        ("unpooled", unpooled, bert()),
        ("distilled", distilbert(), distilbert()),
        ("bare-distilled", renamed(distilbert(), &[("distilbert.", "")]), distilbert()),
    ] {
        start.save(scratch.path().join(name));
        let flags = format!("--arch transformer --from {name} --epochs 1 --learning-rate 1e-9");
        output(&mut train(scratch.path(), &format!("{name}-tuned"), &flags));
        let saved = weights(&scratch.path().join(format!("{name}-tuned")));
        let saved = SafeTensors::deserialize(&saved).unwrap();
        let of_encoder = |name: &str| name.contains(".embeddings.") || name.contains(".layer.");
        for (tensor, (_, values)) in expected.tensors.iter().filter(|(name, _)| of_encoder(name)) {
            let found = saved.tensor(tensor).unwrap();
            let found = found.data().as_chunks().0.iter().copied().map(f32::from_le_bytes);
            assert!(found.zip(values).all(|(a, b)| (a - b).abs() < 1e-6), "{name}: {tensor}");
        }
    }
}

#[test]
fn rows_that_the_starting_model_has_seen_are_left_out_of_the_test() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    bert().save(scratch.join("bert"));
    output(&mut train(scratch, "first", "--arch transformer --from bert --epochs 1"));
    let rows = std::fs::read_to_string(repository("tests/fixtures/lstm-1/rows.csv")).unwrap();
    std::fs::write(scratch.join("moved.csv"), rows.replacen(",train\n", ",test\n", 5)).unwrap();
    let line = "train moved.csv --text summary --label component --split-column split \
        --arch transformer --from first --epochs 1 --out second";
    let found = results(checklist(scratch).args(line.split(' ')));
    let mut evaluations = found["evaluations"].as_array().unwrap().iter();
    let test = evaluations.find(|it| it["name"] == "test").unwrap();
    assert_eq!(test["rows"], rows.matches(",test\n").count());
    assert!(found["notices"].to_string().contains("was trained on 5 test rows"));
}

#[test]
fn a_killed_training_resumes_to_the_same_weights_and_another_seed_gives_others() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    bert().save(scratch.join("bert"));
    for (arch, flags) in [("lstm", LSTM), ("transformer", "--arch transformer --from bert")] {
        // With no validation rows the last epoch is kept, so every step has to be the same.
        let flags = format!("{flags} --epochs 60 --batch-size 8 --where split=train");
        let [whole, broken, other] =
            ["whole", "broken", "other"].map(|run| format!("{arch}-{run}"));
        output(&mut train(scratch, &whole, &flags));
        output(train(scratch, &other, &flags).args(["--seed", "1"]));

        let mut command = train(scratch, &broken, &flags);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_saved = || {
            let files = std::fs::read_dir(scratch.join(&broken).join("checklist-checkpoint"));
            let mut files = files.into_iter().flatten().flatten();
            files.any(|file| file.path().extension().is_some_and(|end| end == "checkpoint"))
        };
        while !is_saved() {
            assert!(child.try_wait().unwrap().is_none(), "{arch} ended before it was killed");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let said = output(&mut train(scratch, &broken, &flags)).1;
        assert!(said.contains("resuming from the checkpoint"), "{said}");

        let [whole, broken, other] = [whole, broken, other].map(|run| weights(&scratch.join(run)));
        assert!(whole == broken && whole != other, "{arch}");
    }
}

#[test]
fn a_start_that_cannot_be_used_is_refused_with_its_fault() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    let weight = "bert.encoder.layer.1.output.dense.weight";
    let [mut lacking, mut diverged, mut foreign] = [bert(), bert(), bert()];
    lacking.tensors.remove(weight);
    diverged.tensor(weight)[3] = f32::NAN;
    foreign.config["model_type"] = json!("gpt2");
    let tableless = renamed(bert(), &[("word_embeddings", "patches")]);
    for (name, model) in [
        ("lacking", lacking),
        ("diverged", diverged),
        ("foreign", foreign),
        ("tableless", tableless),
    ] {
        model.save(scratch.join(name));
    }
    std::fs::write(scratch.join("short.txt"), "tab 1 2 3\nfile 1 2\n").unwrap();
    std::fs::write(scratch.join("greek.txt"), "καρτέλα 1 2\n").unwrap();
    for (flags, code, expected) in [
        ("--arch transformer --from lacking", 3, weight),
        ("--arch transformer --from diverged", 3, "not finite"),
        ("--arch transformer --from foreign", 2, "it is a `gpt2` model"),
        ("--arch transformer --from bert-base", 2, "hf:OWNER/NAME"),
        ("--arch lstm --embeddings tableless", 3, "no table of word embeddings"),
        ("--arch lstm --embeddings short.txt", 2, "short.txt:2: "),
        ("--arch lstm --embeddings greek.txt", 2, "no word of the training rows"),
        ("--arch lstm --embeddings absent.txt", 2, "cannot read `absent.txt`"),
        ("--arch lstm --max-length 2", 2, "leaves no room for text"),
    ] {
        let ran = train(scratch, "model", flags).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(code) && said.contains(expected), "{flags}: {said}");
    }
}
