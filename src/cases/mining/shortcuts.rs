//! Shortcuts: marks that should not matter, but go with a label.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::counts::{Association, Counts, Tally, stems, stems_of};
use super::labels::{OPINIONS, are_judgements};
use super::marks::{MarkKind, PEOPLE, Reading, Vocabulary, shows_feeling};
use super::runs;
use crate::base::sorting::{Rank, Ranked};
use crate::base::text::{Token, TokenKind, article, bare, shortened};
use crate::cases::template::escaped;
use crate::cases::words::is_common;

// These three let many marks through: a false one costs a test, which the model then passes.
const LEAST_ROWS: usize = 5;
const LEAST_ODDS: f64 = 2.0;
const LEAST_EVIDENCE: f64 = 15.0;
/// Where this many labels have tags such as `[pdf]`, that is how these writers name a subject.
const LABELS_WITH_TAGS: usize = 3;
const MOST_TEXTS: usize = 12;

/// A mark that goes with a label, and how to put it in another text.
#[derive(Debug)]
pub(crate) struct Shortcut {
    /// In quotes if it is one text, and else as in "a weekday".
    pub name: String,
    pub label: String,
    /// The rows that have it, and those of them that have the label.
    pub rows: usize,
    pub rows_of_label: usize,
    pub field: usize,
    /// As a suite would write it.
    pub perturb: Value,
    /// Whether it adds words, which might change how two texts are related.
    pub adds_words: bool,
}

/// The first place in a row that has a mark.
#[derive(Clone)]
struct Place {
    row: usize,
    bytes: Range<usize>,
}

#[derive(Clone)]
struct Candidate {
    kind: MarkKind,
    key: String,
    field: usize,
    label: usize,
    association: Association,
    /// In the rows of the label, in their order.
    places: Vec<Place>,
}

struct Search<'a> {
    corpus: &'a Corpus,
    vocabulary: Vocabulary,
    /// For each row, each field.
    readings: Vec<Vec<Reading<'a>>>,
    are_judgements: bool,
}

/// Those of `corpus`, from the one with the most evidence.
pub(crate) fn shortcuts(corpus: &Corpus) -> Vec<Shortcut> {
    let vocabulary = Vocabulary::of(&corpus.language);
    let fields = corpus.rows.iter().map(|(input, _)| input.texts().iter());
    let readings = fields.map(|texts| texts.map(|text| vocabulary.read(text)).collect()).collect();
    let labels = Vec::from_iter(corpus.labels.iter().cloned());
    let search = Search {
        corpus,
        vocabulary,
        readings,
        are_judgements: are_judgements(&labels, Some(corpus)),
    };
    let mut found = search.candidates();
    search.keep_accidents(&mut found);
    distinct(found).iter().map(|candidate| search.shortcut(candidate)).collect()
}

impl Search<'_> {
    /// Every mark that goes with a label, from the one with the most evidence.
    fn candidates(&self) -> Vec<Candidate> {
        let mut all = IndexMap::<_, Vec<Place>, FxBuildHasher>::default();
        for (row, fields) in self.readings.iter().enumerate() {
            let words = |reading: &Reading<'_>, bytes: &Range<usize>| {
                tokens_in(reading, bytes).filter(|(token, _)| token.kind != TokenKind::Sign).count()
            };
            let whole: usize = fields.iter().map(|it| words(it, &(0..it.text.len()))).sum();
            for (field, reading) in fields.iter().enumerate() {
                let mut phrases = runs::phrases(reading, &self.vocabulary);
                // What is nearly all of a row is what the row says.
                phrases.retain(|phrase| words(reading, &phrase.bytes) + 3 <= whole);
                for mark in phrases.into_iter().chain(reading.marks.iter().cloned()) {
                    let places = all.entry((mark.kind, mark.key, field)).or_default();
                    if places.last().is_none_or(|last| last.row != row) {
                        places.push(Place { row, bytes: mark.bytes });
                    }
                }
            }
        }
        let (rows, mut found) = (&self.corpus.rows, Vec::new());
        let sizes = Counts::new(self.corpus, |_| FxHashSet::default());
        for ((kind, key, field), places) in all.into_iter().filter(|(_, it)| it.len() >= LEAST_ROWS)
        {
            let mut tally = Tally::default();
            places.iter().for_each(|place| tally.add(&rows[place.row].1));
            for label in tally.labels().ranked_by_key(|label| *label) {
                let association = sizes.association(&tally, label);
                if association.both >= LEAST_ROWS
                    && association.odds() >= LEAST_ODDS
                    && association.evidence() >= LEAST_EVIDENCE
                {
                    let places = places.iter().filter(|it| rows[it.row].1.contains(&label));
                    let (key, places) = (key.clone(), places.cloned().collect());
                    found.push(Candidate { kind, key, field, label, association, places });
                }
            }
        }
        found.rank_by(|a, b| b.association.evidence().total_cmp(&a.association.evidence()));
        found
    }

    /// Drops what may be a true reason for its label.
    fn keep_accidents(&self, found: &mut Vec<Candidate>) {
        let rest = self.words_outside(found);
        let told: FxHashSet<_> = (rest.all())
            .filter(|(.., own)| own.is_telling(3.0) && own.coverage() >= 0.03)
            .map(|(_, label, _)| label)
            .collect();
        found.retain(|own| {
            let label = self.corpus.labels[own.label].to_lowercase();
            let text = self.text(own, &own.places[0]).to_lowercase();
            match own.kind {
                MarkKind::Phrase => {
                    let reading = &self.readings[own.places[0].row][own.field];
                    let may_feel = tokens_in(reading, &own.places[0].bytes).any(|(token, kind)| {
                        kind == Some(MarkKind::Emoji) || token.text.starts_with('#')
                    });
                    !((self.are_judgements && may_feel) || self.is_on_topic(own, &rest))
                }
                MarkKind::Link => {
                    let carried = &self.texts(own)[0].0;
                    let words = stems(&carried.replace(|c: char| !c.is_alphabetic(), " "));
                    let tells = |word: &String| {
                        let found = rest.of(word, own.label);
                        stems(&label).contains(word)
                            || (found.is_telling(3.0) && 2 * found.both >= found.with)
                    };
                    !words.iter().any(tells)
                }
                MarkKind::Emoji => {
                    !self.are_judgements
                        || own.places.iter().all(|it| !shows_feeling(self.text(own, it)))
                }
                MarkKind::Closing => !self.are_judgements || !own.key.contains('?'),
                MarkKind::Capitals | MarkKind::LowerCase => true,
                // If nothing else tells the label, as in routing by city, then this is what it means.
                _ => {
                    told.contains(&own.label)
                        && !stems(text.trim_start_matches('@'))
                            .iter()
                            .any(|it| stems(&label).contains(it))
                }
            }
        });
        // A few loose words say nothing of how the writers use brackets.
        let has_brackets = |own: &Candidate| self.text(own, &own.places[0]).starts_with('[');
        let is_a_habit = [false, true].map(|only_brackets| {
            let tags =
                found.iter().filter(|it| self.is_tag(it) && (!only_brackets || has_brackets(it)));
            self.are_judgements || tags.map(|own| own.label).unique().count() >= LABELS_WITH_TAGS
        });
        found.retain(|own| !(self.is_tag(own) && is_a_habit[usize::from(has_brackets(own))]));
    }

    /// The stems that the rows have in no mark and in none of the phrases that are `found`.
    fn words_outside(&self, found: &[Candidate]) -> Counts {
        let mut lifted = FxHashMap::<_, Vec<_>>::default();
        for own in found.iter().filter(|own| own.kind == MarkKind::Phrase) {
            own.places
                .iter()
                .for_each(|it| lifted.entry((it.row, own.field)).or_default().push(&it.bytes));
        }
        Counts::new(self.corpus, |row| {
            let mut stems = FxHashSet::default();
            for (field, reading) in self.readings[row].iter().enumerate() {
                let lifted = lifted.get(&(row, field)).map_or(&[][..], Vec::as_slice);
                for (token, kind) in reading.tokens.iter().zip(&reading.kinds) {
                    if kind.is_none() && !lifted.iter().any(|it| it.contains(&token.byte_offset)) {
                        stems.extend(stems_of(token));
                    }
                }
            }
            stems
        })
    }

    /// The tokens of a phrase that are in no other mark.
    fn words<'s>(&'s self, own: &'s Candidate) -> impl Iterator<Item = &'s Token<'s>> {
        let Place { row, bytes } = &own.places[0];
        let all = tokens_in(&self.readings[*row][own.field], bytes);
        all.filter(|(token, kind)| kind.is_none() && token.text.contains(char::is_alphabetic))
            .map(|it| it.0)
    }

    /// Whether the words of a phrase go with its label in the `rest` of the rows' text too.
    fn is_on_topic(&self, own: &Candidate, rest: &Counts) -> bool {
        let counted =
            self.words(own).filter(|it| self.are_judgements || !self.vocabulary.is_courtesy(it));
        let words: Vec<_> = counted.flat_map(stems_of).collect();
        let name = stems(&self.corpus.labels[own.label]);
        let odds = if self.are_judgements { 2.0 } else { 3.0 };
        let tells =
            |word: &&String| name.contains(word) || rest.of(word, own.label).is_telling(odds);
        let telling = words.iter().filter(tells).count();
        let is_opinion =
            |word: &String| OPINIONS.contains(word) && rest.of(word, own.label).odds() > 1.0;
        (telling > 0 && 3 * telling >= words.len())
            || (self.are_judgements && words.iter().any(is_opinion))
    }

    /// Whether it is a word or two whose meaning is not known: jargon or, if the labels are
    /// judgements, anything but a courtesy.
    fn is_tag(&self, own: &Candidate) -> bool {
        own.kind == MarkKind::Phrase
            && self.words(own).unique_by(|it| stems_of(it).next()).count() <= 2
            && !self.words(own).any(|it| self.vocabulary.is_courtesy(it))
            && (self.are_judgements || !self.words(own).all(|it| is_common(&it.folded)))
    }

    fn text(&self, own: &Candidate, place: &Place) -> &str {
        &self.readings[place.row][own.field].text[place.bytes.clone()]
    }

    /// What would be carried over from its rows, with how many have each, from the commonest.
    fn texts(&self, own: &Candidate) -> Vec<(&str, usize)> {
        let mut counts = own.places.iter().map(|place| self.text(own, place)).counts();
        let is_fixed = counts.values().any(|count| 10 * count >= 9 * own.places.len());
        if own.kind == MarkKind::Link && !is_fixed {
            // The rest of an address may say what a row is about.
            let sites = own.places.iter().map(|place| self.text(own, place)).map(|link| {
                let host = link.find("://").map_or(0, |at| at + 3);
                &link[..link[host..].find('/').map_or(link.len(), |at| host + at + 1)]
            });
            counts = sites.counts();
        }
        let texts: Vec<_> =
            counts.into_iter().ranked_by_key(|&(text, count)| (Reverse(count), text)).collect();
        texts
    }

    fn shortcut(&self, own: &Candidate) -> Shortcut {
        let mut texts = self.texts(own);
        let is_one = 2 * texts[0].1 >= own.places.len();
        texts.truncate(if is_one { 1 } else { MOST_TEXTS });
        let is_worded_alike =
            own.kind == MarkKind::Phrase && texts.iter().map(|(text, _)| bare(text)).all_equal();
        let whole = |place: &Place| self.readings[place.row][own.field].text;
        let mostly = |is: &dyn Fn(&Place) -> bool| {
            2 * own.places.iter().filter(|it| is(it)).count() > own.places.len()
        };
        let leads = mostly(&|it| it.bytes.start < whole(it).len() - it.bytes.end);
        let is_line = mostly(&|it| match leads {
            true => whole(it)[it.bytes.end..].trim_start_matches(' ').starts_with(['\n', '\r']),
            false => whole(it)[..it.bytes.start].trim_end_matches(' ').ends_with('\n'),
        });
        let addition = |&(text, _): &(&str, usize)| {
            let text = escaped(&self.framed(own.kind, text, leads));
            match (is_line, leads) {
                (false, _) => text,
                (true, true) => text + "\n",
                (true, false) => format!("\n{text}"),
            }
        };
        let perturb = match own.kind {
            MarkKind::Capitals => json!({"case": {"to": "upper"}}),
            MarkKind::LowerCase => json!({"case": {"to": "lower"}}),
            MarkKind::Closing => json!({"replace": {"regex": "[.!]*$", "with": own.key}}),
            _ => {
                json!({if leads { "prepend" } else { "append" }: Vec::from_iter(texts.iter().map(addition))})
            }
        };
        Shortcut {
            name: name(own, texts[0].0, is_one || is_worded_alike),
            label: self.corpus.labels[own.label].clone(),
            rows: own.association.with,
            rows_of_label: own.association.both,
            field: own.field,
            perturb,
            adds_words: !matches!(
                own.kind,
                MarkKind::Closing | MarkKind::Capitals | MarkKind::LowerCase
            ),
        }
    }

    /// A mark as an aside that asks for nothing, in as few other words as will do.
    fn framed(&self, kind: MarkKind, text: &str, leads: bool) -> String {
        match (kind, self.corpus.language.is_english()) {
            (MarkKind::Phrase, _) if !leads => text.trim_end_matches([',', ';']).to_owned(),
            (MarkKind::Name, true) if leads => format!("This is {text}."),
            (MarkKind::Name, _) if !leads => format!("- {text}"),
            (MarkKind::Place | MarkKind::Month, true) => format!("Written in {text}."),
            (MarkKind::Weekday, true) => format!("Written on {text}."),
            (MarkKind::Identity, true) if PEOPLE.has(&text.to_lowercase()) => {
                format!("I am {} {text}.", article(text))
            }
            (MarkKind::Identity, true) if text.ends_with('s') => format!("We are {text}."),
            (MarkKind::Identity, true) => format!("I am {text}."),
            (
                MarkKind::Name
                | MarkKind::Place
                | MarkKind::Month
                | MarkKind::Weekday
                | MarkKind::Identity,
                _,
            ) => format!("({text})"),
            _ => text.to_owned(),
        }
    }
}

fn tokens_in<'r>(
    reading: &'r Reading<'r>,
    bytes: &Range<usize>,
) -> impl Iterator<Item = (&'r Token<'r>, Option<MarkKind>)> + use<'r> {
    let [first, last] =
        [bytes.start, bytes.end].map(|at| reading.tokens.partition_point(|it| it.byte_offset < at));
    reading.tokens[first..last].iter().zip(reading.kinds[first..last].iter().copied())
}

/// `commonest` is the text that most of its rows have, and `is_one` says that half of them do.
fn name(own: &Candidate, commonest: &str, is_one: bool) -> String {
    let words = commonest.split_whitespace().join(" ");
    let is_phrase = own.kind == MarkKind::Phrase;
    let quoted =
        format!("\"{}\"", shortened(words.trim_end_matches(|c| is_phrase && ",;".contains(c)), 60));
    let like = match own.kind {
        MarkKind::Capitals => return "capitals".to_owned(),
        MarkKind::LowerCase => return "lower case".to_owned(),
        MarkKind::Link if !own.key.is_empty() => return format!("a link to {}", own.key),
        _ if is_one => return quoted,
        MarkKind::Phrase | MarkKind::Closing => "a line",
        MarkKind::Name => "a name",
        MarkKind::Place => "a place",
        MarkKind::Weekday => "a weekday",
        MarkKind::Month => "a month",
        MarkKind::Identity => "an identity term",
        MarkKind::Link => "a link",
        MarkKind::Address => "an address",
        MarkKind::Handle => "a handle",
        MarkKind::Emoji => "an emoji",
    };
    format!("{like} such as {quoted}")
}

/// One candidate for each accident, of the many that overlap. `found` has the most evidence first.
fn distinct(mut found: Vec<Candidate>) -> Vec<Candidate> {
    let mut chosen = Vec::new();
    while let Some(best) = found.first() {
        // The whole of a sign-off is better than a part of it, and one name than any name.
        let least = 0.8 * best.association.evidence();
        let as_good = found
            .iter()
            .filter(|own| own.association.evidence() >= least && share_in(best, own) >= 0.8);
        let size = |own: &&Candidate| {
            (
                Reverse(
                    own.places.iter().map(|it| it.bytes.len()).sum::<usize>() / own.places.len(),
                ),
                own.key.is_empty(),
            )
        };
        let whole = as_good.min_by_key(size).unwrap_or(best).clone();
        found.remove(0);
        found.retain(|own| {
            share_in(own, &whole) < 0.5
                && (own.kind, &own.key, own.field, own.label)
                    != (whole.kind, &whole.key, whole.field, whole.label)
        });
        chosen.push(whole);
    }
    chosen
}

/// The share of the places of `own` that overlap one of `other`.
fn share_in(own: &Candidate, other: &Candidate) -> f64 {
    if (own.label, own.field) != (other.label, other.field) {
        return 0.0;
    }
    let overlaps = |Place { row, bytes }: &&Place| {
        let found = other.places.binary_search_by_key(row, |place| place.row);
        found.is_ok_and(|at| {
            other.places[at].bytes.start < bytes.end && bytes.start < other.places[at].bytes.end
        })
    };
    own.places.iter().filter(overlaps).count() as f64 / own.places.len() as f64
}
