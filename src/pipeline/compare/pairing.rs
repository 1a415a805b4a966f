//! The cases of one test in two runs, matched by id and counted.

use super::comparable::Comparable;
use super::evidence::Pair;
use super::setting::Setting;
use crate::base::metrics;
use crate::cases::judge::ties::has_many_labels;
use crate::cases::judge::{Prediction, Reason, Rule, Verdict};
use crate::pipeline::results::{CaseResult, Change, ChangedCase, Measure, Shift, Unpaired};

/// A part in two runs.
pub(super) struct Paired<'a> {
    /// All but its status, p-values and interval.
    pub change: Change,
    /// The cases that both runs judged.
    pub pairs: Vec<Pair<'a>>,
}

pub(super) fn pair<'a>(
    before: Option<&Comparable>,
    after: Option<&'a Comparable>,
    setting: Setting,
) -> Paired<'a> {
    let latest = after.or(before).expect("one of the runs has the part");
    let mut change = Change {
        name: latest.name.to_owned(),
        capability: latest.capability.map(str::to_owned),
        measure: latest.measure.clone(),
        gated: before.into_iter().chain(after).any(|part| part.gated),
        strict: latest.gate.strict,
        known: latest.gate.known.clone(),
        ..Change::default()
    };
    let mut pairs = Vec::new();
    match (before, after) {
        (Some(before), Some(after)) => {
            pairs = count(&mut change, before, after);
            measure(&mut change, &pairs);
            assess(&mut change, before, after, setting);
        }
        (None, _) => (change.unpaired, change.added) = (Some(Unpaired::Added), latest.cases.len()),
        (_, None) => {
            (change.unpaired, change.removed) = (Some(Unpaired::Removed), latest.cases.len());
        }
    }
    Paired { change, pairs }
}

/// Counts each kind of case, and gives those that both runs judged.
fn count<'a>(change: &mut Change, before: &Comparable, after: &'a Comparable) -> Vec<Pair<'a>> {
    let (mut earlier, mut pairs) = (before.by_id(), Vec::new());
    for case in after.cases.iter() {
        let Some(&old) = earlier.get(&case.id).filter(|old| !is_rule_edited(old, case)) else {
            change.added += 1;
            continue;
        };
        earlier.remove(&case.id);
        let (was, is) = (held_to(old, case), held_to(case, old));
        if was.is_judged() && is.is_judged() {
            let [failed, fails] = [was, is].map(|verdict| verdict == Verdict::Failed);
            pairs.push(Pair { case, failed, fails });
        }
        change.newly_judged += usize::from(!was.is_judged() && is.is_judged());
        let (shift, count) = match (was, is) {
            (Verdict::Passed, Verdict::Failed) => (Shift::Failing, &mut change.newly_failing),
            (Verdict::Failed, Verdict::Passed) => (Shift::Passing, &mut change.newly_passing),
            (_, Verdict::Filtered(_)) if was.is_judged() => {
                (Shift::Filtered, &mut change.newly_filtered)
            }
            (_, Verdict::Errored) if was != is => (Shift::Errored, &mut change.newly_errored),
            _ => continue,
        };
        *count += 1;
        change.cases.push(ChangedCase { shift, before: old.clone(), after: case.clone() });
    }
    (change.paired, change.removed) = (pairs.len(), earlier.len());
    pairs
}

/// An id does not say whether the tolerance is the default, which among many labels is another rule.
fn is_rule_edited(old: &CaseResult, new: &CaseResult) -> bool {
    let needs_tie =
        |case: &CaseResult| matches!(case.expect.rule, Rule::Invariant { near_ties: true, .. });
    needs_tie(old) != needs_tie(new)
        && new.predictions().filter_map(Prediction::classification).any(has_many_labels)
}

/// The verdict on `case` beside the `other` run's. A model that lacks a label which the other has
/// fails its cases, so that losing a class is a regression.
fn held_to(case: &CaseResult, other: &CaseResult) -> Verdict {
    let is_lost = case.verdict == Verdict::Filtered(Reason::NoLabel) && other.verdict.is_judged();
    if is_lost { Verdict::Failed } else { case.verdict }
}

fn measure(change: &mut Change, pairs: &[Pair]) {
    let Change { paired, newly_failing, newly_passing, .. } = *change;
    let failed_in_both = pairs.iter().filter(|pair| pair.failed && pair.fails).count();
    let (kept, up, down) = match change.measure {
        Measure::FailureRate => (failed_in_both, newly_failing, newly_passing),
        _ => {
            (paired - failed_in_both - newly_failing - newly_passing, newly_passing, newly_failing)
        }
    };
    change.before = metrics::rate(kept + down, paired);
    change.after = metrics::rate(kept + up, paired);
    change.change = (paired > 0).then(|| (up as f64 - down as f64) / paired as f64);
}

/// Says whether the pairs can speak for the test: they must be at least half of it.
fn assess(change: &mut Change, before: &Comparable, after: &Comparable, setting: Setting) {
    let cases = after.cases.len();
    let shared = cases - change.added;
    let unmatched = setting.unexplained(change.added, change.removed, before, after);
    change.edited = unmatched > 0 && !setting.draws_other_cases();
    let lost = change.cases.iter().filter(|case| case.before.verdict.is_judged());
    let lost = lost.filter(|case| !case.after.verdict.is_judged());
    let is_apart = |case: &&CaseResult| case.verdict == Verdict::Filtered(Reason::NoLabel);
    let apart = after.cases.iter().filter(is_apart).filter(|_| after.capability.is_none());
    change.unpaired = if unmatched > shared {
        Some(if change.edited { Unpaired::Edited } else { Unpaired::Resampled })
    } else if shared == 0 && cases > 0 {
        Some(Unpaired::Resampled)
    } else if lost.count().max(apart.count()) > change.paired {
        Some(Unpaired::NoLongerJudged)
    } else {
        (change.paired == 0 && change.newly_judged > 0).then_some(Unpaired::NotJudgedBefore)
    };
}
