//! When each row came, for a split by time.

use crate::base::error::{Error, Result};
use crate::base::text::{counted, excerpt};
use crate::io::data::{Dates, Row, Rows};

const CURE: &str = "name a column that grows with time, such as the ticket's number, with \
                    `--order-by COLUMN`";

/// The column that orders the rows, and for each row a number that grows with time.
pub(super) fn moments(rows: &Rows, order_by: Option<&str>) -> Result<(usize, Vec<i128>)> {
    let Some(name) = order_by else {
        let no_dates = || {
            Error::input(format!("{} has no column of dates to split by", rows.name))
                .with_help(CURE)
        };
        return of_dates(rows, Dates::read(rows, None)?.ok_or_else(no_dates)?);
    };
    let column = rows.column(name)?;
    let fault = |row: &Row, problem: String| {
        Error::input(format!("{}:{}: {problem}", rows.name, row.line)).with_help(
            "`--order-by` needs in every row a date, a number, or a key of one project such as `HDFS-132`",
        )
    };
    if let Some(row) = rows.rows.iter().find(|row| row.cells[column].is_empty()) {
        return Err(fault(row, format!("`{}` is empty", rows.columns[column])));
    }
    let first = &rows.rows[0].cells[column];
    let Some((project, _)) = numbered(first) else {
        return of_dates(rows, Dates::of_column(rows, column)?);
    };
    let number = |row: &Row| match numbered(&row.cells[column]) {
        Some((own, number)) if own == project => Ok(number),
        _ => {
            let cell = excerpt(&row.cells[column]);
            Err(fault(row, format!("`{cell}` cannot be put in order with `{first}`")))
        }
    };
    Ok((column, rows.rows.iter().map(number).collect::<Result<_>>()?))
}

/// A number in millionths, and what stands before it: `HDFS-132`, `#7`, `1700000000.5`.
fn numbered(cell: &str) -> Option<(&str, i128)> {
    if let Ok(whole) = cell.parse::<i64>() {
        return Some(("", i128::from(whole) * 1_000_000));
    } else if let Ok(number) = cell.parse::<f64>() {
        return number.is_finite().then_some(("", (number * 1e6) as i128));
    }
    let project = cell.trim_end_matches(|sign: char| sign.is_ascii_digit());
    // `LOG4J2-7` is a key, and `Feb 13, 2024` is not.
    let is_key = |sign: char| sign.is_alphanumeric() || "-_#".contains(sign);
    let is_project = !project.starts_with(char::is_numeric) && project.chars().all(is_key);
    let number = cell[project.len()..].parse::<i64>().ok().filter(|_| is_project)?;
    Some((project, i128::from(number) * 1_000_000))
}

fn of_dates(rows: &Rows, dates: Dates) -> Result<(usize, Vec<i128>)> {
    let mut undated = rows.rows.iter().zip(&dates.of_rows).filter(|(_, date)| date.is_none());
    if let Some((first, _)) = undated.next() {
        return Err(Error::input(format!(
            "{}:{}: there is no date in `{}`, and a split by time needs one in every row; it is missing in {} of {}",
            rows.name,
            first.line,
            rows.columns[dates.column],
            crate::base::text::grouped(1 + undated.count() as u64),
            counted(rows.rows.len(), "row"),
        ))
        .with_help(CURE));
    }
    let moments =
        dates.of_rows.iter().flatten().map(|date| date.and_utc().timestamp_micros().into());
    Ok((dates.column, moments.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_numbers_are_numbered_and_dates_are_not() {
        for (cell, expected) in [
            ("132", Some(("", 132_000_000))),
            ("1.5", Some(("", 1_500_000))),
            ("LOG4J2-7", Some(("LOG4J2-", 7_000_000))),
            ("#7", Some(("#", 7_000_000))),
            ("2024-02-13", None),
            ("Feb 13, 2024", None),
            ("nan", None),
        ] {
            assert_eq!(numbered(cell), expected, "{cell}");
        }
    }
}
