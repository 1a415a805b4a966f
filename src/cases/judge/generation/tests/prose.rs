//! The relations between two texts.

use super::*;

#[test]
fn keeps_follows_numbers_in_any_form_and_names_at_any_place() {
    assert_rows(
        json!({"keeps": {"kinds": ["numbers", "names"], "words": [], "share": 1.0}}),
        &[
            (json!(["It is 1,200.50 or 3.", "Three, or 1200.5"]), Passed, ""),
            (json!(["It is -5", "It is 5"]), Failed, "loses `-5`"),
            (json!(["Pages 4-5", "Pages 4 to 5"]), Passed, ""),
            (json!(["It is 12", "It is 112"]), Failed, "loses `12`"),
            (json!(["Paris is Ann's home.", "Ann lives in Rome."]), Failed, "loses `Paris`"),
            (json!(["However, I think so. Will you?", "No."]), Filtered(NothingToKeep), ""),
            (json!(["1. eat\n2. sleep", "eat"]), Filtered(NothingToKeep), ""),
        ],
    );
}

#[test]
fn one_replaced_word_may_take_two_with_it_but_not_half_the_answer() {
    assert_rows(
        json!({"same_structure": {"words": null}}),
        &[
            (
                json!([
                    "Die kleine Katze schläft heute hier.",
                    "Der kleiner Hund schläft heute hier"
                ]),
                Passed,
                "",
            ),
            (
                json!(["a b c d e f g h", "a x c x e x g x"]),
                Failed,
                "a change of 4 words, where 3 may",
            ),
            (json!(["a b c d", "a x y z"]), Failed, "`b c d` becomes `x y z`"),
            (json!(["a b c d e f", ""]), Failed, "is dropped"),
            (json!(["Katze", "Hund"]), Filtered(NoRoom), ""),
        ],
    );
}

#[test]
fn a_score_is_asked_for_and_then_decides_with_its_margin() {
    for (value, verdict, borderline) in
        [(0.875, Passed, false), (0.75, Passed, true), (0.6875, Failed, true), (0.5, Failed, false)]
    {
        let scores = &mut Scores::default();
        let judge = |scores: &mut Scores| {
            rulings(
                json!({"similar": {"at_least": 0.75}}),
                Value::Null,
                json!([["a"], ["b"]]),
                scores,
            )
            .case
        };
        judge(scores);
        let question = (Scorer::Similarity, "a".to_owned(), "b".to_owned());
        assert_eq!(scores.take_missing(), std::slice::from_ref(&question));
        scores.insert(question, Score { value, margin: 0.0625, sentences: None });
        let Ruling { verdict: found, finding, .. } = judge(scores);
        assert_eq!((found, finding.borderline, finding.score), (verdict, borderline, Some(value)));
    }
}

#[test]
fn a_contradiction_passes_up_to_its_threshold_and_is_borderline_within_the_margin() {
    let consistent = json!({"consistent": {"at_most": 0.5}});
    let similar = json!({"similar": {"at_least": 0.5}});
    for (check, value, margin, expected) in [
        (&consistent, 0.25, 0.0625, (Passed, false)),
        (&consistent, 0.5, 0.0625, (Passed, true)),
        (&consistent, 0.5625, 0.0625, (Failed, true)),
        (&consistent, 0.75, 0.0625, (Failed, false)),
        (&consistent, 0.5, 0.0, (Passed, false)),
        (&similar, 0.5, 0.0, (Passed, false)),
    ] {
        let scores = &mut Scores::default();
        for scorer in [Scorer::Similarity, Scorer::Contradiction] {
            scores
                .insert((scorer, "a".into(), "b".into()), Score { value, margin, sentences: None });
        }
        let ruling = rulings(check.clone(), Value::Null, json!([["a"], ["b"]]), scores).case;
        assert_eq!((ruling.verdict, ruling.finding.borderline), expected, "{check} {value}");
    }
}

#[test]
fn a_text_is_wholly_like_itself_and_does_not_contradict_itself() {
    assert_eq!(found(&json!({"similar": {"at_least": 1.0}}), "a", "a").score, Some(1.0));
    assert_eq!(found(&json!({"consistent": {"at_most": 0.0}}), "a", "a").score, Some(0.0));
}

#[test]
fn silence_is_neither_steady_nor_consistent() {
    let empty = |answers| (answers, Filtered(Empty), "");
    assert_rows(
        json!({"same": {"ignore_case": false}}),
        &[empty(json!(["", " "])), empty(json!(["[]", "[]"])), (json!(["a", ""]), Failed, "")],
    );
    assert_rows(
        json!({"consistent": {"at_most": 0.5}}),
        &[empty(json!(["a", ""])), empty(json!(["", "a"]))],
    );
}

#[test]
fn answers_that_differ_are_told_by_their_first_three_changes() {
    let [long_a, long_b] = ["a", "b"].map(|last| "word ".repeat(600) + last);
    for (before, after, why) in [
        ("a c", "a b c", "`b` is added"),
        ("a b", "a  b", "the two answers differ in their spacing"),
        (&*long_a, &*long_b, "`a` becomes `b`"),
        ("a 1 b 2 c", "x 1 y 2 z", "`a` becomes `x`, `b` becomes `y`, `c` becomes `z`"),
        (
            "a 1 b 2 c 3",
            "x 1 y 2 z 3 4",
            "`a` becomes `x`, `b` becomes `y`, `c` becomes `z`, and more",
        ),
    ] {
        assert_eq!(found(&json!({"same": {"ignore_case": false}}), before, after).why, why);
    }
}

#[test]
fn keeps_looks_for_the_listed_words_that_the_original_has() {
    let keeps =
        |share| json!({"keeps": {"kinds": [], "words": ["refund", "days", " "], "share": share}});
    let whole = found(&keeps(1.0), "A refund.", "Refund, yes.");
    assert_eq!((&*whole.why, whole.score), ("the answer keeps `refund`", None));
    assert_eq!(found(&keeps(0.5), "A refund in days.", "A refund.").score, Some(0.5));
}

#[test]
fn a_keyword_has_three_letters_and_is_no_number_or_function_word() {
    let check = json!({"keeps": {"kinds": ["keywords"], "words": [], "share": 1.0}});
    let why = found(&check, "The ox ate 100 figs with them.", "No.").why;
    assert_eq!(why, "the answer loses `ate`, `figs`");
}

#[test]
fn an_unknown_word_is_a_name_unless_its_capital_may_open_a_sentence() {
    assert_rows(
        json!({"keeps": {"kinds": ["names"], "words": [], "share": 1.0}}),
        &[
            (json!(["We met Zorblat.", "No."]), Failed, "loses `Zorblat`"),
            (json!(["Yes, Zorblat came.", "No."]), Failed, "loses `Zorblat`"),
            (json!(["He said: Bring it.", "No."]), Filtered(NothingToKeep), ""),
        ],
    );
}

#[test]
fn one_changed_word_too_many_is_borderline_unless_the_suite_set_the_limit() {
    // The inputs differ in one word, so three may change.
    for (words, after, borderline) in [
        (None, "x x c d e f g h", false),
        (None, "x x x d e f g h", false),
        (None, "x x x x e f g h", true),
        (None, "x x x x x f g h", false),
        (Some(3), "x x x x e f g h", false),
    ] {
        let finding = found(&json!({"same_structure": {"words": words}}), "a b c d e f g h", after);
        assert_eq!(finding.borderline, borderline, "{words:?} {after}");
    }
}
