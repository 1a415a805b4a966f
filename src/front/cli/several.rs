//! Several models on one suite: running them in turn, and where their results go.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::outputs::{self, Outputs, is_standard_output};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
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
    let mut options = Options { watcher: telling_once(&options.watcher), ..options.clone() };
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

/// `watcher`, without the notices about the suite that every further run repeats.
fn telling_once(watcher: &Watcher) -> Watcher {
    let told = Mutex::new(HashSet::new());
    watcher.keeping_notices(move |notice| {
        told.lock().expect("a listener does not panic").insert(notice.to_owned())
    })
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
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut extension = std::ffi::OsString::from(number.to_string());
    if let Some(own) = path.extension() {
        extension.extend([".".as_ref(), own]);
    }
    path.with_extension(extension)
}

/// [`Outputs::check`], for the files of this many models.
pub(super) fn check<'a>(
    outputs: &Outputs,
    models: usize,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let mut files = Vec::new();
    for (flag, path) in outputs.destinations() {
        if holding_all(flag).is_some() {
            files.push((flag, path.to_owned()));
        } else if is_standard_output(path) {
            let message = format!("with several models, `{flag}` writes a file for each");
            return Err(Error::input(message).with_help("give it a path"));
        } else {
            files.extend((1..=models).map(|number| (flag, numbered(path, number))));
        }
    }
    outputs::check(files.iter().map(|(flag, path)| (*flag, &**path)), inputs)
}

/// Saves and shows what [`run_each`] gave for this many `specs`. The outcome is the worst of theirs.
pub(super) fn deliver(runs: Vec<Results>, specs: usize, outputs: &Outputs) -> Result<Outcome> {
    console::clear();
    let models = &SideBySide::new(runs, specs);
    let (mut saved, mut shown) = (Ok(()), None);
    for ((flag, path), draw) in outputs.chosen() {
        if is_standard_output(path) {
            shown = holding_all(flag);
        } else if let Some(draw) = holding_all(flag) {
            saved = saved.and(write_whole(path, |out| draw(models, out)));
        } else {
            for (number, run) in (1..).zip(&models.runs) {
                let path = numbered(path, number);
                let written = write_whole(&path, |out| draw(run, outputs.examples, out));
                let told =
                    || console::notice(&format!("model {number} is in `{}`", path.display()));
                saved = saved.and(written.map(|()| told()));
            }
        }
    }
    saved.and(match shown {
        Some(draw) => outputs::print(|out| draw(models, out)),
        None => outputs::print_styled(&report::side_by_side(models, outputs.examples)),
    })?;
    let best = if models.partial { Outcome::Interrupted } else { Outcome::Fine };
    Ok(models.runs.iter().map(outputs::outcome).fold(best, Ord::max))
}
