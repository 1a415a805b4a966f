//! A tile's sums → outputs: scaled, biased, activated and stored while they are still in the cache.

use std::f64::consts::FRAC_1_SQRT_2;

use rten_simd::ops::{BitOps, FloatOps, NumOps, ToFloat};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Silu, Tanh};

use super::Format;
use super::pack::BLOCK;
use super::tile::MOST_SUMS;

/// The panels of a group. Its weights stay in the second-level cache while every row passes them,
/// and it is what an idle thread takes over at a time.
pub(super) const GROUP: usize = 4;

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

/// How far apart the outputs lie: from one tile of rows, row of a tile or block of columns to the
/// next.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub tile: usize,
    pub row: usize,
    pub block: usize,
}

impl Steps {
    #[inline(always)]
    pub fn offset(self, tile: usize, row: usize, column: usize) -> usize {
        tile * self.tile + row * self.row + column / BLOCK * self.block + column % BLOCK
    }
}

/// Turns the sums of a row of tiles into outputs. Only a product makes one, over memory that it owns:
/// `width` values for each of `row_scales`, at `steps` from `start`.
pub(super) struct Finish<'a> {
    pub sums: &'a [[f32; MOST_SUMS]; GROUP],
    pub format: Format,
    pub row_scales: &'a [f32],
    pub scales: &'a [f32],
    pub bias: &'a [f32],
    pub store: Store,
    pub start: *mut f32,
    pub steps: Steps,
    pub width: usize,
}

impl Finish<'_> {
    /// Stores `combine(output, what was there)`.
    #[inline(always)]
    fn each<I: Isa>(&self, isa: I, combine: impl Fn(I::F32, &[f32]) -> I::F32) {
        let whole = GROUP * 2 * isa.f32().len();
        // With these two constant, a row is one run of instructions.
        match (self.format, self.width == whole) {
            (Format::I16, true) => self.rows(isa, Format::I16, whole, combine),
            _ => self.rows(isa, self.format, self.width, combine),
        }
    }

    #[inline(always)]
    fn rows<I: Isa>(
        &self,
        isa: I,
        format: Format,
        width: usize,
        combine: impl Fn(I::F32, &[f32]) -> I::F32,
    ) {
        let Finish { sums, row_scales, start, steps, .. } = *self;
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let vectors = width.div_ceil(lanes).min(2 * GROUP);
        let (scales, bias) = (&self.scales[..vectors * lanes], &self.bias[..vectors * lanes]);
        for row in 0..row_scales.len().min(MOST_SUMS / (2 * lanes)) {
            let row_scale = ops.splat(row_scales[row]);
            for vector in 0..vectors {
                let column = vector * lanes;
                let bias = ops.load(&bias[column..]);
                let sums = &sums[vector / 2][(row * 2 + vector % 2) * lanes..][..lanes];
                let value = match format {
                    Format::F32 => ops.add(ops.load(sums), bias),
                    Format::I16 => {
                        let sums = isa.i32().to_float(isa.i32().load(bytemuck::cast_slice(sums)));
                        ops.mul_add(sums, ops.mul(ops.load(&scales[column..]), row_scale), bias)
                    }
                };
                let (start, count) =
                    (start.wrapping_add(steps.offset(0, row, column)), lanes.min(width - column));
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
            // Exact answers keep the bits that caches hold.
            Store::Activated(Activation::Gelu) if self.format == Format::F32 => {
                each!(|x, _| Gelu {}.eval(isa, x))
            }
            Store::Activated(Activation::Gelu) => each!(|x, _| gelu(isa, x)),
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

/// x·Φ(x), which is max(x, 0) − |x|·erfc(|x| / √2) / 2. By Abramowitz and Stegun 7.1.28, erfc is within
/// 3·10⁻⁷ of a polynomial to the power −16, which takes half the steps of a formula with `exp`.
#[inline(always)]
fn gelu<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    const OF_ERFC: [f64; 7] = [
        1.0,
        0.070_523_078_4,
        0.042_282_012_3,
        0.009_270_527_2,
        0.000_152_014_3,
        0.000_276_567_2,
        0.000_043_063_8,
    ];
    /// The same for |x|, and times the 16th root of 2.
    const TERMS: [f32; 7] = {
        let (mut terms, mut factor, mut power) = ([0.0; 7], 1.044_273_782_427_413_8, 0);
        while power < 7 {
            terms[power] = (OF_ERFC[power] * factor) as f32;
            (factor, power) = (factor * FRAC_1_SQRT_2, power + 1);
        }
        terms
    };
    let ops = isa.f32();
    let (size, mut divisor) = (ops.abs(x), ops.splat(TERMS[6]));
    for power in (0..6).rev() {
        divisor = ops.mul_add(divisor, size, ops.splat(TERMS[power]));
    }
    for _ in 0..4 {
        divisor = ops.mul(divisor, divisor);
    }
    ops.sub(ops.max(x, ops.zero()), ops.div(size, divisor))
}
