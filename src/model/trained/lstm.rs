//! A model of `train --arch lstm`, on the built-in engine.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Files;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::text::Input;
use crate::model::card::Head;
use crate::model::engine::{Kernel, Lstm};
use crate::model::layered::{Layered, in_place};
use crate::model::tokenizer::{Encoded, Tokenizer, guarded};
use crate::model::{Answer, Model, ModelInfo, Request, Settings};

const WEIGHTS: &str = "model.safetensors";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const OPTIONS: &str = "tokenizer_config.json";

/// The contents of [`OPTIONS`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Options {
    /// The most tokens that were read of a text in training.
    pub model_max_length: usize,
}

struct Classifier {
    info: ModelInfo,
    head: Head,
    tokenizer: Tokenizer,
    network: Lstm,
}

pub(super) fn open(files: &Files, info: ModelInfo, settings: &Settings) -> Result<Box<dyn Model>> {
    let options: Options =
        serde_json::from_slice(files.get(OPTIONS)?).map_err(|why| Files::damaged(OPTIONS, why))?;
    let tokenizer = guarded(|| {
        tokenizers::Tokenizer::from_bytes(files.get(TOKENIZER)?)
            .map_err(|why| Files::damaged(TOKENIZER, why))
    })?;
    let tokenizer =
        Tokenizer::plain(tokenizer, settings.max_length.unwrap_or(options.model_max_length))?;
    let network = Lstm::read(Kernel::choose()?, files.get(WEIGHTS)?, info.labels.len())
        .map_err(|why| Files::damaged(WEIGHTS, why))?;
    let head = Head { labels: info.labels.clone(), multi_label: false };
    Ok(Box::new(Classifier { info, head, tokenizer, network }))
}

impl Classifier {
    fn read(&self, input: &Input, cancel: &Cancel) -> Result<Encoded> {
        cancel.check()?;
        self.tokenizer.encode_known(&input.joined(), self.network.vocabulary())
    }
}

impl Model for Classifier {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn layered(&self) -> Option<&dyn Layered> {
        Some(self)
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let inputs: Vec<_> = requests.par_iter().map(|it| self.read(it.input, cancel)).collect();
        let ids: Vec<_> = inputs.iter().flatten().map(|input| &input.sequence.ids[..]).collect();
        let mut logits = match self.network.run(&ids, cancel) {
            Ok(logits) => logits.into_iter(),
            Err(error) => return vec![Err(error); requests.len()],
        };
        let answer = |input: Result<Encoded>| {
            let Encoded { truncated, read_digest, .. } = input?;
            let output = self.head.output(&logits.next().expect("each sequence was run"))?;
            Ok(Answer::of_reading(output, truncated, read_digest))
        };
        inputs.into_iter().map(answer).collect()
    }
}

impl Layered for Classifier {
    fn layers(&self) -> Vec<(String, usize)> {
        let names = ["first BiLSTM", "self-attention", "second BiLSTM"].map(String::from);
        names.into_iter().zip(self.network.widths()).collect()
    }

    fn activations(&self, inputs: &[&Input], cancel: &Cancel) -> Result<Vec<Result<Vec<f32>>>> {
        let inputs: Vec<_> = inputs.par_iter().map(|input| self.read(input, cancel)).collect();
        let ids: Vec<_> = inputs.iter().flatten().map(|input| &input.sequence.ids[..]).collect();
        let traces = self.network.trace(&ids, cancel)?;
        Ok(in_place(inputs, traces))
    }
}
