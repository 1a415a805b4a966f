use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::*;
use crate::model::builtin::tiny_model::TinyModel;

/// A tiny encoder of width 12 with these further modules, each in a folder of its name. The one
/// `Dense` there is gives the second value of its input, and then the first.
fn open(modules: &[&str], files: &[(&str, Value)]) -> Result<(SentenceEncoder, tempfile::TempDir)> {
    let root = tempfile::tempdir().unwrap();
    let mut model = TinyModel::random(&["a", "b"], 1);
    model.save(root.path());
    let swapping = (0..24).map(|at| f32::from(at == 1 || at == 12)).collect();
    model.tensors = BTreeMap::from([("linear.weight".to_owned(), (vec![2, 12], swapping))]);
    model.config = json!({"in_features": 12, "out_features": 2, "bias": false,
        "activation_function": "torch.nn.modules.linear.Identity"});
    model.save(root.path().join("Dense"));
    let entry =
        |path, name| json!({"path": path, "type": format!("sentence_transformers.models.{name}")});
    let further = modules.iter().map(|&name| entry(name, name));
    let listed = ("modules.json", [entry("", "Transformer")].into_iter().chain(further).collect());
    let usual = [("Pooling/config.json", json!({}))].into_iter();
    for (name, json) in usual.chain((!modules.is_empty()).then_some(listed)).chain(files.to_vec()) {
        std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(name), json.to_string()).unwrap();
    }
    let home = Home::Disk(root.path().to_owned());
    Ok((SentenceEncoder::open(&home, &Settings::new(""), &Watcher::default())?, root))
}

fn vector(modules: &[&str], files: &[(&str, Value)], text: &str) -> Vec<f32> {
    let (encoder, _folder) = open(modules, files).unwrap();
    encoder.embed(&[&Input::text(text)], &Cancel::default()).remove(0).unwrap().vector
}

fn prompt() -> (&'static str, Value) {
    let options = json!({"prompts": {"query": "q "}, "default_prompt_name": "query"});
    ("config_sentence_transformers.json", options)
}

#[test]
fn a_default_prompt_goes_first_and_a_dense_layer_last() {
    let plain = vector(&[], &[], "q text");
    assert_eq!(vector(&["Pooling"], &[prompt()], "text"), plain);
    let expected = [plain[1], plain[0]].map(|value| value / plain[0].hypot(plain[1]));
    let found = vector(&["Pooling", "Dense", "Normalize"], &[], "q text");
    assert!(found.len() == 2 && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn what_changes_a_vector_changes_the_fingerprint_and_nothing_else_does() {
    let print = |modules: &[&str], files: &[_]| open(modules, files).unwrap().0.fingerprint;
    let pooling = |config| ("Pooling/config.json", config);
    let plain = open(&[], &[]).unwrap().0;
    assert_eq!(print(&["Pooling", "Normalize"], &[]), plain.transformer.fingerprint);
    let prints = [
        plain.fingerprint,
        print(&["Pooling", "Dense"], &[]),
        print(&["Pooling", "Normalize", "Dense"], &[]),
        print(&["Pooling"], &[prompt()]),
        print(&["Pooling"], &[prompt(), pooling(json!({"include_prompt": false}))]),
        print(&["Pooling"], &[pooling(json!({"pooling_mode": "max"}))]),
        print(&["Pooling"], &[pooling(json!({"pooling_mode": "lasttoken"}))]),
        print(&["Pooling"], &[("config_sentence_transformers.json", json!({"truncate_dim": 4}))]),
    ];
    assert_eq!(HashSet::from(prints.clone()).len(), prints.len());
}

#[test]
fn a_folder_that_cannot_be_followed_is_refused_with_the_cause() {
    let (own, whole) = ("sentence_bert_config.json", "config_sentence_transformers.json");
    let (pooling, dense) = ("Pooling/config.json", "Dense/config.json");
    let outside = json!([{"path": "../other", "type": "sentence_transformers.models.Transformer"}]);
    for (modules, file, expected) in [
        (&["Pooling", "LSTM"][..], None, "is a `sentence_transformers.models.LSTM`"),
        (&["Dense", "Pooling"], None, "module 1 of its `modules.json`"),
        (&[], Some(("1_Pooling/config.json", json!({"pooling_mode": "cls"}))), "no `modules.json`"),
        (&[], Some(("modules.json", json!([]))), "has no `Pooling`"),
        (&[], Some(("modules.json", outside)), "lies outside it"),
        (&["Pooling"], Some((pooling, json!({"pooling_mode": "median"}))), "median"),
        (&["Pooling"], Some((whole, json!({"default_prompt_name": "x"}))), "default prompt `x`"),
        (&["Pooling"], Some((whole, json!({"model_type": "SparseEncoder"}))), "`SparseEncoder`"),
        (&["Pooling"], Some((own, json!({"transformer_task": "fill-mask"}))), "fill-mask"),
        (&["Pooling"], Some((own, json!({"config_args": {"num_hidden_layers": 1}}))), "num_hidden"),
        (&["Pooling", "Dense", "Dense"], None, "takes 12 values, and is given 2"),
        (&["Pooling", "Dense"], Some((dense, json!({"in_features": 3}))), "not [0, 3]"),
        (&["Pooling", "Dense"], Some((dense, json!({"activation_function": "own.F"}))), "`own.F`"),
    ] {
        let error = open(modules, &Vec::from_iter(file)).err().unwrap();
        assert!(error.message().contains(expected), "{error}");
    }
}
