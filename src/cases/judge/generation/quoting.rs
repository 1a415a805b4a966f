//! How a finding quotes an answer.

use crate::base::text::shortened;

/// The start of a text, in back quotes.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST_CHARS: usize = 80;
    format!("`{}`", shortened(text, LONGEST_CHARS))
}

/// The first few of `items`, each in back quotes.
pub(super) fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| quoted(item.as_ref())).collect();
    match items.count() {
        _ if shown.is_empty() => "nothing".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
