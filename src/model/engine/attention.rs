//! Attention within one sequence, always in f32.

use super::kernel::{Buffer, Format, Kernel, Operand, Rows, RowsMut, Store, Weights};

/// Queries are taken this many at a time, so that their scores stay in the cache.
const QUERIES: usize = 48;

/// The working memory of attention.
#[derive(Default)]
pub(super) struct Attention {
    keys: Weights,
    values: Weights,
    operand: Operand,
    scores: Buffer,
}

impl Attention {
    /// Stores softmax(`queries` × `keys`ᵀ) × `values` in `out`. The queries are already scaled.
    pub fn attend(
        &mut self,
        kernel: Kernel,
        [queries, keys, values]: [Rows<'_>; 3],
        mut out: RowsMut<'_>,
    ) {
        let tokens = keys.count();
        self.keys.pack(kernel, Format::F32, keys);
        self.values.pack_columns(kernel, values);
        for start in (0..queries.count()).step_by(QUERIES) {
            let rows = start..queries.count().min(start + QUERIES);
            let scores = self.scores.resize(rows.len() * tokens);
            self.operand.pack(kernel, Format::F32, queries.rows(rows.clone()));
            self.keys.multiply(&self.operand, RowsMut::new(scores, tokens), Store::Plain);
            self.operand.pack_softmax(kernel, scores, tokens);
            let out = out.part(rows, 0..self.values.outputs());
            self.values.multiply(&self.operand, out, Store::Plain);
        }
    }
}
