//! The 16-bit tiles of AVX2 and of Zen's AVX-512, by Winograd's identity for inner products.
//!
//! For neighbouring words a, a′ of a row and b, b′ of an output, (a + b′)(a′ + b) = ab + a′b′ + aa′ + bb′.
//! The last two terms are each factor's own [`excess`], which is known once it is packed. That trades half
//! of the multiplications for additions, which more of a core's ports can do. Sums may wrap on the way, and
//! end as exactly those of the plain product.

use std::arch::asm;
use std::arch::x86_64::*;

use crate::model::engine::kernel::pack::BLOCK;
use crate::model::engine::kernel::tile::{Tile, prefetch, prefetch_step};

/// One row's step in [`narrow`].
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
pub(super) fn narrow(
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

/// The pairs of each block that [`wide`] takes by the identity. It multiplies the other words plainly.
/// A Zen core has four ports that add, of which two multiply, and this mix keeps all of them busy.
pub(super) const WIDE_PAIRS: usize = 5;

/// The first `ROWS` rows of a tile of 12 by 32 outputs. Each step is assembly, in an order that the
/// compiler may not change, because the tile needs all 32 registers.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
#[expect(clippy::needless_range_loop, reason = "loops of a fixed count keep `totals` in registers")]
pub(super) fn wide<const ROWS: usize>(
    Tile { left, right, excess: [of_rows, of_outputs], mut ahead, sums, .. }: Tile<'_>,
) {
    // SAFETY: these are two vectors of integers.
    let [low, high] = unsafe { of_outputs[..32].as_ptr().cast::<[__m512i; 2]>().read_unaligned() };
    let mut totals = [[low, high]; ROWS];
    for (row, totals) in totals.iter_mut().enumerate() {
        let own = _mm512_set1_epi32(of_rows[row].wrapping_neg());
        *totals = [_mm512_sub_epi32(own, low), _mm512_sub_epi32(own, high)];
    }
    let (left, right) =
        (left.as_chunks::<{ 12 * BLOCK }>().0, right.as_chunks::<{ 32 * BLOCK }>().0);
    for block in 0..left.len().min(right.len()) {
        let (left, right) = (&left[block], &right[block]);
        let splat =
            |row: usize, word: usize| _mm512_set1_epi32(left[row * BLOCK + word].to_bits() as i32);
        let outputs = |word: usize| {
            prefetch_step(left, right, word, BLOCK);
            // SAFETY: these are two vectors, and any bits are valid integers.
            unsafe { right[32 * word..][..32].as_ptr().cast::<[__m512i; 2]>().read_unaligned() }
        };
        prefetch(&mut ahead);
        for step in 0..BLOCK - 2 * WIDE_PAIRS {
            if step < WIDE_PAIRS {
                let (b, next_b) = (outputs(2 * step), outputs(2 * step + 1));
                for row in 0..ROWS {
                    let [low, high] = &mut totals[row];
                    // SAFETY: the instructions are among this function's features, and touch only
                    // the registers that they name.
                    unsafe {
                        asm!(
                            "vpaddw {x}, {a}, {next_b0}",
                            "vpaddw {y}, {next_a}, {b0}",
                            "vpaddw {a}, {a}, {next_b1}",
                            "vpaddw {next_a}, {next_a}, {b1}",
                            "vpdpwssd {low}, {x}, {y}",
                            "vpdpwssd {high}, {a}, {next_a}",
                            low = inout(zmm_reg) *low, high = inout(zmm_reg) *high,
                            a = inout(zmm_reg) splat(row, 2 * step) => _,
                            next_a = inout(zmm_reg) splat(row, 2 * step + 1) => _,
                            b0 = in(zmm_reg) b[0], b1 = in(zmm_reg) b[1],
                            next_b0 = in(zmm_reg) next_b[0], next_b1 = in(zmm_reg) next_b[1],
                            x = out(zmm_reg) _, y = out(zmm_reg) _,
                            options(nomem, nostack, preserves_flags),
                        );
                    }
                }
            }
            let word = 2 * WIDE_PAIRS + step;
            let b = outputs(word);
            for row in 0..ROWS {
                let [low, high] = &mut totals[row];
                // SAFETY: as above.
                unsafe {
                    asm!(
                        "vpdpwssd {low}, {a}, {b0}",
                        "vpdpwssd {high}, {a}, {b1}",
                        low = inout(zmm_reg) *low, high = inout(zmm_reg) *high,
                        a = in(zmm_reg) splat(row, word),
                        b0 = in(zmm_reg) b[0], b1 = in(zmm_reg) b[1],
                        options(nomem, nostack, preserves_flags),
                    );
                }
            }
        }
    }
    let sums = &mut sums[..ROWS * 32];
    // SAFETY: `sums` is as long as `totals`, and any bits are valid floats.
    unsafe { sums.as_mut_ptr().cast::<[[__m512i; 2]; ROWS]>().write_unaligned(totals) };
}

/// The sum of the products of the first `PAIRS` pairs of words in each block of a row.
#[target_feature(enable = "avx2")]
pub(super) fn excess<const PAIRS: usize>(words: &[f32], stride: usize, blocks: usize) -> i32 {
    let mut totals = [_mm256_setzero_si256(); 2];
    for block in 0..blocks {
        let block = &words[block * stride..][..BLOCK];
        // SAFETY: `block` is two vectors long, and any bits are valid integers.
        let halves = unsafe { block.as_ptr().cast::<[__m256i; 2]>().read_unaligned() };
        for half in 0..2 {
            let products = _mm256_madd_epi16(halves[half], _mm256_srli_epi64::<32>(halves[half]));
            totals[half] = _mm256_add_epi32(totals[half], products);
        }
    }
    let totals: [i32; BLOCK] = bytemuck::cast(totals);
    totals[..2 * PAIRS].iter().fold(0, |sum, &it| sum.wrapping_add(it))
}
