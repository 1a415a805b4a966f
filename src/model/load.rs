//! A spec → a model, for every task.

use std::sync::Arc;

use super::card::read_config;
use super::ensemble::Ensemble;
use super::external::prompt::Prompt;
use super::external::{
    chat, command, endpoint, hosted, predictions, python, recorded, service, transformers,
};
use super::heads::{task_of, task_of_adapter};
use super::options::Device;

use super::runtime::Export;
use super::runtime::{onnx, torch};
use super::spec::{Home, Spec};
use super::trained::{self, Manifest};
use super::{Backend, Model, Settings, builtin, checked, not_layered, zero_shot};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::task::Task;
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
        _ if settings.task.has_spans() => {
            return Err(Error::input(format!(
                "coverage is not measured for `{}`",
                settings.task.name()
            ))
            .with_help("leave out `--coverage` and `--minimize`"));
        }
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

    if settings.max_length.is_some() && !spec.leaves().iter().all(|leaf| leaf.has_tokenizer()) {
        watcher.notice("`max_length` does not reach a process, a server or a file of predictions");
    }
    let has_devices = |leaf: &&Spec| matches!(leaf, Spec::Torch(_) | Spec::Transformers(_));
    if settings.options.device == Device::Cuda && !spec.leaves().iter().any(has_devices) {
        watcher.notice("`--device` applies only to `torch:` and `transformers:` models");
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
    let (task, spec) = (settings.task, settings.permitted_spec()?);
    let is_external = |spec: &Spec| !spec.is_tokenized_here() && !matches!(spec, Spec::Ensemble(_));
    let is_zero_shot = |spec: &&Spec| matches!(spec, Spec::ZeroShot(_));
    let (fits, help) = match task {
        Task::Classification => return Ok(spec),
        Task::Generation => (
            is_external(&spec),
            "serve the model by `openai:`, `http:`, `transformers:`, `python:`, `cmd:` or `predictions:`",
        ),
        Task::Qa | Task::Ner => (
            !matches!(spec, Spec::ZeroShot(_) | Spec::Ensemble(_)),
            "name one model that was made for it",
        ),
        Task::Score => (
            !spec.leaves().iter().any(is_zero_shot),
            "name a sentence encoder without `zero-shot:`, and it scores by similarity",
        ),
    };
    let can =
        if task.writes() { "can only classify, and the task is" } else { "cannot serve the task" };
    let refusal =
        || Error::input(format!("`{}` {can} `{}`", settings.spec, task.name())).with_help(help);
    fits.then_some(spec).ok_or_else(|| settings.locate(refusal()))
}

/// The task for which the model's own files say that it was saved. It fetches no weights, and
/// leaves it to [`load`] to tell what is wrong with them.
pub(crate) fn saved_task(spec: &str, watcher: &Watcher) -> Option<Task> {
    let settings = Settings::new(spec);
    let files = match *settings.permitted_spec().ok()?.leaves().first()? {
        Spec::Onnx(Home::Disk(file)) | Spec::Torch(Home::Disk(file)) if file.is_file() => {
            Export::at(file, &settings).ok()?.files
        }
        Spec::Builtin(home) | Spec::Onnx(home) | Spec::Torch(home) | Spec::Transformers(home) => {
            home.files(&settings.trust, watcher).ok()?
        }
        _ => return None,
    };
    // An adapter for classes may have one output, and only the config beside it would say so.
    let of_adapter = task_of_adapter(&files).ok().flatten().filter(|task| task.has_spans());
    of_adapter.or_else(|| task_of(&files.load(read_config).ok()?))
}

fn open(spec: Spec, settings: &Settings, watcher: &Watcher) -> Result<Arc<dyn Backend>> {
    let plain = |model: Result<Box<dyn Model>>| Ok(checked(model?.into()));
    match spec {
        Spec::Builtin(Home::Disk(folder)) => plain(trained::load(&folder, settings, watcher)),
        Spec::Builtin(home) => plain(builtin::load(&home, settings, watcher)),
        Spec::Onnx(home) => plain(onnx::load(&home, settings, watcher)),
        Spec::Torch(home) => plain(torch::load(&home, settings, watcher)),
        Spec::Transformers(home) => transformers::load(&home, settings, watcher),
        Spec::ZeroShot(home) => plain(zero_shot::load(&home, settings, watcher)),
        Spec::Python { file, function } => match &settings.host {
            Some(host) => hosted::load(host, settings, watcher),
            None => python::load(&file, &function, settings, watcher),
        },
        Spec::Command(line) => command::load(&line, settings, watcher),
        Spec::Predictions(path) => match settings.task {
            Task::Classification => plain(predictions::load(&path, settings, watcher)),
            _ => recorded::load(&path, settings, watcher),
        },
        Spec::Http(url) => match settings.task {
            Task::Classification => endpoint::load(&url, settings, watcher),
            _ => service::load(&url, settings, watcher),
        },
        Spec::OpenAi { model, url } => match settings.task {
            Task::Classification => plain(chat::load(&model, url.as_deref(), settings, watcher)),
            _ => chat::load_writing(&model, url.as_deref(), settings, watcher),
        },
        Spec::Ensemble(members) => {
            let member =
                |(spec, parsed)| open(parsed, &Settings { spec, ..settings.clone() }, watcher);
            let members = members.into_iter().map(member).collect::<Result<_>>()?;
            Ok(Arc::new(match settings.task {
                Task::Score => Ensemble::of_scorers(members),
                _ => Ensemble::new(members, &settings.labels)?,
            }))
        }
    }
}
