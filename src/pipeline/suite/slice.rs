//! `slices`: ways to group rows and cases, by column, slot, length, date or pattern, or by several.

use std::collections::{HashMap, HashSet};

use chrono::{Datelike, NaiveDateTime};
use itertools::Itertools;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use super::gate::SliceGate;
use super::{Source, loader};
use crate::base::error::{Error, Result, quoted};
use crate::base::text::{Input, counted};
use crate::io::data::{Dates, Row, value_key};
use crate::io::yaml::Node;

const KEYS: &[&str] = &["column", "length", "date", "regex", "name"];
/// What stands between the names, and between the values, of slices that are crossed.
const CROSS: &str = " × ";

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
    Crossed(Vec<Slicing>),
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
    /// For each cell, the first that differs from it in no more than `where` ignores.
    Verbatim(HashMap<String, String>),
    /// Ascending.
    Length(Vec<usize>),
    /// The period of each cell that holds a date.
    Period(HashMap<String, String>),
    Matching(Regex),
    /// By the filler of the slot that has the slice's name.
    Slot(String),
    Crossed(Vec<Slice>),
}

impl Slicing {
    /// An entry of `slices`, which may have the key of a `gate` too.
    pub(super) fn read(node: &Node, gate: &[&str]) -> Result<Slicing> {
        if node.as_list().is_some() {
            let parts = node.one_or_more()?.iter().map(|part| Slicing::read(part, &[]));
            return parts.collect::<Result<_>>().map(Slicing::Crossed);
        } else if node.as_map().is_none() {
            return Ok(Slicing::Named(node.text()?.to_owned()));
        }
        let keys = node.mapping(&[KEYS, gate].concat())?;
        if let Some(columns) = keys.get("column").filter(|it| it.as_list().is_some()) {
            let why = "it looks at one `column`";
            ["length", "date", "regex"].into_iter().try_for_each(|key| keys.forbid(key, why))?;
            return Slicing::read(columns, &[]);
        }
        let column = keys.read("column", Node::text)?.map(str::to_owned);
        Ok(match (["length", "date", "regex"].map(|key| keys.get(key)), column) {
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
        })
    }

    /// The slice of a test, which has these `slots`, and may have no rows.
    fn among(self, source: Option<&Source>, slots: &[&str]) -> Result<Slice> {
        let plain = |name: String, rule| Ok(Slice { name, column: None, rule });
        match (self, source) {
            (Slicing::Crossed(parts), _) => {
                let parts = parts.into_iter().map(|part| part.among(source, slots));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                plain(parts.iter().map(|part| &part.name).join(CROSS), SliceRule::Crossed(parts))
            }
            (Slicing::Named(name), _) if slots.contains(&&*name) => {
                plain(name.clone(), SliceRule::Slot(name))
            }
            (slicing, Some(source)) => slicing.on(source),
            (Slicing::Matching { regex, column: None }, None) => {
                plain(format!("/{regex}/"), SliceRule::Matching(regex))
            }
            (Slicing::Named(name), None) if !slots.is_empty() => {
                Err(Error::unknown("slot", &name, slots))
            }
            (_, None) => Err(Error::input("this slice is of rows, and the test has no `data`")
                .with_help("slice it by a slot of its templates, or by `{regex: …}`")),
        }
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
            Slicing::Crossed(_) => self.among(Some(source), &[]),
            Slicing::Named(name) => match (rows.column(&name), &*name) {
                (Err(_), "length") => Slicing::Length { edges: vec![], column: None }.on(source),
                (Err(_), "date") => Slicing::Date { period: None, column: None }.on(source),
                (column, _) => column.map(|column| Slice {
                    name: rows.columns[column].clone(),
                    column: Some(column),
                    rule: SliceRule::Verbatim(spellings(source, column)),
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
    /// An entry of the `slices` of a test or an evaluation, whose limits stand under `gate`.
    pub(super) fn read(
        node: &Node,
        gate: &str,
        source: Option<&Source>,
        slots: &[&str],
    ) -> Result<Slice> {
        let slice = Slicing::read(node, &[gate])?.among(source, slots);
        let mut slice = slice.map_err(|error| error.at(&node.location))?;
        if let Some(name) = node.get("name") {
            slice.name = loader::name(name)?.to_owned();
        }
        Ok(slice)
    }

    /// The gates of `limits`: one number for every group, or a number for each group that is named.
    pub(super) fn gates(
        &self,
        limits: Option<&Node>,
        source: Option<&Source>,
    ) -> Result<Vec<SliceGate>> {
        let gate = |value, limit: &Node| {
            Ok(SliceGate { slice: self.name.clone(), value, limit: limit.fraction()? })
        };
        let Some(named @ [_, ..]) = limits.and_then(Node::as_map) else {
            return limits.map(|limit| gate(None, limit)).into_iter().collect();
        };
        let rows = source.filter(|it| !it.replaced && !self.reads_a_slot());
        let values = rows.map(|it| it.rows.rows.iter().map(|row| self.value(row, &it.input(row))));
        let values = values.map(|all| all.unique().collect_vec());
        let of_group = |(name, limit): &(Node, Node)| match (name.text()?, &values) {
            (text, Some(all)) if !all.iter().any(|it| value_key(it) == value_key(text)) => {
                Err(Error::unknown("group", text, all).at(&name.location))
            }
            (text, _) => gate(Some(text.to_owned()), limit),
        };
        named.iter().map(of_group).collect()
    }

    /// Whether `gate` is on a group of this slice that none of `rows` can be in.
    pub(super) fn misses<'a>(
        &self,
        gate: &SliceGate,
        source: &Source,
        mut rows: impl Iterator<Item = &'a Row>,
    ) -> bool {
        let is_own = gate.slice == self.name && !self.reads_a_slot();
        is_own && !rows.any(|row| gate.covers(&self.value(row, &source.input(row))))
    }

    fn reads_a_slot(&self) -> bool {
        matches!(&self.rule, SliceRule::Slot(_))
            || matches!(&self.rule, SliceRule::Crossed(parts) if parts.iter().any(Slice::reads_a_slot))
    }

    /// Which group `row`, whose text is `input`, is in.
    pub fn value(&self, row: &Row, input: &Input) -> String {
        self.value_of_case(&row.cells, input, &[])
    }

    /// The same for a case, from the `cells` of its row, if it has one, and its `fillers`.
    pub fn value_of_case(
        &self,
        cells: &[String],
        input: &Input,
        fillers: &[(String, String)],
    ) -> String {
        let text = self.column.map_or_else(|| input.joined(), |column| cells[column].trim().into());
        match &self.rule {
            SliceRule::Slot(name) => fillers
                .iter()
                .find(|(slot, _)| slot == name)
                .map(|it| it.1.clone())
                .unwrap_or_default(),
            SliceRule::Crossed(parts) => {
                let values = parts.iter().map(|part| part.value_of_case(cells, input, fillers));
                values
                    .map(|value| if value.is_empty() { "(empty)".to_owned() } else { value })
                    .join(CROSS)
            }
            SliceRule::Verbatim(spelt) => spelt.get(&*text).map_or(&*text, |it| it).to_owned(),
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
            Some(Slice { rule: SliceRule::Verbatim(_), column, .. })
                if matches!(self.rule, SliceRule::Verbatim(_)) && *column == self.column => {}
            Some(_) => {
                return Err(Error::input(format!("two slices are called `{}`", self.name))
                    .with_help("keep one; in a suite, `name` tells them apart"));
            }
        }
        Ok(())
    }
}

/// The cells of `column` that an earlier one spells otherwise, with that spelling.
fn spellings(source: &Source, column: usize) -> HashMap<String, String> {
    let mut firsts = HashMap::new();
    let respelt = |cell: &str| {
        let first: &String = firsts.entry(value_key(cell)).or_insert_with(|| cell.to_owned());
        (first != cell).then(|| (cell.to_owned(), first.clone()))
    };
    source.rows.rows.iter().map(|row| row.cells[column].trim()).filter_map(respelt).collect()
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
