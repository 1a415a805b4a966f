//! A masked language model on the built-in engine: words for a gap, and words like a word.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::Value;

use super::tokens::{self, TokenModel};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::cases::template::{FillMask, Gapped, Wanted};
use crate::model::Settings;
use crate::model::engine::{Purpose, Sequence};

/// Of a longer text the model reads this many tokens around the gap.
const MOST_TOKENS: usize = 126;
/// The texts whose logits are in memory at once.
const TEXTS_AT_ONCE: usize = 64;

/// It is fetched and opened when it is first asked.
pub(crate) struct MaskedModel {
    settings: Settings,
    watcher: Watcher,
    opened: OnceLock<Result<TokenModel>>,
}

impl MaskedModel {
    pub const DEFAULT: &str = "hf:distilbert/distilbert-base-uncased";

    /// Fails if the spec is malformed or breaks the trust rule.
    pub fn new(settings: Settings, watcher: &Watcher) -> Result<MaskedModel> {
        tokens::home(&settings)?;
        Ok(MaskedModel { settings, watcher: watcher.clone(), opened: OnceLock::new() })
    }

    pub fn spec(&self) -> &str {
        &self.settings.spec
    }

    fn model(&self) -> Result<&TokenModel> {
        let open = || {
            let loaded =
                TokenModel::load(&self.settings, &self.watcher, check_purpose, |()| Purpose::Words);
            loaded.map(|(model, ())| model).map_err(|error| self.settings.locate(error))
        };
        self.opened.get_or_init(open).as_ref().map_err(Error::clone)
    }

    /// The `count` words whose vectors are nearest to those of `words`, each with its cosine.
    /// Opposites are near too, for they stand in the same places.
    pub fn neighbours(&self, words: &[String], count: usize) -> Result<Vec<(String, f64)>> {
        let model = self.model()?;
        let tokenizer = model.tokenizer();
        let id = |word: &String| {
            tokenizer.token_of(word, " ").map(|id| id as usize).ok_or_else(|| {
                Error::input(format!(
                    "`{word}` is not one word of the vocabulary of `{}`",
                    self.spec()
                ))
                .with_help("give a commoner word, or another model")
            })
        };
        let ids = words.iter().map(id).collect::<Result<Vec<_>>>()?;
        let (mut vectors, width) = model.head.output_vectors()?;
        // All the vectors share one large part, which would make every rare word a neighbour.
        let mut mean = vec![0.0; width];
        vectors.chunks_exact(width).for_each(|vector| add(&mut mean, vector, 1.0));
        let share = -(width as f32) / vectors.len() as f32;
        for vector in vectors.chunks_exact_mut(width) {
            add(vector, &mean, share);
            make_unit(vector);
        }
        let mut target = vec![0.0; width];
        for vector in ids.iter().filter_map(|&id| vectors.chunks_exact(width).nth(id)) {
            add(&mut target, vector, 1.0);
        }
        make_unit(&mut target);
        let cosine = |vector: &[f32]| vector.iter().zip(&target).map(|(a, b)| a * b).sum::<f32>();
        let cosines: Vec<_> = vectors.chunks_exact(width).map(|v| f64::from(cosine(v))).collect();
        let given: Vec<_> = words.iter().map(|word| word.to_lowercase()).collect();
        let named = best_first(&cosines)
            .filter_map(|id| Some((tokenizer.word(id, " ")?, cosines[id as usize])));
        let new = named.filter(|(word, _)| !given.contains(&word.to_lowercase()));
        Ok(new.unique_by(|(word, _)| word.to_lowercase()).take(count).collect())
    }
}

impl FillMask for MaskedModel {
    fn prepare(&self) -> Result<()> {
        self.model().map(drop)
    }

    fn fill(&self, texts: &[Gapped], wanted: Wanted<'_>) -> Result<Vec<(String, f64)>> {
        let model = self.model()?;
        let fill = || fill(model, texts, wanted);
        // Under the plain key, caches may hold what it gave when it was taken for byte pairs.
        match model.tokenizer().is_sentence_piece() {
            true => model.cache.recall(&(texts, wanted, "SentencePiece"), fill),
            false => model.cache.recall(&(texts, wanted), fill),
        }
    }
}

fn fill(model: &TokenModel, texts: &[Gapped], wanted: Wanted<'_>) -> Result<Vec<(String, f64)>> {
    // A word is one token after a space and another at the start of a text, and a template may
    // have both. Words are drawn in the form of the first text, and looked up in the others.
    let before = |text: &Gapped| match text.parts[text.asked].chars().next_back() {
        None if text.asked == 0 => "",
        Some(' ') => " ",
        _ => "(",
    };
    let mut totals: Vec<(&str, Vec<f64>)> = Vec::new();
    for batch in texts.chunks(TEXTS_AT_ONCE) {
        let asked = batch.iter().map(|text| encode(model, text)).collect::<Result<Vec<_>>>()?;
        for (text, logits) in batch.iter().zip(model.logits(&asked)?) {
            let place = totals.iter().position(|(form, _)| *form == before(text));
            let place = place.unwrap_or_else(|| {
                totals.push((before(text), vec![0.0; logits.len()]));
                totals.len() - 1
            });
            let top = logits.iter().copied().fold(f32::MIN, f32::max);
            let sum: f64 = logits.iter().map(|logit| f64::from((logit - top).exp())).sum();
            for (total, logit) in totals[place].1.iter_mut().zip(logits) {
                *total += f64::from(logit - top) - sum.ln();
            }
        }
    }
    let Some(((form, first), others)) = totals.split_first() else { return Ok(Vec::new()) };
    let tokenizer = model.tokenizer();
    let scored = |word: String, id: u32| {
        let mut total = *first.get(id as usize)?;
        for (form, totals) in others {
            total += totals.get(tokenizer.token_of(&word, form)? as usize)?;
        }
        Some((word, (total / texts.len() as f64).exp()))
    };
    let (mut words, count): (Vec<_>, _) = match wanted {
        Wanted::Likeliest(count) => {
            let found = best_first(first).filter_map(|id| scored(tokenizer.word(id, form)?, id));
            (found.take(if others.is_empty() { count } else { usize::MAX }).collect(), count)
        }
        Wanted::Among(words) => {
            let found = |word: &&str| scored((*word).to_owned(), tokenizer.token_of(word, form)?);
            (words.iter().filter_map(found).collect(), words.len())
        }
    };
    words.sort_by(|a, b| b.1.total_cmp(&a.1));
    words.truncate(count);
    Ok(words)
}

/// The tokens around the gap that is asked about, and its place among them.
fn encode(model: &TokenModel, text: &Gapped) -> Result<(Sequence, Range<usize>)> {
    let tokenizer = model.tokenizer();
    let no_mask = || Error::model("the model's tokenizer has no mask token, `[MASK]` or `<mask>`");
    let (mask, id) = tokenizer.mask().ok_or_else(no_mask)?;
    // The text may spell the token too, so the gap is found by its offset.
    let offset = text.parts[..=text.asked].join(mask).len();
    let pieces = tokenizer.pieces(&text.parts.join(mask))?;
    let gap = pieces.iter().position(|piece| piece.id == id && piece.bytes.end > offset);
    let (gap, room) = (gap.ok_or_else(no_mask)?, tokenizer.room().min(MOST_TOKENS));
    let start = gap.saturating_sub(room / 2).min(pieces.len().saturating_sub(room));
    let sequence = tokenizer.framed(&pieces[start..pieces.len().min(start + room)])?;
    Ok((sequence, gap - start + 1..gap - start + 2))
}

/// The positions of `scores`, from the highest down.
fn best_first(scores: &[f64]) -> impl Iterator<Item = u32> + use<> {
    (0..scores.len() as u32).sorted_by(|&a, &b| scores[b as usize].total_cmp(&scores[a as usize]))
}

fn add(total: &mut [f32], vector: &[f32], factor: f32) {
    total.iter_mut().zip(vector).for_each(|(total, value)| *total += factor * value);
}

fn make_unit(vector: &mut [f32]) {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|value| *value /= length.max(f32::MIN_POSITIVE));
}

/// Refuses a model that was fine-tuned for another task, before its weights are downloaded.
fn check_purpose(config: &Value, name: &str) -> Result<()> {
    match config["architectures"][0].as_str() {
        Some(class) if class.ends_with("Classification") || class.ends_with("Answering") => {
            Err(Error::model(format!("`{name}` is not a masked language model: it is a `{class}`"))
                .with_help(format!("name one such as `{}`", MaskedModel::DEFAULT)))
        }
        _ => Ok(()),
    }
}

impl fmt::Debug for MaskedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spec())
    }
}
