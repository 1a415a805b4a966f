//! Which format a file is in: by its first bytes, else by its name, else by how its text looks.

use std::borrow::Cow;
use std::io::Read;

use serde_json::Value;

use super::table::{Record, Table};
use super::{delimited, encoding, json};
use crate::error::{Error, Result};
use crate::source::File;

/// The most that a compressed file may unpack to.
pub(super) const MAX_UNPACKED_BYTES: u64 = 2 << 30;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

#[derive(Clone, Copy, PartialEq)]
enum TextFormat {
    /// With the separator that the name suggests.
    Delimited(u8),
    Json,
    Lines,
}

/// The text of `file`, with no byte-order mark and `\n` for every line end.
pub(crate) fn decode(file: &File) -> Result<String> {
    Ok(encoding::decode(&file.name, &unpacked(file)?)?.text)
}

/// Whether the file holds a table, not lines of plain text.
pub(crate) fn is_table(file: &File) -> bool {
    // Reading it as a table says best what is wrong with a file that is not text.
    named_format(&file.name).is_some()
        || !decode(file).is_ok_and(|text| text_format(&file.name, &text) == TextFormat::Lines)
}

/// The values of a JSON Lines file, or the items of a JSON list, each with its line.
pub(crate) fn json_lines(file: &File) -> Result<Vec<(usize, Value)>> {
    json::lines(&file.name, &decode(file)?)
}

/// The header and rows of a file in any format. Plain text has the one column `text`.
pub(crate) fn read_table(file: &File) -> Result<Table> {
    let bytes = unpacked(file)?;
    let mut table = Table::new(&file.name);
    let encoding::Decoded { text, guessed_on_line } = encoding::decode(&file.name, &bytes)?;
    if let Some(line) = guessed_on_line {
        table.notice(format!("read as Windows-1252, since line {line} is not UTF-8"));
    }
    if text.trim().is_empty() {
        return Err(Error::input(format!("{} is empty", file.name))
            .with_help("name a file with at least one row"));
    }
    match text_format(&file.name, &text) {
        TextFormat::Delimited(likely) => delimited::read(table, &text, likely),
        TextFormat::Json => json::read(table, &text),
        TextFormat::Lines => Ok(lines(table, &text)),
    }
}

fn lines(mut table: Table, text: &str) -> Table {
    let (filled, empty): (Vec<_>, Vec<_>) =
        (1..).zip(text.trim_end().lines()).partition(|(_, line)| !line.trim().is_empty());
    table.columns = vec!["text".to_owned()];
    table.rows = filled.iter().map(|&(line, text)| Record::new(line, vec![text.into()])).collect();
    table.skipped(&empty.iter().map(|(line, _)| *line).collect::<Vec<_>>(), "empty line", "");
    table
}

fn unpacked(file: &File) -> Result<Cow<'_, [u8]>> {
    gunzip(&file.name, &file.bytes, MAX_UNPACKED_BYTES)
}

fn gunzip<'a>(name: &str, bytes: &'a [u8], limit: u64) -> Result<Cow<'a, [u8]>> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(Cow::Borrowed(bytes));
    }
    let mut unpacked = Vec::new();
    let mut reader = flate2::bufread::MultiGzDecoder::new(bytes).take(limit + 1);
    reader.read_to_end(&mut unpacked).map_err(|error| {
        Error::input(format!("cannot unpack {name}: {error}"))
            .with_help("the file is damaged or cut short; fetch or compress it again")
    })?;
    if unpacked.len() as u64 > limit { Err(too_large(name)) } else { Ok(Cow::Owned(unpacked)) }
}

pub(super) fn too_large(name: &str) -> Error {
    let limit = MAX_UNPACKED_BYTES >> 30;
    Error::input(format!("{name} unpacks to more than the limit of {limit} GiB"))
        .with_help("split it, or keep a sample of its rows")
}

fn named_format(name: &str) -> Option<TextFormat> {
    let name = name.to_lowercase();
    match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
        "csv" => Some(TextFormat::Delimited(b',')),
        "tsv" | "tab" => Some(TextFormat::Delimited(b'\t')),
        "psv" => Some(TextFormat::Delimited(b'|')),
        "json" | "jsonl" | "ndjson" => Some(TextFormat::Json),
        _ => None,
    }
}

fn text_format(name: &str, text: &str) -> TextFormat {
    match named_format(name) {
        _ if json::is_plainly_json(text) => TextFormat::Json,
        Some(format) => format,
        None => delimited::plain_separator(text).map_or(TextFormat::Lines, TextFormat::Delimited),
    }
}
