//! Delimited text → records, under one separator and one way of quoting.
//!
//! The `csv` crate reads any quotes without complaint, so a stray one silently joins the rows
//! after it into one cell. This reader reports such a quote.

use super::encoding::unix_line_ends;
use super::table::Record;

/// How a cell that starts with `"` is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    /// It ends at the next `"` that is not doubled, as in RFC 4180.
    Doubled,
    /// It ends at the next `"` with no backslash before it, as Spark and MySQL write.
    Backslash,
    /// Quotes are text like any other.
    Literal,
}

/// A quoted cell that starts on `line` and does not end where a cell should.
pub(super) struct BadQuote {
    pub line: usize,
    /// The line of the closing quote, if there is one.
    pub closed_on: Option<usize>,
}

/// The records of a text, whose quoted cells keep their own line ends. After a bad quote it goes on
/// at the next line.
pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    separator: char,
    quoting: Quoting,
}

impl<'a> Records<'a> {
    /// With `\n` as the separator, every record has one cell.
    pub fn new(text: &'a str, line: usize, separator: u8, quoting: Quoting) -> Records<'a> {
        Records { rest: text, line, separator: separator.into(), quoting }
    }

    fn cell(&mut self) -> Result<String, BadQuote> {
        let opened = self.rest.trim_start_matches(' ').strip_prefix('"');
        if let Some(inside) = opened.filter(|_| self.quoting != Quoting::Literal) {
            return self.quoted_cell(inside);
        }
        let ends = [b'\n', b'\r', self.separator as u8];
        let end = self.rest.bytes().position(|byte| ends.contains(&byte));
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.to_owned())
    }

    fn quoted_cell(&mut self, mut rest: &'a str) -> Result<String, BadQuote> {
        let backslash = self.quoting == Quoting::Backslash;
        let mut cell = String::new();
        loop {
            let mark = rest.bytes().position(|byte| byte == b'"' || (backslash && byte == b'\\'));
            let mark = mark.ok_or(BadQuote { line: self.line, closed_on: None })?;
            cell.push_str(&rest[..mark]);
            let taken = match rest.as_bytes()[mark..] {
                [b'"', b'"', ..] | [b'\\', b'"' | b'\\', ..] => 2,
                [b'\\', ..] => 1,
                _ => {
                    rest = rest[mark + 1..].trim_start_matches([' ', '\u{a0}']);
                    break;
                }
            };
            cell.push_str(&rest[mark + taken - 1..mark + taken]);
            rest = &rest[mark + taken..];
        }
        let closed_on = self.line + unix_line_ends(&cell).matches('\n').count();
        if !rest.is_empty() && !rest.starts_with([self.separator, '\n', '\r']) {
            return Err(BadQuote { line: self.line, closed_on: Some(closed_on) });
        }
        (self.rest, self.line) = (rest, closed_on);
        Ok(cell)
    }

    fn next_line(&mut self) {
        self.rest = first_line(self.rest).1;
        self.line += 1;
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, BadQuote>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let mut record = Record::new(self.line, Vec::new());
        let outcome = loop {
            match self.cell() {
                Ok(cell) => record.cells.push(cell),
                Err(bad) => break Err(bad),
            }
            if self.rest.is_empty() || self.rest.starts_with(['\n', '\r']) {
                break Ok(record);
            }
            self.rest = &self.rest[1..];
        };
        self.next_line();
        Some(outcome)
    }
}

/// The first line of `text`, and the lines after it.
pub(super) fn first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    let mut ends = ["\r\r\n", "\r\n", "\r", "\n"].into_iter();
    (line, ends.find_map(|end| rest.strip_prefix(end)).unwrap_or(rest))
}
