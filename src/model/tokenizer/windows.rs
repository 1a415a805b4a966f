//! A text of any length as overlapping sequences, for the heads that answer with its words.

use std::ops::Range;

use tokenizers::{Encoding, Token};

use super::words::Piece;
use super::{Tokenizer, failed, guarded};
use crate::base::error::Result;
use crate::base::text::is_unspaced;
use crate::model::engine::Sequence;

pub(crate) struct Windows {
    /// For each token of the text, the bytes of its word.
    pub words: Vec<Range<usize>>,
    /// None, if the text has no token.
    pub windows: Vec<Window>,
    /// Whether the question was cut short.
    pub truncated: bool,
}

pub(crate) struct Window {
    pub sequence: Sequence,
    /// Which tokens of the text it holds.
    pub tokens: Range<usize>,
    /// Where the first of them stands in the sequence.
    pub first: usize,
}

impl Tokenizer {
    pub fn max_length(&self) -> usize {
        self.max_length
    }

    /// Sequences of up to `length` tokens, each with any `question` before its part of `text`.
    /// Neighbours share `overlap` tokens, or half of what they hold if that is less.
    pub fn windows(
        &self,
        question: Option<&str>,
        text: &str,
        length: usize,
        overlap: usize,
    ) -> Result<Windows> {
        let room = length.saturating_sub(self.special_tokens(question.is_some())).max(2);
        let mut lead = question.map(|question| self.pieces(question)).transpose()?;
        let truncated = lead.as_ref().is_some_and(|lead| lead.len() > room / 2);
        lead.iter_mut().for_each(|lead| lead.truncate(room / 2));
        let (pieces, asked) = (self.pieces(text)?, lead.as_ref().map_or(0, Vec::len));
        let (room, mut windows) = (room - asked, Vec::<Window>::new());
        while windows.last().map_or(0, |last| last.tokens.end) < pieces.len() {
            let start = windows.last().map_or(0, |last| last.tokens.end - overlap.min(room / 2));
            let tokens = start..pieces.len().min(start + room);
            let (first, second) = match &lead {
                Some(lead) => (encoding(lead, 0), Some(encoding(&pieces[tokens.clone()], 1))),
                None => (encoding(&pieces[tokens.clone()], 0), None),
            };
            let all = guarded(|| self.inner.post_process(first, second, true).map_err(failed))?;
            let mut plain = (0..)
                .zip(all.get_special_tokens_mask())
                .filter(|(_, is_special)| **is_special == 0);
            let (first, _) =
                plain.nth(asked).ok_or_else(|| failed("it dropped the text".into()))?;
            let ids = all.get_ids().to_vec();
            let type_ids =
                if self.gives_types { all.get_type_ids().to_vec() } else { vec![0; ids.len()] };
            windows.push(Window { sequence: Sequence { ids, type_ids }, tokens, first });
        }
        Ok(Windows { words: words(&pieces, text, self.is_word_piece()), windows, truncated })
    }
}

fn encoding(pieces: &[Piece], type_id: u32) -> Encoding {
    let token = |piece: &Piece| Token::new(piece.id, String::new(), (0, 0));
    Encoding::from_tokens(pieces.iter().map(token).collect(), type_id)
}

/// SentencePiece takes "Paris." for one word. The signs at the ends of a word are parted from it, as
/// other tokenizers part them, or no answer before a full stop could be right.
fn words(pieces: &[Piece], text: &str, is_word_piece: bool) -> Vec<Range<usize>> {
    let is_blank =
        |piece: &Piece| text.get(piece.bytes.clone()).is_some_and(|it| it.trim().is_empty());
    // A whole clause of Chinese is one word too. A name among spaced words was tagged as one.
    let letters = text.chars().filter(|it| it.is_alphabetic());
    let parts_letters = !is_word_piece
        && 2 * letters.clone().filter(|&it| is_unspaced(it)).count() > letters.count();
    let goes_on = |last: &Piece, next: &Piece| {
        let Some((before, rest)) = text.split_at_checked(next.bytes.start) else {
            return !next.opens_word;
        };
        let possessive = rest.strip_prefix(['\'', '’']).and_then(|rest| rest.strip_prefix('s'));
        let is_end = possessive.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            || parts_letters && (before.ends_with(is_unspaced) || rest.starts_with(is_unspaced));
        !(next.opens_word || is_end && last.bytes.end <= next.bytes.start && !is_blank(last))
    };
    let is_worded = |piece: &Piece| {
        text.get(piece.bytes.clone()).is_some_and(|it| it.contains(char::is_alphanumeric))
    };
    let bytes = |all: &[Piece]| {
        text.floor_char_boundary(all[0].bytes.start)
            ..text.ceil_char_boundary(all[all.len() - 1].bytes.end)
    };
    let mut words = Vec::new();
    for word in pieces.chunk_by(goes_on) {
        let start = word.iter().position(is_worded).unwrap_or(0);
        // A sign of a space by itself is still the first token of its word, and has the word's tag.
        let start = if word[..start].iter().all(is_blank) { 0 } else { start };
        let end = word.iter().rposition(is_worded).map_or(word.len(), |last| last + 1);
        for part in [&word[..start], &word[start..end], &word[end..]]
            .into_iter()
            .filter(|it| !it.is_empty())
        {
            words.extend(std::iter::repeat_n(bytes(part), part.len()));
        }
    }
    words
}
