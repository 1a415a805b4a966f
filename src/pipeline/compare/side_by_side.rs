//! Several models on one suite, and the cases on which they disagree.

use serde::Serialize;

use super::comparable::Comparable;
use super::models::{PairedTest, paired_tests};
use crate::cases::judge::Verdict;
use crate::pipeline::results::{CaseResult, Measure, Results};

#[derive(Debug, Serialize)]
pub(crate) struct SideBySide {
    format: u32,
    /// Whether an interruption cut the last run short, or left models with none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// One for each model, as a run of that model alone saves it.
    pub runs: Vec<Results>,
    /// For each test that has any, and each evaluation at its lowest k.
    pub disagreements: Vec<Disagreement>,
    /// For the further measures of evaluations, which would count their rows again.
    #[serde(skip)]
    pub further_disagreements: Vec<Disagreement>,
    pub paired_tests: Vec<PairedTest>,
}

/// The cases of a test, or an evaluation at one k, that one model passes and another fails.
#[derive(Debug, Serialize)]
pub(crate) struct Disagreement {
    pub name: String,
    pub capability: Option<String>,
    pub measure: Measure,
    /// Each case as every run has it, in the order of the runs.
    pub cases: Vec<Vec<CaseResult>>,
}

impl SideBySide {
    /// `runs` are of one suite with the same options, and there is at least one. `lacks_some` says
    /// that further models were to follow.
    pub fn new(runs: Vec<Results>, lacks_some: bool) -> SideBySide {
        let widest =
            |run: &&Results| run.evaluations.iter().map(|it| it.top_k.len()).sum::<usize>();
        let widest = runs.iter().max_by_key(widest).expect("there is a run");
        let parts: Vec<Vec<_>> =
            runs.iter().map(|run| Comparable::of_each(run, widest).collect()).collect();
        let (mut disagreements, mut further_disagreements) = (Vec::new(), Vec::new());
        let same_source =
            |a: &Comparable, b: &Comparable| (a.name, a.capability) == (b.name, b.capability);
        for each_k in parts[0].chunk_by(same_source) {
            disagreements.extend(Disagreement::on(&each_k[0], &parts));
            further_disagreements
                .extend(each_k[1..].iter().filter_map(|part| Disagreement::on(part, &parts)));
        }
        drop(parts);
        SideBySide {
            format: runs.iter().map(|run| run.format).fold(0, u32::max),
            partial: lacks_some || runs.iter().any(|run| run.partial),
            paired_tests: paired_tests(&runs),
            runs,
            disagreements,
            further_disagreements,
        }
    }
}

impl Disagreement {
    /// If there is any. `parts` are those of each run, and `first` is one of the first run's.
    fn on(first: &Comparable, parts: &[Vec<Comparable>]) -> Option<Disagreement> {
        let same = parts.iter().map(|own| own.iter().find(|part| part.key() == first.key()));
        let by_id: Vec<_> = same.map(|part| Some(part?.by_id())).collect::<Option<_>>()?;
        let disputed = |case: &CaseResult| {
            let answers = by_id.iter().map(|cases| cases.get(&case.id).copied());
            let answers: Vec<_> = answers.collect::<Option<_>>()?;
            let some = |verdict| answers.iter().any(|case| case.verdict == verdict);
            (some(Verdict::Passed) && some(Verdict::Failed))
                .then(|| answers.into_iter().cloned().collect())
        };
        let cases: Vec<_> = first.cases.iter().filter_map(disputed).collect();
        (!cases.is_empty()).then(|| Disagreement {
            name: first.name.to_owned(),
            capability: first.capability.map(str::to_owned),
            measure: first.measure.clone(),
            cases,
        })
    }
}
