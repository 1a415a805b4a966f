//! Operations along one row. Each packs the row for the next product while it is in the cache.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::Softmax;

use super::pack::Shape;
use super::{Format, Kernel, Operand};

impl Operand {
    /// Applies layer norm to each row of `values` in place, and packs the result.
    pub fn pack_normalized(
        &mut self,
        kernel: Kernel,
        format: Format,
        values: &mut [f32],
        (gain, bias): (&[f32], &[f32]),
        epsilon: f32,
    ) {
        self.prepare(Shape { kernel, format, depth: gain.len() }, values.len() / gain.len());
        for (index, row) in values.chunks_exact_mut(gain.len()).enumerate() {
            kernel.run(LayerNorm { row, gain, bias, epsilon });
            self.set_row(index, row);
        }
    }

    /// Applies softmax to each row of `values` in place, and packs the result as f32.
    pub fn pack_softmax(&mut self, kernel: Kernel, values: &mut [f32], width: usize) {
        self.prepare(Shape { kernel, format: Format::F32, depth: width }, values.len() / width);
        for (index, row) in values.chunks_exact_mut(width).enumerate() {
            self.set_row(index, kernel.run(Softmax::new_mut(row)));
        }
    }
}

impl Kernel {
    /// Stores (`first` + `second`) × `factor` + `bias` in `out`.
    pub fn blend(self, [first, second, bias]: [&[f32]; 3], factor: f32, out: &mut [f32]) {
        self.run(Blend { first, second, bias, factor, out });
    }

    pub fn sum_of_squares(self, values: &[f32]) -> f32 {
        self.run(Sum::<true>(values))
    }
}

/// The sum of some values, or of their squares. The sums of `rten-vecmath` are not inlined into a
/// caller's instruction set, and took an eighth of a 16-bit run.
pub(super) struct Sum<'a, const SQUARES: bool>(pub &'a [f32]);

impl<const SQUARES: bool> SimdOp for Sum<'_, SQUARES> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let ops = isa.f32();
        // Four chains hide the latency of an addition.
        let mut totals = [ops.zero(); 4];
        let groups = self.0.chunks_exact(4 * ops.len());
        for values in groups.remainder().chunks(ops.len()) {
            let x = ops.load_pad(values).0;
            totals[0] = if SQUARES { ops.mul_add(x, x, totals[0]) } else { ops.add(x, totals[0]) };
        }
        for group in groups {
            for (index, total) in totals.iter_mut().enumerate() {
                let x = ops.load(&group[index * ops.len()..]);
                *total = if SQUARES { ops.mul_add(x, x, *total) } else { ops.add(x, *total) };
            }
        }
        ops.sum(ops.add(ops.add(totals[0], totals[1]), ops.add(totals[2], totals[3])))
    }
}

// The compiler vectorises the plain loops below with the instructions of the kernel that runs them.

struct LayerNorm<'a> {
    row: &'a mut [f32],
    gain: &'a [f32],
    bias: &'a [f32],
    epsilon: f32,
}

impl SimdOp for LayerNorm<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let LayerNorm { row, gain, bias, epsilon } = self;
        let mean = Sum::<false>(row).eval(isa) / row.len() as f32;
        for value in row.iter_mut() {
            *value -= mean;
        }
        let factor = (Sum::<true>(row).eval(isa) / row.len() as f32 + epsilon).sqrt().recip();
        for ((value, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
            *value = *value * factor * gain + bias;
        }
    }
}

struct Blend<'a> {
    first: &'a [f32],
    second: &'a [f32],
    bias: &'a [f32],
    factor: f32,
    out: &'a mut [f32],
}

impl SimdOp for Blend<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let terms = self.first.iter().zip(self.second).zip(self.bias);
        for (out, ((first, second), bias)) in self.out.iter_mut().zip(terms) {
            *out = (first + second) * self.factor + bias;
        }
    }
}
