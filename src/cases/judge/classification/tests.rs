//! Whole cases.

use super::judge;
use crate::cases::judge::{
    Classification, Expectation, Judgement, Labels, Reason, Rule, Shape, Verdict,
    test_classification,
};

const INVARIANT: Expectation = Expectation {
    rule: Rule::Invariant { tolerance: 0.125, top: 1, near_ties: false },
    only_if: None,
};

fn paired(
    expectation: &Expectation,
    original: &Classification,
    variants: &[&Classification],
) -> Judgement {
    judge(expectation, Shape::Variants(variants.len()), &[&[original], variants].concat())
}

fn group(expectation: &Expectation, variants: &[&Classification]) -> Judgement {
    judge(expectation, Shape::Group(variants.len()), variants)
}

fn with_a(probability: f64) -> Classification {
    test_classification(&[probability, 1.0 - probability], 0.0)
}

#[test]
fn one_failing_variant_fails_the_case_and_a_forgiven_flip_is_still_a_flip() {
    let judgement =
        paired(&INVARIANT, &with_a(0.5625), &[&with_a(1.0), &with_a(0.4375), &with_a(0.0)]);
    assert_eq!(judgement.case.verdict, Verdict::Failed);
    let variants: Vec<_> =
        judgement.variants.iter().map(|variant| (variant.verdict, variant.flipped)).collect();
    assert_eq!(
        variants,
        [(Verdict::Passed, false), (Verdict::Passed, true), (Verdict::Failed, true)]
    );
}

#[test]
fn a_group_fails_in_any_order() {
    // Against the middle one both others are forgiven; against each other they are not.
    let [low, middle, high] = [0.4375, 0.53125, 0.625].map(with_a);
    for order in [[&middle, &low, &high], [&low, &high, &middle], [&high, &middle, &low]] {
        assert_eq!(group(&INVARIANT, &order).case.verdict, Verdict::Failed);
    }
    assert_eq!(group(&INVARIANT, &[&middle, &low]).case.verdict, Verdict::Passed);
}

#[test]
fn a_change_past_truncation_is_dropped_but_one_that_is_read_counts() {
    let read =
        |digest, truncated| Classification { read_digest: Some(digest), truncated, ..with_a(1.0) };
    for (why, original, variant, expected) in [
        ("past the end", read(1, true), read(1, true), Verdict::Filtered(Reason::PastTruncation)),
        (
            "added to a text that just fits",
            read(1, false),
            read(1, true),
            Verdict::Filtered(Reason::PastTruncation),
        ),
        ("before the end", read(1, true), read(2, true), Verdict::Passed),
        ("a trailing space", read(1, false), read(1, false), Verdict::Passed),
    ] {
        assert_eq!(paired(&INVARIANT, &original, &[&variant]).case.verdict, expected, "{why}");
    }
}

#[test]
fn a_failing_variant_of_a_group_names_the_first_that_it_fails_against() {
    let judgement = group(&INVARIANT, &[&with_a(1.0), &with_a(0.875), &with_a(0.0)]);
    let against: Vec<_> = judgement.variants.iter().map(|variant| variant.against).collect();
    assert_eq!(against, [Some(2), Some(2), Some(0)]);
}

#[test]
fn a_filtered_variant_is_no_flip_and_says_why_it_is_filtered() {
    let only_b = Expectation { only_if: Some(Labels::AnyOf(vec!["b".into()])), ..INVARIANT };
    let variant = paired(&only_b, &with_a(1.0), &[&with_a(0.0)]).variants.remove(0);
    let Verdict::Filtered(reason) = variant.verdict else { panic!("{variant:?}") };
    assert!(!variant.flipped && reason.explanation().contains("`only_if`"));
}
