//! A model's `config.json` → its family, which can then find its tensors.

use serde_json::Value;

use super::checkpoint::Checkpoint;
use super::config::{Config, Keys};
use super::family::{FAMILIES, Family};
use super::finder::Finder;
use super::layout::{Layout, Purpose, Step};
use crate::base::error::{Error, Result};

/// All that is known of a model before its weights are.
pub(crate) struct Architecture {
    family: &'static Family,
    pub config: Config,
    /// Its `config.json`.
    pub json: Value,
    name: String,
}

impl Architecture {
    /// Reads the config of the model called `name`. Fails on any option that the engine lacks.
    pub fn read(json: &Value, name: &str) -> Result<Architecture> {
        let keys = Keys { json, name };
        let kind = json["model_type"].as_str();
        let kind = kind.ok_or_else(|| keys.invalid("it has no `model_type`"))?;
        // Such a model may share a name with one of ours, and compute something else.
        let mut classes = json["auto_map"].as_object().into_iter().flat_map(|map| map.keys());
        if classes.any(|class| class.starts_with("AutoModel")) {
            let refusal = keys.lacks("it brings its own Python code (`auto_map`)");
            let usual = refusal.help().unwrap_or_default();
            let help = format!(
                "{usual} with `--parameter trust_remote_code=true`, if you trust that code"
            );
            return Err(refusal.with_help(help));
        }
        let family = FAMILIES.iter().find(|family| family.model_types.contains(&kind));
        let family = family.ok_or_else(|| keys.lacks(format!("its architecture is `{kind}`")))?;
        if json["is_decoder"] == true || json["is_causal"] == true {
            return Err(keys.lacks("it is a decoder"));
        }
        let config = (family.config)(keys)?;
        if !config.width.is_multiple_of(config.heads) {
            let Config { heads, width, .. } = config;
            return Err(keys.invalid(format!("{heads} heads do not divide a width of {width}")));
        }
        if config.max_tokens() == 0 {
            return Err(keys.invalid("`max_position_embeddings` leaves no position"));
        }
        Ok(Architecture { family, config, json: json.clone(), name: name.to_owned() })
    }

    pub(super) fn encoder(&self, checkpoint: &Checkpoint) -> Result<Layout> {
        let finder = self.finder(checkpoint, None);
        // Weights of another width are best told by their first tensor.
        finder.words()?;
        (self.family.encoder)(&finder.encoder())
    }

    /// The steps of the model's head. The last is linear.
    pub(super) fn head(&self, checkpoint: &Checkpoint, purpose: Purpose) -> Result<Vec<Step>> {
        let name = &self.name;
        let absence = match purpose {
            Purpose::Labels(_) => {
                Some(Error::model(format!("`{name}` has no classifier head")).with_help(
                    "name a model that was fine-tuned for sequence classification; \
                     a sentence encoder can be used as `zero-shot:MODEL`",
                ))
            }
            Purpose::Words => {
                Some(Error::model(format!("`{name}` is not a masked language model")).with_help(
                    "name one that has not been fine-tuned, such as `hf:FacebookAI/roberta-base`",
                ))
            }
            Purpose::Tags(_) | Purpose::Answers => None,
        };
        (self.family.head)(&self.finder(checkpoint, absence), purpose)
    }

    fn finder<'a>(&'a self, checkpoint: &'a Checkpoint, absence: Option<Error>) -> Finder<'a> {
        Finder::new(checkpoint, &self.config, Keys { json: &self.json, name: &self.name }, absence)
    }
}
