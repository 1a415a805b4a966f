//! When each row was written.

use chrono::NaiveDateTime;

use super::Rows;
use super::date::{DateOrder, parse};
use super::names::{self, folded};
use super::spellings::is_missing;
use super::table::error_on;
use crate::base::error::Result;
use crate::base::text::excerpt;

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
        let readings = DateOrder::ALL.map(read);
        let (position, problem) = if let Some(of_rows) = readings.iter().flatten().next() {
            let differs = |others: &Vec<_>| of_rows.iter().zip(others).position(|(a, b)| a != b);
            match readings.iter().flatten().find_map(differs) {
                None => return Ok(Dates { column, of_rows: of_rows.clone() }),
                Some(position) => (position, "could have the day or the month first, or the year"),
            }
        } else {
            let last = readings.into_iter().filter_map(Result::err).max().unwrap_or(0);
            let is_date =
                |&order: &DateOrder| parse(&rows.rows[last].cells[column], order).is_some();
            match DateOrder::ALL.iter().any(is_date) {
                true => (last, "is not a date like those above it"),
                false => (last, "is not a date"),
            }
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
