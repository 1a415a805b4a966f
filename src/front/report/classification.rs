//! What a classifier answered, beside what a rule expects of it.

use itertools::Itertools;

use super::digits::{self, rounded};
use crate::cases::judge::{Classification, Labels, Rule, Target};

/// The label with its probability, and the probabilities of those that were expected.
pub(super) fn answer(prediction: &Classification, rule: &Rule) -> String {
    answer_in(digits::needed(rule, prediction, prediction), prediction, rule)
}

fn answer_in(digits: usize, prediction: &Classification, rule: &Rule) -> String {
    let expected = match rule {
        Rule::Label { allowed: Labels::AnyOf(labels) | Labels::NoneOf(labels), .. } => {
            labels.as_slice()
        }
        _ => &[],
    };
    let is_other =
        |label: &&String| **label != prediction.label && prediction.probabilities.is_some();
    let others = expected.iter().filter(is_other).take(3);
    let others = others.map(|label| labelled(label, prediction, digits)).join(", ");
    let own = labelled(&prediction.label, prediction, digits);
    if others.is_empty() { own } else { format!("{own} ({others})") }
}

/// The predicted label, with its probability.
pub(super) fn predicted(prediction: &Classification) -> String {
    labelled(&prediction.label, prediction, digits::FEWEST)
}

fn labelled(label: &str, prediction: &Classification, digits: usize) -> String {
    let shown = |value| format!("{label} {:.digits$}", rounded(value, digits));
    prediction.probability(label).map_or(label.to_owned(), |probability| shown(probability.value))
}

/// What was expected, and the probabilities before and after.
pub(super) fn change(rule: &Rule, before: &Classification, after: &Classification) -> String {
    let digits = digits::needed(rule, before, after);
    let moved = |target: &Target| {
        let [from, to] = [before, after].map(|prediction| target.score(before, prediction));
        let (from, to) = from.zip(to)?;
        // A small move must not read as none.
        let shows = |&more: &usize| {
            rounded(from, more) != rounded(to, more) && digits::suffice(more, rule, before, after)
        };
        let digits = (digits..6).find(shows).unwrap_or(digits);
        Some(format!("{:.digits$} → {:.digits$}", rounded(from, digits), rounded(to, digits)))
    };
    let predicted = |own: &Classification| labelled(&own.label, own, digits);
    match rule {
        Rule::Holds { target, .. } | Rule::Moves { target, .. } => {
            let name = if *target == Target::Predicted {
                format!("{} ", before.label)
            } else {
                String::new()
            };
            format!("expected {rule}; got {name}{}", moved(target).unwrap_or_default())
        }
        Rule::Invariant { top: 1, .. } if before.multi_label => {
            let flipped = before.flipped_in(after).into_iter().filter_map(|label| {
                Some(format!("{label} {}", moved(&Target::Label(label.to_owned()))?))
            });
            format!("expected the same labels; got {}", flipped.collect::<Vec<_>>().join(", "))
        }
        Rule::Invariant { .. } => {
            let fell = after.probability(&before.label).filter(|_| after.label != before.label);
            let fell = fell.map(|_| format!(" ({})", labelled(&before.label, after, digits)));
            let (before, after) = (predicted(before), predicted(after));
            format!("expected {rule}; got {before} → {after}{}", fell.unwrap_or_default())
        }
        _ => format!(
            "expected {rule}; got {} → {}",
            predicted(before),
            answer_in(digits, after, rule)
        ),
    }
}
