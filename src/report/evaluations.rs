//! Accuracy on labelled rows: in all, for each label and for each slice.

use super::page::{BAD, DIM, PLAIN, Page, STRONG, interval, percent};
use crate::results::EvaluationResult;
use crate::text::{counted, grouped};

const NAME_WIDTH: usize = 32;
/// Of the labels, and of the values of one column.
const MOST_ROWS: usize = 20;
const MOST_K_IN_SLICES: usize = 4;

pub(super) fn draw(page: &mut Page, evaluation: &EvaluationResult) {
    page.blank();
    page.paragraph(
        0,
        STRONG,
        &format!("Evaluation: {} ({})", evaluation.name, counted(evaluation.rows, "row")),
    );
    if evaluation.errored > 0 {
        page.paragraph(2, BAD, &format!("{} errored", counted(evaluation.errored, "more row")));
    }
    if evaluation.rows == 0 {
        return;
    }
    for (k, share) in &evaluation.top_k {
        let (correct, rows) =
            (grouped(evaluation.correct[k] as u64), grouped(evaluation.rows as u64));
        let (share, interval) =
            (percent(Some(*share)), interval(evaluation.intervals.get(k).copied()));
        page.row(
            2,
            &format!("top-{k}"),
            12,
            PLAIN,
            &format!("{share:>6}   {correct} of {rows}   {DIM}95% interval {interval}{DIM:#}"),
        );
    }
    page.row(2, "macro F1", 12, PLAIN, &format!("{:>6}", percent(evaluation.macro_f1)));

    page.blank();
    page.row(
        2,
        "label",
        NAME_WIDTH,
        DIM,
        &format!("{DIM}{:>10}{:>11}{:>9}{:>9}{DIM:#}", "rows", "precision", "recall", "F1"),
    );
    for label in evaluation.labels.iter().take(MOST_ROWS) {
        let [precision, recall, f1] = [label.precision, label.recall, Some(label.f1)].map(percent);
        page.row(
            2,
            &label.label,
            NAME_WIDTH,
            PLAIN,
            &format!("{:>10}{precision:>11}{recall:>9}{f1:>9}", grouped(label.rows as u64)),
        );
    }
    the_rest(page, evaluation.labels.len(), "label");

    for slices in evaluation.slices.chunk_by(|a, b| a.column == b.column) {
        page.blank();
        let titles: String = evaluation
            .top_k
            .keys()
            .take(MOST_K_IN_SLICES)
            .map(|k| format!("{:>9}", format!("top-{k}")))
            .collect();
        page.row(
            2,
            &slices[0].column,
            NAME_WIDTH,
            DIM,
            &format!("{DIM}{:>10}{titles}{DIM:#}", "rows"),
        );
        let mut largest: Vec<_> = slices.iter().collect();
        largest.sort_by_key(|slice| std::cmp::Reverse(slice.rows));
        for slice in largest.into_iter().take(MOST_ROWS) {
            let shares: String = slice
                .top_k
                .values()
                .take(MOST_K_IN_SLICES)
                .map(|share| format!("{:>9}", percent(Some(*share))))
                .collect();
            let value = if slice.value.is_empty() { "(empty)" } else { &slice.value };
            page.row(
                2,
                value,
                NAME_WIDTH,
                PLAIN,
                &format!("{:>10}{shares}", grouped(slice.rows as u64)),
            );
        }
        the_rest(page, slices.len(), "value");
    }
}

fn the_rest(page: &mut Page, count: usize, noun: &str) {
    if count > MOST_ROWS {
        page.paragraph(
            2,
            DIM,
            &format!(
                "and {}, which `--json` lists",
                counted(count - MOST_ROWS, &format!("rarer {noun}"))
            ),
        );
    }
}
