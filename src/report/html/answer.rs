//! An input and what the model says of it, as the page shows them.

use serde::Serialize;

use crate::judge::Prediction;
use crate::text::Input;

/// With more labels than this, only the most probable and those that matter get a bar.
const MOST_BARS: usize = 3;

/// A plain text, or pairs of a name and a text: earlier turns, then fields.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Text<'a> {
    Plain(&'a str),
    Parts(Vec<(&'a str, &'a str)>),
}

impl<'a> Text<'a> {
    pub fn of(input: &'a Input) -> Text<'a> {
        let (turns, names) = (input.earlier_turns(), input.names());
        if turns.is_empty() && names.is_none() {
            return Text::Plain(&input.texts()[0]);
        }
        let name = |field: usize| names.map_or("user", |names| &names[field]);
        let fields = input.texts().iter().enumerate().map(|(field, text)| (name(field), &**text));
        Text::Parts(turns.iter().map(|turn| (&*turn.role, &*turn.text)).chain(fields).collect())
    }

    pub fn parts(&self) -> Vec<&'a str> {
        match self {
            Text::Plain(text) => vec![text],
            Text::Parts(parts) => parts.iter().map(|(_, text)| *text).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Answer<'a> {
    label: &'a str,
    /// Labels with their probabilities, to two places.
    bars: Vec<(&'a str, f64)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    multi: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

impl<'a> Answer<'a> {
    /// The labels in `watched` get a bar however improbable they are.
    pub fn of(prediction: &'a Prediction, watched: &[&str]) -> Answer<'a> {
        let mut bars: Vec<_> = prediction.probabilities.iter().flat_map(|all| all.iter()).collect();
        if bars.len() > MOST_BARS {
            let matters = |(rank, (label, probability)): &(usize, (&str, f64))| {
                *rank < MOST_BARS
                    || watched.contains(label)
                    || (prediction.multi_label && *probability >= 0.5)
            };
            let ranked = prediction.ranked().into_iter().enumerate();
            bars = ranked.filter(matters).map(|(_, bar)| bar).collect();
        }
        for (_, probability) in &mut bars {
            *probability = (*probability * 100.0).round_ties_even() / 100.0;
        }
        let (multi, truncated) = (prediction.multi_label, prediction.truncated);
        Answer { label: &prediction.label, bars, multi, truncated }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_prediction;

    #[test]
    fn few_labels_keep_their_order_and_many_are_cut_to_those_that_matter() {
        let few = test_prediction(&[0.25, 0.75], 0.0);
        assert_eq!(Answer::of(&few, &[]).bars, [("a", 0.25), ("b", 0.75)]);
        let many = test_prediction(&[0.01, 0.2, 0.04, 0.5, 0.25], 0.0);
        assert_eq!(
            Answer::of(&many, &["a"]).bars,
            [("d", 0.5), ("e", 0.25), ("b", 0.2), ("a", 0.01)]
        );
    }
}
