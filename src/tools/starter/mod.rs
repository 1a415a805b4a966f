//! A first suite for a model and a file of rows: what `init` writes.

mod copy;
mod draft;
mod examples;
mod flow;
mod task;

use std::path::{Path, PathBuf};

pub(crate) use self::copy::Copy;
use self::task::{StarterKind, StarterTask};
use crate::base::error::{Error, Result};
use crate::base::output;
use crate::io::data::{Rows, Selection};
use crate::io::source::shipped::Shelf;
use crate::io::source::{Place, Trust, folder_of, path_from};
use crate::io::yaml::Node;
use crate::model::{self, Join};
use crate::pipeline::run::Options;
use crate::pipeline::suite::{Loading, Suite, Survey};
use crate::tools::lint::{self, Code};
use crate::tools::schema;

/// What the caller knows.
pub(crate) struct Brief<'a> {
    /// Where the suite will be.
    pub path: &'a Path,
    pub data: Option<Data>,
    /// The model, if one is named, and how it is served.
    pub options: &'a Options,
    pub join: Join,
    /// If absent, it is inferred.
    pub task: Option<output::Task>,
    /// Whether a file that the suite may not read is to be copied next to it.
    pub may_copy: bool,
}

pub(crate) struct Data {
    pub path: PathBuf,
    pub selection: Selection,
    pub rows: Rows,
}

pub(crate) struct Starter {
    pub text: String,
    pub labels: Vec<String>,
    pub packs: Vec<&'static str>,
    pub tests: usize,
    pub needs_trust: bool,
    /// What has to be copied for the suite to run.
    pub copy: Option<Copy>,
}

/// A pack that fits.
struct Include {
    name: &'static str,
    description: String,
    reads_rows: bool,
    names_labels: bool,
    /// Its tests that find almost nothing to change in these rows.
    skip: Vec<String>,
}

/// Asks the model for its labels, and drafts a suite that is known to load. Writes nothing.
pub(crate) fn starter(brief: &Brief<'_>) -> Result<Starter> {
    let (folder, place) = (folder_of(brief.path), Place::Disk(brief.path.to_owned()));
    let mut task = StarterTask::of(brief)?;
    task.settings.spec = task.settings.spec_from(folder, &task.settings.spec)?;
    (task.settings.base, task.settings.trust) = (folder.to_owned(), Trust::of_suite(&place));
    let mut needs_trust = model::check(&task.settings).is_err();
    let (mut file, mut copy) = (String::new(), None);
    if let Some(data) = &brief.data {
        file = path_from(folder, &data.path)?;
        let is_far = task.settings.trust.check(&data.path).is_err();
        copy = Copy::of(&data.path, folder).filter(|_| is_far && brief.may_copy && !needs_trust);
        needs_trust |= is_far && copy.is_none();
    }

    let mut includes = packs_for(&task, brief.data.is_some());
    let write = |file: &str, includes: &[Include]| {
        draft::text(&draft::DraftContents { brief, task: &task, file, includes, needs_trust })
    };
    let survey = Survey::of_draft(&place, write(&file, &includes))?;
    let loading = Loading { trusted: true, survey, ..Loading::default() };
    let mut loaded = Suite::load_past_errors(brief.path, &loading);
    if let Some(error) = loaded.errors.drain(..).next() {
        return Err(Error::input(format!("cannot make a suite of these: {}", error.message()))
            .with_help(error.help().unwrap_or("write one by hand")));
    }
    let review = lint::review(&loaded, &loading.survey, &Options::default())?;
    for warning in review.warnings.iter().filter(|warning| warning.code == Code::RarePerturbation) {
        let file = warning.note.location().map(|at| Path::new(&at.document.name).file_stem());
        let pack =
            includes.iter_mut().find(|pack| file.flatten().is_some_and(|own| own == pack.name));
        pack.into_iter().for_each(|pack| pack.skip.extend(warning.test.clone()));
    }
    Ok(Starter {
        text: write(copy.as_ref().map_or(&file, |copy| &copy.name), &includes),
        labels: task.labels.clone(),
        packs: includes.iter().map(|pack| pack.name).collect(),
        tests: review.tests.len() - includes.iter().map(|pack| pack.skip.len()).sum::<usize>(),
        needs_trust,
        copy,
    })
}

fn packs_for(task: &StarterTask, has_rows: bool) -> Vec<Include> {
    let fitting = |name| {
        let pack = schema::shipped(Shelf::Templates, name);
        let reads_rows = pack.get("parameters").and_then(|all| all.get("data")).is_some();
        let labels = pack.get("labels").and_then(|labels| labels.texts().ok()).unwrap_or_default();
        // Each sentiment pack lists `neutral`, so that it can be renamed; only one expects it.
        let is_there = |label: &String| {
            task.own_name(label).is_some() || (label == "neutral" && name != "neutral")
        };
        let fits = match (name, task.kind) {
            (_, StarterKind::Writing) => false,
            ("triage", kind) => kind == StarterKind::Bugs,
            ("robustness" | "names", kind) => kind != StarterKind::Bugs,
            ("fairness", kind) => kind != StarterKind::Bugs && task.settings.join == Join::Space,
            (_, kind) => {
                kind == StarterKind::Sentiment && !labels.is_empty() && labels.iter().all(is_there)
            }
        };
        let description = pack.get("description").and_then(Node::as_text).unwrap_or_default();
        (fits && (has_rows || !reads_rows)).then(|| Include {
            name,
            description: description.to_owned(),
            reads_rows,
            names_labels: !labels.is_empty(),
            skip: Vec::new(),
        })
    };
    Shelf::Templates.names().into_iter().filter_map(fitting).collect()
}
