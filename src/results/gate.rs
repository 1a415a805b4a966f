//! Whether a test stayed under its limit, and an evaluation above its own.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{EvaluationResult, TestResult};
use crate::suite::Gate;

/// A test's failure rate held against its `max_failure_rate`, or an evaluation's accuracy against
/// one entry of its `min_top_k` or `min_recall`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GateResult {
    /// The name of the test or the evaluation.
    pub scope: String,
    #[serde(default)]
    pub(crate) measure: Measure,
    /// The highest failure rate, or the lowest accuracy, that meets the gate.
    pub limit: f64,
    /// What was measured, if anything could be.
    pub value: Option<f64>,
    /// False if the value is past the limit, or rests on too few cases.
    pub met: bool,
    /// Why this is a stretch goal, if it is one. Missing it then fails no build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<String>,
    pub(crate) judged: usize,
    pub(crate) min_judged: usize,
}

/// What a gate or a comparison looks at. Only a failure rate is better low.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    #[default]
    FailureRate,
    TopK(usize),
    Recall(String),
}

impl GateResult {
    /// Every gate of a whole run: those of the tests, then those of the evaluations.
    pub(crate) fn of_each(tests: &[TestResult], evaluations: &[EvaluationResult]) -> Vec<Self> {
        let mut gates = Vec::new();
        for test in tests {
            let (name, gate, found) = (&test.name, &test.gate, (test.failure_rate, test.judged()));
            let limit = gate.max_failure_rate;
            gates.extend(
                limit.map(|limit| Self::new(name, gate, Measure::FailureRate, limit, found)),
            );
        }
        for evaluation in evaluations {
            let (name, gate) = (&evaluation.name, &evaluation.gate);
            for (&k, &limit) in &gate.min_top_k {
                let found = (evaluation.top_k.get(&k).copied(), evaluation.rows);
                gates.push(Self::new(name, gate, Measure::TopK(k), limit, found));
            }
            for (label, &limit) in &gate.min_recall {
                let own = evaluation.labels.iter().find(|own| own.label == *label);
                let found = own.map_or((None, 0), |own| (own.recall, own.rows));
                gates.push(Self::new(name, gate, Measure::Recall(label.clone()), limit, found));
            }
        }
        gates
    }

    fn new(
        scope: &str,
        gate: &Gate,
        measure: Measure,
        limit: f64,
        (value, judged): (Option<f64>, usize),
    ) -> GateResult {
        let min_judged = gate.min_judged.unwrap_or(1);
        let met = judged >= min_judged && value.is_some_and(|value| !measure.is_past(value, limit));
        let (scope, known) = (scope.to_owned(), gate.known.clone());
        GateResult { scope, measure, limit, value, met, known, judged, min_judged }
    }

    /// Whether this fails a build: it is missed, and is no stretch goal.
    pub fn fails(&self) -> bool {
        !self.met && self.known.is_none()
    }

    /// Its scope, with what is measured if that is not a failure rate.
    pub(crate) fn title(&self) -> String {
        self.measure.title(&self.scope)
    }
}

impl Measure {
    /// Whether `value` is on the bad side of `limit`.
    pub fn is_past(&self, value: f64, limit: f64) -> bool {
        if *self == Measure::FailureRate { value > limit } else { value < limit }
    }

    /// What this is called in the test or evaluation named `scope`.
    pub fn title(&self, scope: &str) -> String {
        if *self == Measure::FailureRate { scope.to_owned() } else { format!("{scope}, {self}") }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Measure::FailureRate => f.write_str("failure rate"),
            Measure::TopK(k) => write!(f, "top-{k}"),
            Measure::Recall(label) => write!(f, "recall of {label}"),
        }
    }
}
