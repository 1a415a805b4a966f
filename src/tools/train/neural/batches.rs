//! Which rows are learnt together, and which are computed together.

use crate::base::random::Stream;

/// Rows are sorted by length among this many batches, which leaves little padding and still gives
/// a row other neighbours in every epoch.
const POOLED_BATCHES: usize = 32;

/// In each epoch one token in this many is left out, so that no text is learnt by a single word.
const LEFT_OUT: usize = 10;

/// The most tokens of one pass, padding included. It bounds the memory that gradients need.
const PASS_TOKENS: usize = 2048;

/// Padding past this many tokens costs more than another pass.
const PASS_PADDING: usize = 128;

/// A text's tokens, and the position of its label.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row {
    pub ids: Vec<u32>,
    pub label: usize,
}

/// The batches of one epoch, each with its shortest row first.
pub(super) fn epoch(rows: &[Row], batch_size: usize, mut stream: Stream) -> Vec<Vec<Row>> {
    let mut rows: Vec<Row> = rows.iter().map(|row| thinned(row, &mut stream)).collect();
    stream.shuffle(&mut rows);
    for pool in rows.chunks_mut(batch_size.saturating_mul(POOLED_BATCHES)) {
        pool.sort_by_key(|row| row.ids.len());
    }
    let mut batches: Vec<_> = rows.chunks(batch_size).map(<[Row]>::to_vec).collect();
    stream.shuffle(&mut batches);
    batches
}

/// The first and the last token stay, since they are the tokenizer's own, and one between them.
fn thinned(row: &Row, stream: &mut Stream) -> Row {
    let last = row.ids.len() - 1;
    let kept = (0..=last).filter(|&at| at == 0 || at == last || stream.below(LEFT_OUT) > 0);
    let ids: Vec<u32> = kept.map(|at| row.ids[at]).collect();
    if ids.len() > 2 { Row { ids, label: row.label } } else { row.clone() }
}

/// Cuts rows that are sorted by length into those that pass through the network together.
pub(super) fn passes(mut rows: &[Row]) -> Vec<&[Row]> {
    let mut passes = Vec::new();
    while let Some(first) = rows.first() {
        let mut tokens = first.ids.len();
        let fits = |(row, count): &(&Row, usize)| {
            tokens += row.ids.len();
            let padded = count * row.ids.len();
            padded <= PASS_TOKENS && padded - tokens <= PASS_PADDING
        };
        let more = rows[1..].iter().zip(2..).take_while(fits).count();
        let (pass, rest) = rows.split_at(1 + more);
        passes.push(pass);
        rows = rest;
    }
    passes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::random::Key;

    proptest! {
        #[test]
        fn an_epoch_passes_each_row_once_with_its_ends_and_bounded_padding(
            lengths in prop::collection::vec(1..300_u32, 1..80),
            batch_size in 1..40_usize,
        ) {
            let row = |(label, &length)| Row { ids: (0..length).collect(), label };
            let rows: Vec<Row> = lengths.iter().enumerate().map(row).collect();
            let batches = epoch(&rows, batch_size, Key::seeded(0).stream());
            prop_assert_eq!(batches.len(), rows.len().div_ceil(batch_size));
            let mut seen = Vec::new();
            for pass in batches.iter().flat_map(|batch| passes(batch)) {
                let padded = pass.len() * pass.iter().map(|row| row.ids.len()).max().unwrap();
                let tokens: usize = pass.iter().map(|row| row.ids.len()).sum();
                prop_assert!(padded <= PASS_TOKENS && padded - tokens <= PASS_PADDING);
                for Row { ids, label } in pass {
                    prop_assert_eq!((ids[0], ids[ids.len() - 1]), (0, lengths[*label] - 1));
                    seen.push(*label);
                }
            }
            seen.sort_unstable();
            prop_assert!(seen.into_iter().eq(0..rows.len()));
        }
    }
}
