//! A spec → a model.

use super::spec::Spec;
use super::{Model, Settings};
use crate::error::{Error, Result};
use crate::event::Watcher;

/// Fails if the spec is malformed or breaks the trust rule. Loads, runs and fetches nothing.
pub(crate) fn check(settings: &Settings) -> Result<()> {
    permitted(settings).map(drop)
}

/// Loads the model that `settings` names, without the cache.
pub(crate) fn load(settings: &Settings, _watcher: &Watcher) -> Result<Box<dyn Model>> {
    permitted(settings)?;
    Err(Error::model(format!("cannot load `{}`", settings.spec)))
}

fn permitted(settings: &Settings) -> Result<Spec> {
    let spec = Spec::parse(&settings.spec, &settings.base);
    spec.and_then(|spec| spec.permit(&settings.trust).map(|()| spec))
        .map_err(|error| settings.locate(error))
}
