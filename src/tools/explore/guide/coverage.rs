//! Keeps the chains that reach something new among the model's neurons, and builds on them, as a
//! coverage-guided fuzzer does. It never looks at the model's answers.

use serde::Serialize;

use super::{Guide, random_chain};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::metrics::neurons::{Criteria, Shares};
use crate::base::random::Stream;
use crate::base::text::Input;
use crate::cases::judge::Classification;
use crate::model::coverage::{Gauge, Reached};
use crate::pipeline::run::Serving;
use crate::tools::explore::subject::{Chain, Subject};

/// What a search added to the coverage of its texts.
#[derive(Debug, Serialize)]
pub(crate) struct Growth {
    pub tried: usize,
    /// The chains that reached something new.
    pub kept: usize,
    pub before: Shares,
    pub after: Shares,
}

pub(super) struct Novelty<'a> {
    gauge: Gauge<'a>,
    /// Tells nobody of progress, which is counted in predictions.
    watcher: Watcher,
    most_edits: usize,
    reached: Reached,
    before: Shares,
    /// For each text, the chains that reached something new.
    kept: Vec<Vec<Chain>>,
    tried: usize,
    /// What has been answered since the last batch: each variant, with its text and its chain.
    waiting: Vec<(Input, usize, Chain)>,
    failure: Option<Error>,
}

impl<'a> Novelty<'a> {
    /// Starts from what the texts reach unedited.
    pub fn new(
        subjects: &[Subject],
        most_edits: usize,
        serving: &'a Serving,
        cancel: &Cancel,
    ) -> Result<Novelty<'a>> {
        let gauge = serving.gauge(Criteria::DEFAULT, cancel)?;
        let watcher = Watcher { cancel: cancel.clone(), ..Watcher::default() };
        let originals: Vec<_> = subjects.iter().map(|subject| &subject.input).collect();
        let mut reached = gauge.nothing();
        gauge.measure(&originals, &watcher, |_, footprint| _ = reached.add(&footprint))?;
        Ok(Novelty {
            before: gauge.figures(&reached).shares,
            gauge,
            watcher,
            most_edits,
            reached,
            kept: vec![Vec::new(); subjects.len()],
            tried: 0,
            waiting: Vec::new(),
            failure: None,
        })
    }
}

impl Guide for Novelty<'_> {
    /// A kept chain costs its text half a turn, so no text gets more than twice another's.
    fn rank(&self, text: usize, subject: &Subject) -> f64 {
        subject.tried.len() as f64 - 0.5 * self.kept[text].len() as f64
    }

    /// A kept chain, less a random half of its steps, and filled again with random ones.
    fn propose(&mut self, text: usize, subject: &Subject, stream: &mut Stream) -> Chain {
        let mut chain = stream.choose(&self.kept[text]).cloned().unwrap_or_default();
        for _ in 0..chain.len().div_ceil(2) {
            chain.remove(stream.below(chain.len()));
        }
        let mut steps = random_chain(subject, self.most_edits, stream);
        stream.shuffle(&mut steps);
        steps.into_iter().for_each(|step| subject.extend(&mut chain, step, self.most_edits));
        chain
    }

    fn observe(&mut self, text: usize, subject: &Subject, chain: &Chain, _: &Classification) {
        self.waiting.push((subject.variant(chain), text, chain.clone()));
    }

    fn reflect(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        self.tried += waiting.len();
        let variants: Vec<_> = waiting.iter().map(|(variant, ..)| variant).collect();
        let measured = self.gauge.measure(&variants, &self.watcher, |position, footprint| {
            if self.reached.add(&footprint) > 0 {
                let (_, text, chain) = &waiting[position];
                self.kept[*text].push(chain.clone());
            }
        });
        self.failure = self.failure.take().or(measured.err());
    }

    fn growth(&self) -> Result<Option<Growth>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        Ok(Some(Growth {
            tried: self.tried,
            kept: self.kept.iter().map(Vec::len).sum(),
            before: self.before,
            after: self.gauge.figures(&self.reached).shares,
        }))
    }
}
