//! A table of measurements → its labels, and its columns as numbers or categories.

use itertools::Itertools;

use super::names::{self, folded, words};
use super::rows::{Rows, select};
use super::selection::Selection;
use super::table::{Table, error_on};
use super::{columns, labels, spellings};
use crate::base::error::{Error, Result, quoted};
use crate::base::text::excerpt;

/// A column with more values than this is taken for names or free text, unless it was asked for.
const MOST_CATEGORIES: usize = 20;
/// Each category becomes a column of every row.
const MOST_NAMED_CATEGORIES: usize = 1000;
/// Where this share of a column's cells are numbers, the others are slips, not categories.
const MOSTLY: f64 = 0.9;
/// Squares of larger numbers overflow the 32-bit floats in which many learners compute.
const LARGEST: f64 = 1e18;

/// One column, with a value for each row. A missing value is `None`.
#[derive(Debug, PartialEq)]
pub(crate) struct Attribute {
    pub name: String,
    pub values: Values,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Values {
    Numbers(Vec<Option<f64>>),
    Categories(Vec<Option<String>>),
}

/// Whether the input is a text: a column has a text's name, or holds prose and few hold numbers.
pub(crate) fn holds_text(table: &Table, selection: &Selection) -> bool {
    let label: Vec<_> = selection.label.iter().flat_map(|name| table.column(name)).collect();
    let id = columns::id(table);
    let free = (0..table.columns.len()).filter(|it| !label.contains(it) && Some(*it) != id);
    let cells = |column: usize| table.rows.iter().map(move |row| row.cells[column].trim());
    let (numeric, worded): (Vec<_>, Vec<_>) =
        free.partition(|&column| share_of_numbers(cells(column)) >= MOSTLY);
    let numeric = numeric.iter().filter(|&&column| !names::is_label(&table.columns[column]));
    let has_few_numbers = numeric.count() < 2;
    let is_text = |&column: &usize| {
        let name = &table.columns[column];
        let is_named = names::is_text(name) || words(name).last().is_some_and(|it| it == "text");
        let is_filled = 2 * cells(column).filter(|it| !it.is_empty()).count() >= table.rows.len();
        (is_named && (is_filled || has_few_numbers))
            || (has_few_numbers && columns::is_prose(table, column))
    };
    !selection.text.is_empty() || worded.iter().any(is_text)
}

/// The labelled rows, and their columns `named`; with none named, all that describe a row.
pub(crate) fn select_attributes(
    mut table: Table,
    selection: &Selection,
    named: &[String],
) -> Result<(Rows, Vec<Attribute>)> {
    let (mut label, mut chosen) = (table.columns(&selection.label)?, table.columns(named)?);
    let id = table.columns(selection.id.as_slice())?;
    if label.is_empty() && !table.columns.is_empty() {
        let guess = columns::label(&table, &chosen).unwrap_or(table.columns.len() - 1);
        table.notice(format!("taking the label from `{}`", table.columns[guess]));
        label.push(guess);
    }
    if let Some(&column) = chosen.iter().find(|column| label.contains(column)) {
        let message = format!("`{}` is both the label and an attribute", table.columns[column]);
        return Err(Error::input(message).with_help("check `--label` and `--attributes`"));
    }
    if named.is_empty() {
        chosen
            .extend((0..table.columns.len()).filter(|it| !label.contains(it) && !id.contains(it)));
    }
    if chosen.is_empty() && !table.rows.is_empty() {
        return Err(nothing_to_learn_from(&table.name));
    }
    let names = |columns: &[usize]| columns.iter().map(|&it| table.columns[it].clone()).collect();
    let (text, label) = (names(&chosen), names(&label));
    let mut rows =
        select(table, &Selection { text, label, needs_labels: true, ..selection.clone() })?;

    let (mut attributes, mut unused) = (Vec::new(), Vec::new());
    for column in chosen {
        let name = rows.columns[column].clone();
        match read(&rows, column, !named.is_empty())? {
            Some(values) => attributes.push(Attribute { name, values }),
            None => unused.push(name),
        }
    }
    if attributes.is_empty() {
        return Err(nothing_to_learn_from(&rows.name));
    } else if !unused.is_empty() {
        rows.notices.push(format!(
            "{}: left out {}: an attribute is no identifier, and holds numbers that vary or 2 to {MOST_CATEGORIES} categories",
            rows.name,
            quoted(unused)
        ));
    }
    Ok((rows, attributes))
}

fn nothing_to_learn_from(file: &str) -> Error {
    Error::input(format!("{file} has no column of numbers or categories to learn from"))
        .with_help("name some with `--attributes COL,COL`, or a text with `--text COL`")
}

/// The values of a column, unless it says nothing about a row.
fn read(rows: &Rows, column: usize, is_named: bool) -> Result<Option<Values>> {
    let name = &rows.columns[column];
    let cells = || rows.rows.iter().map(|row| row.cells[column].as_str());
    let distinct = cells().filter(|cell| !is_missing(cell)).unique().count();
    let is_unasked = !is_named && (folded(name) == "split" || is_identifier(name, cells()));
    if distinct < 2 || is_unasked {
        return Ok(None);
    } else if share_of_numbers(cells()) >= MOSTLY {
        return numbers(rows, column).map(|numbers| Some(Values::Numbers(numbers)));
    } else if is_named && distinct > MOST_NAMED_CATEGORIES {
        let message = format!("`{name}` has more than {MOST_NAMED_CATEGORIES} categories");
        return Err(Error::input(format!("{}: {message}", rows.name))
            .with_help("leave it out, or read it as a text with `--text`"));
    }
    let category = |cell| (!is_missing(cell)).then(|| labels::key(cell));
    let is_kept = is_named || distinct <= MOST_CATEGORIES;
    Ok(is_kept.then(|| Values::Categories(cells().map(category).collect())))
}

fn numbers(rows: &Rows, column: usize) -> Result<Vec<Option<f64>>> {
    let cells = || rows.rows.iter().map(|row| (row.line, row.cells[column].as_str()));
    // `1,234` may be either, so some other cell has to show that a comma is the decimal sign.
    let is_decimal =
        |cell: &str| cell.split_once(',').is_some_and(|(a, b)| a == "0" || b.len() != 3);
    let has_decimal_commas =
        cells().any(|(_, cell)| is_decimal(cell)) && !cells().any(|(_, cell)| cell.contains('.'));
    let read = |(line, cell): (usize, &str)| match number(cell) {
        _ if is_missing(cell) => Ok(None),
        Some(it) if it.abs() <= LARGEST && (has_decimal_commas || !cell.contains(',')) => {
            Ok(Some(it))
        }
        _ => {
            let (cell, name) = (excerpt(&cell), &rows.columns[column]);
            Err(error_on(&rows.name, line, format!("cannot read `{cell}` in `{name}` as a number"))
                .with_help("write it like 1234.5 and below 1e18, or leave the cell empty"))
        }
    };
    cells().map(read).collect()
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('\u{2212}', "-").parse().ok()
}

fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "?" | "NA") || spellings::is_missing(cell)
}

/// Among the cells that are not missing. Numbers that [`numbers`] refuses count, to be refused.
fn share_of_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> f64 {
    let is_grouping = |sign: char| sign.is_whitespace() || ",.'\u{2019}".contains(sign);
    let (mut numbers, mut all) = (0_u32, 0_u32);
    for cell in cells.filter(|cell| !is_missing(cell)) {
        numbers += u32::from(number(&cell.replace(is_grouping, "")).is_some());
        all += 1;
    }
    f64::from(numbers) / f64::from(all.max(1))
}

/// No value repeats, and the column is called an id or counts the rows.
fn is_identifier<'a>(name: &str, cells: impl Iterator<Item = &'a str>) -> bool {
    let cells: Vec<_> = cells.collect();
    let is_named = names::IDS.contains(&folded(name).as_str())
        || words(name).last().is_some_and(|word| word == "id");
    let counts_from = |first: usize| (first..).zip(&cells).all(|(n, cell)| cell.parse() == Ok(n));
    cells.iter().all_unique() && (is_named || counts_from(0) || counts_from(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::source::File;

    fn table(text: &'static str) -> Table {
        let file = File { name: "t.csv".to_owned(), bytes: text.as_bytes().into() };
        crate::io::data::read_table(&file).unwrap()
    }

    fn values(text: &'static str) -> Result<Vec<Values>> {
        let (_, attributes) = select_attributes(table(text), &Selection::default(), &[])?;
        Ok(attributes.into_iter().map(|attribute| attribute.values).collect())
    }

    #[test]
    fn numbers_categories_and_gaps_are_told_apart_and_identifiers_are_left_out() {
        let found = values("GuestId,age,port,class\n7,1.5,S,a\n3,?,c,b\n9,-2,,a\n").unwrap();
        let ports = vec![Some("s".to_owned()), Some("c".to_owned()), None];
        assert_eq!(
            found,
            [Values::Numbers(vec![Some(1.5), None, Some(-2.0)]), Values::Categories(ports)]
        );
    }

    #[test]
    fn a_comma_is_a_decimal_sign_only_where_a_cell_shows_it() {
        let found = values("size;class\n1,5;a\n1,250;b\n").unwrap();
        assert_eq!(found, [Values::Numbers(vec![Some(1.5), Some(1.25)])]);
        let refusal = values("size;class\n900;a\n1,250;b\n").unwrap_err().to_string();
        assert!(refusal.starts_with("t.csv:3: cannot read `1,250` in `size`"), "{refusal}");
    }

    #[test]
    fn decimal_commas_in_every_row_are_no_separator() {
        let found = values("width;height;species\n1,5;2,5;a\n3,5;4,5;b\n").unwrap();
        assert_eq!(found, [[1.5, 3.5], [2.5, 4.5]].map(|it| Values::Numbers(it.map(Some).into())));
    }

    #[test]
    fn names_beside_measurements_are_no_text() {
        let people = table("who,age,fare,class\nMr. A. Bell,1,2,a\nMs. C. Dale,3,4,b\n");
        let notes = table("note,class\nit was very good,a\nit was very bad,b\n");
        assert_eq!([people, notes].map(|it| holds_text(&it, &Selection::default())), [false, true]);
    }
}
