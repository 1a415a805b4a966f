//! What a model was saved as, and whether that serves a task.

use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::task::Task;
use crate::io::source::ModelFiles;
use crate::model::card::read_optional;
use crate::model::packaging::{ADAPTER, in_python};

/// How the names of transformers' classes end.
const HEADS: [(&str, Task); 3] = [
    ("ForQuestionAnswering", Task::Qa),
    ("ForTokenClassification", Task::Ner),
    ("ForSequenceClassification", Task::Classification),
];
const WRITERS: &[&str] = &["LMHeadModel", "ForCausalLM", "ForConditionalGeneration"];
/// A head for multiple choice has the same tensor names as a classifier's, and means otherwise.
const OTHERS: &[&str] =
    &["Model", "ForMaskedLM", "ForPreTraining", "ForNextSentencePrediction", "ForMultipleChoice"];

fn class(config: &Value) -> &str {
    config["architectures"][0].as_str().unwrap_or_default()
}

/// Nothing, if it names no head that serves a task.
pub(in crate::model) fn task_of(config: &Value) -> Option<Task> {
    let outputs = config["id2label"]
        .as_object()
        .map(|all| all.len() as u64)
        .or(config["num_labels"].as_u64());
    let is_score = outputs == Some(1) && config["problem_type"] != "multi_label_classification";
    let (_, task) = HEADS.into_iter().find(|(ending, _)| class(config).ends_with(ending))?;
    Some(if task == Task::Classification && is_score { Task::Score } else { task })
}

/// The task for which the adapter in `files` was trained, if there is one that says.
pub(in crate::model) fn task_of_adapter(files: &ModelFiles) -> Result<Option<Task>> {
    let options: Value = read_optional(files, ADAPTER)?.unwrap_or_default();
    Ok(match options["task_type"].as_str() {
        Some("SEQ_CLS") => Some(Task::Classification),
        Some("TOKEN_CLS") => Some(Task::Ner),
        Some("QUESTION_ANS") => Some(Task::Qa),
        Some("CAUSAL_LM" | "SEQ_2_SEQ_LM") => Some(Task::Generation),
        _ => None,
    })
}

fn for_another_task(name: &str, what: &str, [own, task]: [Task; 2]) -> Error {
    let [own, task] = [own, task].map(Task::name);
    Error::model(format!("`{name}` is {what}, which serves `{own}`, and the task is `{task}`"))
        .with_help(format!(
            "name a model for `{task}`, or write `task: {own}` at the top of the suite"
        ))
}

/// Fails if the model called `name` has the head of another task. One output may serve two.
/// That is all that can be told of an export, whose config may be that of the model it was built on.
pub(in crate::model) fn check_task(config: &Value, name: &str, task: Task) -> Result<()> {
    match task_of(config) {
        Some(own) if own != task && (own, task) != (Task::Score, Task::Classification) => {
            Err(for_another_task(name, &format!("a `{}`", class(config)), [own, task]))
        }
        _ => Ok(()),
    }
}

/// The same for a checkpoint, which may also be one that writes.
pub(in crate::model) fn check_checkpoint(config: &Value, name: &str, task: Task) -> Result<()> {
    let class = class(config);
    if task.writes() || !WRITERS.iter().any(|ending| class.ends_with(ending)) {
        return check_task(config, name, task);
    }
    let (task, how) = (task.name(), in_python(name, ""));
    Err(Error::model(format!(
        "`{name}` is a `{class}`, which writes text, and the task is `{task}`"
    ))
    .with_help(format!("name a model for `{task}`; or, under the task `generation`, {how}")))
}

/// The same for an adapter, whose head may well have the right shape.
pub(in crate::model) fn check_adapter(files: &ModelFiles, task: Task) -> Result<()> {
    match task_of_adapter(files)? {
        Some(own) if own != task && (own, task) != (Task::Classification, Task::Score) => {
            Err(for_another_task(&files.to_string(), "an adapter", [own, task]))
        }
        _ => Ok(()),
    }
}

/// For a back end that computes the head of transformers' own class. Another class may hold the same
/// tensors, and pool or decode otherwise.
pub(in crate::model) fn check_usual_class(config: &Value, name: &str, task: Task) -> Result<()> {
    let class = class(config);
    let plain = |name: &str| {
        let name = name.to_lowercase().replace('-', "").replace("camembert", "roberta");
        ["fsdp", "tf", "flax", "xlm"]
            .iter()
            .fold(name, |name, it| name.trim_start_matches(it).to_owned())
    };
    let mut stems = HEADS.iter().filter_map(|(ending, _)| class.strip_suffix(ending));
    let kind = config["model_type"].as_str().unwrap_or_default();
    if class.is_empty() || stems.any(|stem| stem == "AutoModel" || plain(stem) == plain(kind)) {
        return Ok(());
    }
    if !OTHERS.iter().any(|ending| class.ends_with(ending)) {
        return Err(Error::model(format!(
            "`{name}` is a `{class}`, a custom class whose computation is not in its files"
        ))
        .with_help(
            "call it from a function, and name that as `python:FILE.py:FUNCTION`; or, if it changes \
             only the loss, name the class that it extends under `architectures` in `config.json`",
        ));
    }
    let (head, help) = match task.has_spans() {
        true => (format!("head for `{}`", task.name()), "that task"),
        false => (
            "classifier head".to_owned(),
            "sequence classification; a sentence encoder can be used as `zero-shot:MODEL`",
        ),
    };
    Err(Error::model(format!("`{name}` has no {head}: it is a `{class}`"))
        .with_help(format!("name a model that was fine-tuned for {help}")))
}
