//! Which of its source's rows a test reads: `where` and `by`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::source::Source;
use crate::base::error::{Error, Result, suggestion};
use crate::io::data::{Row, value_key};
use crate::io::source::limits;
use crate::io::yaml::Node;

/// For each row of a source, whether it is read. With no list, all are.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChosenRows(Option<Arc<[bool]>>);

/// A column, or the labels of the rows.
#[derive(Clone, Copy)]
struct Column {
    position: Option<usize>,
    is_label: bool,
}

impl Column {
    fn read(name: &Node, source: &Source) -> Result<Column> {
        let rows = &source.rows;
        match rows.column(name.text()?) {
            _ if name.text()? == "@label" => Ok(Column { position: None, is_label: true }),
            Ok(own) => Ok(Column { position: Some(own), is_label: rows.label_columns == [own] }),
            Err(error) => Err(error.at(&name.location)),
        }
    }

    /// A label is as its source gives it: tidied, and renamed.
    fn values(self, row: &Row) -> &[String] {
        match self.position {
            Some(position) if !self.is_label || row.labels.is_empty() => row.values(position),
            _ => &row.labels,
        }
    }

    /// A label may be named as the file spells it, too.
    fn spellings(self, row: &Row) -> impl Iterator<Item = &String> {
        self.values(row).iter().chain(self.position.map_or(&[][..], |it| row.values(it)))
    }
}

impl ChosenRows {
    /// Those that meet every condition of a `where`.
    pub(super) fn read(conditions: &Node, source: &Source) -> Result<ChosenRows> {
        let mut chosen = ChosenRows::default();
        for (name, wanted) in conditions.entries()? {
            let column = Column::read(name, source)?;
            let barred = wanted.as_map().map(|_| wanted.mapping(&["not"])?.require("not", "VALUE"));
            let (barred, mut keys) = (barred.transpose()?, Vec::new());
            let all = source.rows.rows.iter().flat_map(|row| column.spellings(row));
            let present: IndexMap<_, _> = all.map(|value| (value_key(value), value)).collect();
            for value in barred.unwrap_or(wanted).one_or_more()? {
                keys.push(value_key(value.text()?));
                // A slip would leave out the wrong rows. Another file may simply lack the value.
                if !source.replaced && !present.contains_key(&value_key(value.text()?)) {
                    let (file, text, name) = (&source.rows.name, value.text()?, name.text()?);
                    return Err(value
                        .error(format!("no row of `{file}` has `{text}` in `{name}`"))
                        .with_help(suggestion(text, present.values())));
                }
            }
            let has = |row: &Row| column.spellings(row).any(|it| keys.contains(&value_key(it)));
            chosen = chosen.and(source, |row| has(row) != barred.is_some());
        }
        if !source.replaced && chosen.of(source).next().is_none() {
            return Err(conditions
                .error(format!("no row of `{}` meets all these conditions", source.rows.name))
                .with_help("take one out"));
        }
        Ok(chosen)
    }

    /// Each value that these rows have in the column `name`, with the rows that have it.
    pub(super) fn by(&self, name: &Node, source: &Source) -> Result<Vec<(String, ChosenRows)>> {
        let column = Column::read(name, source)?;
        let mut values = IndexMap::new();
        for value in self.of(source).flat_map(|row| column.values(row)) {
            values.entry(value_key(value)).or_insert(value.trim());
        }
        let many = format_args!("`{}` would make more", name.text()?);
        limits::BY.check(values.len(), many).map_err(|error: Error| error.at(&name.location))?;
        let keys: Vec<Vec<_>> = (source.rows.rows.iter())
            .map(|row| {
                column
                    .values(row)
                    .iter()
                    .filter_map(|it| values.get_index_of(&value_key(it)))
                    .collect()
            })
            .collect();
        let group = |(group, value): (usize, &&str)| {
            let chosen =
                keys.iter().enumerate().map(|(row, own)| self.has(row) && own.contains(&group));
            (value.to_string(), ChosenRows(Some(chosen.collect())))
        };
        Ok(values.values().enumerate().map(group).collect())
    }

    /// Those of these that are `wanted`.
    pub fn and(&self, source: &Source, wanted: impl Fn(&Row) -> bool) -> ChosenRows {
        let rows = source.rows.rows.iter().enumerate();
        ChosenRows(Some(rows.map(|(position, row)| self.has(position) && wanted(row)).collect()))
    }

    pub fn are_all(&self) -> bool {
        self.0.is_none()
    }

    pub fn has(&self, position: usize) -> bool {
        self.0.as_ref().is_none_or(|chosen| chosen[position])
    }

    pub fn of<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = &'a Row> {
        source.rows.rows.iter().enumerate().filter(|(at, _)| self.has(*at)).map(|(_, row)| row)
    }
}
