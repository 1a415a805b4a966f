//! A spec → a model.

use super::ensemble::Ensemble;
use super::external::{chat, command, endpoint, predictions, python};
use super::options::Device;
use super::runtime::{onnx, torch};
use super::spec::{Home, Spec};
use super::{Model, Settings, trained, zero_shot};
use crate::error::Result;
use crate::event::Watcher;

/// Fails if the spec is malformed or breaks the trust rule. Loads, runs and fetches nothing.
pub(crate) fn check(settings: &Settings) -> Result<()> {
    permitted(settings).map(drop)
}

/// Loads the model that `settings` names, without the cache.
pub(crate) fn load(settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    let spec = permitted(settings)?;
    if settings.max_length.is_some() && !spec.leaves().iter().all(|leaf| leaf.is_tokenized_here()) {
        watcher.notice("`max_length` does not reach a process, a server or a file of predictions");
    }
    let is_torch = |leaf: &&Spec| matches!(leaf, Spec::Torch(_));
    if settings.options.device == Device::Cuda && !spec.leaves().iter().any(is_torch) {
        watcher.notice("`--device` applies only to `torch:` models");
    }
    match &settings.kept {
        Some(kept) => kept.get_or(settings, || open(spec, settings, watcher)),
        None => open(spec, settings, watcher),
    }
}

fn open(spec: Spec, settings: &Settings, watcher: &Watcher) -> Result<Box<dyn Model>> {
    match spec {
        Spec::Builtin(Home::Disk(folder)) => trained::load(&folder, settings, watcher),
        Spec::Builtin(home) => super::builtin::load(&home, settings, watcher),
        Spec::Onnx(home) => onnx::load(&home, settings, watcher),
        Spec::Torch(home) => torch::load(&home, settings, watcher),
        Spec::ZeroShot(home) => zero_shot::load(&home, settings, watcher),
        Spec::Python { file, function } => python::load(&file, &function, settings, watcher),
        Spec::Command(line) => command::load(&line, settings, watcher),
        Spec::Predictions(path) => predictions::load(&path, settings, watcher),
        Spec::Http(url) => endpoint::load(&url, settings, watcher),
        Spec::OpenAi { model, url } => chat::load(&model, url.as_deref(), settings, watcher),
        Spec::Ensemble(members) => {
            let member =
                |(spec, parsed)| open(parsed, &Settings { spec, ..settings.clone() }, watcher);
            let members = members.into_iter().map(member).collect::<Result<_>>()?;
            Ok(Box::new(Ensemble::new(members, &settings.labels)?))
        }
    }
}

pub(super) fn permitted(settings: &Settings) -> Result<Spec> {
    let spec = Spec::parse(&settings.spec, &settings.base);
    spec.and_then(|spec| spec.permit(&settings.trust).map(|()| spec))
        .map_err(|error| settings.locate(error))
}
