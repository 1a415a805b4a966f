//! Users' text, made safe to show.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with each character that would move the cursor, reorder text or hide written as an escape.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            _ if is_hidden(c) => {
                write!(shown, "<U+{:04X}>", u32::from(c)).expect("a string takes any text")
            }
            _ => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// Joiners are left alone: emoji and several scripts are written with them.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}
