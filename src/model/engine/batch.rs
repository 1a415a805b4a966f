//! Sequences laid end to end, and how a call's sequences are dealt into batches.

use std::ops::Range;

use super::kernel::{Buffer, Operand};
use super::positions::Workspace;

/// The tokens of a batch. Each batch reads all the weights from memory, which favours large ones,
/// and works best while its activations stay in the second-level cache.
pub(super) const TOKENS: usize = 384;

/// The memory in which one thread takes a batch through the network. It is kept for the next batch.
#[derive(Default)]
pub(super) struct Batch {
    /// The rows of each sequence.
    pub spans: Vec<Range<usize>>,
    /// One row for each token.
    pub states: Buffer,
    /// `states`, packed for the next product.
    pub packed_states: Operand,
    /// Each token's query, key and value.
    pub projections: Buffer,
    /// What the attention or the feed-forward block holds between its two products.
    pub inner: Buffer,
    pub packed_inner: Operand,
    pub heads: Workspace,
}

impl Batch {
    /// The state of each sequence's first token, end to end.
    pub fn first_states(&self, width: usize) -> Vec<f32> {
        let first = |span: &Range<usize>| &self.states.values()[span.start * width..][..width];
        self.spans.iter().flat_map(first).copied().collect()
    }
}

/// Cuts sequences of these lengths into runs of nearly equal work, the same number for each thread.
pub(super) fn deal(lengths: &[usize], threads: usize) -> Vec<Range<usize>> {
    let total: usize = lengths.iter().sum();
    let count = total.div_ceil(TOKENS).next_multiple_of(threads);
    let mut batches = Vec::new();
    let (mut start, mut tokens) = (0, 0);
    for (index, length) in lengths.iter().enumerate() {
        let before = tokens * count / total;
        tokens += length;
        if tokens * count / total > before {
            batches.push(start..index + 1);
            start = index + 1;
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_sequence_is_dealt_once_into_a_batch_of_bounded_size(
            lengths in prop::collection::vec(1..600_usize, 0..60),
            threads in 1..9_usize,
        ) {
            let batches = deal(&lengths, threads);
            prop_assert!(batches.iter().cloned().flatten().eq(0..lengths.len()));
            for batch in batches {
                prop_assert!(lengths[batch.start..batch.end - 1].iter().sum::<usize>() <= TOKENS);
            }
        }
    }

    #[test]
    fn a_small_call_is_shared_among_the_threads() {
        assert_eq!(deal(&[10; 6], 2), [0..3, 3..6]);
    }
}
