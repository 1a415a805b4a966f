//! Sentence embeddings from an encoder with no head, as sentence-transformers computes them.

use serde_json::Value;

use super::transformer::Transformer;
use crate::cancel::Cancel;
use crate::engine::{Config, Format, Task};
use crate::error::{Error, Result};
use crate::event::Watcher;
use crate::model::Settings;
use crate::model::card::{parse_json, read_config, read_file};
use crate::source::ModelFiles;
use crate::text::Input;

/// Turns inputs into vectors whose dot product is their cosine similarity. It is always f32.
pub(crate) struct SentenceEncoder(Transformer);

/// The embedding of one input.
#[derive(Clone, Debug)]
pub(crate) struct Embedded {
    /// Of length 1.
    pub vector: Vec<f32>,
    pub truncated: bool,
    /// See [`Answer::read_digest`](crate::Answer::read_digest).
    pub read_digest: u64,
}

impl SentenceEncoder {
    pub fn load(files: &ModelFiles, settings: &Settings, watcher: &Watcher) -> Result<Self> {
        let optional = |name| match files.get(name)? {
            Some(path) => parse_json(&path, &read_file(&path)?),
            None => Ok(Value::Null),
        };
        let json = read_config(files)?;
        let config = Config::read(&json, &files.to_string())?;
        let pooling = optional("1_Pooling/config.json")?;
        let by_first =
            pooling["pooling_mode_cls_token"] == true || pooling["pooling_mode"] == "cls";
        let task = if by_first { Task::FirstToken } else { Task::MeanOfTokens };
        let trained_length = optional("sentence_bert_config.json")?["max_seq_length"].as_u64();
        let max_length = settings.max_length.or(trained_length.map(|length| length as usize));
        let settings = Settings { max_length, ..settings.clone() };
        Transformer::load(files, (&json, config), task, &settings, watcher).map(SentenceEncoder)
    }

    /// A hash of all that decides the embeddings.
    pub fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    /// Whether `text` is within what the model reads. One that it cannot read fails in `embed`.
    pub fn reads_whole(&self, text: &str) -> bool {
        !self.0.tokenizer.encode_texts(text, None).is_ok_and(|encoded| encoded.truncated)
    }

    /// One embedding or error for each input, in their order.
    pub fn embed(&self, inputs: &[&Input], cancel: &Cancel) -> Vec<Result<Embedded>> {
        let encoded = self.0.encode(inputs, cancel);
        let sequences: Vec<_> = encoded.iter().flatten().map(|input| &input.sequence).collect();
        let mut vectors = match self.0.engine.run(&sequences, Format::F32, cancel) {
            Ok(vectors) => vectors.into_iter(),
            Err(error) => return vec![Err(error); inputs.len()],
        };
        (encoded.into_iter())
            .map(|input| {
                let input = input?;
                let vector = unit(vectors.next().expect("each sequence has a vector"))?;
                Ok(Embedded { vector, truncated: input.truncated, read_digest: input.read_digest })
            })
            .collect()
    }
}

fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(Error::model("the model gave an embedding that is zero or not finite")
            .with_help("its weights are damaged, or its training diverged"));
    }
    vector.iter_mut().for_each(|value| *value /= length);
    Ok(vector)
}
