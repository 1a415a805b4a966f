//! What `{row.…}` can name beside a column, so that a pack fits any file.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::cases::language::Language;
use crate::cases::mining::Topics;
use crate::io::data::Row;

/// These follow a row's own cells, in this order.
const NAMES: [&str; 5] = ["@input", "@label", "@other_label", "@topic", "@other_topic"];

/// Which of [`NAMES`] a template reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct DerivedCells {
    read: Vec<&'static str>,
    reads_a_column: bool,
    /// The source's labels, if one of the others is read.
    others: Vec<String>,
    /// Present if one is read.
    topics: Option<Arc<Topics>>,
}

/// Finds columns for a template, and notes what it will need.
pub(super) struct ColumnFinder<'a> {
    source: &'a Source,
    language: &'a Language,
    read: RefCell<Vec<&'static str>>,
    reads_a_column: Cell<bool>,
}

impl<'a> ColumnFinder<'a> {
    pub fn new(source: &'a Source, language: &'a Language) -> ColumnFinder<'a> {
        ColumnFinder { source, language, read: RefCell::default(), reads_a_column: Cell::default() }
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let rows = &self.source.rows;
        let is_column = !name.starts_with('@') || rows.columns.iter().any(|column| column == name);
        let Some(position) = NAMES.iter().position(|known| *known == name && !is_column) else {
            self.reads_a_column.set(true);
            let unknown = |error| {
                if is_column { error } else { Error::unknown("part of a row", name, NAMES) }
            };
            return rows.column(name).map_err(unknown);
        };
        self.read.borrow_mut().push(NAMES[position]);
        Ok(rows.columns.len() + position)
    }

    pub fn finish(&self) -> DerivedCells {
        let read = self.read.borrow().clone();
        let others = read.contains(&"@other_label").then(|| self.source.labels());
        let reads_topics = read.iter().any(|name| name.ends_with("topic"));
        DerivedCells {
            others: others.into_iter().flatten().map(str::to_owned).collect(),
            topics: reads_topics.then(|| self.source.topics(self.language)),
            reads_a_column: self.reads_a_column.get(),
            read,
        }
    }
}

impl DerivedCells {
    fn reads(&self, name: &str) -> bool {
        self.read.contains(&name)
    }

    pub fn reads_labels(&self) -> bool {
        self.read.iter().any(|name| *name != "@input")
    }

    pub fn reads_the_input(&self) -> bool {
        self.reads("@input")
    }

    /// Whether it names another label than the row's, which the row does not thereby get.
    pub fn reads_another_label(&self) -> bool {
        self.read.iter().any(|name| name.starts_with("@other"))
    }

    /// Whether every row of a label fills it alike.
    pub fn reads_only_the_topic(&self) -> bool {
        self.reads("@topic")
            && !self.reads_a_column
            && !self.reads("@input")
            && !self.reads_another_label()
    }

    /// The cells of `row` and those derived from it, and whether it has the labels that are read.
    /// Nothing, if it has them but lacks a topic.
    pub fn cells<'r>(
        &self,
        source: &Source,
        row: &'r Row,
        key: &Key,
    ) -> Option<(Cow<'r, [String]>, bool)> {
        if self.read.is_empty() {
            return Some((Cow::Borrowed(&row.cells), true));
        }
        let (input, own) = (source.input(row), row.labels.first().map(String::as_str));
        let (text, key) = (input.joined(), input.add_to(key.clone()));
        let (mut topic, mut other_topic) = ("", "");
        // The label that hashes lowest with this row, so that a new label changes few rows' choice.
        let others = self.others.iter().filter(|label| !row.labels.contains(label));
        let mut other =
            others.min_by_key(|label| key.clone().text(label).digest()).map(String::as_str);
        if let Some((topics, own)) = self.topics.as_ref().zip(own) {
            if self.reads("@topic") {
                topic = topics.of_label(own)?;
            }
            if self.reads("@other_topic") {
                let found = topics.other(&text, &row.labels, &key)?;
                (other, other_topic) = (Some(found.0), found.1);
            }
        }
        let is_complete = (own.is_some() || !(self.reads("@label") || self.topics.is_some()))
            && (other.is_some() || !self.reads("@other_label"));
        let derived =
            [&text, own.unwrap_or_default(), other.unwrap_or_default(), topic, other_topic];
        Some((row.cells.iter().cloned().chain(derived.map(str::to_owned)).collect(), is_complete))
    }
}
