//! Whole cases: their repeats, their noise, and variants with no original.

use super::*;

#[test]
fn repeats_that_vary_make_a_case_noisy_and_steady_ones_do_not() {
    let (same, differs) =
        (json!({"same": {"ignore_case": false}}), json!({"differs": {"ignore_case": false}}));
    let caseless = json!({"any": [same, {"same": {"ignore_case": true}}]});
    let has_a = json!({"contains": {"values": ["a"], "ignore_case": false}});
    for (check, repeats, verdict) in [
        (&same, json!([["a", "a"], ["b", "c"]]), Failed),
        (&same, json!([["a", "b"], ["c", "c"]]), NOISY),
        (&same, json!([["a", "a"], ["a", "b"]]), NOISY),
        (&same, json!([["a", "a"], ["b", "b"], ["a", "b"]]), NOISY),
        (&differs, json!([["a", "a"], ["b", "b"]]), Passed),
        (&differs, json!([["a", "a"], ["a", "a"]]), Failed),
        (&differs, json!([["a", "b"], ["c", "d"]]), NOISY),
        (&json!("disjoint"), json!([[["a", "b"], ["a", "c"]], [["a"], ["a"]]]), NOISY),
        (&json!("subset"), json!([[["a", "b"], ["a"]], [["c"], ["c"]]]), NOISY),
        (&json!("subset"), json!([[["a", "b"], ["b", "a"]], [["a"], ["b"]]]), Passed),
        (&caseless, json!([["a", "A"], ["b", "b"]]), Failed),
        (&json!("disjoint"), json!([[["a"], ["a"]], [["a"], ["a", "b"]]]), NOISY),
        (&has_a, json!([["a", "b", "a"]]), Failed),
    ] {
        assert_eq!(repeated(check.clone(), repeats.clone()).verdict, verdict, "{check} {repeats}");
    }
}

#[test]
fn a_coin_fails_by_luck_in_one_case_of_eight_with_two_repeats_and_one_of_32_with_three() {
    for (repeats, noisy) in [(2, 12), (3, 60)] {
        let verdict = |tosses: u32| {
            let answers =
                |from: u32| (from..from + repeats).map(|bit| tosses >> bit & 1).collect::<Vec<_>>();
            repeated(json!("equal"), json!([answers(0), answers(repeats)])).verdict
        };
        let verdicts: Vec<_> = (0..1 << (2 * repeats)).map(verdict).collect();
        let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
        assert_eq!([count(Failed), count(Passed), count(NOISY)], [2, 2, noisy]);
    }
}

#[test]
fn only_if_filters_on_the_originals_answer() {
    for (original, verdict) in [(1, Failed), (2, Filtered(OnlyIf))] {
        let given = json!({"equals": {"values": ["1"], "ignore_case": false}});
        let ruled =
            rulings(json!("equal"), given, json!([[original], [3]]), &mut Scores::default());
        assert_eq!(ruled.case.verdict, verdict);
    }
}

#[test]
fn only_if_that_cannot_read_the_original_is_an_error_and_no_filter() {
    let given = json!({"length": {"min": 1, "max": null, "unit": "items"}});
    let ruled = rulings(json!("equal"), given, json!([["a"], ["a"]]), &mut Scores::default());
    assert_eq!(ruled.case.verdict, Errored);
}

#[test]
fn a_property_that_fails_in_only_some_repeats_says_in_how_many_and_is_no_noise() {
    let has_a = json!({"contains": {"values": ["a"], "ignore_case": false}});
    for (repeats, verdict, why) in [
        (json!([["a", "a"]]), Passed, "the answer has `a`"),
        (json!([["b", "c"]]), Failed, "the answer lacks `a`"),
        (json!([["a", "b", "a"]]), Failed, "the answer lacks `a` (in 1 of 3 repeats)"),
        (json!([["x", "y"], ["a", "b"]]), Failed, "the answer lacks `a` (in 1 of 2 repeats)"),
    ] {
        let ruling = repeated(has_a.clone(), repeats);
        assert_eq!((ruling.verdict, &*ruling.finding.why), (verdict, why));
    }
}

#[test]
fn the_standard_of_noise_follows_from_what_the_check_wants() {
    let (same, differs) =
        (json!({"same": {"ignore_case": false}}), json!({"differs": {"ignore_case": true}}));
    let by_two = |tolerance| json!({"difference": {"amount": {"by": 2.0, "tolerance": tolerance}}});
    let not_up = json!({"not_up": {"tolerance": 0.0}});
    let (a, b, c, both) = (json!(["a"]), json!(["b"]), json!(["c"]), json!(["a", "b"]));
    for (why, check, repeats, verdict) in [
        ("within the tolerance", by_two(1.0), json!([[10, 10.5], [12, 12.5]]), Passed),
        ("past the tolerance", by_two(1.0), json!([[10, 11.5], [12.5, 12.5]]), NOISY),
        ("other items, as many", by_two(0.0), json!([[a, b], [c, c]]), NOISY),
        ("`not` wants a change", json!({"not": same}), json!([["a", "a"], ["b", "c"]]), NOISY),
        ("one part wants it", json!({"all": [differs, not_up]}), json!([[5, 5], [3, 4]]), NOISY),
        (
            "none is needed",
            json!({"any": ["subset", "disjoint"]}),
            json!([[both, both], [a, b]]),
            Passed,
        ),
        ("alike but for case", json!({"any": [differs]}), json!([["a", "A"], ["b", "b"]]), Passed),
    ] {
        assert_eq!(repeated(check, repeats).verdict, verdict, "{why}");
    }
}

#[test]
fn beside_a_noisy_variant_no_other_fails_and_only_the_noisy_one_says_why() {
    let repeats = json!([["a", "a"], ["b", "b"], ["a", "b"]]);
    let variants = rulings(json!("equal"), Value::Null, repeats, &mut Scores::default()).variants;
    assert_eq!(variants[0], Ruling::filtered(Reason::Noisy));
    assert_eq!(variants[1].finding.why, "only in some repeats, `a` becomes `b`");
}

#[test]
fn with_no_original_a_failing_variant_names_one_that_it_fails_against() {
    for (answers, expected) in [
        (json!([["a"], ["a"]]), vec![(Passed, None); 2]),
        (
            json!([["a"], ["a"], ["b"]]),
            vec![(Failed, Some(2)), (Failed, Some(2)), (Failed, Some(0))],
        ),
    ] {
        let ruled = rulings_with(0, json!("equal"), Value::Null, answers, &mut Scores::default());
        let variants = ruled.variants.iter().map(|ruling| (ruling.verdict, ruling.against));
        assert_eq!(variants.collect::<Vec<_>>(), expected);
    }
}
