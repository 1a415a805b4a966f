//! A model's `config.json` → the sizes and options of its encoder.

use serde_json::Value;

use super::kernel::Activation;
use crate::base::error::{Error, Result};
use crate::io::source::limits;

const OTHER_WAYS: &str = "export it to ONNX and use `onnx:FOLDER`, or use `torch:` (in a build \
    with the feature `torch`), or call it from Python with `python:FILE.py:FUNCTION`";

/// Architectures that share tensor names, positions and a head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Bert,
    DistilBert,
    /// RoBERTa, XLM-R and CamemBERT.
    Roberta,
}

/// The shape of an encoder.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(super) family: Family,
    pub width: usize,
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
}

impl Config {
    /// Reads the config of the model called `name`. An absent key has the default of transformers.
    pub fn read(json: &Value, name: &str) -> Result<Config> {
        let lacks = |what: String| {
            Error::model(format!("the built-in engine cannot run `{name}`: {what}"))
                .with_help(OTHER_WAYS)
        };
        let invalid = |what: String| {
            Error::model(format!("the `config.json` of `{name}` is invalid: {what}"))
                .with_help("use the file that `save_pretrained` wrote with these weights")
        };
        let family = match json["model_type"].as_str() {
            Some("bert") => Family::Bert,
            Some("distilbert") => Family::DistilBert,
            Some("roberta" | "xlm-roberta" | "camembert") => Family::Roberta,
            Some(other) => {
                return Err(lacks(format!(
                    "its architecture is `{other}`, not BERT, DistilBERT, RoBERTa or XLM-R"
                )));
            }
            None => return Err(invalid("it has no `model_type`".to_owned())),
        };
        if let Some(kind) = json["position_embedding_type"].as_str().filter(|&k| k != "absolute") {
            return Err(lacks(format!("its position embeddings are `{kind}`")));
        }
        if json["is_decoder"] == true {
            return Err(lacks("it is a decoder".to_owned()));
        }
        // Such a model shares a name with one of ours, and computes something else.
        if ["AutoModel", "AutoModelForSequenceClassification"]
            .iter()
            .any(|class| json["auto_map"].get(class).is_some())
        {
            return Err(lacks("it brings its own Python code (`auto_map`)".to_owned()));
        }

        let distilled = family == Family::DistilBert;
        let key = |usual, distilbert| if distilled { distilbert } else { usual };
        let number = |key: &str, least: u64, default: usize| match &json[key] {
            Value::Null => Ok(default),
            value => {
                let size = value.as_u64().filter(|&size| size >= least);
                let size = size.ok_or_else(|| invalid(format!("`{key}` is {value}")))?;
                let problem = format_args!(
                    "the `config.json` of `{name}` is invalid: `{key}` is {size}, more"
                );
                limits::MODEL_SIZE.check(size, problem).map(|()| size as usize)
            }
        };
        let activation = match json[key("hidden_act", "activation")].as_str().unwrap_or("gelu") {
            "gelu" | "gelu_python" => Activation::Gelu,
            "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Activation::GeluTanh,
            "relu" => Activation::Relu,
            "silu" | "swish" => Activation::Silu,
            other => return Err(lacks(format!("its activation is `{other}`"))),
        };
        let roberta = family == Family::Roberta;
        let config = Config {
            family,
            width: number(key("hidden_size", "dim"), 1, 768)?,
            inner_width: number(key("intermediate_size", "hidden_dim"), 1, 3072)?,
            heads: number(key("num_attention_heads", "n_heads"), 1, 12)?,
            layers: number(
                key("num_hidden_layers", "n_layers"),
                1,
                if distilled { 6 } else { 12 },
            )?,
            vocabulary: number("vocab_size", 1, if roberta { 50265 } else { 30522 })?,
            positions: number("max_position_embeddings", 1, 512)?,
            types: if distilled { 0 } else { number("type_vocab_size", 1, 2)? },
            padding_id: if roberta { Some(number("pad_token_id", 0, 1)? as u32) } else { None },
            epsilon: json["layer_norm_eps"].as_f64().filter(|_| !distilled).unwrap_or(1e-12) as f32,
            activation,
        };
        if !config.width.is_multiple_of(config.heads) {
            let Config { heads, width, .. } = config;
            return Err(invalid(format!("{heads} heads do not divide a width of {width}")));
        }
        if config.max_tokens() == 0 {
            return Err(invalid("`max_position_embeddings` leaves no position".to_owned()));
        }
        Ok(config)
    }

    /// The rows of the table of positions.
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
}
