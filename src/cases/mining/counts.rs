//! How many rows of each label have a word, and whether that is more than their share.

use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::Corpus;
use crate::base::text::{Token, TokenKind, tokens};
use crate::cases::words::is_function_word;

/// How something is shared between one label and the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Association {
    /// The rows of the label that have it, and all the rows that do.
    pub both: usize,
    pub with: usize,
    /// The rows of the label, and all the rows.
    pub size: usize,
    pub all: usize,
}

impl Association {
    fn cells(self) -> [f64; 4] {
        let Association { both, with, size, all } = self;
        [both, with - both, size - both, all + both - with - size].map(|count| count as f64)
    }

    /// How many times better the odds of the label are with it than without.
    pub fn odds(self) -> f64 {
        let [both, alone, lacking, neither] = self.cells().map(|count| count + 0.5);
        both * neither / (alone * lacking)
    }

    /// The G statistic, which by chance passes 11 once in a thousand times.
    pub fn evidence(self) -> f64 {
        let term = |count: f64| if count > 0.0 { count * count.ln() } else { 0.0 };
        let margins = [self.with, self.all - self.with, self.size, self.all - self.size];
        let margins: f64 = margins.into_iter().map(|count| term(count as f64)).sum();
        2.0 * (self.cells().into_iter().map(term).sum::<f64>() + term(self.all as f64) - margins)
    }

    /// Whether it goes with the label, by at least these `odds`, and hardly by chance.
    pub fn is_telling(self, odds: f64) -> bool {
        self.both >= 3 && self.odds() >= odds && self.evidence() >= 7.0
    }

    /// The share of the label's rows that have it.
    pub fn coverage(self) -> f64 {
        self.both as f64 / self.size.max(1) as f64
    }
}

/// The rows that have one thing: in all, and for each label.
#[derive(Debug, Default)]
pub(super) struct Tally {
    rows: usize,
    by_label: FxHashMap<usize, usize>,
}

impl Tally {
    pub fn add(&mut self, labels: &[usize]) {
        self.rows += 1;
        labels.iter().for_each(|&label| *self.by_label.entry(label).or_default() += 1);
    }

    pub fn labels(&self) -> impl Iterator<Item = usize> {
        self.by_label.keys().copied()
    }
}

/// A tally for each [`stem`], or for each of some other keys.
#[derive(Debug)]
pub(super) struct Counts {
    tallies: FxHashMap<String, Tally>,
    sizes: Vec<usize>,
    all: usize,
}

impl Counts {
    /// Of the stems of `corpus`.
    pub fn of_stems(corpus: &Corpus) -> Counts {
        Counts::new(corpus, |row| stems(&corpus.rows[row].0.joined()).into_iter().collect())
    }

    /// `keys` gives those of the row at a position.
    pub fn new(corpus: &Corpus, mut keys: impl FnMut(usize) -> FxHashSet<String>) -> Counts {
        let mut tallies = FxHashMap::<String, Tally>::default();
        for (row, (_, labels)) in corpus.rows.iter().enumerate() {
            keys(row).into_iter().for_each(|key| tallies.entry(key).or_default().add(labels));
        }
        Counts { tallies, sizes: corpus.sizes.clone(), all: corpus.rows.len() }
    }

    pub fn of(&self, key: &str, label: usize) -> Association {
        self.association(self.tallies.get(key).unwrap_or(&Tally::default()), label)
    }

    pub fn association(&self, tally: &Tally, label: usize) -> Association {
        let both = tally.by_label.get(&label).copied().unwrap_or_default();
        Association { both, with: tally.rows, size: self.sizes[label], all: self.all }
    }

    /// Each key with each label that has it, in no order.
    pub fn all(&self) -> impl Iterator<Item = (&str, usize, Association)> {
        self.tallies.iter().flat_map(move |(key, tally)| {
            tally.labels().map(move |label| (&**key, label, self.association(tally, label)))
        })
    }
}

/// What the forms of a word, which is in lower case, have in common. It is rough, and in any language.
pub(super) fn stem(word: &str) -> String {
    const LETTERS: usize = 5;
    let bare = |ending: &&str| word.strip_suffix(*ending).filter(|rest| rest.len() >= 3);
    let bare = ["ing", "ed", "es", "s", "e"].iter().find_map(bare).unwrap_or(word);
    let mut letters: Vec<_> = bare.chars().collect();
    letters.dedup();
    letters.into_iter().take(LETTERS).collect()
}

/// Those of the words in `token` that are of no closed class.
pub(super) fn stems_of<'a>(token: &'a Token<'_>) -> impl Iterator<Item = String> + 'a {
    let has_words = !matches!(token.kind, TokenKind::Verbatim | TokenKind::Sign);
    let words = token.folded.split(|c: char| !c.is_alphabetic() && c != '\'');
    words.filter(move |word| has_words && !word.is_empty() && !is_function_word(word)).map(stem)
}

pub(super) fn stems(text: &str) -> Vec<String> {
    tokens(text).iter().flat_map(stems_of).collect()
}
