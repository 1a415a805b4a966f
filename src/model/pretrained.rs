//! A model that training starts from.

use std::fmt;
use std::path::Path;

use serde_json::{Map, Value};

use super::Settings;
use super::builtin::weight_files;
use super::card::{read_config, read_optional};
use super::tokenizer::Tokenizer;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::io::source::{ModelFiles, Trust};
use crate::model::engine::Checkpoint;

pub(crate) struct Pretrained {
    files: ModelFiles,
    /// Its `config.json`.
    pub config: Value,
}

impl Pretrained {
    /// `spec` is `hf:ID` or a folder, from the command line.
    pub fn open(spec: &str, watcher: &Watcher) -> Result<Pretrained> {
        let files = match spec.strip_prefix("hf:") {
            Some(name) => ModelFiles::hub(name, watcher)?,
            None => ModelFiles::folder(Path::new(spec), &Trust::Full).map_err(|error| {
                error.with_help("name a model's folder, or one on the hub as `hf:OWNER/NAME`")
            })?,
        };
        Ok(Pretrained { config: read_config(&files)?, files })
    }

    /// Without `max_length`, it reads as much as the model can.
    pub fn tokenizer(&self, max_length: Option<usize>, watcher: &Watcher) -> Result<Tokenizer> {
        let settings = Settings { max_length, ..Settings::new("") };
        Tokenizer::load(&self.files, &self.config, &settings, watcher)
    }

    /// The JSON file called `name`, which is empty if the model lacks it.
    pub fn object(&self, name: &str) -> Result<Map<String, Value>> {
        Ok(read_optional(&self.files, name)?.unwrap_or_default())
    }

    pub fn weights(&self) -> Result<Checkpoint> {
        Checkpoint::open(&weight_files(&self.files)?)
    }
}

impl fmt::Display for Pretrained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.fmt(f)
    }
}
