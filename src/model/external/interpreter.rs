//! Finding the user's Python, and starting it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::error::{Error, Result};
use crate::io::source::child::Child;

/// What loads a user's file, and keeps its printing out of the replies.
pub(crate) const SHIM: &str = include_str!("shim.py");

/// The programs to try, in order.
pub(crate) fn interpreters(chosen: Option<&Path>) -> Vec<PathBuf> {
    let from_environment = std::env::var_os("CHECKLIST_PYTHON").filter(|name| !name.is_empty());
    match chosen.map(OsString::from).or(from_environment).map(PathBuf::from) {
        Some(path) if path.components().count() > 1 => vec![absolute(&path)],
        Some(name) => vec![name],
        None if cfg!(windows) => vec!["python".into(), "py".into()],
        None => vec!["python3".into(), "python".into()],
    }
}

/// The child may run in another folder. Links stay, since a virtual environment's Python is one.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Runs `script` in the first of `interpreters` that is there. `prepare` adds its arguments.
pub(crate) fn start<'a>(
    interpreters: &'a [PathBuf],
    script: &str,
    prepare: impl Fn(&mut Command),
) -> Result<(Child, &'a Path)> {
    let mut cause = io::Error::from(io::ErrorKind::NotFound);
    for interpreter in interpreters {
        let mut command = Command::new(interpreter);
        prepare(command.args(["-u", "-c", script]));
        match Child::start(command) {
            Ok(child) => return Ok((child, interpreter)),
            Err(error) => cause = error,
        }
    }
    Err(Error::model(format!("cannot start `{}`: {cause}", interpreters[0].display()))
        .with_help("name the interpreter with `--python` or `CHECKLIST_PYTHON`"))
}
