//! What the columns of a table hold, by which a cell shows where it belongs.

use std::collections::HashMap;

use super::date::{DateOrder, parse};
use super::spellings::is_missing;
use super::table::Record;

/// The rows by which a column is judged.
const SAMPLE: usize = 2000;

/// The cells of one column that hold anything, each with its count.
#[derive(Default)]
pub(super) struct ColumnValues<'a> {
    counts: HashMap<&'a str, usize>,
}

impl<'a> ColumnValues<'a> {
    /// Of each of the first `width` columns.
    pub fn of(rows: impl IntoIterator<Item = &'a Record>, width: usize) -> Vec<ColumnValues<'a>> {
        let mut columns: Vec<_> =
            std::iter::repeat_with(ColumnValues::default).take(width).collect();
        for row in rows.into_iter().take(SAMPLE) {
            for (column, cell) in columns.iter_mut().zip(row.cells.iter().map(|cell| cell.trim())) {
                if !cell.is_empty() && !is_missing(cell) {
                    *column.counts.entry(cell).or_default() += 1;
                }
            }
        }
        columns
    }

    pub fn rows(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn has(&self, cell: &str) -> bool {
        self.counts.contains_key(cell.trim())
    }

    /// Whether there are cells, and `is_so` holds for each.
    pub fn all(&self, is_so: impl Fn(&str) -> bool) -> bool {
        !self.counts.is_empty() && self.counts.keys().all(|cell| is_so(cell))
    }

    /// Whether `is_so` holds for nine cells in ten.
    pub fn nearly_all(&self, is_so: impl Fn(&str) -> bool) -> bool {
        let rows = self.counts.iter().filter(|(cell, _)| is_so(cell)).map(|(_, count)| count);
        !self.counts.is_empty() && rows.sum::<usize>() * 10 >= self.rows() * 9
    }

    /// Whether some value is on several rows.
    pub fn repeats(&self) -> bool {
        self.counts.len() < self.rows()
    }

    /// Whether one more row would hardly bring a new value. By Good and Turing, the chance of that
    /// is the share of the rows whose value is their own.
    pub fn is_closed(&self) -> bool {
        (self.counts.values().filter(|&&count| count == 1).count() + 1) * 10 <= self.rows()
    }

    /// Whether `cell` is one of these values, or a number or a date among its kind.
    pub fn fits(&self, cell: &str) -> bool {
        self.has(cell) || (is_figure(cell.trim()) && self.all(is_figure))
    }
}

/// Whether `cell` is a number or a date.
pub(super) fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && (cell.replace(',', "").parse::<f64>().is_ok()
            || DateOrder::ALL.iter().any(|&it| parse(cell, it).is_some()))
}
