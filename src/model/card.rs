//! What a transformer's `config.json` says of its labels, and how its logits become an output.

use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::base::error::{Error, Result};
use crate::base::output::Output;
use crate::io::source::ModelFiles;
use crate::io::source::limits::{self, Limit};

/// A model's `config.json`.
pub(crate) fn read_config(files: &ModelFiles) -> Result<Value> {
    let path = files.require("config.json")?;
    parse_json::<Map<_, _>>(&path, &read_file(&path)?).map(Value::Object)
}

/// A JSON file that the model may lack.
pub(super) fn read_optional<T: DeserializeOwned>(
    files: &ModelFiles,
    name: &str,
) -> Result<Option<T>> {
    files.get(name)?.map(|path| parse_json(&path, &read_file(&path)?)).transpose()
}

/// One of a model's text files, without a byte order mark.
pub(super) fn read_file(path: &Path) -> Result<String> {
    check_size(path, limits::MODEL_TEXT)?;
    let text = std::fs::read_to_string(path).map_err(|error| damaged(path, error))?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// Fails if one of a model's files is too large to read. One that is unreadable fails when read.
pub(super) fn check_size(path: &Path, limit: Limit) -> Result<()> {
    let bytes = path.metadata().map_or(0, |metadata| metadata.len());
    limit.check(bytes, format_args!("cannot read `{}`: it is larger", path.display()))
}

pub(super) fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| damaged(path, error))
}

pub(super) fn damaged(path: &Path, why: impl Display) -> Error {
    Error::model(format!("cannot read `{}`: {why}", path.display()))
        .with_help("delete it, and download or save the model again")
}

/// The outputs of a sequence classifier.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Head {
    /// In the order of the logits.
    pub labels: Vec<String>,
    pub multi_label: bool,
}

impl Head {
    /// Reads the config of the model called `name`. Fails if that is not a classifier's.
    /// `multi_label` is the user's word, which a config often lacks.
    pub fn read(config: &Value, name: &str, multi_label: bool) -> Result<Head> {
        let head = Head::any(config, name, multi_label)?;
        if config["problem_type"] == "regression" || (head.labels.len() == 1 && !head.multi_label) {
            return Err(Head::refusal_of_score(name));
        }
        Ok(head)
    }

    /// The same, whatever the outputs are for.
    pub(super) fn any(config: &Value, name: &str, multi_label: bool) -> Result<Head> {
        let invalid = |what: String| {
            Error::model(format!("the `config.json` of `{name}` is invalid: {what}"))
                .with_help(r#"name each output once, as in "id2label": {"0": "no", "1": "yes"}"#)
        };
        let labels: Vec<String> = match &config["id2label"] {
            Value::Object(names) => (0..names.len())
                .map(|id| match names.get(&id.to_string()) {
                    Some(Value::String(label)) => Ok(label.clone()),
                    Some(label @ (Value::Number(_) | Value::Bool(_))) => Ok(label.to_string()),
                    _ => Err(invalid(format!("`id2label` has no label for output {id}"))),
                })
                .collect::<Result<_>>()?,
            Value::Null => {
                let count = config["num_labels"].as_u64().or(config["_num_labels"].as_u64());
                let count = count.unwrap_or(2);
                limits::LABELS
                    .check(count, format_args!("the `config.json` of `{name}` states more"))?;
                (0..count).map(|id| format!("LABEL_{id}")).collect()
            }
            _ => return Err(invalid("`id2label` is not a mapping".to_owned())),
        };
        if let Some(label) = labels.iter().duplicates().next() {
            return Err(invalid(format!("`id2label` has `{label}` twice")));
        }
        if labels.is_empty() {
            return Err(invalid("it has no labels".to_owned()));
        }
        let multi_label = multi_label || config["problem_type"] == "multi_label_classification";
        Ok(Head { labels, multi_label })
    }

    pub(super) fn refusal_of_score(name: &str) -> Error {
        Error::model(format!("`{name}` has a regression head: it gives a score, not classes")).with_help(
            "test it under `task: score`; if its one output is the logit of a class, pass `--activation sigmoid`")
    }

    /// The softmax of `logits`, or the sigmoid of each if the head is multi-label.
    pub fn output(&self, logits: &[f32]) -> Result<Output> {
        if logits.len() != self.labels.len() {
            let (logits, labels) = (logits.len(), self.labels.len());
            return Err(Error::model(format!(
                "the model gave {logits} logits for {labels} labels"
            )));
        }
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::model("the model gave a logit that is not a finite number")
                .with_help("its weights are damaged, or its training diverged"));
        }
        let logits = logits.iter().copied().map(f64::from);
        let probabilities = if self.multi_label {
            logits.map(|logit| 1.0 / (1.0 + (-logit).exp())).collect()
        } else {
            let top = logits.clone().fold(f64::MIN, f64::max);
            let weights = logits.map(|logit| (logit - top).exp());
            let total: f64 = weights.clone().sum();
            weights.map(|weight| weight / total).collect()
        };
        Ok(Output::probabilities(&self.labels, probabilities))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn labels_are_in_the_order_of_their_ids_whatever_the_order_of_the_file() {
        for (config, expected) in [
            (json!({"id2label": {"1": "yes", "0": "no"}}), vec!["no", "yes"]),
            (json!({"id2label": {"0": 1, "1": 5}}), vec!["1", "5"]),
            (json!({}), vec!["LABEL_0", "LABEL_1"]),
            (json!({"num_labels": 3}), vec!["LABEL_0", "LABEL_1", "LABEL_2"]),
        ] {
            assert_eq!(Head::read(&config, "m", false).unwrap().labels, expected);
        }
    }

    #[test]
    fn a_config_that_is_not_a_classifiers_is_refused() {
        for (config, expected) in [
            (json!({"id2label": {"0": "score"}}), "regression head"),
            (json!({"problem_type": "regression"}), "regression head"),
            (json!({"id2label": {"0": "a", "2": "b"}}), "no label for output 1"),
            (json!({"id2label": {"0": "a", "1": "a"}}), "`a` twice"),
            (json!({"id2label": {}}), "no labels"),
        ] {
            assert!(
                Head::read(&config, "m", false).unwrap_err().message().contains(expected),
                "{config}"
            );
        }
    }

    #[test]
    fn logits_become_a_softmax_or_sigmoids() {
        let labels = vec!["a".to_owned(), "b".to_owned()];
        for (multi_label, logits, expected) in [
            (false, [0.0, 3f32.ln()], [0.25, 0.75]),
            (false, [1e30, -1e30], [1.0, 0.0]),
            (true, [0.0, 3f32.ln()], [0.5, 0.75]),
        ] {
            let head = Head { labels: labels.clone(), multi_label };
            let Ok(Output::Classes(classes)) = head.output(&logits) else { panic!("no classes") };
            for (found, expected) in classes.probabilities.unwrap().iter().zip(expected) {
                assert!((found - expected).abs() < 1e-7, "{logits:?}");
            }
            assert!(head.output(&[f32::NAN, 0.0]).is_err());
        }
    }
}
