//! Texts that stand on several rows.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::base::sorting::Ranked;
use crate::base::text::excerpt;
use crate::io::data::{Row, Rows, Split};

#[derive(Debug, Serialize)]
pub(crate) struct Repeats {
    /// How many distinct texts.
    pub texts: usize,
    /// How many rows have one of them.
    pub rows: usize,
    /// Each text, the most repeated first.
    pub groups: Vec<RepeatedText>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RepeatedText {
    /// Its start.
    pub text: String,
    pub lines: Vec<usize>,
    /// Empty if the file has none.
    pub ids: Vec<String>,
    pub labels: BTreeSet<String>,
}

/// The rows of each repeated text. Case and spacing are no difference.
pub(super) fn groups(rows: &Rows) -> Vec<Vec<&Row>> {
    let mut groups = IndexMap::<String, Vec<&Row>>::new();
    for row in &rows.rows {
        groups.entry(text_of(rows, row).to_lowercase()).or_default().push(row);
    }
    let repeated = groups.into_values().filter(|group| group.len() > 1);
    repeated.ranked_by_key(|group| std::cmp::Reverse(group.len())).collect()
}

fn text_of(rows: &Rows, row: &Row) -> String {
    rows.texts(row).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

pub(super) fn split_of(row: &Row, column: usize) -> String {
    let cell = &row.cells[column];
    Split::named(cell).map_or(cell.as_str(), |split| split.name()).to_owned()
}

impl Repeats {
    pub(super) fn all(rows: &Rows, groups: &[Vec<&Row>]) -> Repeats {
        Repeats::differing(rows, groups, |row| Some(std::ptr::from_ref(row)))
    }

    pub(super) fn across_labels(rows: &Rows, groups: &[Vec<&Row>]) -> Repeats {
        let labels = |row: &Row| Some(BTreeSet::from_iter(row.labels.clone()));
        Repeats::differing(rows, groups, |row| labels(row).filter(|labels| !labels.is_empty()))
    }

    pub(super) fn across_splits(rows: &Rows, groups: &[Vec<&Row>], column: usize) -> Repeats {
        let split = |row: &Row| Some(split_of(row, column)).filter(|split| !split.is_empty());
        Repeats::differing(rows, groups, split)
    }

    /// The groups whose rows have more than one `value`.
    fn differing<T: PartialEq>(
        rows: &Rows,
        groups: &[Vec<&Row>],
        value: impl Fn(&Row) -> Option<T>,
    ) -> Repeats {
        let differs = |group: &&Vec<&Row>| !group.iter().filter_map(|row| value(row)).all_equal();
        let shown = |group: &Vec<&Row>| RepeatedText {
            text: excerpt(&text_of(rows, group[0])),
            lines: group.iter().map(|row| row.line).collect(),
            ids: group.iter().filter_map(|row| row.id.clone()).collect(),
            labels: group.iter().flat_map(|row| row.labels.clone()).collect(),
        };
        let groups: Vec<_> = groups.iter().filter(differs).map(shown).collect();
        let rows = groups.iter().map(|group| group.lines.len()).sum();
        Repeats { texts: groups.len(), rows, groups }
    }
}
