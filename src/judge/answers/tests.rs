use serde_json::{Value, json};

use super::*;
use crate::judge::Reason::{Empty, NoRoom, NothingToKeep, OnlyIf};
use crate::judge::Verdict::{Errored, Failed, Filtered, Passed};

/// `check` is in its saved form, and `repeats` has the answers of the original, then of each variant.
fn rulings(check: Value, given: Value, repeats: Value, scores: &mut Scores) -> Rulings {
    let check: Check = serde_json::from_value(check).unwrap();
    let given: Option<Check> = serde_json::from_value(given).unwrap();
    let answers: Vec<Vec<Written>> = serde_json::from_value(repeats).unwrap();
    let inputs: Vec<_> = (0..answers.len()).map(|n| Input::text(format!("see w{n} now"))).collect();
    let asked = inputs.iter().zip(&answers);
    let asked: Vec<_> =
        asked.map(|(input, own)| Asked { input, answers: own.iter().collect() }).collect();
    Judge { check: &check, given: given.as_ref(), scores }.case(Some(&asked[0]), &asked[1..])
}

fn repeated(check: Value, repeats: Value) -> Ruling {
    rulings(check, Value::Null, repeats, &mut Scores::default()).case
}

#[track_caller]
fn assert_rows(check: Value, rows: &[(Value, Verdict, &str)]) {
    for (answers, verdict, why) in rows {
        let once: Value =
            answers.as_array().unwrap().iter().map(|answer| json!([answer])).collect();
        let ruling = repeated(check.clone(), once);
        assert_eq!(ruling.verdict, *verdict, "{answers}: {}", ruling.finding.why);
        assert!(ruling.finding.why.contains(why), "{answers}: {}", ruling.finding.why);
    }
}

#[test]
fn equals_forgives_only_the_white_space_around_an_answer() {
    assert_rows(
        json!({"equals": {"values": ["café", "4.0"], "ignore_case": false}}),
        &[
            (json!([" cafe\u{301}\n"]), Passed, ""),
            (json!(["Café"]), Failed, "the answer is `Café`"),
            (json!([4]), Passed, ""),
            (json!([["café", "4.0"]]), Passed, ""),
            (json!([["café"]]), Failed, ""),
        ],
    );
}

#[test]
fn contains_finds_parts_of_a_text_and_whole_items_of_a_list() {
    assert_rows(
        json!({"contains": {"values": ["par", "1"], "ignore_case": true}}),
        &[
            (json!(["Paris, 10"]), Passed, ""),
            (json!(["Rome, 10"]), Failed, "lacks `par`"),
            (json!([["par", "10"]]), Failed, "lacks `1`"),
        ],
    );
    let blank = json!({"contains": {"values": [" "], "ignore_case": true}});
    assert_rows(blank, &[(json!(["a b"]), Filtered(Empty), "")]);
}

#[test]
fn keywords_are_whole_words_of_which_a_share_is_enough() {
    assert_rows(
        json!({"keywords": {"words": ["no", "4", "new york", "東京"], "share": 0.5}}),
        &[
            (json!(["No, New York's."]), Passed, ""),
            (json!(["4. 私は東京へ"]), Passed, ""),
            (json!(["I know 4.5 and 14 in New York"]), Failed, "lacks `no`, `4`, `東京`"),
        ],
    );
}

#[test]
fn json_must_parse_and_fit_its_schema() {
    let schema = json!({"type": "object", "properties": {"age": {"type": "integer"}}});
    assert_rows(
        json!({"json": {"schema": schema, "fenced": false}}),
        &[
            (json!([r#" {"age": 3} "#]), Passed, ""),
            (json!([r#"{"age": "3"}"#]), Failed, "at `/age`, want integer"),
            (json!(["```json\n{}\n```"]), Failed, "code fence"),
            (json!(["Sure: {}"]), Failed, "not JSON"),
            (json!([""]), Failed, "not JSON"),
        ],
    );
    assert_rows(
        json!({"json": {"schema": null, "fenced": true}}),
        &[(json!(["```\n[1]\n```"]), Passed, "")],
    );
}

#[test]
fn a_schema_reads_no_other_document() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{}").unwrap();
    let fault =
        Schema::new(json!({"$ref": format!("file://{}", file.path().display())})).unwrap_err();
    assert!(fault.contains("refers to another document"), "{fault}");
    assert!(Schema::new(json!({"$ref": "#/$defs/a", "$defs": {"a": {"type": "null"}}})).is_ok());
}

#[test]
fn length_counts_in_the_unit_of_the_answer() {
    assert_rows(
        json!({"length": {"min": 1, "max": 2, "unit": null}}),
        &[
            (json!(["Well-known, isn't ..."]), Passed, ""),
            (json!(["a b c"]), Failed, "has 3 words"),
            (json!([["a b c"]]), Passed, "has 1 item"),
            (json!([""]), Failed, "has 0 words"),
        ],
    );
}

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
fn lists_relate_as_sets_and_an_empty_one_earns_no_pass() {
    let lists = json!([
        [["a", "b"], ["b", "a"]],
        [["a", "b"], ["a"]],
        [["a"], ["a", "b"]],
        [["a"], ["b"]],
        [["a"], []],
        [[], ["a"]],
        [[], []],
    ]);
    // Passed, Failed, or filtered.
    for (check, expected) in [
        (json!("equivalent"), "PFFFFF-"),
        (json!("equal"), "FFFFFF-"),
        (json!("subset"), "PPFF-F-"),
        (json!("superset"), "PFPFF--"),
        (json!("disjoint"), "FFFP---"),
        (json!("complete"), "PFFFFF-"),
        (json!({"not": "subset"}), "FFPP-P-"),
        (json!({"difference": "any"}), "FPPPPPF"),
        (json!({"difference": {"items": ["b"]}}), "FPPFFFF"),
        (json!({"difference": {"changes": {"added": ["b"], "removed": []}}}), "FFPFFFF"),
        (json!({"not_up": {"tolerance": 0.0}}), "PPFP-F-"),
        (json!({"not_down": {"tolerance": 0.0}}), "PFPPF--"),
    ] {
        let letter =
            |pair: &Value| match repeated(check.clone(), json!([[pair[0]], [pair[1]]])).verdict {
                Passed => 'P',
                Failed => 'F',
                Filtered(_) => '-',
                Errored => 'E',
            };
        assert_eq!(
            lists.as_array().unwrap().iter().map(letter).collect::<String>(),
            expected,
            "{check}"
        );
    }
}

#[test]
fn complete_takes_the_variants_together() {
    assert_rows(
        json!("complete"),
        &[
            (json!([["a", "b"], ["b"], [], ["a"]]), Passed, ""),
            (
                json!([["a", "b"], ["b"], ["c"]]),
                Failed,
                "no variant has `a`, and the original lacks `c`",
            ),
            (json!([0.3, 0.1, 0.2]), Passed, ""),
            (json!([5, 2, 2]), Failed, "add up to 4"),
        ],
    );
    assert_rows(
        json!("disjoint_variants"),
        &[
            (json!([["a"], ["a"], ["b"]]), Passed, ""),
            (json!([["a"], ["a"], ["b"], ["b"]]), Failed, "share `b`"),
        ],
    );
}

#[test]
fn a_text_serves_as_a_number_or_a_list_only_if_it_is_one() {
    assert_rows(
        json!({"not_up": {"tolerance": 0.1}}),
        &[
            (json!([0.7, 0.8]), Passed, ""),
            (json!(["7", " 8. "]), Failed, "goes from 7 to 8"),
            (json!(["7", "about 8"]), Errored, "answered `7` and `about 8`"),
            (json!(["7", "NaN"]), Errored, ""),
        ],
    );
    assert_rows(
        json!("subset"),
        &[
            (json!(["[1, 2]", "```json\n[2]\n```"]), Passed, ""),
            (
                json!(["a, b", "a"]),
                Errored,
                "`subset` needs a list, and the model answered with a text",
            ),
        ],
    );
}

#[test]
fn a_part_that_would_pass_for_free_neither_passes_nor_fails_a_combination() {
    let (empty, other) = (json!([["a"], []]), json!([["a"], ["b"]]));
    assert_rows(
        json!({"any": ["subset", "equal"]}),
        &[(empty.clone(), Filtered(Empty), ""), (other, Failed, "adds `b`; ")],
    );
    assert_rows(json!({"all": ["subset", "superset"]}), &[(empty, Failed, "lacks `a`")]);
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
        let Ruling { verdict: found, finding } = judge(scores);
        assert_eq!((found, finding.borderline, finding.score), (verdict, borderline, Some(value)));
    }
}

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
