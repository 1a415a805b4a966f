//! Labels that are written as zeros and ones: a vector in one cell, or a column for each label.

use super::names;
use super::table::{Record, Table};
use crate::base::error::Result;

/// How a file writes the labels of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum LabelForm {
    /// By name or number. A row with none is one that nobody has labelled.
    #[default]
    Single,
    /// In this and the other forms a row has a set of labels, which may be empty.
    Lists,
    /// Of this length. A label is the position of a 1.
    Vectors(usize),
    /// With these names.
    Columns(Vec<String>),
}

/// The form of `columns` and the labels of each row, if they are zeros and ones. A row that leaves
/// some of them open is skipped.
pub(super) fn read(
    table: &mut Table,
    columns: &[usize],
) -> Result<Option<(LabelForm, Vec<Vec<String>>)>> {
    let (form, names, bits): (_, Vec<_>, Vec<Option<Vec<bool>>>) = match *columns {
        [column] => {
            let Some(width) = width(table, column)? else { return Ok(None) };
            let bits = table.rows.iter().map(|row| vector(&row.cells[column])).collect();
            (LabelForm::Vectors(width), (0..width).map(|it| it.to_string()).collect(), bits)
        }
        [_, _, ..] if columns.iter().all(|&column| is_indicator(table, column)) => {
            let names: Vec<_> = columns.iter().map(|&it| label_of(&table.columns[it])).collect();
            // In a sheet that has only ticks, a blank is a no.
            let has_zero =
                |row: &Record| columns.iter().any(|&it| bit(&row.cells[it]) == Some(false));
            let blank = (!table.rows.iter().any(has_zero)).then_some(false);
            let of_row =
                |row: &Record| columns.iter().map(|&it| bit(&row.cells[it]).or(blank)).collect();
            (LabelForm::Columns(names.clone()), names, table.rows.iter().map(of_row).collect())
        }
        _ => return Ok(None),
    };
    let mut is_open = bits.iter().map(Option::is_none);
    let open = table.rows.extract_if(.., |_| is_open.next() == Some(true));
    let open: Vec<_> = open.map(|row| row.line).collect();
    table.skipped(&open, "row", "with neither 0 nor 1 for a label");
    let labels = |bits: Vec<bool>| {
        names.iter().zip(bits).filter(|(_, is_set)| *is_set).map(|(name, _)| name.clone()).collect()
    };
    Ok(Some((form, bits.into_iter().flatten().map(labels).collect())))
}

/// A column for each label, if such are most of those that are not `taken`.
pub(super) fn find_columns(table: &Table, taken: &[usize]) -> Option<Vec<usize>> {
    let free: Vec<_> = (0..table.columns.len()).filter(|column| !taken.contains(column)).collect();
    let found: Vec<_> = free.iter().copied().filter(|&it| is_indicator(table, it)).collect();
    // `sentiment` beside `intent` are two tasks, not two labels.
    let is_task = |&column: &usize| names::is_label(&table.columns[column]);
    (!found.iter().any(is_task) && found.len() >= 2 && 2 * found.len() > free.len())
        .then_some(found)
}

fn is_indicator(table: &Table, column: usize) -> bool {
    let cells = table.rows.iter().map(|row| row.cells[column].trim());
    let mut cells = cells.filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && cells.all(|cell| bit(cell).is_some())
}

/// `toxic`, of `label_toxic` and of JSON's `labels.toxic`.
fn label_of(column: &str) -> String {
    let is_prefix = |word: &str| ["label", "labels"].contains(&&*word.to_lowercase());
    let bare =
        column.split_once(['.', '_']).filter(|(word, name)| is_prefix(word) && !name.is_empty());
    bare.map_or(column, |(_, name)| name).trim().to_owned()
}

fn bit(cell: &str) -> Option<bool> {
    match &*cell.trim().to_lowercase() {
        "1" | "1." | "1.0" | "true" | "yes" => Some(true),
        "0" | "0." | "0.0" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// As JSON, Python or NumPy prints it. Without brackets, `1,0` is a number.
fn vector(cell: &str) -> Option<Vec<bool>> {
    let inside = cell.trim().strip_prefix(['[', '(']).and_then(|it| it.strip_suffix([']', ')']));
    let items = inside.unwrap_or(cell).split([',', ';', ' ', '\n']).filter(|item| !item.is_empty());
    let bits: Vec<_> = items.map(bit).collect::<Option<_>>()?;
    (bits.len() >= if inside.is_some() { 2 } else { 3 }).then_some(bits)
}

/// The length of the vectors in `column`, if that is what it holds. `[0, 1]` beside `[2]` is a list
/// of numbered labels, but no such list repeats a number.
fn width(table: &Table, column: usize) -> Result<Option<usize>> {
    let is_given = |row: &&Record| !matches!(row.cells[column].trim(), "" | "NaN" | "nan" | "null");
    let widths = || {
        let given = table.rows.iter().filter(is_given);
        given.map(|row| (row.line, vector(&row.cells[column]).map(|bits| bits.len())))
    };
    let Some(width) = widths().filter_map(|(_, width)| width).max() else { return Ok(None) };
    match widths().find(|(_, own)| *own != Some(width)) {
        None => Ok(Some(width)),
        Some(_) if width == 2 => Ok(None),
        Some((line, _)) => {
            let name = &table.columns[column];
            Err(table
                .error(line, format!("`{name}` is not {width} zeros and ones, as on other rows"))
                .with_help("give each row a 0 or a 1 for every label"))
        }
    }
}
