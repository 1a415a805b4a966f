//! What `mutate` found, in the shape of its JSON.

use indexmap::IndexMap;
use serde::Serialize;

use super::cover;
use crate::base::metrics;
use crate::base::text::Input;
use crate::cases::judge::Classification;
use crate::pipeline::results::{ModelSummary, SuiteSummary};

#[derive(Debug, Serialize)]
pub(crate) struct Mutation {
    pub format: u32,
    pub suite: SuiteSummary,
    pub model: ModelSummary,
    pub seed: u64,
    pub alpha: f64,
    /// Among how many α is divided: the tests that judge a case, and the evaluations at each k.
    pub tests: usize,
    /// The newly failing cases that a kill takes in one test, if none newly passes.
    pub fewest_failures: usize,
    pub score: Score,
    /// That of a suite with nothing but the evaluations' top-1, if there are any.
    pub accuracy_alone: Option<Score>,
    /// How many mutants are, if there are data sets or slices to compare.
    pub dangerous: Option<usize>,
    pub mutants: Vec<Fate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<Matrix>,
    /// Why the original gave no valid answer, each cause with its cases. They are left out.
    pub errors: IndexMap<String, usize>,
}

/// Of the mutants that answer, and answer otherwise than the original.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Score {
    pub killed: usize,
    pub of: usize,
    pub share: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Family {
    /// The unchanged model.
    #[default]
    Control,
    Pipeline,
    Engine,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Killed,
    /// It gave no valid answer where the original gave one.
    Crashed,
    Survived,
    /// No prediction changed.
    #[default]
    Silent,
}

/// What became of one mutant.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Fate {
    pub name: String,
    pub outcome: Outcome,
    pub family: Family,
    /// The first test that was found to kill it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub killed_by: Option<String>,
    pub killed_by_accuracy: bool,
    pub dangerous: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrecks: Option<Wreck>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// For a survivor, the test that came nearest to killing it, on the cases that were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The distinct inputs that it was asked.
    pub inputs: usize,
    /// Whether the cases that it was not asked could not have changed its outcome.
    pub exhaustive: bool,
    /// Its column of the matrix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Cell>,
}

/// An input that tells a mutant from the original.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Witness {
    pub input: Input,
    /// If not, it is one of the probes.
    pub in_suite: bool,
    pub original: Classification,
    pub mutant: Classification,
}

/// The one data set or slice on which a dangerous mutant does harm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Wreck {
    pub evaluation: String,
    /// `COLUMN=VALUE`.
    pub slice: Option<String>,
    pub rows: usize,
    pub before: f64,
    pub after: f64,
}

/// What one mutant does to one test.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cell {
    pub name: String,
    pub newly_failing: usize,
    pub newly_passing: usize,
    pub kills: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Matrix {
    pub tests: Vec<String>,
    /// The fewest tests that kill every mutant that the suite kills.
    pub smallest: Vec<String>,
    /// Whether the search ran to its end, so that no smaller set exists.
    pub proven: bool,
}

impl Fate {
    /// A crash is no merit of the suite's, and nothing is known that could kill a silent mutant.
    pub fn is_scored(&self) -> bool {
        self.family != Family::Control
            && matches!(self.outcome, Outcome::Killed | Outcome::Survived)
    }
}

impl Score {
    pub(super) fn of(mutants: &[Fate], is_killed: impl Fn(&Fate) -> bool) -> Score {
        let scored = || mutants.iter().filter(|fate| fate.is_scored());
        let (killed, of) = (scored().filter(|fate| is_killed(fate)).count(), scored().count());
        Score { killed, of, share: metrics::rate(killed, of) }
    }
}

impl Matrix {
    pub(super) fn of(tests: Vec<String>, mutants: &[Fate]) -> Matrix {
        let killed = mutants.iter().filter(|it| it.is_scored() && it.outcome == Outcome::Killed);
        let killers = |fate: &Fate| (0..tests.len()).filter(|&it| fate.tests[it].kills).collect();
        let (smallest, proven) = cover::smallest(&killed.map(killers).collect::<Vec<_>>());
        let smallest = smallest.into_iter().map(|test| tests[test].clone()).collect();
        Matrix { tests, smallest, proven }
    }
}

impl Family {
    pub fn name(self) -> &'static str {
        ["control", "pipeline", "engine"][self as usize]
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["killed", "crashed", "survived", "silent"][self as usize]
    }
}
