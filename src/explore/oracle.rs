//! The model behind the budget. Every question of a search goes through here.
//!
//! A prediction is counted whether or not the cache has it, so the cache changes no finding.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::error::Result;
use crate::event::{Event, Watcher};
use crate::judge::{Prediction, Scales};
use crate::model::Precision;
use crate::random::Key;
use crate::run::{Reply, Serving};
use crate::text::Input;

/// The most inputs between two reports of progress.
const CHUNK: usize = 128;
/// After this many errors in a row, the model is taken to be gone.
const MOST_ERRORS_IN_A_ROW: usize = 64;
/// Jobs take turns, so that the model gets batches: this many, or fewer if the predictions that
/// are left would see none of them through.
const JOBS_AT_ONCE: usize = 16;
const PREDICTIONS_FOR_A_JOB: usize = 40;

pub(super) struct Oracle<'a> {
    serving: &'a Serving,
    watcher: &'a Watcher,
    precision: Precision,
    budget: usize,
    spent: usize,
    replies: HashMap<u128, Reply>,
    errors_in_a_row: usize,
    /// How many inputs got no valid answer, by cause.
    pub errors: IndexMap<Arc<str>, usize>,
}

/// What a job must know before it can go on.
pub(super) struct Needs(pub Vec<Input>);

/// Work that asks one thing after another, each depending on the last.
pub(super) trait Job {
    /// Goes as far as the answers so far allow.
    fn advance(&mut self, oracle: &Oracle<'_>) -> Result<(), Needs>;
}

fn digest(input: &Input) -> u128 {
    input.add_to(Key::default()).digest()
}

impl<'a> Oracle<'a> {
    pub fn new(
        serving: &'a Serving,
        watcher: &'a Watcher,
        precision: Precision,
        budget: usize,
    ) -> Oracle<'a> {
        let (replies, errors) = (HashMap::new(), IndexMap::new());
        Oracle {
            serving,
            watcher,
            precision,
            budget,
            spent: 0,
            replies,
            errors_in_a_row: 0,
            errors,
        }
    }

    /// Counts what a process or a server was asked as it was loaded: `probe`, and if that failed,
    /// a plainer text and later `probe` again.
    pub fn pay_for(&mut self, probe: &Input) -> Result<()> {
        self.ask([probe], self.budget)?;
        self.spent = self.budget.min(self.spent + 2 * self.errors.len());
        Ok(())
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn left(&self) -> usize {
        if self.errors_in_a_row >= MOST_ERRORS_IN_A_ROW { 0 } else { self.budget - self.spent }
    }

    /// How many more predictions there may be before [`Oracle::spent`] reaches `limit`.
    pub fn left_before(&self, limit: usize) -> usize {
        self.left().min(limit.saturating_sub(self.spent))
    }

    /// The prediction for `input`, or nothing if the model gave no valid one.
    pub fn answer(&self, input: &Input) -> Result<Option<&Arc<Prediction>>, Needs> {
        let reply = self.replies.get(&digest(input)).ok_or_else(|| Needs(vec![input.clone()]))?;
        Ok(reply.as_ref().ok())
    }

    /// The prediction for `input`, if it has been asked and there is one.
    pub fn known(&self, input: &Input) -> Option<&Arc<Prediction>> {
        self.replies.get(&digest(input))?.as_ref().ok()
    }

    /// Asks those of `inputs` that are new, in order, until [`Oracle::spent`] reaches `limit`.
    ///
    /// A label that fast arithmetic leaves in doubt is asked again exactly, at the cost of another
    /// prediction. With none left, that input stays unanswered.
    pub fn ask<'i>(
        &mut self,
        inputs: impl IntoIterator<Item = &'i Input>,
        limit: usize,
    ) -> Result<()> {
        self.watcher.cancel.check()?;
        let mut inputs = inputs.into_iter();
        loop {
            let mut chunk = IndexMap::new();
            while chunk.len() < CHUNK.min(self.left_before(limit))
                && let Some(input) = inputs.next()
            {
                let digest = digest(input);
                if !self.replies.contains_key(&digest) {
                    chunk.insert(digest, input);
                }
            }
            if chunk.is_empty() {
                return Ok(());
            }
            let mut doubtful = self.predict(chunk, self.precision)?;
            doubtful.truncate(self.left_before(limit));
            self.predict(doubtful, Precision::Exact)?;
        }
    }

    /// Keeps the replies that are sure, and gives back the inputs of the others.
    fn predict<'i>(
        &mut self,
        mut inputs: IndexMap<u128, &'i Input>,
        precision: Precision,
    ) -> Result<IndexMap<u128, &'i Input>> {
        if inputs.is_empty() {
            return Ok(inputs);
        }
        let asked: Vec<_> = inputs.values().copied().collect();
        let replies = self.serving.predict(&asked, precision, &self.watcher.cancel)?;
        self.spent += asked.len();
        for (&digest, reply) in inputs.keys().zip(replies) {
            let mut scales = Scales::default();
            match &reply {
                Ok(prediction) => {
                    self.errors_in_a_row = 0;
                    scales.label(prediction);
                    scales.predicts(prediction, &prediction.label, 1);
                }
                Err(cause) => {
                    self.errors_in_a_row += 1;
                    *self.errors.entry(cause.clone()).or_default() += 1;
                }
            }
            if precision == Precision::Exact || !scales.was_close() {
                self.replies.insert(digest, reply);
            }
        }
        let share = self.spent as f64 / self.budget as f64;
        self.watcher.tell(Event::Progress { done: self.spent, total: self.budget, share });
        inputs.retain(|digest, _| !self.replies.contains_key(digest));
        Ok(inputs)
    }

    /// Works on `jobs`, the first ones first, until all are done or [`Oracle::spent`] reaches `limit`.
    pub fn drive<'j, J: Job + 'j>(
        &mut self,
        jobs: impl IntoIterator<Item = &'j mut J>,
        limit: usize,
    ) -> Result<()> {
        let mut waiting: VecDeque<_> = jobs.into_iter().collect();
        loop {
            let (mut inputs, mut unfinished) = (Vec::new(), Vec::new());
            let at_once = (self.left_before(limit) / PREDICTIONS_FOR_A_JOB).clamp(1, JOBS_AT_ONCE);
            while unfinished.len() < at_once
                && let Some(job) = waiting.pop_front()
            {
                self.watcher.cancel.check()?;
                if let Err(Needs(more)) = job.advance(self) {
                    inputs.extend(more);
                    unfinished.push(job);
                }
            }
            if unfinished.is_empty() || self.left_before(limit) == 0 {
                return Ok(());
            }
            self.ask(&inputs, limit)?;
            unfinished.into_iter().rev().for_each(|job| waiting.push_front(job));
        }
    }
}
