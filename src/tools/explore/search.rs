//! The search for chains of steps that flip a label.
//!
//! In each round, the texts that the guide ranks first get one new chain each. A text leaves the
//! search when a chain fails it, or when no new chain turns up. The search stops when no text is
//! left, or at its limit.

use rayon::prelude::*;

use super::Quest;
use super::guide::{Guide, random_chain};
use super::oracle::Oracle;
use super::subject::{Chain, Subject};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::random::{Key, Stream};
use crate::base::sorting::Rank;
use crate::pipeline::run::Serving;
use crate::pipeline::suite::Test;

/// Small rounds learn soonest, and large ones keep the model busy. No choice rests on the threads.
const LEAST_ROUND: usize = 16;
const ROUNDS: usize = 200;
/// A text has no new chain if this many random ones in a row have been tried.
const MOST_REPEATS: usize = 200;

pub(super) struct FlipSearch<'a> {
    tests: &'a [&'a Test],
    pub subjects: Vec<Subject>,
    /// The positions of those that are still searched.
    open: Vec<usize>,
    pub guide: Box<dyn Guide + 'a>,
    most_edits: usize,
    key: Key,
    stream: Stream,
}

impl<'a> FlipSearch<'a> {
    /// Leaves out the subjects to which no perturbation applies.
    pub fn new(
        tests: &'a [&'a Test],
        mut subjects: Vec<Subject>,
        &Quest { guidance, most_edits, .. }: &Quest,
        key: Key,
        serving: &'a Serving,
        cancel: &Cancel,
    ) -> Result<FlipSearch<'a>> {
        subjects.par_iter_mut().try_for_each(|subject| {
            subject.widen(tests, &key, most_edits);
            cancel.check().and(subject.failure.check())
        })?;
        subjects.retain(|subject| !subject.steps.is_empty());
        Ok(FlipSearch {
            tests,
            open: (0..subjects.len()).collect(),
            guide: guidance.guide(&subjects, most_edits, serving, cancel)?,
            subjects,
            most_edits,
            stream: key.stream(),
            key,
        })
    }

    pub fn is_over(&self) -> bool {
        self.open.is_empty()
    }

    /// Searches until [`Oracle::spent`] reaches `limit`. Gives each text that failed, with its chain.
    pub fn go_on(&mut self, oracle: &mut Oracle<'_>, limit: usize) -> Result<Vec<(usize, Chain)>> {
        let (mut failures, round) = (Vec::new(), LEAST_ROUND.max(oracle.left() / ROUNDS));
        while !self.is_over() && oracle.left_before(limit) > 0 {
            let rank = |&text: &usize| (self.guide.rank(text, &self.subjects[text]), text);
            let mut ranked: Vec<_> = self.open.iter().map(rank).collect();
            ranked.rank_by(|a, b| a.0.total_cmp(&b.0));
            let mut trials = Vec::new();
            for (_, text) in ranked.into_iter().take(round.min(oracle.left_before(limit))) {
                match self.new_chain(text) {
                    Some(chain) => trials.push((text, self.subjects[text].variant(&chain), chain)),
                    None => self.open.retain(|&open| open != text),
                }
                self.subjects[text].failure.check()?;
            }
            oracle.ask(trials.iter().map(|(_, variant, _)| variant), limit)?;
            for (text, variant, chain) in trials {
                let (subject, Some(prediction)) = (&self.subjects[text], oracle.known(&variant))
                else {
                    continue;
                };
                self.guide.observe(text, subject, &chain, prediction);
                if subject.leeway(&chain).is_exceeded(&subject.prediction, prediction) {
                    self.open.retain(|&open| open != text);
                    failures.push((text, chain));
                }
            }
            self.guide.reflect();
        }
        Ok(failures)
    }

    fn new_chain(&mut self, text: usize) -> Option<Chain> {
        let FlipSearch { tests, subjects, guide, most_edits, key, stream, .. } = self;
        let subject = &mut subjects[text];
        if subject.tried.len() == subject.steps.len() {
            subject.widen(tests, key, *most_edits);
        }
        let mut chain = guide.propose(text, subject, stream);
        let mut repeats = 0;
        while chain.is_empty() || !subject.tried.insert(chain.clone()) {
            repeats += 1;
            if repeats % MOST_REPEATS == 0 && !subject.widen(tests, key, *most_edits) {
                return None;
            }
            chain = random_chain(subject, 1 + stream.below(*most_edits), stream);
        }
        Some(chain)
    }
}
