//! The result of one test, and of each of its cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::{Changed, Id, Origin};
use crate::judge::{Expectation, Prediction, Reason, VariantJudgement, Verdict};
use crate::metrics;
use crate::suite::{Gate, Kind, Test};
use crate::text::Input;

/// How one test went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// Unique in its suite.
    pub name: String,
    /// What the test is a test of.
    pub capability: String,
    #[serde(rename = "type")]
    pub(crate) kind: Kind,
    pub(crate) description: Option<String>,
    /// The cases that met their expectation.
    pub passed: usize,
    /// The cases that did not.
    pub failed: usize,
    /// The cases to which the test does not apply.
    pub filtered: usize,
    /// The cases for which the model gave no valid answer.
    pub errored: usize,
    /// `failed / (passed + failed)`, unless there are none of either.
    pub failure_rate: Option<f64>,
    /// The 95% Wilson interval of the failure rate.
    pub interval: Option<[f64; 2]>,
    /// For an invariance test, its failure rate with no tolerance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) flip_rate: Option<f64>,
    /// For a test with variants, the share of the judged ones that fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) variant_failure_rate: Option<f64>,
    pub(crate) filtered_by: BTreeMap<Reason, usize>,
    #[serde(default, skip_serializing_if = "Gate::is_unset")]
    pub(crate) gate: Gate,
    pub(crate) cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseResult {
    pub id: Id,
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Arc<str>>,
    pub origin: Origin,
    /// In the labels of the run.
    pub expect: Arc<Expectation>,
    /// The input of a case that has no variants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Input>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Input>,
    /// For the text or the original.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Arc<Prediction>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<VariantResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VariantResult {
    #[serde(flatten)]
    pub variant: Changed,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Arc<Prediction>>,
    #[serde(flatten)]
    pub judgement: VariantJudgement,
}

impl TestResult {
    pub(crate) fn new(test: &Test, cases: Vec<CaseResult>) -> TestResult {
        let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
        let (passed, failed) = (count(Verdict::Passed), count(Verdict::Failed));
        let mut filtered_by = BTreeMap::new();
        for case in &cases {
            if let Verdict::Filtered(reason) = case.verdict {
                *filtered_by.entry(reason).or_default() += 1;
            }
        }
        let flipped = cases
            .iter()
            .filter(|case| case.variants.iter().any(|variant| variant.judgement.flipped))
            .count();
        let variants = || {
            cases.iter().flat_map(|case| &case.variants).map(|variant| variant.judgement.verdict)
        };
        let failed_variants = variants().filter(|verdict| *verdict == Verdict::Failed).count();
        TestResult {
            name: test.name.clone(),
            capability: test.capability.clone(),
            kind: test.kind,
            description: test.description.clone(),
            passed,
            failed,
            filtered: filtered_by.values().sum(),
            errored: count(Verdict::Errored),
            failure_rate: metrics::rate(failed, passed + failed),
            interval: metrics::wilson(failed, passed + failed),
            flip_rate: metrics::rate(flipped, passed + failed).filter(|_| test.kind == Kind::Inv),
            variant_failure_rate: metrics::rate(
                failed_variants,
                variants().filter(|verdict| verdict.is_judged()).count(),
            ),
            filtered_by,
            gate: test.gate.clone(),
            cases,
        }
    }

    /// The cases that count towards the rate.
    pub(crate) fn judged(&self) -> usize {
        self.passed + self.failed
    }
}

impl CaseResult {
    /// What `variant` was judged against: the original or, in a group, a variant that fails it.
    pub(crate) fn counterpart(
        &self,
        variant: &VariantResult,
    ) -> (Option<&Input>, Option<&Prediction>) {
        match variant.judgement.against.and_then(|position| self.variants.get(position)) {
            Some(other) => (Some(&other.variant.input), other.prediction.as_deref()),
            None => (self.original.as_ref(), self.prediction.as_deref()),
        }
    }
}
