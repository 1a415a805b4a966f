//! The frozen sentence encoder of a `linear` model. The folder names it, and does not hold its weights.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::Input;
use crate::model::Settings;
use crate::model::builtin::SentenceEncoder;
use crate::model::spec::{Home, Spec, hub_id};

/// Its embedding shows a change to the settings of an encoder or of its tokenizer, on any machine.
const PROBE: &str = "Is this the same encoder as before? Ja, 42 Mal.";
/// The most by which rounding moves a value of that.
const ROUNDING: f32 = 1e-4;

/// What a folder says of its encoder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reference {
    /// `hf:ID@COMMIT`, or a folder's whole path.
    pub model: String,
    /// In tokens.
    pub max_length: usize,
    /// See [`SentenceEncoder::checksum`].
    pub checksum: String,
    /// The embedding of [`PROBE`].
    probe: Vec<f32>,
}

pub(crate) struct Encoder {
    pub reference: Reference,
    pub network: SentenceEncoder,
}

impl Encoder {
    /// The encoder that `settings` names, which will read at most `max_length` tokens.
    pub fn open(settings: &Settings, max_length: usize, watcher: &Watcher) -> Result<Encoder> {
        let Spec::Builtin(home) = settings.permitted_spec()? else {
            return Err(Error::input(format!(
                "`{}` is no encoder for the built-in engine",
                settings.shown_spec()
            ))
            .with_help("name one as `hf:OWNER/NAME`, or by its folder"));
        };
        let settings = Settings { max_length: Some(max_length), ..settings.clone() };
        let network = SentenceEncoder::open(&home, &settings, watcher)?;
        let model = match (home, &network.commit) {
            (Home::Hub(name), Some(commit)) => {
                format!("hf:{}@{commit}", hub_id(&name))
            }
            (Home::Hub(name), None) => format!("hf:{name}"),
            (Home::Disk(folder), _) => {
                folder.canonicalize().unwrap_or(folder).to_string_lossy().into_owned()
            }
        };
        let probe = network.embed(&[&Input::text(PROBE)], &watcher.cancel).remove(0)?.vector;
        let checksum = network.checksum(&watcher.cancel)?;
        Ok(Encoder { reference: Reference { model, max_length, checksum, probe }, network })
    }

    /// Fails unless it gives the vectors that the model was trained on.
    pub fn reopen(saved: &Reference, settings: &Settings, watcher: &Watcher) -> Result<Encoder> {
        let settings = Settings { trust: settings.trust.clone(), ..Settings::new(&saved.model) };
        let is_gone = !saved.model.starts_with("hf:") && !Path::new(&saved.model).exists();
        let encoder =
            Encoder::open(&settings, saved.max_length, watcher).map_err(|error| match is_gone {
                true => error.with_help("put its encoder there, or a link to it"),
                false => error,
            })?;
        let (now, then) = (&encoder.reference.probe, &saved.probe);
        let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= ROUNDING;
        let is_alike = now.len() == then.len() && now.iter().zip(then).all(is_close);
        if !is_alike || encoder.reference.checksum != saved.checksum {
            return Err(Error::model(format!(
                "its encoder `{}` has changed since it was trained",
                saved.model
            ))
            .with_help("put that encoder back, or repeat the training"));
        }
        Ok(encoder)
    }
}

impl Reference {
    /// How many values a vector has.
    pub fn width(&self) -> usize {
        self.probe.len()
    }
}
