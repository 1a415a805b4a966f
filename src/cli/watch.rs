//! `checklist run --watch`: a run after each save, until Ctrl-C.
//!
//! Files are polled by path. Unlike notifications, that sees through an editor's rename, a link, a
//! folder that does not exist yet and a network drive, and a few files cost nothing to look at.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::flags::{self, SuiteFlags};
use super::{Console, Outcome, validate};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::lint;
use crate::model::cache::Kept;
use crate::model::{Caching, Settings};
use crate::run::Options;
use crate::suite::Suite;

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
    console: &Console,
    run: impl Fn(&Suite, Options) -> Result<Outcome>,
) -> Result<Outcome> {
    if flags.paths().any(|path| path == Path::new("-")) {
        return Err(
            Error::input("`--watch` cannot read standard input twice").with_help("name a file")
        );
    }
    let (kept, adjust) = (Kept::default(), options.adjust.take());
    let models = kept.clone();
    options.adjust = Some(Arc::new(move |settings: &mut Settings| {
        settings.kept = Some(models.clone());
        adjust.as_ref().map_or(Ok(()), |adjust| adjust(settings))
    }));
    let mut may_hint = is_cached_automatically(&options);
    let (mut files, mut model_files) = (Stamps::default(), Stamps::default());
    files.add(flags.paths().map(Path::to_owned), None);
    for round in 0.. {
        let (start, loading) = (SystemTime::now(), flags.loading_for(&options)?);
        let loaded = lint::load(flags.path(), &loading);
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
            validate::refuse(loaded.errors.clone(), console)?;
            if files.0.values().chain(model_files.0.values()).all(Option::is_none) {
                return Err(Error::input("a shipped suite has no file to watch")
                    .with_help("write a suite of your own with `checklist init`"));
            }
        }

        let outcome = validate::refuse(loaded.errors, console)
            .and_then(|()| run(loaded.suite.as_ref().expect("it has no errors"), options.clone()));
        match outcome.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Interrupted) => return outcome,
            Err(ErrorKind::Model) | Ok(Outcome::SomeErrored) => kept.clear(),
            Err(ErrorKind::Input) => {}
            Ok(_) => kept.sweep(),
        }
        outcome.err().inspect(|error| console.error(error));
        if kept.has_unfingerprinted() && std::mem::take(&mut may_hint) {
            console.notice("this model could change unseen, so each run asks it every case; with `--cache-key KEY` it is asked only new ones");
        }
        console.notice("watching for changes; Ctrl-C stops");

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
            kept.clear();
        }
        let changed = files.changed_since(&before).chain(model_files.changed_since(&model_before));
        console.notice(&format!("{} changed; running again\n", quoted(changed)));
    }
    unreachable!("the rounds do not run out")
}

fn is_cached_automatically(options: &Options) -> bool {
    let mut settings = Settings::new("");
    let adjusted = options.adjust.as_ref().map(|adjust| adjust(&mut settings));
    adjusted.is_some() && settings.cache == Caching::Automatic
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
