//! The folder that `train` writes: its manifest, its models, and the rows that they saw.

mod columns;
mod files;
pub(crate) mod linear;
pub(crate) mod lstm;
mod manifest;
mod seen;
pub(crate) mod tensors;

use std::path::{Path, PathBuf};

pub(crate) use self::columns::Columns;
pub(crate) use self::files::Files;
pub(crate) use self::manifest::Manifest;
pub(crate) use self::seen::{Memory, Seen, text_key};
use super::spec::{Home, Spec};
use super::{Model, ModelInfo, Settings, builtin};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::random::Key;
use crate::io::training::Arch;

/// The folder, inside a model's, in which an unfinished training keeps its state.
pub(crate) const CHECKPOINTS: &str = "checklist-checkpoint";

/// The file that holds a model's [`Memory`].
const MEMORY_FILE: &str = "seen.safetensors";

/// Part of every fingerprint. Change it when the same files would give other answers.
const REVISION: &str = "checklist trained model 1";

/// The model in `folder`, whether `train` or transformers wrote it.
pub(super) fn load(
    folder: &Path,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Model>> {
    let plain = || builtin::load(&Home::Disk(folder.to_owned()), settings, watcher);
    let Some(manifest) = Manifest::read(folder, &settings.trust)? else { return plain() };
    if !settings.task.has_labels() {
        let message = format!(
            "`{}` is a classifier, and the task is `{}`",
            settings.spec,
            settings.task.name()
        );
        return Err(
            Error::model(message).with_help("`train` makes only classifiers: name another model")
        );
    }
    if settings.options.multi_label {
        return Err(settings.single_label("`train` taught it to choose one label"));
    }
    let mut files = Files::default();
    for name in manifest.files.keys().filter(|name| *name != Memory::FILE) {
        let bytes = manifest.file(folder, name, &settings.trust)?;
        if manifest.arch != Arch::Transformer {
            files.add(name, bytes);
        }
    }
    if manifest.arch == Arch::Transformer {
        return plain();
    }
    open(manifest.arch, &manifest.labels, &files, settings, watcher)
        .map_err(|error| manifest::unusable(folder, &error))
}

/// The model that a learner's `files` make.
pub(crate) fn open(
    arch: Arch,
    labels: &[String],
    files: &Files,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Model>> {
    let info = || {
        let key = Key::default().text(REVISION).text(arch.name());
        let key = key.text(&format!("{:?}", (labels, settings.max_length)));
        let key =
            files.iter().fold(key, |key, (name, bytes)| key.text(name).text(&checksum(bytes)));
        let fingerprint = Some(format!("{:032x}", key.digest()));
        ModelInfo { fingerprint, ..ModelInfo::new(&settings.spec, labels) }
    };
    match arch {
        Arch::Linear => linear::open(files, info(), settings, watcher),
        Arch::Lstm => lstm::open(files, info(), settings),
        Arch::Transformer => files::on_disk(files, |folder| {
            builtin::load(&Home::Disk(folder.to_owned()), settings, watcher)
        }),
    }
}

/// The folders that `train` wrote, among the models that `settings` names at any depth.
fn folders(settings: &Settings) -> Result<Vec<(PathBuf, Manifest)>> {
    // A malformed spec is refused by whoever loads it.
    let Ok(spec) = Spec::parse(&settings.spec, &settings.base) else { return Ok(Vec::new()) };
    let trained = |leaf: &Spec| match leaf {
        Spec::Builtin(Home::Disk(folder))
        | Spec::Torch(Home::Disk(folder))
        | Spec::Transformers(Home::Disk(folder))
        | Spec::ZeroShot(Home::Disk(folder))
        | Spec::Onnx(Home::Disk(folder)) => {
            Ok(Manifest::read(folder, &settings.trust)?.map(|manifest| (folder.clone(), manifest)))
        }
        _ => Ok::<_, Error>(None),
    };
    spec.leaves().into_iter().filter_map(|leaf| trained(leaf).transpose()).collect()
}

/// BLAKE3, as `b3sum` prints it.
pub(crate) fn checksum(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
