//! Every comparison that a verdict rests on, made so as to notice when it is too close to call.

use crate::cases::judge::expectation::Labels;
use crate::cases::judge::prediction::{Classification, Estimate};
use crate::cases::judge::verdict::ROUNDING;

/// Compares estimates, and remembers whether exact arithmetic might have tipped any comparison.
#[derive(Debug, Default)]
pub(crate) struct Scales {
    close: bool,
}

impl Scales {
    /// Whether the case should be judged again on exact answers.
    pub fn was_close(&self) -> bool {
        self.close
    }

    pub fn at_most(&mut self, estimate: Estimate, limit: f64) -> bool {
        let limit = limit + ROUNDING;
        self.close |= estimate.low <= limit && limit < estimate.high;
        estimate.value <= limit
    }

    pub fn at_least(&mut self, estimate: Estimate, limit: f64) -> bool {
        self.at_most(estimate.times(-1.0), -limit)
    }

    /// The predicted label.
    pub fn label<'a>(&mut self, prediction: &'a Classification) -> &'a str {
        self.ranks_within(prediction, &prediction.label, 1);
        &prediction.label
    }

    /// Whether `label` is among the first `top` of [`Classification::ranked`].
    pub fn ranks_within(&mut self, prediction: &Classification, label: &str, top: usize) -> bool {
        let Some(probabilities) = &prediction.probabilities else {
            return prediction.label == label;
        };
        let Some(own) = probabilities.labels.iter().position(|known| known == label) else {
            return false;
        };
        let mine = probabilities.values[own];
        let (mut ahead, mut surely_ahead, mut maybe_ahead) = (0, 0, 0);
        for (other, theirs) in
            probabilities.values.iter().enumerate().filter(|(other, _)| *other != own)
        {
            let is_ahead = prediction.label != label
                && (probabilities.labels[other] == prediction.label
                    || theirs.value > mine.value
                    || (theirs.value == mine.value && other < own));
            let settled = mine.is_exact() && theirs.is_exact();
            ahead += usize::from(is_ahead);
            surely_ahead += usize::from(if settled { is_ahead } else { theirs.low > mine.high });
            maybe_ahead += usize::from(if settled { is_ahead } else { theirs.high >= mine.low });
        }
        self.close |= surely_ahead < top && top <= maybe_ahead;
        ahead < top
    }

    /// Whether the model predicts `label`, or has it among its `top`.
    pub fn predicts(&mut self, prediction: &Classification, label: &str, top: usize) -> bool {
        match prediction.probability(label) {
            Some(probability) if prediction.multi_label && top == 1 => {
                self.at_least(probability, Classification::THRESHOLD)
            }
            _ => self.ranks_within(prediction, label, top),
        }
    }

    pub fn allows(&mut self, labels: &Labels, prediction: &Classification, top: usize) -> bool {
        let (Labels::AnyOf(named) | Labels::NoneOf(named)) = labels;
        let has_one = named.iter().any(|label| self.predicts(prediction, label, top));
        has_one == matches!(labels, Labels::AnyOf(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::judge::test_classification;

    #[test]
    fn an_exact_number_is_never_close_even_at_the_last_value_that_passes() {
        let mut scales = Scales::default();
        assert!(scales.at_most(Estimate::exact(ROUNDING), 0.0) && !scales.was_close());
    }

    #[test]
    fn a_rank_is_close_if_the_two_ranges_so_much_as_touch() {
        for (a, b, is_close) in [
            ([0.25, 0.375], [0.5, 0.75], false),
            ([0.25, 0.5], [0.5, 0.75], true),
            ([0.375, 0.375], [0.25, 0.75], true),
        ] {
            let mut prediction = test_classification(&[0.375, 0.625], 0.0);
            let values = &mut prediction.probabilities.as_mut().unwrap().values;
            for (estimate, [low, high]) in values.iter_mut().zip([a, b]) {
                (estimate.low, estimate.high) = (low, high);
            }
            let mut scales = Scales::default();
            assert!(!scales.ranks_within(&prediction, "a", 1));
            assert_eq!(scales.was_close(), is_close, "{a:?} {b:?}");
        }
    }

    #[test]
    fn a_single_label_needs_no_majority() {
        let prediction = test_classification(&[0.375, 0.3125, 0.3125], 0.0);
        assert!(Scales::default().predicts(&prediction, "a", 1));
    }
}
