//! Operations along one row.

use rten_simd::functional::simd_map;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};

use super::Kernel;

/// A layer norm.
pub(crate) struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

struct Map<'a, Op>(Op, &'a mut [f32]);

impl<Op: SimdUnaryOp<f32>> SimdOp for Map<'_, Op> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        simd_map(
            isa.f32(),
            self.1,
            #[inline(always)]
            |x| self.0.eval(isa, x),
        );
    }
}

impl Kernel {
    /// Applies `op` to each of `values`, in place.
    pub fn map(self, op: impl SimdUnaryOp<f32>, values: &mut [f32]) {
        self.run(Map(op, values));
    }

    /// Applies `norm` to each of `rows`, which lie end to end.
    pub fn normalize(self, rows: &mut [f32], norm: &Norm) {
        rows.chunks_exact_mut(norm.gain.len()).for_each(|row| self.run(LayerNorm(row, norm)));
    }

    /// In each head of `row`, turns each pair of a value in its first half and its like in the second, by the angle
    /// whose cosine and sine lie at the same places of `turns`.
    pub fn rotate(self, row: &mut [f32], turns: &[f32]) {
        self.run(Rotate { row, turns });
    }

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
struct Sum<'a, const SQUARES: bool>(&'a [f32]);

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

pub(super) struct LayerNorm<'a>(pub &'a mut [f32], pub &'a Norm);

impl SimdOp for LayerNorm<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let LayerNorm(row, Norm { gain, bias, epsilon }) = self;
        let (gain, bias) = (gain.as_slice(), bias.as_slice());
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

struct Rotate<'a> {
    row: &'a mut [f32],
    turns: &'a [f32],
}

impl SimdOp for Rotate<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let half = self.turns.len() / 2;
        let (cosines, sines) = (&self.turns[..half], &self.turns[half..][..half]);
        for head in 0..self.row.len() / self.turns.len() {
            let (firsts, seconds) = self.row[2 * half * head..].split_at_mut(half);
            let seconds = &mut seconds[..half];
            for at in 0..half {
                let (x, y) = (firsts[at], seconds[at]);
                firsts[at] = x * cosines[at] - y * sines[at];
                seconds[at] = y * cosines[at] + x * sines[at];
            }
        }
    }
}
