//! `hf:` and folder models, on the built-in engine.

mod classifier;
mod guard;
mod masked;
mod memo;
mod sentences;
mod similarity;
mod spans;
mod tagger;
#[cfg(test)]
mod tests;
#[cfg(test)]
#[path = "../../../tests/cli/tiny_model.rs"]
pub(crate) mod tiny_model;
mod tokens;
mod transformer;

pub(super) use self::classifier::Classifier;
pub(crate) use self::masked::MaskedModel;
pub(crate) use self::memo::{Logits, Memo};
pub(crate) use self::sentences::{Embedded, SentenceEncoder};
pub(crate) use self::tagger::TokenTagger;
#[cfg(feature = "torch")]
pub(crate) use self::transformer::weight_files;
use super::spec::Home;
use super::{Model, Settings};
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::base::task::Task;
use crate::io::source::ModelFiles;
use crate::model::card::read_optional;
use crate::model::heads::task_of;
use crate::model::packaging::Packaging;

pub(super) fn load(home: &Home, settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    let files = home.files(&settings.trust, watcher)?;
    files.load(|files| {
        Packaging::check_plain(files, settings.task).and_then(|()| open(files, settings, watcher))
    })
}

fn open(files: &ModelFiles, settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    match settings.task {
        Task::Qa | Task::Ner => spans::load(files, settings, watcher),
        Task::Score if is_sentence_encoder(files)? => Ok(Box::new(similarity::Similarity::new(
            &settings.spec,
            SentenceEncoder::load(files, settings, watcher)?,
        ))),
        _ => Ok(Box::new(Classifier::load(files, settings, watcher)?)),
    }
}

/// Early releases of sentence-transformers keep the config in a subfolder.
fn is_sentence_encoder(files: &ModelFiles) -> Result<bool> {
    let config = read_optional(files, "config.json")?.unwrap_or_default();
    Ok(task_of(&config).is_none() && files.get("modules.json")?.is_some())
}
