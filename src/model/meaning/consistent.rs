//! Which sentences of two answers might contradict each other.
//!
//! Models of inference learn from captions of one scene, so they call nearly any two unrelated
//! sentences a contradiction. They are therefore shown only sentences that speak of the same thing:
//! each sentence with the likest one of the other answer, if that is like enough.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Pair;
use super::encoder::{Encoder, Piece, nearest};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::sorting::Ranked;

/// The least cosine of two sentences that are each other's likest. On the tuning half of SICK no
/// contradiction lies below it, and nearly half of the false alarms do.
const RELATED: f64 = 0.5;
/// The same where one has a better match, so that the other is most likely an added remark.
const NEARLY_THE_SAME: f64 = 0.7;
/// The most pairs of sentences that are read for two answers. The likest come first.
const MOST_RIVALS: usize = 48;

/// For each pair of answers, pairs of a sentence from the first and one from the second.
pub(super) fn rivals<'a>(
    pairs: &IndexSet<Pair<'a>>,
    encoder: &Encoder,
    cancel: &Cancel,
) -> Result<Vec<Vec<Pair<'a>>>> {
    let sentences = pairs.iter().map(|&(a, b)| [a, b].map(|text| encoder.sentences(text)));
    let embedded = encoder.embed(sentences.collect(), cancel)?;
    embedded.iter().map(|[first, second]| of_answers(first, second, cancel)).collect()
}

fn of_answers<'a>(
    first: &[Piece<'a>],
    second: &[Piece<'a>],
    cancel: &Cancel,
) -> Result<Vec<Pair<'a>>> {
    let (there, back) = (nearest(first, second, cancel)?, nearest(second, first, cancel)?);
    let matched = (0..).zip(there.iter().copied()).chain(back.iter().copied().zip(0..));
    let related = matched.filter_map(|(a, b): (usize, usize)| {
        let is_mutual =
            second[there[a]].text == second[b].text && first[back[b]].text == first[a].text;
        let cosine = first[a].cosine(&second[b]);
        (cosine >= if is_mutual { RELATED } else { NEARLY_THE_SAME })
            .then_some((cosine, (first[a].text, second[b].text)))
    });
    let related = related.ranked_by(|a, b| b.0.total_cmp(&a.0));
    let openings = Some((first[0].text, second[0].text)).filter(|pair| answer_outright(*pair));
    let rivals = openings.into_iter().chain(related.map(|(_, pair)| pair));
    Ok(rivals.filter(|(a, b)| a != b).unique().take(MOST_RIVALS).collect())
}

/// "No." and "Lyon." name no subject for an embedding to match, but both answer one question.
fn answer_outright((first, second): Pair) -> bool {
    let is_one_word = |text: &str| text.is_ascii() && !text.contains(' ');
    let is_yes_or_no = |text: &str| {
        let opening = text.split([',', '.', '!', ';', ':']).next().unwrap_or_default();
        ["yes", "no"].iter().any(|word| opening.eq_ignore_ascii_case(word))
    };
    is_one_word(first) || is_one_word(second) || (is_yes_or_no(first) && is_yes_or_no(second))
}
