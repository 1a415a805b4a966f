//! What became of the mutants of a source file.

use serde::Serialize;

use crate::tools::audit::relations::{Family, Relation, Summary};

/// A dangerous mutant loses this much accuracy on one data set, and at most [`SPARED`] on the rest.
const WRECKED: f64 = 0.20;
const SPARED: f64 = 0.05;
/// So that a loss of 9 rows in 45 is 20 points, however it was rounded.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Serialize)]
pub(crate) struct SourceAudit {
    pub format: u32,
    pub source: String,
    pub learner: String,
    /// If it is not known, no relation counts as necessary.
    pub family: Option<Family>,
    pub tool: String,
    pub seed: u64,
    pub seeds: usize,
    pub trials: usize,
    /// Of the processor, for one training.
    pub time_limit_seconds: f64,
    /// How many mutants the tool offers. `mutants` may be a sample of them.
    pub possible: usize,
    /// With the accuracy of the unchanged learner.
    pub data_sets: Vec<Summary>,
    pub relations: Vec<Kills>,
    pub mutants: Vec<SourceMutant>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Kills {
    pub id: &'static str,
    pub name: &'static str,
    pub necessary: bool,
    /// The data sets on which the unchanged learner keeps it. It kills only there.
    pub kept_on: Vec<String>,
    pub kills: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct SourceMutant {
    /// Its line, column, operator, and which of that operator's mutants it is.
    pub name: String,
    pub line: usize,
    pub operator: String,
    pub before: String,
    /// Absent if it was not run, and empty if the line is removed.
    pub after: Option<String>,
    pub outcome: Outcome,
    /// For each data set, if it was run.
    pub data_sets: Vec<Effect>,
    pub killed_by: Vec<&'static str>,
}

/// What a mutant does on one data set: it is the same, different, or crashed.
#[derive(Debug, Serialize)]
pub(crate) struct Effect {
    pub outcome: Outcome,
    pub accuracy: Option<f64>,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    NotExecuted,
    /// No held-out row changes its label, under any seed.
    Same,
    Different,
    Dangerous,
    /// It raised, died or ran out of time on some data set.
    Crashed,
}

impl Outcome {
    /// Over all data sets, on which the unchanged learner has the accuracies `before`.
    pub(super) fn of(effects: &[Effect], before: &[f64]) -> Outcome {
        let losses = effects.iter().zip(before).map(|(it, before)| Some(before - it.accuracy?));
        let Some(losses) = losses.collect::<Option<Vec<_>>>() else { return Outcome::Crashed };
        let hurt: Vec<_> = losses.iter().filter(|&&loss| loss > SPARED + ROUNDING).collect();
        match hurt[..] {
            [&loss] if loss >= WRECKED - ROUNDING && losses.len() > 1 => Outcome::Dangerous,
            _ if effects.iter().all(|effect| effect.outcome == Outcome::Same) => Outcome::Same,
            _ => Outcome::Different,
        }
    }

    /// Whether it gave predictions on every data set, so that relations were tried on it.
    pub fn has_run(self) -> bool {
        !matches!(self, Outcome::NotExecuted | Outcome::Crashed)
    }
}

impl SourceMutant {
    pub(super) fn is_killed_by(&self, relation: Relation) -> bool {
        self.killed_by.contains(&relation.id())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutant_is_dangerous_only_if_it_wrecks_one_set_and_spares_all_others() {
        for (why, after, expected) in [
            ("exactly 20 and 5", &[Some(0.7), Some(0.85), Some(0.95)][..], Outcome::Dangerous),
            ("19 is no wreck", &[Some(0.71), Some(0.9), Some(0.9)], Outcome::Different),
            ("6 is not spared", &[Some(0.2), Some(0.84), Some(0.9)], Outcome::Different),
            ("two are wrecked", &[Some(0.2), Some(0.2), Some(0.9)], Outcome::Different),
            ("there is no other", &[Some(0.2)], Outcome::Different),
            ("one crash is enough", &[Some(0.2), Some(0.9), None], Outcome::Crashed),
            ("nothing moves", &[Some(0.9), Some(0.9)], Outcome::Same),
        ] {
            let effect = |&accuracy: &Option<f64>| {
                let outcome =
                    if accuracy == Some(0.9) { Outcome::Same } else { Outcome::Different };
                Effect { outcome, accuracy, error: None }
            };
            let effects: Vec<_> = after.iter().map(effect).collect();
            assert_eq!(Outcome::of(&effects, &[0.9; 3]), expected, "{why}");
        }
    }
}
