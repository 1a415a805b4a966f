//! `checklist run`.

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::Outputs;
use super::{Console, Outcome};
use crate::error::Result;
use crate::metrics::Margin;
use crate::run::{Options, run};
use crate::shard::Shard;

/// Runs a suite on a model, and reports failure rates by capability
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist run sentiment\n  checklist run suite.yaml --model hf:OWNER/NAME --json results.json\n  checklist run sentiment --data reviews=mine.csv --label verdict"
)]
pub(super) struct Run {
    /// Draws each test's cases in rounds, until its interval's half-width is this small
    #[arg(long, value_name = "WIDTH", value_parser = margin, conflicts_with = "shard")]
    margin: Option<Margin>,
    /// Runs only part K of N, counted from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: Outputs,
}

impl Run {
    pub fn execute(self, console: &Console) -> Result<Outcome> {
        let watcher = console.interruptible_watcher();
        self.outputs.check(self.suite.paths())?;
        let suite = self.suite.load()?;
        let options = Options {
            margin: self.margin,
            shard: self.shard,
            ..self.suite.narrow(self.model.options(watcher))
        };
        self.outputs.deliver(&run(&suite, &options)?, console)
    }
}

fn margin(text: &str) -> Result<Margin, &'static str> {
    let width = text.parse().ok().filter(|width| *width > 0.0 && *width <= 0.5);
    width.map(Margin).ok_or("give a number above 0 and at most 0.5, such as 0.03")
}
