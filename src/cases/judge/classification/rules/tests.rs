//! Probabilities here are sixteenths, which are exact in binary, so rounding cannot move a row
//! off its boundary.

use proptest::prelude::*;

use super::Direction::{Down, Up};
use super::Verdict::{Failed, Filtered, Passed};
use super::*;
use crate::cases::judge::test_classification;

fn sixteenths(parts: [u8; 3]) -> Classification {
    test_classification(&parts.map(|part| f64::from(part) / 16.0), 0.0)
}

fn verdict_on(rule: &Rule, original: &Classification, variant: &Classification) -> Verdict {
    let (verdict, is_close) = weighed(rule, original, variant);
    assert!(!is_close, "exact answers are never close");
    verdict
}

/// The verdict, and whether it is close.
fn weighed(rule: &Rule, original: &Classification, variant: &Classification) -> (Verdict, bool) {
    let (expectation, mut scales) =
        (Expectation { rule: rule.clone(), only_if: None }, Scales::default());
    (super::verdict(&expectation, original, variant, &mut scales), scales.was_close())
}

fn invariant(tolerance: f64, top: usize) -> Rule {
    Rule::Invariant { tolerance, top, near_ties: false }
}

fn check(rule: &Rule, rows: &[(&str, [u8; 3], [u8; 3], Verdict)]) {
    for (why, original, variant, expected) in rows {
        let found = verdict_on(rule, &sixteenths(*original), &sixteenths(*variant));
        assert_eq!(found, *expected, "{rule}: {why}");
    }
}

fn names(letters: &str) -> Vec<String> {
    letters.chars().map(String::from).collect()
}

fn a() -> Target {
    Target::Label("a".into())
}

#[test]
fn a_label_is_allowed_by_list_by_exclusion_or_within_the_top() {
    let prediction = sixteenths([5, 8, 3]);
    for (allowed, top, expected) in [
        (Labels::AnyOf(names("b")), 1, Passed),
        (Labels::AnyOf(names("a")), 1, Failed),
        (Labels::AnyOf(names("cb")), 1, Passed),
        (Labels::AnyOf(names("a")), 2, Passed),
        (Labels::AnyOf(names("c")), 2, Failed),
        (Labels::AnyOf(names("z")), 9, Failed),
        (Labels::AnyOf(names("")), 1, Filtered(Reason::NoLabel)),
        (Labels::NoneOf(names("a")), 1, Passed),
        (Labels::NoneOf(names("ab")), 1, Failed),
        (Labels::NoneOf(names("a")), 2, Failed),
    ] {
        let rule = Rule::Label { allowed, top };
        assert_eq!(verdict_on(&rule, &prediction, &prediction), expected, "{rule}");
    }
}

#[test]
fn a_tie_fills_the_top_in_the_order_of_the_labels() {
    let rule = |label| Rule::Label { allowed: Labels::AnyOf(names(label)), top: 2 };
    check(&rule("a"), &[("first of the tied", [0; 3], [4, 4, 8], Passed)]);
    check(&rule("b"), &[("second of the tied", [0; 3], [4, 4, 8], Failed)]);
}

#[test]
fn invariance_forgives_a_flip_only_within_the_tolerance() {
    check(
        &invariant(0.125, 1),
        &[
            ("same label, however far it moved", [16, 0, 0], [7, 6, 3], Passed),
            ("flips, moving by the tolerance", [9, 7, 0], [7, 9, 0], Passed),
            ("flips, moving further", [10, 6, 0], [7, 9, 0], Failed),
            ("only the original's label counts", [6, 5, 5], [6, 10, 0], Passed),
        ],
    );
    check(&invariant(0.0, 1), &[("any flip", [6, 5, 5], [6, 10, 0], Failed)]);
    check(
        &invariant(0.125, 2),
        &[
            ("stays in the top", [16, 0, 0], [3, 12, 1], Passed),
            ("leaves it", [16, 0, 0], [1, 12, 3], Failed),
        ],
    );
    check(
        &invariant(0.0, 3),
        &[("the top holds every label", [16, 0, 0], [1, 12, 3], Filtered(Reason::NoRoom))],
    );
}

#[test]
fn not_down_and_not_up_fail_only_past_the_tolerance() {
    check(
        &Rule::Holds { against: Down, target: a(), tolerance: 0.125 },
        &[
            ("rises", [8, 8, 0], [14, 2, 0], Passed),
            ("falls by the tolerance", [8, 8, 0], [6, 10, 0], Passed),
            ("falls further", [8, 8, 0], [5, 11, 0], Failed),
            ("has no room to fail", [2, 14, 0], [0, 16, 0], Filtered(Reason::NoRoom)),
        ],
    );
    check(
        &Rule::Holds { against: Up, target: a(), tolerance: 0.125 },
        &[
            ("rises by the tolerance", [8, 8, 0], [10, 6, 0], Passed),
            ("rises further", [13, 3, 0], [16, 0, 0], Failed),
            ("has no room to fail", [14, 2, 0], [16, 0, 0], Filtered(Reason::NoRoom)),
        ],
    );
}

#[test]
fn a_target_may_be_the_prediction_or_a_sum() {
    check(
        &Rule::Holds { against: Down, target: Target::Predicted, tolerance: 0.0 },
        &[("b falls", [4, 12, 0], [5, 11, 0], Failed), ("b stays", [4, 12, 0], [0, 12, 4], Passed)],
    );
    let sum = Target::Sum(vec![("a".into(), 1.0), ("c".into(), -1.0)]);
    check(
        &Rule::Holds { against: Down, target: sum, tolerance: 0.125 },
        &[
            ("both terms move", [4, 8, 4], [3, 7, 6], Failed),
            ("the terms cancel", [8, 0, 8], [0, 16, 0], Passed),
            ("a sum is never filtered", [0, 0, 16], [0, 0, 16], Passed),
        ],
    );
}

#[test]
fn up_and_down_need_the_whole_amount() {
    check(
        &Rule::Moves { direction: Up, target: a(), by: 0.125 },
        &[
            ("by the amount", [8, 8, 0], [10, 6, 0], Passed),
            ("by less", [8, 8, 0], [9, 7, 0], Failed),
        ],
    );
    check(
        &Rule::Moves { direction: Down, target: a(), by: 0.0 },
        &[("falls", [8, 8, 0], [7, 9, 0], Passed), ("stands still", [8, 8, 0], [8, 8, 0], Failed)],
    );
}

#[test]
fn becomes_maps_the_originals_that_it_lists() {
    check(
        &Rule::Maps { images: vec![("a".into(), "c".into())] },
        &[
            ("reaches the image", [16, 0, 0], [0, 0, 16], Passed),
            ("misses it", [16, 0, 0], [0, 16, 0], Failed),
            ("is not listed", [0, 16, 0], [0, 0, 16], Filtered(Reason::NotMapped)),
        ],
    );
    check(
        &Rule::Becomes { label: "c".into() },
        &[
            ("was it already", [0, 0, 16], [0, 0, 16], Passed),
            ("misses it", [0, 16, 0], [16, 0, 0], Failed),
        ],
    );
}

#[test]
fn only_if_looks_at_the_original() {
    let expectation = Expectation {
        rule: Rule::Becomes { label: "a".into() },
        only_if: Some(Labels::NoneOf(names("b"))),
    };
    let verdict = |original, variant| {
        let [original, variant] = [original, variant].map(sixteenths);
        super::verdict(&expectation, &original, &variant, &mut Scales::default())
    };
    assert_eq!(verdict([0, 16, 0], [16, 0, 0]), Filtered(Reason::OnlyIf));
    assert_eq!(verdict([16, 0, 0], [0, 16, 0]), Failed);
}

#[test]
fn with_only_labels_every_flip_fails_and_scores_cannot_be_judged() {
    let bare = |parts| Classification { probabilities: None, ..sixteenths(parts) };
    let (original, variant) = (bare([9, 7, 0]), bare([7, 9, 0]));
    for (rule, expected) in [
        (Rule::Invariant { tolerance: 1.0, top: 1, near_ties: false }, Failed),
        (Rule::Becomes { label: "b".into() }, Passed),
        (Rule::Invariant { tolerance: 0.1, top: 2, near_ties: false }, NEEDS_PROBABILITIES),
        (Rule::Holds { against: Down, target: a(), tolerance: 0.0 }, NEEDS_PROBABILITIES),
        (Rule::Moves { direction: Down, target: a(), by: 0.1 }, NEEDS_PROBABILITIES),
    ] {
        assert_eq!(verdict_on(&rule, &original, &variant), expected, "{rule}");
    }
}

#[test]
fn a_multi_label_model_predicts_each_label_from_one_half() {
    let multi = |parts| Classification { multi_label: true, ..sixteenths(parts) };
    let has = |label| Rule::Label { allowed: Labels::AnyOf(names(label)), top: 1 };
    let invariant = Rule::Invariant { tolerance: 0.125, top: 1, near_ties: false };
    for (why, rule, original, variant, expected) in [
        ("the highest of low scores", &has("a"), [0; 3], [2, 1, 0], Failed),
        ("the second of high scores", &has("b"), [0; 3], [16, 8, 0], Passed),
        ("low scores change places", &invariant, [6, 0, 0], [0, 6, 0], Passed),
        ("a further label appears", &invariant, [16, 0, 0], [16, 12, 0], Failed),
    ] {
        assert_eq!(verdict_on(rule, &multi(original), &multi(variant)), expected, "{why}");
    }
}

#[test]
fn reports_get_the_score_and_the_flips_that_the_verdict_rests_on() {
    let (original, variant) = (sixteenths([4, 12, 0]), sixteenths([10, 6, 0]));
    assert_eq!(Target::Predicted.score(&original, &variant), Some(0.375));
    assert_eq!(original.flipped_in(&variant), ["b"]);
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let sum = Target::Sum(vec![("a".into(), 1.0), ("c".into(), -0.5)]);
    let target = || prop::sample::select(vec![a(), Target::Predicted, sum.clone()]);
    let direction = || prop::sample::select(vec![Up, Down]);
    let amount = || prop::sample::select(vec![0.0, 0.1, 0.3]);
    prop_oneof![
        (1..3_usize).prop_map(|top| Rule::Label { allowed: Labels::AnyOf(names("ab")), top }),
        (amount(), 1..3_usize).prop_map(|(tolerance, top)| invariant(tolerance, top)),
        (direction(), target(), amount()).prop_map(|(against, target, tolerance)| Rule::Holds {
            against,
            target,
            tolerance
        }),
        (direction(), target(), amount()).prop_map(|(direction, target, by)| Rule::Moves {
            direction,
            target,
            by
        }),
        Just(Rule::Maps { images: vec![("a".into(), "c".into())] }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4000))]

    #[test]
    fn a_verdict_that_is_not_close_is_the_exact_one(
        rule in any_rule(),
        logits in prop::array::uniform2(prop::array::uniform3(-1.5..1.5_f64)),
        errors in prop::array::uniform2(prop::array::uniform3(-0.1..0.1_f64)),
    ) {
        let softmax = |logits: [f64; 3]| logits.map(|logit| logit.exp() / logits.map(f64::exp).iter().sum::<f64>());
        let exact = logits.map(|logits| test_classification(&softmax(logits), 0.0));
        let fast = [0, 1].map(|side| test_classification(&softmax([0, 1, 2].map(|i| logits[side][i] + errors[side][i])), 0.2));
        let (verdict, is_close) = weighed(&rule, &fast[0], &fast[1]);
        prop_assert!(is_close || verdict == verdict_on(&rule, &exact[0], &exact[1]));
    }
}

#[test]
fn a_clear_verdict_is_not_close() {
    let (original, variant) =
        (test_classification(&[0.9, 0.1], 0.05), test_classification(&[0.2, 0.8], 0.05));
    assert_eq!(weighed(&invariant(0.1, 1), &original, &variant), (Failed, false));
}
