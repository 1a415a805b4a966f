//! Accuracy for each slice of an evaluation's rows.

use std::cmp::Reverse;

use itertools::Itertools;

use super::table::Table;
use super::{heading, the_rest};
use crate::base::sorting::{Rank, Ranked};
use crate::front::report::page::{Page, interval, number, percent};
use crate::pipeline::results::{EvaluationResult, SliceResult};

/// How many values of one column are shown, in short and in full.
pub(super) const FEW: usize = 8;
pub(super) const MANY: usize = 60;
const MOST_K: usize = 4;

/// The slices of each column.
pub(in crate::front::report) fn by_column(
    evaluation: &EvaluationResult,
) -> impl Iterator<Item = &[SliceResult]> {
    evaluation.slices.chunk_by(|a, b| a.column == b.column)
}

/// The `most` largest, from the largest; but lengths, dates and versions in their own order, and
/// crossed slices from the least accurate.
pub(in crate::front::report) fn ordered(slices: &[SliceResult], most: usize) -> Vec<&SliceResult> {
    if slices.first().is_some_and(|it| it.column.contains(" × ")) {
        let accuracy = |it: &SliceResult| it.top_k.values().next().copied().unwrap_or_default();
        return slices
            .iter()
            .ranked_by(|a, b| accuracy(a).total_cmp(&accuracy(b)).then(b.rows.cmp(&a.rows)))
            .take(most)
            .collect();
    }
    let mut largest = slices.iter().ranked_by_key(|it| Reverse(it.rows)).take(most).collect_vec();
    if largest.iter().all(|slice| slice.value.chars().next().is_none_or(|c| c.is_ascii_digit())) {
        largest.rank_by_key(|slice| {
            let parts = slice.value.split(|c: char| !c.is_ascii_digit());
            let numbers: Vec<u128> = parts.filter_map(|digits| digits.parse().ok()).collect();
            (slice.value.is_empty(), numbers)
        });
    }
    largest
}

pub(super) fn in_full(page: &mut Page, evaluation: &EvaluationResult) {
    if !evaluation.slices.is_empty() {
        heading(page, "Slices", "");
        draw(page, evaluation, MANY);
    }
}

pub(super) fn draw(page: &mut Page, evaluation: &EvaluationResult, most: usize) {
    for slices in by_column(evaluation) {
        let top_k = evaluation.top_k.keys().take(MOST_K).map(|k| format!("top-{k}"));
        let mut table = Table::new(&slices[0].column, cells("rows", top_k, "95% interval"));
        for slice in ordered(slices, most) {
            let shares = slice.top_k.values().take(MOST_K).map(|share| percent(Some(*share)));
            let interval = interval(slice.interval());
            table.row(&slice.value, cells(&number(slice.rows), shares, &interval));
        }
        page.blank();
        table.draw(page);
        the_rest(page, slices.len(), most, "value");
    }
}

/// The interval follows the share that it is of: the first.
fn cells(rows: &str, mut shares: impl Iterator<Item = String>, interval: &str) -> Vec<String> {
    let first = [rows.to_owned(), shares.next().unwrap_or_default(), interval.to_owned()];
    first.into_iter().chain(shares).collect()
}
