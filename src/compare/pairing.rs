//! The cases of one test in two runs, matched by id and counted.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::setting::Setting;
use crate::case::{Id, Origin, RowOrigin};
use crate::judge::{Expectation, Labels, Reason, Rule, Verdict};
use crate::metrics;
use crate::results::{
    CaseResult, Change, ChangedCase, EvaluationResult, Measure, Results, RowResult, Shift, Unpaired,
};
use crate::suite::Gate;

/// What is compared as one: a test, or an evaluation at one k.
pub(super) struct Part<'a> {
    pub name: &'a str,
    pub capability: Option<&'a str>,
    pub measure: Measure,
    pub gate: &'a Gate,
    gated: bool,
    pub cases: Cow<'a, [CaseResult]>,
}

impl<'a> Part<'a> {
    /// The parts of `results`. An evaluation is taken at each k that either run has for it.
    pub fn of_each(results: &'a Results, other: &'a Results) -> impl Iterator<Item = Part<'a>> {
        let tests = results.tests.iter().map(|test| Part {
            name: &test.name,
            capability: Some(&test.capability),
            measure: Measure::FailureRate,
            gate: &test.gate,
            // The first saved files list their gates only apart from the tests.
            gated: test.gate.has_limit()
                || test.gate.strict
                || (results.gates.iter())
                    .any(|gate| gate.scope == test.name && gate.measure == Measure::FailureRate),
            cases: match test.unrated {
                None => Cow::Borrowed(&test.cases),
                Some(_) => test.cases.iter().map(as_noise).collect(),
            },
        });
        let evaluations = results.evaluations.iter().flat_map(|evaluation| {
            let same = other.evaluations.iter().filter(|other| other.name == evaluation.name);
            let mut top_k: BTreeSet<_> =
                same.chain([evaluation]).flat_map(|it| it.top_k.keys().copied()).collect();
            if top_k.is_empty() {
                top_k.insert(1);
            }
            top_k.into_iter().map(|k| Part::of_evaluation(evaluation, k))
        });
        tests.chain(evaluations)
    }

    fn of_evaluation(evaluation: &'a EvaluationResult, k: usize) -> Part<'a> {
        Part {
            name: &evaluation.name,
            capability: None,
            measure: Measure::TopK(k),
            gate: &evaluation.gate,
            gated: evaluation.gate.has_limit() || evaluation.gate.strict,
            cases: evaluation.cases.iter().map(|row| as_case(row, &evaluation.name, k)).collect(),
        }
    }

    /// What it is known by in another run.
    pub fn key(&self) -> (&'a str, Measure) {
        (self.name, self.measure.clone())
    }

    pub fn by_id(&self) -> HashMap<Id, &CaseResult> {
        self.cases.iter().map(|case| (case.id, case)).collect()
    }
}

/// In a test that is too noisy for a rate, a pass or a failure is luck, and no change.
fn as_noise(case: &CaseResult) -> CaseResult {
    let verdict =
        if case.verdict.is_judged() { Verdict::Filtered(Reason::Noisy) } else { case.verdict };
    CaseResult { verdict, ..case.clone() }
}

/// A row, as a case that expects one of its labels in the top `k`.
fn as_case(row: &RowResult, evaluation: &str, k: usize) -> CaseResult {
    let verdict = match &row.prediction {
        None => Verdict::Errored,
        Some(prediction) if k > 1 && prediction.probabilities.is_none() => {
            Verdict::Filtered(Reason::NeedsProbabilities)
        }
        Some(_) if row.rank().is_some_and(|rank| rank <= k) => Verdict::Passed,
        Some(_) => Verdict::Failed,
    };
    let origin = RowOrigin { data: evaluation.to_owned(), line: row.line, id: row.row_id.clone() };
    let rule = Rule::Label { allowed: Labels::AnyOf(row.labels.clone()), top: k };
    CaseResult {
        id: row.id,
        verdict,
        error: row.error.clone(),
        finding: None,
        origin: Origin { row: Some(Box::new(origin)), ..Origin::default() },
        expect: Arc::new(Expectation { rule, only_if: None }),
        text: Some(row.text.clone()),
        original: None,
        prediction: row.prediction.clone(),
        variants: Vec::new(),
    }
}

/// All of a change but its status and p-values, which depend on the other tests too.
pub(super) fn pair(before: Option<&Part>, after: Option<&Part>, setting: Setting) -> Change {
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
    let (before, after) = match (before, after) {
        (Some(before), Some(after)) => (before, after),
        (None, _) => {
            return Change { unpaired: Some(Unpaired::Added), added: latest.cases.len(), ..change };
        }
        (_, None) => {
            let removed = latest.cases.len();
            return Change { unpaired: Some(Unpaired::Removed), removed, ..change };
        }
    };
    let failed_in_both = count(&mut change, before, after);
    measure(&mut change, failed_in_both);
    assess(&mut change, before, after, setting);
    change
}

/// Counts each kind of case, and gives how many fail in both runs.
fn count(change: &mut Change, before: &Part, after: &Part) -> usize {
    let (mut earlier, mut failed_in_both) = (before.by_id(), 0);
    for case in after.cases.iter() {
        let Some(old) = earlier.remove(&case.id) else {
            change.added += 1;
            continue;
        };
        let (was, is) = (old.verdict, case.verdict);
        change.paired += usize::from(was.is_judged() && is.is_judged());
        change.newly_judged += usize::from(!was.is_judged() && is.is_judged());
        failed_in_both += usize::from(was == Verdict::Failed && is == Verdict::Failed);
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
    change.removed = earlier.len();
    failed_in_both
}

fn measure(change: &mut Change, failed_in_both: usize) {
    let Change { paired, newly_failing, newly_passing, .. } = *change;
    let (kept, up, down) = match change.measure {
        Measure::FailureRate => (failed_in_both, newly_failing, newly_passing),
        _ => {
            (paired - failed_in_both - newly_failing - newly_passing, newly_passing, newly_failing)
        }
    };
    change.before = metrics::rate(kept + down, paired);
    change.after = metrics::rate(kept + up, paired);
    change.change = (paired > 0).then(|| (up as f64 - down as f64) / paired as f64);
    change.interval = metrics::tango(up, down, paired);
}

/// Says whether the pairs can speak for the test: they must be at least half of it.
fn assess(change: &mut Change, before: &Part, after: &Part, setting: Setting) {
    let cases = after.cases.len();
    let shared = cases - change.added;
    let unmatched = setting.unexplained(change.added, change.removed, before, after);
    change.edited = unmatched > 0 && !setting.draws_other_cases();
    let lost = change
        .cases
        .iter()
        .filter(|case| case.before.verdict.is_judged() && !case.after.verdict.is_judged());
    change.unpaired = if unmatched > shared {
        Some(if change.edited { Unpaired::Edited } else { Unpaired::Resampled })
    } else if shared == 0 && cases > 0 {
        Some(Unpaired::Resampled)
    } else if lost.count() > change.paired {
        Some(Unpaired::NoLongerJudged)
    } else {
        (change.paired == 0 && change.newly_judged > 0).then_some(Unpaired::NotJudgedBefore)
    };
}
