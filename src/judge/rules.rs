//! The verdict on one variant. These are the rules of CheckList (Ribeiro et al., ACL 2020).

use super::{
    Direction, Estimate, Expectation, Labels, Prediction, Reason, Rule, Scales, Target, Verdict,
};

const NEEDS_PROBABILITIES: Verdict = Verdict::Filtered(Reason::NeedsProbabilities);

/// Judges `variant` against `original`. A case of one text passes it as both.
pub(super) fn judge(
    expectation: &Expectation,
    original: &Prediction,
    variant: &Prediction,
    scales: &mut Scales,
) -> Verdict {
    if expectation.only_if.as_ref().is_some_and(|labels| !scales.allows(labels, original, 1)) {
        return Verdict::Filtered(Reason::OnlyIf);
    }
    match &expectation.rule {
        Rule::Label { allowed: Labels::AnyOf(labels), .. } if labels.is_empty() => {
            Verdict::Filtered(Reason::NoLabel)
        }
        Rule::Label { top: 2.., .. } | Rule::Invariant { top: 2.., .. }
            if variant.probabilities.is_none() =>
        {
            NEEDS_PROBABILITIES
        }
        Rule::Label { allowed, top } => Verdict::of(scales.allows(allowed, variant, *top)),
        Rule::Invariant { tolerance, top } => {
            let lost = lost_labels(original, variant, *top, scales);
            Verdict::of(
                lost.into_iter()
                    .all(|label| forgiven(label, original, variant, *tolerance, scales)),
            )
        }
        Rule::Holds { against, target, tolerance } => {
            holds(*against, target, *tolerance, original, variant, scales)
                .unwrap_or(NEEDS_PROBABILITIES)
        }
        Rule::Moves { direction, target, by } => {
            match movement(*direction, target, original, variant, scales) {
                None => NEEDS_PROBABILITIES,
                // With no amount given, standing still is not moving.
                Some(moved) if *by == 0.0 => Verdict::of(!scales.at_most(moved, 0.0)),
                Some(moved) => Verdict::of(scales.at_least(moved, *by)),
            }
        }
        // A label is no answer to a generation test.
        Rule::Answer { .. } | Rule::Own { .. } => Verdict::Errored,
        Rule::Becomes { label } => Verdict::of(scales.predicts(variant, label, 1)),
        Rule::Maps { images } => {
            match images.iter().find(|(from, _)| scales.predicts(original, from, 1)) {
                None => Verdict::Filtered(Reason::NotMapped),
                Some((_, to)) => Verdict::of(scales.predicts(variant, to, 1)),
            }
        }
    }
}

/// The original's label, if the variant's `top` lacks it. For a multi-label model, every label
/// that only one of the two has.
pub(super) fn lost_labels<'a>(
    original: &'a Prediction,
    variant: &Prediction,
    top: usize,
    scales: &mut Scales,
) -> Vec<&'a str> {
    match &original.probabilities {
        Some(probabilities) if original.multi_label && top == 1 => {
            let labels = probabilities.labels.iter().map(String::as_str);
            labels
                .filter(|label| {
                    scales.predicts(original, label, 1) != scales.predicts(variant, label, 1)
                })
                .collect()
        }
        _ => {
            let label = scales.label(original);
            if scales.ranks_within(variant, label, top) { Vec::new() } else { vec![label] }
        }
    }
}

/// Whether a flip moved the probability of `label` by at most `tolerance`. With only labels to go
/// by, or with no tolerance, every flip counts.
fn forgiven(
    label: &str,
    original: &Prediction,
    variant: &Prediction,
    tolerance: f64,
    scales: &mut Scales,
) -> bool {
    let Some((before, after)) = original.probability(label).zip(variant.probability(label)) else {
        return false;
    };
    let change = after.minus(before);
    tolerance > 0.0 && scales.at_least(change, -tolerance) && scales.at_most(change, tolerance)
}

/// Judges `not_up` and `not_down`.
///
/// An original with no room to fail is filtered, because a free pass flatters the model.
fn holds(
    against: Direction,
    target: &Target,
    tolerance: f64,
    original: &Prediction,
    variant: &Prediction,
    scales: &mut Scales,
) -> Option<Verdict> {
    if !matches!(target, Target::Sum(_)) {
        let before = score(target, original, original, scales)?;
        let no_room = match against {
            Direction::Down => scales.at_most(before, tolerance),
            Direction::Up => scales.at_least(before, 1.0 - tolerance),
        };
        if no_room {
            return Some(Verdict::Filtered(Reason::NoRoom));
        }
    }
    let moved = movement(against, target, original, variant, scales)?;
    Some(Verdict::of(scales.at_most(moved, tolerance)))
}

/// How far `target` went in `direction`.
fn movement(
    direction: Direction,
    target: &Target,
    original: &Prediction,
    variant: &Prediction,
    scales: &mut Scales,
) -> Option<Estimate> {
    let (before, after) =
        (score(target, original, original, scales)?, score(target, original, variant, scales)?);
    Some(match direction {
        Direction::Up => after.minus(before),
        Direction::Down => before.minus(after),
    })
}

impl Target {
    /// What this watches in `prediction`, if the model gives probabilities.
    pub fn score(&self, original: &Prediction, prediction: &Prediction) -> Option<f64> {
        score(self, original, prediction, &mut Scales::default()).map(|score| score.value)
    }
}

impl Prediction {
    /// The labels by which `variant` differs from this.
    pub fn flipped_in(&self, variant: &Prediction) -> Vec<&str> {
        lost_labels(self, variant, 1, &mut Scales::default())
    }
}

/// The value of `target` in `prediction`, if the model gives probabilities.
fn score(
    target: &Target,
    original: &Prediction,
    prediction: &Prediction,
    scales: &mut Scales,
) -> Option<Estimate> {
    match target {
        Target::Label(label) => prediction.probability(label),
        Target::Predicted => prediction.probability(scales.label(original)),
        Target::Sum(terms) => {
            terms.iter().try_fold(Estimate::exact(0.0), |sum, (label, weight)| {
                Some(sum.plus(prediction.probability(label)?.times(*weight)))
            })
        }
    }
}

#[cfg(test)]
mod tests;
