//! An evaluation label by label: what is missed, what is wrongly predicted, and for what.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::row::Scored;
use crate::base::metrics;
use crate::base::sorting::Ranked;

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

/// What only a multi-label model has. The figures are those of scikit-learn on 0/1 matrices with a
/// column for each of the model's labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MultiLabel {
    /// The share of the rows for which just their labels are predicted.
    pub exact_match: f64,
    pub micro_precision: Option<f64>,
    pub micro_recall: Option<f64>,
}

impl MultiLabel {
    pub(super) fn of(scored: &[Scored<'_>], labels: &[LabelResult]) -> Option<MultiLabel> {
        scored.first().filter(|row| row.prediction.multi_label)?;
        let exact = scored.iter().filter(|row| row.row.is_right(row.prediction)).count();
        let [rows, predicted, correct] = totals(labels);
        Some(MultiLabel {
            exact_match: metrics::rate(exact, scored.len())?,
            micro_precision: metrics::rate(correct, predicted),
            micro_recall: metrics::rate(correct, rows),
        })
    }
}

fn totals(labels: &[LabelResult]) -> [usize; 3] {
    let sum = |count: fn(&LabelResult) -> usize| labels.iter().map(count).sum();
    [sum(|label| label.rows), sum(|label| label.predicted), sum(|label| label.correct)]
}

/// The F1 of the counts of all labels together.
pub(super) fn micro_f1(labels: &[LabelResult]) -> Option<f64> {
    let [rows, predicted, correct] = totals(labels);
    metrics::rate(2 * correct, rows + predicted)
}

/// The labels that are present or predicted, or all of a multi-label model; the most frequent first.
pub(super) fn by_label(
    scored: &[Scored<'_>],
    top_k: &[usize],
    known: &[String],
) -> Vec<LabelResult> {
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    // By label and k: missed, predicted, and wrongly so.
    let mut errors: HashMap<(&str, usize), [usize; 3]> = HashMap::new();
    let multi_label = scored.first().map(|row| row.prediction).filter(|said| said.multi_label);
    let all = multi_label.and_then(|said| said.probabilities.as_ref());
    counts.extend(all.iter().flat_map(|all| all.iter()).map(|(label, _)| (label, [0; 3])));
    counts.extend(known.iter().filter(|_| all.is_some()).map(|label| (&**label, [0; 3])));
    for row in scored {
        for (label, is_found) in row.truths(1) {
            let [rows, _, correct] = counts.entry(label).or_default();
            *rows += 1;
            *correct += usize::from(is_found);
        }
        row.top(1).into_iter().for_each(|label| counts.entry(label).or_default()[1] += 1);
        for &k in top_k {
            for (label, is_found) in row.truths(k) {
                errors.entry((label, k)).or_default()[0] += usize::from(!is_found);
            }
            for label in row.top(k) {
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
    counts.into_iter().map(result).ranked_by_key(|label| Reverse(label.rows)).collect()
}

/// Every pair that occurs, the commonest first. A multi-label model takes no label for another.
pub(super) fn confusions(scored: &[Scored<'_>], labels: &[LabelResult]) -> Vec<Confusion> {
    let positions: HashMap<_, _> = labels.iter().map(|label| &*label.label).zip(0..).collect();
    let wrong = scored.iter().filter(|row| !row.is_within(1) && !row.prediction.multi_label);
    let pairs = wrong.filter_map(|Scored { row, prediction, .. }| {
        Some((positions[row.truth(&prediction.label)?], positions[&*prediction.label]))
    });
    let confusion = |((truth, predicted), rows): ((usize, usize), usize)| Confusion {
        label: labels[truth].label.clone(),
        predicted: labels[predicted].label.clone(),
        rows,
        share: rows as f64 / labels[truth].rows as f64,
    };
    let confusions = metrics::confusion(pairs).into_iter().map(confusion);
    confusions.ranked_by_key(|confusion| Reverse(confusion.rows)).collect()
}

/// A row with several labels counts for each, so that no prediction sways the baseline.
pub(super) fn majority(scored: &[Scored<'_>], top_k: &[usize]) -> Majority {
    let counts = scored.iter().flat_map(|row| &row.row.labels).counts();
    let commonest = counts.into_iter().ranked_by_key(|&(label, count)| (Reverse(count), label));
    let most = top_k.iter().copied().max().unwrap_or_default();
    let labels: Vec<_> = commonest.take(most).map(|(label, _)| label.clone()).collect();
    let share = |&k: &usize| {
        let found = |row: &&Scored<'_>| labels.iter().take(k).any(|label| row.row.has(label));
        // To predict nothing is a constant answer too.
        let unlabelled = scored.iter().filter(|row| row.row.labels.is_empty()).count();
        Some((k, metrics::rate(scored.iter().filter(found).count().max(unlabelled), scored.len())?))
    };
    Majority { top_k: top_k.iter().filter_map(share).collect(), labels }
}
