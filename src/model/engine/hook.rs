//! What watches a batch on its way from layer to layer. It can read, and change nothing.

use std::ops::Range;

use super::kernel::Rows;

pub(super) trait Hook {
    /// Sees what each layer but the last hands on: a row for each token, and a span of rows for
    /// each sequence.
    fn between_layers(&mut self, _states: Rows<'_>, _spans: &[Range<usize>]) {}

    /// Sees what the head reads of the last layer, for each sequence.
    fn before_head<'a>(&mut self, _summaries: impl Iterator<Item = &'a [f32]>) {}
}

/// No hook, which compiles to nothing.
impl Hook for () {}

/// For each sequence, one activation for each unit of each layer: its mean over the tokens or, in
/// the last layer, what the head reads.
pub(super) struct Trace(pub Vec<Vec<f32>>);

impl Trace {
    pub fn new(sequences: usize) -> Trace {
        Trace(vec![Vec::new(); sequences])
    }
}

impl Hook for Trace {
    fn between_layers(&mut self, states: Rows<'_>, spans: &[Range<usize>]) {
        for (own, span) in self.0.iter_mut().zip(spans) {
            own.extend(mean(states.rows(span.clone())));
        }
    }

    fn before_head<'a>(&mut self, summaries: impl Iterator<Item = &'a [f32]>) {
        self.0.iter_mut().zip(summaries).for_each(|(own, summary)| own.extend(summary));
    }
}

pub(super) fn mean(rows: Rows<'_>) -> Vec<f32> {
    let mut total = rows.row(0).to_vec();
    for row in 1..rows.count() {
        total.iter_mut().zip(rows.row(row)).for_each(|(total, value)| *total += value);
    }
    total.iter_mut().for_each(|total| *total /= rows.count() as f32);
    total
}
