//! A suite and a model that writes → new templates and lexicons, sought where the tested model fails.
//!
//! As in AdaTest (Ribeiro and Lundberg, ACL 2022), each round shows the writer what has failed so far.
//! What it writes takes the expectation of the test that it was shown, and only a person can confirm that.

mod pack;
mod prompts;
mod seed;
mod trial;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

pub(crate) use self::pack::Idea;
use self::pack::Proposal;
use self::seed::Seed;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::counted;
use crate::model::{Caching, LoadedModels, Settings, Writer};
use crate::pipeline::run::{Options, run};
use crate::pipeline::suite::{Loading, Suite, capability};

/// Each costs two questions a round.
const MOST_SEEDS: usize = 3;

pub(crate) struct Request<'a> {
    pub suite: &'a Suite,
    pub path: &'a Path,
    pub loading: &'a Loading,
    pub options: &'a Options,
    /// If absent, the one that fails most.
    pub capability: Option<&'a str>,
    pub rounds: usize,
}

#[derive(Serialize)]
pub(crate) struct Proposed {
    pub capability: String,
    pub writer: String,
    pub rounds: Vec<Round>,
    /// From the highest failure rate.
    pub proposals: Vec<Proposal>,
    /// The pack that holds them.
    #[serde(skip)]
    pub yaml: String,
}

#[derive(Serialize)]
pub(crate) struct Round {
    /// The templates and lexicons that were written, those that were new and made cases, and those
    /// that the model fails.
    pub written: usize,
    pub usable: usize,
    pub failing: usize,
}

pub(crate) fn propose(request: &Request<'_>) -> Result<Proposed> {
    let Request { suite, options, .. } = *request;
    let settings = suite.writer.clone().ok_or_else(|| {
        Error::input("no writer is named")
            .with_help("pass `--writer openai:MODEL@URL`, or put `writer` in the suite")
    })?;
    let writer = Writer::new(Settings { cache: Caching::Off, ..settings }, &options.watcher)?;
    let options = &keeping_the_model(options);
    let (capability, seeds) = seeds(request, options)?;
    let mut proposals: Vec<Proposal> = Vec::new();
    let mut rounds = Vec::new();
    'rounds: for round in 0..request.rounds {
        let (mut written, mut new) = (0, Vec::new());
        for (position, seed) in seeds.iter().enumerate() {
            options.watcher.notice(format!(
                "round {} of {}: writing for `{}`",
                round + 1,
                request.rounds,
                seed.name
            ));
            let own: Vec<_> = proposals.iter().filter(|it| it.seed == position).collect();
            let ideas = match prompts::ideas(&writer, seed, &own, round, &mut written) {
                // The earlier rounds may have taken many minutes.
                Err(error) if error.kind() == ErrorKind::Model && !proposals.is_empty() => {
                    options.watcher.notice(format!(
                        "the writer failed, so this round is left out: {}",
                        error.message()
                    ));
                    break 'rounds;
                }
                ideas => ideas?,
            };
            new.extend(
                ideas.into_iter().map(|idea: Idea| Proposal::new(position, &seed.name, idea)),
            );
        }
        let new = trial::judged(new, &seeds, request, options)?;
        let failing = new.iter().filter(|it| it.failed > 0).count();
        rounds.push(Round { written, usable: new.len(), failing });
        proposals.extend(new);
        pack::rank(&mut proposals);
    }
    if proposals.is_empty() {
        let written = counted(rounds.iter().map(|round| round.written).sum(), "line");
        return Err(Error::model(format!(
            "`{}` wrote {written}, and none makes a new test",
            writer.name()
        ))
        .with_help("use a larger model, or another capability"));
    }
    let yaml = pack::yaml(&proposals, &seeds, &capability, &writer.name());
    Ok(Proposed { capability, writer: writer.name(), rounds, proposals, yaml })
}

/// `options`, by which the tested model is loaded once, and says each thing once.
fn keeping_the_model(options: &Options) -> Options {
    let (loaded, earlier) = (LoadedModels::default(), options.adjust.clone());
    let adjust = move |settings: &mut Settings| {
        settings.loaded = Some(loaded.clone());
        earlier.iter().try_for_each(|adjust| adjust(settings))
    };
    Options {
        adjust: Some(Arc::new(adjust)),
        watcher: options.watcher.telling_once(),
        ..options.clone()
    }
}

/// The capability, and the tests of it that the writer is shown.
fn seeds(
    Request { suite, capability, .. }: &Request<'_>,
    options: &Options,
) -> Result<(String, Vec<Seed>)> {
    let is_asked = |own: &str| {
        let lineage = capability::lineage(own);
        capability
            .is_none_or(|it| lineage.iter().any(|own| capability::key(own) == capability::key(it)))
    };
    let mut tests = suite.select(&options.only)?.0;
    let is_new = !suite.tests.iter().any(|test| is_asked(&test.capability));
    tests.retain(|test| is_asked(&test.capability) && Seed::can_be(test));
    if let Some(name) = capability.filter(|_| is_new) {
        return Ok((name.to_owned(), Seed::of_labels(suite, name)?));
    } else if tests.is_empty() {
        return Err(Error::input("no test here has templates or cases for a writer to go on from")
            .with_help("name another `--capability`; for a new one, the writer is asked for texts of each label"));
    }
    let only = tests.iter().map(|test| test.name.clone()).collect();
    let results = run(suite, &Options { only, ..options.clone() })?;
    trial::check_answered(&results)?;
    let mut seeds: Vec<_> = tests
        .iter()
        .zip(&results.tests)
        .flat_map(|(test, result)| Seed::of_test(test, result))
        .collect();
    seed::rank(&mut seeds);
    let worst = seeds[0].capability.clone();
    seeds.retain(|seed| capability.is_some() || seed.capability == worst);
    // One test may have several expectations, and should not take every place.
    let mut names = std::collections::HashSet::new();
    let (mut first, rest): (Vec<_>, Vec<_>) =
        seeds.into_iter().partition(|it| names.insert(it.name.clone()));
    first.extend(rest);
    first.truncate(MOST_SEEDS);
    Ok((capability.map_or(worst, str::to_owned), first))
}
