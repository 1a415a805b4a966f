//! What models of meaning say of pairs of answers. Judging only reads these, and notes the ones
//! that it lacks, so that the caller can compute those and judge again.

use std::collections::HashMap;

use indexmap::IndexSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scorer {
    Similarity,
    Contradiction,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Score {
    pub value: f64,
    /// How near a threshold is borderline.
    pub margin: f64,
    /// The two sentences that contradict each other most.
    pub sentences: Option<(String, String)>,
}

/// A scorer, and two texts for it.
pub(crate) type Question = (Scorer, String, String);

#[derive(Debug, Default)]
pub(crate) struct Scores {
    known: HashMap<Question, Score>,
    missing: IndexSet<Question>,
}

impl Scores {
    /// The score or, until that is known, the score of a text against itself.
    pub(super) fn get(&mut self, scorer: Scorer, first: &str, second: &str) -> Score {
        let of_itself =
            Score { value: f64::from(scorer == Scorer::Similarity), ..Score::default() };
        if first == second {
            return of_itself;
        }
        let question = (scorer, first.to_owned(), second.to_owned());
        self.known.get(&question).cloned().unwrap_or_else(|| {
            self.missing.insert(question);
            of_itself
        })
    }

    /// What was asked for in vain since the last call. Unless that is nothing, the verdicts are void.
    pub fn take_missing(&mut self) -> Vec<Question> {
        self.missing.drain(..).collect()
    }

    pub fn insert(&mut self, question: Question, score: Score) {
        self.known.insert(question, score);
    }
}
