//! `checklist run`.

use std::path::PathBuf;

use super::baseline::BaselineFlags;
use super::calls::CallFlags;
use super::coverage::CriteriaFlags;
use super::flags::{self, ModelFlags, SuiteFlags};
use super::outputs::Outputs;
use super::review::{self, ReviewFlags};
use super::values::margin;
use super::{Outcome, console, several, watch};
use crate::base::error::{Error, Result};
use crate::base::metrics::Margin;
use crate::cases::shard::Shard;
use crate::pipeline::results::Results;
use crate::pipeline::run::{Options, run};
use crate::pipeline::suite::Suite;

/// Runs a suite on a model, and reports failure rates by capability
#[derive(clap::Args)]
#[command(
    mut_arg("model", flags::repeatable),
    after_help = "Examples:\n  checklist run sentiment\n  checklist run suite.yaml --model hf:OWNER/NAME --json results.json\n  checklist run sentiment --data reviews=mine.csv --label verdict\n  checklist run suite.yaml --baseline results.json"
)]
pub(super) struct Run {
    /// Draws each test's cases in rounds, until more of them would move its rate by at most this
    #[arg(long, value_name = "WIDTH", value_parser = margin, conflicts_with = "shard")]
    margin: Option<Margin>,
    /// Runs only part K of N, counted from 1; `checklist merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Runs again whenever the suite, or a file that it reads, is saved
    #[arg(long)]
    watch: bool,
    /// Also measures what the tests reach of the model's neurons, in a second pass
    #[arg(long, conflicts_with_all = ["shard", "baseline_model"], help_heading = "Coverage")]
    coverage: bool,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    calls: CallFlags,
    #[command(flatten)]
    against: BaselineFlags,
    /// Runs this model on the same cases first, and compares with it
    #[arg(long, value_name = "SPEC", group = "any_baseline", help_heading = "Comparison")]
    baseline_model: Option<String>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    review: ReviewFlags,
    #[command(flatten)]
    criteria: CriteriaFlags,
}

impl Run {
    pub fn execute(mut self) -> Result<Outcome> {
        let watcher = console::interruptible_watcher();
        self.check()?;
        // Alone, a baseline model's training would choose the rows of the suite's own model.
        let baseline = self.baseline_model.iter().filter(|_| !self.model.model.is_empty());
        let specs: Vec<_> = self.model.model.iter().chain(baseline).cloned().collect();
        self.suite.follow_training(&specs)?;
        let options = Options {
            margin: self.margin,
            shard: self.shard,
            coverage: self.coverage.then(|| self.criteria.criteria()),
            keeps_partial: !self.watch,
            ..self.calls.apply(self.suite.narrow(self.model.options(watcher)))
        };
        let once = |suite: &Suite, options| self.once(suite, options);
        if self.watch {
            let specs: Vec<_> = self.model.model.iter().chain(&self.baseline_model).collect();
            return watch::watch(&self.suite, &specs, options, once);
        }
        once(&Suite::load_with(self.suite.path(), &self.suite.loading_for(&options)?)?, options)
    }

    fn once(&self, suite: &Suite, options: Options) -> Result<Outcome> {
        self.outputs.check(suite.files.iter().map(PathBuf::as_path))?;
        if self.calls.dry_run {
            let own =
                self.model.model.iter().map(Some).chain(options.spec.is_none().then_some(None));
            let specs: Vec<_> = self.baseline_model.iter().map(Some).chain(own).collect();
            return self.calls.forecast(suite, &options, &specs, &self.outputs);
        }
        let inputs = suite.files.iter().map(PathBuf::as_path).chain(self.suite.paths());
        let verdicts = self.review.prepare(self.outputs.destinations(), inputs)?;
        let apply = |results: &mut Results| review::apply(verdicts.as_ref(), results);
        if self.model.model.len() > 1 {
            let specs: Vec<_> = self.model.model.iter().map(Some).collect();
            let mut runs = several::run_each(suite, &options, &specs)?;
            runs.iter_mut().try_for_each(apply)?;
            return self
                .review
                .deliver_all(&self.outputs, &several::side_by_side(runs, specs.len()));
        }
        let (mut baselines, mut results) = match &self.baseline_model {
            Some(spec) => {
                let specs = [Some(spec), options.spec.as_ref()];
                let mut runs = several::run_each(suite, &options, &specs)?;
                // With only the baseline's run, there is nothing to show of the model.
                let results = runs.split_off(1).pop().ok_or_else(Error::interrupted)?;
                (vec![runs], results)
            }
            None => (self.saved_baselines(suite, &options)?, run(suite, &options)?),
        };
        apply(&mut results)?;
        if !results.partial {
            let ran = baselines.iter().flatten().filter(|_| self.baseline_model.is_some());
            let errors = (ran.flat_map(Results::errors))
                .map(|(cause, count)| (format!("of the baseline model: {cause}"), count))
                .collect();
            self.against.compare(
                &mut baselines,
                std::slice::from_mut(&mut results),
                verdicts.as_ref(),
            );
            if let Some(comparison) = &mut results.comparison {
                comparison.baseline.errors = errors;
            }
        }
        let deliver = |outputs: &Outputs| self.review.deliver(outputs, &results);
        self.against.deliver(&self.outputs, &results, deliver)
    }

    /// Refuses, before any work, flags that do not go together and files that cannot be written.
    fn check(&self) -> Result<()> {
        let (baseline, baseline_model) = (&self.against.baseline, &self.baseline_model);
        let inputs = self.suite.paths().chain(
            self.model.model.iter().chain(baseline_model).flat_map(|spec| flags::paths_in(spec)),
        );
        match self.model.model.len() {
            0 | 1 => {
                self.outputs.check(inputs)?;
                self.outputs.check_beside(self.against.paths())
            }
            _ if !baseline.is_empty() || baseline_model.is_some() => {
                Err(Error::input("a baseline is compared with one `--model`, not with several")
                    .with_help("run each model against the baseline on its own"))
            }
            models => {
                self.review.check_several().and(several::check(&self.outputs, models, inputs))
            }
        }
    }

    fn saved_baselines(&self, suite: &Suite, options: &Options) -> Result<Vec<Vec<Results>>> {
        let tests = suite.tests.iter().map(|test| &test.name);
        let evaluations = suite.evaluations.iter().map(|evaluation| &evaluation.name);
        let baselines = self.against.load(&self.outputs, &suite.name, tests.chain(evaluations))?;
        if let Some(other) =
            baselines.iter().flatten().find(|it| it.seed != options.sampling(suite).seed)
        {
            options.watcher.notice(format!(
                "the baseline has another seed, so fewer cases will pair; pass `--seed {}`",
                other.seed
            ));
        }
        Ok(baselines)
    }
}
