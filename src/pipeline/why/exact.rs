//! The exact test that every explanation rests on, and its correction for the number made.

use serde::Serialize;

use crate::base::sorting::Rank;

/// The chance that anything is named for a test whose failures fall at random.
pub(crate) const ALPHA: f64 = 0.05;
/// Chances below this are dropped from a distribution, which keeps it short.
const NEGLIGIBLE: f64 = 1e-40;
/// No p-value is given as less, so that what was dropped does not show.
const LEAST_P: f64 = 1e-30;

/// Some cases or variants, and how many of them failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Count {
    pub failed: usize,
    pub judged: usize,
}

impl Count {
    pub(crate) fn add(&mut self, failed: bool) {
        self.judged += 1;
        self.failed += usize::from(failed);
    }

    pub(crate) fn plus(self, other: Count) -> Count {
        Count { failed: self.failed + other.failed, judged: self.judged + other.judged }
    }

    pub(crate) fn minus(self, part: Count) -> Count {
        Count { failed: self.failed - part.failed, judged: self.judged - part.judged }
    }

    /// 0 for none.
    pub fn rate(self) -> f64 {
        self.failed as f64 / self.judged.max(1) as f64
    }
}

/// Things that are alike but for one trait: all of them, and the part that has the trait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stratum {
    pub part: Count,
    pub all: Count,
}

/// How unlikely the failures of the parts are, if in each stratum they fall at random.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence {
    /// The chance of so many or more.
    pub p_value: f64,
    /// The least p-value that these counts could have given.
    least_possible: f64,
    /// The failures beyond what chance leads one to expect.
    pub excess: f64,
}

impl Evidence {
    /// The one-sided exact Cochran–Mantel–Haenszel test. With one stratum it is Fisher's.
    pub fn of(strata: impl IntoIterator<Item = Stratum>) -> Evidence {
        let (mut sum, mut seen, mut excess) = (Chances { first: 0, chances: vec![1.0] }, 0, 0.0);
        for stratum in strata {
            sum = sum.plus(&Chances::hypergeometric(stratum));
            seen += stratum.part.failed;
            excess += stratum.part.failed as f64 - stratum.part.judged as f64 * stratum.all.rate();
        }
        let tail: f64 = sum.chances.iter().skip(seen.saturating_sub(sum.first)).rev().sum();
        Evidence {
            p_value: tail.clamp(LEAST_P, 1.0),
            least_possible: sum.chances.last().map_or(1.0, |last| last.max(LEAST_P)),
            excess,
        }
    }

    /// The strongest first.
    pub fn order(&self, other: &Evidence) -> std::cmp::Ordering {
        self.p_value.total_cmp(&other.p_value).then(other.excess.total_cmp(&self.excess))
    }
}

/// The p-value up to which one of `all` counts: Bonferroni's bound, less the tests that are too
/// small ever to reach it (Tarone, Biometrics 1990), such as those of names that are drawn once.
pub(crate) fn threshold<'a>(all: impl IntoIterator<Item = &'a Evidence>, alpha: f64) -> f64 {
    let mut least: Vec<_> = all.into_iter().map(|evidence| evidence.least_possible).collect();
    least.rank_by(f64::total_cmp);
    let is_enough = |&count: &usize| least[count] > alpha / count as f64;
    alpha / (1..least.len()).find(is_enough).unwrap_or(least.len().max(1)) as f64
}

/// The chances of the whole numbers from `first` on.
struct Chances {
    first: usize,
    chances: Vec<f64>,
}

impl Chances {
    /// Of the number of failures in the part. It is built from its mode outwards, by the ratio of
    /// neighbours, so that nothing overflows.
    fn hypergeometric(Stratum { part, all }: Stratum) -> Chances {
        let (drawn, failed, passed) = (part.judged, all.failed, all.judged - all.failed);
        let (least, most) = (drawn.saturating_sub(passed), drawn.min(failed));
        let mode = ((drawn + 1) * (failed + 1) / (all.judged + 2)).clamp(least, most);
        let next_over_this = |k: usize| {
            ((failed - k) * (drawn - k)) as f64 / ((k + 1) * (passed + k + 1 - drawn)) as f64
        };
        let step = |chance: &mut f64, ratio: f64| {
            *chance *= ratio;
            (*chance > NEGLIGIBLE).then_some(*chance)
        };
        let mut chances: Vec<_> =
            (least..mode).rev().map(|k| 1.0 / next_over_this(k)).scan(1.0, step).collect();
        let first = mode - chances.len();
        chances.reverse();
        chances.push(1.0);
        chances.extend((mode..most).map(next_over_this).scan(1.0, step));
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        Chances { first, chances }
    }

    /// Of the sum of two independent numbers.
    fn plus(self, other: &Chances) -> Chances {
        let first = self.first + other.first;
        if other.chances.len() == 1 {
            return Chances { first, ..self };
        }
        let mut chances = vec![0.0; self.chances.len() + other.chances.len() - 1];
        for (offset, weight) in other.chances.iter().enumerate() {
            for (sum, chance) in chances[offset..].iter_mut().zip(&self.chances) {
                *sum += weight * chance;
            }
        }
        while chances.pop_if(|chance| *chance < NEGLIGIBLE).is_some() {}
        let dropped = chances.iter().take_while(|chance| **chance < NEGLIGIBLE).count();
        chances.drain(..dropped);
        Chances { first: first + dropped, chances }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The failed and judged of the part, then of all.
    fn evidence(strata: &[[usize; 4]]) -> Evidence {
        Evidence::of(strata.iter().map(|&[a, b, failed, judged]| Stratum {
            part: Count { failed: a, judged: b },
            all: Count { failed, judged },
        }))
    }

    #[test]
    fn p_values_agree_with_scipy() {
        // From scipy.stats.hypergeom.pmf, joined with numpy.convolve.
        let table: &[(&[[usize; 4]], f64)] = &[
            (&[[8, 10, 9, 16]], 2.44755245e-02),
            (&[[0, 10, 9, 16]], 1.00000000e+00),
            (&[[5, 5, 5, 5]], 1.00000000e+00),
            (&[[1, 1, 1, 200]], 5.00000000e-03),
            (&[[12, 17, 30, 200]], 5.49392425e-08),
            (&[[26000, 50000, 51500, 100000]], 7.95919778e-04),
            (&[[3, 4, 10, 20], [2, 6, 3, 30], [0, 2, 0, 9]], 4.69764675e-02),
            (&[[1, 1, 2, 4], [1, 1, 2, 4], [1, 1, 2, 4]], 1.25000000e-01),
            (&[[20, 25, 30, 100], [40, 50, 300, 500]], 9.35456382e-10),
        ];
        for (strata, expected) in table {
            let p_value = evidence(strata).p_value;
            assert!((p_value / expected - 1.0).abs() < 1e-6, "{strata:?}: {p_value}");
        }
    }

    #[test]
    fn tests_too_small_to_count_do_not_raise_the_bar() {
        let (large, single) = (evidence(&[[5, 20, 20, 100]]), evidence(&[[1, 1, 20, 100]]));
        assert_eq!(threshold(&[large, large], 0.05), 0.025);
        assert_eq!(threshold([&large, &large].into_iter().chain([&single; 50]), 0.05), 0.025);
    }
}
