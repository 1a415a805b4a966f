//! Anchors: words that alone decide a label.
//!
//! A word is an anchor if the model gives it that label by itself, and if putting it into short
//! phrases that have other labels turns nine in ten of them. The phrases are cut from the suite's
//! own texts; those with no telling word of their own are used first, since two anchors in one
//! phrase cannot both win. Words are tried in the order of how they go with the predicted label.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::findings::{Anchor, Anchors, Pair};
use super::oracle::{Needs, Oracle, OracleJob};
use super::subject::Leeway;
use crate::base::error::Result;
use crate::base::random::{Key, Stream};
use crate::base::sorting::Rank;
use crate::base::text::{Input, TokenKind, tokens};
use crate::cases::judge::Classification;

const MOST_CANDIDATES: usize = 200;
const MOST_PHRASES: usize = 160;
const PHRASE_WORDS: std::ops::Range<usize> = 2..6;
/// How many phrases a word is put into, if there are enough, and how many it must be.
const TRIALS: std::ops::RangeInclusive<usize> = 10..=20;
const EXAMPLES: usize = 3;

struct Word {
    /// As it was first written, and where.
    text: String,
    field: usize,
    /// The texts that hold it, by their predicted label.
    labels: IndexMap<String, usize>,
}

struct Phrase {
    input: Input,
    prediction: Arc<Classification>,
}

struct AnchorTrial<'a> {
    word: &'a Word,
    label: &'a str,
    alone: Input,
    /// Each phrase, and the same with the word in it.
    phrases: Vec<(&'a Phrase, Input)>,
    /// Once it is over: the phrases that were turned, if they are enough.
    outcome: Option<Option<Vec<Pair>>>,
}

/// Searches the words of `texts` until [`Oracle::spent`] reaches `limit`.
pub(super) fn find(
    texts: &[Input],
    key: &Key,
    oracle: &mut Oracle<'_>,
    limit: usize,
) -> Result<Anchors> {
    let allowance = oracle.left_before(limit);
    let known = texts.iter().filter(|text| oracle.known(text).is_some()).count();
    oracle.ask(texts, oracle.spent() + (allowance / 4).saturating_sub(known))?;
    let texts: Vec<_> =
        texts.iter().filter_map(|text| Some((text, oracle.known(text)?.label.clone()))).collect();
    let words = words(&texts);
    let ranked = ranked(&words, &texts);

    let mut stream = key.stream();
    let drawn =
        (0..2 * MOST_PHRASES).filter_map(|_| Some(phrase(stream.choose(&texts)?.0, &mut stream)));
    let drawn: IndexSet<_> = drawn.collect();
    oracle.ask(drawn.iter().take(MOST_PHRASES), oracle.spent() + oracle.left_before(limit) / 3)?;
    let answered = |input: Input| Some(Phrase { prediction: oracle.known(&input)?.clone(), input });
    let mut phrases: Vec<_> = drawn.into_iter().filter_map(answered).collect();
    phrases.rank_by_key(|phrase| {
        let words = folded_words(&phrase.input).into_iter();
        let places = words.filter_map(|word| ranked.get_full(word.as_str()));
        let telling = places.filter(|(_, _, label)| **label == phrase.prediction.label);
        std::cmp::Reverse(telling.map(|(place, ..)| place).min().unwrap_or(usize::MAX))
    });

    let trial = |(&folded, &label): (&&str, &_)| {
        AnchorTrial::new(folded, &words[folded], label, &phrases, &mut stream)
    };
    let mut trials: Vec<_> = ranked.iter().take(MOST_CANDIDATES).filter_map(trial).collect();
    oracle.drive(&mut trials, limit)?;
    let tried = trials.iter().filter(|trial| trial.outcome.is_some()).count();
    Ok(Anchors { tried, found: trials.into_iter().filter_map(AnchorTrial::anchor).collect() })
}

fn folded_words(input: &Input) -> IndexSet<String> {
    input.texts().iter().flat_map(|text| tokens(text)).map(|it| it.folded.into_owned()).collect()
}

fn words(texts: &[(&Input, String)]) -> IndexMap<String, Word> {
    let mut words = IndexMap::new();
    for (input, label) in texts {
        let mut own = IndexSet::new();
        for (field, text) in input.texts().iter().enumerate() {
            for token in tokens(text).into_iter().filter(|token| own.insert(token.folded.clone())) {
                let new = || Word { text: token.text.to_owned(), field, labels: IndexMap::new() };
                let word = words.entry(token.folded.to_string()).or_insert_with(new);
                *word.labels.entry(label.clone()).or_default() += 1;
                if token.text == token.folded && word.text != token.text {
                    word.text = token.text.to_owned();
                }
            }
        }
    }
    words
}

/// The words of which at least half the texts have one label, with that label. Those that are
/// least likely to have it by chance come first.
fn ranked<'a>(
    words: &'a IndexMap<String, Word>,
    texts: &[(&Input, String)],
) -> IndexMap<&'a str, &'a str> {
    let mut shares: HashMap<&str, f64> = HashMap::new();
    texts
        .iter()
        .for_each(|(_, label)| *shares.entry(label).or_default() += 1.0 / texts.len() as f64);
    let mut scored = Vec::new();
    for (folded, word) in words {
        let all = word.labels.values().sum::<usize>() as f64;
        let score = |(label, &count): (&'a String, &usize)| {
            let (count, usual) = (count as f64, shares[label.as_str()].min(0.99));
            let (share, others) = (count / all, all - count);
            let against =
                if others > 0.0 { others * ((1.0 - share) / (1.0 - usual)).ln() } else { 0.0 };
            (share >= usual.max(0.5))
                .then(|| (count * (share / usual).ln() + against, label.as_str()))
        };
        let best = word.labels.iter().filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0));
        scored.extend(best.map(|(score, label)| (score, folded.as_str(), label)));
    }
    scored.rank_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, word, label)| (word, label)).collect()
}

/// A few words in a row from each field.
fn phrase(input: &Input, stream: &mut Stream) -> Input {
    let mut phrase = input.clone();
    for text in phrase.texts_mut() {
        let words: Vec<_> =
            tokens(text).into_iter().filter(|it| it.kind != TokenKind::Sign).collect();
        let length = (PHRASE_WORDS.start + stream.below(PHRASE_WORDS.len())).min(words.len());
        if length > 0 {
            let run = &words[stream.below(words.len() - length + 1)..][..length];
            *text = text[run[0].byte_offset..run[length - 1].bytes().end].to_owned();
        }
    }
    phrase
}

impl<'a> AnchorTrial<'a> {
    /// Nothing, if too few phrases have another label.
    fn new(
        folded: &str,
        word: &'a Word,
        label: &'a str,
        phrases: &'a [Phrase],
        stream: &mut Stream,
    ) -> Option<AnchorTrial<'a>> {
        let mut alone = phrases.first()?.input.clone();
        alone.texts_mut().fill(String::new());
        alone.texts_mut()[word.field] = word.text.clone();
        let with_word = |phrase: &'a Phrase| {
            let mut input = phrase.input.clone();
            let text = &mut input.texts_mut()[word.field];
            let mut parts: Vec<_> = text.split(' ').filter(|part| !part.is_empty()).collect();
            parts.insert(stream.below(parts.len() + 1), &word.text);
            *text = parts.join(" ");
            (phrase, input)
        };
        let fits = |it: &&Phrase| {
            it.prediction.label != label && !folded_words(&it.input).contains(folded)
        };
        let phrases: Vec<_> =
            phrases.iter().filter(fits).take(*TRIALS.end()).map(with_word).collect();
        let trial = AnchorTrial { word, label, alone, phrases, outcome: None };
        TRIALS.contains(&trial.phrases.len()).then_some(trial)
    }

    /// Asks no further than it takes to rule the word out.
    fn turned(&self, oracle: &Oracle<'_>) -> Result<Option<Vec<Pair>>, Needs> {
        if oracle.answer(&self.alone)?.is_none_or(|alone| alone.label != self.label) {
            return Ok(None);
        }
        let (mut turned, mut misses_left) = (Vec::new(), self.phrases.len() / 10);
        for (place, (Phrase { input, prediction }, variant)) in self.phrases.iter().enumerate() {
            let next = self.phrases[place..].iter().take(misses_left + 1);
            let after =
                oracle.answer(variant).map_err(|_| Needs(next.map(|it| it.1.clone()).collect()))?;
            match after
                .filter(|it| it.label == self.label && Leeway::NONE.is_exceeded(prediction, it))
            {
                Some(after) => turned.push(Pair {
                    original: input.clone(),
                    variant: variant.clone(),
                    before: prediction.clone(),
                    after: after.clone(),
                }),
                None if misses_left == 0 => return Ok(None),
                None => misses_left -= 1,
            }
        }
        Ok(Some(turned))
    }

    fn anchor(self) -> Option<Anchor> {
        let turned = self.outcome??;
        Some(Anchor {
            word: self.word.text.clone(),
            label: self.label.to_owned(),
            phrases: self.phrases.len(),
            turned: turned.len(),
            texts: self.word.labels.values().sum(),
            examples: turned.into_iter().take(EXAMPLES).collect(),
        })
    }
}

impl OracleJob for AnchorTrial<'_> {
    fn advance(&mut self, oracle: &Oracle<'_>) -> Result<(), Needs> {
        self.outcome = Some(self.turned(oracle)?);
        Ok(())
    }
}
