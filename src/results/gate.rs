//! Whether a test stayed under its limit.

use serde::{Deserialize, Serialize};

use super::TestResult;
use crate::suite::Gate;

/// A test's failure rate, held against its `max_failure_rate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GateResult {
    /// The name of the test.
    pub scope: String,
    /// The highest rate that meets the gate.
    pub limit: f64,
    /// The test's rate, if it has one.
    pub value: Option<f64>,
    /// False if the rate is over the limit, or rests on too few cases.
    pub met: bool,
    pub(crate) judged: usize,
    pub(crate) min_judged: usize,
}

impl GateResult {
    pub(crate) fn new(test: &TestResult, gate: Gate) -> GateResult {
        let Gate { max_failure_rate: limit, min_judged } = gate;
        let met =
            test.judged() >= min_judged && test.failure_rate.is_some_and(|rate| rate <= limit);
        GateResult {
            scope: test.name.clone(),
            limit,
            value: test.failure_rate,
            met,
            judged: test.judged(),
            min_judged,
        }
    }
}
