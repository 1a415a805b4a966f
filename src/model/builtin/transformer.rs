//! A model's files → its tokenizer, its engine and its fingerprint.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::Input;
use crate::io::source::ModelFiles;
use crate::model::Settings;
use crate::model::card::read_optional;
use crate::model::engine::{Architecture, Checkpoint, Engine, Kernel, Readout};
use crate::model::packaging::has_adapter;
use crate::model::tokenizer::{Encoded, Tokenizer};

/// Part of every fingerprint. Change it when the same files would give other exact answers, so that
/// cached ones are not reused. A 16-bit answer is cached with its own band, so its rounding may change.
const REVISION: &str = "checklist built-in engine 2";

pub(super) struct Transformer {
    pub tokenizer: Tokenizer,
    pub engine: Engine,
    /// Of the contents of the files, the readout, the truncation and the joining of fields.
    pub fingerprint: String,
}

impl Transformer {
    pub fn load(
        files: &ModelFiles,
        architecture: Architecture,
        readout: Readout,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Transformer> {
        // Whatever can fail quickly comes before the download of the weights.
        let kernel = Kernel::choose()?;
        let json = architecture.json.clone();
        let mut filled = json.clone();
        filled["max_position_embeddings"] = architecture.config.positions().into();
        let tokenizer = Tokenizer::load(files, &filled, settings, watcher)?;
        let checkpoint = Checkpoint::open(&weight_files(files)?)?;
        let engine = Engine::new(kernel, architecture, checkpoint, readout)?;

        let mut hasher = blake3::Hasher::new_derive_key(REVISION);
        // A DeBERTa's buckets follow the stated positions, even where it reads any number of tokens.
        let stated = if json["max_position_embeddings"].is_null() { filled } else { json };
        hasher.update(format!("{readout:?} {stated}").as_bytes());
        tokenizer.add_to(&mut hasher);
        engine.checkpoint().add_to(&mut hasher, &watcher.cancel)?;
        let fingerprint = hasher.finalize().to_hex()[..32].to_owned();
        Ok(Transformer { tokenizer, engine, fingerprint })
    }

    /// Tokenizes on every thread. What succeeds can be given to the engine.
    pub fn encode(&self, inputs: &[&Input], cancel: &Cancel) -> Vec<Result<Encoded>> {
        let encode = |input: &&Input| {
            cancel.check()?;
            let encoded = self.tokenizer.encode(input)?;
            self.engine.check(&encoded.sequence).map(|()| encoded)
        };
        inputs.par_iter().map(encode).collect()
    }
}

/// The weights of a model: one file, or its shards.
pub(crate) fn weight_files(files: &ModelFiles) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }

    if has_adapter(files)? {
        return Err(Error::model(format!("`{files}` has a PEFT adapter, which would be left out"))
            .with_help("merge it with `merge_and_unload()`, and save that into a new folder"));
    }
    let config: Value = read_optional(files, "config.json")?.unwrap_or_default();
    let named =
        config["transformers_weights"].as_str().map(|it| it.trim_end_matches(".index.json"));
    let names = named.map_or(vec!["model.safetensors", "pytorch_model.bin"], |name| vec![name]);
    for name in &names {
        if let Some(path) = files.get(name)? {
            return Ok(vec![path]);
        }
        if let Some(index) = read_optional::<Index>(files, &format!("{name}.index.json"))? {
            let shards: BTreeSet<_> = index.weight_map.into_values().collect();
            return shards.iter().map(|shard| files.require(shard)).collect();
        }
    }
    Err(Error::model(format!("the model `{files}` has no `{}`", names.join("` or `")))
        .with_help("check that it is a whole model, as `save_pretrained` writes one; an export runs with `onnx:`"))
}
