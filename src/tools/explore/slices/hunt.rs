//! The search of some rows for the traits, alone and in pairs, that best explain their errors.
//!
//! The best is taken, its rows are set aside, and the search is made again. So a trait that only
//! goes along with a better one is not taken. Nothing here is a test of significance.

use std::collections::HashMap;

use crate::base::sorting::Rank;

/// The chances with which a fault may spoil a row that would have been right.
const SEVERITIES: [f64; 6] = [0.06, 0.15, 0.3, 0.5, 0.75, 0.97];
/// Each further candidate raises the bar for all.
const MOST_CANDIDATES: usize = 12;
/// In nats. A weaker candidate would hardly be confirmed.
const LEAST_SCORE: f64 = 2.5;
/// There are far more pairs than traits, so one must explain this many more nats to be preferred.
const PAIR_PENALTY: f64 = 4.0;
/// How many of the best traits are paired with every other.
const PAIRED: usize = 40;

/// A row as the search sees it.
pub(super) struct Marked {
    /// Rows are compared only with those of the same true label.
    pub label: usize,
    pub wrong: bool,
    /// In order.
    pub traits: Vec<usize>,
}

/// For each severity, the log of how much likelier some rows' outcomes are with such a fault than
/// at the error rates of their labels.
#[derive(Clone, Copy, Default)]
struct Support([f64; SEVERITIES.len()]);

impl Marked {
    pub fn has(&self, traits: &[usize]) -> bool {
        traits.iter().all(|own| self.traits.binary_search(own).is_ok())
    }
}

impl Support {
    fn add(&mut self, other: &Support) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }

    fn score(&self) -> f64 {
        self.0.into_iter().fold(0.0, f64::max)
    }
}

fn supports(rows: &[&Marked]) -> Vec<Support> {
    let mut labels: HashMap<usize, (f64, f64)> = HashMap::new();
    for row in rows {
        let (wrong, all) = labels.entry(row.label).or_default();
        (*wrong, *all) = (*wrong + f64::from(row.wrong), *all + 1.0);
    }
    let overall = rows.iter().filter(|row| row.wrong).count() as f64 / rows.len() as f64;
    let support = |row: &&Marked| {
        let (wrong, all) = labels[&row.label];
        let rate = (wrong + overall) / (all + 1.0);
        let ratio = |severity: f64| {
            if row.wrong { 1.0 + severity * (1.0 - rate) / rate } else { 1.0 - severity }
        };
        Support(SEVERITIES.map(|severity| ratio(severity).ln()))
    };
    rows.iter().map(support).collect()
}

/// How well `traits` explain the errors of `rows`, in nats.
pub(super) fn score(rows: &[&Marked], traits: &[usize]) -> f64 {
    let mut sum = Support::default();
    let members = rows.iter().zip(supports(rows)).filter(|(row, _)| row.has(traits));
    members.for_each(|(_, support)| sum.add(&support));
    sum.score() - if traits.len() > 1 { PAIR_PENALTY } else { 0.0 }
}

/// The best first. `traits` is how many there are.
pub(super) fn candidates(mut rows: Vec<&Marked>, traits: usize) -> Vec<Vec<usize>> {
    let mut candidates = Vec::new();
    while candidates.len() < MOST_CANDIDATES
        && let Some(best) = best(&rows, traits)
    {
        rows.retain(|row| !row.has(&best));
        candidates.push(best);
    }
    candidates
}

fn best(rows: &[&Marked], traits: usize) -> Option<Vec<usize>> {
    let supports = supports(rows);
    let mut sums = vec![None; traits];
    // The score of each trait among the rows that have all of `given`, the best first.
    let mut scores = |given: &[usize]| {
        let mut met = Vec::new();
        for (row, support) in rows.iter().zip(&supports).filter(|(row, _)| row.has(given)) {
            for &own in &row.traits {
                let first = || {
                    met.push(own);
                    Support::default()
                };
                sums[own].get_or_insert_with(first).add(support);
            }
        }
        let scores = met.into_iter().filter_map(|own| Some((sums[own].take()?.score(), own)));
        let mut scores: Vec<_> = scores.filter(|(score, _)| *score > 0.0).collect();
        scores.rank_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scores
    };
    let alone = scores(&[]);
    let mut best = alone.first().map(|&(score, own)| (score, vec![own]))?;
    for &(_, first) in alone.iter().take(PAIRED) {
        if let Some(&(score, second)) = scores(&[first]).first()
            && score - PAIR_PENALTY > best.0
        {
            best = (score - PAIR_PENALTY, vec![first.min(second), first.max(second)]);
        }
    }
    (best.0 >= LEAST_SCORE).then_some(best.1)
}
