//! The model behind the budget. Every question of a search goes through here.
//!
//! A prediction is counted whether or not the cache has it, so the cache changes no finding.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::error::{Error, Result};
use crate::base::event::{Event, Watcher};
use crate::base::random::Key;
use crate::base::text::{Input, counted};
use crate::cases::judge::{Classification, Prediction, Scales};
use crate::model::{Answer, Precision, Request};
use crate::pipeline::run::Serving;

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
    replies: HashMap<u128, Result<Arc<Classification>, Arc<str>>>,
    errors_in_a_row: usize,
    /// How many inputs got no valid answer, by cause.
    pub errors: IndexMap<Arc<str>, usize>,
}

/// What a job must know before it can go on.
pub(super) struct Needs(pub Vec<Input>);

/// Work that asks one thing after another, each depending on the last.
pub(super) trait OracleJob {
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
        let (spent, replies, errors_in_a_row, errors) = Default::default();
        Oracle { serving, watcher, precision, budget, spent, replies, errors_in_a_row, errors }
    }

    /// Counts what a process or a server was asked as it was loaded: `probe`, and if that failed,
    /// a plainer text and later `probe` again.
    pub fn pay_for(&mut self, probe: &Input) -> Result<()> {
        self.ask([probe], self.budget)?;
        self.spent = self.budget.min(self.spent + 2 * self.errors.len());
        Ok(())
    }

    /// Asks `inputs` again, past the cache and beyond the budget, and fails if a label changes.
    pub fn check_repeats<'i>(&mut self, inputs: impl Iterator<Item = &'i Input>) -> Result<()> {
        let (serving, inputs) = (self.serving, Vec::from_iter(inputs));
        let cleaned: Vec<_> = inputs.iter().map(|input| serving.clean(input)).collect();
        let requests: Vec<_> = cleaned.iter().map(|it| Request::new(it, self.precision)).collect();
        if requests.is_empty() {
            return Ok(());
        }
        let answers = serving.uncached().predict(&requests, &self.watcher.cancel);
        self.watcher.cancel.check()?;
        self.spent += requests.len();
        let has_changed = |(input, answer): (&&Input, Result<Answer>)| {
            Some(self.known(input)?.label != serving.binding.read(&answer.ok()?).ok()?.label)
        };
        match inputs.iter().zip(answers).filter_map(has_changed).filter(|&it| it).count() {
            0 => Ok(()),
            changed => Err(Error::model(format!(
                "asked again, the model gave {changed} of {} another label, so its flips may be noise",
                counted(inputs.len(), "text")
            ))
            .with_help("turn off its sampling or dropout, or pass `--find slices,anchors`")),
        }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn left(&self) -> usize {
        let is_gone = self.errors_in_a_row >= MOST_ERRORS_IN_A_ROW;
        if is_gone { 0 } else { self.budget.saturating_sub(self.spent) }
    }

    /// How many more predictions there may be before [`Oracle::spent`] reaches `limit`.
    pub fn left_before(&self, limit: usize) -> usize {
        self.left().min(limit.saturating_sub(self.spent))
    }

    /// The prediction for `input`, or nothing if the model gave no valid one.
    pub fn answer(&self, input: &Input) -> Result<Option<&Arc<Classification>>, Needs> {
        let reply = self.replies.get(&digest(input)).ok_or_else(|| Needs(vec![input.clone()]))?;
        Ok(reply.as_ref().ok())
    }

    /// The prediction for `input`, if it has been asked and there is one.
    pub fn known(&self, input: &Input) -> Option<&Arc<Classification>> {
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
        let replies = self.serving.predict(
            &asked,
            precision,
            Some(self.serving.task),
            &self.watcher.cancel,
        )?;
        self.spent += asked.len();
        for (&digest, reply) in inputs.keys().zip(replies) {
            let reply = reply.and_then(|prediction| match Arc::unwrap_or_clone(prediction) {
                Prediction::Classification(own) => Ok(Arc::new(own)),
                _ => Err("the model's answer is not a label".into()),
            });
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
    pub fn drive<'j, J: OracleJob + 'j>(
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
