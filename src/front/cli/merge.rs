//! `checklist merge`.

use std::path::PathBuf;

use super::baseline::BaselineFlags;
use super::outputs::Outputs;
use super::review::{self, ReviewFlags};
use super::{Outcome, console};
use crate::base::error::Result;
use crate::io::source::Place;
use crate::pipeline::{results, run};

/// Joins the shards of a run into the results of one run, checks its gates, and exits as it would
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist merge shard-1.json shard-2.json shard-3.json\n  checklist merge shards/*.json --json results.json --junit junit.xml\n  checklist merge shards/*.json --baseline main.json"
)]
pub(super) struct Merge {
    /// The files that `run --shard K/N --json FILE` wrote, one for each K, in any order
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Vouches that the shards had one model, though their answers do not show it
    #[arg(long)]
    same_model: bool,
    #[command(flatten)]
    against: BaselineFlags,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    review: ReviewFlags,
}

impl Merge {
    pub fn execute(self) -> Result<Outcome> {
        let paths = || self.results.iter().map(PathBuf::as_path);
        self.outputs.check(paths())?;
        self.outputs.check_beside(self.against.paths())?;
        let verdicts = self.review.prepare(self.outputs.destinations(), paths())?;
        let shards = paths().map(|path| {
            let (shard, name) = (results::load(path)?, Place::from_argument(path).to_string());
            run::for_merging(name, shard, self.same_model)
        });
        let mut results =
            results::merge(shards.collect::<Result<_>>()?, !self.against.baseline.is_empty())?;
        let mut baselines =
            self.against.load(&self.outputs, &results.suite.name, results.names())?;
        console::notices(&results.notices);
        review::apply(verdicts.as_ref(), &mut results)?;
        self.against.compare(&mut baselines, std::slice::from_mut(&mut results), verdicts.as_ref());
        let deliver = |outputs: &Outputs| self.review.deliver(outputs, &results);
        self.against.deliver(&self.outputs, &results, deliver)
    }
}
