//! `checklist relations`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::flags::RowFlags;
use super::outputs::JsonFlag;
use super::train::RecipeFlags;
use super::values::parameter;
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::front::report;
use crate::io::training::Arch;
use crate::model::seconds;
use crate::tools::audit::relations::{
    self, Builtin, DataOptions, DataSet, Effort, Estimator, Family, Learner, Nature, Python,
    Relation, RelationVerdict,
};
use crate::tools::train::Recipe;

/// The relations take some fifty trainings, so a large file is sampled.
pub(super) const USUAL_ROWS: usize = 1000;

/// Trains a learner again on changed data, and checks that its predictions hold where they must
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist relations reviews.csv --learner linear\n  checklist relations iris.csv --learner python:sklearn.neighbors:KNeighborsClassifier --parameter n_neighbors=1\n  checklist relations heart.csv --label disease --learner python:mine.py:Bayes --family gaussian-bayes"
)]
pub(super) struct Relations {
    /// A table of texts, or of numbers and categories; `-` is standard input
    file: PathBuf,
    /// linear, lstm, transformer, python:FILE.py:NAME or python:MODULE:NAME
    #[arg(long, value_name = "LEARNER", alias = "arch")]
    learner: String,
    /// Keeps only this relation, by its number or name; may be repeated
    #[arg(long, value_name = "RELATION")]
    only: Vec<String>,
    /// The most rows that are used [default: 1000]
    #[arg(long, value_name = "N")]
    samples: Option<NonZeroUsize>,
    /// Seeds the split, the changes and the learner
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    relations: RelationFlags,
    #[command(flatten)]
    rows: RowFlags,
    /// Gives the estimator a parameter, as JSON or a text, such as n_neighbors=1; may be repeated
    #[arg(long, value_name = "NAME=VALUE", alias = "param", value_parser = parameter, help_heading = "Python")]
    parameter: Vec<(String, Value)>,
    /// The interpreter [default: $CHECKLIST_PYTHON, else python3]
    #[arg(long, value_name = "PROGRAM", help_heading = "Python")]
    python: Option<PathBuf>,
    /// The longest wait for one training [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Python")]
    timeout: Option<Duration>,
    #[command(flatten)]
    recipe: RecipeFlags,
}

/// The flags that `mutate --source` shares.
#[derive(clap::Args)]
#[command(next_help_heading = "Relations")]
pub(super) struct RelationFlags {
    /// What kind of learner it is, which decides the necessary relations [default: known for scikit-learn's]
    #[arg(long, value_name = "FAMILY")]
    pub family: Option<Family>,
    /// The columns to learn from, in a table of numbers and categories [default: all that fit]
    #[arg(long, value_name = "COL", value_delimiter = ',', conflicts_with = "text")]
    pub attributes: Vec<String>,
    /// With how many seeds noise is measured and a violation confirmed [default: 5]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(2..=100))]
    seeds: Option<usize>,
    /// The most changed data sets for each relation [default: 3]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=10_000))]
    trials: Option<usize>,
}

impl RelationFlags {
    pub fn effort(&self, only: &[String], seed: u64) -> Result<Effort> {
        let (seeds, trials) = (self.seeds.unwrap_or(5), self.trials.unwrap_or(3));
        let only: Vec<_> = only.iter().flat_map(|it| it.split(',')).map(str::to_owned).collect();
        Ok(Effort { relations: Relation::chosen(&only)?, seeds, trials, seed })
    }
}

enum Chosen {
    Builtin(Recipe),
    Python(Estimator),
}

impl Relations {
    pub fn execute(self) -> Result<Outcome> {
        let (chosen, effort) = (self.chosen()?, self.relations.effort(&self.only, self.seed)?);
        let code = if let Chosen::Python(it) = &chosen { it.file.as_deref() } else { None };
        self.json.check(code.into_iter().chain([&*self.file]))?;
        let reading = DataOptions {
            selection: self.rows.selection(),
            attributes: self.relations.attributes.clone(),
            most_rows: self.samples.map_or(USUAL_ROWS, NonZeroUsize::get),
            needs_text: matches!(chosen, Chosen::Builtin(_)),
            seed: self.seed,
        };
        let table = self.rows.read(&self.file)?;
        let data = DataSet::read(table, &reading)?;
        console::notices(&data.notices);

        let watcher = console::interruptible_watcher();
        let (found, mut learner): (_, Box<dyn Learner>) = match &chosen {
            Chosen::Builtin(recipe) => {
                let learner = Builtin { recipe, watcher: &watcher };
                (learner.nature(), Box::new(learner))
            }
            Chosen::Python(estimator) => {
                let mut learner = Python::new(estimator, self.timeout, &watcher);
                (learner.load(data.is_text())?, Box::new(learner))
            }
        };
        let nature = Nature { family: self.relations.family.or(found.family), ..found };
        let tell = |done, total| console::count("relations", done, total);
        let findings =
            relations::audit(&self.learner, &mut *learner, nature, &data, &effort, &tell)?;
        console::clear();
        self.json.write(&findings, || report::relations(&findings))?;
        if findings.relations.iter().all(|relation| !relation.necessary) {
            let message = "no necessary relation was tried, so the learner could not fail";
            return Err(Error::input(message).with_help("check `--only` and `--family`"));
        }
        Ok(if !findings.necessary(RelationVerdict::Errored).is_empty() {
            Outcome::SomeErrored
        } else if !findings.necessary(RelationVerdict::Violated).is_empty()
            || findings.judged_nothing()
        {
            Outcome::GateMissed
        } else {
            Outcome::Fine
        })
    }

    /// Fails on a flag that the learner would ignore.
    fn chosen(&self) -> Result<Chosen> {
        if let Some(spec) = self.learner.strip_prefix("python:") {
            if self.recipe != RecipeFlags::default() {
                return Err(Error::input("the flags of `train` do not apply to `python:`")
                    .with_help("set the estimator's own with `--parameter NAME=VALUE`"));
            }
            let parameters = self.parameter.iter().cloned().collect();
            return Estimator::parse(spec, parameters, self.python.clone()).map(Chosen::Python);
        }
        let arch = Arch::from_str(&self.learner, true).map_err(|_| {
            let known = Arch::value_variants().iter().map(|arch| arch.name());
            let known = known.chain(["python:FILE.py:NAME", "python:MODULE:NAME"]);
            Error::unknown("learner", &self.learner, known)
        })?;
        if !self.parameter.is_empty() || self.timeout.is_some() {
            return Err(Error::input("`--parameter` and `--timeout` apply only to `python:`")
                .with_help("use the flags of `train`, such as `--epochs`"));
        }
        self.recipe.recipe(arch).map(Chosen::Builtin)
    }
}
