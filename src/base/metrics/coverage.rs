//! Accuracy against coverage: the model assigns the rows on which its confidence reaches a
//! threshold, and leaves the rest to a person.

use serde::{Deserialize, Serialize};

use super::{rate, wilson};
use crate::base::sorting::Rank;

/// A threshold is picked on all the folds but one, and tried on that one.
const FOLDS: u64 = 5;
/// The curve has a point for each such part of the rows.
const CURVE_POINTS: usize = 20;

/// A row, as a threshold sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub confidence: f64,
    pub is_right: bool,
    /// Deals it to a fold, whatever the order of the rows.
    pub hash: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub targets: Vec<Target>,
    /// At thresholds that were given, and so not picked on these rows.
    pub thresholds: Vec<Cut>,
    /// From the highest threshold to the one that assigns every row.
    pub curve: Vec<Cut>,
}

/// How much can be assigned at a wanted precision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub precision: f64,
    /// The lowest threshold that reaches it, if any does. To pick that on these rows flatters it.
    pub reached: Option<Cut>,
    /// What comes of picking each row's threshold on other rows.
    pub cross_validated: Assigned,
}

/// What one threshold assigns: the rows whose confidence is at least that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cut {
    pub threshold: f64,
    /// A number of few digits that assigns the same rows.
    pub short_threshold: f64,
    #[serde(flatten)]
    pub rows: Assigned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Assigned {
    pub assigned: usize,
    pub correct: usize,
    /// The share of all the rows that is assigned.
    pub coverage: f64,
    /// The share of the assigned rows that is right, and its 95% interval.
    pub precision: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// The share of all the rows that is assigned and right.
    pub recall: f64,
}

/// The rows down to one confidence. No threshold can part equal confidences, so no step does.
#[derive(Clone, Copy)]
struct ConfidenceStep {
    confidence: f64,
    /// The highest confidence that is left out.
    next: Option<f64>,
    assigned: usize,
    correct: usize,
}

impl Coverage {
    /// `None` if there are no rows.
    pub fn of(mut rows: Vec<Attempt>, precisions: &[f64], thresholds: &[f64]) -> Option<Coverage> {
        rows.rank_by(|a, b| b.confidence.total_cmp(&a.confidence));
        let (all, count) = (steps(&rows), rows.len());
        let cut = |step: &ConfidenceStep| Cut {
            threshold: step.confidence,
            short_threshold: step.short_threshold(),
            rows: Assigned::new(step.assigned, step.correct, count),
        };
        let point = |part: usize| all.iter().find(|it| it.assigned * CURVE_POINTS >= part * count);
        let mut curve =
            (1..=CURVE_POINTS).map(|n| point(n).map(cut)).collect::<Option<Vec<_>>>()?;
        curve.dedup();

        let without_fold =
            |fold| steps(&Vec::from_iter(rows.iter().copied().filter(|row| row.fold() != fold)));
        let others: Vec<_> = (0..FOLDS as usize).map(without_fold).collect();
        let target = |&precision: &f64| {
            let picked = others.iter().map(|steps| pick(steps, precision));
            let picked: Vec<_> =
                picked.map(|step| step.map(ConfidenceStep::short_threshold)).collect();
            Target {
                precision,
                reached: pick(&all, precision).map(cut),
                cross_validated: Assigned::by(&rows, |row| picked[row.fold()]),
            }
        };
        let given = |&threshold: &f64| Cut {
            threshold,
            short_threshold: threshold,
            rows: Assigned::by(&rows, |_| Some(threshold)),
        };
        Some(Coverage {
            targets: precisions.iter().map(target).collect(),
            thresholds: thresholds.iter().map(given).collect(),
            curve,
        })
    }
}

/// `rows` are in order, from the most confident.
fn steps(rows: &[Attempt]) -> Vec<ConfidenceStep> {
    let (mut assigned, mut correct) = (0, 0);
    let step = |tied: &[Attempt]| {
        assigned += tied.len();
        correct += tied.iter().filter(|row| row.is_right).count();
        let next = rows.get(assigned).map(|row| row.confidence);
        ConfidenceStep { confidence: tied[0].confidence, next, assigned, correct }
    };
    rows.chunk_by(|a, b| a.confidence == b.confidence).map(step).collect()
}

/// Precision can dip and recover as the threshold falls, so this is the last step that has it.
fn pick(steps: &[ConfidenceStep], precision: f64) -> Option<&ConfidenceStep> {
    steps.iter().rfind(|step| rate(step.correct, step.assigned) >= Some(precision))
}

impl Attempt {
    fn fold(&self) -> usize {
        (self.hash % FOLDS) as usize
    }
}

impl ConfidenceStep {
    fn short_threshold(&self) -> f64 {
        let Some(next) = self.next else { return 0.0 };
        let scales = (2..=15).map(|places| 10_f64.powi(places));
        // The product may fall just short of a whole number, which only rounding finds.
        let mut rounded = scales.flat_map(|scale| {
            [f64::round, f64::floor].map(|whole| whole(self.confidence * scale) / scale)
        });
        rounded.find(|&short| next < short && short <= self.confidence).unwrap_or(self.confidence)
    }
}

impl Assigned {
    fn new(assigned: usize, correct: usize, rows: usize) -> Assigned {
        Assigned {
            assigned,
            correct,
            coverage: rate(assigned, rows).unwrap_or_default(),
            precision: rate(correct, assigned),
            interval: wilson(correct, assigned),
            recall: rate(correct, rows).unwrap_or_default(),
        }
    }

    /// A row that has no threshold is not assigned.
    fn by(rows: &[Attempt], threshold: impl Fn(&Attempt) -> Option<f64>) -> Assigned {
        let assigned =
            rows.iter().filter(|row| threshold(row).is_some_and(|t| row.confidence >= t));
        let correct = assigned.clone().filter(|row| row.is_right).count();
        Assigned::new(assigned.count(), correct, rows.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coverage(rows: &[(f64, u8)], precision: f64) -> Coverage {
        let attempt =
            |(&(confidence, right), hash)| Attempt { confidence, is_right: right == 1, hash };
        Coverage::of(rows.iter().zip(0..).map(attempt).collect(), &[precision], &[0.8, 0.95])
            .unwrap()
    }

    /// The short threshold, and the assigned and the right rows.
    fn reached(rows: &[(f64, u8)], precision: f64) -> Option<(f64, usize, usize)> {
        let cut = coverage(rows, precision).targets.remove(0).reached?;
        Some((cut.short_threshold, cut.rows.assigned, cut.rows.correct))
    }

    #[test]
    fn equal_confidences_are_assigned_together_in_any_order() {
        let mut rows = [(0.9, 1), (0.8, 1), (0.8, 1), (0.8, 0), (0.5, 0)];
        for _ in 0..rows.len() {
            rows.rotate_left(1);
            assert_eq!(reached(&rows, 0.9), Some((0.9, 1, 1)));
            assert_eq!(reached(&rows, 0.75), Some((0.8, 4, 3)));
        }
        assert_eq!(reached(&[(1.0, 1), (1.0, 0)], 0.9), None);
    }

    #[test]
    fn the_lowest_threshold_is_found_past_a_dip() {
        let rows = [(0.9, 0), (0.8, 1), (0.7, 1), (0.29, 1), (0.2, 0)];
        assert_eq!(reached(&rows, 0.75), Some((0.29, 4, 3)));
        assert_eq!(reached(&rows, 0.6), Some((0.0, 5, 3)));
    }

    #[test]
    fn a_short_threshold_has_the_digits_that_part_the_rows() {
        assert_eq!(reached(&[(0.83671, 1), (0.8, 0)], 1.0), Some((0.83, 1, 1)));
        assert_eq!(reached(&[(0.83671, 1), (0.8362, 0)], 1.0), Some((0.8367, 1, 1)));
        assert_eq!(reached(&[(0.83671, 1), (0.83, 0)], 1.0), Some((0.836, 1, 1)));
    }

    #[test]
    fn recall_counts_the_rows_that_a_given_threshold_leaves() {
        let given = coverage(&[(0.9, 1), (0.8, 0), (0.7, 1), (0.6, 1)], 0.9).thresholds;
        let shares = |cut: &Cut| (cut.rows.coverage, cut.rows.precision, cut.rows.recall);
        assert_eq!(shares(&given[0]), (0.5, Some(0.5), 0.25));
        assert_eq!(shares(&given[1]), (0.0, None, 0.0));
    }

    #[test]
    fn no_row_helps_to_pick_its_own_cross_validated_threshold() {
        // Without the wrong row at 0.7 the threshold is 0.6, which lets it in. Without the row at
        // 0.8 it is 0.9, and without the one at 0.9 it is 0.8.
        let rows = [(0.9, 1), (0.8, 1), (0.7, 0), (0.6, 1), (0.5, 0)];
        let found = coverage(&rows, 1.0).targets.remove(0).cross_validated;
        assert_eq!((found.assigned, found.correct), (2, 1));
        assert_eq!(Coverage::of(Vec::new(), &[0.9], &[]), None);
    }

    #[test]
    fn the_curve_has_a_point_for_each_twentieth_of_the_rows() {
        let rows: Vec<_> = (1..=60).map(|row| (f64::from(row) / 64.0, 1)).collect();
        let assigned = coverage(&rows, 0.9).curve.into_iter().map(|cut| cut.rows.assigned);
        assert_eq!(Vec::from_iter(assigned), Vec::from_iter((3..=60).step_by(3)));
    }
}
