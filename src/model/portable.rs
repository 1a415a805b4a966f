//! A model's settings, as a suite in some other folder would write them.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};

use super::Settings;
use super::spec::{Home, Spec};

impl Settings {
    /// The spec with its paths leading from `folder`. `shown` is the spec as reports give it, with
    /// no password. Nothing, if it holds a command, whose paths cannot be told from its other words.
    pub fn spec_from(&self, folder: &Path, shown: &str) -> Option<String> {
        let folder = folder.canonicalize().ok()?;
        if self.base.join(".").canonicalize().ok()? == folder {
            return Some(shown.to_owned());
        }
        moved(shown, &Spec::parse(shown, &self.base).ok()?, &folder)
    }

    /// Whether a suite that names this model runs only with `--trust`, wherever its files lie.
    pub fn needs_trust(&self) -> bool {
        let is_data =
            |leaf: &&Spec| matches!(leaf, Spec::Builtin(_) | Spec::Onnx(_) | Spec::ZeroShot(_));
        Spec::parse(&self.spec, &self.base).is_ok_and(|spec| !spec.leaves().iter().all(is_data))
    }

    /// The keys of `model:` beside `use`, `label_map` and `preprocess` that are set.
    pub fn keys(&self) -> Map<String, Value> {
        let options = &self.options;
        let descriptions: Map<_, _> = options
            .descriptions
            .iter()
            .map(|(label, texts)| (label.clone(), json!(texts)))
            .collect();
        let format = options.format.and_then(|format| clap::ValueEnum::to_possible_value(&format));
        let keys = [
            ("max_length", json!(self.max_length)),
            ("prompt", json!(options.prompt)),
            ("descriptions", json!(Some(descriptions).filter(|it| !it.is_empty()))),
            ("parameters", json!(Some(&options.parameters).filter(|it| !it.is_empty()))),
            ("timeout", json!(options.timeout.map(|timeout| timeout.as_secs_f64()))),
            ("concurrency", json!(options.concurrency)),
            ("batch_size", json!(options.batch_size)),
            ("format", json!(format.as_ref().map(|format| format.get_name()))),
            ("multi_label", json!(options.multi_label.then_some(true))),
        ];
        keys.into_iter()
            .filter(|it| !it.1.is_null())
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}

fn moved(written: &str, spec: &Spec, folder: &Path) -> Option<String> {
    Some(match spec {
        Spec::Builtin(Home::Disk(path)) => leading_from(folder, path)?,
        Spec::Onnx(Home::Disk(path)) => format!("onnx:{}", leading_from(folder, path)?),
        Spec::Torch(Home::Disk(path)) => format!("torch:{}", leading_from(folder, path)?),
        Spec::ZeroShot(Home::Disk(path)) => format!("zero-shot:{}", leading_from(folder, path)?),
        Spec::Python { file, function } => {
            format!("python:{}:{function}", leading_from(folder, file)?)
        }
        Spec::Ensemble(members) => {
            let members = members.iter().map(|(written, spec)| moved(written, spec, folder));
            format!("ensemble:({})", members.collect::<Option<Vec<_>>>()?.join("),("))
        }
        Spec::Command(_) => return None,
        _ => written.to_owned(),
    })
}

/// `folder` is canonical. The last part of `path` keeps its name, since it may be a link.
fn leading_from(folder: &Path, path: &Path) -> Option<String> {
    let path = match path.file_name() {
        Some(name) => crate::source::folder_of(path).canonicalize().ok()?.join(name),
        None => path.canonicalize().ok()?,
    };
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(path.components().skip(shared)).collect();
    // With nothing in common but the root, the whole path is the plainer.
    let text = if shared > 1 { relative.to_str()? } else { path.to_str()? };
    Some(if text.is_empty() { "." } else { text }.to_owned())
}
