//! Mutants of a learner's own Python source: what each does to its results, and which relations
//! notice.

mod findings;
mod worker;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;

use self::findings::{Effect, Kills};
pub(crate) use self::findings::{Outcome, SourceAudit, SourceMutant};
use self::worker::{MutationSite, Sites, Version, Worker};
use super::relations::{Bench, DataSet, Effort, Estimator, Family, Nature, Relation, Summary};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::event::Watcher;
use crate::base::random::Key;
use crate::base::sorting::{Rank, Ranked};

/// A mutant's training may take this many times the slowest of the original's, and a little more.
const SLOWDOWN: f64 = 10.0;
const SPARE_SECONDS: f64 = 0.5;

pub(crate) struct SourceJob<'a> {
    pub source: &'a Path,
    /// The learner as the user named it.
    pub name: &'a str,
    pub estimator: &'a Estimator,
    pub family: Option<Family>,
    /// At least one.
    pub data_sets: &'a [DataSet],
    pub effort: &'a Effort,
    pub time_limit: Option<Duration>,
    pub most_mutants: Option<usize>,
}

/// The unchanged learner on one data set.
#[derive(PartialEq)]
struct UnchangedLearner {
    nature: Nature,
    predictions: Vec<usize>,
    accuracy: f64,
    kept: Vec<Relation>,
    necessary: Vec<Relation>,
}

/// Runs the mutants, a process for each thread. `tell` hears how many are done, and of how many.
pub(crate) fn mutate(
    job: &SourceJob<'_>,
    watcher: &Watcher,
    tell: &(dyn Fn(usize, usize) + Sync),
) -> Result<SourceAudit> {
    let mut worker = Worker::new(job.source, job.estimator, &[], job.time_limit, watcher);
    let Sites { tool, sites } = worker.sites()?;
    let (possible, sites) = (sites.len(), sample(sites, job)?);
    let originals = originals(job, &mut worker, Version::Traced)?;
    let seen = worker.seen()?;
    if !seen.is_imported {
        let message = format!("{} does not import `{}`", job.name, job.source.display());
        let help = "give `--source` the learner's own file, or one that it imports";
        return Err(Error::input(message).with_help(help));
    }
    worker.import(&seen.modules)?;
    if originals != self::originals(job, &mut worker, Version::Control)? {
        return Err(Error::model(format!(
            "{} gives other results each time, so every mutant would seem to differ",
            job.name
        ))
        .with_help("draw its random numbers from a parameter `random_state`"));
    }
    let usual = Duration::from_secs_f64(SLOWDOWN * worker.seen()?.slowest_seconds + SPARE_SECONDS);
    let time_limit = job.time_limit.unwrap_or(usual);
    drop(worker);

    let quiet = &Watcher { cancel: watcher.cancel.clone(), ..Watcher::default() };
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |_| {
        let mut worker =
            Worker::new(job.source, job.estimator, &seen.modules, Some(time_limit), quiet);
        let mut mutants = Vec::new();
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(site) = sites.get(place) else { return Ok(mutants) };
            let mut mutant = not_executed(site);
            if seen.lines.iter().any(|line| (site.statement.0..=site.statement.1).contains(line)) {
                let tried = try_out(&mut mutant, site, job, &originals, &mut worker);
                tried.inspect_err(|_| next.store(sites.len(), Ordering::Relaxed))?;
            }
            mutants.push((place, mutant));
            tell(done.fetch_add(1, Ordering::Relaxed) + 1, sites.len());
        }
    };
    let threads = 0..rayon::current_num_threads();
    let shares = threads.into_par_iter().map(work).collect::<Result<Vec<_>>>()?;
    let mutants = shares.into_iter().flatten().ranked_by_key(|(place, _)| *place);
    let mutants: Vec<_> = mutants.map(|(_, mutant)| mutant).collect();

    let sets = || job.data_sets.iter().zip(&originals);
    let kills = |&relation: &Relation| {
        let kept = sets().filter(|(_, original)| original.kept.contains(&relation));
        Kills {
            id: relation.id(),
            name: relation.name(),
            necessary: originals.iter().all(|original| original.necessary.contains(&relation)),
            kept_on: kept.map(|(data, _)| data.name.clone()).collect(),
            kills: mutants.iter().filter(|mutant| mutant.is_killed_by(relation)).count(),
        }
    };
    Ok(SourceAudit {
        format: 1,
        source: job.source.display().to_string(),
        learner: job.name.to_owned(),
        family: originals[0].nature.family,
        tool,
        seed: job.effort.seed,
        seeds: job.effort.seeds,
        trials: job.effort.trials,
        time_limit_seconds: time_limit.as_secs_f64(),
        possible,
        data_sets: sets().map(|(data, original)| Summary::of(data, original.accuracy)).collect(),
        relations: job.effort.relations.iter().map(kills).collect(),
        mutants,
    })
}

/// The sites to try, in the order of the file.
fn sample(mut sites: Vec<MutationSite>, job: &SourceJob<'_>) -> Result<Vec<MutationSite>> {
    if sites.is_empty() {
        return Err(Error::input(format!("`{}` has nothing to mutate", job.source.display()))
            .with_help("name the file that holds the learner's arithmetic"));
    }
    Key::seeded(job.effort.seed).text("mutants").stream().shuffle(&mut sites);
    sites.truncate(job.most_mutants.unwrap_or(usize::MAX));
    sites.rank_by_key(|it| (it.line, it.column, it.operator.clone(), it.occurrence));
    Ok(sites)
}

/// Runs the unchanged source on every data set and relation.
fn originals<'a>(
    job: &SourceJob<'_>,
    worker: &mut Worker<'a>,
    version: Version<'a>,
) -> Result<Vec<UnchangedLearner>> {
    worker.open(version)?;
    let original = |data: &DataSet| {
        let found = worker.load(data.is_text())?;
        let nature = Nature { family: job.family.or(found.family), ..found };
        let bench =
            Bench::new(worker, nature, data, job.effort).map_err(|error| match error.kind() {
                ErrorKind::Model => Error::model(format!("on {}, {error}", data.name)),
                _ => error,
            })?;
        let (mut kept, mut necessary) = (Vec::new(), Vec::new());
        for &relation in &job.effort.relations {
            kept.extend(bench.check(worker, relation, true)?.is_kept().then_some(relation));
            necessary.extend(bench.is_necessary(relation).then_some(relation));
        }
        let (predictions, accuracy) = (bench.predictions(), bench.accuracy());
        Ok(UnchangedLearner { nature, predictions, accuracy, kept, necessary })
    };
    job.data_sets.iter().map(original).collect()
}

fn not_executed(site: &MutationSite) -> SourceMutant {
    let MutationSite { line, column, operator, occurrence, .. } = site;
    SourceMutant {
        name: format!("{line}:{column} {operator} {occurrence}"),
        line: *line,
        operator: operator.clone(),
        before: site.before.clone(),
        after: None,
        outcome: Outcome::NotExecuted,
        data_sets: Vec::new(),
        killed_by: Vec::new(),
    }
}

fn try_out<'a>(
    mutant: &mut SourceMutant,
    site: &'a MutationSite,
    job: &SourceJob<'_>,
    originals: &[UnchangedLearner],
    worker: &mut Worker<'a>,
) -> Result<()> {
    mutant.after = Some(worker.open(Version::Mutant(site))?);
    let mut benches = Vec::new();
    for (data, original) in job.data_sets.iter().zip(originals) {
        mutant.data_sets.push(match Bench::new(worker, original.nature, data, job.effort) {
            Ok(bench) => {
                let is_same = bench.predictions() == original.predictions;
                let outcome = if is_same { Outcome::Same } else { Outcome::Different };
                let accuracy = Some(bench.accuracy());
                benches.push((bench, original));
                Effect { outcome, accuracy, error: None }
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                let error = Some(error.message().to_owned());
                Effect { outcome: Outcome::Crashed, accuracy: None, error }
            }
        });
    }
    let before: Vec<_> = originals.iter().map(|original| original.accuracy).collect();
    mutant.outcome = Outcome::of(&mutant.data_sets, &before);
    if !mutant.outcome.has_run() {
        return Ok(());
    }
    for &relation in &job.effort.relations {
        for (bench, _) in benches.iter().filter(|(_, original)| original.kept.contains(&relation)) {
            let check = bench.check(worker, relation, true)?;
            if check.is_broken() || check.error.is_some() {
                mutant.killed_by.push(relation.id());
                break;
            }
        }
    }
    Ok(())
}
