//! `checklist mutate --source`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::JsonFlag;
use super::relations::{RelationFlags, USUAL_ROWS};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::front::report;
use crate::io::data::{self, Selection};
use crate::io::source::Place;
use crate::model::Settings;
use crate::pipeline::run::Options;
use crate::pipeline::suite::Replacements;
use crate::tools::audit::relations::{DataOptions, DataSet, Estimator};
use crate::tools::audit::source::{self, SourceJob};

const USUAL_CLOUDS: usize = 2;

#[derive(clap::Args)]
#[command(
    next_help_heading = "A learner's source, in place of SUITE",
    group = ArgGroup::new("of_source")
        .args(["learner", "clouds", "max_mutants", "family", "attributes", "seeds", "trials"])
        .multiple(true)
        .requires("source")
        .conflicts_with("suite")
)]
pub(super) struct SourceFlags {
    /// Mutates this Python file, and trains on each `--data [LABEL_COLUMN=]FILE`. `--parameter`
    /// goes to the estimator, `--only` picks relations, and `--timeout` limits one training
    #[arg(long, value_name = "FILE.py", requires = "learner", conflicts_with_all = ["suite", "model", "label_map", "max_length", "neutral", "include_seen", "exact", "no_cache", "cache_key", "resume"])]
    pub source: Option<PathBuf>,
    /// The estimator that runs that file: python:FILE.py:NAME or python:MODULE:NAME
    #[arg(long, value_name = "LEARNER")]
    learner: Option<String>,
    /// How many sets of Gaussian clouds are generated as well [default: 2; none beside texts]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(0..=1000))]
    clouds: Option<usize>,
    /// Tries only a random sample of the mutants
    #[arg(long, value_name = "N")]
    max_mutants: Option<NonZeroUsize>,
    #[command(flatten)]
    relations: RelationFlags,
}

impl SourceFlags {
    /// The flags for data, seeds and Python are those that `mutate` has for a suite.
    pub fn execute(
        &self,
        source: &Path,
        (suite, model, json): (&SuiteFlags, &ModelFlags, &JsonFlag),
    ) -> Result<Outcome> {
        let name = self.learner.as_deref().expect("`--source` requires it");
        let spec = name.strip_prefix("python:").ok_or_else(|| {
            Error::input(format!("`--source` needs a learner in Python, which `{name}` is not"))
                .with_help(format!("write `--learner python:{}:NAME`", source.display()))
        })?;
        let Options { only, samples, seed, adjust, .. } =
            suite.narrow(model.options(Watcher::default()));
        let mut settings = Settings::new(name);
        adjust.iter().try_for_each(|adjust| adjust(&mut settings))?;
        let options = settings.options;
        let estimator = Estimator::parse(spec, options.parameters, options.python)?;
        let effort = self.relations.effort(&only, seed.unwrap_or(0))?;
        Place::Disk(source.to_owned()).read()?;
        let Replacements { files, selection, .. } = suite.loading().replacements;
        let inputs = files.iter().map(|(_, path)| &**path).chain(estimator.file.as_deref());
        json.check(inputs.chain([source]))?;

        let reading = DataOptions {
            selection,
            attributes: self.relations.attributes.clone(),
            most_rows: samples.unwrap_or(USUAL_ROWS),
            needs_text: false,
            seed: effort.seed,
        };
        let job = SourceJob {
            source,
            name,
            estimator: &estimator,
            family: self.relations.family,
            data_sets: &self.data_sets(&files, &reading)?,
            effort: &effort,
            time_limit: options.timeout,
            most_mutants: self.max_mutants.map(NonZeroUsize::get),
        };
        let tell = |done, total| console::count("mutants", done, total);
        let findings = source::mutate(&job, &console::interruptible_watcher(), &tell)?;
        console::clear();
        json.write(&findings, || report::source_mutants(&findings))?;
        Ok(Outcome::Fine)
    }

    fn data_sets(
        &self,
        files: &[(Option<String>, PathBuf)],
        reading: &DataOptions,
    ) -> Result<Vec<DataSet>> {
        let mut sets = Vec::new();
        for (label, file) in files {
            let label = label.clone().map_or(reading.selection.label.clone(), |label| vec![label]);
            let selection = Selection { label, ..reading.selection.clone() };
            let table =
                data::read_table_as(&Place::from_argument(file).read()?, &selection.layout)?;
            let set = DataSet::read(table, &DataOptions { selection, ..reading.clone() })?;
            console::notices(&set.notices);
            sets.push(set);
        }
        let usual = if sets.iter().any(DataSet::is_text) { 0 } else { USUAL_CLOUDS };
        let clouds = 0..self.clouds.unwrap_or(usual);
        sets.extend(clouds.map(|number| DataSet::clouds(number, reading.seed)));
        match sets.len() {
            0 => Err(Error::input("there is no data set to train on")
                .with_help("pass `--data FILE`, or `--clouds 2`")),
            1 => {
                console::notice("with one data set, no mutant can be dangerous; add `--data FILE`");
                Ok(sets)
            }
            _ => Ok(sets),
        }
    }
}
