//! What a row can have in common with others: a word, a length, or the value of a column.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::base::sorting::Ranked;
use crate::base::text::{TokenKind, tokens};
use crate::io::data::{Row, Rows};
use crate::tools::explore::findings::{Bound, Trait};

/// The shares of the rows at which lengths and numbers are cut.
const CUTS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95];
/// A column of numbers with no more values than this is also read as names.
const FEW_VALUES: usize = 12;

/// Every trait, with the positions in `rows` of those that have it. Of two traits with the same
/// rows, the plainer comes first. No column of labels or of ids is a trait.
pub(super) fn of(table: &Rows, rows: &[&Row]) -> Vec<(Trait, Vec<usize>)> {
    let (mut words, mut lengths) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
    for (position, row) in rows.iter().enumerate() {
        let all: Vec<_> =
            table.text_columns.iter().flat_map(|&it| tokens(&row.cells[it])).collect();
        lengths.push(Some(all.iter().filter(|token| token.kind != TokenKind::Sign).count() as f64));
        for word in all.into_iter().map(|token| token.folded).collect::<IndexSet<_>>() {
            words.entry(word).or_default().push(position);
        }
    }
    words.sort_by_cached_key(|word, _| !word.contains(char::is_alphanumeric));
    let words = words.into_iter().map(|(word, rows)| (Trait::Word { word: word.into() }, rows));
    let mut traits: Vec<_> = words.collect();
    traits.extend(bounds(&lengths).map(|(bound, rows)| (Trait::Length { bound }, rows)));
    for (place, column) in table.columns.iter().enumerate() {
        let is_id = rows.iter().all(|row| row.id.as_ref() == Some(&row.cells[place]));
        if is_id || table.text_columns.contains(&place) || table.label_columns.contains(&place) {
            continue;
        }
        let mut values = IndexMap::<&str, Vec<_>>::new();
        (0..rows.len())
            .for_each(|row| values.entry(&rows[row].cells[place]).or_default().push(row));
        let number = |cell: &str| cell.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_numeric = values.keys().all(|cell| cell.is_empty() || number(cell).is_some());
        if is_numeric && values.len() > FEW_VALUES {
            values.retain(|cell, _| cell.is_empty());
        }
        let named = |(value, rows): (&str, _)| {
            (Trait::Value { column: column.clone(), value: value.to_owned() }, rows)
        };
        traits.extend(values.into_iter().map(named));
        if is_numeric {
            let numbers: Vec<_> = rows.iter().map(|row| number(&row.cells[place])).collect();
            let bounded = |(bound, rows)| (Trait::Number { column: column.clone(), bound }, rows);
            traits.extend(bounds(&numbers).map(bounded));
        }
    }
    traits
}

fn bounds(values: &[Option<f64>]) -> impl Iterator<Item = (Bound, Vec<usize>)> {
    let sorted = values.iter().flatten().copied().ranked_by(f64::total_cmp).collect_vec();
    // A cut falls between two values, and the rows on each side of it are a trait.
    let around = |at| [sorted.partition_point(|it| it < at), sorted.partition_point(|it| it <= at)];
    let cuts = CUTS.iter().filter_map(|share| sorted.get((share * sorted.len() as f64) as usize));
    let cuts = cuts.flat_map(around).filter(|&cut| 0 < cut && cut < sorted.len()).sorted().dedup();
    let sides =
        cuts.flat_map(move |cut| [Bound::AtMost(sorted[cut - 1]), Bound::AtLeast(sorted[cut])]);
    sides.map(|bound| {
        let holds = |value: f64| match bound {
            Bound::AtMost(most) => value <= most,
            Bound::AtLeast(least) => value >= least,
        };
        (bound, (0..values.len()).filter(|&row| values[row].is_some_and(holds)).collect())
    })
}
