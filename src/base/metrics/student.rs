//! Student's t distribution, for a variance that was estimated from few things.

use std::f64::consts::PI;

/// Past this many degrees of freedom, the 95% quantile is within 0.2% of the normal one.
const MANY: f64 = 1000.0;

/// The chance of a value above `t`, to within 1e-13. `freedom` is rounded, and is at least 1.
///
/// These are the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4.
pub(crate) fn student_tail(t: f64, freedom: f64) -> f64 {
    let freedom = freedom.clamp(1.0, MANY).round() as u32;
    let angle = (t / f64::from(freedom).sqrt()).atan();
    let (sine, cosine) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let (mut term, mut series) = (if is_odd { cosine } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2).map(f64::from) {
        series += term;
        term *= cosine * cosine * (power + 1.0) / (power + 2.0);
    }
    let within = if is_odd { 2.0 / PI * (angle + sine * series) } else { sine * series };
    ((1.0 - within) / 2.0).clamp(0.0, 1.0)
}

/// The 97.5th percentile, by bisection.
pub(super) fn student_95(freedom: f64) -> f64 {
    let (mut below, mut above) = (0.0, 16.0);
    for _ in 0..40 {
        let middle = (below + above) / 2.0;
        *(if student_tail(middle, freedom) > 0.025 { &mut below } else { &mut above }) = middle;
    }
    above
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_and_the_percentile_agree_with_scipy() {
        // From scipy.stats.t.sf(t, freedom) and t.isf(0.025, freedom).
        for (t, freedom, tail, percentile) in [
            (0.0, 1.0, 5.000000000000e-01, 12.70620474),
            (3.0, 1.0, 1.024163823496e-01, 12.70620474),
            (-1.5, 2.0, 8.638034375545e-01, 4.30265273),
            (4.0, 3.0, 1.400422800507e-02, 3.18244631),
            (5.6, 4.0, 2.496071589605e-03, 2.77644511),
            (2.0, 9.0, 3.827641188535e-02, 2.26215716),
            (6.0, 50.0, 1.094469742540e-07, 2.00855911),
            (3.0, 1000.0, 1.383354522119e-03, 1.96233908),
        ] {
            assert!((student_tail(t, freedom) - tail).abs() < 1e-12, "{t}, {freedom}");
            assert!((student_95(freedom) - percentile).abs() < 1e-7, "{freedom}");
        }
        assert_eq!([f64::INFINITY, -f64::INFINITY].map(|t| student_tail(t, 2.0)), [0.0, 1.0]);
    }
}
