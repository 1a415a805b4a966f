//! Inputs → token sequences, as the tokenizers of transformers make them.

mod class;
mod files;
#[cfg(test)]
mod tests;
mod trained;
mod windows;
mod words;

use std::collections::BTreeMap;

use serde_json::Value;
use tokenizers::normalizers::{Lowercase, NormalizerWrapper};
use tokenizers::{Encoding, PostProcessor, TruncationDirection, TruncationParams};

pub(crate) use self::windows::Windows;
pub(crate) use self::words::Piece;
use super::{Join, Settings};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::io::source::{ModelFiles, caught};
use crate::model::engine::Sequence;

/// The limit of a model that states none.
const USUAL_MAX_LENGTH: usize = 512;

/// The key of a config under which an export's length stands, if its shape is fixed.
pub(super) const FIXED_LENGTH: &str = "fixed_length";

/// Transformers writes 10³⁰ for "no limit".
const LONGEST_REAL_LIMIT: u64 = 1 << 24;

/// The start of a long text stands for all of it once it has this many tokens to spare, so that
/// whatever the cut disturbs lies past truncation.
const SPARE_TOKENS: usize = 32;

/// A model's tokenizer, with the truncation and the joining of fields that the settings ask for.
pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    max_length: usize,
    direction: TruncationDirection,
    join: Join,
    gives_types: bool,
    /// A hash of the files that it was made from.
    digest: blake3::Hash,
}

/// What a model is given for one input.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    pub sequence: Sequence,
    pub truncated: bool,
    /// See [`Answer::read_digest`](crate::Answer::read_digest).
    pub read_digest: u64,
}

impl Tokenizer {
    /// `config` is the model's `config.json`, or null if it has none.
    pub fn load(
        files: &ModelFiles,
        config: &Value,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Tokenizer> {
        let files::Loaded { tokenizer: inner, options, gives_types, saved_side, mut digest } =
            guarded(|| files::load(files, config))?;
        let positions = positions(config);
        let max_length = match settings.max_length {
            Some(asked) => {
                let most = positions.map_or(asked, |positions| positions.min(asked));
                if most < asked {
                    watcher.notice(format!("`{files}` reads at most {most} tokens, not {asked}"));
                }
                most
            }
            None => {
                let limits = limit(&options["model_max_length"]).into_iter().chain(positions);
                limits.min().unwrap_or(USUAL_MAX_LENGTH)
            }
        };
        let direction = match options["truncation_side"].as_str() {
            Some("left") => TruncationDirection::Left,
            Some(_) => TruncationDirection::Right,
            None => saved_side.unwrap_or(TruncationDirection::Right),
        };
        let listed = options["model_input_names"].as_array();
        let gives_types = match listed {
            Some(names) => names.iter().any(|name| name == "token_type_ids"),
            None => gives_types,
        };
        // Caches hold answers for these same files that were cut on the other side, or read with
        // token types. Only the models that this touches get other keys.
        let reads_types = config["type_vocab_size"].as_u64().is_none_or(|types| types > 1)
            && !matches!(config["model_type"].as_str(), Some("distilbert" | "bart"));
        let is_cut_as_saved =
            direction == TruncationDirection::Left && options["truncation_side"] != "left";
        let loses_types =
            settings.join == Join::Pair && reads_types && listed.is_none() && !gives_types;
        if is_cut_as_saved || loses_types {
            digest = blake3::hash(digest.as_bytes());
        }
        let tokenizer =
            Tokenizer { inner, max_length, direction, join: settings.join, gives_types, digest };
        tokenizer.with_room(&format!("`{files}`"))
    }

    /// Fails if the special tokens of `model` leave no room for text.
    fn with_room(self, model: &str) -> Result<Tokenizer> {
        let (is_pair, max_length) = (self.join == Join::Pair, self.max_length);
        let least = guarded(|| Ok(self.special_tokens(is_pair)))? + 1 + usize::from(is_pair);
        if max_length < least {
            return Err(Error::input(format!(
                "a `max_length` of {max_length} leaves no room for text"
            ))
            .with_help(format!("with its special tokens, {model} needs at least {least}")));
        }
        Ok(self)
    }

    /// Adds everything that decides the tokens to a fingerprint.
    pub fn add_to(&self, hasher: &mut blake3::Hasher) {
        hasher.update(self.digest.as_bytes());
        hasher.update(&(self.max_length as u64).to_le_bytes());
        hasher.update(&[u8::from(self.join == Join::Pair)]);
    }

    /// Adds each token and its id, which no release reads otherwise.
    pub fn add_vocabulary_to(&self, hasher: &mut blake3::Hasher) {
        let tokens = BTreeMap::from_iter(self.inner.get_vocab(true));
        hasher.update(&serde_json::to_vec(&tokens).expect("its keys are strings"));
    }

    /// From now on it lowercases before all else. Says whether that changes anything.
    pub fn start_lowercasing(&mut self) -> Result<bool> {
        let own = self.inner.get_normalizer().cloned();
        if matches!(own, Some(NormalizerWrapper::BertNormalizer(bert)) if bert.lowercase) {
            return Ok(false);
        }
        let steps = std::iter::once(Lowercase.into()).chain(own).collect();
        let both = tokenizers::normalizers::Sequence::new(steps);
        guarded(|| self.inner.with_normalizer(Some(both)).map(|_| true).map_err(failed))
    }

    /// How many tokens at the start of a sequence sentence-transformers takes for those of `prompt`.
    pub fn prompt_tokens(&self, prompt: &str) -> Result<usize> {
        let ids = self.encode_texts(prompt, None)?.sequence.ids;
        let added = self.inner.get_added_tokens_decoder();
        let is_closed = ids.last().and_then(|id| added.get(id)).is_some_and(|token| token.special);
        Ok(ids.len() - usize::from(is_closed))
    }

    pub fn encode(&self, input: &Input) -> Result<Encoded> {
        match (self.join, input.texts()) {
            (Join::Pair, [first, second]) => self.encode_texts(first, Some(second)),
            (Join::Pair, texts @ [_, _, _, ..]) => {
                let count = texts.len();
                Err(Error::input(format!("`join: pair` needs two fields, and there are {count}"))
                    .with_help("name two fields, or leave `join` out to join them with spaces"))
            }
            _ => self.encode_texts(&input.joined(), None),
        }
    }

    /// Encodes one text or a pair, whatever the settings say of joining.
    pub fn encode_texts(&self, first: &str, second: Option<&str>) -> Result<Encoded> {
        let room = self.max_length.saturating_sub(self.special_tokens(second.is_some()));
        let mut tokens = self.tokenize_start(first, room)?;
        let mut more = second.map(|second| self.tokenize_start(second, room)).transpose()?;
        if let (Some(second), Some(more)) = (second, &mut more)
            && tokens.len().min(more.len()) > room
            && room % 2 == 1
        {
            // The odd token goes to the longer text, which their starts do not reveal.
            (tokens, *more) = (self.tokenize(first)?, self.tokenize(second)?);
        }
        let count = tokens.len() + more.as_ref().map_or(0, Encoding::len);
        let limit =
            TruncationParams { max_length: room, direction: self.direction, ..Default::default() };
        let (mut tokens, mut more) =
            tokenizers::truncate_encodings(tokens, more, &limit).map_err(failed)?;

        let mut read = Key::default();
        let texts = std::iter::once((first, &mut tokens)).chain(second.zip(more.as_mut()));
        for (text, tokens) in texts {
            tokens.take_overflowing();
            // With room to spare, even what yields no token has been read.
            read = read.text(if count < room { text } else { self.part_read(text, tokens) });
        }
        if let Some(more) = &mut more {
            more.set_type_ids(vec![1; more.len()]);
        }
        let all = guarded(|| self.inner.post_process(tokens, more, true).map_err(failed))?;
        let ids = all.get_ids().to_vec();
        let type_ids =
            if self.gives_types { all.get_type_ids().to_vec() } else { vec![0; ids.len()] };
        let sequence = Sequence { ids, type_ids };
        Ok(Encoded { sequence, truncated: count > room, read_digest: read.digest() as u64 })
    }

    fn special_tokens(&self, is_pair: bool) -> usize {
        self.inner.get_post_processor().map_or(0, |processor| processor.added_tokens(is_pair))
    }

    fn tokenize(&self, text: &str) -> Result<Encoding> {
        guarded(|| self.inner.encode(text, false).map_err(failed))
    }

    /// The tokens of `text`, or more than `room` of its first ones. A bug report can be a hundred
    /// times longer than what the model reads.
    fn tokenize_start(&self, text: &str, room: usize) -> Result<Encoding> {
        let mut bytes = room.saturating_add(SPARE_TOKENS).saturating_mul(5);
        while self.direction == TruncationDirection::Right
            && let Some(rest) = text.as_bytes().get(bytes..)
            && let Some(gap) = rest.windows(2).position(|w| w[0].is_ascii_graphic() && w[1] == b' ')
        {
            let end = bytes + gap + 1;
            let tokens = self.tokenize(&text[..end])?;
            if tokens.len() >= room + SPARE_TOKENS {
                return Ok(tokens);
            }
            bytes = 2 * end;
        }
        self.tokenize(text)
    }

    fn part_read<'a>(&self, text: &'a str, tokens: &Encoding) -> &'a str {
        let offsets = tokens.get_offsets().iter();
        let part = match self.direction {
            TruncationDirection::Right => text.get(..offsets.map(|span| span.1).max().unwrap_or(0)),
            TruncationDirection::Left => {
                text.get(offsets.map(|span| span.0).min().unwrap_or(text.len())..)
            }
        };
        part.unwrap_or(text)
    }
}

/// The most tokens for which the model has positions.
fn positions(config: &Value) -> Option<usize> {
    if let Some(length) = limit(&config[FIXED_LENGTH]) {
        return Some(length);
    }
    // Such a DeBERTa knows only distances, and has a bucket for any.
    if config["position_biased_input"] == false {
        return None;
    }
    let reserved = match config["model_type"].as_str() {
        Some("roberta" | "xlm-roberta" | "camembert" | "mpnet" | "longformer") => {
            config["pad_token_id"].as_u64().unwrap_or(1).saturating_add(1) as usize
        }
        _ => 0,
    };
    let stated = limit(&config["max_position_embeddings"]);
    stated.map(|positions| positions.saturating_sub(reserved))
}

fn limit(value: &Value) -> Option<usize> {
    value.as_u64().filter(|limit| (1..=LONGEST_REAL_LIMIT).contains(limit)).map(|n| n as usize)
}

/// The `tokenizers` crate trusts its files, and panics on some whose parts disagree.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    caught(work).unwrap_or_else(|| {
        Err(failed("its files are malformed".into())
            .with_help("delete them, and download or save the model again"))
    })
}

fn failed(error: tokenizers::Error) -> Error {
    Error::model(format!("the model's tokenizer failed: {error}"))
}
