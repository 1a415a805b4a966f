//! What `train` adds to the results of its evaluations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::metrics;
use crate::io::data::Split;
use crate::io::training::Arch;

/// For each evaluation, its accuracy for each k.
pub(crate) type Scores = BTreeMap<Split, BTreeMap<usize, f64>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Training {
    pub arch: Arch,
    /// With the defaults filled in.
    pub settings: Map<String, Value>,
    /// Of the saved model.
    pub rows: BTreeMap<Split, usize>,
    pub epochs: Vec<Epoch>,
    /// Counted from 1.
    pub kept_epoch: usize,
    /// The accuracy on each fold, for each k.
    pub folds: Vec<BTreeMap<usize, f64>>,
    /// The first is the saved model.
    pub repeats: Vec<Repeat>,
    /// Over the repeats, for each evaluation and each k that they all have.
    pub spread: BTreeMap<Split, BTreeMap<usize, Spread>>,
    /// Of this command, without any that it resumed.
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub augmentation: Option<Augmentation>,
}

/// What `--augment` added. The results' tests and comparison say what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Augmentation {
    pub suite: String,
    pub rows: usize,
    /// The share of the templates and fillers that were not trained on.
    pub kept_back: f64,
    /// The tests that have too few of those to keep any back.
    pub undivided: Vec<String>,
    /// The tests that gave no training rows.
    pub unused: Vec<String>,
    /// The tests whose very cases were trained on, and which are therefore not run.
    pub trained_on: Vec<String>,
}

/// How a model stood after one pass over its training rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Epoch {
    /// The mean over the epoch's steps.
    pub loss: f64,
    /// After calibration.
    pub valid_loss: Option<f64>,
    pub valid_accuracy: Option<f64>,
    /// What calibration divides the logits by.
    pub temperature: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub seed: u64,
    pub top_k: Scores,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spread {
    pub mean: f64,
    /// The sample's standard deviation. One value has none.
    pub deviation: Option<f64>,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: &[f64]) -> Option<Spread> {
        let mean = metrics::mean(values.iter().copied())?;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Spread {
            mean,
            deviation: (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt()),
            min: values.iter().copied().reduce(f64::min)?,
            max: values.iter().copied().reduce(f64::max)?,
        })
    }

    pub fn of_each(repeats: &[Repeat]) -> BTreeMap<Split, BTreeMap<usize, Spread>> {
        let of_part = |(part, top_k): (&Split, &BTreeMap<usize, f64>)| {
            let spread = |k: &usize| {
                let shares = repeats.iter().map(|repeat| repeat.top_k.get(part)?.get(k).copied());
                Some((*k, Spread::of(&shares.collect::<Option<Vec<_>>>()?)?))
            };
            (*part, top_k.keys().filter_map(spread).collect())
        };
        repeats.iter().take(1).flat_map(|first| &first.top_k).map(of_part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deviation_is_that_of_a_sample() {
        let expected = Spread { mean: 0.5, deviation: Some(0.25), min: 0.25, max: 0.75 };
        assert_eq!(Spread::of(&[0.75, 0.25, 0.5]), Some(expected));
        assert_eq!(Spread::of(&[0.5]).unwrap().deviation, None);
    }
}
