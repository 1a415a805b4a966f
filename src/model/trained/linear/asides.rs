//! Which pieces of a text are an aside, such as a greeting or a line of a log.
//!
//! A bag of words can be taught to ignore the additions that it was shown, but not others like them.
//! This tagger can: it is a conditional random field of two states, which knows a piece by its word,
//! its shape, its neighbours, and how many of the training rows have it. Saved models depend on every
//! detail here.

use itertools::Itertools;

use super::terms;

/// Features share this many weights, by their hashes; and words share as many counts.
const SLOTS: usize = 1 << 18;

/// To take a request for an aside costs more than the reverse, so it must be this likely.
const SURE: f32 = 0.8;

#[derive(Clone)]
pub(crate) struct Asides {
    pub weights: Vec<f32>,
    /// How many training rows have each word, up to 255.
    pub rows_with: Vec<u8>,
}

/// What is seen of a piece, as hashes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Piece {
    pub word: u32,
    shape: u32,
    /// From 1 to 8, by the logarithm of the rows that have its word.
    pub familiarity: u32,
    opening: u32,
    closing: u32,
}

/// The slots of the features for a piece being an aside, for an aside starting at it, and for one
/// ending before it.
pub(crate) type Features = ([usize; 10], [[usize; 4]; 2]);

/// FNV-1a.
fn hash(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().fold(0x811c_9dc5, |hash, value| (hash ^ value).wrapping_mul(0x0100_0193))
}

fn slot(hash: u32) -> usize {
    (hash ^ (hash >> 18)) as usize % SLOTS
}

impl Asides {
    /// One that knows the words of `rows`, and has learnt nothing.
    pub fn of_rows<'a>(rows: impl Iterator<Item = &'a str>, max_length: usize) -> Asides {
        let mut asides = Asides { weights: vec![0.0; SLOTS], rows_with: vec![0; SLOTS] };
        for row in rows {
            let mut words = Vec::from_iter(
                asides.pieces(row, max_length, |_| false).iter().map(|it| slot(it.word)),
            );
            words.sort_unstable();
            words.dedup();
            words
                .into_iter()
                .for_each(|it| asides.rows_with[it] = asides.rows_with[it].saturating_add(1));
        }
        asides
    }

    pub fn is_whole(&self) -> bool {
        self.weights.len() == SLOTS && self.rows_with.len() == SLOTS
    }

    /// Those of `text`. A piece that `is_counted` among the training rows does not make itself familiar.
    pub fn pieces(
        &self,
        text: &str,
        max_length: usize,
        is_counted: impl Fn(usize) -> bool,
    ) -> Vec<Piece> {
        let class = |sign: char| match sign {
            _ if sign.is_numeric() => '0',
            _ if sign.is_uppercase() => 'A',
            _ if sign.is_alphabetic() => 'a',
            _ => sign,
        };
        let mut last_end = 0;
        let piece = |(place, (piece, end)): (usize, (&str, usize))| {
            let starts_line = text[std::mem::replace(&mut last_end, end)..end].contains('\n');
            let letters =
                piece.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase);
            let word = hash(letters.map(|it| if it.is_numeric() { '0' } else { it }.into()));
            let shape = || piece.chars().map(class).dedup().map(u32::from);
            let rows = self.rows_with[slot(word)].saturating_sub(is_counted(place).into());
            Piece {
                word,
                shape: hash(shape().take(8)),
                familiarity: 1 + (u32::from(rows) + 1).ilog2().min(7),
                opening: hash(shape().take(1).chain([starts_line.into()])),
                closing: hash(shape().last()),
            }
        };
        terms::pieces(text).take(max_length).enumerate().map(piece).collect()
    }

    pub fn features(pieces: &[Piece], place: usize) -> Features {
        let at = |place: usize| pieces.get(place).copied().unwrap_or_default();
        let (before, own, after) = (at(place.wrapping_sub(1)), at(place), at(place + 1));
        let of_state: [&[u32]; 10] = [
            &[],
            &[own.word],
            &[before.word, own.word],
            &[own.word, after.familiarity],
            &[own.shape],
            &[own.familiarity],
            &[own.shape, own.familiarity],
            &[before.familiarity, own.familiarity, after.familiarity],
            &[before.closing, own.opening],
            &[own.closing, after.opening],
        ];
        let of_change: [&[u32]; 4] =
            [&[], &[before.closing], &[own.opening], &[before.closing, own.opening]];
        let mut kinds = 0..;
        let mut slot_of =
            |values: &[u32]| slot(hash(kinds.next().into_iter().chain(values.iter().copied())));
        (of_state.map(&mut slot_of), [(); 2].map(|()| of_change.map(&mut slot_of)))
    }

    /// For each piece, the probabilities that it is an aside, that one starts at it, and that one ends before it.
    pub fn probabilities(&self, features: &[Features]) -> Vec<[f32; 3]> {
        let odds = |slots: &[usize]| {
            slots
                .iter()
                .map(|&it| f64::from(self.weights[it]))
                .sum::<f64>()
                .clamp(-50.0, 50.0)
                .exp()
        };
        // From the state before a piece to its own, where 1 is an aside. A text starts in state 0.
        let steps = features.iter().map(|(state, [starts, ends])| {
            let aside = odds(state);
            [[1.0, odds(starts) * aside], [odds(ends), aside]]
        });
        let steps: Vec<_> = steps.collect();
        let scaled = |pair: [f64; 2]| pair.map(|it| it / (pair[0] + pair[1]));
        let mut forward = vec![[1.0, 0.0]];
        for step in &steps {
            let last = forward[forward.len() - 1];
            forward.push(scaled([0, 1].map(|to| last[0] * step[0][to] + last[1] * step[1][to])));
        }
        let (mut backward, mut found) = ([1.0, 1.0], vec![[0.0; 3]; steps.len()]);
        for (place, step) in steps.iter().enumerate().rev() {
            let joint =
                |from: usize, to: usize| forward[place][from] * step[from][to] * backward[to];
            let all = joint(0, 0) + joint(0, 1) + joint(1, 0) + joint(1, 1);
            found[place] =
                [joint(0, 1) + joint(1, 1), joint(0, 1), joint(1, 0)].map(|it| (it / all) as f32);
            backward = scaled(
                [0, 1].map(|from| step[from][0] * backward[0] + step[from][1] * backward[1]),
            );
        }
        found
    }

    /// For each piece of `text`, whether it is an aside. A text cannot be all aside.
    pub fn of(&self, text: &str, max_length: usize) -> Vec<bool> {
        let pieces = self.pieces(text, max_length, |_| false);
        let features: Vec<_> =
            (0..pieces.len()).map(|place| Asides::features(&pieces, place)).collect();
        let found: Vec<_> =
            self.probabilities(&features).iter().map(|[aside, ..]| *aside > SURE).collect();
        if found.contains(&false) { found } else { Vec::new() }
    }
}
