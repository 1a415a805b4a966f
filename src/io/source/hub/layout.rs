//! One model's folder in the hub's cache, as `huggingface_hub` lays it out:
//!
//! ```text
//! models--OWNER--MODEL/refs/REVISION             holds a commit
//!                      blobs/ETAG                a file's contents
//!                      snapshots/COMMIT/FILE     a link to a blob
//!                      .no_exist/COMMIT/FILE     records that the commit lacks the file
//! .locks/models--OWNER--MODEL/ETAG.lock          held while the blob is written
//! ```

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::name::is_commit;
use crate::io::source::file::folder_of;
use crate::io::source::write_whole;

const WEIGHT_EXTENSIONS: [&str; 5] = ["safetensors", "bin", "onnx", "pt", "ot"];

#[derive(Clone)]
pub(super) struct HubCache {
    root: PathBuf,
    locks: PathBuf,
}

impl HubCache {
    pub fn new(cache: &Path, id: &str) -> HubCache {
        let folder = format!("models--{}", id.replace('/', "--"));
        HubCache { root: cache.join(&folder), locks: cache.join(".locks").join(folder) }
    }

    pub fn commit_of(&self, revision: &str) -> Option<String> {
        if is_commit(revision) {
            return Some(revision.to_ascii_lowercase());
        }
        let commit = fs::read_to_string(self.root.join("refs").join(revision)).ok()?;
        is_commit(commit.trim()).then(|| commit.trim().to_owned())
    }

    pub fn pin(&self, revision: &str, commit: &str) -> io::Result<()> {
        let path = with_folder(self.root.join("refs").join(revision))?;
        write_whole(&path, |out| out.write_all(commit.as_bytes()))
            .map_err(|error| io::Error::other(error.message()))
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.root.join("snapshots").join(commit)
    }

    pub fn has_snapshot(&self, commit: &str) -> bool {
        self.snapshot(commit).is_dir()
    }

    pub fn has_weights(&self, commit: &str) -> bool {
        let folders = ["", "onnx", "0_Transformer"].map(|name| self.snapshot(commit).join(name));
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        entries.map(|entry| entry.path()).any(|path| {
            WEIGHT_EXTENSIONS.iter().any(|end| path.extension() == Some(end.as_ref()))
                && path.is_file()
        })
    }

    pub fn cached(&self, commit: &str, file: &str) -> Option<PathBuf> {
        Some(self.snapshot(commit).join(file)).filter(|path| path.is_file())
    }

    fn absence(&self, commit: &str, file: &str) -> PathBuf {
        self.root.join(".no_exist").join(commit).join(file)
    }

    pub fn is_absent(&self, commit: &str, file: &str) -> bool {
        self.absence(commit, file).is_file()
    }

    /// The record only saves a request, so a cache that cannot take it is no fault.
    pub fn mark_absent(&self, commit: &str, file: &str) {
        with_folder(self.absence(commit, file)).and_then(File::create).ok();
    }

    pub fn blob(&self, name: &str) -> io::Result<PathBuf> {
        with_folder(self.root.join("blobs").join(name))
    }

    pub fn lock_file(&self, etag: &str) -> io::Result<File> {
        let path = with_folder(self.locks.join(format!("{etag}.lock")))?;
        File::options().append(true).create(true).open(path)
    }

    /// Shows a whole blob under its name. The caller holds the blob's lock.
    pub fn link(&self, commit: &str, file: &str, etag: &str) -> io::Result<PathBuf> {
        let path = with_folder(self.snapshot(commit).join(file))?;
        if !path.is_file() {
            // A link to a deleted blob may be in the way.
            fs::remove_file(&path).ok();
            let to_root = "../".repeat(Path::new(file).components().count() + 1);
            if symlink(Path::new(&to_root).join("blobs").join(etag), &path).is_err() {
                fs::rename(self.blob(etag)?, &path)?;
            }
        }
        fs::remove_file(self.absence(commit, file)).ok();
        Ok(path)
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

fn with_folder(path: PathBuf) -> io::Result<PathBuf> {
    fs::create_dir_all(folder_of(&path))?;
    Ok(path)
}
