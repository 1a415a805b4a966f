//! The phrases of a text that could be lifted out of it: its lines, sentences and asides.

use std::ops::Range;

use super::marks::{Mark, MarkKind, Reading, Vocabulary};
use crate::base::text::{Token, TokenKind};
use crate::cases::words::{DETERMINERS, PREPOSITIONS, WordSet};

/// These are followed by whoever is greeted.
static SALUTES: WordSet = WordSet::new("dear hello hey hi");

const MOST_PIECES: usize = 6;
const MOST_TOKENS: usize = 60;
/// Of a long text, only this many tokens at each end are looked at.
const REACH: usize = 200;

/// How surely a phrase may start or end before a token.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    /// After a mark, or at an end of the text or of a line.
    Sure,
    /// Where a greeting or a sign-off may have been joined to a text with no mark between them.
    AtAnEnd,
}

/// Each run of a few whole pieces of the text.
pub(super) fn phrases(reading: &Reading<'_>, vocabulary: &Vocabulary) -> Vec<Mark> {
    let (tokens, end) = (&reading.tokens, reading.tokens.len());
    let near = (0..=end).filter(|at| *at < REACH || at + REACH > end);
    let breaks: Vec<_> =
        near.filter_map(|at| Some((at, break_at(at, reading, vocabulary)?))).collect();
    let mut marks = Vec::new();
    for (position, &(start, opening)) in breaks.iter().enumerate() {
        let later =
            breaks[position + 1..].iter().take_while(|(stop, _)| stop - start <= MOST_TOKENS);
        // Whom a text is addressed to is a mark of its own.
        if reading.kinds.get(start) == Some(&Some(MarkKind::Handle)) {
            continue;
        }
        let mut pieces = 0;
        for &(stop, closing) in later {
            // A link is a mark of its own, of which only a part may be carried over.
            if reading.kinds[start..stop].contains(&Some(MarkKind::Link)) {
                break;
            }
            pieces += usize::from(closing == Break::Sure);
            let is_cut =
                [&PREPOSITIONS, &DETERMINERS].iter().any(|it| it.has(&tokens[stop - 1].folded));
            let opens = opening == Break::Sure || stop == end;
            let greets = || {
                reading.kinds[..start].iter().all(Option::is_some)
                    && (vocabulary.is_courtesy(&tokens[stop - 1])
                        || (stop - start <= 3 && SALUTES.has(&tokens[start].folded)))
            };
            if pieces <= MOST_PIECES && opens && !is_cut && (closing == Break::Sure || greets()) {
                let bytes = tokens[start].byte_offset..tokens[stop - 1].bytes().end;
                marks.extend(shape(reading, start..stop).map(|key| Mark {
                    kind: MarkKind::Phrase,
                    key,
                    bytes,
                }));
            }
        }
    }
    marks
}

fn break_at(at: usize, reading: &Reading<'_>, vocabulary: &Vocabulary) -> Option<Break> {
    let (Some(before), Some(after)) =
        (reading.tokens.get(at.wrapping_sub(1)), reading.tokens.get(at))
    else {
        return Some(Break::Sure);
    };
    let gap = &reading.text[before.bytes().end..after.byte_offset];
    let is = |token: &Token<'_>, signs: &str| {
        token.kind == TokenKind::Sign && signs.contains(token.text)
    };
    let stands_apart = |at: usize| {
        matches!(reading.kinds[at], Some(MarkKind::Link | MarkKind::Handle | MarkKind::Emoji))
            || reading.tokens[at].text.starts_with('#')
    };
    let is_parted = is(before, ".!?,:;])|…>")
        || is(after, "[(-–—|~<")
        || stands_apart(at - 1)
        || stands_apart(at);
    if gap.contains('\n') || is(before, "。！？、，") || (is_parted && !gap.is_empty()) {
        return Some(Break::Sure);
    }
    let opens = after.text.starts_with(char::is_uppercase)
        && !after.text.starts_with("I'")
        && after.text != "I";
    let is_courtesy = vocabulary.is_courtesy(before) || vocabulary.is_courtesy(after);
    (!gap.is_empty() && (opens || is_courtesy)).then_some(Break::AtAnEnd)
}

/// The words of a run, with any name, place, link or number in the place of its own. Nothing, if it
/// is no more than one such thing.
fn shape(reading: &Reading<'_>, run: Range<usize>) -> Option<String> {
    let (mut key, mut has_words) = (String::new(), false);
    for (token, kind) in reading.tokens[run.clone()].iter().zip(&reading.kinds[run]) {
        match (kind, token.kind) {
            (Some(kind), _) => {
                let place = char::from(*kind as u8);
                key.extend((!key.ends_with(place)).then_some(place));
            }
            (None, TokenKind::Sign) => {}
            (None, _) => {
                has_words |= token.kind != TokenKind::Number;
                key.push(' ');
                for letter in token.folded.chars().map(|c| if c.is_numeric() { '0' } else { c }) {
                    key.extend((letter != '0' || !key.ends_with('0')).then_some(letter));
                }
            }
        }
    }
    has_words.then_some(key)
}
