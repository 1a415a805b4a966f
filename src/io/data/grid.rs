//! Rows of cells, from delimited text or a sheet → a table: where the header is, and what is a row.

use std::cell::LazyCell;

use indexmap::IndexSet;
use itertools::Itertools;

use super::header::{self, First};
use super::names;
use super::table::{Record, Table, line_list};
use super::values::{ColumnValues, is_figure};
use crate::base::error::Result;
use crate::base::text::counted;

/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 30;

const SAY_HEADER: &str =
    "pass `--header true` or `--header false`; a suite has the key `header` beside `file`";

/// `has_header` is the user's word on that, or the format's.
pub(super) fn read(
    mut table: Table,
    mut records: Vec<Record>,
    has_header: Option<bool>,
) -> Result<Table> {
    let blank = records.extract_if(.., |record| is_blank(record));
    let mut blank: Vec<_> = blank.map(|record| record.line).collect();
    let position = if has_header == Some(false) { 0 } else { header_position(&records) };
    let title: Vec<_> = records.drain(..position).collect();
    table.skipped(&Vec::from_iter(title.iter().map(|row| row.line)), "line", "above the header");
    let (Some(first), Some(last)) = (records.first(), records.last()) else { return Ok(table) };
    let first_width = first.cells.len();
    blank.retain(|line| (first.line..last.line).contains(line));
    table.skipped(&blank, "empty row", "");

    table.check_size(records.len() - 1, first_width)?;
    let mut header = take_header(&mut table, &title, &mut records, has_header)?;
    // R gives its column of row numbers no cell in the header.
    let is_numbered =
        |row: &Record| row.cells.len() == header.len() + 1 && row.cells[0].parse::<u64>().is_ok();
    if records.len() > 1
        && records.iter().all(is_numbered)
        && records.is_sorted_by_key(|row| row.cells[0].parse::<u64>().ok())
    {
        header.insert(0, String::new());
    }
    // Markdown rules its header off.
    let is_rule = |cell: &String| {
        cell.contains("---") && cell.chars().all(|c| "-: ".contains(c)) || cell.trim().is_empty()
    };
    if records.first().is_some_and(|first| first.cells.len() > 1 && first.cells.iter().all(is_rule))
    {
        table.skipped(&[records.remove(0).line], "rule", "below the header");
    }
    let repeats = records.extract_if(.., |record| is_same(&record.cells, &header));
    let repeats: Vec<_> = repeats.map(|record| record.line).collect();
    table.skipped(&repeats, "repeat", "of the header");
    if let Some((last, others)) = records.split_last()
        && is_footer(last, others, &header)
        && let Some(footer) = records.pop()
    {
        table.skipped(&[footer.line], "line", "below the table");
    }
    check_widths(&mut table, &records, &header)?;
    fill(table, &header, records)
}

pub(super) fn is_blank(record: &Record) -> bool {
    filled(record) == 0
}

fn filled(record: &Record) -> usize {
    record.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The commonest number of cells; the largest such, in a tie.
pub(super) fn usual_width(records: &[Record]) -> usize {
    commonest(records.iter().map(|record| record.cells.len()))
}

fn commonest(numbers: impl Iterator<Item = usize>) -> usize {
    let counts = numbers.counts().into_iter();
    counts.max_by_key(|&(number, count)| (count, number)).map_or(0, |found| found.0)
}

/// How many of `records`, none of them blank, are a title above the table.
pub(super) fn header_position(records: &[Record]) -> usize {
    let top = &records[..records.len().min(MAX_TITLE_ROWS)];
    let sample = &records[..records.len().min(10 * MAX_TITLE_ROWS)];
    let (width, usually_filled) = (usual_width(sample), commonest(sample.iter().map(filled)));
    let has = |record: &Record, kind: fn(&str) -> bool| {
        record.cells.iter().any(|cell| names::is_known(cell) && kind(cell))
    };
    let is_titled = |position: usize| {
        let header = &top[position];
        let is_slighter =
            |row: &Record| filled(row) < filled(header).min(3) || row.cells.len() != width;
        top[..position].iter().all(is_slighter)
    };
    // A row of data may hold one usual name, such as the label `question`, but hardly two.
    let certain = |row: &Record| has(row, names::is_text) && has(row, names::is_label);
    let named = |&position: &usize| {
        let row = &top[position];
        filled(row) > 1
            && (certain(row)
                || (has(row, |_| true) && filled(row) >= usually_filled && is_titled(position)))
    };
    // pandas leaves the name of its index empty.
    let full = |row: &Record| {
        let unnamed_index = width > 1 && row.cells[0].is_empty();
        row.cells.len() == width && filled(row) + usize::from(unnamed_index) >= usually_filled
    };
    let first_full = || top.iter().position(full).filter(|&position| is_titled(position));
    // In a list of words, `review` is one more word.
    let lone_name = |pair: &[Record]| {
        width == 1 && has(&pair[0], names::is_text) && pair[1].cells[0].trim().contains(' ')
    };
    let short_title = &top[..top.len().min(4)];
    // A title may have usual words too, but the header is then set off below it.
    let is_outdone = |&position: &usize| {
        top.get(position + 1).is_some_and(|next| {
            certain(next)
                && next.line > top[position].line + 1
                && !is_same(&next.cells, &top[position].cells)
        })
    };
    ((0..top.len()).find(|position| named(position) && !is_outdone(position)))
        .or_else(|| top.first().filter(|row| filled(row) > 1 && has(row, |_| true)).map(|_| 0))
        .or_else(|| short_title.windows(2).position(lone_name))
        .or_else(first_full)
        .unwrap_or(0)
}

/// Removes the header from `records`. Where the first is a row like the rest, columns get numbers.
fn take_header(
    table: &mut Table,
    title: &[Record],
    records: &mut Vec<Record>,
    has_header: Option<bool>,
) -> Result<Vec<String>> {
    let (first, rest) = records.split_first().expect("the caller has seen a record");
    let line = first.line;
    let judged = || {
        let rows: Vec<_> = rest.iter().filter(|row| !is_same(&row.cells, &first.cells)).collect();
        header::judge(&table.name, first, &rows)
    };
    let doubt = |line, what: &str| table.error(line, format!("cannot tell whether {what}"));
    match has_header.map_or_else(judged, |it| if it { First::Header } else { First::Row }) {
        First::Header => return Ok(records.remove(0).cells),
        First::InDoubt => {
            let doubt = doubt(line, "this line names the columns or is a row");
            table.header_doubt = Some(doubt.with_help(SAY_HEADER));
            return Ok(records.remove(0).cells);
        }
        First::Row => {}
    }
    if let Some(row) = title.iter().find(|row| !row.cells[0].starts_with('#')) {
        return Err(doubt(row.line, "this line is a title or a row, as no header follows it")
            .with_help("delete it or add a header; if it is a row, pass `--header false`"));
    }
    let width = usual_width(records);
    let is_clause = |cell: &String| cell.starts_with(' ') && !is_figure(cell.trim());
    if width > 1
        && records.iter().all(|row| row.cells.iter().skip(1).all(is_clause))
        && !ColumnValues::of(&*records, width).iter().any(ColumnValues::repeats)
    {
        let doubt = doubt(line, "each line is one text, or has several cells");
        table.header_doubt = Some(doubt.with_help(
            "add the header `text` above whole texts, or name a column with `--text 1`",
        ));
    }
    if has_header.is_none() {
        table.notice(format!(
            "line {line} looks like data, not a header: columns are named by number"
        ));
    }
    Ok((1..=width).map(|number| number.to_string()).collect())
}

fn is_same(cells: &[String], header: &[String]) -> bool {
    // Under a lone header or numbers, an equal row may well be data.
    header.len() > 1
        && header[0] != "1"
        && cells.len() == header.len()
        && cells.iter().zip(header).all(|(a, b)| a.trim().eq_ignore_ascii_case(b.trim()))
}

/// A last line such as `(120 rows)` or `Total: 120`.
fn is_footer(last: &Record, others: &[Record], header: &[String]) -> bool {
    const OPENINGS: [&str; 4] = ["total", "generated", "exported", "source"];
    let (opening, rest) = last.cells.split_first().expect("a record that is not blank has a cell");
    let words = names::words(opening);
    let says_so = words.first().is_some_and(|word| OPENINGS.contains(&word.as_str()))
        || words.get(1).is_some_and(|word| ["rows", "row", "records"].contains(&word.as_str()));
    let is_remark = opening.starts_with("# ") || (says_so && opening.contains(char::is_numeric));
    // `Total,1` is a row where `1` is a label.
    let is_labelled = || {
        let columns = ColumnValues::of(others, last.cells.len());
        columns[1..].iter().zip(rest).all(|(column, cell)| column.has(cell))
    };
    let is_total = words == ["total"]
        && !rest.iter().any(|cell| cell.contains(char::is_alphabetic))
        && (rest.is_empty() || !is_labelled());
    header.len() > 1 && (is_total || (is_remark && filled(last) == 1))
}

/// A row may lack its last cells, unless it looks broken or shifted; it may not have more.
fn check_widths(table: &mut Table, records: &[Record], header: &[String]) -> Result<()> {
    let width = header.len();
    let named = header.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);
    let reaches =
        |row: &Record, column| row.cells.iter().skip(column).any(|it| !it.trim().is_empty());
    let is_whole = |row: &&Record| row.cells.len() >= named && !reaches(row, named);
    let columns = LazyCell::new(|| ColumnValues::of(records.iter().filter(is_whole), named));
    // A spreadsheet that opens and saves a row with a cell too many pads the header to fit it.
    let few_spill = records.iter().filter(|row| reaches(row, named)).count() * 2 < records.len();
    let mut short = Vec::new();
    for (position, record) in records.iter().enumerate() {
        let cells = record.cells.len();
        let mismatch = |cells, width, help: &str| {
            let message =
                format!("this row has {}, and the header has {width}", counted(cells, "cell"));
            Err(table.error(record.line, message).with_help(help))
        };
        if reaches(record, width) {
            return mismatch(cells, width, "put quotes around a cell that holds the separator");
        } else if few_spill && named > 0 && reaches(record, named) {
            let last = &record.cells[named - 1];
            if !last.trim().is_empty() && !columns[named - 1].fits(last) {
                let help = "join the cells if a text is split, or give the last column a name";
                return mismatch(cells, named, help);
            }
        }
        if cells >= named {
            continue;
        }
        let mut joined =
            records[position + 1..].iter().take(MAX_TITLE_ROWS).scan(cells, |sum, next| {
                *sum += next.cells.len() - 1;
                Some(*sum)
            });
        // It ends as whole rows do, so what it lacks is a separator or a cell before its last.
        let last = &record.cells[cells - 1];
        let end = last.rsplit([',', ';', '\t', '|']).next().unwrap_or(last);
        let is_shifted = columns[named - 1].has(end) && !columns[cells - 1].has(last);
        if is_shifted || joined.any(|cells| cells == width) {
            let help =
                "put quotes around a cell that holds a line break, or add the missing separators";
            return mismatch(cells, width, help);
        }
        short.push(record.line);
    }
    if !short.is_empty() {
        let (rows, lines) = (counted(short.len(), "row"), line_list(&short));
        table.notice(format!("the missing last cells of {rows} are read as empty ({lines})"));
    }
    Ok(())
}

/// Columns of one name become one column with several values, which is how Jira writes a list.
fn fill(mut table: Table, header: &[String], records: Vec<Record>) -> Result<Table> {
    table.check_size(records.len(), header.len())?;
    let is_used = |column: usize| {
        records.iter().any(|row| row.cells.get(column).is_some_and(|cell| !cell.trim().is_empty()))
    };
    let mut columns = IndexSet::new();
    let place = |(position, name): (usize, &String)| {
        let name = name.replace(['\u{feff}', '\u{200b}'], "");
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let name = match &*name {
            "" => is_used(position).then(|| (position + 1).to_string())?,
            _ => name,
        };
        let (column, is_new) = columns.insert_full(name);
        table.list_columns.extend((!is_new).then_some(column));
        Some(column)
    };
    let places: Vec<_> = header.iter().enumerate().map(place).collect();
    let arranged = |record: Record| {
        let mut row = Record::new(record.line, vec![String::new(); columns.len()]);
        for (cell, place) in record.cells.into_iter().zip(&places) {
            if let Some(place) = *place {
                row.add(place, cell);
            }
        }
        row
    };
    table.rows = records.into_iter().map(arranged).collect();
    table.columns = columns.into_iter().collect();
    Ok(table)
}
