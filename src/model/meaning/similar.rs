//! How alike two answers are.
//!
//! Short ones have the cosine of their embeddings. One embedding of a long answer would miss its
//! end and blur the rest, so there each sentence is matched with the likest one of the other
//! answer, and the score is that of the chunk that is least like its matches. Chunks start at every
//! sentence, so the score does not depend on where a cut happens to fall.

use indexmap::IndexSet;

use super::Pair;
use super::encoder::{Encoder, Piece, dot, nearest};
use crate::base::cancel::Cancel;
use crate::base::error::Result;

/// About 100 words, or the 128 tokens on which the default encoder was trained.
const LONGEST_WHOLE_BYTES: usize = 600;
/// About 30 words: more than a greeting or a sign-off, which alone should fail no answer.
const CHUNK_BYTES: usize = 180;

pub(super) fn scores(
    pairs: &IndexSet<Pair>,
    encoder: &Encoder,
    cancel: &Cancel,
) -> Result<Vec<f64>> {
    let is_short = |text: &&str| text.len() <= LONGEST_WHOLE_BYTES && encoder.fits(text);
    let pieces = pairs.iter().map(|&(first, second)| {
        let whole = [first, second].iter().all(is_short);
        [first, second].map(|text| if whole { vec![text] } else { encoder.sentences(text) })
    });
    let score = |[first, second]: &[Vec<Piece>; 2]| {
        Ok(least_like(first, second, cancel)?.min(least_like(second, first, cancel)?))
    };
    encoder.embed(pieces.collect(), cancel)?.iter().map(score).collect()
}

/// The lowest cosine of a chunk of `own` with the sentences of `other` that match its own.
fn least_like(own: &[Piece], other: &[Piece], cancel: &Cancel) -> Result<f64> {
    let matches = nearest(own, other, cancel)?.into_iter().map(|position| &other[position]);
    let matched: Vec<[&Piece; 2]> = own.iter().zip(matches).map(Into::into).collect();
    // The last chunk is taken backwards, so that it too is full unless the whole answer is not.
    let chunks = (0..matched.len()).map(|start| chunk(matched[start..].iter()));
    let full = chunks.filter(|(bytes, _)| *bytes >= CHUNK_BYTES);
    Ok(full.chain([chunk(matched.iter().rev())]).map(|(_, cosine)| cosine).fold(1.0, f64::min))
}

/// The size of the chunk that `matched` starts with, and the cosine of the sum of its sentences
/// with that of their matches, both weighted by the length of the sentence.
fn chunk<'a>(matched: impl Iterator<Item = &'a [&'a Piece<'a>; 2]>) -> (usize, f64) {
    let (mut sums, mut bytes) = ([Vec::new(), Vec::new()], 0);
    for sides in matched {
        let weight = sides[0].text.len();
        for (sum, side) in sums.iter_mut().zip(sides) {
            sum.resize(side.vector.len(), 0.0);
            sum.iter_mut().zip(&*side.vector).for_each(|(sum, it)| *sum += weight as f32 * it);
        }
        bytes += weight;
        if bytes >= CHUNK_BYTES {
            break;
        }
    }
    let [own, other] = &sums;
    (bytes, dot(own, other) / (dot(own, own) * dot(other, other)).sqrt().max(f64::MIN_POSITIVE))
}
