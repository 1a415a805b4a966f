//! What each label is about, in words that can stand in a sentence.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::corpus::Corpus;
use super::counts::{Counts, stems};
use super::labels::name_as_topic;
use crate::base::random::Key;
use crate::base::sorting::Ranked;
use crate::base::text::{Token, TokenKind, tokens};
use crate::cases::words::{WordSet, is_function_word};

/// Fewer rows cannot show that a label's name misleads.
const ENOUGH_ROWS: usize = 20;
/// The share of a label's rows that must have a word for it to be in the label's topic.
const LEAST_COVERAGE: f64 = 0.05;
/// The same for a phrase to stand for its label.
const CENTRAL: f64 = 0.2;
/// The share of the rows with a phrase that must be of one label.
const LEAST_PRECISION: f64 = 0.7;
const MOST_PHRASES: usize = 2;
/// A topic with a word that this share of another label's rows have is too near to that label.
const NEAR: f64 = 0.1;

static ARTICLES: WordSet = WordSet::new("a an the my our your");

#[derive(Debug)]
struct Topic {
    text: String,
    stems: Vec<String>,
    /// Whether it is enough by itself to tell its label.
    is_central: bool,
}

/// For each label, its name if its rows bear that out, and then its most telling noun phrases.
#[derive(Debug)]
pub(crate) struct Topics {
    of_labels: IndexMap<String, Vec<Topic>>,
    counts: Counts,
}

impl Topics {
    pub fn of(corpus: &Corpus) -> Topics {
        let counts = Counts::of_stems(corpus);
        let topic = |text: String, is_central| Topic { stems: stems(&text), text, is_central };
        let named = |(label, name): (usize, &String)| {
            let is_borne_out = |own: &Topic| {
                let each = || own.stems.iter().map(|stem| counts.of(stem, label));
                corpus.sizes[label] < ENOUGH_ROWS
                    || (each().all(|it| it.coverage() >= LEAST_COVERAGE)
                        && each().any(|it| it.is_telling(3.0)))
            };
            (
                name.clone(),
                Vec::from_iter(name_as_topic(name).map(|it| topic(it, true)).filter(is_borne_out)),
            )
        };
        let mut of_labels: IndexMap<_, _> = corpus.labels.iter().enumerate().map(named).collect();
        if corpus.language.is_english() {
            let phrases = Counts::new(corpus, |row| noun_phrases(&corpus.rows[row].0.joined()));
            let telling = phrases.all().filter(|&(phrase, label, own)| {
                // The phrase may be the label's own where its words are not, but the reader of a
                // test sees only the words.
                let is_precise = |stem: &String| {
                    let word = counts.of(stem, label);
                    word.both as f64 >= LEAST_PRECISION * word.with as f64
                };
                own.is_telling(3.0)
                    && own.coverage() >= LEAST_COVERAGE
                    && stems(phrase).iter().any(is_precise)
            });
            let best =
                telling.ranked_by_key(|&(phrase, label, own)| (Reverse(own.both), label, phrase));
            let mut room = vec![MOST_PHRASES; of_labels.len()];
            for (phrase, label, found) in best {
                let (own, new) = (
                    &mut of_labels[label],
                    topic(format!("the {phrase}"), found.coverage() >= CENTRAL),
                );
                let is_new =
                    own.iter().all(|old| !new.stems.iter().any(|it| old.stems.contains(it)));
                if is_new && room[label] > 0 {
                    room[label] -= 1;
                    own.push(new);
                }
            }
        }
        Topics { of_labels, counts }
    }

    /// The topic that stands for `label`.
    pub fn of_label(&self, label: &str) -> Option<&str> {
        Some(&self.of_labels.get(label)?.first().filter(|it| it.is_central)?.text)
    }

    /// Another label than those of a row, and one of its topics that neither the row's `text` nor
    /// its labels touch on. It is the one that hashes lowest with `key`.
    pub fn other(&self, text: &str, labels: &[String], key: &Key) -> Option<(&str, &str)> {
        let own: Vec<_> = labels.iter().filter_map(|it| self.of_labels.get_full(it)).collect();
        let mut touched = FxHashSet::from_iter(stems(text));
        touched.extend(labels.iter().flat_map(|label| stems(label)));
        touched.extend(own.iter().flat_map(|it| it.2).flat_map(|topic| topic.stems.clone()));
        let is_near = |stem: &String| {
            touched.contains(stem)
                || own.iter().any(|it| self.counts.of(stem, it.0).coverage() >= NEAR)
        };
        let others = self.of_labels.iter().filter(|(label, _)| !labels.contains(label));
        // A label that one topic brings near is near by them all.
        let far = others.filter(|(_, all)| !all.iter().flat_map(|it| &it.stems).any(is_near));
        let each = far.flat_map(|(label, all)| all.iter().map(move |it| (&**label, &*it.text)));
        each.min_by_key(|(label, topic)| key.clone().text(label).text(topic).digest())
    }
}

/// The one or two words between an article and the end of its phrase.
fn noun_phrases(text: &str) -> FxHashSet<String> {
    let tokens = tokens(text);
    let is_content =
        |token: &&Token<'_>| token.kind == TokenKind::Word && !is_function_word(&token.folded);
    let after = |article: usize| {
        let words: Vec<_> = tokens[article + 1..].iter().take_while(is_content).take(3).collect();
        let next = tokens.get(article + 1 + words.len());
        let ends = next.is_none_or(|it| matches!(it.kind, TokenKind::Word | TokenKind::Sign));
        // After "my card", these are more likely a verb.
        let is_verb =
            |it: &&Token<'_>| ["ed", "ing", "ly"].iter().any(|end| it.folded.ends_with(end));
        let is_phrase =
            ends && (1..=2).contains(&words.len()) && !words.last().is_some_and(is_verb);
        is_phrase.then(|| Vec::from_iter(words.iter().map(|it| &*it.folded)).join(" "))
    };
    (0..tokens.len()).filter(|&at| ARTICLES.has(&tokens[at].folded)).filter_map(after).collect()
}
