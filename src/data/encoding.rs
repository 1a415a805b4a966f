//! Bytes → text, in the encodings that editors and spreadsheets save.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

use super::table::error_on;
use crate::error::{Error, Result};

const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

/// A file's text, with no byte-order mark and `\n` for every line end.
pub(super) struct Decoded {
    pub text: String,
    /// The first line that is not ASCII, if nothing but a guess says that it is Windows-1252.
    pub guessed_on_line: Option<usize>,
}

pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Decoded> {
    let mut guessed_on_line = None;
    let text = match wide_layout(bytes) {
        Some(layout) => Cow::Owned(wide(name, bytes, layout)?),
        None => match std::str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(error) => {
                let line = line_after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
                guessed_on_line = Some(line);
                windows_1252(name, bytes, line)?
            }
        },
    };
    // Old Windows tools end a file with Ctrl-Z, and a crash can leave zeros there.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let mut text = unix_line_ends(text).into_owned();
    if text.contains("\n\u{feff}") {
        // Joining files with `cat` leaves their marks at the starts of lines.
        text = text.replace("\n\u{feff}", "\n");
    }
    Ok(Decoded { text, guessed_on_line })
}

/// Also mends the `\r\r\n` that Python's `csv` writes on Windows to a file in text mode.
pub(super) fn unix_line_ends(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn line_after(text: &str) -> usize {
    unix_line_ends(text).matches('\n').count() + 1
}

#[derive(Clone, Copy)]
struct Layout {
    unit_bytes: usize,
    big_endian: bool,
}

/// UTF-16 or UTF-32, by its mark or, for UTF-16, by the zeros that fill half of each Latin letter.
fn wide_layout(bytes: &[u8]) -> Option<Layout> {
    let start = &bytes[..bytes.len().min(4096)];
    let zeros = |first| start.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly_zero = |half| zeros(half) * 8 > start.len() && zeros(half) > 8 * zeros(1 - half);
    let (unit_bytes, big_endian) = match bytes {
        [0xff, 0xfe, 0, 0, ..] => (4, false),
        [0, 0, 0xfe, 0xff, ..] => (4, true),
        [0xff, 0xfe, ..] => (2, false),
        [0xfe, 0xff, ..] => (2, true),
        _ if mostly_zero(1) => (2, false),
        _ if mostly_zero(0) => (2, true),
        _ => return None,
    };
    Some(Layout { unit_bytes, big_endian })
}

fn wide(name: &str, bytes: &[u8], layout: Layout) -> Result<String> {
    let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
    let units = bytes.chunks_exact(layout.unit_bytes).map(|unit| {
        if layout.big_endian {
            unit.iter().fold(0, append)
        } else {
            unit.iter().rev().fold(0, append)
        }
    });
    let mut text = String::new();
    let push = |c: Option<char>| c.map(|c| text.push(c));
    let decoded = if layout.unit_bytes == 2 {
        char::decode_utf16(units.map(|unit| unit as u16)).map(Result::ok).try_for_each(push)
    } else {
        units.map(char::from_u32).try_for_each(push)
    };
    if decoded.is_some() && bytes.len().is_multiple_of(layout.unit_bytes) {
        return Ok(text);
    }
    let message = format!("this line is not valid UTF-{}", layout.unit_bytes * 8);
    Err(error_on(name, line_after(&text), message).with_help(
        "the file may be cut short, or be two files in different encodings; save it again",
    ))
}

/// Any bytes are valid Windows-1252, so this refuses those that are more likely something else.
fn windows_1252<'a>(name: &str, bytes: &'a [u8], line: usize) -> Result<Cow<'a, str>> {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=25);
    if bytes.iter().filter(is_control).count() * 100 > bytes.len() {
        return Err(Error::input(format!("{name} is not text, or in a format that is not known"))
            .with_help("use CSV, TSV, JSON, JSON Lines, xlsx, Parquet or plain text"));
    }
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    // Western text has its accents between plain letters; Cyrillic, Greek and CJK come in runs.
    let runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let in_long_runs: usize = runs().map(<[u8]>::len).filter(|&length| length >= 4).sum();
    let foreign = in_long_runs * 2 > runs().map(<[u8]>::len).sum();
    // A pair such as `É”` is valid UTF-8 by chance, but seldom.
    if valid * 10 >= invalid && (valid >= invalid || !foreign) {
        return Err(error_on(
            name,
            line,
            "this line is not UTF-8, though other parts of the file are",
        )
        .with_help("retype its accents and quotes, or save the whole file in one encoding"));
    }
    if foreign {
        return Err(error_on(name, line, "this line is not UTF-8, UTF-16 or Windows-1252")
            .with_help(SAVE_AS_UTF_8));
    }
    Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
}
