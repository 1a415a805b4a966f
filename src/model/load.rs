//! A spec → a model.

use super::external::{command, predictions, python};
use super::spec::Spec;
use super::{Model, Settings};
use crate::error::{Error, Result};
use crate::event::Watcher;

/// Fails if the spec is malformed or breaks the trust rule. Loads, runs and fetches nothing.
pub(crate) fn check(settings: &Settings) -> Result<()> {
    permitted(settings).map(drop)
}

/// Loads the model that `settings` names, without the cache.
pub(crate) fn load(settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    match permitted(settings)? {
        Spec::Python { file, function } => python::load(&file, &function, settings, watcher),
        Spec::Command(line) => command::load(&line, settings, watcher),
        Spec::Predictions(path) => predictions::load(&path, settings, watcher),
        _ => Err(Error::model(format!("cannot load `{}`", settings.spec))),
    }
}

fn permitted(settings: &Settings) -> Result<Spec> {
    let spec = Spec::parse(&settings.spec, &settings.base);
    spec.and_then(|spec| spec.permit(&settings.trust).map(|()| spec))
        .map_err(|error| settings.locate(error))
}
