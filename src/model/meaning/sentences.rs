//! An answer as sentences, each short enough for a model to read whole.

use unicode_segmentation::UnicodeSegmentation;

/// About 65 words. A longer stretch with no full stop is cut.
const LONGEST_BYTES: usize = 400;

/// A full stop after one of these, or after an initial, ends no sentence.
const ABBREVIATIONS: [&str; 10] = ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "vs", "e.g", "i.e"];

/// The sentences of `text`, which holds more than white space. Each one `fits`, if a letter does.
pub(super) fn split(text: &str, fits: impl Fn(&str) -> bool) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (offset, piece) in text.split_sentence_bound_indices() {
        let end = offset + piece.len();
        if end == text.len() || !goes_on(piece) {
            let sentence = without_bullet(text[start..end].trim());
            if sentence.contains(char::is_alphanumeric) {
                cut(sentence, &fits, &mut sentences);
            }
            start = end;
        }
    }
    if sentences.is_empty() {
        cut(text.trim(), &fits, &mut sentences);
    }
    sentences
}

/// Whether `piece` is the number of an item in a list, or ends in an abbreviation.
fn goes_on(piece: &str) -> bool {
    let Some(body) = piece.trim_end_matches(' ').strip_suffix('.') else { return false };
    let word = body.rsplit([' ', '(']).next().unwrap_or_default();
    let is_initial = word.len() == 1 && word.starts_with(|c: char| c.is_ascii_uppercase());
    is_list_number(body.trim_start()) || is_initial || ABBREVIATIONS.contains(&word)
}

fn is_list_number(text: &str) -> bool {
    (1..=2).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// To a model of inference, item 1 and item 2 contradict each other.
fn without_bullet(sentence: &str) -> &str {
    let is_bullet = |word: &str| {
        ["-", "*", "•"].contains(&word) || word.strip_suffix(['.', ')']).is_some_and(is_list_number)
    };
    match sentence.split_once(' ') {
        Some((first, rest)) if is_bullet(first) => rest.trim_start(),
        _ => sentence,
    }
}

/// Adds `sentence`, halved as often as it takes, at a space if there is one near the middle.
fn cut<'a>(sentence: &'a str, fits: &impl Fn(&str) -> bool, into: &mut Vec<&'a str>) {
    let middle = sentence.floor_char_boundary(sentence.len() / 2);
    if middle == 0 || (sentence.len() <= LONGEST_BYTES && fits(sentence)) {
        return into.push(sentence);
    }
    let space = sentence[..middle].rfind(char::is_whitespace).filter(|at| *at > middle / 2);
    let (head, tail) = sentence.split_at(space.unwrap_or(middle));
    cut(head.trim_end(), fits, into);
    cut(tail.trim_start(), fits, into);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_initials_and_the_numbers_of_a_list_end_no_sentence() {
        for (text, expected) in [
            ("It is 3.5 m. Is it? Yes!", &["It is 3.5 m.", "Is it?", "Yes!"][..]),
            ("Dr. Lee met J. Silva. They left.", &["Dr. Lee met J. Silva.", "They left."]),
            (
                "Steps:\n1. Boil it.\n\n2) Stir\n- Serve\n---",
                &["Steps:", "Boil it.", "Stir", "Serve"],
            ),
            ("It is 12. Good.", &["It is 12.", "Good."]),
            ("12.", &["12."]),
            ("雨です。寒い。", &["雨です。", "寒い。"]),
            ("👍", &["👍"]),
        ] {
            assert_eq!(split(text, |_| true), expected);
        }
    }

    proptest::proptest! {
        #[test]
        fn every_letter_is_in_a_sentence_that_fits(text in "a(a|é|語|Mr|[ .?\n]| {9}){0,400}") {
            let sentences = split(text.trim(), |sentence| sentence.len() <= 20);
            proptest::prop_assert!(sentences.iter().all(|it| (1..=20).contains(&it.len())));
            let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
            proptest::prop_assert_eq!(letters(&sentences.concat()), letters(&text));
        }
    }
}
