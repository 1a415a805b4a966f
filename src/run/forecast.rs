//! What a run would ask of its model, found without asking it anything.

use std::collections::HashSet;

use serde::Serialize;

use super::{Options, Plan, writing};
use crate::case::Case;
use crate::error::Result;
use crate::expand;
use crate::suite::Suite;

#[derive(Debug, Serialize)]
pub(crate) struct Forecast {
    pub model: String,
    /// If none has to be tried again.
    pub calls: usize,
    pub cases: usize,
    /// The distinct ones.
    pub inputs: usize,
    /// One for each input and repeat.
    pub answers: usize,
    /// Absent for a classifier, whose cache cannot be read until it has told its labels.
    pub cached: Option<usize>,
}

pub(crate) fn forecast(suite: &Suite, options: &Options) -> Result<Forecast> {
    let (tests, evaluations) = suite.select(&options.only)?;
    let plan = Plan::new(&suite.served, &suite.naming, options)?;
    let seen = super::seen::of_run(&plan, &tests, &evaluations, options)?;
    let sampling = options.sampling(suite);
    let is_held = |id| options.shard.is_none_or(|shard| shard.holds(id));
    let mut cases: Vec<(Case, usize)> = Vec::new();
    for test in tests {
        let own = expand::unseen_cases(test, sampling, &seen)?.filter(|case| is_held(case.id));
        cases.extend(own.map(|case| (case, writing::repeats(test, options))));
    }
    let rows =
        evaluations.iter().map(|evaluation| expand::unseen_rows(evaluation, sampling, &seen));
    let rows = rows.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    let rows: Vec<_> = rows.filter(|row| is_held(row.id)).collect();
    let of_cases = cases.iter().flat_map(|(case, _)| case.inputs());
    let inputs: HashSet<_> = of_cases.chain(rows.iter().flat_map(|row| row.inputs())).collect();

    let (answers, cached) = if plan.settings.task.is_classification() {
        (inputs.len(), None)
    } else {
        let requests =
            writing::requests(cases.iter().map(|(case, repeats)| (case, *repeats)), |_| 0);
        (requests.len(), Some(plan.cached(&requests, &options.watcher)?))
    };
    Ok(Forecast {
        model: plan.settings.shown_spec(),
        calls: if plan.settings.needs_listing() { 0 } else { answers - cached.unwrap_or(0) },
        cases: cases.len(),
        inputs: inputs.len(),
        answers,
        cached,
    })
}
