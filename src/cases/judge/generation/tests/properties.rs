//! The checks on one answer.

use super::*;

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
fn contains_finds_whole_words_of_a_text_and_whole_items_of_a_list() {
    assert_rows(
        json!({"contains": {"values": ["par", "1"], "ignore_case": true}}),
        &[
            (json!(["Par 1."]), Passed, ""),
            (json!(["Paris, 10"]), Failed, "lacks `par`, `1`"),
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
fn blank_lines_are_neither_lines_nor_sentences() {
    for (unit, why) in [("lines", "has 2 lines"), ("sentences", "has 3 sentences")] {
        let check = json!({"length": {"min": 0, "max": null, "unit": unit}});
        assert_rows(check, &[(json!(["One. Two.\n\nThree."]), Passed, why)]);
    }
}

#[test]
fn the_share_of_keywords_is_a_score_only_where_less_than_all_will_do() {
    for (share, score) in [(0.5, Some(0.5)), (1.0, None)] {
        let check = json!({"keywords": {"words": ["a", "b"], "share": share}});
        assert_eq!(repeated(check, json!([["a"]])).finding.score, score);
    }
}

#[test]
fn a_pattern_matches_the_answer_without_the_white_space_at_its_ends() {
    assert_rows(
        json!({"matches": r"^\d+$"}),
        &[
            (json!([" 42\n"]), Passed, r"matches `^\d+$`"),
            (json!(["42 apples"]), Failed, "does not match"),
        ],
    );
}

#[test]
fn patterns_and_schemas_are_known_by_how_they_are_written() {
    let pattern = |text| Pattern::new(regex::Regex::new(text).unwrap());
    assert_eq!([pattern("a") == pattern("a"), pattern("a") == pattern("b")], [true, false]);
    let schema = |kind| Schema::new(json!({"type": kind})).unwrap();
    assert_eq!(
        [schema("null") == schema("null"), schema("null") == schema("array")],
        [true, false]
    );
    assert!(format!("{:?}", schema("array")).contains("array"));
}
