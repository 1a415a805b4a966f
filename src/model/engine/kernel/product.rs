//! The matrix product: which tiles are computed in which order, and by which thread.

use std::ops::Range;

use rayon::prelude::*;

use super::finish::{Activation, Finish, GROUP, Steps, Store};
use super::pack::{BLOCK, Shape};
use super::tile::{LINES_AHEAD, MOST_SUMS, Tile, prefetch_line};
use super::{Buffer, Format, Operand, Rows, RowsMut, Weights, nth};

/// The multiplications below which a product is not worth offering to other threads: about 30 µs.
const SMALL: usize = 1 << 22;

impl Weights {
    /// Stores `operand` × weightsᵀ + bias in `out`.
    pub fn multiply(&self, operand: &Operand, out: RowsMut<'_>, store: Store) {
        let Shape { kernel, format, .. } = self.shape.expect("the weights are packed");
        assert_eq!((out.count, out.width), (operand.scales.len(), self.outputs));
        assert!(out.width <= out.stride, "rows do not overlap");
        let steps =
            Steps { tile: kernel.tile(format).height * out.stride, row: out.stride, block: BLOCK };
        self.multiply_into(operand, out.values, steps, store);
    }

    /// Makes the activated product the left factor of the next one. In f32 it is written straight
    /// into that layout; 16 bits need a whole row for its scale, so it passes through `spare`.
    pub fn multiply_and_pack(
        &self,
        operand: &Operand,
        activation: Activation,
        spare: &mut Buffer,
        out: &mut Operand,
    ) {
        let shape = Shape { depth: self.outputs, ..self.shape.expect("the weights are packed") };
        let (rows, store) = (operand.scales.len(), Store::Activated(activation));
        if shape.format == Format::F32 && self.outputs.is_multiple_of(BLOCK) {
            out.prepare(shape, rows);
            let height = shape.kernel.tile(shape.format).height;
            let steps = Steps { tile: height * self.outputs, row: BLOCK, block: height * BLOCK };
            self.multiply_into(operand, out.words.values_mut(), steps, store);
        } else {
            let values = spare.resize(rows * self.outputs);
            self.multiply(operand, RowsMut::new(values, self.outputs), store);
            out.pack(shape.kernel, shape.format, Rows::new(values, self.outputs));
        }
    }

    /// Threads of the current pool that have nothing else to do take some of the outputs, which
    /// keeps them busy when the last batches of a call are running.
    ///
    /// `steps` give each output a place of its own, and the last output the last place.
    fn multiply_into(&self, operand: &Operand, out: &mut [f32], steps: Steps, store: Store) {
        let shape = self.shape.expect("the weights are packed");
        assert_eq!(Some(shape), operand.shape, "the factors fit each other");
        let (size, rows) = (shape.kernel.tile(shape.format), operand.scales.len());
        let Some(last) = rows.checked_sub(1) else { return };
        let end = steps.offset(last / size.height, last % size.height, self.outputs - 1);
        assert!(end < out.len(), "there is room for the product");
        let target = Target(out.as_mut_ptr());
        let product = Product { weights: self, operand, shape, target, steps, store };
        let width = GROUP * size.width;
        let groups = 0..self.outputs.div_ceil(width);
        // SAFETY: `out` was checked above and is borrowed until we return. Each group is written
        // once, and no two have a column in common.
        let write = |group: usize| unsafe {
            product.write(group * width..self.outputs.min((group + 1) * width));
        };
        if rows * self.outputs * shape.depth < SMALL {
            groups.for_each(write);
        } else {
            groups.into_par_iter().with_max_len(1).for_each(write);
        }
    }
}

/// The matrix that several threads write, each in its own columns.
struct Target(*mut f32);

// SAFETY: it is written only by `Product::write`, whose callers keep to columns of their own.
unsafe impl Sync for Target {}

struct Product<'a> {
    weights: &'a Weights,
    operand: &'a Operand,
    shape: Shape,
    target: Target,
    steps: Steps,
    store: Store,
}

#[repr(align(64))]
struct Sums([[f32; MOST_SUMS]; GROUP]);

impl Product<'_> {
    /// Computes the `columns` of one group.
    ///
    /// # Safety
    /// The target has a row for each row of the operand, and nothing else uses these columns of it.
    unsafe fn write(&self, columns: Range<usize>) {
        let Shape { kernel, format, .. } = self.shape;
        let size = kernel.tile(format);
        let words = self.shape.blocks() * BLOCK;
        let mut sums = Sums([[0.0; MOST_SUMS]; GROUP]);
        let (panels, panel_len) = (columns.len().div_ceil(size.width), size.width * words);
        let padded = columns.start..columns.start + panels * size.width;
        let own = &self.weights.words.values()[padded.start * words..padded.end * words];
        let (scales, bias) = (&self.weights.scales[padded.clone()], &self.weights.bias[padded]);
        let of_outputs = &self.weights.excess[columns.start..];
        let (store, steps, width) = (self.store, self.steps, columns.len());
        let (lefts, of_rows) = (self.operand.words.values(), self.operand.excess.as_slice());
        let mut start = self.target.0.wrapping_add(steps.offset(0, 0, columns.start));
        let mut fetched = 0;
        for (index, row_scales) in self.operand.scales.chunks(size.height).enumerate() {
            let (rows, left) = (row_scales.len(), &lefts[nth(index, size.height * words)]);
            let of_rows = &of_rows[index * size.height..];
            for (panel, sums) in sums.0[..panels].iter_mut().enumerate() {
                let (column, right) = (panel * size.width, &own[nth(panel, panel_len)]);
                // The first tiles fetch the next group between them; the rest ask for what is here.
                let next = own.as_ptr_range().end.wrapping_add(fetched);
                let ahead = if fetched < own.len() { next } else { right.as_ptr() };
                fetched += LINES_AHEAD * words;
                for row in 0..rows {
                    for column in [column, column + size.width - 1] {
                        prefetch_line(start.wrapping_add(steps.offset(0, row, column)));
                    }
                }
                let excess = [of_rows, &of_outputs[column..]];
                kernel.sum(format, Tile { rows, left, right, excess, ahead, sums });
            }
            let sums = &sums.0;
            kernel.run(Finish {
                sums,
                format,
                row_scales,
                scales,
                bias,
                store,
                start,
                steps,
                width,
            });
            start = start.wrapping_add(steps.tile);
        }
    }
}
