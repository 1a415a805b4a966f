//! How much a replacement can lengthen a text, known before it is made.

use regex::Regex;

/// The most bytes that `text` gains if each match of `regex` becomes `with`, in which a `$` may
/// stand for as much as the whole match.
pub(crate) fn most_added(regex: &Regex, text: &str, with: &str) -> usize {
    let references = with.matches('$').count();
    let added = |old: usize| (with.len() + references.saturating_mul(old)).saturating_sub(old);
    regex.find_iter(text).map(|found| added(found.len())).sum()
}
