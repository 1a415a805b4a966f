//! A copy of the user's data, next to a suite that may not read it where it lies.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::io::source::write_whole;

/// A larger file is not copied: the suite names it where it lies.
const MOST_COPIED_BYTES: u64 = 100 << 20;

/// A file that the trust rule keeps from a suite, and its place next to the suite.
pub(crate) struct Copy {
    from: PathBuf,
    pub to: PathBuf,
    pub(super) name: String,
}

impl Copy {
    /// None if the file is large or hidden, or another one has its name in `folder`.
    pub(super) fn of(file: &Path, folder: &Path) -> Option<Copy> {
        let name = file.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
        let (to, metadata) = (folder.join(name), file.metadata().ok()?);
        let is_small = metadata.is_file() && metadata.len() <= MOST_COPIED_BYTES;
        let is_free = || match to.symlink_metadata() {
            Ok(there) => there.is_file() && std::fs::read(&to).ok() == std::fs::read(file).ok(),
            Err(_) => true,
        };
        (is_small && is_free()).then(|| Copy { from: file.to_owned(), to, name: name.to_owned() })
    }

    pub fn make(&self) -> Result<()> {
        write_whole(&self.to, |out| std::io::copy(&mut File::open(&self.from)?, out).map(drop))
    }
}
