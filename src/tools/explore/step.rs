//! One variant of one test, as changes to whole words of the original.
//!
//! Every step is drawn from the original, and a chain is a set of steps that change different
//! words. So no chain garbles a word twice over, whatever a perturbation leaves alone stays so,
//! and any part of a chain is a chain, which is what shrinking needs. Only a change of case may
//! lie over another change.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::text::{Input, LetterCase, Token, TokenKind, Variant};

/// A replacement whose bytes count in the original.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Change {
    pub field: usize,
    pub bytes: Range<usize>,
    pub to: String,
    /// Whether it changes only the case of letters.
    pub recases: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    /// The position of its test among those that are searched.
    pub test: usize,
    /// In order, and apart.
    pub changes: Vec<Change>,
    /// See [`edits`].
    pub edits: usize,
}

/// A stretch of the original, and what has become of it in the variant.
#[derive(Clone)]
struct Span {
    old: Range<usize>,
    new: Range<usize>,
}

impl Change {
    pub fn from<'a>(&self, original: &'a Input) -> &'a str {
        &original.texts()[self.field][self.bytes.clone()]
    }

    /// Whether the two share a byte, or one adds text in the middle of the other.
    pub fn overlaps(&self, other: &Change) -> bool {
        self.field == other.field
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }

    /// Whether `other` replaces some of the same bytes, and no others.
    pub fn holds(&self, other: &Change) -> bool {
        self.overlaps(other)
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }

    /// Of the texts added in one place, that which clings to the original stays next to it.
    fn order(&self) -> (usize, usize, usize, bool, &str) {
        let later = match self.bytes.start {
            0 => !self.to.ends_with(char::is_whitespace),
            _ => self.to.starts_with(char::is_whitespace),
        };
        (self.field, self.bytes.start, self.bytes.end, later, &self.to)
    }
}

impl Step {
    /// `tokens` are those of each field of `original`.
    pub fn of(
        test: usize,
        original: &Input,
        tokens: &[Vec<Token<'_>>],
        variant: &Variant,
    ) -> Option<Step> {
        let mut changes = Vec::new();
        for (field, (old, new)) in original.texts().iter().zip(variant.input.texts()).enumerate() {
            for span in whole_words(spans(variant, field), old, new, &tokens[field])? {
                let (from, to) = (old.get(span.old.clone())?, new.get(span.new)?);
                let recases = from.to_lowercase() == to.to_lowercase();
                changes.push(Change { field, bytes: span.old, to: to.to_owned(), recases });
            }
        }
        let edits = edits(original, &changes);
        // A user's own perturbation may have edited some other text.
        let is_sound = edits > 0 && apply(original, &changes) == variant.input;
        is_sound.then_some(Step { test, changes, edits })
    }

    /// Whether the two cannot be in one chain. One test adds text only once in each place.
    pub fn clashes(&self, other: &Step) -> bool {
        self.changes.iter().any(|own| {
            other.changes.iter().any(|theirs| {
                let same_place = (own.field, &own.bytes) == (theirs.field, &theirs.bytes);
                (own.overlaps(theirs) && own.recases == theirs.recases)
                    || (same_place && (self.test == other.test || own.to == theirs.to))
            })
        })
    }
}

/// How many edits the `changes` of one step count as: one for each different replacement, and one
/// for all recasing.
pub(super) fn edits<'a>(original: &Input, changes: impl IntoIterator<Item = &'a Change>) -> usize {
    let different =
        changes.into_iter().map(|it| (!it.recases).then(|| (it.from(original), &it.to)));
    different.collect::<HashSet<_>>().len()
}

/// `original` with `changes` made, of which only those that recase may overlap another.
pub(super) fn apply<'a>(original: &Input, changes: impl IntoIterator<Item = &'a Change>) -> Input {
    let (mut recasing, mut changes): (Vec<_>, Vec<_>) =
        changes.into_iter().cloned().partition(|change| change.recases);
    recasing.retain(|case| {
        let mut alone = true;
        for change in changes.iter_mut().filter(|change| change.overlaps(case)) {
            change.to = LetterCase::of(&case.to).apply(&change.to.to_lowercase());
            alone = false;
        }
        alone
    });
    changes.append(&mut recasing);
    changes.sort_by(|a, b| a.order().cmp(&b.order()));
    let mut variant = Variant::of(original.clone());
    for changes in changes.chunk_by(|a, b| a.field == b.field) {
        let replacements = changes.iter().map(|change| (change.bytes.clone(), change.to.as_str()));
        variant.replace_all(changes[0].field, replacements);
    }
    variant.input
}

/// The edits of one field, each of which counts in the text as the last left it, as spans.
fn spans(variant: &Variant, field: usize) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for edit in variant.edits.iter().filter(|edit| edit.field == field) {
        let (start, end) = (edit.byte_offset, edit.byte_offset + edit.from.len());
        let first = spans.partition_point(|span| span.new.end < start);
        let last = spans.partition_point(|span| span.new.start <= end);
        let touched = &spans[first..last];
        let start = touched.first().map_or(start, |span| span.new.start.min(start));
        let end = touched.last().map_or(end, |span| span.new.end.max(end));
        let in_original = |offset: usize, before: &[Span]| {
            before.last().map_or(offset, |span| span.old.end + offset - span.new.end)
        };
        let old = in_original(start, &spans[..first])..in_original(end, &spans[..last]);
        let moved = |offset: usize| offset + edit.to.len() - edit.from.len();
        spans[last..].iter_mut().for_each(|it| it.new = moved(it.new.start)..moved(it.new.end));
        spans.splice(first..last, [Span { old, new: start..moved(end) }]);
    }
    spans
}

/// Cuts each span down to what differs, then widens it to the words that it touches.
fn whole_words(spans: Vec<Span>, old: &str, new: &str, tokens: &[Token<'_>]) -> Option<Vec<Span>> {
    let is_spelt = |token: &Token<'_>| !matches!(token.kind, TokenKind::Sign | TokenKind::Unspaced);
    let mut widened: Vec<Span> = Vec::new();
    for span in spans {
        let (from, to) = (old.get(span.old.clone())?, new.get(span.new.clone())?);
        let head = shared_bytes(from.chars(), to.chars());
        let tail = shared_bytes(from[head..].chars().rev(), to[head..].chars().rev());
        let (from, to) = (&from[head..from.len() - tail], &to[head..to.len() - tail]);
        if from == to {
            continue;
        }
        let (start, end) = (span.old.start + head, span.old.end - tail);
        let joins_left = [from, to].iter().any(|text| text.starts_with(char::is_alphanumeric));
        let joins_right = [from, to].iter().any(|text| text.ends_with(char::is_alphanumeric));
        let before = tokens[..tokens.partition_point(|token| token.byte_offset < start)].last();
        let left = before
            .filter(|it| it.bytes().end + usize::from(joins_left && is_spelt(it)) > start)
            .map_or(start, |token| token.byte_offset);
        let after = tokens.get(tokens.partition_point(|token| token.bytes().end <= end));
        let right = after
            .filter(|it| it.byte_offset < end + usize::from(joins_right && is_spelt(it)))
            .map_or(end, |token| token.bytes().end);
        let new_end = span.new.end - tail + (right - end);
        match widened.last_mut() {
            Some(last) if left < last.old.end => (last.old.end, last.new.end) = (right, new_end),
            _ => {
                let new_start = (span.new.start + head).checked_sub(start - left)?;
                widened.push(Span { old: left..right, new: new_start..new_end });
            }
        }
    }
    Some(widened)
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::tokens;

    fn step(test: usize, text: &str, edits: &[(Range<usize>, &str)]) -> Option<Step> {
        let original = Input::text(text);
        let mut variant = Variant::of(original.clone());
        edits.iter().for_each(|(bytes, to)| variant.replace(0, bytes.clone(), to));
        Step::of(test, &original, &[tokens(text)], &variant)
    }

    fn changes(text: &str, edits: &[(Range<usize>, &str)]) -> Vec<String> {
        let changes = step(0, text, edits).unwrap().changes;
        changes.iter().map(|it| format!("{}>{}", &text[it.bytes.clone()], it.to)).collect()
    }

    #[test]
    fn edits_become_changes_to_whole_words_of_the_original() {
        assert_eq!(changes("a good day", &[(4..6, "do")]), ["good>godo"]);
        assert_eq!(changes("a good day", &[(6..6, "d")]), ["good>goodd"]);
        assert_eq!(changes("I do not go", &[(2..8, "don't")]), ["do not>don't"]);
        assert_eq!(changes("so good", &[(0..7, "so fine")]), ["good>fine"]);
        assert_eq!(changes("so good", &[(7..7, " @x"), (0..2, "very")]), ["so>very", "> @x"]);
        assert_eq!(changes("so good", &[(3..7, "lovely"), (5..6, "")]), ["good>loely"]);
    }

    #[test]
    fn steps_chain_unless_they_change_one_word_and_case_lies_over_the_rest() {
        let text = "so good";
        let [typo, slip, upper, stop, link, other_link] = [
            step(0, text, &[(5..6, "")]),
            step(1, text, &[(6..7, "s")]),
            step(2, text, &[(0..2, "SO"), (3..7, "GOOD")]),
            step(3, text, &[(7..7, ".")]),
            step(4, text, &[(7..7, " a.io")]),
            step(4, text, &[(7..7, " b.io")]),
        ]
        .map(Option::unwrap);
        assert!(typo.clashes(&slip) && link.clashes(&other_link));
        assert!(!typo.clashes(&upper) && !stop.clashes(&link) && !typo.clashes(&stop));
        assert_eq!(upper.edits, 1);
        let all = [&link, &upper, &typo, &stop].into_iter().flat_map(|step| &step.changes);
        assert_eq!(apply(&Input::text(text), all), Input::text("SO GOD. a.io"));
    }

    proptest::proptest! {
        #[test]
        fn any_edits_make_a_step_that_gives_their_variant(
            text in "[abé日 .'\u{301}]{0,12}",
            edits in proptest::collection::vec((0..20_usize, 0..4_usize, "[aB日 .]{0,3}"), 1..5),
        ) {
            let original = Input::text(&text);
            let mut variant = Variant::of(original.clone());
            for (start, length, to) in edits {
                let now = &variant.input.texts()[0];
                let bytes = now.floor_char_boundary(start)..now.floor_char_boundary(start + length);
                variant.replace(0, bytes, &to);
            }
            let step = Step::of(0, &original, &[tokens(&text)], &variant);
            proptest::prop_assert!(step.is_some() || variant.input == original);
        }
    }
}
