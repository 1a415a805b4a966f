//! One labelled row, with the model's answers to it and to its perturbed texts.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::case::Id;
use crate::data::Row;
use crate::judge::Prediction;
use crate::text::{Edit, Input};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowResult {
    pub id: Id,
    pub line: usize,
    /// From the source's `id` column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row_id: Option<String>,
    pub text: Input,
    /// Any of these is right.
    pub labels: Vec<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub slices: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Arc<Prediction>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Arc<str>>,
    /// One for each perturbation that changes what the model reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub perturbed: Vec<Perturbed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Perturbed {
    pub perturbation: Arc<str>,
    pub text: Input,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Arc<Prediction>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Arc<str>>,
}

impl RowResult {
    /// `row`, with its labels as the file has them, and as yet no answer.
    pub fn new(id: Id, row: &Row, text: Input) -> RowResult {
        RowResult {
            id,
            line: row.line,
            row_id: row.id.clone(),
            text,
            labels: row.labels.clone(),
            slices: IndexMap::new(),
            prediction: None,
            error: None,
            perturbed: Vec::new(),
        }
    }

    /// The place, from 1, of the best-placed of its labels in the prediction, if any is there.
    pub fn rank(&self) -> Option<usize> {
        self.rank_in(self.prediction.as_ref()?)
    }

    /// The same in any prediction.
    pub fn rank_in(&self, prediction: &Prediction) -> Option<usize> {
        if self.labels.contains(&prediction.label) {
            return Some(1);
        }
        let position = prediction.ranked().iter().position(|(label, _)| self.has(label));
        position.map(|position| position + 1)
    }

    /// Whether `prediction` has one of its labels among the first `k`.
    pub fn is_found_by(&self, prediction: &Prediction, k: usize) -> bool {
        self.rank_in(prediction).is_some_and(|rank| rank <= k)
    }

    pub(super) fn has(&self, label: &str) -> bool {
        self.labels.iter().any(|own| own == label)
    }

    /// The one label that it counts under: the predicted one if that is right, else its first.
    pub fn truth<'a>(&'a self, predicted: &str) -> &'a str {
        self.labels.iter().find(|label| *label == predicted).unwrap_or(&self.labels[0])
    }

    /// The probability of the predicted label.
    pub fn confidence(&self) -> Option<f64> {
        let prediction = self.prediction.as_ref()?;
        Some(prediction.probability(&prediction.label)?.value)
    }

    /// Its text, then each perturbed one.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        [&self.text].into_iter().chain(self.perturbed.iter().map(|changed| &changed.text))
    }

    /// Why the first of its texts that got no valid answer got none.
    pub fn first_error(&self) -> &Option<Arc<str>> {
        let mut others = self.perturbed.iter().map(|changed| &changed.error);
        others.find(|error| error.is_some() && self.error.is_none()).unwrap_or(&self.error)
    }
}

/// A row that has a valid answer.
pub(super) struct Scored<'a> {
    pub row: &'a RowResult,
    pub prediction: &'a Prediction,
    pub rank: Option<usize>,
}

impl<'a> Scored<'a> {
    pub fn of(row: &'a RowResult) -> Option<Scored<'a>> {
        Some(Scored { row, prediction: row.prediction.as_ref()?, rank: row.rank() })
    }

    pub fn is_within(&self, k: usize) -> bool {
        self.rank.is_some_and(|rank| rank <= k)
    }

    pub fn truth(&self) -> &'a str {
        self.row.truth(&self.prediction.label)
    }
}
