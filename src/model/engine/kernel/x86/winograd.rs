//! The 16-bit tile of AVX2, by Winograd's identity for inner products.
//!
//! For neighbouring words a, a′ of a row and b, b′ of an output, (a + b′)(a′ + b) = ab + a′b′ + aa′ + bb′.
//! The last two terms are each factor's own [`excess`], which is known once it is packed. That trades half
//! of the multiplications for additions, which more of a core's ports can do. Sums may wrap on the way, and
//! end as exactly those of the plain product.

use std::arch::asm;
use std::arch::x86_64::*;

use crate::model::engine::kernel::pack::BLOCK;
use crate::model::engine::kernel::tile::{Tile, prefetch};

/// One row's step in [`tile`].
#[rustfmt::skip]
macro_rules! row {
    ($row:literal) => {
        concat!(
            "vpbroadcastd {a}, [{left} + 64 * ", $row, " + 8 * \\pair]\n",
            "vpbroadcastd {next_a}, [{left} + 64 * ", $row, " + 8 * \\pair + 4]\n",
            "vpaddw {x}, {next_a}, {b1}\n",
            "vpaddw {y}, {a}, {next_b0}\n",
            "vpaddw {a}, {a}, {next_b1}\n",
            "vpaddw {next_a}, {next_a}, {b0}\n",
            "vpmaddwd {x}, {x}, {a}\n",
            "vpmaddwd {y}, {y}, {next_a}\n",
            "vpaddd {high", $row, "}, {high", $row, "}, {x}\n",
            "vpaddd {low", $row, "}, {low", $row, "}, {y}",
        )
    };
}

/// Four rows by 16 outputs. It is assembly because it needs all 16 registers, and the order of its
/// instructions is worth up to a tenth of its time.
#[target_feature(enable = "avx2")]
pub(super) fn tile(
    Tile { left, right, excess: [of_rows, of_outputs], mut ahead, sums, .. }: Tile<'_>,
) {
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
                row!(0), row!(1), row!(2), row!(3),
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
pub(super) fn excess(words: &[f32], stride: usize, blocks: usize) -> i32 {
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
