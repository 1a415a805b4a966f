//! Several models on one suite, and the cases on which they disagree.

use serde::Serialize;

use super::comparable::Comparable;
use super::models::{PairedTest, paired_tests};
use crate::cases::judge::Verdict;
use crate::pipeline::results::{CaseResult, FORMAT, Measure, Results};

#[derive(Debug, Serialize)]
pub(crate) struct SideBySide {
    format: u32,
    /// Whether an interruption cut the last run short, or left models with none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// One for each model, as a run of that model alone saves it.
    pub runs: Vec<Results>,
    /// For each test and evaluation that has any.
    pub disagreements: Vec<Disagreement>,
    pub paired_tests: Vec<PairedTest>,
}

/// The cases of a test, or an evaluation at its lowest k, that one model passes and another fails.
#[derive(Debug, Serialize)]
pub(crate) struct Disagreement {
    pub name: String,
    pub capability: Option<String>,
    pub measure: Measure,
    /// Each case as every run has it, in the order of the runs.
    pub cases: Vec<Vec<CaseResult>>,
}

impl SideBySide {
    /// `runs` are of one suite with the same options, and there is at least one. There were to be
    /// `wanted`.
    pub fn new(runs: Vec<Results>, wanted: usize) -> SideBySide {
        let parts: Vec<Vec<_>> =
            runs.iter().map(|run| Comparable::of_each(run, &runs[0]).collect()).collect();
        let mut disagreements = Vec::new();
        let same_source =
            |a: &Comparable, b: &Comparable| (a.name, a.capability) == (b.name, b.capability);
        for first in parts[0].chunk_by(same_source).map(|each_k| &each_k[0]) {
            let same = parts.iter().flatten().filter(|part| part.key() == first.key());
            let by_id: Vec<_> = same.map(Comparable::by_id).collect();
            let disputed = |case: &CaseResult| {
                let answers = by_id.iter().map(|cases| cases.get(&case.id).copied());
                let answers: Vec<_> = answers.collect::<Option<_>>()?;
                let some = |verdict| answers.iter().any(|case| case.verdict == verdict);
                (some(Verdict::Passed) && some(Verdict::Failed))
                    .then(|| answers.into_iter().cloned().collect())
            };
            disagreements.push(Disagreement {
                name: first.name.to_owned(),
                capability: first.capability.map(str::to_owned),
                measure: first.measure.clone(),
                cases: first.cases.iter().filter_map(disputed).collect(),
            });
        }
        disagreements.retain(|disagreement| !disagreement.cases.is_empty());
        drop(parts);
        let partial = runs.len() < wanted || runs.iter().any(|run| run.partial);
        let paired_tests = paired_tests(&runs);
        SideBySide { format: FORMAT, partial, paired_tests, runs, disagreements }
    }
}
