//! What a learner is given, and what it does. Epochs, early stopping, calibration and checkpoints
//! are the business of [`fit`](super::fit()), and so the same for every architecture.

use serde::Serialize;

use super::Vectors;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::io::training::Arch;
use crate::model::Device;
use crate::model::trained::Files;

/// A text, with its fields joined, and the position of its label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example<'a> {
    pub text: &'a str,
    pub label: usize,
    pub made: Made<'a>,
}

/// Where an example comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Made<'a> {
    InTheFile,
    /// From a row, by a change that leaves its meaning alone.
    Harmlessly {
        original: &'a str,
    },
    /// By any other test over the rows.
    FromARow,
    /// From a test's own templates or cases.
    FromTheSuite,
}

/// How to train. Absent means the architecture's default.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Recipe {
    pub arch: Arch,
    /// The most passes over the training rows.
    pub epochs: Option<usize>,
    /// After how many epochs without gain training stops.
    pub patience: Option<usize>,
    pub learning_rate: Option<f64>,
    pub batch_size: Option<usize>,
    /// The most tokens that are read of a text.
    pub max_length: Option<usize>,
    /// What `linear` pays for a training row on the wrong side of its margin.
    pub cost: Option<f64>,
    /// The sentence encoder whose vector `linear` reads beside the terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder: Option<Vectors>,
    /// The calibration of a model that has no validation rows to find its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// The model that `transformer` starts from: `hf:ID` or a folder.
    pub from: Option<String>,
    /// The table that `lstm` starts from: a GloVe text file, `hf:ID` or a folder.
    pub embeddings: Option<String>,
    /// The width of each direction of the first BiLSTM.
    pub hidden: Option<usize>,
    #[serde(skip)]
    #[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "only libtorch has devices"))]
    pub device: Device,
}

impl Recipe {
    /// The specs of the models whose weights the new one builds on.
    pub fn foundations(&self) -> impl Iterator<Item = &str> {
        let encoder = self.encoder.as_ref().map(|encoder| &encoder.spec);
        self.from.iter().chain(&self.embeddings).chain(encoder).map(String::as_str)
    }
}

/// All that a learner may see. The test rows are not in it.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub recipe: &'a Recipe,
    /// At least two.
    pub labels: &'a [String],
    pub train: &'a [Example<'a>],
    /// Only to be scored, never learnt from. There may be none.
    pub valid: &'a [Example<'a>],
    pub seed: u64,
    pub watcher: &'a Watcher,
}

/// How long a learner trains, once its defaults have filled the recipe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub epochs: usize,
    pub steps_per_epoch: usize,
    pub patience: usize,
}

/// A model in training.
pub(crate) trait Learner {
    fn schedule(&self) -> Schedule;

    /// The settings in force, with the defaults filled in, and a hash of whatever else the weights
    /// depend on, such as the starting model. A checkpoint with other settings is refused.
    fn settings(&self) -> serde_json::Map<String, serde_json::Value>;

    /// Learns from one batch, and gives its mean loss. Both numbers count from 0. Whatever is
    /// random follows from the seed and these two, so that a resumed training goes the same way.
    fn step(&mut self, epoch: usize, step: usize) -> Result<f64>;

    /// For each validation row, a logit for each label.
    fn validation_logits(&self) -> Result<Vec<Vec<f32>>>;

    /// The files of the model as it is now, with every logit multiplied by `scale`.
    fn files(&self, scale: f32) -> Result<Files>;

    /// The weights, and whatever the optimiser remembers.
    fn state(&self) -> Result<Vec<u8>>;

    /// Goes back to what [`Learner::state`] gave, in the same lesson.
    fn restore(&mut self, state: &[u8]) -> Result<()>;
}
