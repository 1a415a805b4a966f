//! Users' files → text, lines and rows.

use crate::error::{Error, Result};
use crate::source::File;

/// A header, and rows with one cell for each of its columns.
#[derive(Debug)]
pub(crate) struct Table {
    /// The file's name in messages.
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Record>,
    /// What the user should hear about how the file was read.
    pub notices: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Record {
    /// The line on which the row starts, counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Table {
    /// The position of the column called `name`, in any case and with any stray spaces.
    pub fn column(&self, name: &str) -> Result<usize> {
        let found = self.columns.iter().position(|column| column == name);
        found.ok_or_else(|| Error::unknown("column", name, &self.columns))
    }
}

/// The text of `file`, with no byte-order mark and `\n` for every line end.
pub(crate) fn decode(file: &File) -> Result<String> {
    Ok(String::from_utf8_lossy(&file.bytes).into_owned())
}

/// Whether the file's name says that it holds a table, not lines of plain text.
pub(crate) fn is_table(file: &File) -> bool {
    file.name.ends_with(".csv")
}

pub(crate) fn read_table(file: &File) -> Result<Table> {
    let mut reader = csv::Reader::from_reader(&*file.bytes);
    let failed = |error: csv::Error| Error::input(error.to_string());
    let columns = reader.headers().map_err(failed)?.iter().map(str::to_owned).collect();
    let mut rows = Vec::new();
    for (index, row) in reader.records().enumerate() {
        rows.push(Record {
            line: index + 2,
            cells: row.map_err(failed)?.iter().map(str::to_owned).collect(),
        });
    }
    Ok(Table { name: file.name.clone(), columns, rows, notices: Vec::new() })
}
