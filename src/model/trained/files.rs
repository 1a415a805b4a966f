//! The files of a trained model, in memory.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use tempfile::TempDir;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::model::{Answer, Layered, Model, ModelInfo, Request, scratch};

/// Contents by name, such as `model.safetensors`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.to_owned(), bytes.into());
    }

    pub fn get(&self, name: &str) -> Result<&[u8]> {
        let missing = || Files::damaged(name, "there is no such file");
        self.0.get(name).map(Vec::as_slice).ok_or_else(missing)
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// What is wrong with the file called `name`. Whoever opens the folder adds its path.
    pub fn damaged(name: &str, why: impl Display) -> Error {
        Error::model(format!("`{name}` is damaged: {why}"))
    }
}

/// A model that reads from a folder, which lasts as long as it does.
struct OnDisk {
    model: Box<dyn Model>,
    _folder: TempDir,
}

impl Model for OnDisk {
    fn info(&self) -> &ModelInfo {
        self.model.info()
    }

    fn layered(&self) -> Option<&dyn Layered> {
        self.model.layered()
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        self.model.predict(requests, cancel)
    }
}

/// What `load` makes of `files`, once they lie in a temporary folder.
pub(super) fn on_disk(
    files: &Files,
    load: impl FnOnce(&Path) -> Result<Box<dyn Model>>,
) -> Result<Box<dyn Model>> {
    let folder = scratch::folder(files.iter())?;
    Ok(Box::new(OnDisk { model: load(folder.path())?, _folder: folder }))
}
