//! `all` and `any`, and what is kept of a ruling.

use super::*;

#[test]
fn a_part_that_would_pass_for_free_neither_passes_nor_fails_a_combination() {
    let (empty, other) = (json!([["a"], []]), json!([["a"], ["b"]]));
    assert_rows(
        json!({"any": ["subset", "equal"]}),
        &[(empty.clone(), Filtered(Empty), ""), (other, Failed, "adds `b`; ")],
    );
    assert_rows(json!({"all": ["subset", "superset"]}), &[(empty, Failed, "lacks `a`")]);
}

fn part(verdict: Verdict, score: Option<f64>, borderline: bool) -> Ruling {
    let finding = Finding { score, borderline, ..Finding::default() };
    Ruling { finding, ..Ruling::new(verdict, "") }
}

#[test]
fn a_combination_is_borderline_only_if_tipping_a_borderline_part_would_tip_it() {
    let (clear, close) =
        (|verdict| part(verdict, Some(0.5), false), |verdict| part(verdict, Some(0.5), true));
    // Of two parts that have one verdict: whether `all` and `any` are borderline.
    for (verdict, expected) in [(Passed, [true, false]), (Failed, [false, true])] {
        for parts in [[clear(verdict), close(verdict)], [close(verdict), clear(verdict)]] {
            let whole = [Ruling::all(parts.to_vec()), Ruling::any(parts.to_vec())];
            assert_eq!(whole.map(|ruling| ruling.finding.borderline), expected, "{parts:?}");
        }
    }
}

#[test]
fn all_shows_a_score_before_a_plain_pass_and_that_before_a_filtered_part() {
    let (plain, scored) = (part(Passed, None, false), part(Passed, Some(0.5), false));
    assert_eq!(Ruling::all(vec![plain.clone(), scored.clone()]), scored);
    assert_eq!(Ruling::all(vec![Ruling::filtered(Empty), plain.clone()]), plain);
}

#[test]
fn a_finding_is_kept_if_it_explains_a_failure_or_noise_or_has_something_to_review() {
    for (ruling, is_kept) in [
        (Ruling::new(Failed, "why"), true),
        (Ruling::new(NOISY, "why"), true),
        (part(Passed, Some(0.5), false), true),
        (part(Passed, None, true), true),
        (Ruling::new(Passed, "why"), false),
        (Ruling::filtered(Empty), false),
    ] {
        assert_eq!(ruling.clone().kept().map(|kept| *kept), is_kept.then_some(ruling.finding));
    }
}

#[test]
fn a_saved_finding_names_its_repeat_unless_that_is_the_first() {
    let saved = |repeat| json!(Finding { repeat, ..Finding::default() });
    assert_eq!([saved(0), saved(1)], [json!({"why": ""}), json!({"why": "", "repeat": 1})]);
}

#[test]
fn a_check_needs_a_model_of_meaning_if_any_part_of_it_does() {
    for (check, is_scored) in [
        (json!({"all": ["equal", {"not": {"similar": {"at_least": 0.5}}}]}), true),
        (json!({"any": ["equal", {"matches": "a"}]}), false),
    ] {
        assert_eq!(serde_json::from_value::<Check>(check).unwrap().is_scored(), is_scored);
    }
}
