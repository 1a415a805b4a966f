//! Metamorphic relations: train again on changed data, and see whether the predictions hold.

mod bench;
mod data;
mod encoding;
mod family;
mod follow_up;
mod learner;
mod python;
mod relation;
#[cfg(test)]
mod tests;
mod ties;

use serde::Serialize;

pub(super) use self::bench::Bench;
pub(crate) use self::bench::Effort;
use self::bench::{Change, Check, FollowUpTally};
pub(super) use self::data::Problem;
pub(crate) use self::data::{DataOptions, DataSet};
pub(crate) use self::encoding::Sample;
pub(crate) use self::family::Family;
use self::follow_up::Focus;
pub(super) use self::learner::Guess;
pub(crate) use self::learner::{Builtin, Learner, Nature};
pub(crate) use self::python::{Estimator, Python};
pub(crate) use self::relation::Relation;
use crate::base::error::{Error, Result, quoted};

/// The changed predictions that are kept for each relation.
const MOST_EXAMPLES: usize = 5;

/// What `relations` finds.
#[derive(Debug, Serialize)]
pub(crate) struct RelationAudit {
    pub format: u32,
    pub learner: String,
    pub family: Family,
    pub data: Summary,
    pub seed: u64,
    pub noise: SeedNoise,
    pub relations: Vec<Finding>,
}

/// A data set, and how the learner does on it.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub name: String,
    pub labels: Vec<String>,
    /// After categories have become columns. Texts have none.
    pub attributes: Option<usize>,
    pub training_rows: usize,
    pub held_out_rows: usize,
    pub blends: usize,
    pub accuracy: f64,
}

/// What the unchanged data gives under several seeds, in questions.
#[derive(Debug, Serialize)]
pub(crate) struct SeedNoise {
    pub seeds: usize,
    /// The most on which one seed differs from all the others.
    pub between_seeds: usize,
    pub ties: usize,
    pub settled: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub id: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
    pub necessary: bool,
    pub necessary_for: Vec<Family>,
    pub verdict: RelationVerdict,
    /// Why it does not apply, or is not necessary here, or what the learner failed with.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub tally: FollowUpTally,
    pub examples: Vec<ChangedExample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RelationVerdict {
    Kept,
    /// Predictions changed, but no more than seeds change them.
    WithinNoise,
    /// Broken, as this family of learners may.
    Expected,
    /// Broken, though it is necessary.
    Violated,
    NotApplicable,
    /// Too few questions were settled to tell a break from noise.
    NotJudged,
    Errored,
}

#[derive(Debug, Serialize)]
pub(crate) struct ChangedExample {
    /// The line of its row, or the two that it blends.
    pub lines: Vec<usize>,
    pub input: Sample,
    pub before: String,
    /// A new class has the name of the one that it was made from, and a star.
    pub after: String,
}

/// Tries each relation of `effort`. `tell` hears how many stages are done, and of how many.
pub(crate) fn audit(
    name: &str,
    learner: &mut dyn Learner,
    nature: Nature,
    data: &DataSet,
    effort: &Effort,
    tell: &dyn Fn(usize, usize),
) -> Result<RelationAudit> {
    if nature.family.is_none() {
        return Err(Error::input(format!("cannot tell which relations `{name}` has to keep"))
            .with_help(format!(
                "say what kind of learner it is with `--family`: {}. `checklist relations --help` describes them",
                quoted(Family::ALL[1..].iter().map(|family| family.name()))
            )));
    }
    let stages = effort.relations.len();
    tell(0, stages);
    let bench = Bench::new(learner, nature, data, effort)?;
    let mut relations = Vec::new();
    for &relation in &effort.relations {
        relations.push(finding(relation, bench.check(learner, relation, false)?, &bench, data));
        tell(relations.len(), stages);
    }
    let noise = SeedNoise {
        seeds: effort.seeds,
        between_seeds: bench.noise(Focus::All),
        ties: bench.ties(),
        settled: bench.settled(Focus::All).len(),
    };
    Ok(RelationAudit {
        format: 1,
        learner: name.to_owned(),
        family: bench.family(),
        data: Summary::of(data, bench.accuracy()),
        seed: effort.seed,
        noise,
        relations,
    })
}

impl RelationAudit {
    /// The necessary relations with this verdict.
    pub fn necessary(&self, verdict: RelationVerdict) -> Vec<&Finding> {
        self.relations.iter().filter(|it| it.necessary && it.verdict == verdict).collect()
    }

    /// Whether no necessary relation was judged, so that the learner could not have failed.
    pub fn judged_nothing(&self) -> bool {
        self.relations.iter().all(|it| !it.necessary || it.verdict == RelationVerdict::NotJudged)
    }
}

impl Summary {
    pub(super) fn of(data: &DataSet, accuracy: f64) -> Summary {
        Summary {
            name: data.name.clone(),
            labels: data.labels.clone(),
            attributes: (!data.is_text()).then(|| data.task.width()),
            training_rows: data.task.train.len(),
            held_out_rows: data.truth.len(),
            blends: data.task.test.len() - data.truth.len(),
            accuracy,
        }
    }
}

fn finding(relation: Relation, check: Check, bench: &Bench<'_>, data: &DataSet) -> Finding {
    let necessary = bench.is_necessary(relation) && check.obstacle.is_none();
    let verdict = match check.tally {
        _ if check.obstacle.is_some() => RelationVerdict::NotApplicable,
        _ if check.is_broken() && necessary => RelationVerdict::Violated,
        _ if check.is_broken() => RelationVerdict::Expected,
        _ if check.error.is_some() => RelationVerdict::Errored,
        FollowUpTally { judged: 0, .. } => RelationVerdict::NotJudged,
        FollowUpTally { changed: 0, .. } => RelationVerdict::Kept,
        _ => RelationVerdict::WithinNoise,
    };
    let name = |class: usize| match class.checked_sub(data.labels.len()) {
        Some(parent) => format!("{}*", data.labels[parent]),
        None => data.labels[class].clone(),
    };
    let example = |&Change { row, from, to }: &Change| ChangedExample {
        lines: data.lines[row].clone(),
        input: data.task.test[row].clone(),
        before: name(from),
        after: name(to),
    };
    let excuse = check.obstacle.or_else(|| bench.family().exemption(relation, &data.task));
    let is_text = data.is_text();
    Finding {
        id: relation.id(),
        name: relation.name(),
        meaning: relation.meaning(is_text),
        necessary,
        necessary_for: Family::ALL.into_iter().filter(|it| it.needs(relation, is_text)).collect(),
        verdict,
        reason: check.error.or(excuse.map(str::to_owned)),
        tally: check.tally,
        examples: check.changes.iter().take(MOST_EXAMPLES).map(example).collect(),
    }
}
