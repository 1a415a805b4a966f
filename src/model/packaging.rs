//! Models that are more than a network of transformers, and what runs those that the engine cannot.

use std::fmt::Display;

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::task::Task;
use crate::io::source::ModelFiles;

pub(super) const ADAPTER: &str = "adapter_config.json";
const IN_PYTHON: &str = "run it in your Python";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Packaging {
    Plain,
    /// PEFT's changes to another model.
    Adapter,
    /// A sentence encoder, and a head in a pickle.
    SetFit,
}

impl Packaging {
    pub fn of(files: &ModelFiles) -> Result<Packaging> {
        Ok(if has_adapter(files)? {
            Packaging::Adapter
        } else if files.get("model_head.pkl")?.is_some() {
            Packaging::SetFit
        } else {
            Packaging::Plain
        })
    }

    /// Fails unless the weights of `files` are all of the model that `task` needs.
    pub fn check_plain(files: &ModelFiles, task: Task) -> Result<()> {
        let (why, package) = match Packaging::of(files)? {
            Packaging::Plain => return Ok(()),
            // Its encoder scores by similarity.
            Packaging::SetFit if task == Task::Score => return Ok(()),
            Packaging::Adapter => ("it is a PEFT adapter", " peft"),
            Packaging::SetFit => {
                ("it is a SetFit model, whose head is a pickle, which can run code", " setfit")
            }
        };
        let name = files.to_string();
        Err(beyond_the_engine(&name, why).with_help(in_python(&name, package)))
    }
}

/// Says why the model called `name` is not for the built-in engine, and what does run it.
pub(super) fn beyond_the_engine(name: &str, why: impl Display) -> Error {
    Error::model(format!("the built-in engine cannot run `{name}`: {why}"))
        .with_help(in_python(name, ""))
}

/// How to run the model called `name` with `transformers:`, for which it needs these further `packages`.
pub(super) fn in_python(name: &str, packages: &str) -> String {
    let spec = format!("transformers:{}", name.strip_prefix("hf:").unwrap_or(name));
    let spec = shlex::try_quote(&spec).unwrap_or_default();
    format!("{IN_PYTHON}: `pip install torch transformers{packages}`, then pass `--model {spec}`")
}

/// `error`, for a model in a part that `transformers:` cannot play, such as an encoder's.
pub(super) fn on_the_engine_alone(error: Error) -> Error {
    if !error.help().is_some_and(|help| help.contains(IN_PYTHON)) {
        return error;
    }
    error.with_help(
        "only the engine serves here: name a BERT, RoBERTa, ModernBERT, DeBERTa, MPNet, ELECTRA or ALBERT with a `tokenizer.json`",
    )
}

/// Whether the weights of `files` are not yet the model's.
pub(super) fn has_adapter(files: &ModelFiles) -> Result<bool> {
    Ok(files.get(ADAPTER)?.is_some())
}
