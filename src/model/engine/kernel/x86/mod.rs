//! x86-64: which instructions this CPU has, and what is done with them.

mod vnni;
mod winograd;

use std::arch::x86_64::*;

use rten_simd::SimdOp;
use rten_simd::isa::{Avx2Isa, Avx512Isa};

use self::winograd::WIDE_PAIRS;
use super::Format;
use super::pack::BLOCK;
use super::tile::{Size, Tile};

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
    Avx512Zen,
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
        let vnni = wide.filter(|_| is_x86_feature_detected!("avx512vnni"));
        let is_amd = __cpuid(0).ebx == u32::from_le_bytes(*b"Auth");
        // Both run wherever either does, but Intel's cores have no spare ports for the additions.
        let both = [Level::Avx512Vnni, Level::Avx512Zen];
        [
            (both[usize::from(is_amd)], vnni),
            (both[usize::from(!is_amd)], vnni),
            (Level::Avx512, wide),
            (Level::AvxVnni, narrow.filter(|_| is_x86_feature_detected!("avxvnni"))),
            (Level::Avx2, narrow),
        ]
        .into_iter()
        .filter_map(|(level, vectors)| Some(Set(level, vectors?)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Avx512Zen => "avx512-zen",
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

    /// 24 of 32 registers hold sums, or 12 of 16. Winograd's narrow tile has room for 8.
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
                (Level::Avx512Zen, ..=4) => winograd::wide::<4>(tile),
                (Level::Avx512Zen, ..=8) => winograd::wide::<8>(tile),
                (Level::Avx512Zen, _) => winograd::wide::<12>(tile),
                (Level::Avx512Vnni, ..=4) => vnni::wide::<4>(tile),
                (Level::Avx512Vnni, ..=8) => vnni::wide::<8>(tile),
                (Level::Avx512Vnni, _) => vnni::wide::<12>(tile),
                (Level::AvxVnni, ..=2) => vnni::narrow::<2>(tile),
                (Level::AvxVnni, ..=4) => vnni::narrow::<4>(tile),
                (Level::AvxVnni, _) => vnni::narrow::<6>(tile),
                (Level::Avx2, _) => winograd::narrow(tile),
                (Level::Avx512, _) => unreachable!("`Kernel::tile` refuses this format"),
            }
        }
    }

    /// Of a row whose `blocks` start `stride` words apart.
    #[inline]
    pub fn excess(self, words: &[f32], stride: usize, blocks: usize) -> i32 {
        // SAFETY: every level has AVX2.
        unsafe {
            match self.0 {
                Level::Avx512Zen => winograd::excess::<WIDE_PAIRS>(words, stride, blocks),
                Level::Avx2 => winograd::excess::<{ BLOCK / 2 }>(words, stride, blocks),
                _ => 0,
            }
        }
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
