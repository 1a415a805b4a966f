//! An evaluation's `slices`: ways to group its rows, by column, length, date or pattern.

use std::collections::{HashMap, HashSet};

use chrono::{Datelike, NaiveDateTime};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::base::error::{Error, Result, quoted};
use crate::base::text::{Input, counted};
use crate::io::data::{Dates, Row};
use crate::io::yaml::Node;
use crate::pipeline::suite::{Source, loader};

const KEYS: &[&str] = &["column", "length", "date", "regex", "name"];
/// Unless a period is named, it is the shortest that makes no more slices than this.
const FEW_PERIODS: usize = 12;

/// A slice as it is asked for, before it has met any rows.
#[derive(Clone, Debug)]
pub(crate) enum Slicing {
    /// A column; or `length` or `date`, where no column has that name.
    Named(String),
    /// The most words of each slice but the last. With none, the quartiles.
    Length {
        edges: Vec<usize>,
        column: Option<String>,
    },
    Date {
        period: Option<Period>,
        column: Option<String>,
    },
    Matching {
        regex: Regex,
        column: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Period {
    Day,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub name: String,
    /// The column that it looks at, in place of the whole text.
    column: Option<usize>,
    rule: SliceRule,
}

#[derive(Clone, Debug)]
enum SliceRule {
    Verbatim,
    /// Ascending.
    Length(Vec<usize>),
    /// The period of each cell that holds a date.
    Period(HashMap<String, String>),
    Matching(Regex),
}

impl Slicing {
    /// An entry of `slices`, and the name that it is given.
    pub(super) fn read(node: &Node) -> Result<(Slicing, Option<&str>)> {
        if node.as_map().is_none() {
            return Ok((Slicing::Named(node.text()?.to_owned()), None));
        }
        let keys = node.mapping(KEYS)?;
        let column = keys.read("column", Node::text)?.map(str::to_owned);
        let slicing = match (["length", "date", "regex"].map(|key| keys.get(key)), column) {
            ([Some(edges), None, None], column) if edges.as_text() == Some("quartiles") => {
                Slicing::Length { edges: Vec::new(), column }
            }
            ([Some(edges), None, None], column) => {
                let edges = edges.one_or_more()?.iter().map(Node::count).collect::<Result<_>>()?;
                Slicing::Length { edges, column }
            }
            ([None, Some(period), None], column) => {
                Slicing::Date { period: Some(period.choice("period", &Period::NAMES)?), column }
            }
            ([None, None, Some(regex)], column) => {
                Slicing::Matching { regex: regex.regex()?, column }
            }
            ([None, None, None], Some(column)) => Slicing::Named(column),
            _ => {
                return Err(node
                    .error("a slice is by one of a column, `length`, `date` and `regex`")
                    .with_help("write it as in `{length: [10, 50]}` or `{date: month}`"));
            }
        };
        Ok((slicing, keys.read("name", loader::name)?))
    }

    /// Quartiles and periods come from all the rows of `source`, so that samples and shards agree.
    pub fn on(self, source: &Source) -> Result<Slice> {
        let rows = &source.rows;
        let find = |column: Option<String>| column.map(|name| rows.column(&name)).transpose();
        let slice = |what: String, column: Option<usize>, rule| {
            let within = column.map(|column| format!(" in {}", rows.columns[column]));
            Ok(Slice { name: what + &within.unwrap_or_default(), column, rule })
        };
        match self {
            Slicing::Named(name) => match (rows.column(&name), &*name) {
                (Err(_), "length") => Slicing::Length { edges: vec![], column: None }.on(source),
                (Err(_), "date") => Slicing::Date { period: None, column: None }.on(source),
                (column, _) => column.map(|column| Slice {
                    name: rows.columns[column].clone(),
                    column: Some(column),
                    rule: SliceRule::Verbatim,
                }),
            },
            Slicing::Length { mut edges, column } => {
                let column = find(column)?;
                if edges.is_empty() {
                    edges = quartiles(source, column);
                }
                edges.sort_unstable();
                edges.dedup();
                slice("length".to_owned(), column, SliceRule::Length(edges))
            }
            Slicing::Date { period, column } => by_date(source, period, column.as_deref()),
            Slicing::Matching { regex, column } => {
                slice(format!("/{regex}/"), find(column)?, SliceRule::Matching(regex))
            }
        }
    }
}

impl Slice {
    /// Which group `row`, whose text is `input`, is in.
    pub fn value(&self, row: &Row, input: &Input) -> String {
        let text =
            self.column.map_or_else(|| input.joined(), |column| row.cells[column].trim().into());
        match &self.rule {
            SliceRule::Verbatim => text.into_owned(),
            SliceRule::Length(edges) => {
                let words = text.unicode_words().count();
                let least = edges.iter().rfind(|&&edge| edge < words).map_or(0, |edge| edge + 1);
                match edges.iter().find(|&&edge| words <= edge) {
                    Some(&most) if most == least => counted(most, "word"),
                    Some(most) => format!("{least}–{most} words"),
                    None => format!("{least}+ words"),
                }
            }
            SliceRule::Period(periods) => periods.get(&*text).cloned().unwrap_or_default(),
            SliceRule::Matching(regex) if regex.is_match(&text) => "matches".to_owned(),
            SliceRule::Matching(_) => "does not match".to_owned(),
        }
    }

    /// Adds it to `slices`. A row has one value for each name, so another of that name is refused.
    pub fn add_to(self, slices: &mut Vec<Slice>) -> Result<()> {
        match slices.iter().find(|other| other.name == self.name) {
            None => slices.push(self),
            Some(Slice { rule: SliceRule::Verbatim, column, .. })
                if matches!(self.rule, SliceRule::Verbatim) && *column == self.column => {}
            Some(_) => {
                return Err(Error::input(format!("two slices are called `{}`", self.name))
                    .with_help("keep one; in a suite, `name` tells them apart"));
            }
        }
        Ok(())
    }
}

fn quartiles(source: &Source, column: Option<usize>) -> Vec<usize> {
    let words = |row: &Row| match column {
        Some(column) => row.cells[column].unicode_words().count(),
        None => source.input(row).joined().unicode_words().count(),
    };
    let labelled = source.rows.rows.iter().filter(|row| !row.labels.is_empty());
    let mut lengths: Vec<_> = labelled.map(words).collect();
    lengths.sort_unstable();
    (1..4).filter_map(|n| lengths.get(lengths.len().saturating_sub(1) * n / 4).copied()).collect()
}

fn by_date(source: &Source, period: Option<Period>, column: Option<&str>) -> Result<Slice> {
    let rows = &source.rows;
    let Some(Dates { column, of_rows }) = Dates::read(rows, column)? else {
        let (file, columns) = (&rows.name, quoted(&rows.columns));
        let help =
            format!("name it with `--date COLUMN`, or `column` in a suite; it has {columns}");
        return Err(
            Error::input(format!("`{file}` has no column of dates to slice by")).with_help(help)
        );
    };
    let is_few = |period: &Period| {
        let periods: HashSet<_> = of_rows.iter().flatten().map(|date| period.of(date)).collect();
        periods.len() <= FEW_PERIODS
    };
    let fitting = || Period::NAMES.into_iter().map(|(_, period)| period).find(is_few);
    let period = period.or_else(fitting).unwrap_or(Period::Year);
    let dated = rows.rows.iter().zip(&of_rows).filter_map(|(row, date)| {
        Some((row.cells[column].trim().to_owned(), period.of(date.as_ref()?)))
    });
    Ok(Slice {
        name: format!("{} by {}", rows.columns[column], Period::NAMES[period as usize].0),
        column: Some(column),
        rule: SliceRule::Period(dated.collect()),
    })
}

impl Period {
    const NAMES: [(&str, Period); 4] = [
        ("day", Period::Day),
        ("month", Period::Month),
        ("quarter", Period::Quarter),
        ("year", Period::Year),
    ];

    fn of(self, date: &NaiveDateTime) -> String {
        match self {
            Period::Day => date.date().to_string(),
            Period::Month => format!("{:04}-{:02}", date.year(), date.month()),
            Period::Quarter => format!("{:04} Q{}", date.year(), date.month().div_ceil(3)),
            Period::Year => format!("{:04}", date.year()),
        }
    }
}
