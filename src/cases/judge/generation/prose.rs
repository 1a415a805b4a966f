//! The relations between two texts.

use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::check::Kept;
use super::pair::Pair;
use super::quoting::{listed, quoted};
use super::reading::{self, comparable, has_phrase, words};
use super::scores::{Scorer, Scores};
use crate::base::output::Written;
use crate::base::text::counted;
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::{ROUNDING, Reason};

/// Beside a replaced word, its article and an ending may have to agree with it.
const AGREEING_WORDS: usize = 2;
/// A reason quotes only the first changes, and finding all takes quadratic time.
const DESCRIBED_WORDS: usize = 500;
const SMALL_NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

pub(super) fn same(ignore_case: bool, pair: Pair<'_>) -> Ruling {
    let form = |answer: &Written| comparable(&answer.to_string(), ignore_case);
    let (before, after) = (form(pair.original.answer), form(pair.variant.answer));
    if before == after {
        return Ruling::of(true, "the two answers are the same");
    }
    let [before, after] = [pair.original, pair.variant].map(|side| side.answer.to_string());
    let (before, after) = (before.split_whitespace(), after.split_whitespace());
    let alike = before.clone().zip(after.clone()).take_while(|(old, new)| old == new).count();
    let [before, after] = [before, after].map(|words| words.skip(alike).take(DESCRIBED_WORDS));
    let edit = Changes::between(before, after);
    match edit.count {
        0 => Ruling::of(false, "the two answers differ in their spacing"),
        _ => Ruling::of(false, edit.described()),
    }
}

/// `score`, with enough digits to show on which side of `threshold` it lies, and then that.
fn beside(score: f64, threshold: f64) -> String {
    let side = |value: f64| value.total_cmp(&threshold);
    let mut forms = (3..10).map(|digits| format!("{score:.digits$}"));
    let shown = forms.find(|form| form.parse().is_ok_and(|shown| side(shown) == side(score)));
    format!("{}, and the threshold {threshold}", shown.unwrap_or_else(|| format!("{score:.3}")))
}

pub(super) fn similar(at_least: f64, pair: Pair<'_>, scores: &mut Scores) -> Ruling {
    let (before, after) = (pair.original.answer.text(), pair.variant.answer.text());
    let score = scores.get(Scorer::Similarity, before.trim(), after.trim());
    let why = format!("the similarity is {}", beside(score.value, at_least));
    let borderline = score.margin > 0.0 && (score.value - at_least).abs() <= score.margin;
    Ruling::of(score.value + ROUNDING >= at_least, why).scored(score.value, borderline)
}

pub(super) fn consistent(at_most: f64, pair: Pair<'_>, scores: &mut Scores) -> Ruling {
    if pair.original.answer.is_empty() || pair.variant.answer.is_empty() {
        return Ruling::filtered(Reason::Empty);
    }
    let (before, after) = (pair.original.answer.text(), pair.variant.answer.text());
    let score = scores.get(Scorer::Contradiction, before.trim(), after.trim());
    let between = score.sentences.map_or(String::new(), |(first, second)| {
        format!(" between {} and {}", quoted(&first), quoted(&second))
    });
    let why =
        format!("the probability of a contradiction{between} is {}", beside(score.value, at_most));
    let borderline = score.margin > 0.0 && (score.value - at_most).abs() <= score.margin;
    Ruling::of(score.value <= at_most + ROUNDING, why).scored(score.value, borderline)
}

pub(super) fn keeps(kinds: &[Kept], listed_words: &[String], share: f64, pair: Pair<'_>) -> Ruling {
    let (before, after) = (pair.original.answer.text(), pair.variant.answer.text());
    let (folded_before, folded_after) = (comparable(&before, true), comparable(&after, true));
    let numbers_after = reading::numbers(&after);
    let has_word = |word: &str| has_phrase(&folded_after, word);
    let has_number = |number: &str| {
        let spelled = number.parse().ok().and_then(|number: usize| SMALL_NUMBERS.get(number));
        numbers_after.contains(number) || spelled.is_some_and(|word| has_word(word))
    };
    let mut found = indexmap::IndexMap::new();
    for kind in kinds {
        let (things, is_kept): (_, &dyn Fn(&str) -> bool) = match kind {
            Kept::Numbers => (reading::numbers(&before), &has_number),
            Kept::Names => (reading::names(&before), &has_word),
            Kept::Keywords => (reading::keywords(&before), &has_word),
        };
        found.extend(things.into_iter().map(|thing| (thing.clone(), is_kept(&thing))));
    }
    let present = |word: &&String| !word.trim().is_empty() && has_phrase(&folded_before, word);
    found.extend(listed_words.iter().filter(present).map(|word| (word.clone(), has_word(word))));
    if found.is_empty() {
        return Ruling::filtered(Reason::NothingToKeep);
    }
    let those = |kept| found.iter().filter(move |(_, own)| **own == kept).map(|(thing, _)| thing);
    let score = those(true).count() as f64 / found.len() as f64;
    let ruling = match score + ROUNDING >= share {
        true => Ruling::of(true, format!("the answer keeps {}", listed(those(true)))),
        false => Ruling::of(false, format!("the answer loses {}", listed(those(false)))),
    };
    if share < 1.0 { ruling.scored(score, false) } else { ruling }
}

/// With no `limit`, as many words may change as did in the input, and [`AGREEING_WORDS`] more so
/// long as half the answer stays.
pub(super) fn same_structure(limit: Option<usize>, pair: Pair<'_>) -> Ruling {
    let changes = |before: &str, after: &str| {
        let (before, after) = (words(before), words(after));
        let [old, new] = [&before, &after].map(|words| words.iter().map(|word| &*word.folded));
        (Changes::between(old, new), before.len().max(after.len()))
    };
    let (edit, length) = changes(&pair.original.answer.text(), &pair.variant.answer.text());
    let allowed = limit.unwrap_or_else(|| {
        let inputs = [pair.original, pair.variant].map(|side| side.input.transcript());
        let given = changes(&inputs[0], &inputs[1]).0.count;
        (given + AGREEING_WORDS).min(length.div_ceil(2)).max(given)
    });
    if allowed >= length {
        return Ruling::filtered(Reason::NoRoom);
    }
    let why = match edit.count {
        0 => "no word changes".to_owned(),
        count => {
            let (words, changes) = (counted(count, "word"), edit.described());
            format!("a change of {words}, where {allowed} may: {changes}")
        }
    };
    let mut ruling = Ruling::of(edit.count <= allowed, why);
    // One word is often a matter of idiom, which a reader of the language can tell.
    ruling.finding.borderline = limit.is_none() && edit.count == allowed + 1;
    ruling
}

/// What turns one row of words into another.
struct Changes {
    /// The words that are replaced, added or removed.
    count: usize,
    stretches: Vec<(String, String)>,
}

impl Changes {
    fn between<'a>(
        before: impl Iterator<Item = &'a str>,
        after: impl Iterator<Item = &'a str>,
    ) -> Changes {
        let (before, after): (Vec<_>, Vec<_>) = (before.collect(), after.collect());
        let mut changes = Changes { count: 0, stretches: Vec::new() };
        for operation in capture_diff_slices(Algorithm::Myers, &before, &after) {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag != DiffTag::Equal {
                changes.count += old.len().max(new.len());
                changes.stretches.push((before[old].join(" "), after[new].join(" ")));
            }
        }
        changes
    }

    fn described(&self) -> String {
        const SHOWN: usize = 3;
        let stretch = |(old, new): &(String, String)| match (old.is_empty(), new.is_empty()) {
            (true, _) => format!("{} is added", quoted(new)),
            (_, true) => format!("{} is dropped", quoted(old)),
            _ => format!("{} becomes {}", quoted(old), quoted(new)),
        };
        let shown = self.stretches.iter().take(SHOWN).map(stretch).join(", ");
        shown + if self.stretches.len() > SHOWN { ", and more" } else { "" }
    }
}
