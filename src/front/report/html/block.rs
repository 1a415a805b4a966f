//! JSON inside a page, in a form that no text can break out of.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// A list of more bytes than this is compressed. Smaller ones stay open to `grep`.
const MOST_PLAIN_BYTES: usize = 32 << 10;
/// A list is cut into parts of about this size. The first can then be shown at once, and none
/// comes near the longest string that a browser can hold.
const PART_BYTES: usize = 2 << 20;

/// Writes `value` as a script element that holds data.
pub(super) fn plain(out: &mut dyn Write, id: &str, value: &impl Serialize) -> io::Result<()> {
    element(out, id, "application/json", &inert(&serde_json::to_string(value)?))
}

/// The same for a list. A long one is compressed, and goes on in the elements `ID+1`, `ID+2`…
pub(super) fn compact(
    out: &mut dyn Write,
    id: &str,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    let mut items = items.peekable();
    for part in 0.. {
        let mut json = vec![b'['];
        while let Some(item) = items.next_if(|_| json.len() < PART_BYTES) {
            json.extend((json.len() > 1).then_some(b','));
            serde_json::to_writer(&mut json, &item)?;
        }
        json.push(b']');
        let id = if part == 0 { id.to_owned() } else { format!("{id}+{part}") };
        if json.len() <= MOST_PLAIN_BYTES {
            element(out, &id, "application/json", &inert(&String::from_utf8_lossy(&json)))?;
        } else {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
            encoder.write_all(&json)?;
            element(out, &id, "application/gzip", &STANDARD.encode(encoder.finish()?))?;
        }
        if items.peek().is_none() {
            break;
        }
    }
    Ok(())
}

fn element(out: &mut dyn Write, id: &str, media_type: &str, content: &str) -> io::Result<()> {
    writeln!(out, "<script type=\"{media_type}\" id=\"{id}\">{content}</script>")
}

/// The same JSON with no `<`, which alone can end a script element or open a comment in one, and
/// nothing that a terminal or an editor would obey. Those occur only in strings.
fn inert(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for c in json.chars() {
        if c == '<' || crate::base::text::is_hidden(c) {
            c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| inert += &format!("\\u{unit:04x}"));
        } else {
            inert.push(c);
        }
    }
    inert
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_text_survives_and_leaves_no_markup(
            text in "(</script>|<!--|\\\\|\u{202e}|\u{9b}|\0|\\PC){0,20}"
        ) {
            let json = inert(&serde_json::to_string(&text).unwrap());
            let obeyed = ['<', '\u{202e}', '\u{9b}', '\0'];
            proptest::prop_assert!(!json.contains(obeyed));
            proptest::prop_assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
        }
    }
}
