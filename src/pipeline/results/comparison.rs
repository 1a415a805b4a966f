//! How a run differs from a baseline, case by case. It can be drawn without the baseline's file.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Measure, ModelSummary, RunOptions, SuiteSummary};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub baseline: Baseline,
    /// The further ones, if several were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_baselines: Vec<Baseline>,
    /// The highest adjusted p-value that counts as a change.
    pub alpha: f64,
    pub allow_unpaired: bool,
    /// What differs between the runs beside the model, in whole sentences.
    pub notes: Vec<String>,
    /// The titles of the gates that both runs miss.
    pub missed_in_both: Vec<String>,
    /// In the order of this run, then those that only the baseline has.
    pub tests: Vec<Change>,
    /// Likewise, with one for each k.
    pub evaluations: Vec<Change>,
    /// Each capability that has several tests, and then the whole suite.
    #[serde(default)]
    pub pools: Vec<Pool>,
    /// Why finding no regression would mean nothing. It fails a build.
    #[serde(default)]
    pub inconclusive: Option<Inconclusive>,
}

/// Several tests as one, each with the same weight. Those that are `known` are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pool {
    /// The whole suite has none.
    pub capability: Option<String>,
    pub tests: Vec<String>,
    pub status: Status,
    /// The mean of its tests' failure rates.
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub p_value: Option<f64>,
    pub p_adjusted: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Inconclusive {
    /// No case is judged both in this run and in a baseline.
    NothingPaired,
    /// Over half of a baseline's tests and evaluations cannot be paired.
    MostUnpaired,
    /// There would be no regression even if every paired case failed now.
    TooFewCases,
}

/// Why a rise that McNemar's test by case would call a regression is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Noise {
    /// Too few templates, fillers or rows carry it.
    Clustered,
    /// The baselines differ too much among themselves.
    Retraining,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub suite: SuiteSummary,
    pub model: ModelSummary,
    pub seed: u64,
    pub options: RunOptions,
    /// If its model ran as a part of this run: why it gave no valid answer, and how often.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub errors: IndexMap<String, usize>,
}

/// One test, or one top-k of an evaluation, in both runs. A wrongly labelled row is a failing case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub name: String,
    /// An evaluation has none.
    pub capability: Option<String>,
    pub measure: Measure,
    pub status: Status,
    /// Why too few of its cases are paired for the status to speak for it.
    pub unpaired: Option<Unpaired>,
    /// Whether it has other cases than before, for no reason of seed or sample.
    pub edited: bool,
    /// Whether either run gives it a limit or `strict`.
    pub gated: bool,
    pub strict: bool,
    pub known: Option<String>,
    /// The cases that both runs judged. The rates and the statistics rest on these alone.
    pub paired: usize,
    pub newly_failing: usize,
    pub newly_passing: usize,
    /// Judged in the baseline, and not now.
    pub newly_filtered: usize,
    pub newly_errored: usize,
    /// Judged now, and not in the baseline.
    pub newly_judged: usize,
    /// Cases that only this run has.
    pub added: usize,
    /// Cases that only the baseline has.
    pub removed: usize,
    /// The measure: a failure rate, or for an evaluation an accuracy.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// `after − before`, and its 95% interval.
    pub change: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// Of the one-sided test that it got worse, before and after Holm's correction.
    pub p_value: Option<f64>,
    pub p_adjusted: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    /// With several baselines, the lowest and the highest `before` among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<[f64; 2]>,
    /// Each case that is newly failing, passing, filtered or errored, in this run's order.
    pub cases: Vec<ChangedCase>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// No case is paired.
    #[default]
    NotCompared,
    /// Any change is within noise.
    Steady,
    Regressed,
    Improved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unpaired {
    /// The baseline lacks it.
    Added,
    Removed,
    /// Most of its cases are new or gone.
    Edited,
    /// The same, because the runs have other seeds or are other shards.
    Resampled,
    /// Most of the cases that the baseline judged are now filtered or errored.
    NoLongerJudged,
    /// The baseline judged none of the cases that are judged now.
    NotJudgedBefore,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChangedCase {
    pub shift: Shift,
    pub before: CaseResult,
    pub after: CaseResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shift {
    #[serde(rename = "newly_failing")]
    Failing,
    #[serde(rename = "newly_passing")]
    Passing,
    #[serde(rename = "newly_filtered")]
    Filtered,
    #[serde(rename = "newly_errored")]
    Errored,
}

impl Comparison {
    /// The tests, then the evaluations.
    pub fn changes(&self) -> impl Iterator<Item = &Change> + Clone {
        self.tests.iter().chain(&self.evaluations)
    }

    /// The pools that got worse, but for those in which a test or a smaller pool says so already.
    pub fn pooled_regressions(&self) -> impl Iterator<Item = &Pool> + Clone {
        let regressed = self.pools.iter().filter(|pool| pool.status == Status::Regressed);
        regressed.clone().filter(move |pool| {
            let holds = |name: &String| pool.tests.contains(name);
            let is_inside = |other: &Pool| {
                other.tests.len() < pool.tests.len() && other.tests.iter().all(holds)
            };
            !self.tests.iter().any(|test| test.is_regression() && holds(&test.name))
                && !regressed.clone().any(is_inside)
        })
    }

    pub fn regressions(&self) -> usize {
        self.changes().filter(|change| change.is_regression()).count()
            + self.pooled_regressions().count()
    }

    /// Whether `change` fails a build: it regressed, or had to be paired and could not be.
    pub fn is_failed_by(&self, change: &Change) -> bool {
        change.is_regression() || (change.is_unchecked() && !self.allow_unpaired)
    }

    /// The cases and rows that errored only in this run. A row counts once, not for each k.
    pub fn newly_errored(&self) -> usize {
        let evaluations = self.evaluations.chunk_by(|a, b| a.name == b.name).map(|each| &each[0]);
        self.tests.iter().chain(evaluations).map(|change| change.newly_errored).sum()
    }

    pub fn fails(&self) -> bool {
        self.inconclusive.is_some()
            || self.regressions() > 0
            || self.changes().any(|change| self.is_failed_by(change))
    }
}

impl Pool {
    pub fn title(&self) -> String {
        format!("{} as a whole", self.capability.as_deref().unwrap_or("The suite"))
    }
}

impl Change {
    /// Its name, with the k of an evaluation.
    pub fn title(&self) -> String {
        self.measure.title(&self.name)
    }

    /// Whether it got worse, and is no stretch goal.
    pub fn is_regression(&self) -> bool {
        self.status == Status::Regressed && self.known.is_none()
    }

    /// Whether a regression in it could go unseen, though it is gated or the model is the cause.
    pub fn is_unchecked(&self) -> bool {
        let has_escaped = self.unpaired == Some(Unpaired::NoLongerJudged)
            && self.newly_filtered >= super::gate::ENOUGH_CASES;
        (self.gated || has_escaped) && self.unpaired.is_some() && self.known.is_none()
    }

    pub fn cases_that_are(&self, shift: Shift) -> impl Iterator<Item = &ChangedCase> {
        self.cases.iter().filter(move |case| case.shift == shift)
    }
}
