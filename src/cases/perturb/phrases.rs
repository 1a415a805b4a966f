//! Finding the entries of a list, each a word or several, in a text.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::passage::{Passage, Spot};
use crate::base::sorting::Rank;
use crate::base::text::{tokens, unaccented};

/// Phrases with a value each. They match whole tokens, whatever the case.
#[derive(Debug)]
pub(super) struct Phrases<T> {
    /// By first word; the longest phrase first.
    entries: FxHashMap<String, Vec<(Vec<String>, T)>>,
    /// What is compared of a folded word.
    key: fn(&str) -> Cow<'_, str>,
}

/// Where a phrase stands in a text.
#[derive(Debug)]
pub(super) struct Mention<'a, T> {
    pub first: Spot<'a>,
    pub last: Spot<'a>,
    /// Without any possessive ending.
    pub bytes: Range<usize>,
    pub value: &'a T,
}

impl<'a, T> Mention<'a, T> {
    pub fn text(&self) -> &'a str {
        &self.first.passage.text[self.bytes.clone()]
    }

    pub fn is_protected(&self) -> bool {
        self.first.passage.protects(&self.bytes)
    }
}

impl<T> Phrases<T> {
    /// Of equal phrases the first is kept.
    pub fn new<'p>(phrases: impl IntoIterator<Item = (&'p str, T)>) -> Phrases<T> {
        Phrases::keyed(phrases, |word| Cow::Borrowed(word))
    }

    /// Like [`Phrases::new`] for names, which are written with or without their accents.
    pub fn of_names<'p>(names: impl IntoIterator<Item = (&'p str, T)>) -> Phrases<T> {
        Phrases::keyed(names, unaccented)
    }

    fn keyed<'p>(
        phrases: impl IntoIterator<Item = (&'p str, T)>,
        key: fn(&str) -> Cow<'_, str>,
    ) -> Phrases<T> {
        let mut entries: FxHashMap<String, Vec<(Vec<String>, T)>> = FxHashMap::default();
        for (phrase, value) in phrases {
            let words: Vec<_> =
                tokens(phrase).iter().map(|token| key(&token.folded).into_owned()).collect();
            if let Some(first) = words.first() {
                entries.entry(first.clone()).or_default().push((words, value));
            }
        }
        for alike in entries.values_mut() {
            alike.rank_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        }
        Phrases { entries, key }
    }

    /// The longest phrase that starts at `first`.
    pub fn at<'a>(&'a self, first: Spot<'a>) -> Option<Mention<'a, T>> {
        let keys = [Some(first.word()), owner(first)].into_iter().flatten();
        let key = self.key;
        keys.filter_map(|word| self.entries.get(&*key(word))).flatten().find_map(
            |(words, value)| {
                let (last_word, others) = words.split_last()?;
                if !others.iter().enumerate().all(|(i, word)| key(first.ahead(i).word()) == *word) {
                    return None;
                }
                let last = first.ahead(others.len());
                let mut bytes = first.through(last);
                if key(last.word()) != *last_word {
                    owner(last).filter(|owner| key(owner) == *last_word)?;
                    bytes.end -=
                        last.text().chars().rev().take(2).map(char::len_utf8).sum::<usize>();
                }
                Some(Mention { first, last, bytes, value })
            },
        )
    }

    /// Every mention, in order. None overlaps another.
    pub fn mentions<'a>(&'a self, passages: &'a [Passage<'a>]) -> Vec<Mention<'a, T>> {
        let mut mentions = Vec::new();
        for passage in passages {
            let mut spot = passage.spot_from(0);
            while spot.exists() {
                let mention = self.at(spot);
                spot = mention.as_ref().map_or(spot, |mention| mention.last).next();
                mentions.extend(mention);
            }
        }
        mentions
    }
}

/// The "john" of "John's". In "it's" and "let's" nobody owns anything.
pub(super) fn owner(spot: Spot<'_>) -> Option<&str> {
    let not_owners = ["it", "he", "she", "that", "there", "here", "what", "who", "where", "let"];
    spot.word().strip_suffix("'s").filter(|stem| spot.is_word() && !not_owners.contains(stem))
}
