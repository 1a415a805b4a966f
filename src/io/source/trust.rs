//! The trust rule: a suite is data, so it reads only what lies in plain sight near it.

use std::path::{Path, PathBuf};

use super::file::{folder_of, unreadable};
use super::{File, Place, hub};
use crate::base::error::{Error, Result};

/// Which files may be read.
#[derive(Clone, Debug)]
pub(crate) enum Trust {
    /// Any: the caller named it, or passed `--trust`.
    Full,
    /// Only regular, unhidden files that lie, after symlinks, under one of these folders.
    Within(Vec<PathBuf>),
}

impl Trust {
    /// What the suite at `place` may read without `--trust`.
    pub fn of_suite(place: &Place) -> Trust {
        let suite_folder = match place {
            Place::Disk(path) => Some(folder_of(path).to_owned()),
            Place::Shipped(..) | Place::StandardInput => None,
        };
        let roots = [suite_folder, Some(PathBuf::from(".")), hub::cache_folder()];
        Trust::Within(
            roots.into_iter().flatten().filter_map(|root| root.canonicalize().ok()).collect(),
        )
    }

    /// Reads a file that a suite names.
    pub fn read(&self, place: &Place) -> Result<File> {
        if let Place::Disk(path) = place {
            self.check(path)?;
        }
        place.read()
    }

    /// Fails unless the file or folder at `path` exists and may be read.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Trust::Within(roots) = self else { return Ok(()) };
        let real = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        let below_roots: Vec<_> =
            roots.iter().filter_map(|root| real.strip_prefix(root).ok()).collect();
        let hidden =
            |below: &&Path| below.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let objection = if below_roots.is_empty() {
            "lies outside the suite's folder and the working folder"
        } else if below_roots.iter().all(hidden) {
            "is hidden"
        } else if !real.is_file() && !real.is_dir() {
            "is not a regular file"
        } else {
            return Ok(());
        };
        Err(Error::input(format!("the suite may not read `{}`, which {objection}", path.display()))
            .with_help("pass `--trust` if you trust this suite"))
    }
}
