//! `train --augment`: more training rows from a suite, and the proof of what they did.

use std::sync::Arc;

use super::job::Augmenting;
use super::split::Partition;
use super::trial::Trained;
use crate::base::error::{Error, Result, some_quoted};
use crate::base::event::Watcher;
use crate::cases::template::Side;
use crate::io::data::{Row, Rows};
use crate::model::Join;
use crate::pipeline::compare::compare;
use crate::pipeline::results::{Augmentation, Comparison};
use crate::pipeline::run::{Options, run};
use crate::pipeline::suite::{Gate, GivenRows, Loading, Served, Suite, Test};
use crate::tools::augment::{Augmented, NewRow, augment};

/// The cases of a test over rows, unless it asks for more. A halving of 10% then shows beyond chance.
const CASES: usize = 1000;

pub(super) struct Prepared {
    pub rows: Vec<NewRow>,
    pub summary: Augmentation,
    /// The suite, with what was kept back, over the test rows.
    proof: Suite,
}

impl Augmenting {
    /// `tested` are the rows of `file` on which the two models will be compared.
    pub(super) fn prepare(
        &self,
        file: &Rows,
        parts: &Partition<'_>,
        tested: &[&Row],
        seed: u64,
        watcher: &Watcher,
    ) -> Result<Prepared> {
        if tested.is_empty() {
            let message =
                format!("{} has no test rows, on which to see what `--augment` does", file.name);
            return Err(Error::input(message).with_help("split the rows in another way"));
        }
        let load = |side, rows, training| {
            let mut loading = Loading { side: Some(side), ..self.loading.clone() };
            loading.replacements.rows = Some(GivenRows { rows: file.with_rows(rows), training });
            Suite::load_with(&self.suite, &loading)
        };
        let suite = load(Side::training(self.kept_back), &parts.train, None)?;
        suite.notices.iter().for_each(|notice| watcher.notice(notice));
        let (tests, others): (Vec<_>, Vec<_>) = suite.tests.iter().partition(|it| is_ours(it));
        if !others.is_empty() {
            let names = some_quoted(others.iter().map(|test| &test.name));
            watcher
                .notice(format!("left out, as they read other rows than {}: {names}", file.name));
        }
        let Augmented { rows, unused } =
            augment(&suite, &tests, self.copies, Options::default().seed(seed).sampling(&suite))?;

        let mut proof =
            load(Side::kept_back(self.kept_back), tested, Some(file.with_rows(&parts.train)))?;
        // Of the suite, only the tests count: the model, its labels and its evaluation are the training's.
        (proof.served, proof.naming.map) = (Served::unnamed(Join::Space), Vec::new());
        proof.naming.labels.retain(|_| proof.naming.neutral.is_some());
        proof.evaluations.clear();
        proof.notices.clear();
        proof.tests.retain(|test| test.proposed.is_none() && is_ours(test));
        let is_undivided = |test: &Test| !test.written.scope.side().is_some_and(Side::has_divided);
        let is_learnt =
            |it: &mut Test| is_undivided(it) && it.source().is_none() && !unused.contains(&it.name);
        let trained_on = proof.tests.extract_if(.., is_learnt).map(|test| test.name).collect();
        for test in &mut proof.tests {
            test.gate = Gate::default();
            test.samples = test.source().map_or(test.samples, |_| test.samples.max(Some(CASES)));
        }
        let undivided = proof.tests.iter().filter(|test| is_undivided(test));
        let summary = Augmentation {
            suite: suite.name.clone(),
            rows: rows.len(),
            kept_back: self.kept_back,
            undivided: undivided.map(|test| test.name.clone()).collect(),
            unused,
            trained_on,
        };
        Ok(Prepared { rows, summary, proof })
    }
}

/// Whether `test` reads the rows of the training, if it reads any.
fn is_ours(test: &Test) -> bool {
    test.source().is_none_or(|source| source.held_out)
}

impl Prepared {
    /// Adds to the results of `trained` how it does on what was kept back.
    pub fn test(&self, trained: &mut Trained, name: &str, watcher: &Watcher) -> Result<()> {
        let model = Some(Arc::from(trained.fitted.open(name)?));
        let found =
            run(&self.proof, &Options { model, watcher: watcher.clone(), ..Options::default() })?;
        let results = &mut trained.results;
        (results.tests, results.capabilities, results.groups) =
            (found.tests, found.capabilities, found.groups);
        (results.model.spec, results.model.neutral) = (name.to_owned(), found.model.neutral);
        Ok(())
    }
}

/// How the model with the new rows differs from the one `before`. A training is no gate, so only a
/// regression fails it.
pub(super) fn comparison(before: &Trained, after: &Trained) -> Option<Comparison> {
    let comparison = compare(&[&before.results], &after.results, true)?;
    Some(Comparison { inconclusive: None, ..comparison })
}
