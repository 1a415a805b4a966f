//! How strongly paired cases say that one test, or several together, got worse or better.

use crate::base::metrics::{self, Variance};
use crate::pipeline::results::{CaseResult, clusterings};

/// A rise of the failure rate past this is tested by case, however few clusters carry it. A model
/// that now gives one label to everything fails half of a test with two templates, one for each
/// label, and no test by cluster could say so. Two fillers of five are not past it, even rounded.
pub(super) const GROSS: f64 = 0.4 + 1e-9;

/// A case that both runs judged.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub case: &'a CaseResult,
    pub failed: bool,
    pub fails: bool,
}

/// One-sided p-values, before any correction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// Of the failure rate, or of the mean of several.
    pub rise: f64,
    pub worse: f64,
    pub better: f64,
    /// What `worse` would be if the cases shared nothing.
    pub worse_by_case: f64,
    /// How many independent pairs each one is worth in an interval.
    pub worth: f64,
}

impl Pair<'_> {
    fn rise(&self) -> f64 {
        f64::from(self.fails) - f64::from(self.failed)
    }
}

impl Evidence {
    /// Of `tests`, each of which has pairs and weighs the same.
    pub fn of(tests: &[&[Pair]]) -> Evidence {
        let cases = tests.iter().flat_map(|pairs| pairs.iter().map(|pair| (pair, pairs.len())));
        let (rises, weights): (Vec<_>, Vec<_>) =
            cases.map(|(pair, size)| (pair.rise(), 1.0 / size as f64)).unzip();
        let cases = tests.iter().map(|pairs| pairs.iter().map(|pair| pair.case));
        let variance = Variance::of(&rises, &weights, &clusterings(cases));
        let weighted = || rises.iter().zip(&weights).map(|(rise, weight)| rise * weight);
        let rise = weighted().sum::<f64>() / tests.len() as f64;
        let [(worse, worse_by_case), (better, _)] = [1.0, -1.0].map(|sign| {
            let count = |sign| rises.iter().filter(|&&rise| rise == sign).count();
            let tail = |variance: Variance| variance.tail(weighted().map(|term| sign * term));
            let is_gross = sign * rise > GROSS;
            let by_case = match (count(sign), tests) {
                (0, _) => return (1.0, 1.0),
                (along, [pairs]) if is_gross => gross(along, count(-sign), pairs.len()),
                (along, [_]) => metrics::mcnemar(along, count(-sign)),
                // Cases of unequal weight have no exact test, but none could give less than this.
                (along, _) => metrics::mcnemar(along, 0).max(tail(Variance::default())),
            };
            let is_by_case = variance.shared == 0.0 || is_gross;
            (if is_by_case { by_case } else { by_case.max(tail(variance)) }, by_case)
        });
        Evidence { rise, worse, better, worse_by_case, worth: variance.worth() }
    }
}

/// The p-value of a gross change. McNemar's test allows noise to change every verdict, so 10 of 10
/// cases that break are not enough in a large suite. But two models from one recipe differ at most
/// as two tosses of a coin do, so a change that passes that test alone is held against such tosses.
fn gross(along: usize, against: usize, pairs: usize) -> f64 {
    let (exact, net) = (metrics::mcnemar(along, against), along - against);
    if exact > super::ALPHA { exact } else { exact.min(metrics::mcnemar(pairs + net, pairs - net)) }
}
