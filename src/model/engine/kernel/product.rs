//! The matrix product, with its bias, activation and residual applied while a tile is still hot.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Silu, Tanh};

use super::pack::{BLOCK, Shape};
use super::tile::{LINES_AHEAD, MOST_SUMS, Tile, prefetch_line};
use super::{Buffer, Format, Operand, Rows, RowsMut, Weights, nth};

/// The panels of a group. Its weights stay in the second-level cache while every row passes them,
/// and it is what an idle thread takes over at a time.
const GROUP: usize = 4;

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
    /// It multiplies what is there.
    Multiplied,
    Activated(Activation),
}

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

/// How far apart the outputs lie: from one tile of rows, row of a tile or block of columns to the
/// next.
#[derive(Clone, Copy)]
struct Steps {
    tile: usize,
    row: usize,
    block: usize,
}

impl Steps {
    #[inline(always)]
    fn offset(self, tile: usize, row: usize, column: usize) -> usize {
        tile * self.tile + row * self.row + column / BLOCK * self.block + column % BLOCK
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
        let (lefts, mut fetched) = (self.operand.words.values(), 0);
        for (index, row_scales) in self.operand.scales.chunks(size.height).enumerate() {
            let (rows, left) = (row_scales.len(), &lefts[nth(index, size.height * words)]);
            let start = self.target.0.wrapping_add(self.steps.offset(index, 0, columns.start));
            for (panel, sums) in sums.0[..panels].iter_mut().enumerate() {
                let (column, right) = (panel * size.width, &own[nth(panel, panel_len)]);
                // The first tiles fetch the next group between them; the rest ask for what is here.
                let next = own.as_ptr_range().end.wrapping_add(fetched);
                let ahead = if fetched < own.len() { next } else { right.as_ptr() };
                fetched += LINES_AHEAD * words;
                for row in 0..rows {
                    for column in [column, column + size.width - 1] {
                        prefetch_line(start.wrapping_add(self.steps.offset(0, row, column)));
                    }
                }
                let of_outputs = &self.weights.excess[columns.start + column..];
                let excess = [&self.operand.excess[index * size.height..], of_outputs];
                kernel.sum(format, Tile { rows, left, right, excess, ahead, sums });
            }
            let Product { store, steps, .. } = *self;
            let (sums, width) = (&sums.0, columns.len());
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
        }
    }
}

/// Turns the sums of a row of tiles into outputs. Only [`Product::write`] makes one, over memory that it owns:
/// `width` values for each of `row_scales`, at `steps` from `start`.
struct Finish<'a> {
    sums: &'a [[f32; MOST_SUMS]; GROUP],
    format: Format,
    row_scales: &'a [f32],
    scales: &'a [f32],
    bias: &'a [f32],
    store: Store,
    start: *mut f32,
    steps: Steps,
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
            let sums = &self.sums[column / (2 * lanes)][column % (2 * lanes)..];
            for (row, &row_scale) in self.row_scales.iter().enumerate() {
                let sums = &sums[row * 2 * lanes..][..lanes];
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
                let start = self.start.wrapping_add(self.steps.offset(0, row, column));
                // SAFETY: these `count` values are among those that these tiles own.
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
            Store::Added => each!(|x, old| ops.add(x, load(isa, old))),
            Store::Multiplied => each!(|x, old| ops.mul(x, load(isa, old))),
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

/// Up to one vector of `values`.
#[inline(always)]
fn load<I: Isa>(isa: I, values: &[f32]) -> I::F32 {
    let ops = isa.f32();
    if values.len() == ops.len() { ops.load(values) } else { ops.load_pad(values).0 }
}
