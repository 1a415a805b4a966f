//! The 16-bit tiles of CPUs that multiply and add integers in one instruction.

use std::arch::asm;
use std::arch::x86_64::*;

use crate::model::engine::kernel::pack::BLOCK;
use crate::model::engine::kernel::tile::{Tile, prefetch, prefetch_step};

/// Defines the first `ROWS` rows of a 16-bit tile.
///
/// The multiply-add is assembly because the compiler otherwise splits `vpdpwssd` in two.
macro_rules! integer_tile {
    ($name:ident, $features:literal, $height:literal, $vector:ty, $splat:ident,
     |$total:ident, $left:ident, $right:ident| $step:expr) => {
        #[target_feature(enable = $features)]
        pub(super) fn $name<const ROWS: usize>(tile: Tile<'_>) {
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

integer_tile!(wide, "avx512f,avx512vnni", 12, __m512i, _mm512_set1_epi32, |sum, a, b| asm!(
    "vpdpwssd {}, {}, {}",
    inout(zmm_reg) *sum, in(zmm_reg) a, in(zmm_reg) b,
    options(pure, nomem, nostack, preserves_flags),
));

integer_tile!(narrow, "avx2,avxvnni", 6, __m256i, _mm256_set1_epi32, |sum, a, b| asm!(
    "{{vex}} vpdpwssd {}, {}, {}",
    inout(ymm_reg) *sum, in(ymm_reg) a, in(ymm_reg) b,
    options(pure, nomem, nostack, preserves_flags),
));
