//! The result of one test, and of each of its cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::{Changed, Id, Origin};
use crate::judge::{Expectation, Finding, Prediction, Reason, VariantJudgement, Verdict};
use crate::metrics;
use crate::suite::{Gate, Kind, Test};
use crate::text::{Input, counted, grouped};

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
    /// `failed / (passed + failed)`, unless there are none of either, or more cases are noisy.
    pub failure_rate: Option<f64>,
    /// The 95% Wilson interval of the failure rate.
    pub interval: Option<[f64; 2]>,
    /// Why a test that is over half noisy has no rate. What passed and failed in it is luck.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unrated: Option<String>,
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
    /// In a generation suite; that of the variant which decides the case, if it has variants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Box<Finding>>,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Box<Finding>>,
}

impl TestResult {
    pub(crate) fn new(test: &Test, cases: Vec<CaseResult>) -> TestResult {
        let mut result = TestResult {
            name: test.name.clone(),
            capability: test.capability.clone(),
            kind: test.kind,
            description: test.description.clone(),
            passed: 0,
            failed: 0,
            filtered: 0,
            errored: 0,
            failure_rate: None,
            interval: None,
            unrated: None,
            flip_rate: None,
            variant_failure_rate: None,
            filtered_by: BTreeMap::new(),
            gate: test.gate.clone(),
            cases,
        };
        result.recount();
        result
    }

    /// Takes every count and rate from the cases.
    pub(crate) fn recount(&mut self) {
        let cases = &self.cases;
        let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
        (self.passed, self.failed) = (count(Verdict::Passed), count(Verdict::Failed));
        self.errored = count(Verdict::Errored);
        self.filtered_by.clear();
        for case in cases {
            if let Verdict::Filtered(reason) = case.verdict {
                *self.filtered_by.entry(reason).or_default() += 1;
            }
        }
        self.filtered = self.filtered_by.values().sum();

        let (noisy, judged) = (count(Verdict::Filtered(Reason::Noisy)), self.judged());
        self.unrated = (noisy > judged).then(|| {
            format!(
                "too noisy for a rate: in {} of {}, the answers to one input vary from repeat to repeat",
                grouped(noisy as u64),
                counted(noisy + judged, "case")
            )
        });
        let is_rated = self.unrated.is_none();
        let rate = |part, whole| metrics::rate(part, whole).filter(|_| is_rated);
        let flipped = cases
            .iter()
            .filter(|case| case.variants.iter().any(|variant| variant.judgement.flipped))
            .count();
        let can_flip =
            self.kind == Kind::Inv && cases.first().is_some_and(|case| case.expect.is_of_labels());
        let variants = || {
            cases.iter().flat_map(|case| &case.variants).map(|variant| variant.judgement.verdict)
        };
        self.failure_rate = rate(self.failed, judged);
        self.interval = metrics::wilson(self.failed, judged).filter(|_| is_rated);
        self.flip_rate = rate(flipped, judged).filter(|_| can_flip);
        self.variant_failure_rate = rate(
            variants().filter(|verdict| *verdict == Verdict::Failed).count(),
            variants().filter(|verdict| verdict.is_judged()).count(),
        );
    }

    /// The cases that failed, unless noise leaves the test no rate and so makes them luck.
    pub(crate) fn failures(&self) -> usize {
        if self.unrated.is_some() { 0 } else { self.failed }
    }

    /// The cases that count towards the rate.
    pub(crate) fn judged(&self) -> usize {
        self.passed + self.failed
    }
}

impl CaseResult {
    /// Whether its verdict lies so near a threshold that a person should read it.
    pub(crate) fn is_borderline(&self) -> bool {
        self.verdict.is_judged() && self.finding.as_ref().is_some_and(|finding| finding.borderline)
    }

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
