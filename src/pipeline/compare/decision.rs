//! Which tests, capabilities and suite regressed: the evidence against each baseline, held against
//! the spread among the baselines, and corrected for all that is tested at once.

use std::collections::HashSet;

use itertools::Itertools;

use super::evidence::{Evidence, GROSS, Pair};
use crate::base::metrics;
use crate::base::sorting::Rank;
use crate::pipeline::results::{Change, Measure, Noise, Pool, Status};
use crate::pipeline::suite::capability;

/// A test, or an evaluation at one k.
pub(super) struct Compared<'a> {
    pub change: Change,
    /// Its pairs with each baseline, in their order. With a baseline that does not count, none.
    pub pairs: Vec<Vec<Pair<'a>>>,
}

struct Decision {
    status: Status,
    p_value: f64,
    p_adjusted: f64,
    noise: Option<Noise>,
}

/// A test's pairs with each baseline.
type Pairs<'a> = [Vec<Pair<'a>>];

/// Gives a status to each of `compared` that has pairs, and to their pools, as one family of tests.
pub(super) fn decide(compared: &mut [Compared], alpha: f64) -> Vec<Pool> {
    let paired: Vec<_> = compared.iter().filter(|it| it.change.paired > 0).collect();
    let pools = pools(&paired);
    let alone = paired.iter().map(std::slice::from_ref);
    let units = alone.chain(pools.iter().map(|(_, tests)| &tests[..]));
    let units = units.map(|tests| evidence(&Vec::from_iter(tests.iter().map(|it| &it.pairs[..]))));
    let units: Vec<_> = units.collect();
    let mut decisions = decisions(&units, alpha);
    let pool = |((name, tests), decision): (&(Option<&str>, Vec<&Compared>), Decision)| Pool {
        capability: name.map(str::to_owned),
        tests: tests.iter().map(|test| test.change.name.clone()).collect(),
        status: decision.status,
        before: metrics::mean(tests.iter().filter_map(|test| test.change.before)),
        after: metrics::mean(tests.iter().filter_map(|test| test.change.after)),
        p_value: Some(decision.p_value),
        p_adjusted: Some(decision.p_adjusted),
    };
    let pools = pools.iter().zip(decisions.split_off(paired.len())).map(pool).collect();
    let paired = compared.iter_mut().filter(|it| it.change.paired > 0);
    for ((Compared { change, pairs }, decision), unit) in paired.zip(decisions).zip(units) {
        let (up, down) = match change.measure {
            Measure::FailureRate => (change.newly_failing, change.newly_passing),
            _ => (change.newly_passing, change.newly_failing),
        };
        change.interval = metrics::weighted_tango([up, down, change.paired], unit[0].worth);
        (change.p_value, change.p_adjusted) = (Some(decision.p_value), Some(decision.p_adjusted));
        (change.status, change.noise) = match change.strict && has_broken(pairs) {
            true => (Status::Regressed, None),
            false => (decision.status, decision.noise),
        };
    }
    pools
}

/// Whether there would be a regression that fails a build, if every paired case failed now.
pub(super) fn could_regress(compared: &[Compared], alpha: f64) -> bool {
    let paired: Vec<_> = compared.iter().filter(|it| it.change.paired > 0).collect();
    let pools = pools(&paired);
    // Holm's correction finds nothing unless it does at its first and strictest step.
    let alpha = alpha / (paired.len() + pools.len()) as f64;
    // Who marks every test `known` has asked that none fail a build.
    let all_known = compared.iter().all(|it| it.change.known.is_some());
    let alone = paired.iter().filter(|it| all_known || it.change.known.is_none());
    let mut units = alone.map(std::slice::from_ref).chain(pools.iter().map(|(_, it)| &it[..]));
    units.any(|tests| {
        let mut worst: Vec<_> = tests.iter().map(|test| test.pairs.clone()).collect();
        worst.iter_mut().flatten().flatten().for_each(|pair| pair.fails = true);
        let unit = sound(&evidence(&Vec::from_iter(worst.iter().map(Vec::as_slice))));
        matches!(tests, [test] if test.change.strict && has_broken(&worst[0]))
            || (unit.iter().all(|it| it.worse <= alpha) && stands_out(&unit))
    })
}

/// Whether a case fails that no baseline failed.
fn has_broken(pairs: &Pairs) -> bool {
    let pairs = || pairs.iter().flatten();
    let failed: HashSet<_> = pairs().filter(|pair| pair.failed).map(|pair| pair.case.id).collect();
    pairs().any(|pair| pair.fails && !failed.contains(&pair.case.id))
}

/// Each capability with several tests, and then the suite. Of two with the same tests, the first.
fn pools<'a, 'b>(paired: &[&'a Compared<'b>]) -> Vec<(Option<&'a str>, Vec<&'a Compared<'b>>)> {
    let tests = paired.iter().copied();
    let tests = tests.filter(|it| it.change.capability.is_some() && it.change.known.is_none());
    let groups = capability::grouped(tests.clone(), |test| {
        test.change.capability.as_deref().unwrap_or_default()
    });
    let groups = groups.into_iter().map(|(name, tests)| (Some(name), tests));
    let pools = groups.chain([(None, tests.collect())]).filter(|(_, tests)| tests.len() > 1);
    // Pools nest, so two that share a test and a size are the same.
    pools.unique_by(|(_, tests)| (&tests[0].change.name, tests.len())).collect()
}

/// Of `tests` together, against each baseline with which any of them has pairs.
fn evidence(tests: &[&Pairs]) -> Vec<Evidence> {
    let against = |baseline: usize| {
        let pairs = tests.iter().map(|test| &test[baseline][..]);
        let pairs: Vec<_> = pairs.filter(|pairs| !pairs.is_empty()).collect();
        (!pairs.is_empty()).then(|| Evidence::of(&pairs))
    };
    (0..tests[0].len()).filter_map(against).collect()
}

/// The evidence `against` each baseline, but for one so much worse than their median that it is no
/// equal of theirs. It would excuse the very fault that it has.
fn sound(against: &[Evidence]) -> Vec<Evidence> {
    let mut sound = against.to_vec();
    sound.rank_by(|a, b| b.rise.total_cmp(&a.rise));
    let median = sound[(sound.len() - 1) / 2].rise;
    sound.retain(|it| median - it.rise <= GROSS);
    sound
}

/// Each of `units` is the evidence against each baseline, of which the weakest counts.
fn decisions(units: &[Vec<Evidence>], alpha: f64) -> Vec<Decision> {
    let units: Vec<_> = units.iter().map(|unit| sound(unit)).collect();
    let weakest = |p: fn(&Evidence) -> f64| -> Vec<f64> {
        units.iter().map(|unit| unit.iter().map(p).fold(0.0, f64::max)).collect()
    };
    let worse = weakest(|it| it.worse);
    let (adjusted, better) = (metrics::holm(&worse), metrics::holm(&weakest(|it| it.better)));
    let by_case = metrics::holm(&weakest(|it| it.worse_by_case));
    let strongest = units.iter().map(|unit| unit.iter().map(|it| it.worse).fold(1.0, f64::min));
    let against_any = metrics::holm(&Vec::from_iter(strongest));
    let decision = |(at, unit): (usize, &Vec<Evidence>)| {
        let stands_out = stands_out(unit);
        let (status, noise) = match adjusted[at] <= alpha {
            true if stands_out => (Status::Regressed, None),
            true => (Status::Steady, Some(Noise::Retraining)),
            false if better[at] <= alpha && stands_out => (Status::Improved, None),
            false if against_any[at] <= alpha => (Status::Steady, Some(Noise::Retraining)),
            false => (Status::Steady, (by_case[at] <= alpha).then_some(Noise::Clustered)),
        };
        Decision { status, p_value: worse[at], p_adjusted: adjusted[at], noise }
    };
    units.iter().enumerate().map(decision).collect()
}

/// Whether the run lies outside the range in which one more baseline would, at 95% on that side.
fn stands_out(against: &[Evidence]) -> bool {
    let count = against.len() as f64;
    let mean = against.iter().map(|it| it.rise).sum::<f64>() / count;
    let squares: f64 = against.iter().map(|it| (it.rise - mean).powi(2)).sum();
    let deviation = (squares / (count - 1.0) * (1.0 + 1.0 / count)).sqrt();
    squares == 0.0 || metrics::student_tail(mean.abs() / deviation, count - 1.0) <= super::ALPHA
}
