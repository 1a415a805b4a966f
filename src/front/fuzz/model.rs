//! The folders of the built-in engine and of `train`.

use std::path::{Component, Path};

use serde_json::{Map, Value, json};

use super::is_accepted;
use crate::base::event::Watcher;
use crate::model::trained::{Manifest, Seen, checksum};
use crate::model::{self, Join, Settings};
use crate::{Input, Precision, Request, Result};

/// A tensor that claims more gets this much, and so its file is cut short.
const MOST_TENSOR_BYTES: u64 = 1 << 16;

/// Loads the folder that a JSON object describes, file by file, and asks the model a few things.
///
/// A string is a file's contents, and any other value is saved as JSON. A safetensors file is a
/// mapping from names to shapes, in which a word is that size of `config.json`, or else the type.
/// So a change to one size still makes a whole model. A manifest gets the right checksums.
pub fn model(bytes: &[u8]) -> bool {
    let Ok(described) = serde_json::from_slice::<Map<String, Value>>(bytes) else { return false };
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    // A name may be one that no file can have.
    let write = |name: &str, bytes: &[u8]| drop(std::fs::write(folder.path().join(name), bytes));
    let is_plain = |name: &str| {
        matches!(Vec::from_iter(Path::new(name).components())[..], [Component::Normal(_)])
    };
    let config = described.get("config.json").unwrap_or(&Value::Null);
    let mut checksums = Map::new();
    for (name, value) in described.iter().filter(|(name, _)| is_plain(name)) {
        let contents = match value {
            Value::String(text) => text.clone().into_bytes(),
            Value::Object(shapes) if name.ends_with(".safetensors") => safetensors(shapes, config),
            other => other.to_string().into_bytes(),
        };
        write(name, &contents);
        checksums.insert(name.clone(), checksum(&contents).into());
    }
    checksums.shift_remove(Manifest::FILE);
    if let Some(Value::Object(mut manifest)) = described.get(Manifest::FILE).cloned() {
        manifest.entry("files").or_insert(checksums.into());
        write(Manifest::FILE, Value::Object(manifest).to_string().as_bytes());
    }
    let join = if bytes.len().is_multiple_of(2) { Join::Space } else { Join::Pair };
    is_accepted(ask(folder.path(), join))
}

fn safetensors(shapes: &Map<String, Value>, config: &Value) -> Vec<u8> {
    let (mut header, mut data, mut end) = (Map::new(), Vec::new(), 0_u64);
    for (name, written) in shapes {
        let (mut shape, mut dtype) = (Vec::new(), "F32");
        for part in written.as_array().into_iter().flatten() {
            match part.as_str().map_or(part, |key| &config[key]).as_u64() {
                Some(size) => shape.push(size),
                None => dtype = part.as_str().unwrap_or(dtype),
            }
        }
        let bits: u64 = dtype.trim_start_matches(char::is_alphabetic).parse().unwrap_or(8);
        let bytes = shape.iter().fold(bits / 8, |bytes, &size| bytes.saturating_mul(size));
        let start = end;
        end = end.saturating_add(bytes);
        let entry = json!({"dtype": dtype, "shape": shape, "data_offsets": [start, end]});
        header.insert(name.clone(), entry);
        // In each type of float, these bytes are numbers of a modest size.
        let pattern = [0x3c, 0x3d, 0xbe, 0x3e, 0xbd].into_iter().cycle();
        data.extend(pattern.take(bytes.min(MOST_TENSOR_BYTES) as usize));
    }
    let header = Value::Object(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

fn ask(folder: &Path, join: Join) -> Result<()> {
    let watcher = Watcher::default();
    let settings = Settings { join, ..Settings::new(&folder.to_string_lossy()) };
    Seen::by([&settings])?;
    let model = model::load(&settings, &watcher)?;
    let inputs = [
        Input::text(""),
        Input::text("a good Café 😀 [SEP] <mask> 好"),
        Input::fields([("first", "bad a ".repeat(20)), ("second", "good".to_owned())]),
    ];
    let requests = inputs.each_ref().map(|input| Request::new(input, Precision::Exact));
    let answers = model.predict(&requests, &watcher.cancel);
    assert_eq!(answers.len(), requests.len(), "each request has an answer or an error");
    answers.into_iter().try_for_each(|answer| answer.map(drop))
}
