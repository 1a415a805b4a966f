//! The `linear` model: one weight for each term and label.

mod asides;
mod terms;
mod vocabulary;

use rayon::prelude::*;

pub(crate) use self::asides::Asides;
pub(crate) use self::terms::pieces;
pub(crate) use self::vocabulary::{Feature, Vocabulary};
use super::{Files, tensors};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::random::Key;
use crate::model::card::Head;
use crate::model::{Answer, Model, ModelInfo, Request, Settings};

const WEIGHTS: &str = "model.safetensors";
/// Only a model that was trained with `--augment` has one.
pub(super) const ASIDES: &str = "asides.safetensors";
const VOCABULARY: &str = "vocabulary.json";

struct Linear {
    info: ModelInfo,
    head: Head,
    vocabulary: Vocabulary,
    /// A row for each term, and a column for each label.
    weights: Vec<f32>,
    bias: Vec<f32>,
}

/// The files of a model. `weights` has a row for each term, as long as `bias`.
pub(crate) fn files(vocabulary: &Vocabulary, weights: &[f32], bias: &[f32]) -> Files {
    let mut files = Files::default();
    files.add(VOCABULARY, vocabulary.to_json());
    let tensors = [
        ("idf", tensors::vector(vocabulary.idf())),
        ("weights", tensors::matrix(weights, bias.len())),
        ("bias", tensors::vector(bias)),
    ];
    files.add(WEIGHTS, tensors::write(tensors));
    if let Some(Asides { weights, rows_with }) = &vocabulary.asides {
        files.add(
            ASIDES,
            tensors::write([
                ("weights", tensors::vector(weights)),
                ("rows_with", tensors::vector(rows_with)),
            ]),
        );
    }
    files
}

pub(super) fn open(files: &Files, info: ModelInfo, settings: &Settings) -> Result<Box<dyn Model>> {
    let bytes = files.get(WEIGHTS)?;
    let read = |name| tensors::read::<f32>(bytes, name).map_err(|why| Files::damaged(WEIGHTS, why));
    let (idf, weights, bias) = (read("idf")?, read("weights")?, read("bias")?);
    if bias.len() != info.labels.len() || weights.len() != idf.len() * bias.len() {
        let why = format!("its shapes are not those of {} labels", info.labels.len());
        return Err(Files::damaged(WEIGHTS, why));
    }
    let mut vocabulary = Vocabulary::from_json(files.get(VOCABULARY)?, idf)
        .map_err(|why| Files::damaged(VOCABULARY, why))?;
    vocabulary.max_length = settings.max_length.unwrap_or(vocabulary.max_length);
    if let Ok(bytes) = files.get(ASIDES) {
        let read = || {
            Ok(Asides {
                weights: tensors::read(bytes, "weights")?,
                rows_with: tensors::read(bytes, "rows_with")?,
            })
        };
        let whole = read().and_then(|it| {
            if it.is_whole() { Ok(it) } else { Err("it has another size".to_owned()) }
        });
        vocabulary.asides = Some(whole.map_err(|why| Files::damaged(ASIDES, why))?);
    }
    let head = Head { labels: info.labels.clone(), multi_label: false };
    Ok(Box::new(Linear { info, head, vocabulary, weights, bias }))
}

impl Linear {
    fn answer(&self, text: &str) -> Result<Answer> {
        let mut logits = self.bias.clone();
        for Feature { term, value } in self.vocabulary.features(text) {
            let row = &self.weights[term as usize * logits.len()..][..logits.len()];
            (0..logits.len()).for_each(|label| logits[label] += value * row[label]);
        }
        let read = terms::read(text, self.vocabulary.max_length);
        let digest = Key::default().text(read).digest() as u64;
        Ok(Answer::of_reading(
            self.head.output(&logits)?,
            read.len() < text.trim_end().len(),
            digest,
        ))
    }
}

impl Model for Linear {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let answer = |request: &Request<'_>| {
            cancel.check()?;
            self.answer(&request.input.joined())
        };
        requests.par_iter().map(answer).collect()
    }
}
