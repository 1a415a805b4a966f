//! `checklist report`.

use std::path::PathBuf;

use super::outputs::Outputs;
use super::{Console, Outcome};
use crate::error::Result;
use crate::results;

/// Draws saved results again, in any format, and exits as their run did
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist report results.json --examples 10\n  checklist report results.json --csv cases.csv"
)]
pub(super) struct Report {
    /// A file that `--json` wrote; `-` is standard input
    results: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
}

impl Report {
    pub fn execute(self, console: &Console) -> Result<Outcome> {
        self.outputs.check([&*self.results])?;
        self.outputs.deliver(&results::load(&self.results)?, console)
    }
}
