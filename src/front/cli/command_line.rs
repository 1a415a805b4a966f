//! The command that is running, for messages that offer one like it.

use std::ffi::OsString;
use std::sync::OnceLock;

use crate::io::source::server::shown;

static WORDS: OnceLock<Vec<OsString>> = OnceLock::new();

/// `words` are the arguments, the program's name first.
pub(super) fn remember(words: &[OsString]) {
    WORDS.get_or_init(|| words.to_vec());
}

/// None, if one of them is not text.
pub(super) fn words() -> Vec<&'static str> {
    let words = WORDS.get().into_iter().flatten().map(|word| word.to_str());
    words.collect::<Option<_>>().unwrap_or_default()
}

/// As a shell reads it. Nothing, if it holds a secret or cannot be shown as it is.
pub(super) fn joined(words: &[&str]) -> Option<String> {
    let has_secret = |word: &str| {
        word.match_indices("://").any(|(at, _)| {
            let url = format!("http{}", &word[at..]);
            shown(&url) != url
        })
    };
    let is_fit = |word: &&str| !has_secret(word) && crate::base::text::visible(word) == *word;
    shlex::try_join(words.iter().copied())
        .ok()
        .filter(|_| !words.is_empty() && words.iter().all(is_fit))
}
