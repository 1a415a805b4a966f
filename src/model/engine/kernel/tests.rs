//! Every kernel that this CPU has, against plain loops in f64.

use proptest::prelude::*;

use super::*;

/// Every product that this CPU can compute.
fn products() -> impl Iterator<Item = (Kernel, Format)> {
    let all = Kernel::available().into_iter().flat_map(|k| [(k, Format::F32), (k, Format::I16)]);
    all.filter(|&(kernel, format)| format == Format::F32 || kernel.has_i16())
}

fn multiply(
    (kernel, format): (Kernel, Format),
    [left, right]: [Rows<'_>; 2],
    bias: &[f32],
    out: RowsMut<'_>,
    store: Store,
) {
    // Whatever an earlier batch left in the operand must not show.
    let mut operand = Operand::default();
    operand.words.resize(4096).fill(f32::NAN);
    operand.pack(kernel, format, left);
    Weights::new(kernel, format, right, bias).multiply(&operand, out, store);
}

fn plain(product: (Kernel, Format), left: &[f32], right: &[f32], depth: usize) -> Vec<f32> {
    let factors = [Rows::new(left, depth), Rows::new(right, depth)];
    let mut out = vec![f32::NAN; factors[0].count * factors[1].count];
    multiply(product, factors, &[], RowsMut::new(&mut out, factors[1].count), Store::Plain);
    out
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    left.iter().zip(right).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// In 16 bits each value is off by half a step, and the step is set by its row's norm or largest value.
fn tolerance(format: Format, left: &[f32], right: &[f32]) -> f64 {
    let step = |row: &[f32], peak: f64| {
        let of_values = row.iter().map(|&value| f64::from(value.abs()) / peak);
        of_values.fold(dot(row, row).sqrt() / 46_200.0, f64::max)
    };
    let size = |row: &[f32]| row.iter().map(|&value| f64::from(value.abs())).sum::<f64>();
    let rounding = (step(left, 24_575.0) * size(right) + step(right, 8192.0) * size(left)) / 2.0;
    let rounding = if format == Format::I16 { rounding } else { 0.0 };
    rounding + 1e-5 * (dot(left, left) * dot(right, right)).sqrt() + 1e-5
}

fn values(count: usize) -> impl Strategy<Value = Vec<f32>> {
    prop::collection::vec(-2.0..2.0_f32, count)
}

/// A depth, the two factors and a bias, at sizes under, on and over every tile and block.
fn factors() -> impl Strategy<Value = (usize, Vec<f32>, Vec<f32>, Vec<f32>)> {
    (1..27_usize, 1..140_usize, 1..70_usize).prop_flat_map(|(rows, outputs, depth)| {
        (Just(depth), values(rows * depth), values(outputs * depth), values(outputs))
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn a_product_is_that_of_a_plain_loop_and_touches_nothing_beside_it(
        (depth, left, right, bias) in factors(),
        added: bool,
    ) {
        let (left, right) = (Rows::new(&left, depth), Rows::new(&right, depth));
        let (store, before) = if added { (Store::Added, 7.0) } else { (Store::Plain, 0.0) };
        let stride = right.count + 3;
        for product in products() {
            let mut all = vec![7.0; (left.count + 1) * stride];
            let mut out = RowsMut::new(&mut all, stride);
            multiply(product, [left, right], &bias, out.part(0..left.count, 1..stride - 2), store);
            for (place, &found) in all.iter().enumerate() {
                let (row, column) = (place / stride, (place % stride).wrapping_sub(1));
                if row < left.count && column < right.count {
                    let (left, right) = (left.row(row), right.row(column));
                    let error = before + dot(left, right) + f64::from(bias[column] - found);
                    prop_assert!(error.abs() <= tolerance(product.1, left, right), "{product:?}");
                } else {
                    prop_assert_eq!(found, 7.0, "{:?}", product);
                }
            }
        }
    }

    #[test]
    fn a_row_has_the_same_bits_alone_as_among_others((depth, left, right, _) in factors()) {
        for product in products() {
            let together = plain(product, &left, &right, depth);
            let alone = plain(product, &left[left.len() - depth..], &right, depth);
            prop_assert!(together.ends_with(&alone), "{product:?}");
        }
    }

    #[test]
    fn weights_packed_from_columns_are_those_of_the_transpose((depth, left, right, _) in factors()) {
        let outputs = right.len() / depth;
        let transposed: Vec<f32> =
            (0..right.len()).map(|i| right[i % outputs * depth + i / outputs]).collect();
        for kernel in Kernel::available() {
            let (mut weights, mut operand) = (Weights::default(), Operand::default());
            weights.words.resize(8192).fill(f32::NAN);
            weights.pack_columns(kernel, Rows::new(&transposed, outputs));
            operand.pack(kernel, Format::F32, Rows::new(&left, depth));
            let mut out = vec![f32::NAN; left.len() / depth * outputs];
            weights.multiply(&operand, RowsMut::new(&mut out, outputs), Store::Plain);
            prop_assert_eq!(out, plain((kernel, Format::F32), &left, &right, depth));
        }
    }

    #[test]
    fn a_product_packed_as_it_is_made_feeds_the_next_like_one_packed_afterwards(
        (depth, left, right, _) in factors(),
        whole_blocks: bool,
    ) {
        let right = if whole_blocks { right.repeat(48)[..48 * depth].to_vec() } else { right };
        let outputs = right.len() / depth;
        for product @ (kernel, format) in products() {
            let weights = |values, depth| Weights::new(kernel, format, Rows::new(values, depth), &[]);
            let [mut operand, mut next] = <[Operand; 2]>::default();
            operand.pack(kernel, format, Rows::new(&left, depth));
            let (first, spare) = (weights(&right, depth), &mut Buffer::default());
            first.multiply_and_pack(&operand, Activation::Relu, spare, &mut next);
            let mut found = vec![f32::NAN; left.len()];
            weights(&right, outputs).multiply(&next, RowsMut::new(&mut found, depth), Store::Plain);
            let inner: Vec<_> = plain(product, &left, &right, depth).iter().map(|x| x.max(0.0)).collect();
            prop_assert_eq!(found, plain(product, &inner, &right, outputs), "{:?}", product);
        }
    }

    #[test]
    fn layer_norm_and_softmax_follow_their_definitions(
        (row, gain, bias) in (2..70_usize).prop_flat_map(|n| (values(n), values(n), values(n))),
    ) {
        let wide: Vec<f64> = row.iter().copied().map(f64::from).collect();
        let mean = wide.iter().sum::<f64>() / row.len() as f64;
        let variance = wide.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / row.len() as f64;
        let total: f64 = wide.iter().map(|x| x.exp()).sum();
        for kernel in Kernel::available() {
            let (mut normal, mut shares) = (row.clone(), row.clone());
            let mut operand = Operand::default();
            let norm = Norm { gain: gain.clone(), bias: bias.clone(), epsilon: 0.01 };
            operand.pack_normalized(kernel, Format::F32, &mut normal, &norm);
            operand.pack_softmax(kernel, &mut shares, row.len());
            for (i, x) in wide.iter().enumerate() {
                let scaled = (x - mean) / (variance + 0.01).sqrt() * f64::from(gain[i]);
                prop_assert!((scaled + f64::from(bias[i] - normal[i])).abs() < 1e-5, "{kernel:?}");
                prop_assert!((x.exp() / total - f64::from(shares[i])).abs() < 1e-6, "{kernel:?}");
            }
        }
    }
}

#[test]
fn the_largest_16_bit_sums_do_not_overflow() {
    // Cauchy–Schwarz is tight for parallel rows. One spike makes the largest single value, equal
    // values all round the same way, and the extreme sizes strain the scale.
    for depth in [1, 2, 31, 768, 4096] {
        let spike: Vec<f32> = (0..depth).map(|i| f32::from(i == depth - 1)).collect();
        let signs: Vec<f32> = (0..depth).map(|i| if i % 3 == 0 { -1.0 } else { 1.0 }).collect();
        for (pattern, size) in
            [&spike, &signs].into_iter().flat_map(|p| [1e-12, 1.0, 1e15].map(|size| (p, size)))
        {
            let row: Vec<f32> = pattern.iter().map(|value| value * size).collect();
            let both: Vec<f32> =
                [1.0, -1.0].iter().flat_map(|s| row.iter().map(move |x| s * x)).collect();
            for product in products().filter(|product| product.1 == Format::I16) {
                let mut operand = Operand::default();
                operand.pack(product.0, Format::I16, Rows::new(&row, depth));
                let integers: &[i16] = bytemuck::cast_slice(operand.words.values());
                let square: i64 = integers.iter().map(|&value| i64::from(value).pow(2)).sum();
                let peak = integers.iter().map(|value| value.unsigned_abs()).max().unwrap();
                assert!(square < 1 << 31 && peak <= 24_575, "{depth} {size}");
                assert!(
                    square > 46_100_i64.pow(2) || peak == 24_575,
                    "no range is wasted: {depth} {size}"
                );

                for (found, sign) in plain(product, &row, &both, depth).into_iter().zip([1.0, -1.0])
                {
                    let ratio = f64::from(found) / dot(&row, &row);
                    assert!((ratio - sign).abs() < 2e-3, "{product:?} {depth} {size}: {ratio}");
                }
            }
        }
    }
}

#[test]
fn the_largest_values_of_the_two_factors_may_meet_at_any_places() {
    const DEPTH: usize = 40;
    let spikes = |sign: f32| {
        (0..DEPTH * DEPTH).map(move |at| if at / DEPTH == at % DEPTH { sign } else { sign / 64.0 })
    };
    let values = Vec::from_iter(spikes(1.0).chain(spikes(-1.0)));
    let rows = Rows::new(&values, DEPTH);
    for product in products() {
        for (place, found) in plain(product, &values, &values, DEPTH).into_iter().enumerate() {
            let (left, right) = (rows.row(place / rows.count), rows.row(place % rows.count));
            assert!((dot(left, right) - f64::from(found)).abs() < 1e-4, "{product:?} {place}");
        }
    }
}

#[test]
fn zeros_stay_zeros_and_what_is_not_finite_stays_so() {
    for product in products() {
        assert_eq!(plain(product, &[0.0, 0.0], &[1.0, 2.0], 2), [0.0]);
        assert!(plain(product, &[1e-30, 1e-30], &[1.0, 2.0], 2)[0].abs() < 1e-20);
        for bad in [f32::NAN, f32::INFINITY] {
            assert!(!plain(product, &[bad, 1.0], &[1.0, 2.0], 2)[0].is_finite(), "{product:?}");
            assert!(!plain(product, &[1.0, 2.0], &[bad, 1.0], 2)[0].is_finite(), "{product:?}");
        }
    }
}

#[test]
fn a_product_that_threads_share_has_the_bits_of_one_that_they_do_not() {
    let wave = |count: usize| (0..count).map(|i| (i as f32).sin()).collect::<Vec<_>>();
    let (depth, outputs) = (256, 300);
    let (left, right) = (wave(56 * depth), wave(outputs * depth));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for product in products().take(2) {
        let shared = pool.install(|| plain(product, &left, &right, depth));
        let halves = left.chunks(28 * depth).flat_map(|half| plain(product, half, &right, depth));
        assert!(halves.eq(shared), "{product:?}");
    }
}

#[test]
fn activations_have_the_values_that_pytorch_gives() {
    let inputs = [-30.0, -1.0, 0.0, 0.5, 30.0];
    for (activation, expected) in [
        (Activation::Gelu, [0.0, -0.158_655_25, 0.0, 0.345_731_23, 30.0]),
        (Activation::GeluTanh, [0.0, -0.158_808, 0.0, 0.345_714, 30.0]),
        (Activation::Relu, [0.0, 0.0, 0.0, 0.5, 30.0]),
        (Activation::Silu, [0.0, -0.268_941_43, 0.0, 0.311_229_68, 30.0]),
        (Activation::Tanh, [-1.0, -0.761_594_2, 0.0, 0.462_117_17, 1.0]),
    ] {
        for kernel in Kernel::available() {
            let mut out = [f32::NAN; 5];
            let factors = [Rows::new(&[1.0], 1), Rows::new(&inputs, 1)];
            let store = Store::Activated(activation);
            multiply((kernel, Format::F32), factors, &[], RowsMut::new(&mut out, 5), store);
            for (found, expected) in out.into_iter().zip(expected) {
                assert!((found - expected).abs() < 1e-6, "{activation:?} {kernel:?}: {out:?}");
            }
        }
    }
}

#[test]
fn gelu_is_within_a_millionth_of_its_integral_everywhere() {
    const STEP: f64 = 1.0 / 512.0;
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let inputs = Vec::from_iter((-25 * 512..8 * 512).map(|at| (f64::from(at) * STEP) as f32));
    for product in products() {
        let (mut out, zeros) = (vec![f32::NAN; inputs.len()], vec![0.0; inputs.len()]);
        let factors = [Rows::new(&[0.0], 1), Rows::new(&zeros, 1)];
        let store = Store::Activated(Activation::Gelu);
        multiply(product, factors, &inputs, RowsMut::new(&mut out, inputs.len()), store);
        let mut share = 0.0;
        for (&x, found) in inputs.iter().zip(out) {
            let x = f64::from(x);
            assert!((x * share - f64::from(found)).abs() < 1e-6, "{product:?} {x}: {found}");
            // Simpson's rule.
            share += STEP / 6.0 * (density(x) + 4.0 * density(x + STEP / 2.0) + density(x + STEP));
        }
    }
}
