//! x86-64: which instructions this CPU has, and the 16-bit tiles.

use std::arch::asm;
use std::arch::x86_64::*;

use rten_simd::SimdOp;
use rten_simd::isa::{Avx2Isa, Avx512Isa};

use super::Format;
use super::pack::BLOCK;
use super::tile::{Size, Tile, prefetch, prefetch_step};

/// An instruction set that this CPU has: the fields are private, and [`Set::available`] checks.
#[derive(Clone, Copy)]
pub(super) struct Set(Level, Vectors);

#[derive(Clone, Copy)]
enum Vectors {
    Wide(Avx512Isa),
    Narrow(Avx2Isa),
}

impl PartialEq for Set {
    fn eq(&self, other: &Set) -> bool {
        self.0 == other.0
    }
}

impl Eq for Set {}

impl std::fmt::Debug for Set {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Avx512Vnni,
    Avx512,
    AvxVnni,
    Avx2,
}

impl Set {
    /// Best first.
    pub fn available() -> impl Iterator<Item = Set> {
        let narrow = Avx2Isa::new().map(Vectors::Narrow);
        let wide = narrow.and(Avx512Isa::new()).map(Vectors::Wide);
        [
            (Level::Avx512Vnni, wide.filter(|_| is_x86_feature_detected!("avx512vnni"))),
            (Level::Avx512, wide),
            (Level::AvxVnni, narrow.filter(|_| is_x86_feature_detected!("avxvnni"))),
            (Level::Avx2, narrow),
        ]
        .into_iter()
        .filter_map(|(level, vectors)| Some(Set(level, vectors?)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Avx512Vnni => "avx512-vnni",
            Level::Avx512 => "avx512",
            Level::AvxVnni => "avx-vnni",
            Level::Avx2 => "avx2",
        }
    }

    /// With AVX-512 alone, `vpmaddwd` and its add take the two ports that give f32 the same rate.
    pub fn has_i16(self) -> bool {
        self.0 != Level::Avx512
    }

    /// 24 of 32 registers hold sums, or 12 of 16.
    #[inline]
    pub fn tile(self, format: Format) -> Size {
        match self.1 {
            _ if (self.0, format) == (Level::Avx2, Format::I16) => Size { height: 4, width: 16 },
            Vectors::Wide(_) => Size { height: 12, width: 32 },
            Vectors::Narrow(_) => Size { height: 6, width: 16 },
        }
    }

    #[inline]
    pub fn run<Op: SimdOp>(self, op: Op) -> Op::Output {
        // SAFETY: each `isa` can be made only on a CPU with the features that it is used with.
        unsafe {
            match self.1 {
                Vectors::Wide(isa) => isa.run(op),
                Vectors::Narrow(isa) => isa.run(op),
            }
        }
    }

    #[inline]
    pub fn sum_i16(self, tile: Tile<'_>) {
        // SAFETY: each function needs only the features that `available` found for its level.
        unsafe {
            match (self.0, tile.rows) {
                (Level::Avx512Vnni, ..=4) => avx512_vnni::<4>(tile),
                (Level::Avx512Vnni, ..=8) => avx512_vnni::<8>(tile),
                (Level::Avx512Vnni, _) => avx512_vnni::<12>(tile),
                (Level::AvxVnni, ..=2) => avx_vnni::<2>(tile),
                (Level::AvxVnni, ..=4) => avx_vnni::<4>(tile),
                (Level::AvxVnni, _) => avx_vnni::<6>(tile),
                (Level::Avx2, _) => avx2(tile),
                (Level::Avx512, _) => unreachable!("`Kernel::tile` refuses this format"),
            }
        }
    }

    /// Of a row whose `blocks` start `stride` words apart.
    #[inline]
    pub fn excess(self, words: &[f32], stride: usize, blocks: usize) -> i32 {
        // SAFETY: every level has AVX2.
        if self.0 == Level::Avx2 { unsafe { excess(words, stride, blocks) } } else { 0 }
    }

    /// Transposes each group of `width` blocks.
    pub fn transpose_blocks(self, from: &[f32], to: &mut [f32], width: usize) {
        // SAFETY: every level has AVX2.
        unsafe { transpose_blocks(from, to, width) }
    }
}

/// rustc compiles a method in the unit of its `Self`, so these lie beside the methods of the vectors
/// that they use. From any other unit, some of those could be inlined only by LTO, which is off.
trait Run {
    /// # Safety
    ///
    /// The CPU has the features of `Self`.
    unsafe fn run<Op: SimdOp>(self, op: Op) -> Op::Output;
}

impl Run for Avx512Isa {
    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,f16c")]
    unsafe fn run<Op: SimdOp>(self, op: Op) -> Op::Output {
        op.eval(self)
    }
}

impl Run for Avx2Isa {
    #[target_feature(enable = "avx2,fma,f16c")]
    unsafe fn run<Op: SimdOp>(self, op: Op) -> Op::Output {
        op.eval(self)
    }
}

/// Defines the first `ROWS` rows of a 16-bit tile.
///
/// The multiply-add is assembly because the compiler otherwise splits `vpdpwssd` in two.
macro_rules! integer_tile {
    ($name:ident, $features:literal, $height:literal, $vector:ty, $splat:ident,
     |$total:ident, $left:ident, $right:ident| $step:expr) => {
        #[target_feature(enable = $features)]
        fn $name<const ROWS: usize>(tile: Tile<'_>) {
            const LANES: usize = size_of::<$vector>() / size_of::<f32>();
            let Tile { left, right, mut ahead, sums, .. } = tile;
            let mut totals = [[$splat(0); 2]; ROWS];
            let left = left.as_chunks::<{ $height * BLOCK }>().0;
            for (left, right) in left.iter().zip(right.as_chunks::<{ 2 * LANES * BLOCK }>().0) {
                prefetch(&mut ahead);
                for (word, vectors) in right.as_chunks::<{ 2 * LANES }>().0.iter().enumerate() {
                    prefetch_step(left, right, word, LANES);
                    // SAFETY: `vectors` is two vectors long, and any bits are valid integers.
                    let right = unsafe { vectors.as_ptr().cast::<[$vector; 2]>().read_unaligned() };
                    for (row, totals) in totals.iter_mut().enumerate() {
                        let $left = $splat(left[row * BLOCK + word].to_bits() as i32);
                        for side in 0..2 {
                            let ($total, $right) = (&mut totals[side], right[side]);
                            // SAFETY: the instructions are among this function's features, and
                            // touch only the registers that they name.
                            unsafe { $step };
                        }
                    }
                }
            }
            let sums = &mut sums[..ROWS * 2 * LANES];
            // SAFETY: `sums` is as long as `totals`, and any bits are valid floats.
            unsafe { sums.as_mut_ptr().cast::<[[$vector; 2]; ROWS]>().write_unaligned(totals) };
        }
    };
}

integer_tile!(avx512_vnni, "avx512f,avx512vnni", 12, __m512i, _mm512_set1_epi32, |sum, a, b| asm!(
    "vpdpwssd {}, {}, {}",
    inout(zmm_reg) *sum, in(zmm_reg) a, in(zmm_reg) b,
    options(pure, nomem, nostack, preserves_flags),
));

integer_tile!(avx_vnni, "avx2,avxvnni", 6, __m256i, _mm256_set1_epi32, |sum, a, b| asm!(
    "{{vex}} vpdpwssd {}, {}, {}",
    inout(ymm_reg) *sum, in(ymm_reg) a, in(ymm_reg) b,
    options(pure, nomem, nostack, preserves_flags),
));

/// One row's step in [`avx2`].
macro_rules! paired_row {
    ($row:literal) => {
        concat!(
            "vpbroadcastd {a}, [{left} + 64 * ",
            $row,
            " + 8 * \\pair]\n",
            "vpbroadcastd {next_a}, [{left} + 64 * ",
            $row,
            " + 8 * \\pair + 4]\n",
            "vpaddw {x}, {next_a}, {b1}\n",
            "vpaddw {y}, {a}, {next_b0}\n",
            "vpaddw {a}, {a}, {next_b1}\n",
            "vpaddw {next_a}, {next_a}, {b0}\n",
            "vpmaddwd {x}, {x}, {a}\n",
            "vpmaddwd {y}, {y}, {next_a}\n",
            "vpaddd {high",
            $row,
            "}, {high",
            $row,
            "}, {x}\n",
            "vpaddd {low",
            $row,
            "}, {low",
            $row,
            "}, {y}",
        )
    };
}

/// A 16-bit tile by Winograd's identity: for neighbouring words a, a′ of a row and b, b′ of an output,
/// (a + b′)(a′ + b) = ab + a′b′ + aa′ + bb′. The last two terms are each factor's own [`excess`].
///
/// That trades half of the multiplications for additions, which more of a core's ports can do. Sums
/// may wrap on the way, and end as exactly those of the plain product. It is assembly because it needs
/// all 16 registers, and the order of its instructions is worth a tenth of its time.
#[target_feature(enable = "avx2")]
fn avx2(Tile { left, right, excess: [of_rows, of_outputs], mut ahead, sums, .. }: Tile<'_>) {
    // SAFETY: these are two vectors of integers.
    let [low, high] = unsafe { of_outputs[..16].as_ptr().cast::<[__m256i; 2]>().read_unaligned() };
    let mut totals = [[low, high]; 4];
    for (row, totals) in totals.iter_mut().enumerate() {
        let own = _mm256_set1_epi32(of_rows[row].wrapping_neg());
        *totals = [_mm256_sub_epi32(own, low), _mm256_sub_epi32(own, high)];
    }
    let (left, right) =
        (left.as_chunks::<{ 4 * BLOCK }>().0, right.as_chunks::<{ 16 * BLOCK }>().0);
    for block in 0..left.len().min(right.len()) {
        prefetch(&mut ahead);
        // SAFETY: these are instructions of AVX2, which read the 256 bytes of `left` and the 1,024
        // of `right`, and write only the registers that they name.
        unsafe {
            asm!(
                ".irp pair, 0, 1, 2, 3, 4, 5, 6, 7",
                "vmovdqu {b0}, [{right} + 128 * \\pair]",
                "vmovdqu {b1}, [{right} + 128 * \\pair + 32]",
                "vmovdqu {next_b0}, [{right} + 128 * \\pair + 64]",
                "vmovdqu {next_b1}, [{right} + 128 * \\pair + 96]",
                paired_row!(0), paired_row!(1), paired_row!(2), paired_row!(3),
                ".endr",
                left = in(reg) left[block].as_ptr(), right = in(reg) right[block].as_ptr(),
                low0 = inout(ymm_reg) totals[0][0], high0 = inout(ymm_reg) totals[0][1],
                low1 = inout(ymm_reg) totals[1][0], high1 = inout(ymm_reg) totals[1][1],
                low2 = inout(ymm_reg) totals[2][0], high2 = inout(ymm_reg) totals[2][1],
                low3 = inout(ymm_reg) totals[3][0], high3 = inout(ymm_reg) totals[3][1],
                a = out(ymm_reg) _, next_a = out(ymm_reg) _, x = out(ymm_reg) _, y = out(ymm_reg) _,
                b0 = out(ymm_reg) _, b1 = out(ymm_reg) _,
                next_b0 = out(ymm_reg) _, next_b1 = out(ymm_reg) _,
                options(readonly, nostack, preserves_flags),
            );
        }
    }
    // SAFETY: `sums` is longer than `totals`, and any bits are valid floats.
    unsafe { sums.as_mut_ptr().cast::<[[__m256i; 2]; 4]>().write_unaligned(totals) };
}

/// The sum of the products of each even word of a row with the next.
#[target_feature(enable = "avx2")]
fn excess(words: &[f32], stride: usize, blocks: usize) -> i32 {
    let mut totals = _mm256_setzero_si256();
    for block in 0..blocks {
        let block = &words[block * stride..][..BLOCK];
        // SAFETY: `block` is two vectors long, and any bits are valid integers.
        let [low, high] = unsafe { block.as_ptr().cast::<[__m256i; 2]>().read_unaligned() };
        let products = |words| _mm256_madd_epi16(words, _mm256_srli_epi64::<32>(words));
        totals = _mm256_add_epi32(totals, _mm256_add_epi32(products(low), products(high)));
    }
    bytemuck::cast::<_, [i32; 8]>(totals).iter().fold(0, |sum, &it| sum.wrapping_add(it))
}

#[target_feature(enable = "avx2")]
fn transpose_blocks(from: &[f32], to: &mut [f32], width: usize) {
    for (from, to) in from.chunks_exact(width * BLOCK).zip(to.chunks_exact_mut(width * BLOCK)) {
        for column in (0..width).step_by(8) {
            for word in (0..BLOCK).step_by(8) {
                let mut square = [_mm256_setzero_ps(); 8];
                for (row, vector) in square.iter_mut().enumerate() {
                    let values = &from[(column + row) * BLOCK + word..][..8];
                    // SAFETY: `values` is one vector long.
                    *vector = unsafe { _mm256_loadu_ps(values.as_ptr()) };
                }
                for (row, vector) in transpose(square).into_iter().enumerate() {
                    let values = &mut to[(word + row) * width + column..][..8];
                    // SAFETY: `values` is one vector long.
                    unsafe { _mm256_storeu_ps(values.as_mut_ptr(), vector) };
                }
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose(rows: [__m256; 8]) -> [__m256; 8] {
    let quarter = |a, b, c, d| {
        let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (next_low, next_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(low, next_low),
            _mm256_shuffle_ps::<0xee>(low, next_low),
            _mm256_shuffle_ps::<0x44>(high, next_high),
            _mm256_shuffle_ps::<0xee>(high, next_high),
        ]
    };
    let top = quarter(rows[0], rows[1], rows[2], rows[3]);
    let bottom = quarter(rows[4], rows[5], rows[6], rows[7]);
    let mut columns = rows;
    for column in 0..4 {
        columns[column] = _mm256_permute2f128_ps::<0x20>(top[column], bottom[column]);
        columns[column + 4] = _mm256_permute2f128_ps::<0x31>(top[column], bottom[column]);
    }
    columns
}
