//! A named list of entries, and how one is written in YAML or in a file.

use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexSet;

use crate::base::error::Result;
use crate::io::data::{self, Layout};
use crate::io::source::File;
use crate::io::yaml::{self, Node, Value};

/// A filler for a slot, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Text(String),
    List(Vec<Entry>),
    Parts(Vec<(String, Entry)>),
}

/// Distinct entries in the order written. There is at least one.
#[derive(Debug)]
pub(crate) struct Lexicon {
    pub entries: Vec<Entry>,
    read: AtomicBool,
}

impl Entry {
    pub fn from_node(node: &Node) -> Result<Entry> {
        match &node.value {
            Value::Empty => Err(node.expected("an entry").with_help("write an empty text as \"\"")),
            Value::Text(text) => Ok(Entry::Text(text.to_string())),
            Value::List(items) => {
                items.iter().map(Entry::from_node).collect::<Result<_>>().map(Entry::List)
            }
            Value::Map(parts) => {
                let part = |(key, value): &(Node, Node)| {
                    Ok((key.text()?.to_owned(), Entry::from_node(value)?))
                };
                parts.iter().map(part).collect::<Result<_>>().map(Entry::Parts)
            }
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Entry::Text(text) = self { Some(text) } else { None }
    }

    /// Every text in this entry, in order.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Entry::Text(text) => vec![text],
            Entry::List(items) => items.iter().flat_map(Entry::texts).collect(),
            Entry::Parts(parts) => parts.iter().flat_map(|(_, part)| part.texts()).collect(),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Entry::Text(text) => text.as_str().into(),
            Entry::List(items) => items.iter().map(Entry::to_json).collect(),
            Entry::Parts(parts) => {
                parts.iter().map(|(key, part)| (key.clone(), part.to_json())).collect()
            }
        }
    }

    /// A short form for messages and results: `nurse/nurses`.
    pub fn summary(&self) -> String {
        self.texts().join("/")
    }
}

impl Lexicon {
    /// Keeps the first of equal entries, so that `{x}` and `{x1}` do differ.
    pub(super) fn new(entries: impl IntoIterator<Item = Entry>) -> Lexicon {
        let entries = entries.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        Lexicon { entries, read: AtomicBool::new(false) }
    }

    /// Whether a template, a perturbation or another lexicon has asked for it.
    pub fn is_read(&self) -> bool {
        self.read.load(Ordering::Relaxed)
    }

    pub(super) fn mark_read(&self) {
        self.read.store(true, Ordering::Relaxed);
    }

    /// The entries that are plain texts.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(Entry::as_text)
    }
}

/// The entries of a file: its lines, or the rows of a table with a part for each column.
pub(super) fn entries_of_file(
    file: &File,
    layout: &Layout,
    column: Option<&Node>,
    notices: &mut Vec<String>,
) -> Result<Vec<Entry>> {
    if yaml::is_yaml(&file.name) && column.is_none() {
        let entries = yaml::parse(&file.name, data::decode_as(file, layout, notices)?)?;
        return entries.list()?.iter().map(Entry::from_node).collect();
    }
    let text = |cell: &str| Entry::Text(cell.trim().to_owned());
    if !data::is_table(file, layout) && column.is_none() {
        let lines = data::decode_as(file, layout, notices)?;
        return Ok(lines.lines().filter(|line| !line.trim().is_empty()).map(text).collect());
    }
    let mut table = data::read_table_as(file, layout)?;
    notices.append(&mut table.notices);
    let column = match column {
        Some(name) => Some(table.column(name.text()?).map_err(|error| error.at(&name.location))?),
        // A template has to name the parts of an entry, which bears out a header of several.
        None if table.columns.len() > 1 => None,
        None => table.check_header([""; 0]).map(|()| Some(0))?,
    };
    let entry = |cells: &[String]| match column {
        Some(column) => (!cells[column].trim().is_empty()).then(|| text(&cells[column])),
        None => Some(Entry::Parts(
            table.columns.iter().cloned().zip(cells.iter().map(|cell| text(cell))).collect(),
        )),
    };
    Ok(table.rows.iter().filter_map(|row| entry(&row.cells)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::yaml::test_node;

    #[test]
    fn a_file_gives_its_list_its_lines_its_rows_or_one_of_its_columns() {
        const JOBS: &str = "one,many\nnurse,nurses\nstaff,\n";
        for (name, contents, column, expected) in [
            ("a.yaml", "- x\n- [y, z]", None, "[x, [y, z]]"),
            ("a.txt", "x\n\n y z \n", None, "[x, y z]"),
            ("a.csv", "word\nx\ny\n", None, "[x, y]"),
            ("a.csv", JOBS, None, "[{one: nurse, many: nurses}, {one: staff, many: ''}]"),
            ("a.csv", JOBS, Some("many"), "[nurses]"),
        ] {
            let file = File { name: name.into(), bytes: contents.as_bytes().into() };
            let entries = entries_of_file(
                &file,
                &Layout::default(),
                column.map(test_node).as_ref(),
                &mut Vec::new(),
            );
            let expected = Entry::from_node(&test_node(expected)).unwrap();
            assert_eq!(Entry::List(entries.unwrap()), expected, "{contents}");
        }
    }
}
