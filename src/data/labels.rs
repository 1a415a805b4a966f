//! Cells → labels, with one spelling for each.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::names::folded;
use super::table::{Record, Table};
use crate::error::quoted;
use crate::output::label_key;

/// What joins the parts of a label from several columns, as Bugzilla writes product and component.
const JOINER: &str = " :: ";
/// What databases, spreadsheets and pandas write for no value. `None` and `NA` may be labels.
const MISSING: [&str; 6] = ["nan", "null", "n/a", "#n/a", "<na>", "\\n"];
/// Columns in whose cells commas or semicolons part several labels.
const PLURALS: [&str; 4] = ["labels", "tags", "keywords", "components"];

/// A label with composed accents and no stray spaces,
/// and a whole number without the `.0` that pandas gives it.
pub(super) fn tidy(label: &str) -> String {
    let label: String = label.nfc().filter(|c| !['\u{200b}', '\u{feff}'].contains(c)).collect();
    let label = label.split_whitespace().collect::<Vec<_>>().join(" ");
    let label = label
        .strip_prefix('+')
        .filter(|rest| rest.parse::<f64>().is_ok())
        .map_or(label.clone(), str::to_owned);
    let is_whole = |(whole, zeros): &(&str, &str)| {
        whole.parse::<i64>().is_ok() && matches!(*zeros, "0" | "00")
    };
    label.split_once(['.', ',']).filter(is_whole).map_or(label.as_str(), |(whole, _)| whole).into()
}

/// The form in which two spellings of a label, or of any value, are equal.
pub(super) fn key(label: &str) -> String {
    label_key(&tidy(label))
}

/// Whether a cell is a program's word for no value.
pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// The labels of each row of `table`, after `label_map`.
pub(super) fn read(
    table: &mut Table,
    columns: &[usize],
    label_map: &[(String, String)],
) -> Vec<Vec<String>> {
    let map: HashMap<_, _> = label_map.iter().map(|(from, to)| (key(from), tidy(to))).collect();
    // A reader that met real lists has already parted them.
    let is_plural = |&column: &usize| {
        PLURALS.contains(&folded(&table.columns[column]).as_str())
            && !table.list_columns.contains(&column)
    };
    let columns: Vec<_> = columns.iter().map(|column| (*column, is_plural(column))).collect();
    let mut missing = IndexSet::new();
    let mut of_row = |row: &Record| {
        let parts = columns.iter().map(|&(column, plural)| {
            let values = row.values(column).iter().flat_map(|cell| listed(cell, plural));
            let mut labels: Vec<_> = values.map(tidy).filter(|label| !label.is_empty()).collect();
            missing.extend(labels.extract_if(.., |label| {
                let key = label_key(label);
                is_missing(&key) && !map.contains_key(&key)
            }));
            labels
        });
        let joined = parts.reduce(|left, right| {
            let join = |left| right.iter().map(move |right| format!("{left}{JOINER}{right}"));
            left.iter().flat_map(join).collect()
        });
        let mapped = |label: String| map.get(&label_key(&label)).cloned().unwrap_or(label);
        joined.unwrap_or_default().into_iter().map(mapped).collect()
    };
    let mut labels: Vec<Vec<String>> = table.rows.iter().map(&mut of_row).collect();
    if !missing.is_empty() {
        table.notice(format!("{} is read as no label", quoted(&missing)));
    }
    unify(table, &mut labels);
    labels
}

/// The labels in one cell, which may hold a list as pandas prints it: `['bug', 'ui']`.
fn listed(cell: &str, plural: bool) -> Vec<&str> {
    let inside = cell.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match inside.map(str::trim) {
        Some(inside) if inside.starts_with(['\'', '"']) => {
            let mut items = Vec::new();
            let mut rest = inside;
            while let Some(quote) = rest.chars().next().filter(|c| ['\'', '"'].contains(c))
                && let Some((item, after)) = rest[1..].split_once(quote)
            {
                items.push(item);
                rest = after.trim_start_matches([',', ' ']);
            }
            if rest.is_empty() { items } else { vec![cell] }
        }
        Some(inside) if inside.chars().all(|c| c.is_ascii_digit() || c == ',' || c == ' ') => {
            inside.split([',', ' ']).collect()
        }
        _ if plural => cell.split([',', ';', '|']).collect(),
        _ => vec![cell],
    }
}

/// Gives labels that differ only by case, width or a last full stop one spelling: the commonest of
/// the plain ones, whatever the order of the rows.
fn unify(table: &mut Table, rows: &mut [Vec<String>]) {
    let mut counts = BTreeMap::<String, usize>::new();
    for label in rows.iter().flatten() {
        *counts.entry(label.clone()).or_default() += 1;
    }
    let plain = |label: &str| label_key(label.nfkc().collect::<String>().trim_end_matches('.'));
    let mut kinds = BTreeMap::<String, Vec<&String>>::new();
    for label in counts.keys() {
        kinds.entry(plain(label)).or_default().push(label);
    }
    let mut chosen = HashMap::new();
    for (key, spellings) in &kinds {
        let best = spellings.iter().max_by_key(|&&label| (label_key(label) == *key, counts[label]));
        chosen.extend(spellings.iter().filter_map(|&label| Some((label, *best?))));
    }
    for labels in rows {
        let unified: IndexSet<_> = labels.iter().map(|label| chosen[label]).collect();
        *labels = unified.into_iter().cloned().collect();
    }
    let mut doubled = kinds.values().filter(|spellings| spellings.len() > 1);
    if let Some(spellings) = doubled.next() {
        let more = if doubled.next().is_some() { ", and others likewise" } else { "" };
        table.notice(format!("{} are read as one label{more}", quoted(spellings)));
    }
}
