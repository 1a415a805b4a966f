//! The folder that `train` writes.
#![allow(dead_code)] // UNBUILT

mod files;
pub(crate) mod lstm;

use serde::{Deserialize, Serialize};

pub(crate) use self::files::Files;

/// The kind of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Arch {
    /// TF-IDF of words and character n-grams
    Linear,
    /// Two BiLSTM layers with attention
    Lstm,
    /// A fine-tuned BERT or DistilBERT
    Transformer,
}
