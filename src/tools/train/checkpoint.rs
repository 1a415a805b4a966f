//! The state of one training in one file, which is replaced whole.
//!
//! The file is safetensors followed by its own checksum. Only the release that wrote it reads it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::log::Log;
use super::{Example, Lesson};
use crate::base::error::{Error, Result};
use crate::io::source::write_whole;
use crate::model::trained::{Files, tensors};

/// Within an epoch, the state is saved this often.
const INTERVAL: Duration = Duration::from_secs(60);

/// Training goes on for this many times as long as the last save took, before the next.
const WORK_PER_SAVE: u32 = 20;

/// The key of the hash of the rows, among the settings.
const ROWS: &str = "rows";

/// What a training has to show so far.
#[derive(Default)]
pub(super) struct Saved {
    /// The learner's.
    pub settings: Map<String, Value>,
    pub log: Log,
    /// Of the best epoch.
    pub best: Files,
}

#[derive(Serialize, Deserialize)]
struct Header {
    asked: Map<String, Value>,
    settings: Map<String, Value>,
    log: Log,
    files: Vec<String>,
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// What the caller asked for. It has to be the same when the training is resumed.
    asked: Map<String, Value>,
    last_save: Instant,
    save_took: Duration,
}

impl Checkpoint {
    /// `asked` holds the caller's settings that the lesson does not.
    pub(super) fn new(path: PathBuf, asked: Map<String, Value>) -> Checkpoint {
        Checkpoint { path, asked, last_save: Instant::now(), save_took: Duration::ZERO }
    }

    /// What an earlier training on `lesson` left, with its learner's state.
    pub(super) fn read(&mut self, lesson: &Lesson<'_>) -> Result<Option<(Saved, Vec<u8>)>> {
        if let Ok(Value::Object(recipe)) = serde_json::to_value(lesson.recipe) {
            self.asked.extend(recipe);
        }
        self.asked.insert("seed".to_owned(), lesson.seed.into());
        self.asked.insert("version".to_owned(), env!("CARGO_PKG_VERSION").into());
        self.asked.insert(ROWS.to_owned(), digest(lesson).into());
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| self.damaged(&error.to_string()))?,
        };
        let sound = bytes.split_last_chunk().filter(|(body, sum)| blake3::hash(body) == **sum);
        let (body, _) = sound.ok_or_else(|| self.damaged("it is cut short, or was changed"))?;
        let part = |name: &str| tensors::read::<u8>(body, name).map_err(|why| self.damaged(&why));
        let Header { asked, settings, log, files } = serde_json::from_slice(&part("header")?)
            .map_err(|error| self.damaged(&error.to_string()))?;
        self.compare(&asked, &self.asked)?;
        let mut best = Files::default();
        for name in files {
            best.add(&name, part(&name)?);
        }
        Ok(Some((Saved { settings, log, best }, part("state")?)))
    }

    /// Fails if the settings `then` are not those of `now`.
    pub fn compare(&self, then: &Map<String, Value>, now: &Map<String, Value>) -> Result<()> {
        let differs = |key: &&String| then.get(*key) != now.get(*key);
        let Some(key) = now.keys().chain(then.keys()).find(differs) else { return Ok(()) };
        let [then, now] = [then, now].map(|settings| match settings.get(key) {
            None | Some(Value::Null) => "the default".to_owned(),
            Some(value) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        });
        let difference = match key.as_str() {
            ROWS => "other rows, texts or labels".to_owned(),
            _ => {
                format!("other settings: `{}` was {then}, and is now {now}", key.replace('_', "-"))
            }
        };
        let folder = self.path.ancestors().nth(2).unwrap_or(&self.path).display();
        Err(Error::input(format!("`{folder}` holds an unfinished training with {difference}"))
            .with_help("repeat its command to resume it, or pass `--restart` to discard it"))
    }

    pub(super) fn damaged(&self, why: &str) -> Error {
        Error::input(format!("cannot resume from `{}`: {why}", self.path.display()))
            .with_help("pass `--restart` to train from the start")
    }

    pub(super) fn is_due(&self, ends_epoch: bool) -> bool {
        let worked = self.last_save.elapsed();
        worked >= self.save_took * WORK_PER_SAVE && (ends_epoch || worked >= INTERVAL)
    }

    pub(super) fn write(
        &mut self,
        saved: &Saved,
        state: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<()> {
        let (start, state) = (Instant::now(), state()?);
        let header = Header {
            asked: self.asked.clone(),
            settings: saved.settings.clone(),
            log: saved.log.clone(),
            files: saved.best.iter().map(|(name, _)| name.to_owned()).collect(),
        };
        let header = serde_json::to_vec(&header).expect("the header is JSON");
        let parts = [("header", &*header), ("state", &*state)].into_iter().chain(saved.best.iter());
        let body = tensors::write(parts.map(|(name, bytes)| (name, tensors::vector(bytes))));
        write_whole(&self.path, |out| {
            out.write_all(&body)?;
            out.write_all(blake3::hash(&body).as_bytes())
        })?;
        (self.last_save, self.save_took) = (Instant::now(), start.elapsed());
        Ok(())
    }
}

/// A hash of all that the learner is shown.
fn digest(lesson: &Lesson<'_>) -> String {
    let mut hasher = blake3::Hasher::new();
    for examples in [lesson.train, lesson.valid] {
        hasher.update(&examples.len().to_le_bytes());
        for Example { text, label, .. } in examples {
            for text in [text, lesson.labels[*label].as_str()] {
                hasher.update(&text.len().to_le_bytes()).update(text.as_bytes());
            }
        }
    }
    hasher.finalize().to_hex().to_string()
}
