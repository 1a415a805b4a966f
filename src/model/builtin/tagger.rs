//! A token classifier on the built-in engine, which finds the people and places of a text.

use std::fmt;

use serde_json::Value;

use super::tokens::{self, TokenModel};
use crate::base::error::{Error, Result, quoted};
use crate::base::event::Watcher;
use crate::base::task::Task;
use crate::base::text::{self, TokenKind};
use crate::cases::perturb::{Entity, Named, Tagger};
use crate::model::Settings;
use crate::model::card::Head;
use crate::model::engine::Purpose;
use crate::model::heads::check_usual_class;
use crate::model::tokenizer::Piece;

pub(crate) struct TokenTagger {
    spec: String,
    model: TokenModel,
    tags: Vec<Tag>,
}

/// What a label such as `B-PER` says of a word.
#[derive(Clone, Copy)]
struct Tag {
    entity: Option<Entity>,
    begins: bool,
}

/// The least probability of the word that opens a name. Below it lie products and misspelt words.
const SURE: f64 = 0.98;

impl TokenTagger {
    pub const DEFAULT: &str = "hf:dslim/bert-base-NER";

    /// Fails if the spec is malformed or breaks the trust rule. Fetches nothing.
    pub fn check(settings: &Settings) -> Result<()> {
        tokens::home(settings).map(drop)
    }

    pub fn load(settings: &Settings, watcher: &Watcher) -> Result<TokenTagger> {
        let loaded =
            TokenModel::load(settings, watcher, read_tags, |tags| Purpose::Tags(tags.len()));
        let (model, tags) = loaded.map_err(|error| settings.locate(error))?;
        Ok(TokenTagger { spec: settings.spec.clone(), model, tags })
    }

    /// `text` with a capital on each word that the model's vocabulary has only with one, since a
    /// tagger that learned from news finds no name without. Where the writer uses no capitals, so
    /// has a word that is commoner with one, or is rare. No offset moves.
    fn with_capitals(&self, text: &str) -> String {
        let words = || text::tokens(text).into_iter().filter(|token| token.kind == TokenKind::Word);
        let is_uncased =
            !words().any(|word| word.text.contains(char::is_uppercase) && word.text != "I");
        let (mut cased, id) =
            (text.to_owned(), |word: &str| self.model.tokenizer().token_of(word, " "));
        for token in words() {
            let word = token.text.split(['\'', '’']).next().unwrap_or_default();
            if word.len() < 3 || !word.starts_with(|c: char| c.is_ascii_lowercase()) {
                continue;
            }
            let capital = word[..1].to_ascii_uppercase() + &word[1..];
            let is_name = match (id(word), id(&capital)) {
                (None, Some(_)) => true,
                (Some(plain), Some(own)) => is_uncased && own < plain,
                (plain, None) => is_uncased && plain.is_none(),
            };
            if is_name {
                cased[token.byte_offset..=token.byte_offset].make_ascii_uppercase();
            }
        }
        cased
    }

    /// A word has the tag of its first token, as under transformers' `aggregation_strategy="first"`.
    fn find(&self, text: &str) -> Result<Vec<Named>> {
        let tokenizer = self.model.tokenizer();
        let pieces = tokenizer.pieces(text)?;
        let window = |pieces: &[Piece]| Ok((tokenizer.framed(pieces)?, 1..pieces.len() + 1));
        let windows = pieces.chunks(tokenizer.room()).map(window).collect::<Result<Vec<_>>>()?;
        if windows.is_empty() {
            return Ok(Vec::new());
        }
        let (mut spans, mut open) = (Vec::<Named>::new(), None);
        for (piece, logits) in pieces.iter().zip(self.model.logits(&windows)?) {
            if piece.opens_word {
                let better =
                    |best: usize, tag: usize| if logits[tag] > logits[best] { tag } else { best };
                let Tag { entity, begins } = self.tags[(0..logits.len()).fold(0, better)];
                let odds = |tag: usize| f64::from(logits[tag]).exp();
                let own = (0..logits.len()).filter(|&tag| self.tags[tag].entity == entity);
                let share = own.map(odds).sum::<f64>() / (0..logits.len()).map(odds).sum::<f64>();
                let entity = entity.filter(|_| share >= SURE || entity == open);
                if let Some(entity) = entity.filter(|_| begins || entity != open) {
                    // Some tokenizers count the space before a word as a part of it.
                    let written = text.get(piece.bytes.clone()).unwrap_or_default();
                    let start = piece.bytes.start + written.len() - written.trim_start().len();
                    spans.push(Named { entity, bytes: start..start });
                }
                open = entity;
            }
            if let Some(span) = spans.last_mut().filter(|_| open.is_some()) {
                span.bytes.end = piece.bytes.end;
            }
        }
        Ok(spans)
    }
}

impl Tagger for TokenTagger {
    fn tag(&self, text: &str) -> Result<Vec<Named>> {
        let text = self.with_capitals(text);
        self.model.cache.recall(&(&text, SURE), || self.find(&text))
    }
}

/// The meaning of each label of the model called `name`.
fn read_tags(config: &Value, name: &str) -> Result<Vec<Tag>> {
    let cure = format!("name a tagger of people and places, such as `{}`", TokenTagger::DEFAULT);
    let class = config["architectures"][0].as_str();
    if let Some(class) = class.filter(|class| !class.ends_with("ForTokenClassification")) {
        return Err(
            Error::model(format!("`{name}` is not a tagger: it is a `{class}`")).with_help(cure)
        );
    }
    check_usual_class(config, name, Task::Ner)?;
    let labels = Head::read(config, name, false)?.labels;
    let tag = |label: &String| {
        let label = label.to_uppercase();
        let (place, kind) = label.split_once(['-', '_']).unwrap_or(("I", &label));
        let entity = match kind {
            "PER" | "PERS" | "PERSON" => Some(Entity::Person),
            "LOC" | "LOCATION" | "GPE" => Some(Entity::Place),
            _ => None,
        };
        Tag { entity, begins: matches!(place, "B" | "S" | "U") }
    };
    let tags: Vec<_> = labels.iter().map(tag).collect();
    if tags.iter().all(|tag| tag.entity.is_none()) {
        let some = quoted(labels.iter().take(8));
        return Err(Error::model(format!(
            "`{name}` has no label such as `B-PER` or `B-LOC`: it has {some}"
        ))
        .with_help(cure));
    }
    Ok(tags)
}

impl fmt::Debug for TokenTagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spec)
    }
}
