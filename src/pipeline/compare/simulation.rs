//! How often a comparison cries wolf, how often it finds a real regression, and how often an
//! interval holds the true rate.
//!
//! `cargo test --lib compare::simulation -- --nocapture` prints the figures of docs/compare.md.

use serde_json::json;

use super::ALPHA;
use super::decision::{Compared, decide};
use super::evidence::Pair;
use crate::base::metrics::clustered_wilson;
use crate::base::random::{Key, Stream};
use crate::pipeline::results::{CaseResult, Change, Status, clusterings};

const TRIALS: usize = 1000;
const CASES: usize = 200;

/// Numbers below 100. The stream is slow in a debug build, so each draw gives sixteen of them.
fn percentiles(mut stream: Stream) -> impl Iterator<Item = usize> {
    let digits = |draw: u128| [draw % 10_u128.pow(16), draw / 10_u128.pow(16)].map(|n| n as usize);
    std::iter::repeat_with(move || stream.below_u128(10_u128.pow(32)))
        .flat_map(digits)
        .flat_map(|eight| (0..8).map(move |place| eight / 100_usize.pow(place) % 100))
}

/// The cases of a test, in which each filler serves `sharing` cases in a row.
fn cases(sharing: usize) -> Vec<CaseResult> {
    let case = |at: usize| {
        let fillers =
            if sharing > 1 { json!({"word": (at / sharing).to_string()}) } else { json!({}) };
        let (origin, expect) =
            (json!({"fillers": fillers}), json!({"rule": "invariant", "tolerance": 0, "top": 1}));
        let case =
            json!({"id": at.to_string(), "verdict": "passed", "origin": origin, "expect": expect});
        serde_json::from_value(case).unwrap()
    };
    (0..CASES).map(case).collect()
}

/// Which cases a model fails, if it fails each run of `together` cases by a chance of `percent`.
fn failures(draws: &mut impl Iterator<Item = usize>, together: usize, percent: usize) -> Vec<bool> {
    let runs = draws.take(CASES / together).map(|draw| draw < percent);
    runs.flat_map(|fails| std::iter::repeat_n(fails, together)).collect()
}

/// In how many comparisons anything regresses. Each model fails 10% by chance, but for `worse`
/// points more in the second model's first test.
fn alarms(tests: usize, sharing: usize, together: usize, worse: usize) -> usize {
    let key = Key::seeded(0).number(tests as u64).number(together as u64);
    let (mut draws, cases) = (percentiles(key.stream()), cases(sharing));
    let mut compared = |test: usize| {
        let [before, after] = [10, if test == 0 { 10 + worse } else { 10 }]
            .map(|it| failures(&mut draws, together, it));
        let pair = |(at, case)| Pair { case, failed: before[at], fails: after[at] };
        let (name, capability) = (test.to_string(), Some((test / 5).to_string()));
        let change = Change { name, capability, paired: CASES, ..Change::default() };
        Compared { change, pairs: vec![cases.iter().enumerate().map(pair).collect()] }
    };
    let mut any_regression = || {
        let mut tests: Vec<_> = (0..tests).map(&mut compared).collect();
        decide(&mut tests, ALPHA).iter().any(|pool| pool.status == Status::Regressed)
            || tests.iter().any(|test| test.change.is_regression())
    };
    let alarms = (0..TRIALS).filter(|_| any_regression()).count();
    println!(
        "{tests} tests, {sharing} a filler, {together} together, {worse} points worse: {alarms}"
    );
    alarms
}

#[test]
fn equally_good_models_regress_in_at_most_5_percent_of_comparisons() {
    for tests in [1, 20] {
        let alarms = alarms(tests, 1, 1, 0);
        assert!((1..=50).contains(&alarms), "{tests} tests: {alarms}");
    }
}

#[test]
fn that_holds_where_a_filler_alone_decides_each_verdict() {
    for (tests, together) in [(1, 2), (1, 5), (1, 20), (20, 20)] {
        assert!(alarms(tests, together, together, 0) <= 50, "{tests} tests, {together} together");
    }
}

#[test]
fn a_rate_that_goes_from_10_to_25_percent_by_case_is_found_three_times_in_four() {
    for sharing in [1, 10] {
        assert!(alarms(20, sharing, 1, 15) >= 750, "{sharing} cases for each filler");
    }
}

#[test]
fn an_interval_holds_the_rate_of_other_fillers_at_least_93_percent_of_the_time() {
    for together in [1, 5, 20] {
        let (mut draws, cases) = (percentiles(Key::seeded(1).stream()), cases(together));
        let clusterings = clusterings([cases.iter()].into_iter());
        let holds = |_: &usize| {
            let failed = failures(&mut draws, together, 30);
            let [low, high] = clustered_wilson(&failed, &clusterings).unwrap();
            (low..=high).contains(&0.3)
        };
        let held = (0..TRIALS).filter(holds).count();
        println!("{together} together: the interval holds the rate in {held}");
        assert!((930..TRIALS).contains(&held), "{together} together: {held}");
    }
}
