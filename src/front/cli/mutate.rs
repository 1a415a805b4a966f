//! `checklist mutate`.

use std::path::PathBuf;

use super::flags::{ModelFlags, SuiteFlags};
use super::mutate_source::SourceFlags;
use super::outputs::JsonFlag;
use super::values::number;
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::front::report;
use crate::tools::audit::mutate::{Fate, Request, mutate};

/// Injects one fault at a time into the model, and counts those that the suite notices
#[derive(clap::Args)]
#[command(
    // `--source` takes its place, and then the default is never read.
    mut_arg("suite", |suite| suite.required(false).required_unless_present("source").default_value("-").hide_default_value(true)),
    mut_arg("seed", |seed| seed.help("Draws other mutants and other cases than the suite's own seed does")),
    after_help = "Examples:\n  checklist mutate sentiment\n  checklist mutate suite.yaml --model ./my-model --min-score 0.9\n  checklist mutate suite.yaml --mutant truncation --matrix\n  checklist mutate --source knn.py --learner python:knn.py:Knn --data iris.csv"
)]
pub(super) struct Mutate {
    /// Asks every mutant every case, for tests × mutants and the fewest tests that kill as many
    #[arg(long, conflicts_with = "source")]
    matrix: bool,
    /// Keeps only this mutant, this kind (`dead head`), `pipeline` or `engine`; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "source")]
    mutant: Vec<String>,
    /// Exits with 1 if a smaller share of the mutants is killed, such as 0.9
    #[arg(long, value_name = "SHARE", value_parser = number(|it: &f64| (0.0..=1.0).contains(it), "write a number from 0 to 1, such as 0.9"), conflicts_with = "source")]
    min_score: Option<f64>,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    source: SourceFlags,
}

impl Mutate {
    pub fn execute(mut self) -> Result<Outcome> {
        if let Some(source) = &self.source.source {
            return self.source.execute(source, (&self.suite, &self.model, &self.json));
        }
        let options = self.suite.narrow(self.model.options(console::interruptible_watcher()));
        self.suite.follow_training(&self.model.model)?;
        let suite = crate::Suite::load_with(self.suite.path(), &self.suite.loading_for(&options)?)?;
        let files = suite.files.iter().map(PathBuf::as_path);
        self.json.check(self.suite.paths().chain(self.model.paths()).chain(files))?;
        let progress = |fate: &Fate, done: usize, total: usize| {
            let (name, outcome) = (crate::base::text::visible(&fate.name), fate.outcome.name());
            console::line(&format!("{done:>2} of {total}  {outcome:<8}  {name}"));
        };
        let request = Request {
            matrix: self.matrix,
            only: &self.mutant,
            min_score: self.min_score,
            progress: &progress,
        };
        let found = mutate(&suite, &options, &request)?;
        self.json.write(&found, || report::mutation(&found))?;
        if let Some((cause, _)) = found.errors.first() {
            let count = counted(found.errors.values().sum(), "case");
            console::error(&Error::model(format!(
                "the unchanged model gave no valid answer to {count}, the first because {cause}"
            )));
            return Ok(Outcome::SomeErrored);
        }
        match self.min_score {
            Some(least) if found.score.share.is_none_or(|share| share < least) => {
                console::notice(&format!("the score misses `--min-score {least}`"));
                Ok(Outcome::GateMissed)
            }
            _ => Ok(Outcome::Fine),
        }
    }
}
