//! The scores behind `similar` and `consistent`, computed by the models that read answers.

use super::ask::Asker;
use super::{Options, verdicts};
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::cases::case::Case;
use crate::cases::judge::generation::{Score, Scorer, Scores};
use crate::cases::judge::{Expectation, Rule};
use crate::model::{Caching, Meaning, Settings};
use crate::pipeline::suite::Served;

pub(super) struct Scoring {
    pub meaning: Meaning,
    pub scores: Scores,
}

pub(super) fn is_scored(expectation: &Expectation) -> bool {
    matches!(&expectation.rule, Rule::Answer { check, .. } if check.is_scored())
}

impl Scoring {
    /// With the caller's models, or else the suite's. Loads nothing.
    pub fn new(served: &Served, options: &Options) -> Result<Scoring> {
        let mut flags = Settings::new("");
        options.adjust.iter().try_for_each(|adjust| adjust(&mut flags))?;
        // A `--cache-key` vouches for the model under test, and says nothing of these.
        let cache = if flags.cache == Caching::Off { Caching::Off } else { Caching::Automatic };
        let chosen = |spec: &Option<String>, own: &Settings| Settings {
            cache: cache.clone(),
            ..spec.as_deref().map_or(own.clone(), Settings::new)
        };
        let readers = &served.readers;
        let meaning = Meaning::new(
            chosen(&options.encoder, &readers.encoder),
            chosen(&options.nli, &readers.nli),
        );
        meaning.check().map(|()| Scoring { meaning, scores: Scores::default() })
    }

    /// Computes the scores for `cases`, which have been asked, and come with their repeats.
    pub fn score(
        &mut self,
        cases: &[(Case, usize)],
        asker: &Asker<'_>,
        watcher: &Watcher,
    ) -> Result<()> {
        // Only judging tells which scores are needed: a noisy original, say, needs no more.
        loop {
            for (case, repeats) in cases.iter().filter(|(case, _)| is_scored(&case.expectation)) {
                verdicts::judge_case(case, *repeats, asker, asker.precision, &mut self.scores)?;
            }
            if !self.score_missing(watcher)? {
                return Ok(());
            }
        }
    }

    /// Computes the scores that judging lacked, and says whether there were any.
    fn score_missing(&mut self, watcher: &Watcher) -> Result<bool> {
        let missing = self.scores.take_missing();
        if missing.is_empty() {
            return Ok(false);
        }
        watcher.cancel.check()?;
        let (similar, consistent): (Vec<_>, Vec<_>) =
            missing.iter().partition(|(scorer, ..)| *scorer == Scorer::Similarity);
        let [similar_pairs, consistent_pairs] = [&similar, &consistent]
            .map(|questions| questions.iter().map(|(_, a, b)| (&**a, &**b)).collect::<Vec<_>>());
        let similarities = self.meaning.similarity(&similar_pairs, watcher)?.into_iter();
        let similarities = similarities.map(|value| Score {
            value,
            margin: Meaning::SIMILAR.margin,
            sentences: None,
        });
        let contradictions = self.meaning.contradiction(&consistent_pairs, watcher)?.into_iter();
        let contradictions = contradictions.map(|found| Score {
            value: found.probability,
            margin: Meaning::CONSISTENT.margin,
            sentences: found.sentences,
        });
        for (question, score) in
            similar.into_iter().chain(consistent).zip(similarities.chain(contradictions))
        {
            self.scores.insert(question.clone(), score);
        }
        Ok(true)
    }
}
