//! Several models on one suite: running them in turn, and where their results go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::outputs::{self, Outputs, is_standard_output};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::front::report;
use crate::io::source::write_whole;
use crate::model::trained::Seen;
use crate::pipeline::compare::SideBySide;
use crate::pipeline::results::Results;
use crate::pipeline::run::{Options, Plan, run};
use crate::pipeline::suite::Suite;

/// Runs each of `specs`, where `None` is the suite's own model. One is in memory at a time.
/// After an interruption there may be fewer runs, though at least one, and the last may be partial.
pub(super) fn run_each(
    suite: &Suite,
    options: &Options,
    specs: &[Option<&String>],
) -> Result<Vec<Results>> {
    let mut options = Options { watcher: options.watcher.telling_once(), ..options.clone() };
    // One `--label-map` serves them all, so each model takes the entries for its own labels.
    options.label_map.iter_mut().for_each(|rename| rename.optional = true);
    let mut each: Vec<_> =
        specs.iter().map(|spec| Options { spec: spec.cloned(), ..options.clone() }).collect();
    // A slip in the last spec must not wait for the runs before it.
    let plans = each.iter().map(|options| Plan::new(&suite.served, &suite.naming, options));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    if options.seen.is_none() {
        // Each model is judged on the rows that none has seen.
        let seen = Seen::by(plans.iter().map(|plan| &plan.settings))?;
        each.iter_mut().for_each(|options| options.seen = Some(seen.clone()));
    }
    let mut runs: Vec<Results> = Vec::new();
    for options in &each {
        console::clear();
        let name = options.spec.as_deref().unwrap_or("the suite's own");
        console::notice(&format!("model {} of {}: {name}", runs.len() + 1, each.len()));
        match options.unless_stopped(run(suite, options))? {
            Some(results) => runs.push(results),
            None if runs.is_empty() => return Err(Error::interrupted()),
            None => break,
        }
        if runs.iter().any(|run| run.partial) {
            break;
        }
    }
    Ok(runs)
}

/// What [`run_each`] gave for this many `specs`.
pub(super) fn side_by_side(runs: Vec<Results>, specs: usize) -> SideBySide {
    let lacks_some = runs.len() < specs;
    SideBySide::new(runs, lacks_some)
}

/// Writes a format that holds all the models.
type DrawAll = fn(&SideBySide, &mut dyn Write) -> io::Result<()>;

fn holding_all(flag: &str) -> Option<DrawAll> {
    match flag {
        "--json" => Some(|models, out| outputs::json(models, out)),
        "--html" => Some(report::side_by_side_html),
        _ => None,
    }
}

/// Any other format has a file for each model: `report.1.csv` and so on.
pub(super) fn own_file(flag: &str, path: &Path, number: usize) -> Result<PathBuf> {
    if is_standard_output(path) {
        let message = format!("with several models, `{flag}` writes a file for each");
        return Err(Error::input(message).with_help("give it a path"));
    }
    let mut extension = std::ffi::OsString::from(number.to_string());
    if let Some(own) = path.extension() {
        extension.extend([".".as_ref(), own]);
    }
    Ok(path.with_extension(extension))
}

/// [`Outputs::check`], for the files of this many models.
pub(super) fn check<'a>(
    outputs: &Outputs,
    models: usize,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    outputs::check(files(outputs, models)?.iter().map(|(flag, path)| (*flag, &**path)), inputs)
}

/// Each file that `outputs` write for this many models, with its flag.
pub(super) fn files(outputs: &Outputs, models: usize) -> Result<Vec<(&'static str, PathBuf)>> {
    let mut files = Vec::new();
    for (flag, path) in outputs.destinations() {
        if holding_all(flag).is_some() {
            files.push((flag, path.to_owned()));
            continue;
        }
        for number in 1..=models {
            files.push((flag, own_file(flag, path, number)?));
        }
    }
    Ok(files)
}

/// Saves and shows the runs. The outcome is the worst of theirs.
pub(super) fn deliver(models: &SideBySide, outputs: &Outputs) -> Result<Outcome> {
    console::clear();
    let report = || report::side_by_side(models, outputs.examples, outputs.is_full());
    save(models, outputs).and(show(models, outputs, report)).map(|()| outcome(models))
}

pub(super) fn outcome(models: &SideBySide) -> Outcome {
    let best = if models.partial { Outcome::Interrupted } else { Outcome::Fine };
    models.runs.iter().map(outputs::outcome).fold(best, Ord::max)
}

/// Writes every file that can be written.
pub(super) fn save(models: &SideBySide, outputs: &Outputs) -> Result<()> {
    let mut saved = Ok(());
    for ((flag, path), draw) in outputs.chosen().filter(|((_, it), _)| !is_standard_output(it)) {
        if let Some(draw) = holding_all(flag) {
            saved = saved.and(write_whole(path, |out| draw(models, out)));
            continue;
        }
        for (number, run) in (1..).zip(&models.runs) {
            let path = own_file(flag, path, number)?;
            let written = write_whole(&path, |out| draw(run, outputs.examples, out));
            let told = || console::notice(&format!("model {number} is in `{}`", path.display()));
            saved = saved.and(written.map(|()| told()));
        }
    }
    saved
}

/// Prints `report`, or the format that takes its place.
pub(super) fn show(
    models: &SideBySide,
    outputs: &Outputs,
    report: impl FnOnce() -> String,
) -> Result<()> {
    let shown = outputs.destinations().find(|(_, path)| is_standard_output(path));
    match shown.and_then(|(flag, _)| holding_all(flag)) {
        Some(draw) => outputs::print(|out| draw(models, out)),
        None => outputs::print_styled(&report()),
    }
}
