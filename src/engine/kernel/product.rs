//! The matrix product, with its bias, activation and residual applied while a tile is still hot.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Silu, Tanh};

use super::pack::{BLOCK, Shape};
use super::tile::{LINES_AHEAD, MOST_SUMS, Tile, prefetch_line};
use super::{Format, Operand, RowsMut, Weights};

/// The outputs that an idle thread takes over at a time: a multiple of every tile's width.
const SHARE: usize = 128;

/// The multiplications below which a product is not worth offering to other threads: about 30 µs.
const SMALL: usize = 1 << 22;

/// A function of each output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    Gelu,
    /// The approximation of GELU by `tanh`.
    GeluTanh,
    Relu,
    Silu,
    Tanh,
}

/// What becomes of each output, after its bias.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Store {
    Plain,
    /// It is added to what is there.
    Added,
    Activated(Activation),
}

impl Weights {
    /// Stores `operand` × weightsᵀ + bias in `out`.
    ///
    /// Threads of the current pool that have nothing else to do take some of the outputs, which
    /// keeps them busy when the last batches of a call are running.
    pub fn multiply(&self, operand: &Operand, out: RowsMut<'_>, store: Store) {
        let shape = self.shape.expect("the weights are packed");
        assert_eq!(Some(shape), operand.shape, "the factors fit each other");
        assert_eq!((out.count, out.width), (operand.scales.len(), self.outputs));
        if out.count == 0 {
            return;
        }
        assert!(out.width <= out.stride, "rows do not overlap");
        assert!((out.count - 1) * out.stride + out.width <= out.values.len(), "all rows are there");
        let target = Target { start: out.values.as_mut_ptr(), stride: out.stride };
        let product = Product { weights: self, operand, shape, target, store };
        if out.count * self.outputs * shape.depth < SMALL {
            // SAFETY: `out` was checked above and is borrowed until we return. This is its one writer.
            unsafe { product.write(0..self.outputs) };
        } else {
            (0..self.outputs.div_ceil(SHARE)).into_par_iter().with_max_len(1).for_each(|share| {
                // SAFETY: as above, and no two shares have a column in common.
                unsafe { product.write(share * SHARE..self.outputs.min((share + 1) * SHARE)) };
            });
        }
    }
}

/// The matrix that several threads write, each in its own columns.
struct Target {
    start: *mut f32,
    stride: usize,
}

// SAFETY: it is written only by `Product::write`, whose callers keep to columns of their own.
unsafe impl Sync for Target {}

struct Product<'a> {
    weights: &'a Weights,
    operand: &'a Operand,
    shape: Shape,
    target: Target,
    store: Store,
}

#[repr(align(64))]
struct Sums([f32; MOST_SUMS]);

impl Product<'_> {
    /// Computes `columns`, which start at the edge of a panel.
    ///
    /// # Safety
    /// The target has a row for each row of the operand, and nothing else uses these columns of it.
    unsafe fn write(&self, columns: Range<usize>) {
        let Shape { kernel, format, .. } = self.shape;
        let size = kernel.tile(format);
        let words = self.shape.blocks() * BLOCK;
        let mut sums = Sums([0.0; MOST_SUMS]);
        for column in columns.clone().step_by(size.width) {
            let right = &self.weights.words.values()[column * words..][..size.width * words];
            let lefts = self.operand.words.values().chunks_exact(size.height * words);
            for (index, (left, row_scales)) in
                lefts.zip(self.operand.scales.chunks(size.height)).enumerate()
            {
                // The first tiles fetch the next panel between them; the rest ask for this one.
                let fetched = index * LINES_AHEAD * words;
                let offset = if fetched < right.len() { right.len() + fetched } else { 0 };
                let ahead = right.as_ptr().wrapping_add(offset);
                let rows = row_scales.len();
                let corner = index * size.height * self.target.stride + column;
                for row in 0..rows {
                    let start = self.target.start.wrapping_add(corner + row * self.target.stride);
                    (0..size.width)
                        .step_by(BLOCK)
                        .for_each(|i| prefetch_line(start.wrapping_add(i)));
                }
                kernel.sum(format, Tile { rows, left, right, ahead, sums: &mut sums.0 });
                kernel.run(Finish {
                    sums: &sums.0,
                    format,
                    row_scales,
                    scales: &self.weights.scales[column..][..size.width],
                    bias: &self.weights.bias[column..][..size.width],
                    store: self.store,
                    start: self.target.start.wrapping_add(corner),
                    stride: self.target.stride,
                    width: size.width.min(columns.end - column),
                });
            }
        }
    }
}

/// Turns a tile's sums into outputs. Only [`Product::write`] makes one, over memory that it owns:
/// `width` values at `start`, and again every `stride` values for each of `row_scales`.
struct Finish<'a> {
    sums: &'a [f32; MOST_SUMS],
    format: Format,
    row_scales: &'a [f32],
    scales: &'a [f32],
    bias: &'a [f32],
    store: Store,
    start: *mut f32,
    stride: usize,
    width: usize,
}

impl Finish<'_> {
    /// Stores `combine(output, what was there)`.
    #[inline(always)]
    fn each<I: Isa>(self, isa: I, combine: impl Fn(I::F32, &[f32]) -> I::F32) {
        let ops = isa.f32();
        let lanes = ops.len();
        for column in (0..self.width).step_by(lanes) {
            let (scales, bias) = (ops.load(&self.scales[column..]), ops.load(&self.bias[column..]));
            let count = lanes.min(self.width - column);
            for (row, &row_scale) in self.row_scales.iter().enumerate() {
                let sums = &self.sums[row * 2 * lanes + column..][..lanes];
                let value = match self.format {
                    Format::F32 => ops.add(ops.load(sums), bias),
                    Format::I16 => {
                        let sums = isa.i32().load(bytemuck::cast_slice(sums));
                        let scales = ops.mul(scales, ops.splat(row_scale));
                        ops.mul_add(
                            rten_simd::ops::ToFloat::to_float(isa.i32(), sums),
                            scales,
                            bias,
                        )
                    }
                };
                let start = self.start.wrapping_add(row * self.stride + column);
                // SAFETY: these `count` values are among those that this tile owns.
                let out = unsafe { std::slice::from_raw_parts_mut(start, count) };
                let value = combine(value, out);
                if count == lanes {
                    ops.store(value, out);
                } else {
                    // SAFETY: the mask covers exactly the values of `out`.
                    unsafe { ops.store_ptr_mask(value, out.as_mut_ptr(), ops.first_n_mask(count)) };
                }
            }
        }
    }
}

impl SimdOp for Finish<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        macro_rules! each {
            (|$value:ident, $old:pat_param| $body:expr) => {
                self.each(
                    isa,
                    #[inline(always)]
                    |$value, $old| $body,
                )
            };
        }
        match self.store {
            Store::Plain => each!(|x, _| x),
            Store::Added => each!(|x, old| {
                ops.add(x, if old.len() == ops.len() { ops.load(old) } else { ops.load_pad(old).0 })
            }),
            Store::Activated(Activation::Gelu) => each!(|x, _| Gelu {}.eval(isa, x)),
            Store::Activated(Activation::GeluTanh) => each!(|x, _| ApproxGelu {}.eval(isa, x)),
            // Unlike `max`, this keeps a NaN, so that broken weights cannot pass for an answer.
            Store::Activated(Activation::Relu) => {
                each!(|x, _| ops.select(ops.zero(), x, ops.lt(x, ops.zero())))
            }
            Store::Activated(Activation::Silu) => each!(|x, _| Silu {}.eval(isa, x)),
            Store::Activated(Activation::Tanh) => each!(|x, _| Tanh {}.eval(isa, x)),
        }
    }
}
