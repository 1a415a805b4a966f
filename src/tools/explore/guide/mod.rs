//! What decides which text is tried next, and with which chain.

mod belief;
mod coverage;
mod margin;
mod priors;

use std::collections::BTreeMap;

pub(crate) use self::coverage::Growth;
use super::subject::{Chain, Subject};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::random::Stream;
use crate::cases::judge::Classification;
use crate::pipeline::run::Serving;

/// The guides that there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Guidance {
    Margin,
    Random,
    Coverage,
}

/// In each method, `text` is the position of `subject` among all that are searched.
pub(super) trait Guide {
    /// The texts with the lowest ranks are tried next.
    fn rank(&self, text: usize, subject: &Subject) -> f64;

    /// A chain to try. If it is empty or has been tried, the search draws one at random.
    fn propose(&mut self, text: usize, subject: &Subject, stream: &mut Stream) -> Chain;

    /// Hears what the model made of a chain.
    fn observe(&mut self, _text: usize, _: &Subject, _: &Chain, _: &Classification) {}

    /// Is called after each batch.
    fn reflect(&mut self) {}

    /// What the search has added to coverage, if this guide measures it.
    fn growth(&self) -> Result<Option<Growth>> {
        Ok(None)
    }
}

impl Guidance {
    pub(super) fn guide<'a>(
        self,
        subjects: &[Subject],
        most_edits: usize,
        serving: &'a Serving,
        cancel: &Cancel,
    ) -> Result<Box<dyn Guide + 'a>> {
        Ok(match self {
            Guidance::Margin => Box::new(margin::MarginGuide::new(subjects, most_edits)),
            Guidance::Random => Box::new(Random { most_edits }),
            Guidance::Coverage => {
                Box::new(coverage::Novelty::new(subjects, most_edits, serving, cancel)?)
            }
        })
    }
}

/// Gives the texts equal turns. Its chains are as long as they may be, since those flip the most.
struct Random {
    most_edits: usize,
}

impl Guide for Random {
    fn rank(&self, _: usize, subject: &Subject) -> f64 {
        subject.tried.len() as f64
    }

    fn propose(&mut self, _: usize, subject: &Subject, stream: &mut Stream) -> Chain {
        random_chain(subject, self.most_edits, stream)
    }
}

/// Draws a test, then one of its steps, until the chain has `edits` or little else fits.
pub(super) fn random_chain(subject: &Subject, edits: usize, stream: &mut Stream) -> Chain {
    let (by_test, mut chain) = (steps_by_test(subject), Chain::new());
    for _ in 0..8 * edits {
        let step = stream.choose(&by_test).and_then(|steps| stream.choose(steps));
        let Some(&step) = step.filter(|_| subject.edits(&chain) < edits) else { break };
        subject.extend(&mut chain, step, edits);
    }
    chain
}

fn steps_by_test(subject: &Subject) -> Vec<Vec<usize>> {
    let mut by_test: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, step) in subject.steps.iter().enumerate() {
        by_test.entry(step.test).or_default().push(position);
    }
    by_test.into_values().collect()
}
