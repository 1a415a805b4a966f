//! Tokens one by one, for the models that answer about single words.

use std::ops::Range;

use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::{Decoder, Model};

use super::{Tokenizer, failed, guarded};
use crate::base::error::{Error, Result};
use crate::model::engine::Sequence;

/// A token of a text.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub id: u32,
    pub bytes: Range<usize>,
    /// Whether it is the first token of its word.
    pub opens_word: bool,
}

/// How a vocabulary marks the place of a token in its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Marking {
    /// WordPiece: `##` on every token but the first.
    Continuation,
    /// Byte-level BPE: `Ġ` on a token that follows a space.
    SpaceByte,
    /// SentencePiece: `▁` on a token that follows a space or opens the text.
    SpaceSign,
}

impl Tokenizer {
    /// The tokens of `text`, however long, with no special ones around them.
    pub fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        let tokens = self.tokenize(text)?;
        let (words, spelt) = (tokens.get_word_ids(), tokens.get_tokens());
        // Llama's tokenizer takes a whole text for one word, and Qwen's each digit.
        let has_signs = self.is_sentence_piece();
        let is_break = |token: &str| token == "<0x0A>" || token.contains(['\n', '\t']);
        let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let opens_word = |index: usize, start: usize| match words[index] == words[index - 1] {
            true => {
                let (before, own) = (&spelt[index - 1], &spelt[index]);
                has_signs && (own.starts_with('▁') || is_break(before) || is_break(own))
            }
            false => {
                let end = tokens.get_offsets()[index - 1].1;
                !(end >= start && is_digit(end.wrapping_sub(1)) && is_digit(start))
            }
        };
        let piece = |(index, (&id, &(start, end))): (usize, (&u32, &(usize, usize)))| Piece {
            id,
            bytes: start..end,
            opens_word: index == 0 || opens_word(index, start),
        };
        Ok(tokens.get_ids().iter().zip(tokens.get_offsets()).enumerate().map(piece).collect())
    }

    /// How many pieces fit in one sequence.
    pub fn room(&self) -> usize {
        self.max_length.saturating_sub(2).max(1)
    }

    /// `pieces` between the two special tokens of a text, so that piece `i` is token `i + 1`.
    pub fn framed(&self, pieces: &[Piece]) -> Result<Sequence> {
        let frame = guarded(|| self.inner.encode("", true).map_err(failed))?;
        let &[first, last] = frame.get_ids() else {
            return Err(Error::model("the model's tokenizer does not mark both ends of a text"));
        };
        let ids = [first].into_iter().chain(pieces.iter().map(|piece| piece.id)).chain([last]);
        Ok(Sequence { ids: ids.collect(), type_ids: vec![0; pieces.len() + 2] })
    }

    /// The mask token and its id. MPNet's vocabulary also has BERT's, as an ordinary word.
    pub fn mask(&self) -> Option<(&'static str, u32)> {
        let known =
            |token| Some((token, *self.inner.get_added_vocabulary().get_vocab().get(token)?));
        known("[MASK]").or_else(|| known("<mask>"))
    }

    pub(super) fn is_word_piece(&self) -> bool {
        self.marking() == Marking::Continuation
    }

    pub fn is_sentence_piece(&self) -> bool {
        self.marking() == Marking::SpaceSign
    }

    fn marking(&self) -> Marking {
        let model = self.inner.get_model();
        match model {
            tokenizers::ModelWrapper::WordPiece(_) => Marking::Continuation,
            // A large vocabulary of SentencePiece has the Maltese letter, but no byte is spelt `▁`.
            _ if model.token_to_id("Ġ").is_some() && model.token_to_id("▁").is_none() => {
                Marking::SpaceByte
            }
            _ => Marking::SpaceSign,
        }
    }

    /// The text of the token `id`, if it is a word of letters and digits that can follow `before`.
    pub fn word(&self, id: u32, before: &str) -> Option<String> {
        let token = self.inner.id_to_token(id)?;
        let (sign, is_spaced) = self.space_sign(before);
        let stem = if is_spaced { token.strip_prefix(sign)? } else { &token };
        // With no space before it, only its spaced twin shows a token to be a word and not "ing".
        let has_twin = |stem: &str| self.inner.token_to_id(&format!("{sign}{stem}")).is_some();
        let word = match self.marking() {
            Marking::SpaceByte => ByteLevel::default().decode(vec![stem.to_owned()]).ok()?,
            _ => stem.to_owned(),
        };
        let is_whole = is_spaced || !word.is_ascii() || has_twin(stem);
        (is_whole && !word.is_empty() && word.chars().all(char::is_alphanumeric)).then_some(word)
    }

    /// The one token of `word` where it follows `before`, if it has one.
    pub fn token_of(&self, word: &str, before: &str) -> Option<u32> {
        let space = if before.ends_with(' ') { " " } else { "" };
        let pieces = self.pieces(&format!("{space}{word}")).ok()?;
        let [only] = &pieces[..] else { return None };
        self.word(only.id, space).map(|_| only.id)
    }

    /// The sign of a space, and whether a word that follows `before` bears it.
    fn space_sign(&self, before: &str) -> (&'static str, bool) {
        let follows_a_space = before.ends_with(' ');
        match self.marking() {
            Marking::Continuation => ("", true),
            Marking::SpaceByte => ("Ġ", follows_a_space),
            Marking::SpaceSign => ("▁", before.is_empty() || before.ends_with(char::is_whitespace)),
        }
    }
}
