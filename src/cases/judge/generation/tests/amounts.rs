//! The relations between lists, and between numbers.

use super::*;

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
fn large_numbers_are_equal_within_their_rounding_and_no_further() {
    // Floats near 10^15 are an eighth apart.
    assert_rows(
        json!("equal"),
        &[(json!([1e15, 1e15 + 0.125]), Passed, ""), (json!([1e15, 1e15 + 1.0]), Failed, "")],
    );
}

#[test]
fn only_numbers_that_are_all_zero_add_up_for_free() {
    assert_rows(
        json!("complete"),
        &[
            (json!([0, 0, 0]), Filtered(Empty), ""),
            (json!([0, 1, -1]), Passed, ""),
            (json!([1, 0, 0]), Failed, ""),
        ],
    );
}

#[test]
fn a_difference_is_the_variant_less_the_original_or_a_count_of_items() {
    assert_rows(
        json!({"difference": "any"}),
        &[(json!([1, 2]), Passed, ""), (json!([1, 1]), Failed, "stays 1")],
    );
    assert_rows(
        json!({"difference": {"amount": {"by": 3.0, "tolerance": 0.5}}}),
        &[
            (json!([10, 13.5]), Passed, ""),
            (json!([10, 12.5]), Passed, ""),
            (json!([10, 14]), Failed, "goes from 10 to 14"),
            (json!([13, 10]), Failed, ""),
            (json!([["a", "b", "c"], ["c", "d"]]), Passed, "adds `d`, and lacks `a`, `b`"),
            (json!([["a"], ["b"]]), Failed, ""),
        ],
    );
}
