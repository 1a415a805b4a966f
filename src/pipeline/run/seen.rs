//! Which rows a run leaves out, because a model saw them in training.

use indexmap::IndexMap;

use super::Options;
use crate::base::error::{Error, Result};
use crate::base::text::{counted, grouped};
use crate::io::data::Rows;
use crate::model::Settings;
use crate::model::trained::Seen;
use crate::pipeline::suite::{Evaluation, Test};

/// What the run's models have seen, which is reported. Fails if that leaves nothing at all to judge.
pub(super) fn of_run(
    settings: &Settings,
    tests: &[&Test],
    evaluations: &[&Evaluation],
    options: &Options,
) -> Result<Seen> {
    let sources = tests.iter().filter_map(|test| test.source());
    let sources = sources.chain(evaluations.iter().map(|evaluation| &evaluation.source));
    let sources: IndexMap<_, _> = sources.map(|source| (&source.name, &source.rows)).collect();
    if sources.is_empty() {
        return Ok(Seen::default());
    }
    let seen = options.seen.clone().map_or_else(|| Seen::by([settings]), Ok)?;
    let who = match seen.models() {
        0 => return Ok(seen),
        1 if options.seen.is_none() => "the model",
        _ => "one of the models",
    };
    let count = |file: &Rows| file.rows.iter().filter(|row| seen.holds(file, row)).count();
    let counts: Vec<_> = sources.values().map(|file| (file, count(file))).collect();
    if tests.iter().all(|test| test.source().is_some())
        && counts.iter().all(|(file, count)| *count == file.rows.len())
    {
        let (file, count) = counts[0];
        return Err(Error::input(format!(
            "{} has no rows left: skipped {} that {who} has seen in training",
            file.name,
            counted(count, "row")
        ))
        .with_help("use newer rows or the test rows, or pass `--include-seen`; validation rows count as seen"));
    }
    for (file, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
        options.watcher.notice(format!(
            "{}: skipped {} that {who} has seen in training, which leaves {}; `--include-seen` keeps them",
            file.name,
            counted(count, "row"),
            grouped((file.rows.len() - count) as u64)
        ));
    }
    Ok(seen)
}
