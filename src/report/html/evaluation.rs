//! An evaluation's charts, and its rows.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, Text};
use crate::case::Id;
use crate::metrics::{self, Calibration};
use crate::results::{EvaluationResult, RowResult};

/// The top-k curve goes this far, unless the suite asks for more or the labels run out.
const LEAST_K: usize = 10;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    id: Id,
    verdict: &'static str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    row_id: Option<&'a str>,
    text: Text<'a>,
    labels: &'a [String],
    /// The label that it counts under.
    truth: Option<&'a str>,
    rank: Option<usize>,
    answer: Option<Answer<'a>>,
    /// Which bin of the calibration chart holds it.
    bin: Option<usize>,
    slices: Vec<(&'a String, &'a String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

impl<'a> Row<'a> {
    pub fn of(row: &'a RowResult) -> Row<'a> {
        let watched: Vec<_> = row.labels.iter().map(String::as_str).collect();
        let (prediction, rank) = (row.prediction.as_deref(), row.rank());
        Row {
            id: row.id,
            verdict: match (prediction, rank) {
                (None, _) => "errored",
                (_, Some(1)) => "right",
                _ => "wrong",
            },
            line: row.line,
            row_id: row.row_id.as_deref(),
            text: Text::of(&row.text),
            labels: &row.labels,
            truth: prediction.map(|prediction| row.truth(&prediction.label)),
            rank,
            answer: prediction.map(|prediction| Answer::of(prediction, &watched)),
            bin: confidence(row).map(Calibration::bin_of),
            slices: row.slices.iter().collect(),
            note: row.error.as_deref(),
        }
    }
}

/// The probability of the predicted label.
fn confidence(row: &RowResult) -> Option<f64> {
    let prediction = row.prediction.as_ref()?;
    Some(prediction.probability(&prediction.label)?.value)
}

/// All that the page shows of `evaluation`, but its rows.
pub(super) fn summary(evaluation: &EvaluationResult, label_count: usize) -> Value {
    let scored: Vec<_> = evaluation.cases.iter().filter(|row| row.prediction.is_some()).collect();
    let ranks: Vec<_> = scored.iter().map(|row| row.rank()).collect();
    let outcomes: Option<Vec<_>> = (scored.iter().zip(&ranks))
        .map(|(row, rank)| Some((confidence(row)?, *rank == Some(1))))
        .collect();

    let asked = evaluation.top_k.keys().copied().max().unwrap_or(1);
    let last_k = if outcomes.is_some() { asked.max(LEAST_K).min(label_count) } else { 1 };
    let point = |(k, correct): (usize, usize)| {
        let (share, interval) =
            (metrics::rate(correct, ranks.len()), metrics::wilson(correct, ranks.len()));
        json!({"k": k, "correct": correct, "share": share, "interval": interval})
    };
    let curve: Vec<_> = (1..).zip(metrics::top_k_counts(&ranks, last_k)).map(point).collect();

    let positions: HashMap<_, _> =
        evaluation.labels.iter().map(|label| &*label.label).zip(0..).collect();
    let pairs = scored.iter().filter_map(|row| {
        let predicted = &*row.prediction.as_ref()?.label;
        Some((*positions.get(row.truth(predicted))?, *positions.get(predicted)?))
    });
    let confusion: Vec<_> = (metrics::confusion(pairs).into_iter())
        .map(|((truth, predicted), count)| [truth, predicted, count])
        .collect();

    let slices = evaluation.slices.iter().map(|slice| {
        let correct = slice.top_k.values().next().map(|share| share * slice.rows as f64);
        let interval = correct.and_then(|part| metrics::wilson(part.round() as usize, slice.rows));
        json!({
            "column": slice.column, "value": slice.value, "rows": slice.rows,
            "shares": slice.top_k.values().collect::<Vec<_>>(), "interval": interval,
        })
    });
    json!({
        "name": evaluation.name,
        "rows": evaluation.rows,
        "errored": evaluation.errored,
        "top_k": evaluation.correct.iter().map(|(k, n)| point((*k, *n))).collect::<Vec<_>>(),
        "macro_f1": evaluation.macro_f1,
        "labels": evaluation.labels,
        "slices": slices.collect::<Vec<_>>(),
        "curve": curve,
        "confusion": confusion,
        "calibration": outcomes.and_then(Calibration::of),
    })
}
