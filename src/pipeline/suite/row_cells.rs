//! What `{row.…}` can name beside a column, so that a pack fits any file.

use std::borrow::Cow;
use std::cell::Cell;

use super::Source;
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::io::data::Row;

/// These follow a row's own cells, in this order.
const NAMES: [&str; 3] = ["@input", "@label", "@other_label"];

/// Which of [`NAMES`] a template reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct DerivedCells {
    input: bool,
    label: bool,
    /// The source's labels, if one of the others is read.
    others: Option<Vec<String>>,
}

/// Finds columns for a template, and notes what it will need.
pub(super) struct ColumnFinder<'a> {
    source: &'a Source,
    read: [Cell<bool>; 3],
}

impl<'a> ColumnFinder<'a> {
    pub fn new(source: &'a Source) -> ColumnFinder<'a> {
        ColumnFinder { source, read: Default::default() }
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let rows = &self.source.rows;
        if !name.starts_with('@') || rows.columns.iter().any(|column| column == name) {
            return rows.column(name);
        }
        let Some(position) = NAMES.iter().position(|known| *known == name) else {
            return rows.column(name).map_err(|_| Error::unknown("part of a row", name, NAMES));
        };
        self.read[position].set(true);
        Ok(rows.columns.len() + position)
    }

    pub fn finish(&self) -> DerivedCells {
        let [input, label, other] = [0, 1, 2].map(|position| self.read[position].get());
        let labels = || self.source.labels().into_iter().map(str::to_owned).collect();
        DerivedCells { input, label, others: other.then(labels) }
    }
}

impl DerivedCells {
    pub fn reads_labels(&self) -> bool {
        self.label || self.others.is_some()
    }

    /// The cells of `row` and those derived from it, and whether it has the labels that are read.
    pub fn cells<'r>(&self, source: &Source, row: &'r Row, key: &Key) -> (Cow<'r, [String]>, bool) {
        if !self.input && !self.reads_labels() {
            return (Cow::Borrowed(&row.cells), true);
        }
        let input = source.input(row);
        // The label that hashes lowest with this row, so that a new label changes few rows' choice.
        let other = self.others.as_ref().and_then(|labels| {
            let key = input.add_to(key.clone());
            let others = labels.iter().filter(|label| !row.labels.contains(label));
            others.min_by_key(|label| key.clone().text(label).digest())
        });
        let own = row.labels.first();
        let is_complete =
            (!self.label || own.is_some()) && (self.others.is_none() || other.is_some());
        let [own, other] = [own, other].map(|label| label.cloned().unwrap_or_default());
        let derived = [input.joined().into_owned(), own, other];
        (row.cells.iter().cloned().chain(derived).collect(), is_complete)
    }
}
