//! Files that a loader or a process needs on the disk for a while.

use std::io;

use tempfile::TempDir;

use crate::base::error::{Error, Result};

/// A temporary folder that holds `files`, each a name and its contents.
pub(super) fn folder<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<TempDir> {
    let write = || -> io::Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("checklist-").tempdir()?;
        for (name, bytes) in files {
            std::fs::write(folder.path().join(name), bytes)?;
        }
        Ok(folder)
    };
    write().map_err(|error| {
        Error::model(format!("cannot write to a temporary folder: {error}"))
            .with_help("set `TMPDIR` to a folder that has room")
    })
}
