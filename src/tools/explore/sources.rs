//! The labelled rows that are searched for slices, and the model's answers to them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::findings::Sliced;
use super::oracle::Oracle;
use super::slices::{self, Answered};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::neutral::narrowed;
use crate::io::data::Row;
use crate::model::trained::Seen;
use crate::pipeline::run::{Options, Serving};
use crate::pipeline::suite::{Evaluation, Source, Suite, Test};

pub(super) struct LabelledSource<'a> {
    pub source: &'a Source,
    /// In a seeded order.
    rows: Vec<(&'a Row, Input)>,
    /// Whether the suite holds the model to these labels. If not, they may be of something else.
    is_scored: bool,
}

/// Each source with labels that `tests` or `evaluations` read.
pub(super) fn labelled<'a>(
    tests: &[&'a Test],
    evaluations: &[&'a Evaluation],
    seen: &Seen,
    options: &Options,
    key: &Key,
) -> Vec<LabelledSource<'a>> {
    let evaluated = evaluations.iter().map(|evaluation| &*evaluation.source);
    let scored = evaluated.chain(tests.iter().filter_map(|test| test.scored_source()));
    let read = tests.iter().filter_map(|test| Some((&**test.source()?, false)));
    let mut sources = IndexMap::new();
    for (source, is_scored) in scored.map(|source| (source, true)).chain(read) {
        sources.entry(&source.name).or_insert_with(|| {
            let mut rows = slices::shuffled(source, &key.clone().text(&source.name));
            rows.retain(|(row, _)| !seen.holds(&source.rows, row));
            rows.truncate(options.samples.unwrap_or(usize::MAX));
            LabelledSource { source, rows, is_scored }
        });
    }
    sources.into_values().filter(|source| !source.rows.is_empty()).collect()
}

impl LabelledSource<'_> {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.rows.iter().map(|(_, input)| input)
    }

    /// Asks rows until [`Oracle::spent`] reaches `limit`, and searches them.
    pub fn search(
        &self,
        suite: &Suite,
        serving: &Serving,
        oracle: &mut Oracle<'_>,
        limit: usize,
        watcher: &Watcher,
    ) -> Result<Option<Sliced>> {
        let source = self.source;
        let unsliced = |error: Error| {
            if self.is_scored {
                return Err(error);
            }
            watcher.notice(format!("`{}` is not sliced: {}", source.name, error.message()));
            Ok(None)
        };
        let named = match serving.name_labels(suite, Some(source), watcher) {
            Ok(named) => named,
            Err(error) => return unsliced(error),
        };
        oracle.ask(self.inputs(), limit)?;
        let answered = self.rows.iter().filter_map(|(row, input)| {
            let all = oracle.known(input)?;
            let prediction = narrowed(all, &named.scored).map_or_else(|| all.clone(), Arc::new);
            let labels = row.labels.iter().filter_map(|it| named.names.get(it.as_str()).cloned());
            let (mut labels, lacking): (Vec<_>, Vec<_>) =
                labels.partition(|it| serving.binding.resolve(it).is_some());
            let is_answerable = !labels.is_empty();
            labels.extend(lacking.into_iter().filter(|_| !is_answerable));
            Some(Answered { row, input: input.clone(), labels, is_answerable, prediction })
        });
        let answered: Vec<_> = answered.collect();
        let pairs = answered
            .iter()
            .filter_map(|row| Some((&**row.labels.first()?, &*row.prediction.label)));
        match named.numbered.map(|it| it.check(&Vec::from_iter(pairs), serving.binding.labels())) {
            Some(Err(error)) => unsliced(error),
            _ => Ok(Some(slices::find(source, &answered))),
        }
    }
}
