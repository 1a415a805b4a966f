//! fastText's lines: a text, with `__label__` before each word that is a label.

use super::table::{Record, Table};

const PREFIX: &str = "__label__";

/// Whether the first line has a label that is a word of its own, and no cell of a CSV.
pub(super) fn is_plainly_it(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.split_whitespace().any(|word| word.starts_with(PREFIX) && !word.contains([',', ';']))
}

pub(super) fn read(mut table: Table, text: &str) -> Table {
    table.columns = vec!["text".to_owned(), "label".to_owned()];
    table.list_columns.insert(1);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let mut row = Record::new(number, vec![String::new(); 2]);
        for word in line.split_inclusive(char::is_whitespace) {
            match word.strip_prefix(PREFIX) {
                Some(label) => row.add(1, label.trim_end().to_owned()),
                None => row.cells[0].push_str(word),
            }
        }
        table.rows.push(row);
    }
    table
}
