//! A spec → a model.

use super::{Model, Settings};
use crate::error::{Error, Result};
use crate::event::Watcher;

/// Loads the model that `settings` names, without the cache.
pub(crate) fn load(settings: &Settings, _watcher: &Watcher) -> Result<Box<dyn Model>> {
    Err(Error::model(format!("cannot load `{}`", settings.spec)))
}
