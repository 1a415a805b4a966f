//! An evaluation's labels, the pairs of them that are confused, and its worst rows.

use std::cmp::Reverse;

use super::table::Table;
use super::{heading, the_rest};
use crate::base::sorting::Rank;
use crate::base::text::{excerpt, visible};
use crate::front::report::difference::flat;
use crate::front::report::page::{DIM, Page, WIDTH, number, percent};
use crate::front::report::why::cut;
use crate::pipeline::results::{EvaluationResult, LabelResult};

const FEW_LABELS: usize = 5;
pub(super) const MOST_LABELS: usize = 200;
const MOST_PAIRS: usize = 10;
const MISTAKES: usize = 10;

/// Precision, recall and F1: of every label if there are few, else of those most often missed.
pub(super) fn scores(page: &mut Page, evaluation: &EvaluationResult) {
    let mut labels: Vec<_> = evaluation.labels.iter().collect();
    let mut title = "label";
    if labels.is_empty() {
        return;
    } else if labels.len() > FEW_LABELS {
        labels.rank_by_key(|label| Reverse(label.rows.saturating_sub(label.correct)));
        title = "most often missed";
    }
    let mut table = Table::new(title, ["rows", "precision", "recall", "F1"]);
    for label in labels.iter().take(FEW_LABELS) {
        let shares = [label.precision, label.recall, Some(label.f1)].map(percent);
        table.row(&label.label, [number(label.rows)].into_iter().chain(shares));
    }
    page.blank();
    table.draw(page);
    the_rest(page, labels.len(), FEW_LABELS, "label");
}

/// A table for each k.
pub(super) fn errors(page: &mut Page, evaluation: &EvaluationResult) {
    let labels = &evaluation.labels;
    for (position, &k) in evaluation.top_k.keys().enumerate() {
        let hint = "Missed is a share of the label's rows; wrongly predicted, of the times that \
                    the label is predicted.";
        heading(page, &format!("Labels at top-{k}"), if position == 0 { hint } else { "" });
        // At top-1, precision and recall are what the two shares leave, so they give way to names.
        let table = match k {
            1 => Some(errors_at(k, labels, 3)).filter(Table::fits),
            _ => Some(errors_at(k, labels, 0)),
        };
        table.unwrap_or_else(|| errors_at(k, labels, 1)).draw(page);
        the_rest(page, labels.len(), MOST_LABELS, "label");
    }
}

/// With the first `scores` of F1, precision and recall.
fn errors_at(k: usize, labels: &[LabelResult], scores: usize) -> Table {
    let titles = ["rows", "missed", "wrongly predicted", "F1", "precision", "recall"];
    let mut table = Table::new("label", titles.into_iter().take(3 + scores));
    let part = |count: usize, share| format!("{} {:>6}", number(count), percent(share));
    for label in labels.iter().take(MOST_LABELS) {
        let Some(errors) = label.top_k.get(&k) else { continue };
        let counts = [
            number(label.rows),
            part(errors.missed, errors.missed_rate),
            part(errors.wrongly_predicted, errors.wrongly_predicted_rate),
        ];
        let shares = [Some(label.f1), label.precision, label.recall].map(percent);
        table.row(&label.label, counts.into_iter().chain(shares.into_iter().take(scores)));
    }
    table
}

pub(super) fn confusions(page: &mut Page, evaluation: &EvaluationResult) {
    if evaluation.confusions.is_empty() {
        return;
    }
    heading(page, "Most confused pairs", "");
    let mut table = Table::new("true → predicted", ["rows", "of the label"]);
    for pair in evaluation.confusions.iter().take(MOST_PAIRS) {
        let name = format!("{} → {}", cut(&pair.label, 90), cut(&pair.predicted, 90));
        table.row(&name, [number(pair.rows), percent(Some(pair.share))]);
    }
    table.draw(page);
    the_rest(page, evaluation.confusions.len(), MOST_PAIRS, "pair");
}

pub(super) fn mistakes(page: &mut Page, evaluation: &EvaluationResult, examples: Option<usize>) {
    let title = if evaluation.coverage.is_some() { "Most confident" } else { "First" };
    let wrong = evaluation.wrong_rows().into_iter().take(examples.unwrap_or(MISTAKES));
    for (position, row) in wrong.enumerate() {
        let Some(answered) = row.answered() else { continue };
        if position == 0 {
            heading(page, &format!("{title} mistakes (`--examples N` shows N)"), "");
        }
        let id = row.row_id.as_ref().map_or(format!("line {}", row.line), |id| cut(id, 60));
        let confidence = row.confidence().map_or(String::new(), |it| format!(" {it:.3}"));
        let rank = row.rank().filter(|_| evaluation.multi_label.is_none());
        let place = rank.map_or(String::new(), |rank| format!(" (its no. {rank})"));
        let (said, truth) = (cut(&answered, 90), cut(&row.labelled(), 90));
        page.item(&format!("{id}: got {said}{confidence}; labelled {truth}{place}"));
        page.paragraph(6, DIM, &cut(&visible(&excerpt(&flat(&row.text))), WIDTH - 7));
    }
}
