//! Reading and writing whole files.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::limits;
use super::shipped::Shelf;
use crate::base::error::{Error, Result, correction};

/// Where a file is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Disk(PathBuf),
    Shipped(Shelf, PathBuf),
    StandardInput,
}

/// The contents of a file.
#[derive(Debug)]
pub(crate) struct File {
    /// What messages call it. Its ending tells the format.
    pub name: String,
    pub bytes: Cow<'static, [u8]>,
}

impl Place {
    /// A path from the command line, where `-` is standard input.
    pub fn from_argument(path: &Path) -> Place {
        if path == Path::new("-") { Place::StandardInput } else { Place::Disk(path.to_owned()) }
    }

    /// The place of `path`, as this file names it.
    pub fn sibling(&self, path: &str) -> Place {
        let beside = |file: &Path| file.parent().unwrap_or(Path::new("")).join(path);
        match self {
            Place::Disk(file) => Place::Disk(beside(file)),
            Place::Shipped(shelf, file) => Place::Shipped(*shelf, beside(file)),
            Place::StandardInput => Place::Disk(path.into()),
        }
    }

    /// This place with links resolved, so that two names for one file are equal.
    pub fn identity(&self) -> Place {
        match self {
            Place::Disk(path) => Place::Disk(path.canonicalize().unwrap_or_else(|_| path.clone())),
            other => other.clone(),
        }
    }

    /// Reads a file that the caller named. What a suite names goes through [`Trust`](super::Trust).
    pub fn read(&self) -> Result<File> {
        let bytes = match self {
            Place::Disk(path) => {
                let bytes = std::fs::File::open(path)
                    .and_then(|file| read_bounded(&file, file.metadata()?.len()));
                bytes.map_err(|error| unreadable(path, &error))?.into()
            }
            Place::StandardInput => read_bounded(io::stdin().lock(), 0)
                .map_err(|error| unreadable(Path::new("-"), &error))?
                .into(),
            Place::Shipped(shelf, path) => {
                shelf.bytes(path).ok_or_else(|| Error::input(format!("there is no {self}")))?.into()
            }
        };
        Ok(File { name: self.to_string(), bytes })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Disk(path) => path.display().fmt(f),
            Place::Shipped(shelf, path) => {
                write!(f, "<shipped>/{}/{}", shelf.folder(), path.display())
            }
            Place::StandardInput => f.write_str("<standard input>"),
        }
    }
}

/// A pipe or a device states a size of 0, and shows its real one only as it is read.
fn read_bounded(mut reader: impl Read, stated_bytes: u64) -> io::Result<Vec<u8>> {
    if !limits::FILE.allows(stated_bytes) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(stated_bytes as usize)?;
    reader.by_ref().take(limits::FILE.most).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == limits::FILE.most && reader.read(&mut [0])? > 0 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// Why `path` could not be read, with a like-named neighbour if it is missing.
pub(super) fn unreadable(path: &Path, error: &io::Error) -> Error {
    const CHECK_PATH: &str = "check the path; one in a suite is relative to the file that names it";
    let (cause, help) = match error.kind() {
        io::ErrorKind::NotFound => {
            ("no such file".to_owned(), correction_of(path).unwrap_or(CHECK_PATH.to_owned()))
        }
        io::ErrorKind::IsADirectory => {
            ("it is a folder".to_owned(), "name a file in it".to_owned())
        }
        io::ErrorKind::FileTooLarge => {
            return limits::FILE.refusal(format!("cannot read `{}`: it is larger", path.display()));
        }
        io::ErrorKind::OutOfMemory => {
            ("it does not fit in memory".to_owned(), limits::FILE.cure.to_owned())
        }
        _ => (error.to_string(), "check the file's permissions".to_owned()),
    };
    Error::input(format!("cannot read `{}`: {cause}", path.display())).with_help(help)
}

/// The [`correction`] of a `path` that does not exist, from the names in its folder.
pub(crate) fn correction_of(path: &Path) -> Option<String> {
    let entries = std::fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted();
    correction(&path.file_name().unwrap_or_default().to_string_lossy(), names)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` as a suite in `folder` writes it: relative if it was given so, or lies under that folder.
pub(crate) fn path_from(folder: &Path, path: &Path) -> Result<String> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // A file may be a link, which is to stay one.
    let file = match (folder_of(path).canonicalize(), path.file_name()) {
        (Ok(above), Some(name)) => above.join(name),
        _ => real(path),
    };
    let folder = real(folder);
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(file.components().skip(shared)).collect();
    let written = match relative.as_os_str().is_empty() {
        true => Path::new("."),
        false if path.is_relative() || file.starts_with(&folder) => &relative,
        false => path,
    };
    written.to_str().map(str::to_owned).ok_or_else(|| {
        Error::input(format!("a suite cannot name `{}`, which is not UTF-8", path.display()))
            .with_help("rename the file")
    })
}

/// Why a file could not be made, without the name of its draft.
pub(crate) fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => kind.to_string(),
    }
}

/// Writes a file whole or not at all: into a neighbour, which then takes its place.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let fill = |file: &std::fs::File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.flush()
    };
    let attempt = || {
        let existing = std::fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe, such as /dev/null, must not be replaced.
            return fill(&std::fs::OpenOptions::new().write(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Unlike the default of `tempfile`, `create_new` gives the permissions of an ordinary file.
        let draft = tempfile::Builder::new()
            .prefix(".checklist-")
            .make_in(folder_of(&target), |path| std::fs::File::create_new(path))?;
        fill(draft.as_file())?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write `{}`: {}", path.display(), cause(error)))
        .with_help("name a file in a folder that exists, is writable and has room")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.json");
        write_whole(&path, |out| out.write_all(b"earlier")).unwrap();
        let failure = write_whole(&path, |out| {
            out.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().to_string().contains("results.json"));
        assert_eq!(std::fs::read(&path).unwrap(), b"earlier");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
