//! A spec → a model, for every task.

use std::sync::Arc;

use super::ensemble::Ensemble;
use super::external::prompt::Prompt;
use super::external::{chat, command, endpoint, hosted, predictions, python, recorded, service};
use super::options::Device;
use super::runtime::{onnx, torch};
use super::spec::{Home, Spec};
use super::trained::{self, Manifest};
use super::{Backend, Model, Settings, builtin, checked, not_layered, zero_shot};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::output::Task;
use crate::io::training::Arch;

/// Fails if the spec is malformed, breaks the trust rule or cannot serve the task. Loads, runs and
/// fetches nothing.
pub(crate) fn check(settings: &Settings) -> Result<()> {
    fitting_spec(settings).map(drop)
}

/// Fails if the model that `settings` names will not be [`Layered`](super::Layered). Loads and
/// fetches nothing.
pub(crate) fn check_layered(settings: &Settings) -> Result<()> {
    let is_layered = match fitting_spec(settings)? {
        Spec::Builtin(Home::Hub(_)) => true,
        Spec::Builtin(Home::Disk(folder)) => {
            Manifest::read(&folder, &settings.trust)?.is_none_or(|it| it.arch != Arch::Linear)
        }
        _ => false,
    };
    if is_layered { Ok(()) } else { Err(not_layered(&settings.shown_spec())) }
}

/// Loads the model that `settings` names, without the cache.
pub(crate) fn load(settings: &Settings, watcher: &Watcher) -> Result<Arc<dyn Backend>> {
    let spec = fitting_spec(settings)?;
    if settings.max_length.is_some() && !spec.leaves().iter().all(|leaf| leaf.is_tokenized_here()) {
        watcher.notice("`max_length` does not reach a process, a server or a file of predictions");
    }
    let is_torch = |leaf: &&Spec| matches!(leaf, Spec::Torch(_));
    if settings.options.device == Device::Cuda && !spec.leaves().iter().any(is_torch) {
        watcher.notice("`--device` applies only to `torch:` models");
    }
    if settings.options.multi_label && !settings.task.has_labels() {
        watcher.notice("`--multi-label` applies only to classifiers");
    }
    if let Some(place) = Prompt::of(settings).as_ref().and_then(|it| it.stray(&settings.probe)) {
        watcher.notice(format!(
            "the prompt's `{place}` is sent as it is; the input's place is `{{text}}`"
        ));
    }
    let model = match &settings.loaded {
        // A file of predictions answers the cases by their order, which an edit changes. A model
        // that writes starts afresh, so that one that was given up is asked again in the next run.
        Some(loaded) if !settings.needs_listing() && !settings.task.writes() => {
            let key = format!("{} {:?}", settings.resume_key(), settings.options);
            loaded.get_or(&settings.spec, key, &settings.meter, || open(spec, settings, watcher))
        }
        _ => open(spec, settings, watcher),
    }?;
    match model.info() {
        _ if !settings.options.multi_label || !settings.task.has_labels() => Ok(model),
        info if info.multi_label && !info.labels.is_empty() => Ok(model),
        info if info.multi_label => Err(settings.single_label("it gives no probabilities")),
        _ => Err(settings.single_label("it chooses one label")),
    }
}

fn fitting_spec(settings: &Settings) -> Result<Spec> {
    use Spec::{Command, Http, OpenAi, Predictions, Python};
    match (settings.task, settings.permitted_spec()?) {
        (Task::Classification, spec)
        | (
            Task::Generation,
            spec @ (Command(_) | Python { .. } | Predictions(_) | Http(_) | OpenAi { .. }),
        ) => Ok(spec),
        (Task::Generation, _) => {
            let message =
                format!("`{}` can only classify, and the task is `generation`", settings.spec);
            let help = "serve the model by `openai:`, `http:`, `python:`, `cmd:` or `predictions:`";
            Err(settings.locate(Error::input(message).with_help(help)))
        }
    }
}

fn open(spec: Spec, settings: &Settings, watcher: &Watcher) -> Result<Arc<dyn Backend>> {
    let plain = |model: Result<Box<dyn Model>>| Ok(checked(model?.into()));
    match spec {
        Spec::Builtin(Home::Disk(folder)) => plain(trained::load(&folder, settings, watcher)),
        Spec::Builtin(home) => plain(builtin::load(&home, settings, watcher)),
        Spec::Onnx(home) => plain(onnx::load(&home, settings, watcher)),
        Spec::Torch(home) => plain(torch::load(&home, settings, watcher)),
        Spec::ZeroShot(home) => plain(zero_shot::load(&home, settings, watcher)),
        Spec::Python { file, function } => match &settings.host {
            Some(host) => hosted::load(host, settings, watcher),
            None => python::load(&file, &function, settings, watcher),
        },
        Spec::Command(line) => command::load(&line, settings, watcher),
        Spec::Predictions(path) => match settings.task {
            Task::Classification => plain(predictions::load(&path, settings, watcher)),
            Task::Generation => recorded::load(&path, settings, watcher),
        },
        Spec::Http(url) => match settings.task {
            Task::Classification => endpoint::load(&url, settings, watcher),
            Task::Generation => service::load(&url, settings, watcher),
        },
        Spec::OpenAi { model, url } => match settings.task {
            Task::Classification => plain(chat::load(&model, url.as_deref(), settings, watcher)),
            Task::Generation => chat::load_writing(&model, url.as_deref(), settings, watcher),
        },
        Spec::Ensemble(members) => {
            let member =
                |(spec, parsed)| open(parsed, &Settings { spec, ..settings.clone() }, watcher);
            let members = members.into_iter().map(member).collect::<Result<_>>()?;
            Ok(Arc::new(Ensemble::new(members, &settings.labels)?))
        }
    }
}
