//! A checkpoint of transformers, computed by rust-bert's implementation of its architecture.

use rust_bert::pipelines::sequence_classification::SequenceClassificationOption as Architecture;
use rust_bert::{albert, bart, bert, distilbert, mobilebert, roberta};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tch::nn::VarStore;
use tch::{Device, Tensor};

use super::super::network::{Batch, Network, Parts, guarded};
use super::{hash_weights, numbers, tensors};
use crate::base::error::{Error, Result, quoted};
use crate::base::event::Watcher;
use crate::io::source::ModelFiles;
use crate::model::builtin::weight_files;
use crate::model::card::{Head, read_config};
use crate::model::engine::Checkpoint;
use crate::model::heads::{SequenceHead, check_usual_class};
use crate::model::runtime::classifier;
use crate::model::{Model, Settings};

type Build = fn(&VarStore, &Value) -> Result<Architecture, String>;

/// `config` is read as the constructor's own type of configuration.
macro_rules! architecture {
    ($variant:ident, $class:ty) => {
        |store, config| {
            let built = <$class>::new(store.root(), &with_defaults(config)?);
            built.map(Architecture::$variant).map_err(|error| error.to_string())
        }
    };
}

/// By `model_type`. Each is tested against transformers. rust-bert's DeBERTa fails that test, since
/// its relative attention differs, and so is left out.
const ARCHITECTURES: &[(&str, Build)] = &[
    ("albert", architecture!(Albert, albert::AlbertForSequenceClassification)),
    ("bart", architecture!(Bart, bart::BartForSequenceClassification)),
    ("bert", architecture!(Bert, bert::BertForSequenceClassification)),
    ("distilbert", architecture!(DistilBert, distilbert::DistilBertModelClassifier)),
    ("mobilebert", architecture!(MobileBert, mobilebert::MobileBertForSequenceClassification)),
    ("roberta", architecture!(Roberta, roberta::RobertaForSequenceClassification)),
    ("xlm-roberta", architecture!(XLMRoberta, roberta::RobertaForSequenceClassification)),
];

struct Bert {
    architecture: Architecture,
    device: Device,
    has_types: bool,
}

pub(super) fn load(
    files: &ModelFiles,
    device: Device,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Model>> {
    let mut config = read_config(files)?;
    if settings.task.has_spans() {
        return Err(Error::model(format!(
            "`torch:` runs `{}` only from TorchScript",
            settings.task.name()
        ))
        .with_help("name the checkpoint without `torch:`, or trace it with `torch.jit.trace`"));
    }
    SequenceHead::read(&config, files, settings)?;
    let head = Head::any(&config, &files.to_string(), false)?;
    config["id2label"] =
        head.labels.iter().enumerate().map(|(id, label)| (id.to_string(), &**label)).collect();
    let kind = config["model_type"].as_str().unwrap_or("unknown");
    let Some((_, build)) = ARCHITECTURES.iter().find(|(name, _)| *name == kind) else {
        let known = quoted(ARCHITECTURES.iter().map(|(name, _)| name));
        return Err(Error::model(format!("`torch:` has no `{kind}` architecture, only {known}"))
            .with_help("trace the model to TorchScript, export it to ONNX, or use `python:FILE.py:FUNCTION`"));
    };
    check_usual_class(&config, &files.to_string(), settings.task)?;
    let paths = weight_files(files)?;
    let (checkpoint, store) = (Checkpoint::open(&paths)?, VarStore::new(device));
    let architecture = guarded(|| {
        let architecture = build(&store, &config)?;
        fill(&store, &checkpoint, &files.to_string()).map(|()| architecture)
    });
    let architecture =
        architecture.map_err(|cause| Error::model(format!("cannot load `{files}`: {cause}")))?;
    let has_types = config["type_vocab_size"].as_u64().is_some_and(|types| types > 1);
    let parts = Parts { files, config: &config, settings, watcher };
    classifier::load(
        Bert { architecture, device, has_types },
        hash_weights(&paths, device)?,
        &parts,
    )
}

/// rust-bert requires fields that newer releases of transformers no longer write.
pub(crate) fn with_defaults<C: Default + Serialize + DeserializeOwned>(
    config: &Value,
) -> Result<C, String> {
    let mut merged = serde_json::to_value(C::default()).map_err(|error| error.to_string())?;
    let given = config.as_object().into_iter().flatten();
    for (name, value) in given.filter(|(name, value)| !value.is_null() && *name != "label2id") {
        merged[name] = value.clone();
    }
    serde_json::from_value(merged)
        .map_err(|error| format!("its `config.json` is not supported: {error}"))
}

/// Copies the checkpoint into the network's variables, as f32. None may keep its random start.
fn fill(store: &VarStore, checkpoint: &Checkpoint, model: &str) -> Result<(), String> {
    let mut unfilled = store.variables();
    for stored in checkpoint.names() {
        let name = stored
            .replace("LayerNorm.gamma", "LayerNorm.weight")
            .replace("LayerNorm.beta", "LayerNorm.bias");
        let Some(mut variable) = unfilled.remove(&name) else { continue };
        let (shape, values) =
            checkpoint.read(stored, model).map_err(|error| error.message().to_owned())?;
        let wanted = variable.size();
        if !shape.iter().map(|&size| size as i64).eq(wanted.iter().copied()) {
            return Err(format!("`{name}` has the shape {shape:?}, not {wanted:?}"));
        }
        let weights = Tensor::from_slice(&values).view(&wanted[..]);
        tch::no_grad(|| variable.f_copy_(&weights)).map_err(|error| error.to_string())?;
    }
    unfilled.keys().min().map_or(Ok(()), |name| Err(format!("its weights lack `{name}`")))
}

impl Network for Bert {
    fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String> {
        let [ids, mask, types] = tensors(batch, self.device);
        let types = self.has_types.then_some(&types);
        numbers(&tch::no_grad(|| match &self.architecture {
            // rust-bert's dispatcher drops this architecture's token types.
            Architecture::MobileBert(model) => {
                let output = model.forward_t(Some(&ids), types, None, None, Some(&mask), false);
                output.expect("ids are given, and no embeddings").logits
            }
            other => other.forward_t(Some(&ids), Some(&mask), types, None, None, false),
        }))
    }

    fn has_sigmoid(&self) -> Option<bool> {
        Some(false)
    }
}
