//! A run against its baseline, and several models side by side.

use serde::Serialize;
use serde_json::{Value, json};

use super::cases::Case;
use crate::cases::case::Id;
use crate::front::report::comparison::{
    evidence, headline, interval, others, pooled_regression, remark, signed, why_inconclusive,
    why_noise, why_unpaired,
};
use crate::pipeline::compare::Disagreement;
use crate::pipeline::results::{CaseResult, Change, ChangedCase, Comparison, Shift};

/// One case as each of several runs has it.
#[derive(Serialize)]
pub(super) struct Contest<'a> {
    id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    shift: Option<Shift>,
    sides: Vec<Case<'a>>,
}

impl<'a> Contest<'a> {
    pub fn of_change(case: &'a ChangedCase) -> Contest<'a> {
        let sides = vec![Case::of(&case.before), Case::of(&case.after)];
        Contest { id: case.after.id, shift: Some(case.shift), sides }
    }

    pub fn of_models(sides: &'a [CaseResult]) -> Contest<'a> {
        Contest { id: sides[0].id, shift: None, sides: sides.iter().map(Case::of).collect() }
    }
}

pub(super) fn summary(comparison: &Comparison) -> Value {
    let (_, headline) = headline(comparison);
    let pooled = comparison.pooled_regressions();
    let pooled = pooled.map(|pool| format!("{}: {}.", pool.title(), pooled_regression(pool)));
    let faults: Vec<_> = pooled.chain(comparison.inconclusive.map(why_inconclusive)).collect();
    let notes: Vec<_> = others(comparison).into_iter().chain(comparison.notes.clone()).collect();
    let changes: Vec<_> = comparison.changes().map(|own| change(comparison, own)).collect();
    json!({
        "baseline": comparison.baseline.model.spec,
        "headline": headline.trim_end_matches([':', '.']),
        "alpha": comparison.alpha,
        "fails": comparison.fails(),
        "faults": faults,
        "notes": notes,
        "changes": changes,
    })
}

fn change(comparison: &Comparison, change: &Change) -> Value {
    json!({
        "name": change.name,
        "title": change.title(),
        "capability": change.capability,
        "status": change.status,
        "fails": comparison.is_failed_by(change),
        "known": change.known,
        "unchecked": change.unpaired.filter(|_| change.is_unchecked()).map(why_unpaired),
        "paired": change.paired,
        "newly_failing": change.newly_failing,
        "newly_passing": change.newly_passing,
        "changed": change.cases.len(),
        "before": change.before,
        "after": change.after,
        "change": change.change,
        "points": change.change.map(signed),
        "interval": interval(change),
        "evidence": evidence(change).or_else(|| why_noise(change)),
        "noise": why_noise(change),
        "remark": remark(change),
    })
}

pub(super) fn dispute(disagreement: &Disagreement) -> Value {
    json!({
        "name": disagreement.name,
        "title": disagreement.measure.title(&disagreement.name),
        "capability": disagreement.capability,
        "count": disagreement.cases.len(),
    })
}
