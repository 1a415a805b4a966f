//! A sentence encoder as a model of `score`: the similarity of the embeddings of two fields.

use indexmap::IndexSet;

use super::sentences::{Embedded, Measure, SentenceEncoder};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::output::Output;
use crate::base::text::Input;
use crate::model::{Answer, Model, ModelInfo, Request};

pub(super) struct Similarity {
    info: ModelInfo,
    encoder: SentenceEncoder,
}

impl Similarity {
    pub fn new(spec: &str, encoder: SentenceEncoder) -> Similarity {
        let terms = format!("{:?} {}", encoder.measure(), encoder.fingerprint);
        let info = ModelInfo {
            fingerprint: Some(blake3::hash(terms.as_bytes()).to_hex()[..32].to_owned()),
            commit: encoder.commit.clone(),
            ..ModelInfo::new(spec, [""; 0])
        };
        Similarity { info, encoder }
    }

    /// Distances are negated, so that a higher score always means more alike.
    fn score(&self, first: &Embedded, second: &Embedded) -> f64 {
        let (measure, _) = self.encoder.measure();
        let scales = [first, second]
            .map(|it| if measure == Measure::Cosine { 1.0 } else { f64::from(it.length) });
        let pairs = (first.vector.iter().zip(&second.vector))
            .map(|(&a, &b)| (f64::from(a) * scales[0], f64::from(b) * scales[1]));
        match measure {
            Measure::Cosine | Measure::Dot => pairs.map(|(a, b)| a * b).sum(),
            Measure::Euclidean => -pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt(),
            Measure::Manhattan => -pairs.map(|(a, b)| (a - b).abs()).sum::<f64>(),
        }
    }
}

impl Model for Similarity {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let texts: IndexSet<_> =
            requests.iter().flat_map(|request| request.input.texts()).collect();
        let inputs: Vec<_> = texts.iter().copied().map(Input::text).collect();
        let embedded = self.encoder.embed(&Vec::from_iter(&inputs), cancel);
        let of = |text: &String| {
            embedded[texts.get_index_of(text).expect("it was added")].as_ref().map_err(Error::clone)
        };
        let answer = |request: &Request<'_>| {
            let [first, second] = request.input.texts() else {
                return Err(Error::input("a sentence encoder scores two fields")
                    .with_help("name them under `fields`, or with `--text`"));
            };
            let (first, second) = (of(first)?, of(second)?);
            let read = first.read_digest.rotate_left(1) ^ second.read_digest;
            Ok(Answer::of_reading(
                Output::Number(self.score(first, second)),
                first.truncated || second.truncated,
                read,
            ))
        };
        requests.iter().map(answer).collect()
    }
}
