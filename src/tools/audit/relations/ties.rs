//! Questions with more than one right answer, on which a learner is free to change its mind.

use super::data::Problem;
use super::learner::Guess;

/// How near two scores are in a tie, where they come from a formula.
const ROUNDING: f64 = 1e-9;
/// The same where they come from an optimiser. libsvm stops within this of its optimum.
const CONVERGENCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ties {
    /// Distances decide among this many neighbours. They are measured here, not by the learner.
    Neighbours(usize),
    /// A formula gives the scores.
    Exact,
    /// A search, which may be random, gives them.
    Loose,
}

impl Ties {
    /// Whether the label of `guess` could as well have been another or, if it is given, `rival`.
    pub fn hold(self, task: &Problem, row: usize, guess: &Guess, rival: Option<usize>) -> bool {
        let width = match self {
            Ties::Neighbours(count) if among_neighbours(task, row, count) => return true,
            Ties::Neighbours(_) | Ties::Exact => ROUNDING,
            Ties::Loose => CONVERGENCE,
        };
        let top = guess.scores.iter().copied().fold(f64::MIN, f64::max);
        let leads = |label: usize| guess.scores.get(label).is_some_and(|it| top - it <= width);
        let mut rivals = (0..guess.scores.len()).filter(|&label| label != guess.label);
        leads(guess.label) && rival.map_or_else(|| rivals.any(leads), leads)
    }
}

/// Rows of two classes compete for the last of the `count` places, or the vote is even.
fn among_neighbours(task: &Problem, row: usize, count: usize) -> bool {
    let question = task.test[row].numbers();
    let squared = |other: &[f64]| question.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
    let mut near: Vec<(f64, usize)> =
        task.train.iter().map(|(sample, label)| (squared(sample.numbers()), *label)).collect();
    let count = count.clamp(1, near.len());
    let last = near.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0)).1.0;
    // A learner may expand the square, and then its error grows with the length of the vectors.
    let width = ROUNDING * last + 1e-13 * question.iter().map(|it| it * it).sum::<f64>();
    let is_level = |(distance, _): &&(f64, usize)| (distance - last).abs() <= width;
    let (inside, outside) = near.split_at(count);
    let is_contested = outside.iter().any(|it| is_level(&it))
        && near.iter().filter(is_level).any(|(_, label)| *label != inside[count - 1].1);

    let mut votes = vec![0_usize; task.classes()];
    inside.iter().for_each(|(_, label)| votes[*label] += 1);
    let most = votes.iter().max();
    is_contested || votes.iter().filter(|&it| Some(it) == most).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::audit::relations::Sample;

    #[test]
    fn neighbours_tie_at_the_last_place_or_in_the_vote() {
        let point = |x: f64| Sample::Numbers(vec![x]);
        let train = [(0.1, 0), (0.3, 1), (0.7, 1), (2.0, 0)].map(|(x, it)| (point(x), it)).into();
        let task = Problem { train, test: [0.2, 0.5, 0.12].map(point).into() };
        for (why, row, count, expected) in [
            ("halfway between two classes, but for rounding", 0, 1, true),
            ("halfway between two rows of one class", 1, 1, false),
            ("both of the equally near rows vote", 0, 3, false),
            ("one vote each", 2, 2, true),
            ("plainly nearest", 2, 1, false),
        ] {
            assert_eq!(among_neighbours(&task, row, count), expected, "{why}");
        }
    }

    #[test]
    fn only_the_leading_scores_can_tie() {
        let holds = |label, rival| {
            let guess = Guess { label, scores: vec![0.4, 0.4002, 0.0999, 0.0999] };
            [Ties::Exact, Ties::Loose].map(|ties| ties.hold(&Problem::default(), 0, &guess, rival))
        };
        assert_eq!(holds(1, None), [false, true]);
        assert_eq!([holds(1, Some(2)), holds(2, None)], [[false; 2]; 2]);
    }
}
