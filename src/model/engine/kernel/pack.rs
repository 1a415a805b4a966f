//! The two factors of a product, laid out in the order in which a tile reads them.
//!
//! Both formats are streams of 32-bit words: one f32, or two i16. A row is cut into blocks of
//! [`BLOCK`] words, and its last block is filled with zeros. In [`Format::I16`], word `i` of a
//! block holds values `i` and `BLOCK + i` of that block, which needs no shuffle at any vector width.
//!
//! **The 16-bit bounds.** Each row of either factor is scaled as far as two bounds allow, which hold
//! after rounding, whatever the data. Its Euclidean norm is at most [`NORM`], so by Cauchy–Schwarz a
//! dot product fits an i32. Its values are at most [`OPERAND_PEAK`] or [`WEIGHT_PEAK`] in size, so one
//! of each add up to an i16, which Winograd's tiles need.

use rten_simd::ops::{BitOps, FloatOps, IntOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};
use rten_vecmath::Softmax;

use super::rows::{LayerNorm, Norm};
use super::{Buffer, Format, Kernel, Rows};

/// The words in a block: one cache line.
pub(super) const BLOCK: usize = 16;

/// The largest whole number whose square is under 2³¹.
const NORM: f32 = 46_340.0;

/// Activations have more of the range than weights, because a few of them are far larger than the rest.
const OPERAND_PEAK: f32 = 24_575.0;
const WEIGHT_PEAK: f32 = 8_192.0;

impl Format {
    /// The blocks that hold a row of `depth` values.
    fn blocks(self, depth: usize) -> usize {
        depth.div_ceil(if self == Format::F32 { BLOCK } else { 2 * BLOCK })
    }
}

/// The left factor: one row for each token. The order is tile, block, row of the tile, word.
#[derive(Default)]
pub(crate) struct Operand {
    pub(super) words: Buffer,
    /// One for each row: what its 16-bit values are multiplied by.
    pub(super) scales: Vec<f32>,
    /// The [`Kernel::excess`] of each row, in whole tiles.
    pub(super) excess: Vec<i32>,
    pub(super) shape: Option<Shape>,
}

/// What the two factors of a product must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub kernel: Kernel,
    pub format: Format,
    pub depth: usize,
}

impl Shape {
    pub fn blocks(self) -> usize {
        self.format.blocks(self.depth)
    }

    /// Writes `row` to blocks that start `stride` words apart, and returns its scale and its excess.
    fn write(self, row: &[f32], peak: f32, words: &mut [f32], stride: usize) -> (f32, i32) {
        if self.format == Format::F32 {
            self.kernel.run(Spread { row, words, stride });
            return (1.0, 0);
        }
        let scale = self.kernel.run(Quantize { row, peak, words, stride });
        (scale, self.kernel.excess(words, stride, self.blocks()))
    }
}

impl Operand {
    /// Replaces the contents with `rows`.
    pub fn pack(&mut self, kernel: Kernel, format: Format, rows: Rows<'_>) {
        self.prepare(Shape { kernel, format, depth: rows.width }, rows.count);
        (0..rows.count).for_each(|row| self.set_row(row, rows.row(row)));
    }

    /// Applies layer norm to each row of `values` in place, and packs the row while it is in the cache.
    pub fn pack_normalized(
        &mut self,
        kernel: Kernel,
        format: Format,
        values: &mut [f32],
        norm: &Norm,
    ) {
        let depth = norm.gain.len();
        self.prepare(Shape { kernel, format, depth }, values.len() / depth);
        for (index, row) in values.chunks_exact_mut(depth).enumerate() {
            kernel.run(LayerNorm(row, norm));
            self.set_row(index, row);
        }
    }

    /// The same, and leaves `rows` as they are.
    pub fn pack_as_normalized(
        &mut self,
        kernel: Kernel,
        format: Format,
        rows: Rows<'_>,
        norm: &Norm,
    ) {
        self.prepare(Shape { kernel, format, depth: rows.width }, rows.count);
        let mut row = vec![0.0; rows.width];
        for index in 0..rows.count {
            row.copy_from_slice(rows.row(index));
            kernel.run(LayerNorm(&mut row, norm));
            self.set_row(index, &row);
        }
    }

    /// Applies softmax to each row of `values` in place, and packs the result as f32.
    pub fn pack_softmax(&mut self, kernel: Kernel, values: &mut [f32], width: usize) {
        self.prepare(Shape { kernel, format: Format::F32, depth: width }, values.len() / width);
        for (index, row) in values.chunks_exact_mut(width).enumerate() {
            self.set_row(index, kernel.run(Softmax::new_mut(row)));
        }
    }

    /// Makes room for `count` rows. The spare rows of the last tile keep whatever they held: their
    /// sums are computed and dropped.
    pub(super) fn prepare(&mut self, shape: Shape, count: usize) {
        let height = shape.kernel.tile(shape.format).height;
        self.words.resize(count.next_multiple_of(height) * shape.blocks() * BLOCK);
        self.scales.resize(count, 0.0);
        self.excess.resize(count.next_multiple_of(height), 0);
        self.shape = Some(shape);
    }

    pub(super) fn set_row(&mut self, row: usize, values: &[f32]) {
        let shape = self.shape.expect("the operand is prepared");
        let height = shape.kernel.tile(shape.format).height;
        let start = (row / height * height * shape.blocks() + row % height) * BLOCK;
        (self.scales[row], self.excess[row]) = shape.write(
            values,
            OPERAND_PEAK,
            &mut self.words.values_mut()[start..],
            height * BLOCK,
        );
    }
}

/// The right factor, with a bias: one row for each output, as PyTorch stores a linear layer.
/// The order is panel of outputs, word, output of the panel.
#[derive(Default)]
pub(crate) struct Weights {
    pub(super) words: Buffer,
    /// One for each output, in whole panels, like `excess` and `bias`.
    pub(super) scales: Vec<f32>,
    pub(super) excess: Vec<i32>,
    pub(super) bias: Vec<f32>,
    pub(super) outputs: usize,
    pub(super) shape: Option<Shape>,
    /// One panel before it is transposed.
    staging: Vec<f32>,
}

impl Weights {
    /// An empty `bias` stands for zeros.
    pub fn new(kernel: Kernel, format: Format, rows: Rows<'_>, bias: &[f32]) -> Weights {
        let mut weights = Weights::default();
        weights.pack(kernel, format, rows);
        weights.bias[..bias.len()].copy_from_slice(bias);
        Weights { staging: Vec::new(), ..weights }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Replaces the contents with one output for each of `rows`, and no bias.
    pub fn pack(&mut self, kernel: Kernel, format: Format, rows: Rows<'_>) {
        let shape = Shape { kernel, format, depth: rows.width };
        let (width, panel_len) = self.prepare(shape, rows.count);
        self.staging.resize(panel_len, 0.0);
        for (panel, words) in self.words.values_mut().chunks_exact_mut(panel_len).enumerate() {
            let outputs = panel * width..rows.count.min((panel + 1) * width);
            if outputs.len() < width {
                self.staging.fill(0.0);
            }
            for (column, output) in outputs.enumerate() {
                let staged = &mut self.staging[column * BLOCK..];
                (self.scales[output], self.excess[output]) =
                    shape.write(rows.row(output), WEIGHT_PEAK, staged, width * BLOCK);
            }
            kernel.transpose_blocks(&self.staging, words, width);
        }
    }

    /// Replaces the contents with one f32 output for each column of `rows`, and no bias.
    pub fn pack_columns(&mut self, kernel: Kernel, rows: Rows<'_>) {
        let shape = Shape { kernel, format: Format::F32, depth: rows.count };
        let (width, panel_len) = self.prepare(shape, rows.width);
        for (panel, words) in self.words.values_mut().chunks_exact_mut(panel_len).enumerate() {
            let columns = panel * width..rows.width.min((panel + 1) * width);
            let (filled, spare) = words.split_at_mut(rows.count * width);
            for (row, line) in filled.chunks_exact_mut(width).enumerate() {
                line[..columns.len()].copy_from_slice(&rows.row(row)[columns.clone()]);
                line[columns.len()..].fill(0.0);
            }
            spare.fill(0.0);
        }
    }

    /// Returns the outputs and the words of a panel.
    fn prepare(&mut self, shape: Shape, outputs: usize) -> (usize, usize) {
        let width = shape.kernel.tile(shape.format).width;
        let padded = outputs.next_multiple_of(width);
        self.words.resize(padded * shape.blocks() * BLOCK);
        self.scales.clear();
        self.scales.resize(padded, 1.0);
        self.excess.resize(padded, 0);
        self.bias.clear();
        self.bias.resize(padded, 0.0);
        (self.outputs, self.shape) = (outputs, Some(shape));
        (width, width * shape.blocks() * BLOCK)
    }
}

impl Kernel {
    /// What a 16-bit row adds to each of its sums beyond the product, which its tile takes off again.
    fn excess(self, _words: &[f32], _stride: usize, _blocks: usize) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let super::Set::X86(set) = self.set {
            return set.excess(_words, _stride, _blocks);
        }
        0
    }

    /// Transposes each group of `width` blocks.
    fn transpose_blocks(self, from: &[f32], to: &mut [f32], width: usize) {
        #[cfg(target_arch = "x86_64")]
        if let super::Set::X86(set) = self.set {
            return set.transpose_blocks(from, to, width);
        }
        for (from, to) in from.chunks_exact(width * BLOCK).zip(to.chunks_exact_mut(width * BLOCK)) {
            for (word, line) in to.chunks_exact_mut(width).enumerate() {
                for (value, block) in line.iter_mut().zip(from.as_chunks::<BLOCK>().0) {
                    *value = block[word];
                }
            }
        }
    }
}

struct Spread<'a> {
    row: &'a [f32],
    words: &'a mut [f32],
    stride: usize,
}

impl SimdOp for Spread<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let ops = isa.f32();
        let (blocks, rest) = self.row.as_chunks::<BLOCK>();
        for (index, block) in blocks.iter().enumerate() {
            // Without LTO, `copy_from_slice` would be a call.
            self.words[index * self.stride..].as_chunks_mut().0[0] = *block;
        }
        if !rest.is_empty() {
            let last = &mut self.words[blocks.len() * self.stride..][..BLOCK];
            for lane in (0..BLOCK).step_by(ops.len()) {
                ops.store(ops.load_pad(&rest[lane.min(rest.len())..]).0, &mut last[lane..]);
            }
        }
    }
}

struct Quantize<'a> {
    row: &'a [f32],
    peak: f32,
    words: &'a mut [f32],
    stride: usize,
}

impl SimdOp for Quantize<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let (floats, integers) = (isa.f32(), isa.i32());
        let Quantize { row, peak, words, stride } = self;
        let (blocks, rest) = row.as_chunks::<{ 2 * BLOCK }>();
        let mut last = [0.0; 2 * BLOCK];
        if !rest.is_empty() {
            last[..rest.len()].copy_from_slice(rest);
        }
        let count = row.len().div_ceil(2 * BLOCK);

        let (mut squares, mut sizes) = ([floats.zero(); 2], [floats.zero(); 2]);
        for index in 0..count {
            let block = blocks.get(index).unwrap_or(&last);
            for lane in (0..BLOCK).step_by(floats.len()) {
                for half in 0..2 {
                    let values = floats.load(&block[half * BLOCK + lane..]);
                    squares[half] = floats.mul_add(values, values, squares[half]);
                    sizes[half] = floats.max(sizes[half], floats.abs(values));
                }
            }
        }
        // Below the floor, squares underflow and the sum would understate the norm. A NaN or an
        // infinity passes into the scale, and so into every output of the row.
        let norm =
            floats.sum(floats.add(squares[0], squares[1])).sqrt().clamp(1e-15, f32::INFINITY);
        let sizes = floats.max(sizes[0], sizes[1]).to_array();
        let largest = sizes.as_ref().iter().fold(0.0, |a, &b| if b > a { b } else { a });
        // Rounding moves each value by at most 1/2, so the norm by at most √n / 2. The factor
        // covers the rounding of the f32 norm itself.
        let scale = norm / ((NORM - (row.len() as f32).sqrt() / 2.0) * 0.999);
        let scale = if largest / peak > scale { largest / peak } else { scale };
        let factor = floats.splat(scale.recip());

        let words: &mut [i32] = bytemuck::cast_slice_mut(words);
        for index in 0..count {
            let block = blocks.get(index).unwrap_or(&last);
            let out = &mut words[index * stride..][..BLOCK];
            for lane in (0..BLOCK).step_by(floats.len()) {
                let low = floats.to_int_round(floats.mul(floats.load(&block[lane..]), factor));
                let high = floats.mul(floats.load(&block[BLOCK + lane..]), factor);
                let high = integers.shift_left::<16>(floats.to_int_round(high));
                let pair = integers.or(integers.and(low, integers.splat(0xffff)), high);
                integers.store(pair, &mut out[lane..]);
            }
        }
        scale
    }
}
