//! A table → the rows that a user asked for, with their texts and labels.

use std::collections::{BTreeSet, HashMap};

use super::columns;
use super::encoding::unix_line_ends;
use super::labels::{self, key};
use super::table::{Record, Table, find_column};
use crate::error::{Error, Result, quoted, suggestion};
use crate::text::counted;

/// Which columns and rows of a table are wanted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The columns of the input. If there is none, they are found unaided.
    pub text: Vec<String>,
    /// The columns of the label, which are joined. If there is none, it is found unaided.
    pub label: Vec<String>,
    pub id: Option<String>,
    /// Columns, each with the values that a row may have in it.
    pub filters: Vec<(String, Vec<String>)>,
    pub label_map: Vec<(String, String)>,
    /// Labels to leave out, by their names before or after `label_map`.
    pub drop_labels: Vec<String>,
    /// Labels on fewer rows of the whole file are left out.
    pub min_label_count: Option<usize>,
    /// Whether it is an error if there are no labels.
    pub needs_labels: bool,
}

/// The selected rows of a file. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// The file's name in messages.
    pub name: String,
    pub columns: Vec<String>,
    pub text_columns: Vec<usize>,
    pub label_columns: Vec<usize>,
    pub rows: Vec<Row>,
    /// What the user should hear: every row that was left out is counted here.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// The line on which the row starts, counted from 1.
    pub line: usize,
    pub id: Option<String>,
    /// One for each column, without white space at its ends. Some text column is not empty.
    pub cells: Vec<String>,
    /// Empty if the row has none.
    pub labels: Vec<String>,
}

impl Rows {
    /// The position of the column called `name`, in any case and with any stray spaces.
    pub fn column(&self, name: &str) -> Result<usize> {
        find_column(&self.name, &self.columns, name)
    }
}

type Labelled = (Record, Vec<String>);

pub(crate) fn select(mut table: Table, selection: &Selection) -> Result<Rows> {
    if table.rows.is_empty() {
        return Err(nothing_left(&table, "has no rows"));
    }
    let id_column = match &selection.id {
        Some(name) => Some(table.column(name)?),
        None => columns::id(&table),
    };
    let (text_columns, label_columns) = choose_columns(&mut table, selection, id_column)?;
    let labels = labels::read(&mut table, &label_columns, &selection.label_map);
    if selection.needs_labels && labels.iter().all(Vec::is_empty) {
        let column = quoted(label_columns.iter().map(|&column| &table.columns[column]));
        return Err(Error::input(format!("no row of {} has a label in {column}", table.name))
            .with_help("name another column with `--label COLUMN`"));
    }
    let mut rows: Vec<Labelled> = std::mem::take(&mut table.rows).into_iter().zip(labels).collect();
    drop_labels(&mut table, &mut rows, selection);
    if let Some(least) = selection.min_label_count {
        drop_rare_labels(&mut table, &mut rows, least);
    }
    for (column, allowed) in &selection.filters {
        filter(&mut table, &mut rows, column, allowed)?;
    }
    check_texts(&mut table, &mut rows, &text_columns)?;
    if rows.is_empty() {
        return Err(nothing_left(&table, "has no rows left"));
    }
    let several = rows.iter().filter(|(_, labels)| labels.len() > 1).count();
    if several > 0 {
        let rows = counted(several, "row");
        table.notice(format!("on {rows} with several labels, any of them counts as right"));
    }
    let row = |(record, labels): Labelled| {
        let cells: Vec<_> = record.cells.into_iter().map(tidy_cell).collect();
        let id = id_column.map(|column| labels::tidy(&cells[column])).filter(|id| !id.is_empty());
        Row { line: record.line, id, cells, labels }
    };
    let rows = rows.into_iter().map(row).collect();
    let Table { name, columns, notices, .. } = table;
    Ok(Rows { name, columns, text_columns, label_columns, rows, notices })
}

/// Makes a cell the same whichever program saved it.
fn tidy_cell(cell: String) -> String {
    let tidy = unix_line_ends(cell.trim());
    if tidy == cell.as_str() { cell } else { tidy.into_owned() }
}

/// The text and label columns. A guess that had anything to choose from is told.
fn choose_columns(
    table: &mut Table,
    selection: &Selection,
    id: Option<usize>,
) -> Result<(Vec<usize>, Vec<usize>)> {
    let named = |names: &[String]| -> Result<Vec<_>> {
        names.iter().map(|name| table.column(name)).collect()
    };
    let (mut text, mut label) = (named(&selection.text)?, named(&selection.label)?);
    let mut guesses = Vec::new();
    let mut guess = |what: &str, columns: &[usize]| {
        let names: Vec<_> = columns.iter().map(|&column| &table.columns[column]).collect();
        if !matches!(names[..], [name] if name.eq_ignore_ascii_case(what)) {
            guesses.push(format!("{what} from {}", quoted(names)));
        }
    };
    if text.is_empty() {
        text = columns::text(table, &[&label, id.as_slice()].concat())?;
        guess("text", &text);
    }
    if label.is_empty() {
        let counts_on_labels =
            !selection.drop_labels.is_empty() || selection.min_label_count.is_some();
        match columns::label(table, &[&text, id.as_slice()].concat()) {
            Ok(column) => {
                label.push(column);
                guess("label", &label);
            }
            Err(error) if selection.needs_labels || counts_on_labels => return Err(error),
            Err(_) => {}
        }
    }
    if !guesses.is_empty() && table.columns.len() > 1 {
        table.notice(format!("taking the {}", guesses.join(" and the ")));
    }
    Ok((text, label))
}

fn drop_labels(table: &mut Table, rows: &mut Vec<Labelled>, selection: &Selection) {
    for name in &selection.drop_labels {
        let mapped = selection.label_map.iter().find(|(from, _)| key(from) == key(name));
        let unwanted = key(mapped.map_or(name, |(_, to)| to));
        let known: BTreeSet<_> = rows.iter().flat_map(|(_, labels)| labels).collect();
        let Some(label) = known.iter().find(|label| key(label) == unwanted).map(|&l| l.clone())
        else {
            table
                .notice(format!("there is no label `{name}` to drop; {}", suggestion(name, known)));
            continue;
        };
        let dropped = remove_labels(rows, |other| other == label);
        left_out(table, dropped, &format!("labelled `{label}`"));
    }
}

fn drop_rare_labels(table: &mut Table, rows: &mut Vec<Labelled>, least: usize) {
    let mut counts = HashMap::<String, usize>::new();
    for label in rows.iter().flat_map(|(_, labels)| labels) {
        *counts.entry(label.clone()).or_default() += 1;
    }
    let rare = counted(counts.values().filter(|&&count| count < least).count(), "label");
    let dropped = remove_labels(rows, |label| counts[label] < least);
    left_out(table, dropped, &format!("of {rare} with fewer than {} each", counted(least, "row")));
}

/// Takes labels from their rows, and counts the rows that go because they have no other.
fn remove_labels(rows: &mut Vec<Labelled>, unwanted: impl Fn(&str) -> bool) -> usize {
    let loses_all = |(_, labels): &mut Labelled| {
        labels.extract_if(.., |label| unwanted(label)).count() > 0 && labels.is_empty()
    };
    rows.extract_if(.., loses_all).count()
}

fn filter(
    table: &mut Table,
    rows: &mut Vec<Labelled>,
    name: &str,
    allowed: &[String],
) -> Result<()> {
    let column = table.column(name)?;
    let present: BTreeSet<_> = rows.iter().flat_map(|(row, _)| row.values(column)).collect();
    let (present_keys, keys): (BTreeSet<_>, BTreeSet<_>) = (
        present.iter().map(|value| key(value)).collect(),
        allowed.iter().map(|value| key(value)).collect(),
    );
    for value in
        allowed.iter().filter(|value| !rows.is_empty() && !present_keys.contains(&key(value)))
    {
        let help = suggestion(value, &present);
        if keys.is_disjoint(&present_keys) {
            let skipped = table.notices.iter().any(|notice| notice.contains(": skipped "));
            let rows = if skipped { "row that is left" } else { "row" };
            let message =
                format!("no {rows} of {} has `{value}` in the column `{name}`", table.name);
            return Err(Error::input(message).with_help(help));
        }
        table.notice(format!("no row has `{value}` in the column `{name}`; {help}"));
    }
    let differs =
        |(row, _): &mut Labelled| !row.values(column).iter().any(|v| keys.contains(&key(v)));
    let dropped = rows.extract_if(.., differs).count();
    left_out(table, dropped, &format!("whose `{name}` is not {}", quoted(allowed)));
    Ok(())
}

fn check_texts(table: &mut Table, rows: &mut Vec<Labelled>, columns: &[usize]) -> Result<()> {
    for (row, _) in rows.iter() {
        if let Some(&column) = columns.iter().find(|&&column| row.values(column).len() > 1) {
            let message = format!("`{}` has several values, not one text", table.columns[column]);
            return Err(table
                .error(row.line, message)
                .with_help("give columns different names, or name another with `--text COLUMN`"));
        }
    }
    let is_empty =
        |(row, _): &mut Labelled| columns.iter().all(|&c| row.cells[c].trim().is_empty());
    let empty: Vec<_> = rows.extract_if(.., is_empty).map(|(row, _)| row.line).collect();
    table.skipped(&empty, "row", "with no text");
    Ok(())
}

fn left_out(table: &mut Table, rows: usize, why: &str) {
    if rows > 0 {
        table.notice(format!("skipped {} {why}", counted(rows, "row")));
    }
}

/// The notices say where the rows went.
fn nothing_left(table: &Table, state: &str) -> Error {
    let prefix = format!("{}: ", table.name);
    let causes = table.notices.iter().filter_map(|notice| notice.strip_prefix(&prefix));
    let causes: Vec<_> = causes.filter(|cause| cause.starts_with("skipped")).collect();
    if causes.is_empty() {
        return Error::input(format!("{} {state}", table.name))
            .with_help("name a file with a header and at least one row");
    }
    Error::input(format!("{} {state}: {}", table.name, causes.join(", ")))
        .with_help("check the file, its text column and any options that leave rows out")
}
