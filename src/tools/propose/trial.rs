//! Proposals, run as a pack that the suite includes.

use std::rc::Rc;

use serde_json::json;

use super::Request;
use super::pack::{self, Proposal};
use super::seed::Seed;
use crate::base::error::{Error, Result};
use crate::base::text::json::flow;
use crate::io::yaml::{self, Node, Value};
use crate::pipeline::expand;
use crate::pipeline::results::Results;
use crate::pipeline::run::{Options, run};
use crate::pipeline::suite::{Loading, Suite, Survey, place_of};

/// What the pack is called while it is only in memory.
const NAME: &str = "proposals in progress.yaml";

/// Those of `proposals` that make cases, each with how many of them fail.
pub(super) fn judged(
    mut proposals: Vec<Proposal>,
    seeds: &[Seed],
    request: &Request<'_>,
    options: &Options,
) -> Result<Vec<Proposal>> {
    let (loading, pack) = with_pack(&proposals, seeds, request)?;
    let loaded = Suite::load_past_errors(request.path, &loading);
    let tests = pack.get("tests").map_or(&[][..], Node::items).iter().enumerate();
    let mut is_sound = tests.map(|(number, node)| {
        let makes_cases = |suite: &Suite| {
            let test = suite.tests.iter().find(|test| test.name == number.to_string());
            test.is_some_and(|test| expand::check_size(test, options.sampling(suite)).is_ok())
        };
        !loaded.errors.iter().filter_map(Error::location).any(|at| node.location.holds(at))
            && loaded.suite.as_ref().is_some_and(makes_cases)
    });
    proposals.retain(|_| is_sound.next() == Some(true));
    if proposals.is_empty() {
        return Ok(proposals);
    }
    let suite = Suite::load_with(request.path, &with_pack(&proposals, seeds, request)?.0)?;
    let results = run(&suite, &Options { only: Vec::new(), ..options.clone() })?;
    check_answered(&results)?;
    for (proposal, test) in proposals.iter_mut().zip(&results.tests) {
        (proposal.failed, proposal.judged) = (test.failures(), test.judged());
    }
    proposals.retain(|proposal| proposal.judged > 0);
    Ok(proposals)
}

pub(super) fn check_answered(results: &Results) -> Result<()> {
    results.errors().first().map_or(Ok(()), |(cause, _)| {
        Err(Error::model(format!("the tested model gave no valid answer: {cause}")))
    })
}

/// How to load the suite with a pack of `proposals`, a test for each, in place of its own tests.
fn with_pack(
    proposals: &[Proposal],
    seeds: &[Seed],
    request: &Request<'_>,
) -> Result<(Loading, Node)> {
    let test = |(number, own): (usize, &Proposal)| {
        pack::test(&number.to_string(), &[own], &seeds[own.seed], "a writer")
    };
    let tests: Vec<_> = proposals.iter().enumerate().map(test).collect();
    let name = place_of(request.path)?.sibling(NAME).to_string();
    let pack = yaml::parse(&name, flow(&json!({"tests": tests})))?;
    let root = request.loading.survey.documents.borrow()[0].clone();
    let dropped = ["tests", "include", "evaluate", "capabilities", "min_judged"];
    let kept = root
        .entries()?
        .iter()
        .filter(|(key, _)| !key.as_text().is_some_and(|it| dropped.contains(&it)));
    let include = ["include", NAME].map(|text| root.with(Value::Text(text.into()))).into();
    let root = root.with(Value::Map(kept.cloned().chain([include]).collect()));
    let survey =
        Survey { documents: Rc::new(vec![root, pack.clone()].into()), ..Survey::default() };
    Ok((Loading { survey, ..request.loading.clone() }, pack))
}
