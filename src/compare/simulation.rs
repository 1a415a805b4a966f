//! How often a comparison cries wolf, and how often it finds a real regression.
//!
//! `cargo test --lib compare::simulation -- --nocapture` prints the figures of docs/compare.md.

use super::decide;
use crate::random::{Key, Stream};
use crate::results::{Change, Status};

const COMPARISONS: usize = 1000;
const CASES: usize = 200;

/// Numbers below 100. The stream is slow in a debug build, so each draw gives sixteen of them.
fn percentiles(mut stream: Stream) -> impl Iterator<Item = usize> {
    let digits = |draw: u128| [draw % 10_u128.pow(16), draw / 10_u128.pow(16)].map(|n| n as usize);
    std::iter::repeat_with(move || stream.below_u128(10_u128.pow(32)))
        .flat_map(digits)
        .flat_map(|eight| (0..8).map(move |place| eight / 100_usize.pow(place) % 100))
}

/// In how many comparisons any test regresses. The cases of a test fall into groups of `together`,
/// as those with one filler do. Each model fails each group by a chance of its own: 10%, but for
/// `worse` points more in the second model's first test.
fn alarms(tests: usize, together: usize, worse: usize) -> usize {
    let mut draws =
        percentiles(Key::seeded(0).number(tests as u64).number(together as u64).stream());
    let mut happens = |percent: usize| draws.next().unwrap() < percent;
    let mut any_regression = || {
        let mut changes = vec![Change { paired: CASES, ..Change::default() }; tests];
        for (position, change) in changes.iter_mut().enumerate() {
            for _ in 0..CASES / together {
                let before = happens(10);
                let after = happens(if position == 0 { 10 + worse } else { 10 });
                change.newly_failing += together * usize::from(after && !before);
                change.newly_passing += together * usize::from(before && !after);
            }
        }
        decide(&mut changes);
        changes.iter().any(|change| change.status == Status::Regressed)
    };
    let alarms = (0..COMPARISONS).filter(|_| any_regression()).count();
    println!("{tests} tests, {together} together, {worse} points worse: {alarms} of {COMPARISONS}");
    alarms
}

#[test]
fn equally_good_models_regress_in_at_most_5_percent_of_comparisons() {
    for tests in [1, 20] {
        let alarms = alarms(tests, 1, 0);
        assert!((1..=50).contains(&alarms), "{tests} tests: {alarms}");
    }
}

#[test]
fn a_rate_that_goes_from_10_to_25_percent_is_found_four_times_in_five() {
    assert!(alarms(20, 1, 15) >= 800);
}

#[test]
fn noise_by_filler_is_reported_more_often_the_more_cases_share_a_filler() {
    for tests in [1, 20] {
        let alarms = [2, 5, 20].map(|together| alarms(tests, together, 0));
        assert!(alarms[0] > 50 && alarms.is_sorted(), "{tests} tests: {alarms:?}");
    }
}
