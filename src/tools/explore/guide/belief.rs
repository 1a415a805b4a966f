//! What one text's own trials say about the effect of each of its steps: Bayesian linear
//! regression, solved over the trials, of which there are far fewer than steps.

use crate::base::sorting::Rank;
use crate::tools::explore::step::Step;
use crate::tools::explore::subject::{Chain, Subject};

/// The cost grows with the cube of the trials, so only the deepest and the latest are used.
const DEEPEST: usize = 16;
const LATEST: usize = 24;
/// The correlation of two steps in one place: two slips in one word do much the same. A typo and a
/// look-alike letter in one word of a tweet gave 0.73 for DistilBERT SST-2.
const ALIKE: f64 = 0.7;
/// How much a chain varies beyond the sum of its steps, as a share of their variance.
const UNEXPLAINED: f64 = 0.15;

/// A chain, and how far it moved the margin.
pub(super) struct Trial {
    pub chain: Chain,
    pub moved: f64,
}

/// How a step moves the margin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub mean: f64,
    pub deviation: f64,
}

/// `priors`, which has an entry for each step, corrected by `trials`.
pub(super) fn effects(subject: &Subject, priors: Vec<Effect>, trials: &[Trial]) -> Vec<Effect> {
    let (earlier, latest) = trials.split_at(trials.len().saturating_sub(LATEST));
    let mut trials: Vec<_> = earlier.iter().collect();
    trials.rank_by(|a, b| a.moved.total_cmp(&b.moved));
    trials.truncate(DEEPEST);
    trials.extend(latest);

    let places: Vec<_> = subject.steps.iter().map(place).collect();
    let with_chain = |step: usize, chain: &[usize]| -> f64 {
        let alike = chain.iter().filter(|&&other| places[other] == places[step]);
        let share =
            |&other: &usize| priors[other].deviation * if other == step { 1.0 } else { ALIKE };
        priors[step].deviation * alike.map(share).sum::<f64>()
    };
    // The rows of the Cholesky factor of the trials' covariance.
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for (position, trial) in trials.iter().enumerate() {
        let with =
            |other: &&Trial| trial.chain.iter().map(|&it| with_chain(it, &other.chain)).sum();
        let mut row = solved(&factor, trials[..position].iter().map(with));
        let own: f64 = with(trial);
        row.push((own * (1.0 + UNEXPLAINED) - dot(&row, &row)).max(1e-12).sqrt());
        factor.push(row);
    }
    let surprise =
        |trial: &&Trial| trial.moved - trial.chain.iter().map(|&it| priors[it].mean).sum::<f64>();
    let surprises = solved(&factor, trials.iter().map(surprise));

    let corrected = |(step, prior): (usize, &Effect)| {
        let covariances: Vec<_> = trials.iter().map(|it| with_chain(step, &it.chain)).collect();
        if covariances.iter().all(|covariance| *covariance == 0.0) {
            return *prior;
        }
        let weights = solved(&factor, covariances.into_iter());
        Effect {
            mean: prior.mean + dot(&weights, &surprises),
            deviation: (prior.deviation.powi(2) - dot(&weights, &weights)).max(0.0).sqrt(),
        }
    };
    priors.iter().enumerate().map(corrected).collect()
}

/// What steps share if they change the same words, or if one test adds their text in one place.
fn place(step: &Step) -> (usize, usize, usize, Option<usize>) {
    let (first, last) = (&step.changes[0], &step.changes[step.changes.len() - 1]);
    let by_test = first.bytes.is_empty() || first.recases;
    (first.field, first.bytes.start, last.bytes.end, by_test.then_some(step.test))
}

/// The x for which `lower` · x = `values`.
fn solved(lower: &[Vec<f64>], values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut x = Vec::with_capacity(lower.len() + 1);
    for (row, value) in lower.iter().zip(values) {
        x.push((value - dot(row, &x)) / row[x.len()]);
    }
    x
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
