//! When a test has judged enough cases for its interval by case to be as narrow as was asked.
//!
//! Stopping at the first narrow interval favours samples whose rate is by chance near 0, which
//! bends the interval. So the interval is looked at only at fixed, widely spaced counts. The
//! test below computes the coverage of this schedule exactly; a first look at 100 cases, for
//! one, covers a rate of 0.01 only 92% of the time.

use super::wilson;

/// The half-width at which a test stops drawing cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Margin(pub f64);

impl Margin {
    /// No test stops before it has judged this many cases.
    pub const FIRST_LOOK: usize = 200;

    /// How many more cases to judge before the next look; 0 when the test is done.
    pub fn still_needed(self, failed: usize, judged: usize) -> usize {
        let mut looks =
            std::iter::successors(Some(Margin::FIRST_LOOK), |look| Some(look + look / 4));
        let look = looks.find(|&look| look >= judged).expect("the looks grow without end");
        if look > judged {
            look - judged
        } else if wilson(failed, judged).is_some_and(|[low, high]| high - low <= 2.0 * self.0) {
            0
        } else {
            look / 4
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The probability that the interval at which `margin` stops holds the true `rate`.
    fn coverage(margin: Margin, rate: f64) -> f64 {
        // The probability of having drawn this many failures without stopping.
        let mut running = vec![1.0];
        let (mut covered, mut look) = (0.0, margin.still_needed(0, 0));
        loop {
            running.push(0.0);
            for failed in (0..running.len()).rev() {
                let by_failing = failed.checked_sub(1).map_or(0.0, |fewer| running[fewer] * rate);
                let share = running[failed] * (1.0 - rate) + by_failing;
                running[failed] = if share < 1e-30 { 0.0 } else { share };
            }
            let judged = running.len() - 1;
            if judged < look {
                continue;
            }
            for (failed, share) in running.iter_mut().enumerate() {
                let needed = margin.still_needed(failed, judged);
                look = look.max(judged + needed);
                if needed == 0 {
                    let [low, high] = wilson(failed, judged).unwrap();
                    covered += if (low..=high).contains(&rate) { *share } else { 0.0 };
                    *share = 0.0;
                }
            }
            if running.iter().sum::<f64>() < 1e-9 {
                return covered;
            }
        }
    }

    #[test]
    fn stopping_early_keeps_coverage_at_93_percent() {
        for margin in [0.03, 0.05, 0.1] {
            for rate in (1..=50).map(|percent| f64::from(percent) / 100.0) {
                let coverage = coverage(Margin(margin), rate);
                assert!(
                    (0.93..=1.0).contains(&coverage),
                    "margin {margin}, rate {rate}: {coverage}"
                );
            }
        }
    }

    #[test]
    fn a_test_stops_only_at_a_look_with_a_narrow_interval() {
        for (why, failed, judged, needed) in [
            ("nothing is drawn yet", 0, 0, 200),
            ("narrow, but between looks", 0, 190, 10),
            ("narrow at a look", 0, 200, 0),
            ("wide at a look", 100, 200, 50),
        ] {
            assert_eq!(Margin(0.03).still_needed(failed, judged), needed, "{why}");
        }
    }

    #[test]
    fn the_looks_come_at_200_cases_and_then_at_each_further_quarter() {
        let next_look = |judged| judged + Margin(0.001).still_needed(judged / 2, judged);
        assert_eq!([0, 200, 201, 251, 313].map(next_look), [200, 250, 250, 312, 390]);
    }

    #[test]
    fn the_margin_is_half_the_width_of_the_interval() {
        // By hand, the Wilson interval of 100 in 200 is 0.5 ± 0.0686.
        assert_eq!([0.068, 0.069].map(|half| Margin(half).still_needed(100, 200)), [50, 0]);
    }
}
