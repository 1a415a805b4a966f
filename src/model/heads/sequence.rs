//! The head of a whole sequence: classes, or one output.

use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::output::Output;
use crate::base::task::Task;
use crate::io::source::ModelFiles;
use crate::model::card::{Head, read_optional};
use crate::model::options::Activation;
use crate::model::{ModelInfo, Settings};

#[derive(Clone, Debug)]
pub(in crate::model) struct SequenceHead {
    pub classes: Head,
    single: Option<Single>,
}

/// What the one output of a head is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Single {
    Score,
    /// A score, after a sigmoid.
    Probability,
    /// The logit of the second of two classes.
    Binary,
}

/// What sentence-transformers has saved beside a cross-encoder's config, or null for another model.
fn cross_encoder(files: &ModelFiles) -> Result<Value> {
    let options: Value =
        read_optional(files, "config_sentence_transformers.json")?.unwrap_or_default();
    if options["model_type"] != "CrossEncoder" {
        return Ok(Value::Null);
    }
    let prompt =
        options["default_prompt_name"].as_str().and_then(|name| options["prompts"][name].as_str());
    if prompt.is_some_and(|prompt| !prompt.is_empty()) {
        return Err(Error::model(format!(
            "`{files}` is a cross-encoder with a default prompt, which would be left out"
        ))
        .with_help(
            "call `CrossEncoder.predict` in a function, and name that as `python:FILE.py:FUNCTION`",
        ));
    }
    Ok(options)
}

/// The class of the activation that sentence-transformers has saved, in the place of any of its versions.
fn saved_activation<'a>(config: &'a Value, cross_encoder: &'a Value) -> Option<&'a str> {
    let keys = [
        &cross_encoder["activation_fn"],
        &config["sentence_transformers"]["activation_fn"],
        &config["sbert_ce_default_activation_function"],
    ];
    keys.into_iter().find_map(Value::as_str)?.rsplit('.').next()
}

/// The activation of a single output.
fn stated(config: &Value, saved: Option<&str>, name: &str) -> Result<Option<Activation>> {
    match saved {
        Some("Sigmoid") => Ok(Some(Activation::Sigmoid)),
        Some("Identity") => Ok(Some(Activation::None)),
        Some(other) => Err(Error::model(format!(
            "`{name}` ends in a `{other}`, which is not built in"
        ))
        .with_help(
            "pass `--activation none` for the output before it, or use `python:FILE.py:FUNCTION`",
        )),
        None if config["problem_type"] == "multi_label_classification" => {
            Ok(Some(Activation::Sigmoid))
        }
        None => Ok(None),
    }
}

impl SequenceHead {
    /// That of the model in `files`, for the task of `settings`.
    pub fn read(config: &Value, files: &ModelFiles, settings: &Settings) -> Result<SequenceHead> {
        let (name, cross_encoder) = (&files.to_string(), cross_encoder(files)?);
        let any = Head::any(config, name, settings.options.multi_label)?;
        let (is_single, saved) = (any.labels.len() == 1, saved_activation(config, &cross_encoder));
        if !is_single && config["problem_type"] == "regression" {
            let count = any.labels.len();
            return Err(Error::model(format!(
                "`{name}` gives {count} scores, and a test reads one"
            ))
            .with_help(
                "pick one in a function, and test `python:FILE.py:FUNCTION` under `task: score`",
            ));
        }
        if settings.task != Task::Score && (!is_single || any.multi_label) {
            // A model that transformers then trained has a `problem_type`, and may have kept its base's sigmoid.
            let has_sigmoids = saved == Some("Sigmoid") && config["problem_type"].is_null();
            let classes = Head::read(config, name, any.multi_label || has_sigmoids)?;
            return Ok(SequenceHead { classes, single: None });
        }
        if !is_single {
            return Err(Error::model(format!(
                "`{name}` has {} outputs, and a score is one",
                any.labels.len()
            ))
            .with_help(
                "name a model with one output, or test this one under `task: classification`",
            ));
        }
        let activation = settings
            .options
            .activation
            .map_or_else(|| stated(config, saved, name), |it| Ok(Some(it)))?;
        let (single, labels) = match (settings.task, activation == Some(Activation::Sigmoid)) {
            (Task::Score, false) => (Single::Score, Vec::new()),
            (Task::Score, true) => (Single::Probability, Vec::new()),
            (_, true) => (Single::Binary, vec!["LABEL_0".to_owned(), "LABEL_1".to_owned()]),
            (_, false) => return Err(Head::refusal_of_score(name)),
        };
        Ok(SequenceHead { classes: Head { labels, multi_label: false }, single: Some(single) })
    }

    /// How many logits it reads.
    pub fn outputs(&self) -> usize {
        self.single.map_or(self.classes.labels.len(), |_| 1)
    }

    /// Whether each logit counts by itself, and not against the others.
    pub fn is_absolute(&self) -> bool {
        self.classes.multi_label || self.single.is_some()
    }

    /// Whether it puts each logit through a sigmoid.
    pub fn has_sigmoid(&self) -> bool {
        self.is_absolute() && self.single != Some(Single::Score)
    }

    /// Of a model whose files hash to `fingerprint`.
    pub fn info(&self, spec: &str, fingerprint: Option<&str>) -> ModelInfo {
        let with_head = |own: &str| match self.single {
            Some(single) => {
                blake3::hash(format!("{own} {single:?}").as_bytes()).to_hex()[..32].to_owned()
            }
            None => own[..32].to_owned(),
        };
        ModelInfo {
            fingerprint: fingerprint.map(with_head),
            multi_label: self.classes.multi_label,
            ..ModelInfo::new(spec, &self.classes.labels)
        }
    }

    /// The [`logit_error`](crate::Answer::logit_error) of an answer whose logits may be off by `error`.
    pub fn error(&self, error: f64) -> f64 {
        // A sigmoid is nowhere steeper than this.
        if self.single == Some(Single::Probability) { error / 4.0 } else { error }
    }

    pub fn output(&self, logits: &[f32]) -> Result<Output> {
        match (self.single, logits) {
            (Some(Single::Score), &[logit]) => Ok(Output::Number(logit.into())),
            (Some(Single::Probability), &[logit]) => {
                Ok(Output::Number(1.0 / (1.0 + f64::from(-logit).exp())))
            }
            (Some(Single::Binary), &[logit]) => self.classes.output(&[0.0, logit]),
            _ => self.classes.output(logits),
        }
    }
}
