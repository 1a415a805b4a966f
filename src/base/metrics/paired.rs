//! Statistics for two verdicts on each of the same cases. Only the cases that changed tell them
//! apart: `up` of them in one direction, and `down` in the other.

use super::Z_95;
use crate::base::sorting::Rank;

/// The one-sided exact McNemar test: the chance of `up` or more heads in `up + down` fair tosses.
pub(crate) fn mcnemar(up: usize, down: usize) -> f64 {
    let tosses = up + down;
    if up == 0 {
        return 1.0;
    } else if up <= down {
        return 1.0 - mcnemar(down + 1, up - 1);
    }
    // Each binomial coefficient is taken relative to the middle one, so none can overflow.
    let (mut weight, mut tail, mut total) = (1.0, 0.0, 0.0);
    for heads in tosses.div_ceil(2)..=tosses {
        total += if 2 * heads == tosses { weight } else { 2.0 * weight };
        tail += if heads >= up { weight } else { 0.0 };
        weight *= (tosses - heads) as f64 / (heads + 1) as f64;
        if weight < f64::MIN_POSITIVE {
            break;
        }
    }
    tail / total
}

/// Holm's adjustment. If those at most α are rejected, the chance of any false rejection is at
/// most α, however the tests depend on each other.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.rank_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![1.0; p_values.len()], 0.0_f64);
    for (rank, position) in order.into_iter().enumerate() {
        highest = highest.max(p_values[position] * (p_values.len() - rank) as f64);
        adjusted[position] = highest.min(1.0);
    }
    adjusted
}

/// Tango's 95% score interval of `(up − down) / pairs`, unless there are no pairs.
///
/// It is to paired proportions what Wilson's is to one: it stays within [−1, 1], and has a width
/// even where nothing changed.
pub(crate) fn tango(up: usize, down: usize, pairs: usize) -> Option<[f64; 2]> {
    weighted_tango([up, down, pairs], 1.0)
}

/// The same where each pair is only `worth` so much of an independent one.
pub(crate) fn weighted_tango(counts: [usize; 3], worth: f64) -> Option<[f64; 2]> {
    let [up, down, pairs] = counts.map(|count| worth * count as f64);
    (pairs > 0.0).then(|| [-upper_end(down, up, pairs), upper_end(up, down, pairs)])
}

/// The largest difference that the score test accepts, by bisection.
fn upper_end(up: f64, down: f64, n: f64) -> f64 {
    let accepts = |difference: f64| {
        // Given the difference, the likeliest chance of `down` is the root of a quadratic.
        let linear = (2.0 * n - up + down) * difference - up - down;
        let discriminant = linear * linear + 8.0 * n * down * difference * (1.0 - difference);
        let chance = (discriminant.max(0.0).sqrt() - linear) / (4.0 * n);
        let variance = n * (2.0 * chance + difference * (1.0 - difference));
        n * difference - (up - down) <= Z_95 * variance.max(0.0).sqrt()
    };
    let (mut inside, mut outside) = ((up - down) / n, 1.0);
    for _ in 0..60 {
        let middle = (inside + outside) / 2.0;
        *(if accepts(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcnemar_agrees_with_scipy_and_statsmodels() {
        // From scipy.stats.binomtest(up, up + down, alternative="greater"), and the two-sided
        // statsmodels.stats.contingency_tables.mcnemar(exact=True).
        for (up, down, one_sided, two_sided) in [
            (0, 0, 1.0, 1.0),
            (0, 1, 1.0, 1.0),
            (1, 0, 0.5, 1.0),
            (5, 0, 0.03125, 0.0625),
            (0, 40, 1.0, 1.81898940355e-12),
            (40, 0, 9.09494701773e-13, 1.81898940355e-12),
            (10, 2, 1.92871093750e-02, 3.85742187500e-02),
            (7, 7, 6.04736328125e-01, 1.0),
            (30, 45, 9.68025041766e-01, 1.05342268875e-01),
            (120, 80, 2.84257799838e-03, 5.68515599675e-03),
            (1_000, 0, 9.33263618503e-302, 1.86652723701e-301),
            (5_200, 4_800, 3.29675779934e-05, 6.59351559867e-05),
            (2_501_000, 2_499_000, 1.85666302896e-01, 3.71332605791e-01),
            (2_520_000, 2_480_000, 7.28811519877e-72, 1.45762303975e-71),
        ] {
            let (own, other) = (mcnemar(up, down), mcnemar(down, up));
            assert!((own / one_sided - 1.0).abs() < 1e-9, "{up}, {down}: {own}");
            let doubled = (2.0 * own.min(other)).min(1.0);
            assert!((doubled / two_sided - 1.0).abs() < 1e-9, "{up}, {down}: {doubled}");
        }
        assert_eq!((mcnemar(5_000_000, 0), mcnemar(1, 5_000_000)), (0.0, 1.0));
    }

    #[test]
    fn holm_agrees_with_statsmodels() {
        // From statsmodels.stats.multitest.multipletests(method="holm").
        let adjusted = holm(&[0.01, 0.04, 0.03, 0.005, 0.6, 0.03, 1e-9, 0.9]);
        let expected = [0.06, 0.15, 0.15, 0.035, 1.0, 0.15, 8e-9, 1.0];
        assert_eq!(adjusted.len(), expected.len());
        for (own, expected) in adjusted.into_iter().zip(expected) {
            assert!((own - expected).abs() < 1e-15, "{own} for {expected}");
        }
    }

    #[test]
    fn tango_agrees_with_the_score_test_inverted_by_scipy() {
        // Neither SciPy nor statsmodels has this interval. These are from scipy.optimize.brentq,
        // which also maximised the likelihood, so they share no formula for that with the code.
        for (up, down, pairs, low, high) in [
            (0, 0, 1, -0.7934506856, 0.7934506856),
            (0, 0, 50, -0.0713475991, 0.0713475991),
            (1, 0, 1, -0.5869013712, 1.0),
            (20, 0, 20, 0.6777496839, 1.0),
            (0, 20, 20, -1.0, -0.6777496839),
            (10, 10, 20, -0.4014039836, 0.4014039836),
            (12, 2, 50, 0.0611124062, 0.3447087483),
            (5, 0, 200, 0.0056835405, 0.0571783404),
            (86, 150, 1_600, -0.0589980333, -0.0213615648),
            (30_000, 29_000, 5_000_000, 0.0001047887, 0.0002952239),
        ] {
            let own = tango(up, down, pairs).unwrap();
            let error = (own[0] - low).abs().max((own[1] - high).abs());
            assert!(error < 1e-9, "{up}, {down} of {pairs}: {own:?}");
        }
        assert_eq!(tango(0, 0, 0), None);
    }

    #[test]
    fn tango_covers_the_true_change_at_least_93_percent_of_the_time() {
        const PAIRS: usize = 100;
        let factorial = |n: usize| (1..=n).map(|k| k as f64).product::<f64>();
        for (rise, fall) in [(0.01, 0.01), (0.05, 0.0), (0.1, 0.02), (0.2, 0.2), (0.5, 0.1_f64)] {
            let mut coverage = 0.0;
            for (up, down) in (0..=PAIRS).flat_map(|up| (0..=PAIRS - up).map(move |n| (up, n))) {
                let [low, high] = tango(up, down, PAIRS).unwrap();
                let parts = [(up, rise), (down, fall), (PAIRS - up - down, 1.0 - rise - fall)];
                let chance = parts.map(|(n, p)| p.powi(n as i32) / factorial(n));
                if (low..=high).contains(&(rise - fall)) {
                    coverage += factorial(PAIRS) * chance.iter().product::<f64>();
                }
            }
            assert!((0.93..=1.0).contains(&coverage), "{rise}, {fall}: {coverage}");
        }
    }
}
