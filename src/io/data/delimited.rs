//! CSV and its kin: which separator and which quoting a file uses.

use super::grid::{self, is_blank, usual_width};
use super::layout::Layout;
use super::names;
use super::records::{BadQuote, Quoting, Records, first_line};
use super::table::{Record, Table};
use super::values::ColumnValues;
use crate::base::error::{Error, Result};

const SEPARATORS: [u8; 4] = *b",\t;|";
/// Stands for the separator of a table with one column.
const NO_SEPARATOR: u8 = b'\n';
/// The records by which a separator is judged.
const SAMPLE: usize = 200;

/// Reads `text` into `table`. `likely` is the separator that the file's name suggests.
pub(super) fn read(mut table: Table, text: &str, likely: u8, layout: &Layout) -> Result<Table> {
    let (separator, text, line) = match declared_separator(text) {
        Some((separator, rest)) => (separator, rest, 2),
        None => (best_separator(text, likely), text, 1),
    };
    let split =
        |quoting| Records::new(text, line, separator, quoting).collect::<Result<Vec<_>, _>>();
    let literal = || split(Quoting::Literal).ok().filter(|records| is_unquoted(records, separator));
    let escaped = |bad| split(Quoting::Backslash).map_err(|_| bad);
    let quoted = || split(Quoting::Doubled).or_else(escaped);
    let (records, are_quotes_text) = match layout.quoted {
        Some(true) => (quoted(), false),
        Some(false) => (split(Quoting::Literal), false),
        None => match quoted() {
            Err(bad) => (literal().ok_or(bad), true),
            Ok(records) => {
                let spans =
                    |cell: &String| is_multiline(cell) && cell.contains(char::from(separator));
                let is_suspect = separator != NO_SEPARATOR
                    && records.iter().any(|record| record.cells.iter().any(spans));
                match is_suspect.then(literal).flatten() {
                    // Many writers of TSV never quote. A CSV that keeps the standard is read by it.
                    Some(literal) if separator == b'\t' => (Ok(literal), true),
                    literal if is_suspect => {
                        check_swallowed(&table, &records, separator, literal.is_some())?;
                        (Ok(records), false)
                    }
                    _ => (Ok(records), false),
                }
            }
        },
    };
    let records = records.map_err(|bad| quote_error(&table, &bad))?;
    if are_quotes_text {
        table.notice("its quotes do not enclose cells, so they are read as part of the text");
    }
    let is_cut =
        |last: &&Record| !text.ends_with(['\n', '\r']) && last.cells.len() < usual_width(&records);
    let cut_line = records.last().filter(is_cut).map(|last| last.line);
    let table = grid::read(table, records, layout.header)?;
    match table.rows.last().filter(|row| Some(row.line) == cut_line) {
        Some(row) => Err(table
            .error(row.line, "the file ends in the middle of this row")
            .with_help("copy the whole file again; if the row is whole, end it with a line break")),
        None => Ok(table),
    }
}

/// The separator of a text with no telling name, if it is plainly a table: prose has commas too.
pub(super) fn plain_separator(text: &str) -> Option<u8> {
    if let Some((separator, _)) = declared_separator(text) {
        return Some(separator);
    }
    let separator = best_separator(text, b'\t');
    let fit = Fit::of(text, separator);
    let plain = match separator {
        NO_SEPARATOR => false,
        b'\t' => fit.known_names > 0 || fit.even_percent >= 90,
        _ => {
            fit.known_names > 1 || (fit.known_names == 1 && fit.even_percent >= 75 && fit.is_tight)
        }
    };
    plain.then_some(separator)
}

/// Excel's first line `sep=;`, and the text after it.
fn declared_separator(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = first_line(text);
    match first.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => Some((*separator, rest)),
        _ => None,
    }
}

/// How well a separator explains a text. The order of the fields is their weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The usual names in the header, if it has two or more cells.
    known_names: usize,
    /// The share of the records that have the usual number of cells, if that is two or more.
    even_percent: usize,
    /// False if it is a comma that only ever stands between digits, as a decimal sign does.
    keeps_numbers: bool,
    /// Whether no space follows the header's separators, as one would in a sentence.
    is_tight: bool,
}

impl Fit {
    fn of(text: &str, separator: u8) -> Fit {
        let records = Records::new(text, 1, separator, Quoting::Doubled).take(SAMPLE).flatten();
        let records: Vec<_> = records.filter(|record| !is_blank(record)).collect();
        let records = &records[grid::header_position(&records)..];
        let width = usual_width(records);
        let even = records.iter().filter(|record| width > 1 && record.cells.len() == width).count();
        let header =
            records.first().map(|header| &header.cells[..]).filter(|cells| cells.len() > 1);
        let header = header.unwrap_or_default();
        let is_digit = |sign: char| sign.is_ascii_digit();
        let mut neighbours = records.iter().flat_map(|record| record.cells.array_windows());
        Fit {
            keeps_numbers: separator != b','
                || neighbours.any(|[a, b]| !(a.ends_with(is_digit) && b.starts_with(is_digit))),
            known_names: header.iter().filter(|cell| names::is_known(cell)).count(),
            even_percent: even * 100 / records.len().max(1),
            is_tight: !header.iter().any(|cell| cell.starts_with(' ')),
        }
    }
}

fn best_separator(text: &str, likely: u8) -> u8 {
    let fits =
        SEPARATORS.map(|separator| (Fit::of(text, separator), separator == likely, separator));
    let (fit, _, separator) = fits.into_iter().max().expect("there are separators");
    let (first_line, _) = first_line(text.trim_start());
    // Under the lone header `text`, commas belong to the sentences.
    let lone_header = !first_line.contains(char::from(separator)) && names::is_text(first_line);
    let header_is_split = first_line.contains(char::from(likely)) && fit.even_percent > 0;
    if fit.known_names > 0 || (!lone_header && (fit.even_percent >= 75 || header_is_split)) {
        separator
    } else {
        NO_SEPARATOR
    }
}

fn is_multiline(cell: &str) -> bool {
    cell.contains(['\n', '\r'])
}

/// Fails if two stray quotes may have paired up around rows: at each line break of a quoted cell,
/// a row could end and another begin. Some cell there has to be one that its column has elsewhere,
/// unless three lines are in doubt and the whole file `is_even` without regard to quotes.
fn check_swallowed(table: &Table, records: &[Record], separator: u8, is_even: bool) -> Result<()> {
    let (width, separator) = (usual_width(records), char::from(separator));
    let columns = ColumnValues::of(records, width);
    let swallows = |(column, cell): (usize, &String)| {
        let lines = cell.split(['\n', '\r']).filter(|line| !line.is_empty());
        let lines: Vec<Vec<_>> = lines.map(|line| line.split(separator).collect()).collect();
        let mut is_borne_out = is_even && lines.len() > 2;
        for [ending, starting] in lines.array_windows() {
            if ending.len() < width - column || starting.len() <= column {
                return false;
            }
            let after = ending.iter().rev().zip(columns[column + 1..].iter().rev());
            let before = starting.iter().zip(&columns[..column]);
            is_borne_out |= (after.chain(before))
                .any(|(cell, column)| !cell.starts_with(' ') && column.fits(cell));
        }
        is_borne_out
    };
    let mut rows = records.iter().filter(|row| row.cells.len() == width);
    let suspect =
        rows.find(|row| row.cells.iter().enumerate().filter(|it| is_multiline(it.1)).any(swallows));
    suspect.map_or(Ok(()), |row| {
        let message = "the quote that opens a cell here closes after lines that look like rows";
        Err(table.error(row.line, message).with_help(
            "pass `--quoted false` if quotes belong to the texts, or `--quoted true` if those lines are one text; a suite has the key `quoted` beside `file`",
        ))
    })
}

/// Whether records that were split with no regard for quotes are what the file's writer meant.
fn is_unquoted(records: &[Record], separator: u8) -> bool {
    let filled: Vec<_> = records.iter().filter(|record| !is_blank(record)).cloned().collect();
    let rows = &filled[grid::header_position(&filled)..];
    let Some(header) = rows.first() else { return false };
    let is_enclosed =
        |cell: &String| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
    // Tab-separated corpora never quote, and may hold a quoted saying. In a CSV, it shows quoting.
    let suspects = if separator == b'\t' { &rows[..1] } else { rows };
    rows.iter().all(|row| row.cells.len() == header.cells.len())
        && !suspects.iter().flat_map(|row| &row.cells).any(is_enclosed)
}

fn quote_error(table: &Table, bad: &BadQuote) -> Error {
    let message = match bad.closed_on {
        None => "the quote that opens a cell here is never closed".to_owned(),
        Some(line) if line == bad.line => {
            "a quoted cell goes on after its closing quote".to_owned()
        }
        Some(line) => {
            format!("the quote that opens a cell here closes inside a cell on line {line}")
        }
    };
    table
        .error(bad.line, message)
        .with_help("put the whole cell in quotes, and double each quote inside it; `--quoted false` reads all quotes as text")
}
