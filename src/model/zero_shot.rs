//! `zero-shot:`: a sentence encoder that picks the label whose description is nearest to the input.

use super::builtin::{Embedded, SentenceEncoder};
use super::card::Head;
use super::spec::Home;
use super::{Answer, Model, ModelInfo, Request, Settings};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::output::label_number;
use crate::base::random::Key;
use crate::base::text::Input;

/// Turns cosines into logits. Sentence-transformers trains its encoders with this scale.
const SCALE: f32 = 20.0;

struct ZeroShot {
    info: ModelInfo,
    encoder: SentenceEncoder,
    head: Head,
    /// For each label, the embedding of each of its descriptions.
    descriptions: Vec<Vec<Vec<f32>>>,
}

pub(super) fn load(home: &Home, settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    let mut described = settings.options.described_labels(&settings.labels)?;
    if described.len() < 2 {
        return Err(Error::input("a `zero-shot:` model has to be told at least two labels")
            .with_help("list `labels` in the suite, or pass `--describe LABEL=TEXT` for each"));
    }
    for (label, sentences) in described.iter_mut().filter(|(_, sentences)| sentences.is_empty()) {
        if label_number(label).is_some() {
            return Err(Error::input(format!(
                "the label `{label}` tells a `zero-shot:` model nothing"
            ))
            .with_help(format!("pass `--describe {label}=TEXT`, and so for each number")));
        }
        sentences.push(label.replace('_', " "));
    }
    let encoder = SentenceEncoder::open(home, settings, watcher)?;
    let embed = |(_, sentences): &(String, Vec<String>)| {
        let inputs: Vec<_> = sentences.iter().map(Input::text).collect();
        let embedded = encoder.embed(&Vec::from_iter(&inputs), &watcher.cancel);
        embedded.into_iter().map(|embedded| Ok(embedded?.vector)).collect()
    };
    let descriptions = described.iter().map(embed).collect::<Result<_>>()?;

    let key =
        Key::default().text("zero-shot").text(&encoder.fingerprint).text(&format!("{described:?}"));
    let labels: Vec<_> = described.into_iter().map(|(label, _)| label).collect();
    let fingerprint = Some(format!("{:032x}", key.digest()));
    let commit = encoder.commit.clone();
    let info = ModelInfo { fingerprint, commit, ..ModelInfo::new(&settings.spec, &labels) };
    let head = Head { labels, multi_label: false };
    Ok(Box::new(ZeroShot { info, encoder, head, descriptions }))
}

/// The cosine of `input` and the mean of `descriptions`, all of which have length 1.
fn likeness(input: &[f32], descriptions: &[Vec<f32>]) -> f32 {
    let sum =
        (0..input.len()).map(|axis| descriptions.iter().map(|vector| vector[axis]).sum::<f32>());
    let (product, square) = sum.zip(input).fold((0.0, 0.0), |(product, square), (sum, value)| {
        (product + sum * value, square + sum * sum)
    });
    product / f32::sqrt(square)
}

impl Model for ZeroShot {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let logits = |vector: &[f32]| {
            Vec::from_iter(self.descriptions.iter().map(|label| SCALE * likeness(vector, label)))
        };
        let answer = |embedded: Result<Embedded>| {
            let Embedded { vector, truncated, read_digest, logit_error, .. } = embedded?;
            let output = self.head.output(&logits(&vector))?;
            Ok(Answer { logit_error, ..Answer::of_reading(output, truncated, read_digest) })
        };
        self.encoder.embed_for(requests, &logits, cancel).into_iter().map(answer).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gains_nothing_by_the_number_of_its_descriptions() {
        let (across, up) = (vec![1.0, 0.0], vec![0.0, 1.0]);
        assert_eq!(likeness(&across, &[across.clone(), across.clone()]), 1.0);
        assert!((likeness(&across, &[across.clone(), up]) - 0.5_f32.sqrt()).abs() < 1e-6);
    }
}
