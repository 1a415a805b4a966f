//! Slices of labelled rows on which the model is unusually wrong.
//!
//! Half of the rows are searched for a few candidates, and only those are tested, on the other
//! half. So however much was looked at, the chance of naming anything where errors fall at random
//! is at most 5%.
//!
//! A row is compared only with rows of its own true label. A model that never says `neutral` is
//! wrong on every word and column that goes with that label, and none of them is the cause.

mod hunt;
#[cfg(test)]
mod tests;
mod traits;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use self::hunt::Marked;
use super::findings::{ErrorCount, Sliced, Trait, WeakSlice, WrongRow};
use crate::base::metrics::wilson;
use crate::base::random::Key;
use crate::base::sorting::Rank;
use crate::base::text::{Input, folded};
use crate::cases::judge::{Classification, Scales};
use crate::io::data::Row;
use crate::pipeline::suite::Source;
use crate::pipeline::why::{ALPHA, Count, Evidence, Stratum, threshold};

const EXAMPLES: usize = 20;

pub(super) struct Answered<'a> {
    pub row: &'a Row,
    pub input: Input,
    /// In the model's terms.
    pub labels: Vec<String>,
    /// Whether the model has one of them.
    pub is_answerable: bool,
    pub prediction: Arc<Classification>,
}

/// The labelled rows in a seeded order. A text that is repeated comes once: its errors are one.
pub(super) fn shuffled<'a>(source: &'a Source, key: &Key) -> Vec<(&'a Row, Input)> {
    let labelled = source.rows.rows.iter().filter(|row| !row.labels.is_empty());
    let mut rows: Vec<_> = labelled.map(|row| (row, source.input(row))).collect();
    key.stream().shuffle(&mut rows);
    let mut seen = HashSet::new();
    rows.retain(|(_, input)| seen.insert(folded(&input.joined()).into_owned()));
    rows
}

impl Answered<'_> {
    fn is_wrong(&self) -> bool {
        let is_predicted = |label: &String| Scales::default().predicts(&self.prediction, label, 1);
        !self.labels.is_empty() && !self.labels.iter().any(is_predicted)
    }
}

/// `rows` are in random order.
pub(super) fn find(source: &Source, rows: &[Answered<'_>]) -> Sliced {
    let (mut labels, mut marked) = (IndexMap::<String, ErrorCount>::new(), Vec::new());
    for row in rows {
        let (entry, wrong) = (labels.entry(row.labels.join(", ")), row.is_wrong());
        marked.push(Marked { label: entry.index(), wrong, traits: Vec::new() });
        let tally = entry.or_default();
        *tally = ErrorCount { rows: tally.rows + 1, wrong: tally.wrong + usize::from(wrong) };
    }
    let mut traits = traits::of(&source.rows, &rows.iter().map(|it| it.row).collect::<Vec<_>>());
    traits.retain(|(_, holders)| holders.len() > 2 && holders.len() < rows.len());
    for (position, (_, holders)) in traits.iter().enumerate() {
        holders.iter().for_each(|&row| marked[row].traits.push(position));
    }
    let marked: Vec<_> = marked.iter().collect();
    let (searched, held_out) = marked.split_at(marked.len() / 2);
    let candidates = hunt::candidates(searched.to_vec(), traits.len());
    let mut confirmed: Vec<_> = confirm(&candidates, held_out)
        .into_iter()
        .map(|(own, p_value)| (hunt::score(&marked, own), own, p_value))
        .collect();
    confirmed.rank_by(|a, b| b.0.total_cmp(&a.0));

    let slice = |(_, own, p_value): (f64, &[usize], f64)| {
        let strata = strata(held_out, own);
        let Count { failed: wrong, judged } =
            strata.iter().fold(Count::default(), |sum, it| sum.plus(it.part));
        let members = rows.iter().zip(&marked).filter(|(_, it)| it.wrong && it.has(own));
        let mut examples: Vec<_> =
            members.map(|(row, _)| row).filter(|row| row.is_answerable).collect();
        examples.rank_by_key(|row| row.input.joined().len());
        let traits: Vec<_> = own.iter().map(|&own| traits[own].0.clone()).collect();
        WeakSlice {
            name: traits.iter().map(Trait::to_string).collect::<Vec<_>>().join(" and "),
            traits,
            held_out: ErrorCount { rows: judged, wrong },
            error_rate: wrong as f64 / judged as f64,
            interval: wilson(wrong, judged),
            expected_rate: strata.iter().map(expected_errors).sum::<f64>() / judged as f64,
            p_value,
            examples: examples.into_iter().take(EXAMPLES).map(wrong_row).collect(),
        }
    };
    labels.sort_by(|a, own, b, other| other.wrong.cmp(&own.wrong).then(a.cmp(b)));
    Sliced {
        data: source.name.clone(),
        all: ErrorCount { rows: rows.len(), wrong: marked.iter().filter(|row| row.wrong).count() },
        labels,
        candidates: candidates.len(),
        confirmed: confirmed.into_iter().map(slice).collect(),
    }
}

/// The candidates that hold on `rows`, with their corrected p-values. Each must hold on the rows
/// that those before it do not explain.
fn confirm<'a>(candidates: &'a [Vec<usize>], rows: &[&Marked]) -> Vec<(&'a [usize], f64)> {
    let all: Vec<_> = candidates.iter().map(|own| Evidence::of(strata(rows, own))).collect();
    let (limit, mut rows, mut confirmed) = (threshold(&all, ALPHA), rows.to_vec(), Vec::new());
    for (own, on_all) in candidates.iter().zip(all) {
        let p_value = Evidence::of(strata(&rows, own)).p_value.max(on_all.p_value);
        if p_value <= limit {
            rows.retain(|row| !row.has(own));
            confirmed.push((&own[..], p_value * ALPHA / limit));
        }
    }
    confirmed
}

fn strata(rows: &[&Marked], traits: &[usize]) -> Vec<Stratum> {
    let mut strata = BTreeMap::new();
    for row in rows {
        let empty = Stratum { part: Count::default(), all: Count::default() };
        let stratum = strata.entry(row.label).or_insert(empty);
        stratum.all.add(row.wrong);
        if row.has(traits) {
            stratum.part.add(row.wrong);
        }
    }
    strata.into_values().collect()
}

/// At the rate of the label's other rows, if it has any.
fn expected_errors(&Stratum { part, all }: &Stratum) -> f64 {
    let others = if part.judged < all.judged { all.minus(part) } else { all };
    part.judged as f64 * others.rate()
}

fn wrong_row(row: &Answered<'_>) -> WrongRow {
    WrongRow {
        line: row.row.line,
        text: row.input.clone(),
        labels: row.labels.clone(),
        prediction: row.prediction.clone(),
    }
}
