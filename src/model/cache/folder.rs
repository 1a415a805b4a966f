//! Where the cache is, how large it may grow, and which files in its folder are its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::store;
use crate::base::error::{Error, Result};

/// Part of every file's name, so that releases with different formats leave each other alone.
const FORMAT: u32 = 1;
const DEFAULT_LIMIT_MB: f64 = 512.0;
/// How long an unfinished run can be resumed.
const RESUMABLE_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The cache's folder, which need not exist yet.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub limit_bytes: u64,
}

/// What the cache holds.
#[derive(Debug, PartialEq)]
pub(crate) struct Contents {
    /// Absent if the file cannot be read.
    pub answers: Option<u64>,
    pub unfinished_runs: usize,
    pub bytes: u64,
}

impl Folder {
    pub fn from_environment() -> Result<Folder> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let path = (variable("CHECKLIST_CACHE_DIR").map(PathBuf::from))
            .or_else(|| Some(dirs::cache_dir()?.join("checklist")))
            .ok_or_else(|| {
                Error::input("there is no home folder for the cache")
                    .with_help("set CHECKLIST_CACHE_DIR to a folder")
            })?;
        let limit_mb = variable("CHECKLIST_CACHE_MB").map_or(Ok(DEFAULT_LIMIT_MB), |value| {
            let value = value.to_string_lossy();
            value.trim().parse().ok().filter(|&mb: &f64| mb > 0.0).ok_or_else(|| {
                Error::input(format!("CHECKLIST_CACHE_MB is `{value}`"))
                    .with_help("set it to a number of megabytes above 0")
            })
        })?;
        // SQLite would read a relative path that starts with `file:` as a URI.
        let path = std::path::absolute(&path).unwrap_or(path);
        Ok(Folder { path, limit_bytes: (limit_mb * 1e6) as u64 })
    }

    pub fn contents(&self) -> Contents {
        let files = self.files();
        let is_run = |file: &&PathBuf| is_unfinished(file) && name(file).ends_with(".sqlite");
        Contents {
            answers: if self.answers().exists() { store::count(&self.answers()) } else { Some(0) },
            unfinished_runs: files.iter().filter(is_run).count(),
            bytes: files.iter().filter_map(|file| file.metadata().ok()).map(|m| m.len()).sum(),
        }
    }

    /// Removes the cache's own files, of any format, and nothing else.
    pub fn clear(&self) -> Result<()> {
        self.files().iter().try_for_each(|file| match fs::remove_file(file) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(Error::input(format!("cannot remove `{}`: {}", file.display(), error.kind()))
                    .with_help("check the folder's permissions, and that no run is using it"))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn answers(&self) -> PathBuf {
        self.path.join(format!("answers-v{FORMAT}.sqlite"))
    }

    pub(super) fn unfinished(&self, run: u128) -> PathBuf {
        self.path.join(format!("unfinished-v{FORMAT}-{run:032x}.sqlite"))
    }

    pub(super) fn remove_expired(&self) {
        for file in self.files().iter().filter(|file| is_unfinished(file)) {
            let modified = file.metadata().and_then(|metadata| metadata.modified());
            if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > RESUMABLE_FOR)) {
                // If it stays, it only takes room.
                fs::remove_file(file).ok();
            }
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        let is_ours = |file: &PathBuf| {
            (name(file).starts_with("answers-v") || is_unfinished(file))
                && name(file).trim_end_matches("-journal").ends_with(".sqlite")
        };
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(is_ours).collect()
    }
}

fn name(file: &Path) -> &str {
    file.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_unfinished(file: &Path) -> bool {
    name(file).starts_with("unfinished-v")
}
