//! What an OpenDocument sheet repeats. One short tag can stand for a text in a million cells, and
//! the decoder makes every copy before it gives any.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;
use zip::ZipArchive;

use super::{UnpackBudget, damaged};
use crate::base::error::Result;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)<(/?)table:(table-row|table-cell|covered-table-cell)\b([^>]*)>")
        .expect("it is valid")
});
static REPEATED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)-repeated\s*=\s*["']\+?([0-9]+)"#).expect("it is valid"));

/// Fails if `archive`, whose own size has been checked, is such a sheet and repeats too much.
pub(super) fn check_repeats(name: &str, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let Ok(mut content) = archive.by_name("content.xml") else { return Ok(()) };
    let mut xml = Vec::new();
    content.read_to_end(&mut xml).map_err(|error| damaged(name, error))?;

    let (mut budget, mut rows) = (UnpackBudget::new(name), 1);
    // Where the cell that is open starts, and how often it stands in the sheet.
    let mut open = None;
    for tag in TAG.captures_iter(&xml) {
        let start = tag.get_match().start();
        if let Some((opened, copies)) = open.take() {
            budget.spend(((start - opened) as u64).saturating_mul(copies))?;
        }
        let count = REPEATED.captures(&tag[3]).map(|found| found[1].escape_ascii().to_string());
        let count: u64 = count.map_or(1, |digits| digits.parse().unwrap_or(u64::MAX));
        // Empty cells are repeated out to the edges of every sheet, and are never made.
        let is_filled = tag[3].windows(5).any(|word| word == b"value");
        match (&tag[1], &tag[2]) {
            (b"", b"table-row") => rows = count,
            (b"", _) if is_filled => open = Some((start, count.saturating_mul(rows).max(1) - 1)),
            _ => {}
        }
    }
    Ok(())
}
