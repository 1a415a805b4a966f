//! Temperature scaling (Guo et al., 2017): the one factor on all logits that makes a model as sure
//! as it is right.

/// How strongly the factor is drawn towards 1, in rows. It keeps a few validation rows that are
/// all right from making the model sure of everything.
const PRIOR_ROWS: f64 = 2.0;

/// A model's fit to some rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibrated {
    /// The inverse of the temperature.
    pub scale: f64,
    /// The mean cross-entropy, after scaling.
    pub loss: f64,
    pub accuracy: f64,
}

/// `rows` are logits, each with the position of the right one. There is at least one.
pub(super) fn calibrate(rows: &[(&[f32], usize)]) -> Calibrated {
    // The loss is convex in the scale, and so is the prior, `scale - ln(scale)`.
    let mut scale = 1.0_f64;
    for _ in 0..50 {
        let (mut slope, mut curvature) =
            (PRIOR_ROWS * (1.0 - 1.0 / scale), PRIOR_ROWS / scale.powi(2));
        for &(logits, label) in rows {
            let Moments { mean, variance, .. } = moments(logits, label, scale);
            (slope, curvature) = (slope + mean, curvature + variance);
        }
        // Newton's step, cut short where the curve is too flat to trust it.
        let next = (scale - slope / curvature).clamp(scale / 1.5, scale * 2.0);
        let change = (next / std::mem::replace(&mut scale, next) - 1.0).abs();
        if change < 1e-3 {
            break;
        }
    }
    let is_right = |&&(logits, label): &&(&[f32], usize)| {
        let (before, after) = logits.split_at(label);
        before.iter().all(|other| *other < after[0]) && after.iter().all(|other| *other <= after[0])
    };
    let loss: f64 = rows.iter().map(|&(logits, label)| moments(logits, label, scale).loss).sum();
    let count = rows.len() as f64;
    let accuracy = rows.iter().filter(is_right).count() as f64 / count;
    Calibrated { scale, loss: loss / count, accuracy }
}

pub(super) fn cross_entropy(logits: &[f32], label: usize) -> f64 {
    moments(logits, label, 1.0).loss
}

/// The cross-entropy of one row, and its first two derivatives by the scale: the mean and the
/// variance, under the model's probabilities, of how far a logit lies above the right one.
struct Moments {
    loss: f64,
    mean: f64,
    variance: f64,
}

fn moments(logits: &[f32], label: usize, scale: f64) -> Moments {
    let leads = logits.iter().map(|logit| f64::from(logit - logits[label]));
    let top = leads.clone().fold(0.0, f64::max);
    let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for lead in leads {
        let weight = (scale * (lead - top)).exp();
        (total, sum, squares) =
            (total + weight, sum + weight * lead, squares + weight * lead * lead);
    }
    let mean = sum / total;
    Moments { loss: scale * top + total.ln(), mean, variance: squares / total - mean * mean }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_is_right_three_times_in_four_comes_to_say_so() {
        for margin in [0.1, 1.0, 30.0] {
            let logits = [margin, 0.0];
            let rows: Vec<_> = (0..40_000).map(|row| (&logits[..], row % 4 / 3)).collect();
            let found = calibrate(&rows);
            assert!((found.scale * f64::from(margin) - 3f64.ln()).abs() < 0.01, "{found:?}");
            // The entropy of a coin that falls one way three times in four.
            assert!((found.loss - 0.562_335).abs() < 1e-4, "{found:?}");
            assert_eq!(found.accuracy, 0.75);
        }
    }

    #[test]
    fn one_right_row_does_not_make_a_model_sure() {
        let scale = calibrate(&[(&[1.0, 0.0], 0)]).scale;
        assert!((1.0..1.2).contains(&scale), "{scale}");
    }
}
