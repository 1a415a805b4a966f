//! Mutation testing of a suite: the model gets one fault at a time, and the suite must notice.
//!
//! The suite runs once on the original. Each mutant is then asked the same cases, and is killed if
//! a test gets significantly worse, case by case.

mod catalogue;
mod cover;
mod danger;
mod detectors;
mod findings;
mod looks;
mod mutant;
mod original;
mod pipeline;
mod trial;

use std::sync::Arc;

pub(crate) use self::findings::{Family, Fate, Matrix, Mutation, Outcome, Score, Witness};

use self::catalogue::{Change, Entry};
use self::detectors::Detector;
use self::findings::Cell;
use self::looks::Look;
use self::mutant::Mutant;
use self::original::Original;
use self::trial::{MutantTrial, Stop};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::model::Specimen;
use crate::pipeline::compare::ALPHA;
use crate::pipeline::results::{FORMAT, Results};
use crate::pipeline::run::{self, Options, Plan};
use crate::pipeline::suite::Suite;

/// The control is asked about this many inputs, and about the rest only if it differs on one.
const CONTROL_INPUTS: usize = 200;

/// What the caller chooses, beside the options of a run.
pub(crate) struct Request<'a> {
    /// Whether each mutant is asked every case.
    pub matrix: bool,
    /// Names, kinds or families of mutants. If there are none, all are made.
    pub only: &'a [String],
    /// The share of the mutants that is to be killed. Below it, none is given up for a survivor.
    pub min_score: Option<f64>,
    /// Hears of each fate, with how many are known and how many there will be.
    pub progress: &'a dyn Fn(&Fate, usize, usize),
}

/// Runs `suite` on its model, and then on each mutant of that.
pub(crate) fn mutate(suite: &Suite, options: &Options, request: &Request<'_>) -> Result<Mutation> {
    let task = suite.served.settings.task;
    if !task.has_labels() {
        let (name, task) = (&suite.name, task.name());
        return Err(Error::input(format!(
            "`mutate` needs a classifier, and `{name}` has `task: {task}`"
        ))
        .with_help("to test this suite, change the prompt or the model, and `run --baseline`"));
    }
    let (results, serving) = run::logged(suite, options)?;
    // What a second loading has to say has been said by the first.
    let quiet = Watcher { cancel: options.watcher.cancel.clone(), ..Watcher::default() };
    let hushed = Options { watcher: quiet.clone(), ..options.clone() };
    let settings = Plan::new(&suite.served, &suite.naming, &hushed)?.settings;
    let specimen = match options.model {
        Some(_) => None,
        None => Specimen::of(serving.info(), &settings, &quiet)?,
    };
    let reads_inputs = !settings.needs_listing();
    if !reads_inputs {
        options.watcher.notice(
            "a file of predictions cannot answer a changed input, so only its answers get faults",
        );
    }
    let original = Original::new(serving, &results, options.precision(), reads_inputs);
    let parts = detectors::of(&results, &original);
    if parts.is_empty() {
        return Err(nothing_judged(&results));
    }
    let subject = original.subject();
    let anatomy = specimen.as_ref().map(|specimen| specimen.anatomy);
    let entries = catalogue::of(&subject, anatomy, results.seed);
    let entries = catalogue::select(entries, request.only)?;
    let original = Arc::new(original.probed(&options.watcher)?);

    let mut lab = Lab {
        of_suite: looks::of_suite(&parts),
        of_accuracy: looks::of_accuracy(&parts),
        tells_danger: danger::can_be_told(&parts),
        kills: vec![0; parts.len()],
        matrix: request.matrix,
        watcher: quiet,
        original,
        specimen,
        parts,
    };
    let mut fates = Vec::new();
    for entry in &entries {
        let fate = lab.fate(entry, true)?;
        (request.progress)(&fate, fates.len() + 1, entries.len());
        check_control(&fate)?;
        fates.push(fate);
    }
    let share = Score::of(&fates, |fate| fate.outcome == Outcome::Killed).share;
    if share < request.min_score {
        let given_up = |fate: &Fate| fate.outcome == Outcome::Survived && !fate.exhaustive;
        for (entry, fate) in entries.iter().zip(&mut fates).filter(|(_, fate)| given_up(fate)) {
            *fate = lab.fate(entry, false)?;
        }
    }
    Ok(lab.findings(&results, fates))
}

/// Fails if the unchanged model gives other labels or verdicts than it gave, as a mutant would.
fn check_control(fate: &Fate) -> Result<()> {
    let has_other_label =
        fate.witness.as_ref().is_some_and(|it| it.original.label != it.mutant.label);
    let differs = has_other_label || matches!(fate.outcome, Outcome::Killed | Outcome::Crashed);
    if fate.family != Family::Control || !differs {
        return Ok(());
    }
    let cause = fate.error.as_ref().map_or(String::new(), |cause| format!(": {cause}"));
    Err(Error::model(format!(
        "the unchanged model did not repeat its own answers, so no mutant can be told from it{cause}"
    ))
    .with_help("turn off its sampling or dropout; if it has changed since its answers were cached, pass `--no-cache`"))
}

fn nothing_judged(results: &Results) -> Error {
    match results.errors().first() {
        Some((cause, _)) => Error::model(format!(
            "the model itself gave no valid answer to compare a mutant's with, because {cause}"
        )),
        None => Error::input("the suite judges no case on this model, so it can kill no mutant")
            .with_help("`checklist run` says why its cases are filtered"),
    }
}

/// What all the mutants of one model share.
struct Lab<'a> {
    original: Arc<Original>,
    specimen: Option<Specimen>,
    parts: Vec<Detector<'a>>,
    of_suite: Vec<Look>,
    of_accuracy: Vec<Look>,
    tells_danger: bool,
    /// How many mutants each part has killed so far. Those that have are tried first.
    kills: Vec<usize>,
    matrix: bool,
    watcher: Watcher,
}

impl Lab<'_> {
    fn fate(&mut self, entry: &Entry, is_hasty: bool) -> Result<Fate> {
        let mutant = Mutant::new(&self.original, self.specimen.as_ref(), entry, &self.watcher)?;
        let mutant = Arc::new(mutant);
        let (name, family) = (entry.name.clone(), entry.family());
        let blank = Fate { name, family, exhaustive: true, ..Fate::default() };
        let fate = match self.try_on(&mutant, &entry.change, blank.clone(), is_hasty) {
            Ok(fate) => fate,
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Crashed(cause)) => {
                // A server that has gone away would crash every mutant from here on.
                self.original.check_alive(&self.watcher.cancel)?;
                Fate { outcome: Outcome::Crashed, error: Some(cause.to_string()), ..blank }
            }
        };
        Ok(Fate { inputs: mutant.inputs_asked(), ..fate })
    }

    fn try_on(
        &mut self,
        mutant: &Arc<Mutant>,
        change: &Change,
        blank: Fate,
        is_hasty: bool,
    ) -> Result<Fate, Stop> {
        let (mut fate, cancel) = (blank, &self.watcher.cancel);
        if matches!(change, Change::Nothing) && !self.matrix {
            mutant.seek_a_difference(CONTROL_INPUTS, cancel)?;
            if mutant.witness().is_none() {
                return Ok(Fate { exhaustive: self.original.of_suite <= CONTROL_INPUTS, ..fate });
            }
        }
        let serving = self.original.serving.stand_in(mutant.clone());
        let mut trial =
            MutantTrial::new(&self.parts, &serving, &self.watcher, self.original.precision);
        // A fault of the engine is dear to ask, and moves every answer a little, so the cases
        // nearest to failing speak for the rest. One of the pipeline may strike any case alone.
        let may_give_up = is_hasty && matches!(change, Change::Engine(_));
        if self.matrix {
            trial.ask_whole(|_| true)?;
            let tests = (0..self.parts.len()).filter(|&part| self.parts[part].is_of_suite);
            fate.tests = tests.map(|part| self.cell(&trial, part)).collect();
        }
        if self.tells_danger {
            trial.ask_whole(Detector::is_accuracy)?;
            fate.wrecks = danger::find(&self.parts, |part, case| trial.passes(part, case));
            fate.dangerous = fate.wrecks.is_some();
        }
        let by_accuracy = trial.search(&self.of_accuracy, &self.kills, false)?;
        fate.killed_by_accuracy = by_accuracy.killer.is_some();
        let by_suite = trial.search(&self.of_suite, &self.kills, may_give_up)?;
        fate.exhaustive = by_suite.is_exhaustive;
        if let Some(part) = by_suite.killer {
            self.kills[part] += 1;
            let killed_by = Some(self.parts[part].name.clone());
            return Ok(Fate { outcome: Outcome::Killed, killed_by, ..fate });
        }
        mutant.seek_a_difference(usize::MAX, cancel)?;
        mutant.probe(cancel)?;
        fate.witness = mutant.witness();
        if fate.witness.is_some() {
            fate.outcome = Outcome::Survived;
            fate.nearest = trial.nearest(&self.of_suite);
        }
        Ok(fate)
    }

    fn cell(&self, trial: &MutantTrial<'_>, part: usize) -> Cell {
        let mut looks = self.of_suite.iter().filter(|look| look.part == part);
        let kills = looks.any(|look| look.is_met_by(trial.tally(look.part, look.cases)));
        Cell { kills, ..trial.cell(part) }
    }

    fn findings(&self, results: &Results, mutants: Vec<Fate>) -> Mutation {
        let tests = self.parts.iter().filter(|part| part.is_of_suite);
        let tests: Vec<_> = tests.map(|part| part.name.clone()).collect();
        let errors = results.errors().into_iter().map(|(cause, count)| (cause.to_owned(), count));
        Mutation {
            format: FORMAT,
            suite: results.suite.clone(),
            model: results.model.clone(),
            seed: results.seed,
            alpha: ALPHA,
            tests: tests.len(),
            fewest_failures: looks::fewest_failures(tests.len()),
            score: Score::of(&mutants, |fate| fate.outcome == Outcome::Killed),
            accuracy_alone: (!self.of_accuracy.is_empty())
                .then(|| Score::of(&mutants, |fate| fate.killed_by_accuracy)),
            dangerous: self.tells_danger.then(|| mutants.iter().filter(|it| it.dangerous).count()),
            matrix: self.matrix.then(|| Matrix::of(tests, &mutants)),
            errors: errors.collect(),
            mutants,
        }
    }
}
