//! The result of one evaluation: accuracy in all, for each label and for each slice.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::case::Id;
use crate::judge::Prediction;
use crate::metrics;
use crate::suite::Gate;
use crate::text::Input;

/// How well the model labels some rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EvaluationResult {
    /// Unique in its suite.
    pub name: String,
    /// The rows that were scored.
    pub rows: usize,
    /// The further rows for which the model gave no valid answer.
    pub errored: usize,
    /// For each k, the share of the rows that have a label among the k most probable.
    /// A model that gives only labels has it for k = 1 alone.
    pub top_k: BTreeMap<usize, f64>,
    /// The same as counts.
    pub(crate) correct: BTreeMap<usize, usize>,
    pub(crate) intervals: BTreeMap<usize, [f64; 2]>,
    /// The mean F1 of the labels that are present or predicted.
    pub(crate) macro_f1: Option<f64>,
    pub(crate) labels: Vec<LabelResult>,
    pub(crate) slices: Vec<SliceResult>,
    /// In the labels of the run.
    #[serde(default, skip_serializing_if = "Gate::is_unset")]
    pub(crate) gate: Gate,
    pub(crate) cases: Vec<RowResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LabelResult {
    pub label: String,
    pub rows: usize,
    pub predicted: usize,
    pub correct: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: f64,
}

/// The rows that have one value in one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SliceResult {
    pub column: String,
    pub value: String,
    pub rows: usize,
    pub top_k: BTreeMap<usize, f64>,
}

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
}

impl RowResult {
    /// The place, from 1, of the best-placed of its labels in the prediction, if any is there.
    pub fn rank(&self) -> Option<usize> {
        let prediction = self.prediction.as_ref()?;
        if self.labels.contains(&prediction.label) {
            return Some(1);
        }
        let position = prediction
            .ranked()
            .iter()
            .position(|(label, _)| self.labels.iter().any(|own| own == label));
        position.map(|position| position + 1)
    }

    /// The one label that it counts under: the predicted one if that is right, else its first.
    pub fn truth<'a>(&'a self, predicted: &str) -> &'a str {
        self.labels.iter().find(|label| *label == predicted).unwrap_or(&self.labels[0])
    }
}

impl EvaluationResult {
    pub(crate) fn new(name: &str, top_k: &[usize], cases: Vec<RowResult>) -> EvaluationResult {
        let scored: Vec<_> =
            cases.iter().filter_map(|row| Some((row, &**row.prediction.as_ref()?))).collect();
        let ranked = scored.iter().all(|(_, prediction)| prediction.probabilities.is_some());
        let top_k: Vec<_> = top_k.iter().copied().filter(|&k| k == 1 || ranked).collect();
        let ranks: Vec<_> = scored.iter().map(|(row, _)| row.rank()).collect();
        let correct = |ranks: &[Option<usize>]| -> BTreeMap<usize, usize> {
            top_k
                .iter()
                .map(|&k| (k, ranks.iter().flatten().filter(|&&rank| rank <= k).count()))
                .collect()
        };
        let shares = |ranks: &[Option<usize>]| -> BTreeMap<usize, f64> {
            correct(ranks)
                .into_iter()
                .filter_map(|(k, correct)| Some((k, metrics::rate(correct, ranks.len())?)))
                .collect()
        };

        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((row, _), rank) in scored.iter().zip(&ranks) {
            for slice in row.slices.iter().enumerate() {
                groups.entry(slice).or_default().push(*rank);
            }
        }
        let slices = groups.into_iter().map(|((_, (column, value)), ranks)| SliceResult {
            column: column.clone(),
            value: value.clone(),
            rows: ranks.len(),
            top_k: shares(&ranks),
        });
        let labels = by_label(
            scored
                .iter()
                .map(|(row, prediction)| (row.truth(&prediction.label), &*prediction.label)),
        );
        let intervals = correct(&ranks)
            .into_iter()
            .filter_map(|(k, correct)| Some((k, metrics::wilson(correct, ranks.len())?)));
        EvaluationResult {
            name: name.to_owned(),
            rows: scored.len(),
            errored: cases.len() - scored.len(),
            top_k: shares(&ranks),
            correct: correct(&ranks),
            intervals: intervals.collect(),
            macro_f1: metrics::mean(labels.iter().map(|label| label.f1)),
            labels,
            slices: slices.collect(),
            gate: Gate::default(),
            cases,
        }
    }
}

/// From pairs of a true and a predicted label, the most frequent label first.
fn by_label<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<LabelResult> {
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    for (truth, predicted) in pairs {
        counts.entry(truth).or_default()[0] += 1;
        let [_, times_predicted, correct] = counts.entry(predicted).or_default();
        *times_predicted += 1;
        *correct += usize::from(truth == predicted);
    }
    let result = |(label, [rows, predicted, correct]): (&str, [usize; 3])| LabelResult {
        label: label.to_owned(),
        rows,
        predicted,
        correct,
        precision: metrics::rate(correct, predicted),
        recall: metrics::rate(correct, rows),
        f1: metrics::rate(2 * correct, rows + predicted).unwrap_or_default(),
    };
    let mut labels: Vec<_> = counts.into_iter().map(result).collect();
    labels.sort_by_key(|label| std::cmp::Reverse(label.rows));
    labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_prediction;

    fn row(labels: &[&str], probabilities: &[f64], shop: &str) -> RowResult {
        RowResult {
            id: Id(0),
            line: 1,
            row_id: None,
            text: Input::text(""),
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            slices: IndexMap::from([("shop".to_owned(), shop.to_owned())]),
            prediction: (!probabilities.is_empty())
                .then(|| Arc::new(test_prediction(probabilities, 0.0))),
            error: None,
        }
    }

    #[test]
    fn accuracy_counts_ranks_any_of_several_labels_and_labels_that_the_model_lacks() {
        let falling = [0.5, 0.3, 0.2];
        let rows = vec![
            row(&["a"], &falling, "x"),
            row(&["b"], &falling, "x"),
            row(&["c", "a"], &falling, "y"),
            row(&["z"], &falling, "y"),
            row(&["a"], &[], "y"),
        ];
        let result = EvaluationResult::new("held-out", &[1, 2, 9], rows);
        assert_eq!((result.rows, result.errored), (4, 1));
        assert_eq!(result.top_k, BTreeMap::from([(1, 0.5), (2, 0.75), (9, 0.75)]));
        let slices: Vec<_> = result
            .slices
            .iter()
            .map(|slice| (&*slice.value, slice.rows, slice.top_k[&2]))
            .collect();
        assert_eq!(slices, [("x", 2, 1.0), ("y", 2, 0.5)]);
        // `a` has precision 1/2 and recall 1, so F1 2/3; `b` and `z` have 0.
        assert!((result.macro_f1.unwrap() - 2.0 / 9.0).abs() < 1e-12);
    }
}
