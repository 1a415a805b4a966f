//! The files of one model, whether they lie in a folder or come from the hub.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Trust;
use super::file::unreadable;
use super::hub::Repository;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;

/// Hands out a model's files by name, such as `config.json` or `onnx/model.onnx`.
#[derive(Clone)]
pub(crate) struct ModelFiles {
    origin: ModelOrigin,
    /// Goes before every name: a folder of the model and a slash, or nothing.
    prefix: String,
}

#[derive(Clone)]
enum ModelOrigin {
    Hub(Arc<Repository>),
    Folder(PathBuf, Trust),
}

impl ModelFiles {
    /// The model `ID[@revision]` of the hub. Nothing is fetched until a file is asked for.
    pub fn hub(spec: &str, watcher: &Watcher) -> Result<ModelFiles> {
        let origin = ModelOrigin::Hub(Arc::new(Repository::open(spec, watcher)?));
        Ok(ModelFiles { origin, prefix: String::new() })
    }

    pub fn folder(path: &Path, trust: &Trust) -> Result<ModelFiles> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        if !path.metadata().map_err(|error| unreadable(path, &error))?.is_dir() {
            return Err(Error::input(format!("`{}` is not a folder", path.display()))
                .with_help("name the folder that holds the model's files"));
        }
        trust.check(path)?;
        let origin = ModelOrigin::Folder(path.to_owned(), trust.clone());
        Ok(ModelFiles { origin, prefix: String::new() })
    }

    /// Those in one of the model's own folders.
    pub fn within(&self, folder: &str) -> ModelFiles {
        let prefix = match folder.trim_start_matches("./").trim_end_matches('/') {
            "" | "." => self.prefix.clone(),
            folder => format!("{}{folder}/", self.prefix),
        };
        ModelFiles { origin: self.origin.clone(), prefix }
    }

    /// What `load` makes of the files. If the hub fails while it serves a branch's newer commit,
    /// `load` starts over on the cached one, so that no model has files of both.
    pub fn load<T>(&self, load: impl Fn(&ModelFiles) -> Result<T>) -> Result<T> {
        load(self).or_else(|error| match &self.origin {
            ModelOrigin::Hub(repository) if repository.fall_back() => load(self),
            _ => Err(error),
        })
    }

    /// That of a model from the hub, once a file has been asked for.
    pub fn commit(&self) -> Option<String> {
        match &self.origin {
            ModelOrigin::Hub(repository) => repository.commit(),
            ModelOrigin::Folder(..) => None,
        }
    }

    /// [`ModelFiles::get`], for a file that whoever filled the hub's cache may have passed over.
    /// Fails if neither the cache nor the hub can say whether the model has it.
    pub fn get_for_certain(&self, name: &str) -> Result<Option<PathBuf>> {
        match &self.origin {
            ModelOrigin::Hub(repository) => repository.get_for_certain(&self.full_name(name)?),
            ModelOrigin::Folder(..) => self.get(name),
        }
    }

    /// The path of the file called `name`, if the model has one.
    pub fn get(&self, name: &str) -> Result<Option<PathBuf>> {
        let name = self.full_name(name)?;
        match &self.origin {
            ModelOrigin::Hub(repository) => repository.get(&name),
            ModelOrigin::Folder(folder, trust) => {
                let path = folder.join(name);
                // A dangling link is a broken file, not an absent one.
                if path.symlink_metadata().is_err() {
                    return Ok(None);
                }
                trust.check(&path)?;
                if !path.is_file() {
                    return Err(Error::model(format!("`{}` is not a file", path.display()))
                        .with_help("copy the model again, with the files that its links lead to"));
                }
                Ok(Some(path))
            }
        }
    }

    /// The path of a file that the model cannot do without.
    pub fn require(&self, name: &str) -> Result<PathBuf> {
        let found = match &self.origin {
            ModelOrigin::Hub(repository) => repository.insist(&self.full_name(name)?)?,
            ModelOrigin::Folder(..) => self.get(name)?,
        };
        found.ok_or_else(|| {
            Error::model(format!("the model `{self}` has no `{name}`"))
                .with_help("check that it is a whole model, as `save_pretrained` writes one")
        })
    }

    /// Names also come from a model's own files, such as the index of its shards.
    fn full_name(&self, name: &str) -> Result<String> {
        let name = format!("{}{name}", self.prefix);
        let plain = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
        if plain && !name.is_empty() && !name.contains(['\\', '\0']) {
            return Ok(name);
        }
        Err(Error::model(format!("the model `{self}` names `{name}`, which lies outside it")))
    }
}

/// `hf:ID[@revision]`, or the folder's path.
impl fmt::Display for ModelFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            ModelOrigin::Hub(repository) => write!(f, "hf:{}", repository.name())?,
            ModelOrigin::Folder(folder, _) => folder.display().fmt(f)?,
        }
        self.prefix.strip_suffix('/').map_or(Ok(()), |folder| write!(f, "/{folder}"))
    }
}

impl fmt::Debug for ModelFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_own_files_and_no_others() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("model");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("config.json"), "{}").unwrap();
        std::fs::write(root.path().join("other"), "").unwrap();
        let trust = Trust::Within(vec![folder.canonicalize().unwrap()]);
        let files = ModelFiles::folder(&folder, &trust).unwrap();

        assert_eq!(files.require("config.json").unwrap(), folder.join("config.json"));
        assert_eq!(files.get("vocab.txt").unwrap(), None);
        assert!(files.require("vocab.txt").unwrap_err().message().ends_with("has no `vocab.txt`"));
        for name in ["../other", root.path().join("other").to_str().unwrap(), ""] {
            assert!(files.get(name).unwrap_err().message().contains("lies outside it"), "{name}");
        }
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("../other", folder.join("link")).unwrap();
            assert!(files.get("link").unwrap_err().to_string().contains("--trust"));
        }
    }
}
