//! A run and its baselines → a [`Comparison`]: cases are paired by id, and the changes are tested
//! against noise.

mod comparable;
mod decision;
mod evidence;
mod models;
mod pairing;
mod setting;
mod side_by_side;
#[cfg(test)]
mod simulation;

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

pub(crate) use models::PairedTest;
pub(crate) use side_by_side::{Disagreement, SideBySide};

use self::comparable::Comparable;
use self::decision::Compared;
use self::pairing::Paired;
use self::setting::Setting;
use crate::base::error::{Error, Result};
use crate::pipeline::results::{
    Baseline, Comparison, GateResult, Inconclusive, Measure, Pool, Results, Status, Unpaired,
};

/// The highest chance of any regression, where two models differ by noise alone.
pub(crate) const ALPHA: f64 = 0.05;

/// The parts of two runs, each by its name and measure.
type Pairing<'a> = IndexMap<(&'a str, Measure), Paired<'a>>;

/// How `current` differs from `baselines`, unless there are none.
pub(crate) fn compare(
    baselines: &[&Results],
    current: &Results,
    allow_unpaired: bool,
) -> Option<Comparison> {
    let (first, others) = baselines.split_first()?;
    let parts: Vec<Vec<_>> =
        baselines.iter().map(|baseline| Comparable::of_each(current, baseline).collect()).collect();
    let mut notes = IndexSet::new();
    let pairings: Vec<_> = (baselines.iter().zip(&parts))
        .map(|(&baseline, parts)| pair_each(parts, Setting { baseline, current }, &mut notes))
        .collect();
    let ill_paired = pairings.iter().find_map(|pairing| ill_paired(pairing, allow_unpaired));
    let mut compared = joined(pairings);
    // The shards of a run share its chance of a false alarm.
    let alpha = ALPHA / current.options.shard.map_or(1.0, |shard| shard.of as f64);
    let pools = decision::decide(&mut compared, alpha);
    let missed = baselines.iter().flat_map(|it| &it.gates).filter(|gate| gate.fails());
    let missed_before: HashSet<_> =
        missed.map(|gate| (&gate.scope, &gate.measure, &gate.slice)).collect();
    let (missed_before, other_gates): (Vec<_>, Vec<_>) = (current.gates.iter())
        .partition(|gate| missed_before.contains(&(&gate.scope, &gate.measure, &gate.slice)));
    let inconclusive = ill_paired.or_else(|| too_few_cases(&compared, &pools, &other_gates, alpha));
    let missed_in_both = missed_before.into_iter().filter(|gate| gate.fails());
    let changes = compared.into_iter().map(|it| it.change);
    let (tests, evaluations) = changes.partition(|change| change.measure == Measure::FailureRate);
    let summary = |baseline: &Results| Baseline {
        suite: baseline.suite.clone(),
        model: baseline.model.clone(),
        seed: baseline.seed,
        options: baseline.options.clone(),
        errors: IndexMap::new(),
    };
    Some(Comparison {
        baseline: summary(first),
        other_baselines: others.iter().copied().map(summary).collect(),
        alpha,
        allow_unpaired,
        notes: notes.into_iter().collect(),
        missed_in_both: missed_in_both.map(GateResult::title).collect(),
        tests,
        evaluations,
        pools,
        inconclusive,
    })
}

/// `parts`, and then those that only the baseline has.
fn pair_each<'a>(
    parts: &'a [Comparable],
    setting: Setting<'a>,
    notes: &mut IndexSet<String>,
) -> Pairing<'a> {
    let (mut pairing, mut left_out) = (Pairing::new(), HashSet::new());
    notes.extend(setting.notes());
    let earlier =
        Comparable::of_each(setting.baseline, setting.current).map(|part| (part.key(), part));
    let mut earlier: IndexMap<_, _> = earlier.collect();
    for part in parts {
        let before = earlier.shift_remove(&part.key());
        notes.extend(before.as_ref().and_then(|before| setting::loosened(before, part)));
        pairing.insert(part.key(), pairing::pair(before.as_ref(), Some(part), setting));
    }
    for (key, part) in earlier {
        if setting.leaves_out(&part) {
            left_out.insert((part.name, part.capability));
        } else {
            pairing.insert(key, pairing::pair(Some(&part), None, setting));
        }
    }
    if let count @ 1.. = left_out.len() {
        notes.insert(format!(
            "`--only` leaves out {count} of the baseline's tests and evaluations."
        ));
    }
    pairing
}

/// Whether too little of one baseline is paired for the comparison to speak for the suite.
fn ill_paired(pairing: &Pairing, allow_unpaired: bool) -> Option<Inconclusive> {
    let changes = pairing.values().map(|paired| &paired.change);
    if changes.clone().all(|change| change.paired == 0) {
        return Some(Inconclusive::NothingPaired);
    }
    let of_baseline =
        changes.filter(|change| change.unpaired != Some(Unpaired::Added) && change.known.is_none());
    let unpaired = of_baseline.clone().filter(|change| change.unpaired.is_some()).count();
    (2 * unpaired > of_baseline.count() && !allow_unpaired).then_some(Inconclusive::MostUnpaired)
}

/// Whether the comparison found no change, and could not have failed a model that failed every case.
/// `gates` are those that no baseline missed, since only a newly missed one fails a comparison.
fn too_few_cases(
    compared: &[Compared],
    pools: &[Pool],
    gates: &[&GateResult],
    alpha: f64,
) -> Option<Inconclusive> {
    let changes = compared.iter().map(|it| &it.change);
    let statuses = changes.clone().filter(|change| change.known.is_none()).map(|it| it.status);
    let has_found = (statuses.chain(pools.iter().map(|pool| pool.status)))
        .any(|status| matches!(status, Status::Regressed | Status::Improved));
    let can_be_missed = |gate: &&&GateResult| {
        gate.met && gate.known.is_none() && gate.measure.is_past(gate.measure.worst(), gate.limit)
    };
    let held: HashSet<_> =
        gates.iter().filter(can_be_missed).map(|gate| (&gate.scope, &gate.measure)).collect();
    let are_all_held = changes.clone().all(|it| held.contains(&(&it.name, &it.measure)));
    (!has_found && !are_all_held && !decision::could_regress(compared, alpha))
        .then_some(Inconclusive::TooFewCases)
}

/// Each part against all the baselines. Those with which it is paired in full count, or else all.
/// The counts and cases that it shows are against the first of them.
fn joined(mut pairings: Vec<Pairing>) -> Vec<Compared> {
    let keys: IndexSet<_> = pairings.iter().flat_map(|pairing| pairing.keys().cloned()).collect();
    let join = |key| {
        let mut each: Vec<_> = pairings.iter_mut().map(|it| it.swap_remove(&key)).collect();
        let merit = |it: &Paired| (it.change.paired > 0, it.change.unpaired.is_none());
        let best = each.iter().flatten().map(merit).max();
        each.iter_mut().for_each(|it| _ = it.take_if(|it| Some(merit(it)) != best));
        let rates: Vec<_> = each.iter().flatten().filter_map(|it| it.change.before).collect();
        let spread = [f64::min, f64::max].map(|end| rates.iter().copied().reduce(end));
        let (changes, pairs): (Vec<_>, Vec<_>) = (each.into_iter())
            .map(|it| it.map_or((None, Vec::new()), |it| (Some(it.change), it.pairs)))
            .unzip();
        let mut change = changes.into_iter().flatten().next().expect("a pairing has the key");
        change.spread = spread[0].zip(spread[1]).map(Into::into).filter(|_| rates.len() > 1);
        Compared { change, pairs }
    };
    keys.into_iter().map(join).collect()
}

/// Fails if a baseline is of another suite than `suite`, whose tests and evaluations are `names`.
/// Nothing could then be paired, which is better known before a run than after it.
pub(crate) fn check_related<'a, 'b>(
    baselines: impl IntoIterator<Item = &'b Results>,
    suite: &str,
    names: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let names: HashSet<_> = names.collect();
    let is_foreign =
        |it: &&Results| it.suite.name != suite && !it.names().any(|own| names.contains(own));
    let Some(baseline) = baselines.into_iter().find(is_foreign) else { return Ok(()) };
    Err(Error::input(format!(
        "the baseline is of `{}`, which has no test or evaluation in common with `{suite}`",
        baseline.suite.name
    ))
    .with_help("compare two runs of one suite"))
}
