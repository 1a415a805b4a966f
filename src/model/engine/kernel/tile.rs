//! The innermost loop: a few rows times one panel of outputs, with the sums held in registers.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::pack::BLOCK;
use super::{Format, Kernel, Set};

/// The sums of the largest tile.
pub(super) const MOST_SUMS: usize = 12 * 32;

/// The cache lines of the next weights that a tile requests for each block that it multiplies.
/// Weights come from main memory once for each batch, and this hides the wait.
pub(super) const LINES_AHEAD: usize = 2;

/// The rows and outputs of a tile. It is always two vectors wide, and as high as the registers allow.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub height: usize,
    pub width: usize,
}

/// One tile's work.
pub(super) struct Tile<'a> {
    /// The rows that matter. Fewer than a full tile are computed in less time.
    pub rows: usize,
    pub left: &'a [f32],
    pub right: &'a [f32],
    /// The [`Kernel::excess`] of each row, and of each output.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub excess: [&'a [i32]; 2],
    /// Memory that will be needed soon. It is never read, so it may point anywhere.
    pub ahead: *const f32,
    /// Row after row: f32, or the bits of i32.
    pub sums: &'a mut [f32; MOST_SUMS],
}

impl Kernel {
    #[inline]
    pub(super) fn tile(self, format: Format) -> Size {
        assert!(format == Format::F32 || self.has_i16(), "the kernel has this format");
        match self.set {
            Set::Portable => Size { height: 6, width: 8 },
            #[cfg(target_arch = "aarch64")]
            Set::Neon => Size { height: 12, width: 8 },
            #[cfg(target_arch = "x86_64")]
            Set::X86(set) => set.tile(format),
        }
    }

    #[inline]
    pub(super) fn sum(self, format: Format, tile: Tile<'_>) {
        #[cfg(target_arch = "x86_64")]
        if let (Format::I16, Set::X86(set)) = (format, self.set) {
            return set.sum_i16(tile);
        }
        match (self.tile(format).height, tile.rows) {
            (6, ..=2) => self.run(Float::<2, 6>(tile)),
            (6, ..=4) => self.run(Float::<4, 6>(tile)),
            (6, _) => self.run(Float::<6, 6>(tile)),
            (_, ..=4) => self.run(Float::<4, 12>(tile)),
            (_, ..=8) => self.run(Float::<8, 12>(tile)),
            _ => self.run(Float::<12, 12>(tile)),
        }
    }
}

/// The first `ROWS` rows of an f32 tile that is `HEIGHT` high.
struct Float<'a, const ROWS: usize, const HEIGHT: usize>(Tile<'a>);

impl<const ROWS: usize, const HEIGHT: usize> SimdOp for Float<'_, ROWS, HEIGHT> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Tile { left, right, mut ahead, sums, .. } = self.0;
        let ops = isa.f32();
        let lanes = ops.len();
        let mut totals = [[ops.zero(); 2]; ROWS];
        // `zip` would hide the lengths of the blocks, and every load would then be checked.
        let (left_len, right_len) = (HEIGHT * BLOCK, 2 * lanes * BLOCK);
        for block in 0..(left.len() / left_len).min(right.len() / right_len) {
            let left = &left[block * left_len..][..left_len];
            let right = &right[block * right_len..][..right_len];
            prefetch(&mut ahead);
            for word in 0..BLOCK {
                prefetch_step(left, right, word, lanes);
                let first = ops.load(&right[word * 2 * lanes..]);
                let second = ops.load(&right[(word * 2 + 1) * lanes..]);
                for (row, total) in totals.iter_mut().enumerate() {
                    let value = ops.splat(left[row * BLOCK + word]);
                    total[0] = ops.mul_add(value, first, total[0]);
                    total[1] = ops.mul_add(value, second, total[1]);
                }
            }
        }
        for (row, total) in totals.into_iter().enumerate() {
            ops.store(total[0], &mut sums[row * 2 * lanes..]);
            ops.store(total[1], &mut sums[(row * 2 + 1) * lanes..]);
        }
    }
}

/// Requests the next [`LINES_AHEAD`] lines, and moves past them.
#[inline(always)]
pub(super) fn prefetch(ahead: &mut *const f32) {
    for _ in 0..LINES_AHEAD {
        prefetch_line(*ahead);
        *ahead = ahead.wrapping_add(BLOCK);
    }
}

/// Requests a line into the second-level cache.
#[inline(always)]
pub(super) fn prefetch_line(_line: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_line.cast());
    }
}

/// Requests what the next block will need at this `word` into the first-level cache. The hardware
/// follows these streams too, but starts again at each page. A 256-bit tile gains nothing.
#[inline(always)]
pub(super) fn prefetch_step(_left: &[f32], _right: &[f32], _word: usize, _lanes: usize) {
    #[cfg(target_arch = "x86_64")]
    if _lanes == BLOCK {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let left = _left.as_ptr().wrapping_add(_left.len() + _word * BLOCK);
        let right = _right.as_ptr().wrapping_add(_right.len() + _word * 2 * BLOCK);
        // SAFETY: every x86-64 CPU has SSE, and a prefetch faults on no address.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(left.cast());
            _mm_prefetch::<_MM_HINT_T0>(right.cast());
            _mm_prefetch::<_MM_HINT_T0>(right.wrapping_add(BLOCK).cast());
        }
    }
}
