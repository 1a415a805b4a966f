//! `checklist compare`.

use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::review::{self, ReviewedFlag};
use super::{Console, Outcome};
use crate::compare::{check_related, compare};
use crate::error::{Error, Result};
use crate::text::counted;
use crate::{report, results};

/// Pairs the cases of two saved runs, and exits with 1 if the second regressed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist compare main.json branch.json\n  checklist compare main.json branch.json --examples 10"
)]
pub(super) struct Compare {
    /// The earlier run, as `--json` wrote it
    baseline: PathBuf,
    /// The run to judge
    results: PathBuf,
    /// Accepts gated tests that cannot be paired, such as added, removed or edited ones
    #[arg(long)]
    allow_unpaired: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    reviewed: ReviewedFlag,
}

impl Compare {
    pub fn execute(self, console: &Console) -> Result<Outcome> {
        let paths = [&*self.baseline, &*self.results];
        if paths == [Path::new("-"); 2] {
            return Err(Error::input("both runs are read from standard input")
                .with_help("give one of them as a file"));
        }
        self.outputs.check(paths)?;
        let verdicts = self.reviewed.read(self.outputs.destinations(), console)?;
        let (mut baseline, mut results) = (results::load(paths[0])?, results::load(paths[1])?);
        results.comparison = None;
        verdicts.iter().for_each(|verdicts| _ = verdicts.apply(&mut baseline));
        review::apply(verdicts.as_ref(), &mut results, console)?;
        if !self.allow_unpaired {
            check_related(&baseline, &results.suite.name, results.names())?;
        }
        let comparison = compare(&baseline, &results, self.allow_unpaired);
        results.comparison = Some(comparison.clone());
        let shown = |examples| report::comparison(&results, &comparison, examples);
        self.outputs.save(&results, console).and(self.outputs.show_as(&results, shown))?;

        // What the runs share was for `run` to exit on. Here only a change counts.
        let mut missed = results.gates.iter().filter(|gate| gate.fails());
        if let errored @ 1.. = comparison.newly_errored() {
            let cases = counted(errored, "case");
            console.error(&Error::model(format!("{cases} newly got no valid answer")));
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
