//! One learner on one data set: its predictions under several seeds, and then each relation.
//!
//! A question is *settled* if every seed gives it the same label and none finds a tie. Only those
//! are judged. A follow-up breaks a relation if it changes more of them than a seed alone
//! does, and changes those same ones under every seed. Either rule alone would raise false alarms:
//! seeds may agree by chance, and among many close questions a few flip every time.

use std::cmp::Reverse;

use serde::Serialize;

use super::data::{DataSet, Problem};
use super::encoding::Sample;
use super::follow_up::{Focus, FollowUp};
use super::learner::{Guess, Learner, Nature};
use super::ties::Ties;
use super::{Family, Relation};
use crate::base::error::{ErrorKind, Result};
use crate::base::metrics;
use crate::base::random::Key;
use crate::base::sorting::{Rank, Ranked};

/// The share by which a question is moved, to show whether it lies on a threshold. It is well
/// above the rounding of 32-bit floats, in which scikit-learn's trees compute.
const NUDGE: f64 = 1e-5;

/// How hard the relations are tried.
#[derive(Clone, Debug)]
pub(crate) struct Effort {
    pub relations: Vec<Relation>,
    /// At least 2.
    pub seeds: usize,
    /// The most follow-ups of each relation.
    pub trials: usize,
    pub seed: u64,
}

/// What came of a relation, whether or not it is necessary.
#[derive(Clone, Debug, Default)]
pub(crate) struct Check {
    pub tally: FollowUpTally,
    /// The changes of the first follow-up that broke the relation, if one did.
    pub changes: Vec<Change>,
    pub obstacle: Option<&'static str>,
    /// What the learner failed with on a follow-up.
    pub error: Option<String>,
}

/// Counts over all the follow-ups of a relation, under the first seed.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct FollowUpTally {
    pub follow_ups: usize,
    pub judged: usize,
    pub changed: usize,
    /// Changed to a label that ties with the expected one, and so not judged.
    pub tied: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub row: usize,
    pub from: usize,
    /// As in [`FollowUp::classes`].
    pub to: usize,
}

impl Check {
    pub fn is_broken(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn is_kept(&self) -> bool {
        self.tally.judged > 0 && !self.is_broken() && self.error.is_none()
    }
}

pub(crate) struct Bench<'a> {
    data: &'a DataSet,
    effort: &'a Effort,
    family: Family,
    ties: Ties,
    /// For each seed, a guess for each question.
    runs: Vec<Vec<Guess>>,
    is_tied: Vec<bool>,
}

impl<'a> Bench<'a> {
    /// Trains under each seed. No relation is necessary for a learner of no known family.
    pub fn new(
        learner: &mut dyn Learner,
        nature: Nature,
        data: &'a DataSet,
        effort: &'a Effort,
    ) -> Result<Bench<'a>> {
        let family = nature.family.unwrap_or(Family::None);
        let ties = match (family, nature.neighbours) {
            _ if data.is_text() => Ties::Loose,
            (Family::NearestNeighbour, _) => Ties::Neighbours(1),
            (Family::Neighbours, Some(count)) => Ties::Neighbours(count),
            (Family::GaussianBayes, _) => Ties::Exact,
            _ => Ties::Loose,
        };
        let mut bench = Bench { data, effort, family, ties, runs: Vec::new(), is_tied: Vec::new() };
        let runs = (0..effort.seeds).map(|run| bench.learn(learner, &data.task, run));
        bench.runs = runs.collect::<Result<_>>()?;
        let is_tied =
            |row: usize| bench.runs.iter().any(|run| ties.hold(&data.task, row, &run[row], None));
        bench.is_tied = (0..data.task.test.len()).map(is_tied).collect();
        Ok(bench)
    }

    /// A later run has another seed. Unless a formula gives the answers, it also has the rows in
    /// another order and the questions nudged, so that rounding shows as noise too.
    fn learn(&self, learner: &mut dyn Learner, task: &Problem, run: usize) -> Result<Vec<Guess>> {
        let seed = self.effort.seed.wrapping_add(run as u64);
        if run == 0 || self.ties != Ties::Loose {
            return learner.learn(task, seed);
        }
        let mut task = task.clone();
        Key::seeded(seed).text("order").stream().shuffle(&mut task.train);
        // Two runs in turn nudge opposite ways. Whole numbers may be codes, and stay.
        let mut signs = Key::seeded(self.effort.seed).number(run.div_ceil(2) as u64).stream();
        for column in 0..task.width() {
            let nudge = if (signs.below(2) + run).is_multiple_of(2) { NUDGE } else { -NUDGE };
            if task.column(column).any(|value| value.fract() != 0.0) {
                for sample in &mut task.test {
                    if let Sample::Numbers(numbers) = sample {
                        numbers[column] *= 1.0 + nudge;
                    }
                }
            }
        }
        learner.learn(&task, seed)
    }

    pub fn family(&self) -> Family {
        self.family
    }

    pub fn is_necessary(&self, relation: Relation) -> bool {
        self.family.needs(relation, self.data.is_text())
            && self.family.exemption(relation, &self.data.task).is_none()
    }

    /// The labels of the held-out rows, seed after seed.
    pub fn predictions(&self) -> Vec<usize> {
        let held_out = self.runs.iter().flat_map(|run| &run[..self.data.truth.len()]);
        held_out.map(|guess| guess.label).collect()
    }

    /// On the held-out rows, as the mean of the seeds.
    pub fn accuracy(&self) -> f64 {
        let pairs = self.predictions().into_iter().zip(self.data.truth.iter().cycle());
        metrics::mean(pairs.map(|(label, truth)| f64::from(label == *truth))).unwrap_or_default()
    }

    pub(super) fn ties(&self) -> usize {
        self.is_tied.iter().filter(|&&is_tied| is_tied).count()
    }

    fn label(&self, row: usize) -> usize {
        self.runs[0][row].label
    }

    /// The questions in `focus` that are no ties.
    fn rows(&self, focus: Focus) -> impl Iterator<Item = usize> + Clone {
        let is_in_focus = move |&row: &usize| match focus {
            Focus::All => true,
            Focus::Class(class) => self.label(row) == class,
            Focus::Row(only, _) => row == only,
        };
        (0..self.is_tied.len()).filter(|&row| !self.is_tied[row]).filter(is_in_focus)
    }

    pub(super) fn settled(&self, focus: Focus) -> Vec<usize> {
        let agrees = |&row: &usize| self.runs.iter().all(|run| run[row].label == self.label(row));
        self.rows(focus).filter(agrees).collect()
    }

    /// The most questions that one seed changes, of those that the other seeds would settle. That
    /// is what a follow-up is measured by, with nothing changed but the seed.
    pub(super) fn noise(&self, focus: Focus) -> usize {
        let changed_by = |own: usize| {
            let is_alone = |&row: &usize| {
                let mut others = (0..self.runs.len()).filter(|&run| run != own);
                let theirs = self.runs[usize::from(own == 0)][row].label;
                self.runs[own][row].label != theirs
                    && others.all(|run| self.runs[run][row].label == theirs)
            };
            self.rows(focus).filter(is_alone).count()
        };
        (0..self.runs.len()).map(changed_by).max().unwrap_or(0)
    }

    /// What each follow-up is about: the largest classes first, or the closest calls.
    fn focuses(&self, relation: Relation) -> Vec<Focus> {
        let task = &self.data.task;
        let focuses = match relation {
            Relation::Affine
            | Relation::PermutedLabels
            | Relation::PermutedAttributes
            | Relation::Uninformative => vec![Focus::All],
            Relation::Reprediction => {
                let lead = |row: usize| {
                    let Guess { label, scores } = &self.runs[0][row];
                    let others = scores.iter().enumerate().filter(|(other, _)| other != label);
                    others.map(|(_, score)| scores[*label] - score).fold(f64::MAX, f64::min)
                };
                let mut rows = self.settled(Focus::All);
                rows.rank_by(|&a, &b| lead(a).total_cmp(&lead(b)));
                rows.into_iter().map(|row| Focus::Row(row, self.label(row))).collect()
            }
            _ => {
                let size = |class| task.train.iter().filter(|(_, label)| *label == class).count();
                let classes = (0..task.classes()).ranked_by_key(|&class| Reverse(size(class)));
                classes.map(Focus::Class).collect()
            }
        };
        let most = if relation.varies(task) { usize::MAX } else { focuses.len() };
        focuses.into_iter().cycle().take(most.min(self.effort.trials)).collect()
    }

    /// Tries `relation`. With `stops_early`, only until it is broken. Fails only if interrupted.
    pub fn check(
        &self,
        learner: &mut dyn Learner,
        relation: Relation,
        stops_early: bool,
    ) -> Result<Check> {
        let mut check = Check { obstacle: relation.obstacle(&self.data.task), ..Check::default() };
        let focuses = if check.obstacle.is_none() { self.focuses(relation) } else { Vec::new() };
        for (trial, focus) in (0..).zip(focuses) {
            let key = Key::seeded(self.effort.seed).text(relation.id()).number(trial);
            match self.try_once(learner, relation, focus, &key, &mut check) {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(error) => check.error = Some(error.message().to_owned()),
                Ok(()) => {}
            }
            if check.error.is_some() || (stops_early && check.is_broken()) {
                break;
            }
        }
        Ok(check)
    }

    fn try_once(
        &self,
        learner: &mut dyn Learner,
        relation: Relation,
        focus: Focus,
        key: &Key,
        check: &mut Check,
    ) -> Result<()> {
        let (rows, noise) = (self.settled(focus), self.noise(focus));
        // Even a change of half of these questions would be "within noise".
        if rows.len() <= 2 * noise {
            return Ok(());
        }
        let (source, scales_alike) = (&self.data.task, self.family.scales_alike());
        let FollowUp { task, classes } =
            relation.follow_up(source, focus, scales_alike, &mut key.stream());
        let is_changed = |row: usize, run: &[Guess]| classes[run[row].label] != self.label(row);
        let is_tie = |row: usize, run: &[Guess]| {
            let expected = classes.iter().position(|&class| class == self.label(row));
            self.ties.hold(&task, row, &run[row], expected)
        };

        let first = self.learn(learner, &task, 0)?;
        let changed = rows.iter().copied().filter(|&row| is_changed(row, &first));
        let (tied, mut changed): (Vec<_>, Vec<_>) = changed.partition(|&row| is_tie(row, &first));
        check.tally.follow_ups += 1;
        check.tally.judged += rows.len() - tied.len();
        check.tally.changed += changed.len();
        check.tally.tied += tied.len();
        if check.is_broken() {
            return Ok(());
        }
        for run in 1..self.effort.seeds {
            if changed.len() > noise {
                let again = self.learn(learner, &task, run)?;
                changed.retain(|&row| is_changed(row, &again) && !is_tie(row, &again));
            }
        }
        if changed.len() > noise {
            let change =
                |row: usize| Change { row, from: self.label(row), to: classes[first[row].label] };
            check.changes = changed.into_iter().map(change).collect();
        }
        Ok(())
    }
}
