//! Numbers and quotations as messages and reports write them.

/// A number with commas between its thousands.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `1,200 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// The start of what somebody said, on one line, for a message.
pub(crate) fn excerpt(said: &impl ToString) -> String {
    const LONGEST_CHARS: usize = 300;
    let said = said.to_string();
    let words = said.split(|sign: char| sign.is_whitespace() || sign.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    shortened(&line, LONGEST_CHARS)
}

/// At most `chars` characters of `text`, and then `…` if it has more.
pub(crate) fn shortened(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((byte_offset, _)) => format!("{}…", &text[..byte_offset]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        let counts = [0, 1, 999, 1000, 1_234_567].map(|count| counted(count, "row"));
        assert_eq!(counts, ["0 rows", "1 row", "999 rows", "1,000 rows", "1,234,567 rows"]);
    }
}
