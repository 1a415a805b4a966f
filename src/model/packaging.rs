//! Models that are more than a network of transformers, and what runs those that the engine cannot.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::card::{read_config, read_optional};
use crate::base::error::{Error, Result};
use crate::base::task::Task;
use crate::io::source::ModelFiles;

const ADAPTER: &str = "adapter_config.json";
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
            Packaging::Plain => {
                return check_not_a_writer(&read_config(files)?, &files.to_string(), task);
            }
            // Its encoder scores by cosine.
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

/// Fails if the model called `name` was saved to continue texts, and so has no head for `task`.
pub(super) fn check_not_a_writer(config: &Value, name: &str, task: Task) -> Result<()> {
    let class = config["architectures"][0].as_str().unwrap_or_default();
    if !class.ends_with("LMHeadModel") && !class.ends_with("ForCausalLM") {
        return Ok(());
    }
    let (task, how) = (task.name(), in_python(name, ""));
    Err(Error::model(format!(
        "`{name}` is a `{class}`, which writes text, and the task is `{task}`"
    ))
    .with_help(format!("name a model for `{task}`; or, under the task `generation`, {how}")))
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

/// The task for which the adapter in `files` was trained, if there is one that says.
pub(super) fn task_of_adapter(files: &ModelFiles) -> Result<Option<Task>> {
    let options: Value = read_optional(files, ADAPTER)?.unwrap_or_default();
    Ok(match options["task_type"].as_str() {
        Some("SEQ_CLS") => Some(Task::Classification),
        Some("TOKEN_CLS") => Some(Task::Ner),
        Some("QUESTION_ANS") => Some(Task::Qa),
        Some("CAUSAL_LM" | "SEQ_2_SEQ_LM") => Some(Task::Generation),
        _ => None,
    })
}

/// Fails if `files` hold an adapter for another task, whose head may well have the right shape.
pub(super) fn check_adapter(files: &ModelFiles, task: Task) -> Result<()> {
    match task_of_adapter(files)? {
        Some(own) if own != task && (own, task) != (Task::Classification, Task::Score) => {
            let [own, task] = [own, task].map(Task::name);
            Err(Error::model(format!(
                "`{files}` is an adapter for `{own}`, and the task is `{task}`"
            ))
            .with_help(format!(
                "name a model for `{task}`, or test this one under the task `{own}`"
            )))
        }
        _ => Ok(()),
    }
}
