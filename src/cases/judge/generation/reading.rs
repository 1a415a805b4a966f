//! An answer read as what a check needs: words, names, numbers, a list or a number.

use std::borrow::Cow;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::whole::has_whole;
use crate::base::output::Written;
use crate::base::text::{Token, TokenKind, folded, tokens};
use crate::cases::known_names::is_known_name;
use crate::cases::words::{is_common, is_function_word};

/// Why an answer is of the wrong kind for a check.
pub(super) struct Misfit(pub String);

/// The form in which two texts are equal: trimmed, composed and, if asked, in lower case.
pub(super) fn comparable(text: &str, ignore_case: bool) -> String {
    let composed: String = text.trim().nfc().collect();
    if ignore_case { folded(&composed).into_owned() } else { composed }
}

pub(super) fn words(text: &str) -> Vec<Token<'_>> {
    tokens(text).into_iter().filter(|token| token.kind != TokenKind::Sign).collect()
}

/// Whether `phrase` stands, as whole words and in any case, in `text`, which is [`comparable`].
pub(super) fn has_phrase(text: &str, phrase: &str) -> bool {
    has_whole(text, &comparable(phrase, true))
}

/// The numbers that are written in digits, in one form: `1,200.50` is `1200.5`.
pub(super) fn numbers(text: &str) -> IndexSet<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?:\B[-−])?(?:[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+)(?:\.[0-9]+)?";
        Regex::new(pattern).expect("it is valid")
    });
    static LIST_MARKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ *[0-9]{1,2}[.)] ").expect("it is valid"));
    let is_list = LIST_MARKER.find_iter(text).nth(1).is_some();
    let text = if is_list { LIST_MARKER.replace_all(text, "") } else { text.into() };
    let plain = |found: regex::Match<'_>| {
        let number = found.as_str().replace(',', "").replace('−', "-");
        match number.contains('.') {
            true => number.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => number,
        }
    };
    NUMBER.find_iter(&text).map(plain).collect()
}

/// The words with a capital. One that may owe it to the start of a sentence, as "However" does,
/// must be a known person or place.
pub(super) fn names(text: &str) -> IndexSet<String> {
    let mut names = IndexSet::new();
    for sentence in text.split_sentence_bounds() {
        let tokens = tokens(sentence);
        for (position, token) in tokens.iter().enumerate() {
            let before = position.checked_sub(1).map(|before| &tokens[before]);
            let opens =
                before.is_none_or(|before| before.kind == TokenKind::Sign && before.text != ",");
            let name = token.text.trim_end_matches("'s").trim_end_matches("’s");
            let word = folded(name);
            if name.starts_with(char::is_uppercase)
                && !is_function_word(&word)
                && (!opens || is_known_name(name) && !is_common(&word))
            {
                names.insert(name.to_owned());
            }
        }
    }
    names
}

/// The words that carry meaning: those of three letters or more that are of no closed class.
pub(super) fn keywords(text: &str) -> IndexSet<String> {
    // Not among the function words, since to add them there would change what perturbations draw.
    const PRONOUNS: &str = "him them hers ours yours theirs myself yourself himself herself itself \
        ourselves yourselves themselves";
    let carries_meaning = |word: &Token<'_>| {
        word.kind != TokenKind::Number
            && word.text.chars().count() > 2
            && !is_function_word(&word.folded)
            && !PRONOUNS.split(' ').any(|pronoun| pronoun == word.folded)
    };
    words(text).into_iter().filter(carries_meaning).map(|word| word.folded.into_owned()).collect()
}

/// What lies inside a Markdown code fence that is the whole of `text`.
pub(super) fn unfenced(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    Some(inner.strip_prefix("json").or(inner.strip_prefix("JSON")).unwrap_or(inner))
}

/// A list, or a text that is one in JSON, as a chat model can write it.
pub(super) fn as_items(answer: &Written) -> Option<Cow<'_, [String]>> {
    match answer {
        Written::List(items) => Some(items.into()),
        Written::Text(text) => {
            match Written::of_json(&serde_json::from_str(unfenced(text).unwrap_or(text)).ok()?)? {
                Written::List(items) => Some(items.into()),
                _ => None,
            }
        }
        Written::Number(_) => None,
    }
}

/// A number, or a text that is nothing else.
pub(super) fn as_number(answer: &Written) -> Option<f64> {
    match answer {
        Written::Number(number) => Some(*number),
        Written::Text(text) => {
            let number = text.trim().trim_end_matches('.').parse().ok();
            number.filter(|number: &f64| number.is_finite())
        }
        Written::List(_) => None,
    }
}

/// The items of `answer`, which the check called `name` needs.
pub(super) fn items<'a>(answer: &'a Written, name: &str) -> Result<Cow<'a, [String]>, Misfit> {
    as_items(answer).ok_or_else(|| {
        Misfit(format!(
            "{name} needs a list, and the model answered with {}; have it return a list, or write a JSON array",
            answer.kind()
        ))
    })
}
