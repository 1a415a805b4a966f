//! An evaluation label by label: what is missed, what is wrongly predicted, and for what.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::row::Scored;
use crate::metrics;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LabelResult {
    pub label: String,
    /// Its support.
    pub rows: usize,
    pub predicted: usize,
    pub correct: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: f64,
    #[serde(default)]
    pub top_k: BTreeMap<usize, LabelErrors>,
}

/// The errors about one label, where a prediction is the k most probable labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LabelErrors {
    /// Its rows whose prediction lacks it, and their share of its rows.
    pub missed: usize,
    pub missed_rate: Option<f64>,
    /// The predictions that hold it.
    pub predicted: usize,
    /// Those that are for a row without it, and their share.
    pub wrongly_predicted: usize,
    pub wrongly_predicted_rate: Option<f64>,
}

/// The rows of one label for which another is predicted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Confusion {
    pub label: String,
    pub predicted: String,
    pub rows: usize,
    /// Of the rows of `label`.
    pub share: f64,
}

/// What it scores to answer every row with the commonest labels of these rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Majority {
    /// From the commonest, as many as the highest k.
    pub labels: Vec<String>,
    pub top_k: BTreeMap<usize, f64>,
}

/// The labels that are present or predicted, the most frequent first.
pub(super) fn by_label(scored: &[Scored<'_>], top_k: &[usize]) -> Vec<LabelResult> {
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    // By label and k: missed, predicted, and wrongly so.
    let mut errors: HashMap<(&str, usize), [usize; 3]> = HashMap::new();
    for row in scored {
        let (truth, predicted) = (row.truth(), &*row.prediction.label);
        counts.entry(truth).or_default()[0] += 1;
        let [_, times_predicted, correct] = counts.entry(predicted).or_default();
        *times_predicted += 1;
        *correct += usize::from(truth == predicted);

        let ranked = row.prediction.ranked();
        for &k in top_k {
            errors.entry((truth, k)).or_default()[0] += usize::from(!row.is_within(k));
            let runners_up = ranked.iter().take(k).skip(1).map(|(label, _)| *label);
            for label in runners_up.chain([predicted]) {
                let [_, predicted, wrongly] = errors.entry((label, k)).or_default();
                *predicted += 1;
                *wrongly += usize::from(!row.row.has(label));
            }
        }
    }
    let result = |(label, [rows, predicted, correct]): (&str, [usize; 3])| {
        let at = |&k: &usize| {
            let [missed, predicted, wrongly] = errors.get(&(label, k)).copied().unwrap_or_default();
            let errors = LabelErrors {
                missed,
                missed_rate: metrics::rate(missed, rows),
                predicted,
                wrongly_predicted: wrongly,
                wrongly_predicted_rate: metrics::rate(wrongly, predicted),
            };
            (k, errors)
        };
        LabelResult {
            label: label.to_owned(),
            rows,
            predicted,
            correct,
            precision: metrics::rate(correct, predicted),
            recall: metrics::rate(correct, rows),
            f1: metrics::rate(2 * correct, rows + predicted).unwrap_or_default(),
            top_k: top_k.iter().map(at).collect(),
        }
    };
    let mut labels: Vec<_> = counts.into_iter().map(result).collect();
    labels.sort_by_key(|label| Reverse(label.rows));
    labels
}

/// Every pair that occurs, the commonest first.
pub(super) fn confusions(scored: &[Scored<'_>], labels: &[LabelResult]) -> Vec<Confusion> {
    let positions: HashMap<_, _> = labels.iter().map(|label| &*label.label).zip(0..).collect();
    let wrong = scored.iter().filter(|row| !row.is_within(1));
    let pairs = wrong.map(|row| (positions[row.truth()], positions[&*row.prediction.label]));
    let confusion = |((truth, predicted), rows): ((usize, usize), usize)| Confusion {
        label: labels[truth].label.clone(),
        predicted: labels[predicted].label.clone(),
        rows,
        share: rows as f64 / labels[truth].rows as f64,
    };
    let mut confusions: Vec<_> = metrics::confusion(pairs).into_iter().map(confusion).collect();
    confusions.sort_by_key(|confusion| Reverse(confusion.rows));
    confusions
}

/// A row with several labels counts for each, so that no prediction sways the baseline.
pub(super) fn majority(scored: &[Scored<'_>], top_k: &[usize]) -> Majority {
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    for label in scored.iter().flat_map(|row| &row.row.labels) {
        *counts.entry(label).or_default() += 1;
    }
    let mut labels: Vec<_> = counts.keys().map(|&label| label.clone()).collect();
    labels.sort_by_key(|label| Reverse(counts[label]));
    labels.truncate(top_k.iter().copied().max().unwrap_or_default());
    let share = |&k: &usize| {
        let found = |row: &&Scored<'_>| labels.iter().take(k).any(|label| row.row.has(label));
        Some((k, metrics::rate(scored.iter().filter(found).count(), scored.len())?))
    };
    Majority { top_k: top_k.iter().filter_map(share).collect(), labels }
}
