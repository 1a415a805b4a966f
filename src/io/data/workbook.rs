//! Spreadsheets: which sheet holds the rows, and its cells as text.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, Sheet, SheetType, SheetVisible, Sheets};
use itertools::Itertools;

use super::layout::Layout;
use super::table::{Record, Table};
use super::unpack::{UnpackBudget, damaged};
use super::values::ColumnValues;
use super::{columns, grid, names};
use crate::base::error::{Error, Result, quoted};
use crate::base::output::label_key;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

const SAY_SHEET: &str = "name one with `--sheet NAME`; a suite has the key `sheet` beside `file`";

/// Reads the sheet that `layout` names, or else the one visible sheet that holds the rows.
pub(super) fn read(name: &str, bytes: &[u8], layout: &Layout) -> Result<Table> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::input(format!("{name} is an archive, or a workbook that is locked or damaged"))
            .with_help("unpack it, or save it again as xlsx with no password")
    })?;
    let sheets = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let is_wanted = |sheet: &&Sheet| match &layout.sheet {
        Some(title) => label_key(title) == label_key(&sheet.name),
        None => sheet.visible == SheetVisible::Visible,
    };
    let titles: Vec<_> = sheets.clone().filter(is_wanted).map(|it| it.name.clone()).collect();
    if let Some(title) = layout.sheet.as_ref().filter(|_| titles.is_empty()) {
        return Err(Error::unknown("sheet", title, sheets.map(|sheet| &sheet.name)));
    }
    let mut budget = UnpackBudget::new(name);
    let mut tables = Vec::new();
    for title in &titles {
        let records = records(name, &mut workbook, title, &mut budget)?;
        if !records.is_empty() {
            let table = grid::read(Table::new(name), records, layout.header);
            let on_sheet = |error| {
                Error::input(format!("on the sheet `{title}`: {error}")).with_help(SAY_SHEET)
            };
            tables.push((title, if titles.len() > 1 { table.map_err(on_sheet) } else { table }?));
        }
    }
    let Some(best) = (0..tables.len()).max_by_key(|&sheet| merit(&tables[sheet].1)) else {
        return Ok(Table::new(name));
    };
    let chosen = &tables[best].1;
    let is_rival = |table: &Table| {
        merit(table) == merit(chosen) || (!table.rows.is_empty() && table.columns == chosen.columns)
    };
    let rivals: Vec<_> = tables.iter().filter(|it| is_rival(&it.1)).map(|it| it.0).collect();
    if rivals.len() > 1 {
        let message = format!("{name} has rows on each of the sheets {}", quoted(rivals));
        return Err(Error::input(message).with_help(SAY_SHEET));
    }
    let (title, mut table) = tables.remove(best);
    if !tables.is_empty() {
        let others = quoted(tables.iter().map(|(title, _)| title));
        table.notice(format!("reading the sheet `{title}`, and not {others}"));
    }
    Ok(table)
}

/// How plainly a sheet holds the rows. Notes have no labels, and a legend has each label once.
fn merit(table: &Table) -> [bool; 4] {
    let text = columns::text(table, &[]).unwrap_or_default();
    let is_named = text.iter().any(|&column| names::is_text(&table.columns[column]));
    let label = columns::label(table, &text).ok().filter(|_| !text.is_empty());
    let recurs = label.is_some_and(|it| ColumnValues::of(&table.rows, it + 1)[it].repeats());
    let is_legend = label.is_some() && !recurs;
    [recurs && is_named, is_named && !is_legend, recurs, is_named || is_legend]
}

/// The sheet's rows, with only the columns that hold anything.
fn records(
    name: &str,
    workbook: &mut Workbook<'_>,
    title: &str,
    budget: &mut UnpackBudget<'_>,
) -> Result<Vec<Record>> {
    let mut cells = BTreeMap::new();
    let mut add = |place: (u32, u32), data: Data| {
        let text = text(data);
        budget.spend(text.len() as u64)?;
        if !text.is_empty() {
            cells.insert(place, text);
        }
        Ok(())
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range would fill the whole rectangle up to one far stray cell.
        let mut reader = xlsx.worksheet_cells_reader(title).map_err(|e| damaged(name, e))?;
        while let Some(cell) = reader.next_cell().map_err(|e| damaged(name, e))? {
            add(cell.get_position(), cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(title).map_err(|e| damaged(name, e))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add((top + row as u32, left + column as u32), data.clone())?;
        }
    }
    if let Sheets::Xlsx(xlsx) = workbook {
        // A label that is merged down over several rows belongs to each of them.
        let merged = xlsx.merge_cells_by_sheet_name(title).map_err(|e| damaged(name, e))?;
        let rows: BTreeSet<_> = cells.keys().map(|&(row, _)| row).collect();
        for Dimensions { start, end } in merged.into_iter().filter(|area| area.start.0 < area.end.0)
        {
            let Some(text) = cells.get(&start).cloned() else { continue };
            for &row in rows.range(start.0..=end.0) {
                budget.spend(text.len() as u64)?;
                cells.insert((row, start.1), text.clone());
            }
        }
    }
    let used = cells.keys().map(|&(_, column)| column).sorted_unstable().dedup().collect_vec();
    let mut records: Vec<Record> = Vec::new();
    for ((row, column), text) in cells {
        let line = row as usize + 1;
        if let Some(last) = records.last().map(|last| last.line).filter(|last| last + 1 < line) {
            // Gaps are told as empty rows, but a far stray cell is not worth a million of them.
            records.extend((last + 1..line).take(1000).map(|line| Record::new(line, Vec::new())));
        }
        if records.last().is_none_or(|last| last.line != line) {
            Table::new(name).check_size(records.len(), used.len())?;
            records.push(Record::new(line, vec![String::new(); used.len()]));
        }
        let record = records.last_mut().expect("the row has just been added");
        record.cells[used.partition_point(|&other| other < column)] = text;
    }
    Ok(records)
}

fn text(data: Data) -> String {
    match data {
        Data::String(text) => text,
        Data::Error(_) => String::new(),
        Data::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
