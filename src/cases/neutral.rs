//! A neutral class for a two-class model, from how unsure it is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::output::most_probable;
use crate::cases::judge::{Classification, Estimate, Probabilities, ROUNDING};

/// The probabilities of the second class between which, ends included, the label is neutral.
const BAND: [f64; 2] = [1.0 / 3.0 - ROUNDING, 2.0 / 3.0 + ROUNDING];

/// How much of the probability goes to the neutral class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Neutral {
    /// Piecewise linear: 0 at the ends, 1/2 at the band's edges, 1 in the middle.
    Band,
    /// The formula of CheckList's tutorial, which jumps at the band's edges.
    Checklist,
}

impl Neutral {
    pub const NAMES: [(&str, Neutral); 2] =
        [("band", Neutral::Band), ("checklist", Neutral::Checklist)];

    /// Which of the first class, neutral and the second class is predicted, when the second has `p`.
    pub fn label(p: f64) -> usize {
        usize::from(p >= BAND[0]) + usize::from(p > BAND[1])
    }

    /// The probabilities of the first class, neutral and the second class.
    pub fn split(self, p: Estimate) -> [Estimate; 3] {
        // Each share is linear between these points, so it is extreme at one of them or at an end.
        let bends = [BAND[0].next_down(), BAND[0], 0.5, BAND[1], BAND[1].next_up()];
        let points =
            bends.into_iter().filter(|bend| (p.low..=p.high).contains(bend)).chain([p.low, p.high]);
        let mut estimates = self.shares(p.value).map(Estimate::exact);
        for shares in points.map(|point| self.shares(point)) {
            for (estimate, share) in estimates.iter_mut().zip(shares) {
                (estimate.low, estimate.high) = (estimate.low.min(share), estimate.high.max(share));
            }
        }
        estimates
    }

    /// The probability that the second class had, before either formula left it and the first these.
    fn undo(first: f64, second: f64) -> f64 {
        match 1.0 - first - second {
            ..ROUNDING => second,
            0.5.. => 0.5 + (second - first) / 3.0,
            neutral if first > second => neutral / 1.5,
            neutral => 1.0 - neutral / 1.5,
        }
    }

    fn shares(self, p: f64) -> [f64; 3] {
        let p = p.clamp(0.0, 1.0);
        let neutral = match (Neutral::label(p), self) {
            (1, _) => 1.0 - 3.0 * (p - 0.5).abs(),
            (_, Neutral::Band) => 1.5 * p.min(1.0 - p),
            (_, Neutral::Checklist) => return [1.0 - p, 0.0, p],
        };
        if p < 0.5 { [1.0 - neutral, neutral, 0.0] } else { [0.0, neutral, 1.0 - neutral] }
    }
}

/// What a model says of `labels` alone, if they are not all that it has: some of a multi-label
/// model's, or all but a derived one.
pub(crate) fn narrowed(all: &Classification, labels: &Arc<[String]>) -> Option<Classification> {
    all.probabilities.as_ref().filter(|it| labels.len() < it.labels.len())?;
    let mut values: Vec<_> = labels.iter().filter_map(|label| all.probability(label)).collect();
    if let ([first, second], false) = (&mut values[..], all.multi_label) {
        let p = Neutral::undo(first.value, second.value);
        (*first, *second) = (Estimate::exact(1.0 - p), Estimate::exact(p));
    }
    let best = most_probable(&Vec::from_iter(values.iter().map(|estimate| estimate.value)));
    let probabilities = Some(Probabilities { labels: labels.clone(), values });
    Some(Classification { label: labels[best].clone(), probabilities, ..all.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_follow_the_two_formulas() {
        for (p, band, checklist) in [
            (0.0, [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
            (0.25, [0.625, 0.375, 0.0], [0.75, 0.0, 0.25]),
            (1.0 / 3.0, [0.5, 0.5, 0.0], [0.5, 0.5, 0.0]),
            (0.5, [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]),
            (0.625, [0.0, 0.625, 0.375], [0.0, 0.625, 0.375]),
            (0.875, [0.0, 0.1875, 0.8125], [0.125, 0.0, 0.875]),
        ] {
            for (neutral, expected) in [(Neutral::Band, band), (Neutral::Checklist, checklist)] {
                let shares = neutral.shares(p);
                assert!(
                    shares.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12),
                    "{neutral:?} at {p}: {shares:?}"
                );
                assert!((Neutral::undo(expected[0], expected[2]) - p).abs() < 1e-12, "{p}");
            }
        }
    }

    #[test]
    fn the_edges_of_the_band_are_neutral() {
        assert_eq!([0.33, 1.0 / 3.0, 0.5, 2.0 / 3.0, 0.67].map(Neutral::label), [0, 1, 1, 1, 2]);
    }

    #[test]
    fn a_range_across_an_edge_spans_the_jump() {
        let [_, neutral, second] =
            Neutral::Checklist.split(Estimate { value: 0.7, low: 0.65, high: 0.75 });
        assert_eq!((neutral.value, neutral.low), (0.0, 0.0));
        assert!((neutral.high - 0.55).abs() < 1e-12 && (second.low - 0.45).abs() < 1e-12);
    }
}
