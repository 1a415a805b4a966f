//! How much less a mean says when its cases come in clusters that behave alike.
//!
//! Twenty cases with one adjective that a model misreads are one piece of evidence, not twenty.
//! The variance of a sum is that of its cases, plus the covariance of each two that share a
//! cluster. The second part is estimated for each way of clustering, as a cluster-robust (CR2)
//! variance does, and the parts add, since templates and slots cross. Few clusters give a poor
//! estimate, which Satterthwaite's degrees of freedom allow for. Clusters that differ no more than
//! chance would have them add nothing, so the tests and intervals by case are the limiting case.

use super::student::{student_95, student_tail};
use super::{Z_95, wilson_of};

/// One way in which cases cluster, such as by template: the positions of the cases of each cluster.
pub(crate) type Clustering = Vec<Vec<usize>>;

/// The variance of a weighted sum over cases.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variance {
    by_case: f64,
    /// What clusters add to it.
    pub shared: f64,
    /// The sum over the clusterings of the square of each one's part, over its degrees of freedom.
    doubt: f64,
}

impl Variance {
    /// Of the sum of `values`, each times its weight.
    pub fn of(values: &[f64], weights: &[f64], clusterings: &[Clustering]) -> Variance {
        let whole: f64 = weights.iter().sum();
        let mean =
            values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f64>() / whole;
        let residual = |at: usize| weights[at] * (values[at] - mean);
        // Residuals are from a mean that they helped to make, which shrinks them by their share.
        let square = |sum: f64, weight: f64| sum * sum / (1.0 - weight / whole).max(f64::EPSILON);
        let alone = |at: usize| square(residual(at), weights[at]);
        let mut variance =
            Variance { by_case: (0..values.len()).map(alone).sum(), ..Variance::default() };
        for clustering in clusterings {
            let (mut shared, mut total, mut squares) = (0.0, 0.0, 0.0);
            // What all cases share is a part of the question, and what one has alone is no cluster.
            for cluster in clustering.iter().filter(|it| (2..values.len()).contains(&it.len())) {
                let weight: f64 = cluster.iter().map(|&at| weights[at]).sum();
                shared += square(cluster.iter().map(|&at| residual(at)).sum(), weight);
                shared -= cluster.iter().map(|&at| alone(at)).sum::<f64>();
                (total, squares) = (total + weight, squares + weight * weight);
            }
            // Anything less is rounding.
            if shared > 1e-9 * variance.by_case + 1e-18 {
                variance.shared += shared;
                variance.doubt += shared * shared / (total * total / squares - 1.0).max(1.0);
            }
        }
        variance
    }

    /// The chance of a sum as high as that of `terms`, if each is as likely to have either sign.
    pub fn tail(self, terms: impl Iterator<Item = f64>) -> f64 {
        let [sum, size, squares] = terms.fold([0.0; 3], |[sum, size, squares], term| {
            [sum + term, size + term.abs(), squares + term * term]
        });
        let variance = squares + self.shared;
        // The continuity correction, by the size of one independent step: a case, or a cluster.
        let corrected = sum - variance / size;
        student_tail(corrected / variance.sqrt(), variance * variance / self.doubt)
    }

    /// How many independent cases each case is worth in a 95% interval, at most 1: Korn and
    /// Graubard's effective sample size, for one case.
    pub fn worth(self) -> f64 {
        if self.shared == 0.0 {
            return 1.0;
        }
        let variance = self.by_case + self.shared;
        self.by_case / variance * (Z_95 / student_95(variance * variance / self.doubt)).powi(2)
    }
}

/// The 95% Wilson interval of the share of `outcomes` that are true, at their effective number.
pub(crate) fn clustered_wilson(outcomes: &[bool], clusterings: &[Clustering]) -> Option<[f64; 2]> {
    let values: Vec<_> = outcomes.iter().map(|&outcome| f64::from(outcome)).collect();
    let share = super::mean(values.iter().copied())?;
    let worth = Variance::of(&values, &vec![1.0; values.len()], clusterings).worth();
    Some(wilson_of(share, worth * values.len() as f64))
}
