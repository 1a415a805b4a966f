//! Teaches the tagger of [`Asides`] from rows, and from the same rows with an aside added.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::learner::{Example, Lesson, Made};
use crate::base::error::Result;
use crate::base::random::Key;
use crate::model::trained::linear::{Asides, pieces};

// These four were chosen on the validation rows of Firefox's reports and of Banking77.
const EPOCHS: usize = 3;
const LEARNING_RATE: f32 = 0.02;
/// New asides have other words, so it must know them by more than their words. Of a hundred, these
/// many give way to a word of the rows, and these many to none that it knows.
const EXCHANGED: usize = 35;
const HIDDEN: usize = 20;

/// A text, and for each piece whether it is an aside. A row of the file has no list.
pub(super) type Tagged<'a> = (&'a str, Vec<bool>);

/// Nothing, unless `example` is a row with whole pieces added that leave its meaning alone.
pub(super) fn tagged<'a>(example: &Example<'a>, max_length: usize) -> Option<Tagged<'a>> {
    let Made::Harmlessly { original } = example.made else { return None };
    // The time of a diff grows with the square of the length, and the end of a long text is not read.
    let read = |text| Vec::from_iter(pieces(text).take(max_length).map(|(piece, _)| piece));
    let (old, new, mut added) = (read(original), read(example.text), Vec::new());
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        match step {
            DiffOp::Equal { len, .. } => added.extend(vec![false; len]),
            DiffOp::Insert { new_len, .. } => added.extend(vec![true; new_len]),
            DiffOp::Delete { .. } if added.len() == max_length => {}
            DiffOp::Delete { .. } | DiffOp::Replace { .. } => return None,
        }
    }
    added.contains(&true).then_some((example.text, added))
}

/// Learns from the `rows` of the file, and from some of them `with_asides`.
pub(super) fn learn(
    rows: &[&str],
    with_asides: &[Tagged<'_>],
    max_length: usize,
    lesson: &Lesson<'_>,
) -> Result<Asides> {
    let mut asides = Asides::of_rows(rows.iter().copied(), max_length);
    let ordinary: Vec<_> =
        rows.iter().flat_map(|row| asides.pieces(row, max_length, |_| true)).collect();
    let with_asides = with_asides.iter().map(|(text, added)| (*text, &added[..]));
    let mut taught: Vec<_> = rows.iter().map(|row| (*row, &[][..])).chain(with_asides).collect();
    let mut stream = Key::seeded(lesson.seed).text("asides").stream();
    for epoch in 1..=EPOCHS {
        stream.shuffle(&mut taught);
        for &(text, added) in &taught {
            lesson.watcher.cancel.check()?;
            let is_aside = |place: usize| added.get(place) == Some(&true);
            let mut pieces = asides.pieces(text, max_length, |place| !is_aside(place));
            for (_, piece) in pieces.iter_mut().enumerate().filter(|(place, _)| is_aside(*place)) {
                match (stream.below(100), stream.choose(&ordinary)) {
                    (..EXCHANGED, Some(other)) => {
                        (piece.word, piece.familiarity) = (other.word, other.familiarity)
                    }
                    (draw, _) if draw < EXCHANGED + HIDDEN => {
                        piece.word = stream.below(1 << 30) as u32
                    }
                    _ => {}
                }
            }
            let features: Vec<_> =
                (0..pieces.len()).map(|it| Asides::features(&pieces, it)).collect();
            for (place, found) in asides.probabilities(&features).into_iter().enumerate() {
                let (was, is) = (is_aside(place.wrapping_sub(1)), is_aside(place));
                let (state, [start, end]) = &features[place];
                let truths = [(&state[..], is), (start, is && !was), (end, was && !is)];
                for ((slots, truth), found) in truths.into_iter().zip(found) {
                    let step = LEARNING_RATE / epoch as f32 * (f32::from(truth) - found);
                    slots.iter().for_each(|&slot| asides.weights[slot] += step);
                }
            }
        }
    }
    Ok(asides)
}
