//! `checklist compare`.

use std::path::{Path, PathBuf};

use super::baseline::BaselineFlags;
use super::outputs::Outputs;
use super::review::{self, ReviewedFlag};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::front::report;
use crate::pipeline::results;

/// Pairs the cases of saved runs, and exits with 1 if the last regressed
#[derive(clap::Args)]
#[command(
    mut_arg("allow_unpaired", |flag| flag.requires(clap::builder::Resettable::Reset)),
    after_help = "Examples:\n  checklist compare main.json branch.json\n  checklist compare seed-1.json seed-2.json seed-3.json branch.json"
)]
pub(super) struct Compare {
    /// Files that `--json` wrote: one or more baselines, and then the run to judge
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
        if self.against.baseline.is_empty() {
            return Err(Error::input("there is no baseline to compare with")
                .with_help("name the earlier run first: `checklist compare OLD.json NEW.json`"));
        } else if paths().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Error::input("two runs are read from standard input")
                .with_help("give one of them as a file"));
        }
        self.outputs.check(paths())?;
        let verdicts = self.reviewed.read(self.outputs.destinations())?;
        let mut results = results::load(&last)?;
        let baselines = self.against.load(&results.suite.name, results.names())?;
        results.comparison = None;
        review::apply(verdicts.as_ref(), &mut results)?;
        self.against.compare(baselines, &mut results, verdicts.as_ref());
        let comparison = results.comparison.as_ref().expect("there is a baseline");
        let shown = |examples| report::comparison(&results, comparison, examples);
        self.outputs.save(&results).and(self.outputs.show_as(&results, shown))?;

        // What the runs share was for `run` to exit on. Here only a change counts.
        let mut missed = results.gates.iter().filter(|gate| gate.fails());
        if let errored @ 1.. = comparison.newly_errored() {
            let cases = counted(errored, "case");
            console::error(&Error::model(format!("{cases} newly got no valid answer")));
            Ok(Outcome::SomeErrored)
        } else if comparison.fails()
            || missed.any(|gate| !comparison.missed_in_both.contains(&gate.title()))
        {
            Ok(Outcome::GateMissed)
        } else {
            Ok(Outcome::Fine)
        }
    }
}
