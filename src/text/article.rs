//! "A" or "an", by the sound that a phrase starts with.

/// The indefinite article for `phrase`.
pub(crate) fn article(phrase: &str) -> &'static str {
    if phrase.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']) { "an" } else { "a" }
}
