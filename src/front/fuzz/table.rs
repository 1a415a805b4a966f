//! Tables in every format.

use std::io::{Cursor, Write};

use super::{first_line, is_accepted};
use crate::base::error::Result;
use crate::io::data::profile::{Profile, Whole};
use crate::io::data::{self, Dates, Selection};
use crate::io::source::File;

/// Reads the file whose name is on the first line, and whose contents follow.
///
/// Nearly any change to an archive only breaks its checksum. So under a name that ends in `.xlsx` or
/// `.ods`, the contents are its members, each after a line `== NAME`, and they are packed here.
pub fn table(bytes: &[u8]) -> bool {
    let (name, contents) = first_line(bytes);
    let name = String::from_utf8_lossy(name).into_owned();
    let is_archive = name.ends_with(".xlsx") || name.ends_with(".ods");
    let bytes = if is_archive { archive(contents) } else { contents.to_vec() };
    is_accepted(read(&File { name, bytes: bytes.into() }))
}

fn archive(members: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for member in members.split(|&byte| byte == b'\n') {
        // A name may be there twice, and a line may come before any name.
        match member.strip_prefix(b"== ").map(String::from_utf8_lossy) {
            Some(name) => drop(archive.start_file(name, zip::write::SimpleFileOptions::default())),
            None => drop(archive.write_all(member)),
        }
    }
    archive.finish().map(Cursor::into_inner).unwrap_or_default()
}

fn read(file: &File) -> Result<()> {
    if !data::is_table(file, &data::Layout::default()) {
        data::decode(file)?;
    }
    let table = data::read_table(file)?;
    let is_full = |row: usize| table.rows[row].cells.len() == table.columns.len();
    assert!((0..table.rows.len()).all(is_full), "a row has a cell for each column");

    let whole = Whole::of(&table);
    let rows = data::select(table, &Selection::default())?;
    let has_text = |row: &data::Row| rows.text_columns.iter().any(|&it| !row.cells[it].is_empty());
    assert!(!rows.rows.is_empty() && rows.rows.iter().all(has_text), "every row has a text");

    let dates = Dates::read(&rows, None).ok().flatten();
    let split = rows.column("split").ok();
    crate::front::report::profile(&Profile::new(whole, &rows, dates.as_ref(), split, 2));
    Ok(())
}
