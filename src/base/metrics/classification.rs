//! Top-k counts, confusion and calibration of a classifier on labelled rows.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// For each k from 1 to `last_k`, how many of `ranks` are at most k.
pub(crate) fn top_k_counts(ranks: &[Option<usize>], last_k: usize) -> Vec<usize> {
    (1..=last_k).map(|k| ranks.iter().flatten().filter(|&&rank| rank <= k).count()).collect()
}

/// How often each pair of a true and a predicted label occurs. Pairs that never do are left out.
pub(crate) fn confusion(
    pairs: impl IntoIterator<Item = (usize, usize)>,
) -> BTreeMap<(usize, usize), usize> {
    pairs.into_iter().counts().into_iter().collect()
}

/// The mean cross-entropy in nats, from the probability of each row's true label. As in
/// scikit-learn's `log_loss`, a probability of 0 costs what the least step of a float does.
pub(crate) fn log_loss(probabilities: impl IntoIterator<Item = f64>) -> Option<f64> {
    super::mean(probabilities.into_iter().map(|p| p.clamp(f64::EPSILON, 1.0).recip().ln()))
}

/// How well the probability of the predicted label foretells that it is right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// Those that hold any rows, from the least confident.
    pub bins: Vec<Bin>,
    /// The expected calibration error: the mean over rows of their bin's gap.
    pub error: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bin {
    pub position: usize,
    /// It holds the confidences above the first of these, up to and including the second.
    pub edges: [f64; 2],
    pub rows: usize,
    pub confidence: f64,
    pub accuracy: f64,
    pub interval: [f64; 2],
}

impl Calibration {
    const BINS: usize = 10;

    fn edge(position: usize) -> f64 {
        position as f64 / Self::BINS as f64
    }

    /// A confidence on an edge goes to the lower bin, as in scikit-learn's `calibration_curve`.
    pub fn bin_of(confidence: f64) -> usize {
        (1..Self::BINS).filter(|&position| Self::edge(position) < confidence).count()
    }

    /// From each row's confidence and whether it is right, unless there are no rows.
    pub fn of(outcomes: Vec<(f64, bool)>) -> Option<Calibration> {
        let mut sums = [(0, 0, 0.0); Self::BINS];
        for &(confidence, is_right) in &outcomes {
            let (rows, right, total) = &mut sums[Self::bin_of(confidence)];
            *rows += 1;
            *right += usize::from(is_right);
            *total += confidence;
        }
        let bin = |(position, (rows, right, total)): (usize, (usize, usize, f64))| {
            Some(Bin {
                position,
                edges: [Self::edge(position), Self::edge(position + 1)],
                rows,
                accuracy: super::rate(right, rows)?,
                interval: super::wilson(right, rows)?,
                confidence: total / rows as f64,
            })
        };
        let bins: Vec<_> = sums.into_iter().enumerate().filter_map(bin).collect();
        let gaps: f64 =
            bins.iter().map(|bin| bin.rows as f64 * (bin.accuracy - bin.confidence).abs()).sum();
        (!bins.is_empty()).then(|| Calibration { bins, error: gaps / outcomes.len() as f64 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Probabilities of four labels, and the true label. The first lies on the edge of a bin.
    const ROWS: [([f64; 4], usize); 14] = [
        ([0.5, 0.3, 0.15, 0.05], 0),
        ([0.19, 0.03, 0.44, 0.34], 2),
        ([0.04, 0.41, 0.36, 0.19], 3),
        ([0.11, 0.06, 0.12, 0.72], 3),
        ([0.09, 0.23, 0.21, 0.47], 3),
        ([0.04, 0.1, 0.05, 0.81], 3),
        ([0.2, 0.46, 0.28, 0.05], 1),
        ([0.17, 0.08, 0.02, 0.74], 3),
        ([0.67, 0.07, 0.01, 0.25], 0),
        ([0.03, 0.24, 0.21, 0.52], 1),
        ([0.02, 0.02, 0.32, 0.64], 3),
        ([0.11, 0.67, 0.01, 0.21], 3),
        ([0.67, 0.16, 0.06, 0.11], 2),
        ([0.55, 0.35, 0.0, 0.1], 0),
    ];

    fn predicted(row: &[f64]) -> usize {
        crate::base::output::most_probable(row)
    }

    #[test]
    fn top_k_agrees_with_scikit_learn() {
        let ranks = ROWS.map(|(row, truth)| Some(row.iter().filter(|&&p| p >= row[truth]).count()));
        // From top_k_accuracy_score(normalize=False).
        assert_eq!(top_k_counts(&ranks, 3), [10, 12, 13]);
        assert_eq!(top_k_counts(&[None, Some(2)], 2), [0, 1]);
    }

    #[test]
    fn loss_agrees_with_scikit_learn() {
        // From log_loss([0, 1, 1], [[0.8, 0.2], [0.75, 0.25], [1, 0]]).
        assert!((log_loss([0.8, 0.25, 0.0]).unwrap() - 12.551_030_433_850_418).abs() < 1e-12);
    }

    #[test]
    fn confusion_agrees_with_scikit_learn() {
        let mut matrix = [[0; 4]; 4];
        for ((truth, said), count) in confusion(ROWS.map(|(row, truth)| (truth, predicted(&row)))) {
            matrix[truth][said] = count;
        }
        // From confusion_matrix.
        assert_eq!(matrix, [[3, 0, 0, 0], [0, 1, 0, 1], [1, 0, 1, 0], [0, 2, 0, 5]]);
    }

    #[test]
    fn calibration_agrees_with_scikit_learn() {
        let outcomes = ROWS.map(|(row, truth)| (row[predicted(&row)], predicted(&row) == truth));
        let found = Calibration::of(outcomes.to_vec()).unwrap();
        // From calibration_curve(n_bins=10).
        let expected = [(0.8, 0.456), (0.5, 0.535), (0.5, 0.6625), (1.0, 0.73), (1.0, 0.81)];
        assert_eq!(found.bins.iter().map(|bin| bin.rows).collect::<Vec<_>>(), [5, 2, 4, 2, 1]);
        for (bin, (accuracy, confidence)) in found.bins.iter().zip(expected) {
            assert!((bin.accuracy - accuracy).abs() + (bin.confidence - confidence).abs() < 1e-12);
        }
        assert_eq!([found.bins[0].edges, found.bins[4].edges], [[0.4, 0.5], [0.8, 0.9]]);
        // By hand from those: (5 × 0.344 + 2 × 0.035 + 4 × 0.1625 + 2 × 0.27 + 0.19) / 14.
        assert!((found.error - 3.17 / 14.0).abs() < 1e-12);
    }

    #[test]
    fn the_ends_have_a_bin_and_no_rows_have_no_calibration() {
        assert_eq!([0.0, 1.0, 1.0004].map(Calibration::bin_of), [0, 9, 9]);
        assert!(Calibration::of(Vec::new()).is_none());
    }
}
