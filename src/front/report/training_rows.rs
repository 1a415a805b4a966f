//! Rows to train on, as a file. Their texts are written exactly, since a model is to learn them.

use std::io::{self, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::csv::Sheet;
use crate::base::error::{Error, Result};
use crate::base::text::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowFormat {
    /// With this delimiter.
    Delimited(u8),
    JsonLines,
}

impl RowFormat {
    /// That of `path`, which is the value of `flag`.
    pub fn of(flag: &str, path: &Path) -> Result<RowFormat> {
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Ok(RowFormat::Delimited(b',')),
            Some("tsv") => Ok(RowFormat::Delimited(b'\t')),
            Some("jsonl" | "ndjson") | None => Ok(RowFormat::JsonLines),
            Some(ending) => Err(Error::input(format!("`{flag}` cannot write a `.{ending}` file"))
                .with_help("end its name in `.csv`, `.tsv` or `.jsonl`")),
        }
    }

    /// A column whose name an earlier one has taken gets another.
    pub fn write(
        self,
        names: &[&str],
        rows: &mut dyn Iterator<Item = Vec<String>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut columns = IndexSet::new();
        for name in names {
            let mut name = name.to_string();
            while !columns.insert(name.clone()) {
                name.push('_');
            }
        }
        let RowFormat::Delimited(delimiter) = self else {
            let mut rows = rows.map(|cells| columns.iter().zip(cells).collect::<IndexMap<_, _>>());
            return rows.try_for_each(|row| writeln!(out, "{}", json::flow(&row)));
        };
        let mut sheet = Sheet::verbatim(out, delimiter);
        sheet.row(&columns)?;
        for cells in rows {
            sheet.row(cells)?;
        }
        sheet.finish()
    }
}
