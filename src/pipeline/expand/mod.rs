//! A test → its cases, one at a time, in an order that depends only on the test and the seed.
//!
//! With no cap the order is the one written. Under a cap it is one fixed shuffle, cut short, so a
//! smaller sample is a prefix of a larger one.

mod drafts;
mod finish;
mod ids;
mod rows;
mod size;

use std::collections::VecDeque;

pub(crate) use rows::{Labelled, rows, unseen_rows};

use rustc_hash::FxHashSet;

use self::finish::{Finished, Finisher};
use self::ids::Ids;
use crate::base::error::Result;
use crate::base::random::Key;
use crate::cases::case::Case;
use crate::cases::perturb::Failure;
use crate::io::source::limits;
use crate::model::trained::Seen;
use crate::pipeline::suite::{Inputs, Test};

/// After this many draws in a row that repeat a case or make no variant, a template has run dry.
const MAX_MISSES: usize = 20_000;

/// Which cases to draw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub seed: u64,
    /// A cap on every test, beside its own.
    pub samples: Option<usize>,
    /// Whether the caller may stop early, so that the order must be random even with no cap.
    pub open_ended: bool,
}

impl Sampling {
    fn cap(self, own: Option<usize>) -> Option<usize> {
        own.into_iter().chain(self.samples).min()
    }

    fn cap_of(self, test: &Test) -> Option<usize> {
        self.cap(test.samples).or(self.open_ended.then_some(limits::CASES.most as usize))
    }
}

/// The cases of one test.
pub(crate) struct Cases<'a> {
    test: &'a Test,
    /// One for each template. In a sample they take turns.
    sources: VecDeque<Finisher<'a>>,
    sampled: bool,
    left: usize,
    /// In a sample, cases with no variant only fill the places that the others leave.
    spare: VecDeque<Finished>,
    drawn: FxHashSet<(u64, usize)>,
    ids: Ids,
    failure: Failure,
    /// Those that were drawn ahead.
    ready: std::vec::IntoIter<Case>,
}

pub(crate) fn cases(test: &Test, sampling: Sampling) -> Result<Cases<'_>> {
    unseen_cases(test, sampling, &Seen::default())
}

/// The cases of `test`, with none from a row that is `seen`. A sample is drawn from the rest.
pub(crate) fn unseen_cases<'a>(
    test: &'a Test,
    sampling: Sampling,
    seen: &Seen,
) -> Result<Cases<'a>> {
    check_size(test, sampling)?;
    let cap = sampling.cap_of(test);
    let key = Key::seeded(sampling.seed).text(&test.name);
    let failure = Failure::default();
    let mut cases = Cases {
        test,
        sources: drafts::of(test, &key, cap.is_some(), seen)
            .into_iter()
            .map(|drafts| Finisher::new(test, &key, drafts, &failure))
            .collect(),
        sampled: cap.is_some(),
        left: cap.unwrap_or(usize::MAX),
        spare: VecDeque::new(),
        drawn: FxHashSet::default(),
        ids: Ids::default(),
        failure,
        ready: Vec::new().into_iter(),
    };
    // So that no caller takes the cases before a failure for all of them.
    let can_fail = test.can_fail || !limits::VARIANTS.allows(test.variants.unwrap_or(1));
    if can_fail && !sampling.open_ended {
        cases.ready = cases.by_ref().collect::<Vec<_>>().into_iter();
        cases.check()?;
    }
    Ok(cases)
}

/// How many cases a test with `covering` has when nothing caps it.
pub(crate) fn covering_size(test: &Test, sampling: Sampling) -> Option<usize> {
    let Inputs::Templates(templates, source) = &test.inputs else { return None };
    let key = Key::seeded(sampling.seed).text(&test.name);
    let size = |template| Some(drafts::covering(template, &key)?.len());
    let rows = source.as_ref().map_or(1, |_| test.rows().count());
    Some(templates.iter().map(size).sum::<Option<usize>>()? * rows)
}

/// Fails if `test` would have too many cases, or too few or too many variants. Draws nothing.
pub(crate) fn check_size(test: &Test, sampling: Sampling) -> Result<()> {
    size::check(test, sampling).map_err(|error| error.at(&test.location))
}

impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        if self.ready.len() > 0 {
            return self.ready.next();
        }
        if self.left == 0 {
            return None;
        }
        let Finished { mut case, digest } = self.draw().or_else(|| self.spare.pop_front())?;
        self.left -= 1;
        case.id = self.ids.of(digest, || ids::content(&ids::prefix(self.test, &case), &case));
        Some(case)
    }
}

impl Cases<'_> {
    /// Fails if an open-ended draw stopped because its perturbation failed.
    pub fn check(&self) -> Result<()> {
        self.failure.check().map_err(|error| error.at(&self.test.location))
    }

    fn draw(&mut self) -> Option<Finished> {
        while let Some(mut source) = self.sources.pop_front() {
            let case = if self.sampled { self.useful(&mut source) } else { source.next() };
            if case.is_some() {
                self.sources.insert(if self.sampled { self.sources.len() } else { 0 }, source);
                return case;
            }
        }
        None
    }

    /// The next case of `source` that is new and has something to judge.
    fn useful(&mut self, source: &mut Finisher<'_>) -> Option<Finished> {
        let templated = matches!(self.test.inputs, Inputs::Templates(..));
        let rows = self.test.source().map_or(0, |source| source.rows.rows.len());
        for finished in source.take(if templated { MAX_MISSES + rows } else { usize::MAX }) {
            // Two rows with one text are two cases; two fillings with one text are one.
            let line = finished.case.origin.row.as_ref().map_or(0, |row| row.line);
            if templated && !self.drawn.insert((finished.digest, line)) {
                continue;
            }
            if finished.case.applies() {
                return Some(finished);
            }
            if self.spare.len() < self.left {
                self.spare.push_back(finished);
            }
        }
        None
    }
}
