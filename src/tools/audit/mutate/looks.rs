//! When a mutant is killed: the looks at each test, and what the cases so far settle.
//!
//! A look is McNemar's test on cases that are fixed before any mutant is made, at α divided by the
//! number of tests and by that of the test's looks. A kill is called only when it holds however the
//! look's other cases turn out. So cases may be asked in any order, and the counts read after each,
//! at no further cost in false kills.

use super::detectors::Detector;
use crate::base::metrics::mcnemar;
use crate::pipeline::compare::ALPHA;

/// A test of twice as many cases or more is first looked at on this many, then on four times that…
const FIRST_LOOK: usize = 250;

/// A look is not given up before this many of its passing cases have been asked.
const FAIR_TRY: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub part: usize,
    /// How many of the part's first cases it takes in.
    pub cases: usize,
    /// What α is divided by.
    divisor: usize,
    /// Whether any newly failing case kills.
    strict: bool,
}

/// The cases of a look, part of the way through a trial.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LookTally {
    pub newly_failing: usize,
    pub newly_passing: usize,
    /// Of the cases that the original passes, those that the mutant has been asked.
    pub tried: usize,
    /// Those that it has not.
    pub may_fail: usize,
    /// The cases that the original fails and the mutant has not been asked.
    pub may_pass: usize,
}

/// A `known` failure counts among the tests, as in `compare`, and like there it stops nothing.
pub(super) fn of_suite(parts: &[Detector<'_>]) -> Vec<Look> {
    let mut looks = among(parts, |part| part.is_of_suite);
    looks.retain(|look| parts[look.part].gate.known.is_none());
    looks.iter_mut().for_each(|look| look.strict = parts[look.part].gate.strict);
    looks
}

/// Those of a suite that had nothing but the top-1 of each evaluation.
pub(super) fn of_accuracy(parts: &[Detector<'_>]) -> Vec<Look> {
    among(parts, |part| part.is_accuracy())
}

fn among(parts: &[Detector<'_>], is_member: impl Fn(&Detector<'_>) -> bool) -> Vec<Look> {
    let members: Vec<_> = (0..parts.len()).filter(|&part| is_member(&parts[part])).collect();
    let of_part = |&part: &usize| {
        let sizes = sizes(parts[part].cases.len());
        let divisor = members.len() * sizes.len();
        sizes.into_iter().map(move |cases| Look { part, cases, divisor, strict: false })
    };
    members.iter().flat_map(of_part).collect()
}

fn sizes(cases: usize) -> Vec<usize> {
    let early = std::iter::successors(Some(FIRST_LOOK), |size| Some(4 * size));
    early.take_while(|size| 2 * size <= cases).chain([cases]).collect()
}

/// The newly failing cases that a kill takes in one of so many tests, if none newly passes.
pub(super) fn fewest_failures(tests: usize) -> usize {
    let look = Look { part: 0, cases: 0, divisor: tests, strict: false };
    (1..).find(|&failures| look.kills(failures, 0)).expect("the chance halves with each")
}

impl Look {
    fn kills(&self, newly_failing: usize, newly_passing: usize) -> bool {
        (self.strict && newly_failing > 0)
            || mcnemar(newly_failing, newly_passing) * self.divisor as f64 <= ALPHA
    }

    /// Whether it kills, even if every case that may still pass does.
    pub fn is_met_by(&self, tally: LookTally) -> bool {
        self.kills(tally.newly_failing, tally.newly_passing + tally.may_pass)
    }

    /// Whether it kills, unless some of those do.
    pub fn is_nearly_met_by(&self, tally: LookTally) -> bool {
        self.kills(tally.newly_failing, tally.newly_passing)
    }

    /// Whether it kills if every case that may still fail does.
    pub fn is_open(&self, tally: LookTally) -> bool {
        self.kills(tally.newly_failing + tally.may_fail, tally.newly_passing)
    }

    /// Whether it kills if the cases left fail a little more often than those tried, which were
    /// the likeliest to.
    pub fn is_hopeful(&self, tally: LookTally) -> bool {
        let more = (tally.may_fail * (tally.newly_failing + 1)).div_ceil(tally.tried + 1);
        tally.tried < FAIR_TRY || self.kills(tally.newly_failing + more, tally.newly_passing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Key;

    #[test]
    fn a_kill_takes_as_many_failures_as_halve_the_chance_to_alpha_over_the_tests() {
        // 2⁻⁵ ≤ 0.05 < 2⁻⁴, 2⁻⁹ ≤ 0.05 / 20 < 2⁻⁸, and 2⁻¹¹ ≤ 0.05 / 66 < 2⁻¹⁰.
        assert_eq!([1, 20, 66].map(fewest_failures), [5, 9, 11]);
    }

    #[test]
    fn only_a_large_test_has_early_looks() {
        assert_eq!(sizes(499), [499]);
        assert_eq!(sizes(2_000), [250, 1_000, 2_000]);
    }

    #[test]
    fn a_kill_waits_for_the_cases_that_could_undo_it() {
        let look = Look { part: 0, cases: 20, divisor: 1, strict: false };
        let tally = |may_pass| LookTally { newly_failing: 5, may_pass, ..LookTally::default() };
        assert!(look.is_met_by(tally(0)));
        assert!(look.is_nearly_met_by(tally(1)) && !look.is_met_by(tally(1)));
    }

    #[test]
    fn a_model_that_is_only_different_is_killed_at_some_look_in_under_5_percent_of_trials() {
        let (mut stream, sizes) = (Key::seeded(0).stream(), sizes(2_000));
        let mut is_killed = || {
            // Each case newly fails with a chance of 1/16, and newly passes with the same.
            let draws: Vec<_> = (0..2_000 / 16).map(|_| stream.below_u128(1 << 64)).collect();
            let cases = || draws.iter().flat_map(|bits| (0..16).map(move |n| bits >> (4 * n) & 15));
            sizes.iter().any(|&size| {
                let count = |kind| cases().take(size).filter(|&case| case == kind).count();
                let look = Look { part: 0, cases: size, divisor: sizes.len(), strict: false };
                look.kills(count(0), count(1))
            })
        };
        let kills = (0..1_000).filter(|_| is_killed()).count();
        assert!((5..=50).contains(&kills), "{kills}");
    }
}
