//! Operations along one row. Each packs the row for the next product while it is in the cache.

use rten_simd::{Isa, SimdOp};
use rten_vecmath::{Softmax, Sum, SumSquare};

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
        self.run(SumSquare::new(values))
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
        let mean = Sum::new(row).eval(isa) / row.len() as f32;
        for value in row.iter_mut() {
            *value -= mean;
        }
        let factor = (SumSquare::new(row).eval(isa) / row.len() as f32 + epsilon).sqrt().recip();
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
