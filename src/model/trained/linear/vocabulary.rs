//! The terms that a `linear` model knows, and a text as a TF-IDF vector of them.

use std::borrow::Cow;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::asides::Asides;
use super::terms::{self, Kind};
use crate::base::cancel::Cancel;
use crate::base::error::Result;

/// One entry of a sparse vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Feature {
    pub term: u32,
    pub value: f32,
}

pub(crate) struct Vocabulary {
    /// The most pieces that are read of a text.
    pub max_length: usize,
    /// The number of each term, by its [`Kind`]. The words come first.
    numbers: [FxHashMap<Box<str>, u32>; 2],
    idf: Vec<f32>,
    pub asides: Option<Asides>,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    max_length: usize,
    words: Vec<Cow<'a, str>>,
    grams: Vec<Cow<'a, str>>,
}

/// For each term of each kind: how many texts have it, and the last of them, counted from 1.
type Counts = [FxHashMap<Box<str>, (u32, u32)>; 2];

impl Vocabulary {
    /// The terms that `least` of `texts` have: the `most` commonest, if there are more.
    pub fn of(
        texts: &[&str],
        max_length: usize,
        least: u32,
        most: usize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let share = texts.len().div_ceil(rayon::current_num_threads()).max(1);
        let counts = texts.par_chunks(share).map(|texts| count(texts, max_length, cancel));
        let counts = counts.reduce_with(merge).unwrap_or_default();
        cancel.check()?;

        let mut kept = Vec::new();
        for (kind, counts) in counts.into_iter().enumerate() {
            let common = counts.into_iter().filter(|(_, (count, _))| *count >= least);
            kept.extend(common.map(|(term, (count, _))| (std::cmp::Reverse(count), kind, term)));
        }
        // The commonest terms lie together, and so their weights stay in the CPU's cache.
        kept.par_sort_unstable();
        kept.truncate(most);
        kept.sort_by_key(|(_, kind, _)| *kind);

        let mut vocabulary =
            Vocabulary { max_length, numbers: Default::default(), idf: Vec::new(), asides: None };
        for (number, (count, kind, term)) in (0..).zip(kept) {
            vocabulary.numbers[kind].insert(term, number);
            let rarity = (1 + texts.len()) as f64 / f64::from(1 + count.0);
            vocabulary.idf.push((rarity.ln() + 1.0) as f32);
        }
        Ok(vocabulary)
    }

    /// The inverse document frequency of each term.
    pub fn idf(&self) -> &[f32] {
        &self.idf
    }

    /// The vector of `text`, in the order of the terms. Its words and its n-grams weigh the same,
    /// and together have length 1.
    pub fn features(&self, text: &str) -> Vec<Feature> {
        let asides =
            self.asides.as_ref().map(|tagger| tagger.of(text, self.max_length)).unwrap_or_default();
        let mut found = Vec::new();
        terms::each(text, self.max_length, &asides, |kind, term, value| {
            let term = self.numbers[kind as usize].get(term);
            found.extend(term.map(|&term| Feature { term, value }));
        });
        found.sort_by_key(|feature| feature.term);
        let weighed = |occurrences: &[Feature]| {
            let term = occurrences[0].term;
            let count: f32 = occurrences.iter().map(|feature| feature.value).sum();
            let damped = if count > 1.0 { 1.0 + count.ln() } else { count };
            Feature { term, value: damped * self.idf[term as usize] }
        };
        let mut features: Vec<_> = found.chunk_by(|a, b| a.term == b.term).map(weighed).collect();
        features.shrink_to_fit();
        let word_count = self.numbers[Kind::Word as usize].len();
        let words = features.partition_point(|feature| (feature.term as usize) < word_count);
        let (words, grams) = features.split_at_mut(words);
        normalise(words);
        normalise(grams);
        normalise(&mut features);
        features
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        let [words, grams] = self.numbers.each_ref().map(|numbers| {
            let terms = numbers.iter().sorted_unstable_by_key(|(_, number)| **number);
            terms.map(|(term, _)| Cow::Borrowed(&**term)).collect()
        });
        let stored = Stored { max_length: self.max_length, words, grams };
        serde_json::to_vec(&stored).expect("texts and a number are JSON")
    }

    pub(super) fn from_json(json: &[u8], idf: Vec<f32>) -> Result<Vocabulary, String> {
        let Stored { max_length, words, grams } =
            serde_json::from_slice(json).map_err(|error| error.to_string())?;
        if words.len() + grams.len() != idf.len() {
            return Err(format!("it does not have the {} terms of the weights", idf.len()));
        }
        let first_gram = words.len() as u32;
        let numbers = [(words, 0), (grams, first_gram)]
            .map(|(terms, first)| terms.into_iter().map(Box::from).zip(first..).collect());
        Ok(Vocabulary { max_length, numbers, idf, asides: None })
    }
}

fn count(texts: &[&str], max_length: usize, cancel: &Cancel) -> Counts {
    let mut counts = Counts::default();
    for (number, text) in (1..).zip(texts).take_while(|_| !cancel.is_cancelled()) {
        terms::each(text, max_length, &[], |kind, term, _| {
            match counts[kind as usize].get_mut(term) {
                Some((count, last)) => {
                    *count += u32::from(std::mem::replace(last, number) != number)
                }
                None => drop(counts[kind as usize].insert(term.into(), (1, number))),
            }
        });
    }
    counts
}

fn merge(mut counts: Counts, others: Counts) -> Counts {
    for (counts, others) in counts.iter_mut().zip(others) {
        // Inserting in another table's order is slow unless there is room for it all.
        counts.reserve(others.len());
        others
            .into_iter()
            .for_each(|(term, (count, _))| counts.entry(term).or_default().0 += count);
    }
    counts
}

fn normalise(features: &mut [Feature]) {
    let length = features.iter().map(|feature| feature.value.powi(2)).sum::<f32>().sqrt();
    features.iter_mut().for_each(|feature| feature.value /= length);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vocabulary(most: usize) -> Vocabulary {
        Vocabulary::of(&["a b", "a a", "c"], 9, 1, most, &Cancel::default()).unwrap()
    }

    #[test]
    fn words_have_the_values_that_scikit_learn_gives_them() {
        // TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+") on the
        // same texts gives these for `a`, `a a`, `a b` and `b`.
        let expected = [0.596_627, 0.463_334, 0.463_334, 0.463_334];
        let features = vocabulary(99).features("a a b");
        for (feature, expected) in features.iter().zip(expected) {
            assert!((feature.value * 2f32.sqrt() - expected).abs() < 1e-5, "{features:?}");
        }
        let length: f32 = features.iter().map(|feature| feature.value.powi(2)).sum();
        assert!((length - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_full_vocabulary_keeps_the_commonest_terms_and_survives_its_file() {
        let small = vocabulary(4);
        let json = r#"{"max_length":9,"words":["a"],"grams":[" a"," a ","a "]}"#;
        assert_eq!(String::from_utf8(small.to_json()).unwrap(), json);
        let read = Vocabulary::from_json(json.as_bytes(), small.idf.clone()).unwrap();
        assert_eq!(read.features("b a"), small.features("b a"));
        assert_eq!(read.features("b"), []);
    }
}
