//! When each row was written.

use chrono::NaiveDateTime;

use super::Rows;
use super::date::{Order, parse};
use super::labels::is_missing;
use super::names::{self, folded};
use super::table::error_on;
use crate::error::Result;
use crate::text::excerpt;

#[derive(Clone, Debug)]
pub(crate) struct Dates {
    pub column: usize,
    /// In UTC, one for each row.
    pub of_rows: Vec<Option<NaiveDateTime>>,
}

impl Dates {
    /// The dates in the column that is named, or else in one called `created` or the like.
    pub fn read(rows: &Rows, column: Option<&str>) -> Result<Option<Dates>> {
        let is_filled = |&column: &usize| rows.rows.iter().any(|row| !is_blank(&row.cells[column]));
        let called = |name: &&str| rows.columns.iter().position(|column| folded(column) == *name);
        let column = match column {
            Some(name) => Some(rows.column(name)?),
            None => names::DATES.iter().filter_map(called).find(is_filled),
        };
        column.map(|column| Dates::of_column(rows, column)).transpose()
    }

    /// One date such as `13/02/2024` tells how to read `01/02/2024` in the whole column.
    pub fn of_column(rows: &Rows, column: usize) -> Result<Dates> {
        // The dates, or the position of the first row that has something else.
        let read = |order| -> Result<Vec<_>, usize> {
            let cells = rows.rows.iter().map(|row| &row.cells[column]).enumerate();
            let date = |(position, cell): (usize, &String)| match is_blank(cell) {
                true => Ok(None),
                false => parse(cell, order).map(Some).ok_or(position),
            };
            cells.map(date).collect()
        };
        let (position, problem) = match (read(Order::DayFirst), read(Order::MonthFirst)) {
            (Ok(of_rows), Err(_)) | (Err(_), Ok(of_rows)) => return Ok(Dates { column, of_rows }),
            (Ok(of_rows), Ok(others)) => {
                match of_rows.iter().zip(&others).position(|(one, other)| one != other) {
                    None => return Ok(Dates { column, of_rows }),
                    Some(position) => (position, "could have the day or the month first"),
                }
            }
            (Err(one), Err(other)) if one == other => (one, "is not a date"),
            (Err(one), Err(other)) => (one.max(other), "is not a date like those above it"),
        };
        let row = &rows.rows[position];
        let message =
            format!("`{}` in `{}` {problem}", excerpt(&row.cells[column]), rows.columns[column]);
        Err(error_on(&rows.name, row.line, message)
            .with_help("write dates as 2024-02-13, or name another column"))
    }
}

/// `NaT` is what pandas writes for no date.
fn is_blank(cell: &str) -> bool {
    cell.is_empty() || is_missing(cell) || ["NaT", "None", "NA", "-"].contains(&cell)
}
