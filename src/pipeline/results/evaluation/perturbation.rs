//! The accuracy that a perturbation costs, row by row.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::row::Scored;
use crate::base::metrics::{self, Difference};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PerturbationResult {
    pub name: String,
    /// The scored rows that it changes, and whose changed text has a valid answer.
    pub changed: usize,
    /// Those to which it does not apply, or only past what the model reads.
    pub unchanged: usize,
    /// Those whose changed text has no valid answer.
    pub errored: usize,
    /// On the changed rows.
    pub top_k: BTreeMap<usize, Difference>,
    /// The accuracy on the changed and the unchanged rows together.
    pub overall: BTreeMap<usize, f64>,
}

impl PerturbationResult {
    pub(super) fn new(name: &str, scored: &[Scored<'_>], top_k: &[usize]) -> PerturbationResult {
        let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
        for row in scored {
            match row.row.perturbed.iter().find(|text| *text.perturbation == *name) {
                Some(text) => changed.extend(text.classification().map(|after| (row, after))),
                None => unchanged.push(row),
            }
        }
        let is_ranked = changed.iter().all(|(_, after)| after.probabilities.is_some());
        let (mut differences, mut overall) = (BTreeMap::new(), BTreeMap::new());
        for &k in top_k.iter().filter(|&&k| k == 1 || is_ranked) {
            let pairs =
                changed.iter().map(|(it, after)| [it.is_within(k), it.row.is_found_by(after, k)]);
            let pairs: Vec<_> = pairs.collect();
            let right = pairs.iter().filter(|[_, after]| *after).count()
                + unchanged.iter().filter(|row| row.is_within(k)).count();
            overall.extend(metrics::rate(right, pairs.len() + unchanged.len()).map(|it| (k, it)));
            differences.extend(Difference::of(pairs).map(|difference| (k, difference)));
        }
        PerturbationResult {
            name: name.to_owned(),
            changed: changed.len(),
            unchanged: unchanged.len(),
            errored: scored.len() - changed.len() - unchanged.len(),
            top_k: differences,
            overall,
        }
    }
}
