//! The labelled rows that are searched for slices, and the model's answers to them.

use indexmap::IndexMap;

use super::findings::Sliced;
use super::oracle::Oracle;
use super::slices::{self, Answered};
use crate::data::Row;
use crate::error::Result;
use crate::event::Watcher;
use crate::model::trained::Seen;
use crate::random::Key;
use crate::run::{Options, Serving};
use crate::suite::{Evaluation, Source, Suite, Test};
use crate::text::Input;

pub(super) struct Labelled<'a> {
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
) -> Vec<Labelled<'a>> {
    let evaluated = evaluations.iter().map(|evaluation| &*evaluation.source);
    let scored = evaluated.chain(tests.iter().filter_map(|test| test.scored_source()));
    let read = tests.iter().filter_map(|test| Some((&**test.source()?, false)));
    let mut sources = IndexMap::new();
    for (source, is_scored) in scored.map(|source| (source, true)).chain(read) {
        sources.entry(&source.name).or_insert_with(|| {
            let mut rows = slices::shuffled(source, &key.clone().text(&source.name));
            rows.retain(|(row, _)| !seen.holds(&source.rows, row));
            rows.truncate(options.samples.unwrap_or(usize::MAX));
            Labelled { source, rows, is_scored }
        });
    }
    sources.into_values().filter(|source| !source.rows.is_empty()).collect()
}

impl Labelled<'_> {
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
        let names = match serving.name_labels(suite, Some(source), watcher) {
            Err(error) if !self.is_scored => {
                watcher.notice(format!("`{}` is not sliced: {}", source.name, error.message()));
                return Ok(None);
            }
            names => names?,
        };
        oracle.ask(self.inputs(), limit)?;
        let answered = self.rows.iter().filter_map(|(row, input)| {
            let prediction = oracle.known(input)?.clone();
            let labels = row.labels.iter().map(|label| names[label.as_str()].clone());
            let (mut labels, lacking): (Vec<_>, Vec<_>) =
                labels.partition(|it| serving.binding.resolve(it).is_some());
            let is_answerable = !labels.is_empty();
            labels.extend(lacking.into_iter().filter(|_| !is_answerable));
            Some(Answered { row, input: input.clone(), labels, is_answerable, prediction })
        });
        Ok(Some(slices::find(source, &answered.collect::<Vec<_>>())))
    }
}
