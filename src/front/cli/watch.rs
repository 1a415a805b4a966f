//! `checklist run --watch`: a run after each save, until Ctrl-C.
//!
//! Files are polled by path. Unlike notifications, that sees through an editor's rename, a link, a
//! folder that does not exist yet and a network drive, and a few files cost nothing to look at.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::flags::{self, SuiteFlags};
use super::{Outcome, console, validate};
use crate::base::error::{Error, ErrorKind, Result, quoted};
use crate::model::{Caching, LoadedModels, Settings};
use crate::pipeline::run::Options;
use crate::pipeline::suite::Suite;

/// How often the files are looked at. A save is over once they are the same twice in a row.
const POLL: Duration = Duration::from_millis(100);

/// Which files in a model's spec or folder make the model. Others may be logs that it writes.
const MODEL_ENDINGS: &[&str] = &[
    ".py",
    ".sh",
    ".js",
    ".rb",
    ".pl",
    ".R",
    ".jl",
    ".safetensors",
    ".onnx",
    ".pt",
    ".bin",
    ".pkl",
    ".joblib",
    "config.json",
    "checklist.json",
    "tokenizer.json",
];

/// What changes when a file is saved. A missing file has none.
type Stamp = Option<(SystemTime, Option<SystemTime>, u64)>;

#[derive(Clone, Default, PartialEq)]
struct Stamps(BTreeMap<PathBuf, Stamp>);

/// Calls `run` with the suite as it is, and again whenever it or one of its files is saved.
pub(super) fn watch(
    flags: &SuiteFlags,
    specs: &[&String],
    mut options: Options,
    run: impl Fn(&Suite, Options) -> Result<Outcome>,
) -> Result<Outcome> {
    if flags.paths().any(|path| path == Path::new("-")) {
        return Err(
            Error::input("`--watch` cannot read standard input twice").with_help("name a file")
        );
    }
    if caching(&options) == Some(Caching::Resuming) {
        return Err(Error::input("`--watch` cannot resume: the model may change between its runs")
            .with_help("leave out one of `--watch` and `--resume`"));
    }
    let (in_memory, adjust) = (LoadedModels::default(), options.adjust.take());
    let models = in_memory.clone();
    options.adjust = Some(Arc::new(move |settings: &mut Settings| {
        // Nothing shows which files a process reads as it starts, so each run starts its own.
        settings.loaded = (!settings.may_vary()).then(|| models.clone());
        adjust.as_ref().map_or(Ok(()), |adjust| adjust(settings))
    }));
    let mut may_hint = caching(&options) == Some(Caching::Automatic);
    let (mut files, mut model_files) = (Stamps::default(), Stamps::default());
    files.add(flags.paths().map(Path::to_owned), None);
    for round in 0.. {
        let (start, loading) = (SystemTime::now(), flags.loading_for(&options)?);
        let loaded = Suite::load_past_errors(flags.path(), &loading);
        let named =
            loading.survey.files.take().into_iter().chain(flags.paths().map(Path::to_owned));
        let named: Vec<_> = named.collect();
        // A suite that stops at an error has not named all its files.
        files.0.retain(|path, _| !loaded.errors.is_empty() || named.contains(path));
        files.add(named, Some(start));
        if let Some(suite) = &loaded.suite {
            model_files.add(files_of_models(suite, specs), Some(start));
        }
        if round == 0 && !flags.path().is_file() {
            validate::refuse(loaded.errors.clone())?;
            if files.0.values().chain(model_files.0.values()).all(Option::is_none) {
                return Err(Error::input("a shipped suite has no file to watch")
                    .with_help("write a suite of your own with `checklist init`"));
            }
        }

        let outcome = validate::refuse(loaded.errors)
            .and_then(|()| run(loaded.suite.as_ref().expect("it has no errors"), options.clone()));
        match outcome.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Interrupted) => return outcome,
            Err(_) => {}
            Ok(_) => in_memory.sweep(),
        }
        let has_run = outcome.inspect_err(console::error).is_ok();
        let may_vary = |suite: &Suite| match specs {
            [] => suite.served.settings.may_vary(),
            specs => specs.iter().any(|spec| Settings::new(spec).may_vary()),
        };
        if has_run && loaded.suite.as_ref().is_some_and(may_vary) && std::mem::take(&mut may_hint) {
            console::notice(
                "this model could change unseen, so each run asks it every case; with `--cache-key KEY` it is asked only new ones",
            );
        }
        console::notice("watching for changes; Ctrl-C stops");

        let (before, model_before) = (files.clone(), model_files.clone());
        loop {
            std::thread::sleep(POLL);
            options.watcher.cancel.check()?;
            let is_moving = files.refresh() | model_files.refresh();
            if !is_moving && (files != before || model_files != model_before) {
                break;
            }
        }
        if model_files != model_before {
            in_memory.clear();
        }
        let changed = files.changed_since(&before).chain(model_files.changed_since(&model_before));
        console::notice(&format!("{} changed; running again\n", quoted(changed)));
    }
    unreachable!("the rounds do not run out")
}

fn caching(options: &Options) -> Option<Caching> {
    let mut settings = Settings::new("");
    options.adjust.as_ref()?(&mut settings).ok().map(|()| settings.cache)
}

/// The code and weights of the models that the command line names, or else of the suite's.
fn files_of_models(suite: &Suite, specs: &[&String]) -> Vec<PathBuf> {
    let own = &suite.served.settings;
    let given = specs.iter().map(|spec| (*spec, Path::new("")));
    let mut files = Vec::new();
    for (spec, base) in given.chain([(&own.spec, &*own.base)]) {
        let parts = flags::paths_in(spec).chain([Path::new(spec)]);
        for path in parts.filter(|part| !part.as_os_str().is_empty()).map(|part| base.join(part)) {
            let inside = std::fs::read_dir(&path).into_iter().flatten().flatten();
            let makes_model = |path: &PathBuf| {
                let name = path.to_string_lossy();
                spec.starts_with("predictions:")
                    || MODEL_ENDINGS.iter().any(|end| name.ends_with(end))
            };
            let found = inside.map(|entry| entry.path()).chain([path]).filter(makes_model);
            files.extend(found.filter(|path| path.is_file()));
        }
    }
    files
}

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.created().ok(), metadata.len()))
}

impl Stamps {
    /// Stamps those of `paths` that are new. One saved after `read` counts as changed since.
    fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>, read: Option<SystemTime>) {
        let is_as_read = |(saved, ..): &(SystemTime, _, _)| {
            read.is_none_or(|read| !(read..=SystemTime::now()).contains(saved))
        };
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| stamp(path).filter(is_as_read));
        }
    }

    /// Looks at every file again, and says whether any has changed.
    fn refresh(&mut self) -> bool {
        let now = Stamps(self.0.keys().map(|path| (path.clone(), stamp(path))).collect());
        std::mem::replace(self, now) != *self
    }

    fn changed_since<'a>(&'a self, before: &'a Stamps) -> impl Iterator<Item = String> + 'a {
        let changed = self.0.iter().filter(|(path, stamp)| before.0.get(*path) != Some(stamp));
        changed.map(|(path, _)| path.display().to_string())
    }
}
