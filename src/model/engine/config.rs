//! A model's `config.json` → the sizes and options of its encoder.

use serde_json::Value;

use super::kernel::Activation;
use crate::base::error::{Error, Result};
use crate::io::source::limits::{self, Limit};
use crate::model::packaging::beyond_the_engine;

/// The shape of an encoder.
#[derive(Clone)]
pub(crate) struct Config {
    /// Goes before the names of the encoder's tensors, in a model with a head.
    pub(super) prefix: &'static str,
    /// The name of the word embeddings.
    pub(super) words: &'static str,
    pub width: usize,
    /// Of the tables of words, positions and types.
    pub(super) embedding_width: usize,
    pub(super) inner_width: usize,
    pub(super) heads: usize,
    pub(super) layers: usize,
    pub(super) vocabulary: usize,
    pub(super) positions: usize,
    pub(super) types: usize,
    /// RoBERTa gives this token the position of the same number, and counts the others on from it.
    pub(super) padding_id: Option<u32>,
    pub(super) epsilon: f32,
    pub(super) activation: Activation,
    /// How many products add up to an attention score. The sum is divided by the root of that too.
    pub(super) score_terms: usize,
    /// Whether each block's input is normalised, and not the sum of its output and the residual.
    pub(super) norms_first: bool,
    /// Whether a classifier reads the mean of the tokens, and not the first.
    pub(super) classifies_mean: bool,
}

/// The `config.json` of the model called `name`. An absent key has the default of transformers.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub json: &'a Value,
    pub name: &'a str,
}

impl Config {
    /// The rows of the table of positions, or what stands for them in a model that has none.
    pub fn positions(&self) -> usize {
        self.positions
    }

    /// The most tokens for which there are positions.
    pub(super) fn max_tokens(&self) -> usize {
        self.positions.saturating_sub(self.padding_id.map_or(0, |id| id as usize + 1))
    }

    pub(super) fn head_width(&self) -> usize {
        self.width / self.heads
    }

    /// What the products of queries and keys are multiplied by.
    pub(super) fn score_scale(&self) -> f32 {
        ((self.head_width() * self.score_terms) as f32).sqrt().recip()
    }
}

impl<'a> Keys<'a> {
    pub fn lacks(self, what: impl std::fmt::Display) -> Error {
        beyond_the_engine(self.name, what)
    }

    pub fn invalid(self, what: impl std::fmt::Display) -> Error {
        Error::model(format!("the `config.json` of `{}` is invalid: {what}", self.name))
            .with_help("use the file that `save_pretrained` wrote with these weights")
    }

    /// A number above 0.
    pub fn size(self, key: &str, default: usize) -> Result<usize> {
        self.number(key, 1, limits::MODEL_SIZE, default)
    }

    /// A number that may be 0.
    pub fn count(self, key: &str, default: usize) -> Result<usize> {
        self.number(key, 0, limits::MODEL_SIZE, default)
    }

    pub fn layers(self, key: &str, default: usize) -> Result<usize> {
        self.number(key, 1, limits::LAYERS, default)
    }

    /// A size, unless it is absent or below 1, which turns its feature off.
    pub fn size_if_any(self, key: &str) -> Result<Option<usize>> {
        let is_off = self.json[key].as_i64().is_some_and(|size| size < 1);
        (!is_off && !self.json[key].is_null()).then(|| self.size(key, 0)).transpose()
    }

    fn number(self, key: &str, least: u64, limit: Limit, default: usize) -> Result<usize> {
        let value = &self.json[key];
        if value.is_null() {
            return Ok(default);
        }
        let size = value.as_u64().filter(|&size| size >= least);
        let size = size.ok_or_else(|| self.invalid(format!("`{key}` is {value}")))?;
        let name = self.name;
        let problem =
            format_args!("the `config.json` of `{name}` is invalid: `{key}` is {size}, more");
        limit.check(size, problem).map(|()| size as usize)
    }

    /// As in Python, a number is true unless it is 0.
    pub fn flag(self, key: &str, default: bool) -> bool {
        let value = &self.json[key];
        value.as_bool().or(value.as_i64().map(|number| number != 0)).unwrap_or(default)
    }

    pub fn text(self, key: &str, default: &'a str) -> &'a str {
        self.json[key].as_str().unwrap_or(default)
    }

    pub fn real(self, key: &str, default: f64) -> f32 {
        self.json[key].as_f64().unwrap_or(default) as f32
    }

    pub fn activation(self, key: &str, default: &'a str) -> Result<Activation> {
        Ok(match self.text(key, default) {
            "gelu" | "gelu_python" => Activation::Gelu,
            "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Activation::GeluTanh,
            "relu" => Activation::Relu,
            "silu" | "swish" => Activation::Silu,
            "tanh" => Activation::Tanh,
            other => return Err(self.lacks(format!("its activation is `{other}`"))),
        })
    }
}
