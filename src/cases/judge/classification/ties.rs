//! Whether a flip is one between nearly tied labels.
//!
//! CheckList forgives a flip that moves the label's probability by at most 0.1. Among many labels
//! no probability need be that large, and then every flip would pass. So the measure here is how
//! far the model's own probabilities lie apart, which a timid model cannot shrink its way under.

use super::scales::Scales;
use crate::cases::judge::prediction::{Classification, Estimate};

/// CheckList's tasks have no more labels than this.
const FEW_LABELS: usize = 3;

pub(crate) fn has_many_labels(prediction: &Classification) -> bool {
    values(prediction).len() > FEW_LABELS
}

/// Whether `label`, which only one of the two has, was a close call.
pub(super) fn is_near(
    label: &str,
    original: &Classification,
    variant: &Classification,
    scales: &mut Scales,
) -> bool {
    let Some((before, after)) = original.probability(label).zip(variant.probability(label)) else {
        return false;
    };
    let mut is_over = |value: Estimate, bar: Estimate| !scales.at_most(value.minus(bar), 0.0);
    if original.multi_label {
        let (change, most) = (after.minus(before), half_spread(original));
        return is_over(most, change) && is_over(most, change.times(-1.0));
    }
    let is_near_after = is_over(after, bar(variant));
    let rival = original.probability(scales.label(variant));
    is_near_after && rival.is_some_and(|rival| !scales.at_most(rival.minus(bar(original)), 0.0))
}

/// What a label must pass to nearly tie with the most probable: halfway to that from the mean.
pub(crate) fn bar(prediction: &Classification) -> Estimate {
    let all = values(prediction);
    let sum = all.iter().copied().fold(Estimate::exact(0.0), Estimate::plus);
    greatest(all.iter().copied()).plus(sum.times(1.0 / all.len() as f64)).times(0.5)
}

/// Half the way from the least probability to the greatest.
pub(crate) fn half_spread(prediction: &Classification) -> Estimate {
    let all = || values(prediction).iter().copied();
    greatest(all()).plus(greatest(all().map(|value| value.times(-1.0)))).times(0.5)
}

fn values(prediction: &Classification) -> &[Estimate] {
    prediction.probabilities.as_ref().map_or(&[], |probabilities| &probabilities.values)
}

fn greatest(all: impl Iterator<Item = Estimate>) -> Estimate {
    all.fold(Estimate::exact(f64::MIN), |a, b| Estimate {
        value: a.value.max(b.value),
        low: a.low.max(b.low),
        high: a.high.max(b.high),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cases::judge::Verdict::{Failed, Passed};
    use crate::cases::judge::{
        Expectation, Judgement, Rule, Shape, classification, test_classification,
    };

    fn by_default(original: &Classification, variant: &Classification) -> Judgement {
        let rule = Rule::Invariant { tolerance: 0.1, top: 1, near_ties: true };
        let expectation = Expectation { rule, only_if: None };
        classification::judge(&expectation, Shape::Variants(1), &[original, variant])
    }

    /// The `first` probabilities, and an even share of the rest for each other label.
    fn among(labels: usize, first: [f64; 2]) -> Classification {
        let rest = (1.0 - first[0] - first[1]) / (labels - 2) as f64;
        test_classification(&[first.to_vec(), vec![rest; labels - 2]].concat(), 0.0)
    }

    #[test]
    fn a_label_picked_at_random_is_no_tie_however_timid_the_model() {
        for labels in [4, 10, 45, 150] {
            for lead in [0.05, 1e-3, 1e-6] {
                let rest = (1.0 - lead) / labels as f64;
                let [a, b] = [[rest + lead, rest], [rest, rest + lead]].map(|it| among(labels, it));
                assert_eq!(by_default(&a, &b).case.verdict, Failed, "{labels} labels, by {lead}");
            }
        }
    }

    #[test]
    fn a_flip_is_forgiven_if_the_two_labels_nearly_tie_before_and_after() {
        for (why, labels, before, after, expected) in [
            ("three labels have CheckList's rule", 3, [0.36, 0.32], [0.32, 0.36], Passed),
            ("two that share most", 45, [0.47, 0.43], [0.42, 0.48], Passed),
            ("two that lead a timid model", 45, [0.11, 0.10], [0.09, 0.11], Passed),
            ("two of four", 4, [0.30, 0.29], [0.29, 0.30], Passed),
            ("a move past 0.1", 45, [0.52, 0.40], [0.40, 0.52], Failed),
            ("the new label comes from nowhere", 45, [0.11, 0.03], [0.10, 0.11], Failed),
            ("the old label drops away", 45, [0.11, 0.10], [0.03, 0.11], Failed),
        ] {
            let judgement = by_default(&among(labels, before), &among(labels, after));
            assert_eq!(judgement.case.verdict, expected, "{why}");
        }
    }

    #[test]
    fn a_model_that_tells_no_label_from_another_has_no_ties() {
        let original = test_classification(&[0.2501; 4], 0.0);
        let variant = Classification { label: "c".into(), ..original.clone() };
        assert_eq!(by_default(&original, &variant).case.verdict, Failed);
    }

    #[test]
    fn a_multi_label_flip_must_be_small_beside_the_spread_of_the_answer() {
        let multi =
            |all: [f64; 4]| Classification { multi_label: true, ..test_classification(&all, 0.0) };
        for (before, after, expected) in [
            ([0.52, 0.48, 0.48, 0.48], [0.48, 0.52, 0.48, 0.48], Failed),
            ([0.52, 0.48, 0.48, 0.48], [0.52, 0.52, 0.48, 0.48], Failed),
            ([0.52, 0.90, 0.10, 0.10], [0.48, 0.90, 0.10, 0.10], Passed),
        ] {
            assert_eq!(
                by_default(&multi(before), &multi(after)).case.verdict,
                expected,
                "{after:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(4000))]

        #[test]
        fn a_verdict_that_is_not_close_is_the_exact_one(
            multi_label in any::<bool>(),
            logits in prop::array::uniform2(prop::array::uniform5(-0.3..0.3_f64)),
            errors in prop::array::uniform2(prop::array::uniform5(-0.01..0.01_f64)),
        ) {
            let judged = |share: f64| {
                let [original, variant] = [0, 1].map(|side| {
                    let odds = [0, 1, 2, 3, 4].map(|i| (logits[side][i] + share * errors[side][i]).exp());
                    let whole = |own| if multi_label { 1.0 + own } else { odds.iter().sum::<f64>() };
                    Classification { multi_label, ..test_classification(&odds.map(|own| own / whole(own)), share * 0.02) }
                });
                by_default(&original, &variant)
            };
            let fast = judged(1.0);
            prop_assert!(fast.close || fast.case.verdict == judged(0.0).case.verdict);
        }
    }
}
