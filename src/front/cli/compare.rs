//! `checklist compare`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::baseline::BaselineFlags;
use super::outputs::Outputs;
use super::review::{self, ReviewedFlag};
use super::{Outcome, console, several};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::front::report;
use crate::pipeline::compare::SideBySide;
use crate::pipeline::results::{self, Results};

/// Pairs the cases of saved runs, and exits with 1 if the last regressed
#[derive(clap::Args)]
#[command(
    mut_arg("allow_unpaired", |flag| flag.requires(clap::builder::Resettable::Reset)),
    after_help = "Examples:\n  checklist compare main.json branch.json\n  checklist compare seed-1.json seed-2.json seed-3.json branch.json"
)]
pub(super) struct Compare {
    /// Files that `--json` wrote: one or more baselines, and then the run to judge. A file
    /// may hold several models
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    against: BaselineFlags,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    reviewed: ReviewedFlag,
}

impl Compare {
    pub fn execute(mut self) -> Result<Outcome> {
        let last = self.runs.pop().expect("a run is required");
        self.against.baseline.splice(..0, self.runs);
        let paths = || self.against.paths().chain([&*last]);
        if paths().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Error::input("two runs are read from standard input")
                .with_help("give one of them as a file"));
        }
        self.outputs.check(paths())?;
        let verdicts = self.reviewed.read(self.outputs.destinations())?;
        let mut runs = results::load_runs(&last)?.finished(&last)?;
        let mut baselines =
            self.against.load(&self.outputs, &runs[0].suite.name, runs[0].names())?;
        if baselines.is_empty() {
            // The runs of the one file stand for as many files.
            baselines.extend(runs.drain(..runs.len() - 1).map(|run| vec![run]));
        }
        if baselines.is_empty() {
            return Err(Error::input("there is no baseline to compare with")
                .with_help("name the earlier run first: `checklist compare OLD.json NEW.json`"));
        }
        for run in &mut runs {
            run.comparison = None;
            review::apply(verdicts.as_ref(), run)?;
        }
        self.against.compare(&mut baselines, &mut runs, verdicts.as_ref());
        let outputs = &self.outputs;
        if let [run] = &runs[..] {
            let shown = |examples| report::comparison(run, examples);
            return outputs.save(run).and(outputs.show_as(run, shown)).map(|()| outcome(run));
        }
        several::check(outputs, runs.len(), paths().chain(self.reviewed.path()))?;
        let models = &SideBySide::new(runs, false);
        let shown =
            || models.runs.iter().map(|run| report::comparison(run, outputs.examples)).join("\n");
        several::save(models, outputs).and(several::show(models, outputs, shown))?;
        Ok(models.runs.iter().map(outcome).fold(Outcome::Fine, Ord::max))
    }
}

/// What the runs share was for `run` to exit on. Here only a change counts.
fn outcome(results: &Results) -> Outcome {
    let comparison = results.comparison.as_ref().expect("there is a baseline");
    let mut missed = results.gates.iter().filter(|gate| gate.fails());
    if let errored @ 1.. = comparison.newly_errored() {
        let cases = counted(errored, "case");
        console::error(&Error::model(format!("{cases} newly got no valid answer")));
        Outcome::SomeErrored
    } else if comparison.fails()
        || missed.any(|gate| !comparison.missed_in_both.contains(&gate.title()))
    {
        Outcome::GateMissed
    } else {
        Outcome::Fine
    }
}
