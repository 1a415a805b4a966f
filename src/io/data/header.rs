//! Whether the first row of a table names its columns.
//!
//! Each of its cells is held against the column below it. A usual name, or a word above numbers,
//! shows a header; a value that recurs below shows a row. Failing both, the looks of the cells
//! decide if they agree, and otherwise the user has to.

use super::names;
use super::spellings::is_missing;
use super::table::Record;
use super::values::{ColumnValues, is_figure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum First {
    Header,
    Row,
    InDoubt,
}

/// What one cell of the first row shows.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Name,
    Value,
    /// It looks unlike the cells below, as a name would.
    StandsOut,
    Nothing,
}

/// `file` is the name of the file, which may be that of its one column.
pub(super) fn judge(file: &str, first: &Record, rest: &[&Record]) -> First {
    let columns = ColumnValues::of(rest.iter().copied(), first.cells.len());
    let cells = first.cells.iter().map(|cell| cell.trim()).zip(&columns);
    let cells: Vec<_> = cells.filter(|(cell, _)| !cell.is_empty() && !is_missing(cell)).collect();
    // What pandas writes for columns that have no names.
    let counts_from_zero = (0..).zip(&cells).all(|(number, (cell, _))| cell.parse() == Ok(number));
    let is_text = |&(cell, _): &(&str, _)| names::TEXTS.contains(&cell.to_lowercase().as_str());
    if (counts_from_zero && first.cells.len() > 1) || cells.iter().any(is_text) {
        return First::Header;
    } else if let ([(cell, below)], 1) = (&cells[..], first.cells.len()) {
        return judge_lone(file, cell, below);
    }
    let signs: Vec<_> = cells.iter().map(|(cell, below)| sign(cell, below)).collect();
    let count = |wanted| signs.iter().filter(|&&sign| sign == wanted).count();
    // The names of one header are written alike, and briefly.
    let starts = |case: fn(char) -> bool| cells.iter().any(|(cell, _)| cell.starts_with(case));
    let is_unlike_names = (starts(char::is_uppercase) && starts(char::is_lowercase))
        || cells.iter().any(|(cell, _)| words(cell) > 4 && !cell.ends_with('?'));
    match (count(Sign::Name), count(Sign::Value), count(Sign::StandsOut)) {
        (names, values, _) if names > values => First::Header,
        (names, values, _) if names < values => First::Row,
        (0, 0, 0) if is_unlike_names => First::Row,
        (0, 0, odd @ 1..) if odd == signs.len() || !is_unlike_names => First::Header,
        _ => First::InDoubt,
    }
}

fn sign(cell: &str, below: &ColumnValues<'_>) -> Sign {
    let is_sentence = words(cell) >= 3 && cell.ends_with(['.', '!']);
    let is_usual = names::is_usual_label(cell) && below.nearly_all(names::is_usual_label);
    // `question` names a column of texts, but among single words it may be one more label.
    let is_misplaced = names::is_text(cell) && below.all(|it| words(it) == 1 && it.is_ascii());
    if below.fits(cell) || is_sentence || is_usual || cell.parse::<i64>().is_ok() {
        Sign::Value
    } else if (names::is_known(cell) && !is_misplaced) || below.nearly_all(is_figure) {
        Sign::Name
    } else if below.is_closed() || stands_out(cell, below) || names::is_known(cell) {
        Sign::StandsOut
    } else {
        Sign::Nothing
    }
}

/// A lone column is often a list with no header, so a name has to show itself.
fn judge_lone(file: &str, cell: &str, below: &ColumnValues<'_>) -> First {
    const ENOUGH_TEXTS: usize = 10;
    let stem = file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    let singular = |name: &str| names::folded(name).trim_end_matches('s').to_owned();
    let is_of_file = stem.is_some_and(|stem| stem.len() > 2 && singular(stem) == singular(cell));
    let is_known = names::is_known(cell) || names::is_text(&singular(cell)) || is_of_file;
    let is_over_texts = words(cell) == 1 && below.nearly_all(|it| words(it) > 2);
    match (is_known, stands_out(cell, below)) {
        _ if names::is_entry(cell) || names::is_label(cell) || cell == "0" && is_over_texts => {
            First::Header
        }
        (true, true) => First::Header,
        (false, true) if is_over_texts && below.rows() >= ENOUGH_TEXTS => First::Header,
        (false, false) => First::Row,
        _ => First::InDoubt,
    }
}

fn stands_out(cell: &str, below: &ColumnValues<'_>) -> bool {
    let [upper, lower] = [char::is_uppercase, char::is_lowercase];
    let is_bare = !cell.ends_with(['.', '!', '?']);
    (is_bare && words(cell) == 1 && below.nearly_all(|it| words(it) > 1))
        || (cell.starts_with(lower) && below.all(|it| it.starts_with(upper)))
        || (cell.starts_with(upper) && below.all(|it| it.starts_with(lower)))
        || (words(cell) == 1 && cell.contains('_') && below.all(|it| !it.contains('_')))
        || (!is_figure(cell) && below.all(is_figure))
}

/// In a script without spaces, a word is reckoned as three letters.
fn words(cell: &str) -> usize {
    let unspaced = cell.chars().filter(|&c| c >= '\u{e00}' && c.is_alphabetic()).count();
    cell.split_whitespace().count().max(unspaced / 3)
}
