//! What a run would ask of its model, found without asking it anything.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Serialize;

use super::repeats::Repeats;
use super::work::Work;
use super::{Options, ask, probes};
use crate::base::error::Result;
use crate::model::{Precision, Request};
use crate::pipeline::suite::Suite;

#[derive(Debug, Serialize)]
pub(crate) struct Forecast {
    pub model: String,
    /// If none has to be tried again, no relation fails and no answer varies.
    pub calls: usize,
    /// If every case with a relation is asked as often as any can be.
    pub most_calls: usize,
    pub cases: usize,
    /// The distinct ones.
    pub inputs: usize,
    /// One for each input and repeat, and in a shard those that `merge` compares.
    pub answers: usize,
    /// Absent for a classifier, whose cache cannot be read until it has told its labels.
    pub cached: Option<usize>,
}

pub(crate) fn forecast(suite: &Suite, options: &Options) -> Result<Forecast> {
    let (work, plan) = Work::draw(suite, options)?;
    let (settings, inputs) = (&plan.settings, work.inputs().collect::<HashSet<_>>());
    let bounds = work.tests.iter().zip(&work.round).flat_map(|(test, cases)| {
        let repeats = Repeats::new(test.test, options, settings.may_vary(), settings.task);
        cases.iter().zip(repeats.bounds(cases))
    });
    let bounds: Vec<_> = bounds.collect();
    let count = |bound: usize| -> Result<_> {
        let of_cases = bounds
            .iter()
            .flat_map(|(case, repeats)| ask::requests(case, repeats[bound], Precision::Exact));
        let once = inputs.iter().map(|input| Request::new(input, Precision::Exact));
        let all = once.chain(of_cases).chain(probes::requests(&work.probes));
        let requests: Vec<_> = all.unique_by(|it| (it.input, it.repeat)).collect();
        Ok((requests.len(), plan.cached(&requests, &options.watcher)?))
    };
    let calls = |(answers, cached): (usize, Option<usize>)| match settings.needs_listing() {
        true => 0,
        false => answers - cached.unwrap_or(0),
    };
    let (answers, cached) = count(0)?;
    Ok(Forecast {
        model: settings.shown_spec(),
        calls: calls((answers, cached)),
        most_calls: calls(count(1)?),
        cases: work.round.iter().map(Vec::len).sum(),
        inputs: inputs.len(),
        answers,
        cached,
    })
}
