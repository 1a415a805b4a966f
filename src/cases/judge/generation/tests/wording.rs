//! How a report completes "expected …".

use super::*;

#[test]
fn a_check_reads_as_a_phrase_with_its_limits() {
    let length =
        |min, max: Option<u8>| json!({"length": {"min": min, "max": max, "unit": "lines"}});
    let keeps = |words: &[&str], share| json!({"keeps": {"kinds": ["names"], "words": words, "share": share}});
    for (check, expected) in [
        (length(2, Some(2)), "a length of 2 lines"),
        (length(0, Some(2)), "a length of at most 2 lines"),
        (length(1, Some(2)), "a length of 1 to 2 lines"),
        (length(2, None), "a length of at least 2 lines"),
        (keeps(&[], 1.0), "an answer that keeps the names"),
        (keeps(&["a"], 2.0 / 3.0), "an answer that keeps 66.7% of the names and `a`"),
        (json!({"not_up": {"tolerance": 0.0}}), "no rise"),
        (json!({"not_down": {"tolerance": 1.5}}), "no fall by more than 1.5"),
        (
            json!({"difference": {"changes": {"added": ["a"], "removed": []}}}),
            "`a` added and nothing removed",
        ),
        (
            json!({"not": {"any": ["equivalent", {"matches": "a+"}]}}),
            "anything but (the same items, or an answer that matches `a+`)",
        ),
    ] {
        assert_eq!(serde_json::from_value::<Check>(check).unwrap().to_string(), expected);
    }
}
