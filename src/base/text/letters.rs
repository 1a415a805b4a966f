//! Graphemes, and the case in which a word is written.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The graphemes of `text`, each with its byte offset.
pub(crate) fn graphemes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let grapheme = first_grapheme(&text[offset..]);
        offset += grapheme.len();
        (!grapheme.is_empty()).then(|| (offset - grapheme.len(), grapheme))
    })
}

/// The grapheme that `text` starts with, which is empty only if `text` is.
pub(super) fn first_grapheme(text: &str) -> &str {
    match text.as_bytes() {
        // Between two ASCII characters there is always a bound, except in CR LF.
        [first, second, ..] if first.is_ascii() && second.is_ascii() && *first != b'\r' => {
            &text[..1]
        }
        _ => text.graphemes(true).next().unwrap_or_default(),
    }
}

/// `text` without the accents of Latin, Greek and Cyrillic letters: "Sao" for "São".
pub(crate) fn unaccented(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    text.nfd().filter(|character| !('\u{300}'..='\u{36f}').contains(character)).collect()
}

/// How a word or a phrase is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LetterCase {
    /// It does not start with a capital: "word", "iPhone", "7".
    Lower,
    /// "Word", "McKay", and a lone capital such as "I".
    Capitalized,
    /// "WORD".
    Upper,
}

impl LetterCase {
    pub fn of(text: &str) -> LetterCase {
        let mut letters = text.chars().filter(|c| c.is_lowercase() || c.is_uppercase());
        match (letters.next(), letters.next()) {
            (Some(first), Some(second)) if first.is_uppercase() && second.is_uppercase() => {
                if letters.all(char::is_uppercase) {
                    LetterCase::Upper
                } else {
                    LetterCase::Capitalized
                }
            }
            (Some(first), _) if first.is_uppercase() => LetterCase::Capitalized,
            _ => LetterCase::Lower,
        }
    }

    /// Writes `text` in this case. No capital of its own is lost: "Peru" stays so in any case.
    pub fn apply(self, text: &str) -> String {
        match self {
            LetterCase::Lower => text.to_owned(),
            LetterCase::Upper => text.to_uppercase(),
            LetterCase::Capitalized => {
                let mut letters = text.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
        }
    }
}

/// The letters and digits of `text`, in lower case: what two texts of one wording share.
pub(crate) fn bare(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_case_carries_over_to_another_word() {
        for (model, expected) in [
            ("word", "élan"),
            ("iPhone", "élan"),
            ("42", "élan"),
            ("Word", "Élan"),
            ("I", "Élan"),
            ("O'Brien", "Élan"),
            ("DON'T", "ÉLAN"),
        ] {
            assert_eq!(LetterCase::of(model).apply("élan"), expected, "{model}");
        }
    }

    proptest! {
        #[test]
        fn the_short_cut_for_ascii_finds_the_standard_graphemes(
            text in "[a-c \r\n\u{301}\u{200d}\u{fe0f}👩🚀🇫🇷語é]{0,12}",
        ) {
            let standard: Vec<_> = text.grapheme_indices(true).collect();
            prop_assert_eq!(graphemes(&text).collect::<Vec<_>>(), standard);
        }
    }
}
