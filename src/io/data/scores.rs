//! Rows whose label is a number, and the groups in which they answer one query.

use itertools::Itertools;

use super::columns::is_prose;
use super::labels::key;
use super::selection::Selection;
use super::table::Table;
use crate::base::error::Result;

const SCORES: &[&str] = &[
    "score",
    "relevance",
    "relevant",
    "similarity",
    "similarity_score",
    "relatedness_score",
    "relatedness",
    "rating",
    "is_duplicate",
    "is_selected",
];
const GROUPS: &[&str] = &["query_id", "qid"];

/// `selection`, with the columns that only rows of scores have if it names none.
pub(super) fn guided(table: &Table, selection: &Selection) -> Selection {
    let mut own = selection.clone();
    if own.label.is_empty() && table.column("label").is_err() {
        own.label.extend(
            SCORES
                .iter()
                .filter(|name| table.column(name).is_ok())
                .exactly_one()
                .ok()
                .map(ToString::to_string),
        );
    }
    let texts: Vec<_> = (0..table.columns.len())
        .filter(|column| is_query(table, *column) || is_prose(table, *column))
        .collect();
    if own.text.is_empty() && texts.len() == 2 {
        own.text = texts
            .iter()
            .sorted_by_key(|it| !is_query(table, **it))
            .map(|it| table.columns[*it].clone())
            .collect();
    }
    own
}

/// The label of each row, which is a number or none. Rows of one query are given their group.
pub(super) fn read(
    table: &mut Table,
    text: &[usize],
    label: &[usize],
    selection: &Selection,
) -> Result<Vec<Vec<String>>> {
    let number = |cell: &str| {
        let renamed = selection.label_map.iter().find(|(from, _)| key(from) == key(cell));
        match &*key(renamed.map_or(cell, |(_, to)| to)) {
            "true" | "yes" => Some(1.0),
            "false" | "no" => Some(0.0),
            other => other.parse::<f64>().ok().filter(|number| number.is_finite()),
        }
    };
    let mut labels = Vec::new();
    for row in &table.rows {
        let cell =
            label.first().map(|column| row.cells[*column].trim()).filter(|cell| !cell.is_empty());
        let value = cell.map(|cell| number(cell).ok_or_else(|| {
            table.error(row.line, format!("`{cell}` is not a number, and the task is `score`"))
                .with_help("write it with a decimal point, give it a number under `label_map`, or name another column with `--label`")
        }));
        labels.push(Vec::from_iter(value.transpose()?.map(|number| number.to_string())));
    }
    let named = selection.group.as_deref().map(|name| table.column(name)).transpose()?;
    let cells = |column: usize| table.rows.iter().map(move |row| row.cells[column].trim());
    let repeats = |column: &usize| 2 * cells(*column).unique().count() <= table.rows.len();
    let usual = GROUPS.iter().find_map(|name| table.column(name).ok()).filter(repeats);
    let first = text.first().copied().filter(|column| text.len() > 1 && repeats(column));
    // Sentences repeat in data on similarity too, so only its name makes a column the query.
    match (named.or(usual).or(first.filter(|column| is_query(table, *column))), first) {
        (Some(column), _) => {
            if named.is_none() {
                table.notice(format!(
                    "rows with the same `{}` are ranked together",
                    table.columns[column]
                ));
            }
            for row in &mut table.rows {
                row.group = Some(row.cells[column].trim().to_owned()).filter(|it| !it.is_empty());
            }
        }
        (None, Some(column)) => {
            let name = &table.columns[column];
            table.notice(format!(
                "`{name}` repeats: if it holds queries, name it with `--group` for top-k and MRR"
            ));
        }
        (None, None) => {}
    }
    Ok(labels)
}

fn is_query(table: &Table, column: usize) -> bool {
    ["query", "question", "anchor"].contains(&&*key(&table.columns[column]))
}
