//! Everything that a suite and the command line can say about how to load a model.

use std::path::PathBuf;

use super::options::Options;
use crate::error::{Error, Location, Result};
use crate::source::Trust;
use crate::text::Input;
use crate::yaml::Mapping;

/// Which model to load, and how it is served.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// As written: `hf:ID`, a folder, `python:FILE.py:FUNCTION`…
    pub spec: String,
    /// Where a suite wrote the spec, for errors. Absent if the command line gave it.
    pub location: Option<Location>,
    /// The folder to which paths in the spec are relative.
    pub base: PathBuf,
    /// [`Trust::Full`] if the command line gave the spec, or `--trust`.
    pub trust: Trust,
    /// The most tokens that the model reads. The default is the model's own limit.
    pub max_length: Option<usize>,
    pub join: Join,
    /// The suite's labels, else the data's, for back ends that have none of their own.
    pub labels: Vec<String>,
    /// An input of the run, with which a back end may ask a model for its labels.
    pub probe: Input,
    pub cache: Caching,
    pub options: Options,
}

/// How a model with one text input reads several fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Join {
    #[default]
    Space,
    /// Two fields are a sentence pair.
    Pair,
}

/// Whether answers are kept between runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Caching {
    Off,
    /// Kept if the model has a fingerprint; else only until the run finishes, so that it can resume.
    #[default]
    Automatic,
    /// The caller vouches that the model is the same whenever this key is.
    Keyed(String),
}

impl Settings {
    /// The keys under a suite's `model:` that [`Settings::read_options`] reads.
    pub const OPTION_KEYS: &[&str] = Options::KEYS;

    /// The defaults for a spec from the command line.
    pub fn new(spec: &str) -> Settings {
        Settings {
            spec: spec.to_owned(),
            location: None,
            base: PathBuf::new(),
            trust: Trust::Full,
            max_length: None,
            join: Join::default(),
            labels: Vec::new(),
            probe: Input::text("This is a test."),
            cache: Caching::default(),
            options: Options::default(),
        }
    }

    /// Takes the back ends' own keys from a suite's `model:`.
    pub fn read_options(&mut self, mapping: Mapping<'_>) -> Result<()> {
        self.options = Options::read(mapping)?;
        Ok(())
    }

    /// Points `error` at the spec, if a suite wrote it.
    pub(super) fn locate(&self, error: Error) -> Error {
        match &self.location {
            Some(location) => error.at(location),
            None => error,
        }
    }
}
