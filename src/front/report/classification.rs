//! What a classifier answered, beside what a rule expects of it.

use itertools::Itertools;

use crate::cases::judge::{Classification, Labels, Rule, Target};

/// The label with its probability, and the probabilities of those that were expected.
pub(super) fn answer(prediction: &Classification, rule: &Rule) -> String {
    let expected = match rule {
        Rule::Label { allowed: Labels::AnyOf(labels) | Labels::NoneOf(labels), .. } => {
            labels.as_slice()
        }
        _ => &[],
    };
    let is_other =
        |label: &&String| **label != prediction.label && prediction.probabilities.is_some();
    let others =
        expected.iter().filter(is_other).take(3).map(|it| labelled(it, prediction)).join(", ");
    let own = predicted(prediction);
    if others.is_empty() { own } else { format!("{own} ({others})") }
}

/// The predicted label, with its probability.
pub(super) fn predicted(prediction: &Classification) -> String {
    labelled(&prediction.label, prediction)
}

fn labelled(label: &str, prediction: &Classification) -> String {
    prediction
        .probability(label)
        .map_or(label.to_owned(), |probability| format!("{label} {:.2}", probability.value))
}

/// What was expected, and the probabilities before and after.
pub(super) fn change(rule: &Rule, before: &Classification, after: &Classification) -> String {
    let moved = |target: &Target| {
        let [from, to] = [before, after].map(|prediction| target.score(before, prediction));
        let (from, to) = from.zip(to)?;
        // A small move must not read as none.
        let digits = (2..6)
            .find(|&digits| format!("{from:.digits$}") != format!("{to:.digits$}"))
            .filter(|_| from != to)
            .unwrap_or(2);
        Some(format!("{from:.digits$} → {to:.digits$}"))
    };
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
            let fell = after
                .probability(&before.label)
                .filter(|_| after.label != before.label)
                .map_or(String::new(), |_| format!(" ({})", labelled(&before.label, after)));
            format!("expected {rule}; got {} → {}{fell}", predicted(before), predicted(after))
        }
        _ => format!("expected {rule}; got {} → {}", predicted(before), answer(after, rule)),
    }
}
