//! Folder models on the built-in engine: what is answered, and what is refused with which cure.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Project, Ran, each};
use crate::tiny_model::TinyModel;

const IN_PYTHON: &str = "`--model transformers:model`";

fn predict(project: &Project) -> Ran {
    project.run(&["predict", "--model", "model", "good"])
}

#[test]
fn a_folder_model_answers_and_says_what_it_truncated() {
    let project = Project::new();
    TinyModel::sentiment().save(project.path("model"));
    let arguments = ["predict", "--model", "model", "--jsonl", "--max-length", "5"];
    let lines = project.run_with_input(&arguments, "\"so good\"\n\"bad a b good good\"\n");
    let lines = lines.exits(0).lines();
    assert_eq!(each(&lines, "label"), ["POSITIVE", "NEGATIVE"]);
    assert_eq!([0, 1].map(|line| lines[line]["truncated"] == true), [false, true]);
}

#[test]
fn a_multi_label_head_gives_each_label_a_probability_of_its_own() {
    let (project, mut model) = (Project::new(), TinyModel::sentiment());
    model.config["problem_type"] = json!("multi_label_classification");
    model.save(project.path("model"));
    let ran = project.run_with_input(&["predict", "--model", "model", "--jsonl"], "\"good bad\"");
    let probabilities = &ran.exits(0).json()["probabilities"];
    assert!(["NEGATIVE", "POSITIVE"].iter().all(|l| probabilities[l].as_f64().unwrap() > 0.75));
}

#[test]
fn a_config_that_the_engine_cannot_follow_is_refused_with_a_cure() {
    for (key, value, cause, cure) in [
        ("model_type", json!("bart"), "architecture is `bart`", IN_PYTHON),
        (
            "auto_map",
            json!({"AutoModel": "own.Model"}),
            "own Python code",
            "trust_remote_code=true",
        ),
        ("num_hidden_layers", json!(5000), "1,000 layers", "save"),
        ("model_type", json!(null), "no `model_type`", "save_pretrained"),
        ("position_embedding_type", json!("relative_key"), "`relative_key`", IN_PYTHON),
        ("is_decoder", json!(true), "it is a decoder", IN_PYTHON),
        ("is_causal", json!(true), "it is a decoder", IN_PYTHON),
        ("architectures", json!(["BertLMHeadModel"]), "writes text", "the task `generation`"),
        ("problem_type", json!("regression"), "gives 2 scores", "python:FILE.py"),
        ("hidden_act", json!("mish"), "activation is `mish`", IN_PYTHON),
        ("architectures", json!(["BertForMaskedLM"]), "no classifier head", "zero-shot:"),
        ("architectures", json!(["BertForMultipleChoice"]), "no classifier head", "fine-tuned"),
        ("architectures", json!(["MyBert"]), "custom class", "python:FILE.py"),
        (
            "architectures",
            json!(["MeanBertForSequenceClassification"]),
            "custom class",
            "only the loss",
        ),
        (
            "architectures",
            json!(["T5ForConditionalGeneration"]),
            "writes text",
            "the task `generation`",
        ),
        (
            "transformers_weights",
            json!("best.safetensors"),
            "has no `best.safetensors`",
            "whole model",
        ),
        ("id2label", json!({"0": "score"}), "[2, 6], not [1, 6]", "together"),
        ("id2label", json!({"0": "a", "1": "b", "2": "c"}), "[2, 6], not [3, 6]", "together"),
        ("hidden_size", json!(8), "has shape [13, 6], not [13, 8]", "together"),
        ("hidden_size", json!(-1), "`hidden_size` is -1", "save_pretrained"),
        ("num_hidden_layers", json!(2), "there is no `bert.encoder.layer.1.", "together"),
        ("num_attention_heads", json!(4), "4 heads do not divide", "save_pretrained"),
        ("num_attention_heads", json!(0), "`num_attention_heads` is 0", "save_pretrained"),
    ] {
        let (project, mut model) = (Project::new(), TinyModel::sentiment());
        model.config[key] = value;
        model.save(project.path("model"));
        predict(&project).exits(3).says(cause).says(cure);
    }
}

#[test]
fn weights_without_a_head_are_refused_whatever_the_config_claims() {
    let (project, mut model) = (Project::new(), TinyModel::sentiment());
    model.tensors.retain(|name, _| !name.starts_with("classifier"));
    model.save(project.path("model"));
    predict(&project).exits(3).says("has no classifier head");
}

#[test]
fn weights_are_found_under_the_names_that_wrappers_and_the_config_give_them() {
    let (project, mut model) = (Project::new(), TinyModel::sentiment());
    model.config["architectures"] = json!(["FSDPBertForSequenceClassification"]);
    model.config["transformers_weights"] = json!("best.safetensors");
    let tensors = model.tensors.into_iter();
    model.tensors = tensors.map(|(name, it)| (format!("module._orig_mod.{name}"), it)).collect();
    let folder = model.save(project.path("model"));
    fs::rename(folder.join("model.safetensors"), folder.join("best.safetensors")).unwrap();
    fs::write(folder.join("model.safetensors"), "an earlier one").unwrap();
    let ran = project.run(&["predict", "--model", "model", "--jsonl", "good", "bad"]);
    assert_eq!(each(&ran.exits(0).lines(), "label"), ["POSITIVE", "NEGATIVE"]);
}

#[test]
fn a_checkpoint_with_no_tokenizer_is_not_sent_where_one_would_be_made_up() {
    let (project, mut model) = (Project::new(), TinyModel::sentiment());
    model.config["tokenizer_class"] = json!("DebertaV2Tokenizer");
    let folder = model.save(project.path("model"));
    fs::remove_file(folder.join("vocab.txt")).unwrap();
    predict(&project).exits(3).says("the model that it was fine-tuned from");
    fs::write(folder.join("spm.model"), "").unwrap();
    predict(&project).exits(3).says(IN_PYTHON);
}

#[test]
fn missing_and_damaged_files_are_named() {
    fn cut(path: &Path, keep: fn(usize) -> usize) {
        let bytes = fs::read(path).unwrap();
        fs::write(path, &bytes[..keep(bytes.len())]).unwrap();
    }
    fn index(path: &Path, shard: &str) {
        fs::remove_file(path).unwrap();
        let index = json!({"weight_map": {"classifier.bias": shard}}).to_string();
        fs::write(path.with_extension("safetensors.index.json"), index).unwrap();
    }
    type Damage = fn(&Path);
    let weights = "model.safetensors";
    let table: [(&str, Damage, &str); 11] = [
        (weights, |path| cut(path, |len| len - 4), "and should have"),
        (weights, |path| cut(path, |_| 40), "header is cut short"),
        (weights, |path| cut(path, |_| 0), "only 0 bytes"),
        (weights, |path| fs::write(path, b"\x02\0\0\0\0\0\0\0[}").unwrap(), "header is damaged"),
        (weights, |path| fs::write(path, "version https://git-lfs").unwrap(), "git lfs pull"),
        (
            weights,
            |p| fs::rename(p, p.with_file_name("pytorch_model.bin")).unwrap(),
            "did not write it",
        ),
        (weights, |path| index(path, "second.safetensors"), "has no `second.safetensors`"),
        (weights, |path| index(path, "../second.safetensors"), "lies outside it"),
        ("config.json", |path| cut(path, |len| len / 2), "config.json"),
        ("config.json", |path| fs::remove_file(path).unwrap(), "has no `config.json`"),
        ("vocab.txt", |path| fs::remove_file(path).unwrap(), "has no `tokenizer.json`"),
    ];
    for (file, damage, expected) in table {
        let project = Project::new();
        damage(&TinyModel::sentiment().save(project.path("model")).join(file));
        predict(&project).exits(3).says(expected);
    }
}

#[test]
fn a_model_with_more_to_it_than_its_weights_is_not_run_without_that() {
    for (file, package) in [("adapter_config.json", "peft"), ("model_head.pkl", "setfit")] {
        let project = Project::new();
        fs::write(TinyModel::sentiment().save(project.path("model")).join(file), "{}").unwrap();
        predict(&project).exits(3).says(&format!("transformers {package}`")).says(IN_PYTHON);
    }
}

#[test]
fn an_encoder_is_not_sent_to_a_back_end_that_embeds_nothing_or_run_without_its_adapter() {
    let (project, mut model) = (Project::new(), TinyModel::sentiment());
    fs::write(model.save(project.path("adapted")).join("adapter_config.json"), "{}").unwrap();
    model.config["model_type"] = json!("nomic_bert");
    model.save(project.path("other"));
    for (spec, cure) in
        [("zero-shot:adapted", "merge_and_unload"), ("zero-shot:other", "name a BERT")]
    {
        project
            .run(&["predict", "--model", spec, "--describe=a", "--describe=b", "good"])
            .exits(3)
            .says(cure);
    }
}

#[test]
fn a_pickle_with_anything_but_tensors_is_refused_and_not_run() {
    // What `torch.save` writes first: its mark, its version and a mapping about the machine.
    let start = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.M\xe9\x03.}.";
    for (pickle, expected) in [
        (&b"cos\nmkdir\nU\x03ran\x85R."[..], "holds `os.mkdir`"),
        (b"\x8c\x02os\x8c\x05mkdir\x93U\x03ran\x85R.", "holds `os.mkdir`"),
        (b"(U\x03ranios\nmkdir\n.", "holds the pickle code 0x69"),
        (b"}U\x05epochK\x03s.", "holds something else under `epoch`"),
        (b"].", "holds no mapping"),
        // As Python 2 saves a mapping.
        (
            b"ccollections\nOrderedDict\n]](U\x04stepK\x03ea\x85R.",
            "holds something else under `step`",
        ),
    ] {
        let project = Project::new();
        let folder = TinyModel::sentiment().save(project.path("model"));
        fs::remove_file(folder.join("model.safetensors")).unwrap();
        fs::write(folder.join("pytorch_model.bin"), [start, pickle, b"]."].concat()).unwrap();
        predict(&project).exits(3).says(expected);
        assert!(!project.path("ran").exists());
    }
}

#[test]
fn a_kernel_can_be_forced_and_an_unknown_one_is_refused() {
    let project = Project::new();
    TinyModel::sentiment().save(project.path("model"));
    let with = |kernel| {
        let mut command = project.command(&["predict", "--model", "model", "--jsonl", "good"]);
        Ran::of(command.env("CHECKLIST_KERNEL", kernel))
    };
    assert_eq!(with("portable").exits(0).json()["label"], "POSITIVE");
    with("abacus").exits(2).says("CHECKLIST_KERNEL is `abacus`").says("portable");
}

#[test]
fn verdicts_are_those_of_exact_with_any_number_of_threads() {
    let project = Project::with_suite(
        "name: S\nmodel: model\ntests:\n  - {name: t, capability: C, type: dir, samples: 20, \
         template: \"{city}\", perturb: typos, expect: {not_down: a}}\n",
    );
    TinyModel::random(&["a", "b"], 5).save(project.path("model"));
    let [exact, one, three] = [["--exact"], ["--threads=1"], ["--threads=3"]]
        .map(|[flag]| project.results(&["--no-cache", flag])["tests"][0]["cases"].take());
    assert_eq!(one, three);
    let verdicts = each(exact.as_array().unwrap(), "verdict");
    assert_eq!(each(one.as_array().unwrap(), "verdict"), verdicts);
    assert!(verdicts.contains(&"passed") && verdicts.contains(&"failed"), "{verdicts:?}");
}
