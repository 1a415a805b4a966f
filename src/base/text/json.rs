//! JSON on one line that is also YAML. What YAML forbids, or a terminal obeys, is escaped.

use std::io::{self, Write};

use serde::Serialize;

use super::is_hidden;

pub(crate) fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Inert))?)
}

pub(crate) fn flow(value: &impl Serialize) -> String {
    let mut line = Vec::new();
    write(value, &mut line).expect("its keys are strings");
    String::from_utf8(line).expect("JSON is UTF-8")
}

struct Inert;

impl serde_json::ser::Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return out.write_all(text.as_bytes());
        }
        let mut rest = text;
        let is_escaped =
            |(_, c): &(usize, char)| is_hidden(*c) || matches!(c, '\u{fffe}' | '\u{ffff}');
        while let Some((offset, c)) = rest.char_indices().find(is_escaped) {
            write!(out, "{}\\u{:04x}", &rest[..offset], u32::from(c))?;
            rest = &rest[offset + c.len_utf8()..];
        }
        out.write_all(rest.as_bytes())
    }
}
