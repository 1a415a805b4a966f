//! Drafts → perturbed and hashed cases. This is most of the work, so it is done on every thread.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::drafts::{Draft, Drafts};
use super::ids;
use crate::base::random::Key;
use crate::base::text::{Input, Variant};
use crate::cases::case::{Case, Changed};
use crate::cases::perturb::Failure;
use crate::io::source::limits;
use crate::pipeline::suite::Test;

/// Batches start small, so that a small sample wastes little, and double up to this size.
const MAX_BATCH: usize = 2048;

pub(super) struct Finished {
    pub case: Case,
    /// Of [`ids::content`].
    pub digest: u64,
}

/// Finishes drafts in their order.
pub(super) struct Finisher<'a> {
    test: &'a Test,
    key: Key,
    drafts: Drafts<'a>,
    ready: std::vec::IntoIter<Finished>,
    batch: usize,
    failure: Failure,
}

impl<'a> Finisher<'a> {
    pub fn new(test: &'a Test, key: &Key, drafts: Drafts<'a>, failure: &Failure) -> Finisher<'a> {
        let (key, failure) = (key.clone().text("perturb"), failure.clone());
        Finisher { test, key, drafts, ready: Default::default(), batch: 4, failure }
    }
}

impl Iterator for Finisher<'_> {
    type Item = Finished;

    fn next(&mut self) -> Option<Finished> {
        if self.ready.len() == 0 {
            self.batch = MAX_BATCH.min(2 * self.batch);
            let drafts: Vec<_> = self.drafts.by_ref().take(self.batch).collect();
            let (test, key, failure) = (self.test, &self.key, &self.failure);
            // Most cases share their expectation with the first.
            let first = &drafts.first()?.case;
            let (shared, prefix) = (first.expectation.clone(), ids::prefix(test, first));
            let finished = drafts.into_par_iter().with_min_len(64).map(|draft| {
                let case = perturbed(test, key, draft, failure);
                let own =
                    (!Arc::ptr_eq(&case.expectation, &shared)).then(|| ids::prefix(test, &case));
                let digest = ids::content(own.as_ref().unwrap_or(&prefix), &case).digest() as u64;
                Finished { case, digest }
            });
            self.ready = finished.collect::<Vec<_>>().into_iter();
        }
        self.failure.check().ok()?;
        self.ready.next()
    }
}

pub(super) fn changed(Variant { input, edits }: Variant) -> Changed {
    Changed { input, edits, fillers: Vec::new() }
}

/// Perturbs the original, and drops each variant that repeats it or another.
fn perturbed(
    test: &Test,
    key: &Key,
    Draft { mut case, occurrence }: Draft,
    failure: &Failure,
) -> Case {
    if let Some((perturb, original)) = test.perturb.as_ref().zip(case.original.as_ref())
        && failure.check().is_ok()
    {
        let stream = original.add_to(key.clone()).number(occurrence).stream();
        // A vast number may stand for "all", which are few in most perturbations and endless in some.
        let wanted = test.variants.unwrap_or(1).min(limits::VARIANTS.most as usize + 1);
        let mut context = failure.context(stream, wanted);
        let variants = perturb.apply(original, &mut context);
        if !limits::VARIANTS.allows(variants.len()) {
            context.fail(limits::VARIANTS.refusal(format!("a case of `{}` has more", test.name)));
        }
        case.variants = Some(variants.into_iter().map(changed).collect());
    }
    if let Some(variants) = &mut case.variants {
        let mut seen: HashSet<&Input> = case.original.iter().collect();
        let new: Vec<_> = variants.iter().map(|variant| seen.insert(&variant.input)).collect();
        let mut new = new.into_iter();
        variants.retain(|_| new.next() == Some(true));
    }
    case
}
