//! A text as words, numbers, addresses and signs, each with its offset.
//!
//! The bounds are wider than Unicode's word bounds: whatever a reader takes as one thing, such as
//! "well-known", "10:30" or a link, is one token. No bound falls inside a grapheme.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::letters::first_grapheme;

/// What sort of thing a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// Letters, perhaps with apostrophes between them.
    Word,
    /// Digits, perhaps with commas and points between them.
    Number,
    /// Parts joined by a sign, or letters mixed with digits: "well-known", "a.out", "3rd", "#tag".
    Compound,
    /// What must be copied exactly: a link, an e-mail address, a handle, `&amp;`, ":D".
    Verbatim,
    /// One character of a script that puts no spaces between words.
    Unspaced,
    /// One grapheme of punctuation, a symbol or an emoji.
    Sign,
}

/// A stretch of text with no white space in it.
#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The text as [`folded`] gives it.
    pub folded: Cow<'a, str>,
    pub byte_offset: usize,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.byte_offset..self.byte_offset + self.text.len()
    }
}

const APOSTROPHES: [char; 4] = ['\'', '’', 'ʼ', '‘'];

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let tail = r#"[^\s<>"]*[^\s<>".,;:!?)\]'’”…]"#;
    let pattern = [
        format!(r"(?:[a-zA-Z][a-zA-Z0-9+]*://|www\.|WWW\.){tail}"),
        r"[\w.+%-]+@[\w-]+(?:\.[\w-]+)+".to_owned(),
        format!(r"(?:[a-zA-Z0-9-]+\.)+[a-z]{{2,6}}/{tail}"),
        r"(?:[a-zA-Z0-9-]+\.)+(?:com|org|net|edu|gov|io|co|uk|de|fr)(?-u:\b)".to_owned(),
        r"@\w+".to_owned(),
        r"&#?[a-zA-Z0-9]{2,8};".to_owned(),
    ];
    Regex::new(&pattern.join("|")).expect("the pattern is valid")
});

/// Lower case with straight apostrophes: the form in which words are looked up.
pub(crate) fn folded(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        Cow::Owned(text.to_lowercase().replace(APOSTROPHES, "'"))
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// The apostrophe that `text` uses first, if it has one.
pub(crate) fn apostrophe_of(text: &str) -> Option<char> {
    text.chars().find(|c| APOSTROPHES[..3].contains(c))
}

/// Everything in `text` but its white space, in order.
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let may_hold_address = text.as_bytes().windows(2).any(|pair| {
        matches!(pair[0], b'@' | b'&' | b'/') || (pair[0] == b'.' && pair[1].is_ascii_alphabetic())
    });
    let addresses = may_hold_address.then(|| ADDRESS.find_iter(text));
    let mut addresses = addresses.into_iter().flatten().map(|found| found.range()).peekable();

    let mut tokens = Vec::with_capacity(text.len() / 4 + 1);
    let mut offset = 0;
    while offset < text.len() {
        let rest = &text[offset..];
        let first = first_grapheme(rest);
        let (mut kind, mut length) = if is_letter_or_digit(first) {
            run(rest)
        } else if first.chars().all(char::is_whitespace) {
            offset += first.len();
            continue;
        } else {
            sign(first, rest)
        };
        while let Some(address) = addresses.next_if(|address| address.start < offset + length) {
            kind = TokenKind::Verbatim;
            while offset + length < address.end {
                length += first_grapheme(&rest[length..]).len();
            }
        }
        let text = &rest[..length];
        tokens.push(Token { kind, text, folded: folded(text), byte_offset: offset });
        offset += length;
    }
    tokens
}

/// The token at the start of `rest`, whose first grapheme is a letter or a digit.
fn run(rest: &str) -> (TokenKind, usize) {
    let (mut letters, mut digits, mut joined) = (false, false, false);
    let mut length = 0;
    let mut after_digit = false;
    loop {
        // Of a stretch of ASCII letters only the last can bear an accent, so skip to that one.
        let plain = rest.as_bytes()[length..].iter().take_while(|byte| byte.is_ascii_alphabetic());
        length += plain.count().saturating_sub(1);
        let grapheme = first_grapheme(&rest[length..]);
        if is_letter_or_digit(grapheme) {
            after_digit = grapheme.starts_with(char::is_numeric);
            digits |= after_digit;
            letters |= !after_digit;
        } else {
            let next = first_grapheme(&rest[length + grapheme.len()..]);
            let between_digits = after_digit && next.starts_with(char::is_numeric);
            match grapheme {
                _ if !is_letter_or_digit(next) => break,
                "," | "." if between_digits => {}
                "'" | "’" | "‘" => joined |= between_digits,
                "-" | "‐" | "‑" | "\u{ad}" | "_" | "." | "/" | "\\" | ":" | "&" | "=" | "*" => {
                    joined = true;
                }
                _ => break,
            }
        }
        length += grapheme.len();
    }
    let kind = match (letters, digits) {
        (true, false) if !joined => TokenKind::Word,
        (false, true) if !joined => TokenKind::Number,
        _ => TokenKind::Compound,
    };
    (kind, length)
}

/// The token at the start of `rest`, whose `first` grapheme is no part of a spaced word.
fn sign(first: &str, rest: &str) -> (TokenKind, usize) {
    let after = &rest[first.len()..];
    let word = || is_letter_or_digit(first_grapheme(after)).then(|| &after[..run(after).1]);
    match first {
        "#" | "_" => word().map(|word| (TokenKind::Compound, 1 + word.len())),
        ":" | ";" | "=" => word()
            .filter(|word| ["D", "P", "p", "O", "S"].contains(word))
            .map(|_| (TokenKind::Verbatim, 2)),
        _ if first.starts_with(is_unspaced) => Some((TokenKind::Unspaced, first.len())),
        _ => None,
    }
    .unwrap_or((TokenKind::Sign, first.len()))
}

fn is_letter_or_digit(grapheme: &str) -> bool {
    match grapheme.as_bytes() {
        [byte] => byte.is_ascii_alphanumeric(),
        // A variation selector or a keycap makes an emoji of a letter or a digit.
        _ => {
            grapheme
                .starts_with(|c: char| c.is_alphanumeric() && !is_unspaced(c) && c < '\u{1f000}')
                && !grapheme.contains(['\u{fe0f}', '\u{20e3}'])
        }
    }
}

/// Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
pub(crate) fn is_unspaced(character: char) -> bool {
    character.is_alphabetic()
        && matches!(character,
            '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_segmentation::UnicodeSegmentation;

    use super::*;

    #[test]
    fn what_a_reader_takes_as_one_thing_is_one_token() {
        for (kind, texts) in [
            (TokenKind::Word, "word don't don’t café cafe\u{301} O'Brien слово"),
            (TokenKind::Number, "7 1,200 3.5"),
            (TokenKind::Compound, "well-known 3rd 10:30 3/4 a.out snake_case #tag AT&T"),
            (
                TokenKind::Verbatim,
                "https://a.example/b?c=d,e www.example.org example.com bit.ly/x2",
            ),
            (TokenKind::Verbatim, "ann.lee+x@example.org @ann_lee &amp; :D"),
            (TokenKind::Unspaced, "語 の"),
            (TokenKind::Sign, "! 👩‍🚀 🇫🇷 1️⃣"),
        ] {
            for text in texts.split(' ') {
                let sentence = format!("({text}).");
                let found: Vec<_> = tokens(&sentence).iter().map(|t| (t.kind, t.text)).collect();
                assert_eq!(found[1..found.len() - 2], [(kind, text)]);
            }
        }
    }

    proptest! {
        #[test]
        fn tokens_cover_all_but_white_space_and_split_no_grapheme(
            text in "(a|B|7| |\n|\u{301}|\u{200d}|👩|🇫|語|[-.,'@#:/&;]|http://|\\.com){0,16}",
        ) {
            let bounds: Vec<_> = text.grapheme_indices(true).map(|(offset, _)| offset).collect();
            let mut end = 0;
            for token in tokens(&text) {
                prop_assert!(text[end..token.byte_offset].trim().is_empty());
                end = token.bytes().end;
                prop_assert!(bounds.contains(&token.byte_offset));
                prop_assert!(end == text.len() || bounds.contains(&end));
            }
            prop_assert!(text[end..].trim().is_empty());
        }
    }
}
