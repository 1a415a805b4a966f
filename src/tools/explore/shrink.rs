//! Makes a failure as simple as it can be while it still fails.
//!
//! One failure is simpler than another if it has fewer edits, or as many and fewer words. Edits
//! come first because they are the cause; the words are only where it shows.
//!
//! - *Edits.* Every part of the chain is tried, the smallest first. A chain of more than
//!   [`MOST_STEPS_TRIED_WHOLLY`] steps loses one at a time until it is that short.
//! - *Words.* Runs of words, but for those that are all a step changes, are taken out of the original and the variant
//!   alike: all of them, then halves, and so on down to single words. The shorter original must
//!   keep its label, and each field keeps a word.
//!
//! Each pass accepts only a simpler failure, so shrinking ends. It stops when neither finds one:
//! then no single word, and no part of the chain, can go.

use std::ops::Range;
use std::sync::Arc;

use super::findings::{Pair, Shrunk};
use super::oracle::{Needs, Oracle, OracleJob};
use super::step::{self, Change};
use super::subject::{Chain, Leeway, Subject};
use crate::base::sorting::Rank;
use crate::base::text::{Input, TokenKind, tokens};
use crate::cases::judge::Classification;

const MOST_STEPS_TRIED_WHOLLY: usize = 5;

/// A failing pair: a chain, on the original less some tokens.
#[derive(Clone)]
pub(super) struct ShrinkState {
    pub chain: Chain,
    /// The changes whose words are still there, by their steps and their places in them.
    pub kept: Vec<(usize, usize)>,
    removed: Vec<bool>,
    pub pair: Pair,
}

pub(super) struct Shrinking<'a> {
    pub subject: &'a Subject,
    tokens: Vec<(usize, Range<usize>, TokenKind)>,
    pub found: ShrinkState,
    /// With the fewest edits, on the whole text.
    pub fewest: ShrinkState,
    pub simplest: ShrinkState,
    pub goal: Shrunk,
    pub shrunk: Shrunk,
    /// The next run to take out: its length, and its start among the tokens that can go.
    run: (usize, usize),
    /// Whether anything has gone since single words were last begun.
    progressed: bool,
}

impl<'a> Shrinking<'a> {
    /// `after` is the prediction with which `chain` fails.
    pub fn new(subject: &'a Subject, chain: Chain, after: Arc<Classification>) -> Shrinking<'a> {
        let fields = subject.input.texts().iter().enumerate();
        let tokens: Vec<_> = fields
            .flat_map(|(field, text)| {
                tokens(text).into_iter().map(move |it| (field, it.bytes(), it.kind))
            })
            .collect();
        let pair = Pair {
            original: subject.input.clone(),
            variant: subject.variant(&chain),
            before: subject.prediction.clone(),
            after,
        };
        let places =
            |&step: &usize| (0..subject.steps[step].changes.len()).map(move |it| (step, it));
        let kept = chain.iter().flat_map(places).collect();
        let found = ShrinkState { chain, kept, removed: vec![false; tokens.len()], pair };
        Shrinking {
            subject,
            run: (tokens.len(), 0),
            tokens,
            fewest: found.clone(),
            simplest: found.clone(),
            found,
            goal: Shrunk::Edits,
            shrunk: Shrunk::No,
            progressed: false,
        }
    }

    /// Every candidate comes through here. It is kept if it fails.
    fn consider(
        &mut self,
        chain: Chain,
        removed: Vec<bool>,
        oracle: &Oracle<'_>,
    ) -> Result<bool, Needs> {
        let (subject, whole) = (self.subject, &self.subject.prediction);
        let cuts = self.cuts(&removed);
        // A change goes with its words, and cannot lose only some of them.
        let (mut kept, mut changes) = (Vec::new(), Vec::new());
        for &step in &chain {
            for (place, change) in subject.steps[step].changes.iter().enumerate() {
                match cuts.iter().find(|cut| cut.overlaps(change)) {
                    Some(cut) if cut.holds(change) => continue,
                    Some(_) => return Ok(false),
                    None => kept.push((step, place)),
                }
                changes.push(change);
            }
        }
        if changes.is_empty() {
            return Ok(false);
        }
        // The variant goes first: if it has the old label, the original need not be asked.
        let variant = step::apply(&subject.input, cuts.iter().chain(changes));
        let after = oracle.answer(&variant)?.filter(|after| Leeway::NONE.is_exceeded(whole, after));
        let Some(after) = after.filter(|_| !variant.joined().trim().is_empty()) else {
            return Ok(false);
        };
        let original = step::apply(&subject.input, &cuts);
        let Some(before) = oracle.answer(&original)? else { return Ok(false) };
        let fails =
            before.label == whole.label && subject.leeway(&chain).is_exceeded(before, after);
        if fails {
            let pair = Pair { original, variant, before: before.clone(), after: after.clone() };
            self.simplest = ShrinkState { chain, kept, removed, pair };
        }
        Ok(fails)
    }

    /// Says whether a part of the chain is enough.
    fn drop_steps(&mut self, oracle: &Oracle<'_>) -> Result<bool, Needs> {
        let chain = &self.simplest.chain;
        let part = |keeps: &dyn Fn(usize) -> bool| -> Chain {
            (0..chain.len()).filter(|&place| keeps(place)).map(|place| chain[place]).collect()
        };
        let mut parts: Vec<_> = match chain.len() {
            steps @ ..=MOST_STEPS_TRIED_WHOLLY => (1..(1 << steps) - 1)
                .map(|set: usize| part(&|place| set >> place & 1 == 1))
                .collect(),
            steps => (0..steps)
                .flat_map(|one| [part(&|place| place == one), part(&|place| place != one)])
                .collect(),
        };
        parts.rank_by_key(|part| self.subject.edits(part));
        for part in parts {
            if self.consider(part, self.simplest.removed.clone(), oracle)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes on from [`Shrinking::run`] until no single word can go.
    fn drop_words(&mut self, oracle: &Oracle<'_>) -> Result<(), Needs> {
        loop {
            let (free, (length, start)) = (self.free_tokens(), self.run);
            let length = length.min(free.len()).max(1);
            if start >= free.len() {
                if length == 1 && !self.progressed {
                    return Ok(());
                }
                (self.run, self.progressed) = ((length.div_ceil(2), 0), false);
                continue;
            }
            let mut removed = self.simplest.removed.clone();
            free[start..].iter().take(length).for_each(|&token| removed[token] = true);
            if self.keeps_a_word(&removed)
                && self.consider(self.simplest.chain.clone(), removed, oracle)?
            {
                self.progressed = true;
            } else {
                self.run = (length, start + length);
            }
        }
    }

    /// Those that are left, less any that are all that is left of a step.
    fn free_tokens(&self) -> Vec<usize> {
        let lone = self.simplest.kept.chunk_by(|a, b| a.0 == b.0).filter(|kept| kept.len() == 1);
        let changes: Vec<_> =
            lone.map(|it| &self.subject.steps[it[0].0].changes[it[0].1]).collect();
        let is_free = |&token: &usize| {
            let (field, bytes, _) = &self.tokens[token];
            let touches = |it: &&Change| {
                it.field == *field && it.bytes.start < bytes.end && bytes.start < it.bytes.end
            };
            !self.simplest.removed[token] && !changes.iter().any(touches)
        };
        (0..self.tokens.len()).filter(is_free).collect()
    }

    /// Whether each field still has a word, or else a sign if it never had more.
    fn keeps_a_word(&self, removed: &[bool]) -> bool {
        let tokens: Vec<_> = self.tokens.iter().zip(removed).collect();
        tokens.chunk_by(|a, b| a.0.0 == b.0.0).all(|field| {
            let has_words = field.iter().any(|(token, _)| token.2 != TokenKind::Sign);
            field
                .iter()
                .any(|(token, removed)| !**removed && (token.2 != TokenKind::Sign || !has_words))
        })
    }

    /// What takes out the `removed` tokens, and leaves the rest spaced as a writer would.
    fn cuts(&self, removed: &[bool]) -> Vec<Change> {
        let (mut cuts, mut next) = (Vec::new(), 0);
        while let Some(first) = (next..removed.len()).find(|&token| removed[token]) {
            let field = self.tokens[first].0;
            let within = |token: usize| self.tokens.get(token).filter(|token| token.0 == field);
            next = (first..).find(|&it| within(it).is_none() || !removed[it]).unwrap_or(first);
            let (start, end) = (self.tokens[first].1.start, self.tokens[next - 1].1.end);
            let is_spelt =
                |kind: &TokenKind| !matches!(kind, TokenKind::Sign | TokenKind::Unspaced);
            let (bytes, to) = match (first.checked_sub(1).and_then(within), within(next)) {
                (None, after) => (start..after.map_or(end, |after| after.1.start), ""),
                (Some((_, before, _)), None) => (before.end..end, ""),
                (Some((_, before, left)), Some((_, after, right))) => {
                    match (before.end < start, end < after.start) {
                        (true, true) => (start..after.start, ""),
                        (true, false) if *right == TokenKind::Sign => (before.end..end, ""),
                        (false, false) if is_spelt(left) && is_spelt(right) => (start..end, " "),
                        _ => (start..end, ""),
                    }
                }
            };
            cuts.push(Change { field, bytes, to: to.to_owned(), recases: false });
        }
        cuts
    }
}

impl OracleJob for Shrinking<'_> {
    fn advance(&mut self, oracle: &Oracle<'_>) -> Result<(), Needs> {
        if self.shrunk == Shrunk::No {
            while self.drop_steps(oracle)? {
                self.fewest = self.simplest.clone();
            }
            self.shrunk = Shrunk::Edits;
        }
        while self.shrunk < self.goal {
            self.drop_words(oracle)?;
            if self.drop_steps(oracle)? {
                self.run = (self.tokens.len(), 0);
            } else {
                self.shrunk = Shrunk::Fully;
            }
        }
        Ok(())
    }
}

/// How many words, numbers and addresses `input` has.
pub(super) fn words(input: &Input) -> usize {
    let all = input.texts().iter().flat_map(|text| tokens(text));
    all.filter(|token| token.kind != TokenKind::Sign).count()
}
