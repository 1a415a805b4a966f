//! What a file of rows holds, and what in it would mislead a classifier or its evaluation.

mod labels;
mod repeats;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

pub(crate) use self::labels::{DORMANT_MONTHS, Flag, LabelProfile, is_placeholder};
pub(crate) use self::repeats::Repeats;
use super::{Dates, Rows, Table};

#[derive(Debug, Serialize)]
pub(crate) struct Profile {
    pub file: String,
    /// Those that are selected. Everything but `empty` is about these.
    pub rows: usize,
    pub rows_in_file: usize,
    /// For each column, the rows of the whole file in which it is empty.
    pub empty: indexmap::IndexMap<String, usize>,
    pub text: Vec<Lengths>,
    pub label_columns: Vec<String>,
    pub unlabelled: usize,
    /// The commonest first.
    pub labels: Vec<LabelProfile>,
    /// A label on fewer rows is rare.
    pub rare_below: usize,
    pub dates: Option<DateRange>,
    /// Texts on several rows.
    pub duplicates: Repeats,
    /// Those of them whose rows differ in their labels.
    pub conflicts: Repeats,
    pub splits: Option<Splits>,
}

/// The lengths of a text column's cells that are not empty.
#[derive(Debug, Serialize)]
pub(crate) struct Lengths {
    pub column: String,
    pub rows: usize,
    pub words: Option<Percentiles>,
    pub characters: Option<Percentiles>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Percentiles {
    pub min: usize,
    pub median: usize,
    pub p95: usize,
    pub max: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct DateRange {
    pub column: String,
    /// Those that have a date.
    pub rows: usize,
    pub first: String,
    pub last: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Splits {
    pub column: String,
    pub rows: BTreeMap<String, usize>,
    /// Texts that are in more than one split.
    pub shared: Repeats,
}

/// What only the table knows, before rows are selected from it.
pub(crate) struct Whole {
    rows: usize,
    empty: Vec<usize>,
}

impl Whole {
    pub fn of(table: &Table) -> Whole {
        let empty = |column: usize| {
            table.rows.iter().filter(|row| row.cells[column].trim().is_empty()).count()
        };
        Whole { rows: table.rows.len(), empty: (0..table.columns.len()).map(empty).collect() }
    }
}

impl Profile {
    pub fn new(
        whole: Whole,
        rows: &Rows,
        dates: Option<&Dates>,
        split_column: Option<usize>,
        rare_below: usize,
    ) -> Profile {
        let name = |column: usize| rows.columns[column].clone();
        let groups = repeats::groups(rows);
        let splits = split_column.map(|column| {
            let counts = rows.rows.iter().counts_by(|row| repeats::split_of(row, column));
            let shared = Repeats::across_splits(rows, &groups, column);
            Splits { column: name(column), rows: counts.into_iter().collect(), shared }
        });
        let period = dates.and_then(|dates| {
            let known = dates.of_rows.iter().flatten();
            Some(DateRange {
                column: name(dates.column),
                rows: known.clone().count(),
                first: known.clone().min()?.date().to_string(),
                last: known.max()?.date().to_string(),
            })
        });
        Profile {
            file: rows.name.clone(),
            rows: rows.rows.len(),
            rows_in_file: whole.rows,
            empty: rows.columns.iter().cloned().zip(whole.empty).collect(),
            text: rows.text_columns.iter().map(|&column| lengths(rows, column)).collect(),
            label_columns: rows.label_columns.iter().copied().map(name).collect(),
            unlabelled: rows.rows.iter().filter(|row| row.labels.is_empty()).count(),
            labels: labels::of(rows, dates, rare_below),
            rare_below,
            dates: period,
            duplicates: Repeats::all(rows, &groups),
            conflicts: Repeats::across_labels(rows, &groups),
            splits,
        }
    }
}

fn lengths(rows: &Rows, column: usize) -> Lengths {
    let cells = rows.rows.iter().map(|row| &row.cells[column]).filter(|cell| !cell.is_empty());
    Lengths {
        column: rows.columns[column].clone(),
        rows: cells.clone().count(),
        words: spread(cells.clone().map(|cell| cell.split_whitespace().count()).collect()),
        characters: spread(cells.map(|cell| cell.chars().count()).collect()),
    }
}

/// Percentiles by nearest rank, so that each is the length of a real text.
fn spread(mut lengths: Vec<usize>) -> Option<Percentiles> {
    lengths.sort_unstable();
    let at = |percent: usize| lengths[(lengths.len() * percent).div_ceil(100) - 1];
    Some(Percentiles { min: *lengths.first()?, median: at(50), p95: at(95), max: at(100) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let expected = Percentiles { min: 1, median: 20, p95: 38, max: 40 };
        assert_eq!(spread((1..=40).rev().collect()), Some(expected));
        assert_eq!(spread(Vec::new()), None);
    }
}
