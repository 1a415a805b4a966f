//! Paths from the command line, as a suite in some folder has to write them.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::source::{folder_of, write_whole};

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
        let copy = |out: &mut dyn std::io::Write| {
            std::io::copy(&mut std::fs::File::open(&self.from)?, out)
        };
        write_whole(&self.to, |out| copy(out).map(drop))
    }
}

/// `path` as seen from `folder`: relative if it was given so, or lies under that folder.
pub(super) fn from(path: &Path, folder: &Path) -> Result<String> {
    // The file itself may be a link, which is to stay one.
    let real = |path: &Path| match (folder_of(path).canonicalize(), path.file_name()) {
        (Ok(above), Some(name)) => above.join(name),
        _ => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
    };
    let (file, folder) = (real(path), folder.canonicalize().unwrap_or_else(|_| folder.to_owned()));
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

/// A model's `spec`, with each relative path in it as seen from `folder`.
pub(super) fn spec_from(spec: &str, folder: &Path) -> Result<String> {
    let is_here = folder.canonicalize().ok() == Path::new(".").canonicalize().ok();
    if is_here || spec.starts_with("hf:") || spec.contains("://") || spec.starts_with("openai:") {
        return Ok(spec.to_owned());
    }
    let (kind, rest) = spec.split_once(':').unwrap_or_default();
    let inner = |rest: &str| spec_from(rest.trim_start(), folder);
    Ok(match (kind, rest.rsplit_once(':')) {
        ("onnx" | "torch" | "zero-shot" | "predictions", _) => format!("{kind}:{}", inner(rest)?),
        ("python", Some((file, function))) => format!("python:{}:{function}", inner(file)?),
        ("ensemble", _) => {
            format!(
                "ensemble:{}",
                rest.split(',').map(inner).collect::<Result<Vec<_>>>()?.join(",")
            )
        }
        // A suite's command starts in the suite's folder.
        ("cmd", _) => {
            format!("cmd:cd '{}' && {rest}", from(Path::new("."), folder)?.replace('\'', r"'\''"))
        }
        _ if spec.starts_with("~/") => spec.to_owned(),
        _ => from(Path::new(spec), folder)?,
    })
}
