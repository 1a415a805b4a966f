//! Finds an encoder's tensors in a checkpoint and checks their shapes, without reading them.

use super::checkpoint::{Checkpoint, Tensor};
use super::config::{Config, Family};
use super::kernel::Activation;
use crate::base::error::{Error, Result};

/// What is computed for a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Readout {
    /// One logit for each label, from the first token.
    Classify { labels: usize },
    /// The mean of the last layer over the tokens.
    MeanOfTokens,
    /// The last layer at the first token.
    FirstToken,
    /// The last layer at every token, end to end.
    EveryToken,
}

/// A linear layer, or a layer norm.
pub(super) struct Affine {
    pub weight: Tensor,
    pub bias: Tensor,
}

pub(super) struct LayerLayout {
    pub query: Affine,
    pub key: Affine,
    pub value: Affine,
    pub output: Affine,
    pub attention_norm: Affine,
    pub up: Affine,
    pub down: Affine,
    pub final_norm: Affine,
}

pub(super) struct HeadLayout {
    pub dense: Affine,
    pub activation: Activation,
    pub classifier: Affine,
}

pub(super) struct Layout {
    pub words: Tensor,
    pub positions: Tensor,
    pub types: Option<Tensor>,
    pub norm: Affine,
    pub layers: Vec<LayerLayout>,
    pub head: Option<HeadLayout>,
}

impl Layout {
    pub fn find(
        checkpoint: &Checkpoint,
        config: &Config,
        readout: Readout,
        name: &str,
    ) -> Result<Layout> {
        let own = match config.family {
            Family::Bert => "bert.",
            Family::DistilBert => "distilbert.",
            Family::Roberta => "roberta.",
        };
        // An encoder saved without a head has no prefix.
        let bare = checkpoint.get("embeddings.word_embeddings.weight").is_some();
        let finder = Finder { checkpoint, config, name, prefix: if bare { "" } else { own } };
        let table = |kind: &str, rows: usize| {
            let name = format!("{}embeddings.{kind}_embeddings.weight", finder.prefix);
            finder.tensor(&name, &[rows, config.width])
        };
        Ok(Layout {
            words: table("word", config.vocabulary)?,
            positions: table("position", config.positions)?,
            types: (config.types > 0).then(|| table("token_type", config.types)).transpose()?,
            norm: finder.norm(&format!("{}embeddings.LayerNorm", finder.prefix))?,
            layers: (0..config.layers).map(|index| finder.layer(index)).collect::<Result<_>>()?,
            head: match readout {
                Readout::Classify { labels } => Some(finder.head(labels)?),
                Readout::MeanOfTokens | Readout::FirstToken | Readout::EveryToken => None,
            },
        })
    }
}

pub(super) struct Finder<'a> {
    pub checkpoint: &'a Checkpoint,
    pub config: &'a Config,
    pub name: &'a str,
    pub prefix: &'a str,
}

impl Finder<'_> {
    fn layer(&self, index: usize) -> Result<LayerLayout> {
        let (stack, names) = if self.config.family == Family::DistilBert {
            let attention = ["q_lin", "k_lin", "v_lin", "out_lin"];
            let rest = ["sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"];
            ("transformer", (attention, rest))
        } else {
            let attention = ["self.query", "self.key", "self.value", "output.dense"];
            let norm = "attention.output.LayerNorm";
            (
                "encoder",
                (attention, [norm, "intermediate.dense", "output.dense", "output.LayerNorm"]),
            )
        };
        let ([query, key, value, output], [attention_norm, up, down, final_norm]) = names;
        let path = |part: &str| format!("{}{stack}.layer.{index}.{part}", self.prefix);
        let Config { width, inner_width, .. } = *self.config;
        let square = |part| self.linear(&path(&format!("attention.{part}")), width, width);
        Ok(LayerLayout {
            query: square(query)?,
            key: square(key)?,
            value: square(value)?,
            output: square(output)?,
            attention_norm: self.norm(&path(attention_norm))?,
            up: self.linear(&path(up), inner_width, width)?,
            down: self.linear(&path(down), width, inner_width)?,
            final_norm: self.norm(&path(final_norm))?,
        })
    }

    fn head(&self, labels: usize) -> Result<HeadLayout> {
        let pooler = format!("{}pooler.dense", self.prefix);
        let (dense, activation, classifier) = match self.config.family {
            Family::Bert => (pooler.as_str(), Activation::Tanh, "classifier"),
            Family::DistilBert => ("pre_classifier", Activation::Relu, "classifier"),
            Family::Roberta => ("classifier.dense", Activation::Tanh, "classifier.out_proj"),
        };
        let has = |part: &str| self.checkpoint.get(&format!("{part}.weight")).is_some();
        if !has(dense) || !has(classifier) {
            return Err(Error::model(format!("`{}` has no classifier head", self.name)).with_help(
                "name a model that was fine-tuned for sequence classification; \
                 a sentence encoder can be used as `zero-shot:MODEL`",
            ));
        }
        let width = self.config.width;
        Ok(HeadLayout {
            dense: self.linear(dense, width, width)?,
            activation,
            classifier: self.linear(classifier, labels, width)?,
        })
    }

    pub fn linear(&self, path: &str, outputs: usize, inputs: usize) -> Result<Affine> {
        Ok(Affine {
            weight: self.tensor(&format!("{path}.weight"), &[outputs, inputs])?,
            bias: self.tensor(&format!("{path}.bias"), &[outputs])?,
        })
    }

    /// Checkpoints converted from TensorFlow say `gamma` and `beta`.
    pub fn norm(&self, path: &str) -> Result<Affine> {
        let legacy = self.checkpoint.get(&format!("{path}.gamma")).is_some();
        let (weight, bias) = if legacy { ("gamma", "beta") } else { ("weight", "bias") };
        Ok(Affine {
            weight: self.tensor(&format!("{path}.{weight}"), &[self.config.width])?,
            bias: self.tensor(&format!("{path}.{bias}"), &[self.config.width])?,
        })
    }

    pub fn tensor(&self, path: &str, shape: &[usize]) -> Result<Tensor> {
        let at_odds = |what: String| {
            let name = self.name;
            Error::model(format!("the weights of `{name}` do not fit its `config.json`: {what}"))
                .with_help("use the config and the weights that were saved together")
        };
        let tensor = self.checkpoint.get(path);
        let tensor = tensor.ok_or_else(|| at_odds(format!("there is no `{path}`")))?;
        if let Some(kind) = tensor.foreign_type() {
            return Err(Error::model(format!("`{path}` of `{}` is of type {kind}", self.name))
                .with_help(
                    "save the weights as f32, f16 or bf16, or run the model with `python:`",
                ));
        }
        if tensor.shape != shape {
            return Err(at_odds(format!("`{path}` has shape {:?}, not {shape:?}", tensor.shape)));
        }
        Ok(tensor.clone())
    }
}
