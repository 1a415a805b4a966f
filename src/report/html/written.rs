//! What a model wrote, as the page shows it.

use std::borrow::Cow;

use serde::Serialize;

use super::cases::{Marks, ranges};
use crate::judge::{Finding, Prediction};
use crate::output::Written;
use crate::report::answers::{changed_items, changed_words, judged, others};

/// One answer: a text, or the items of a list.
#[derive(Serialize)]
pub(super) struct Said<'a> {
    parts: Vec<Cow<'a, str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    list: bool,
    /// What is new in it, beside the original's answer or, for a repeat, beside the first shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Marks,
}

/// The different answers to one input, the judged one first, and what that lacks of the `original`.
pub(super) fn said<'a>(
    prediction: Option<&'a Prediction>,
    finding: Option<&Finding>,
    original: Option<&Prediction>,
) -> (Vec<Said<'a>>, Marks) {
    let Some((all, first)) = prediction.zip(judged(prediction, finding)) else {
        return Default::default();
    };
    let [lost, gained] = judged(original, None).map(|it| marks(it, first)).unwrap_or_default();
    let repeats = others(all, first).into_iter().map(|other| {
        let [_, gained] = marks(first, other);
        Said::of(other, gained)
    });
    ([Said::of(first, gained)].into_iter().chain(repeats).collect(), lost)
}

impl<'a> Said<'a> {
    fn of(answer: &'a Written, marks: Marks) -> Said<'a> {
        let parts = match answer {
            Written::Text(text) => vec![text.into()],
            Written::List(items) => items.iter().map(Cow::from).collect(),
            Written::Number(_) => vec![answer.to_string().into()],
        };
        Said { parts, list: matches!(answer, Written::List(_)), marks }
    }
}

fn marks(before: &Written, after: &Written) -> [Marks; 2] {
    let whole = |(item, changed): (&String, bool)| {
        Vec::from_iter(changed.then(|| [0, item.encode_utf16().count()]))
    };
    match (before, after) {
        (Written::Text(before), Written::Text(after)) => {
            changed_words(before, after).map(|side| vec![ranges(&side)])
        }
        (Written::List(before), Written::List(after)) => {
            let [lost, gained] = changed_items(before, after);
            [(before, lost), (after, gained)]
                .map(|(items, changed)| items.iter().zip(changed).map(whole).collect())
        }
        _ => Default::default(),
    }
}
