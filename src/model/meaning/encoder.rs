//! A sentence encoder that embeds each distinct text once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;

use super::sentences;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::base::text::Input;
use crate::model::Settings;
use crate::model::builtin::SentenceEncoder;
use crate::model::spec::Home;

/// How many texts are tokenized at once.
const BATCH: usize = 1024;

pub(super) struct Encoder {
    model: SentenceEncoder,
    known: Mutex<HashMap<Box<str>, Arc<[f32]>>>,
}

/// A text, or one of its sentences, with its embedding, which has length 1.
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub vector: Arc<[f32]>,
}

impl Encoder {
    pub fn load(home: &Home, settings: &Settings, watcher: &Watcher) -> Result<Encoder> {
        let model = SentenceEncoder::open(home, settings, watcher)?;
        Ok(Encoder { model, known: Mutex::default() })
    }

    pub fn fingerprint(&self) -> &str {
        &self.model.fingerprint
    }

    /// Whether the model reads all of `text`.
    pub fn fits(&self, text: &str) -> bool {
        self.model.reads_whole(text)
    }

    pub fn sentences<'a>(&self, text: &'a str) -> Vec<&'a str> {
        sentences::split(text, |sentence| self.fits(sentence))
    }

    /// Embeds both sides of every pair.
    pub fn embed<'a>(
        &self,
        pairs: Vec<[Vec<&'a str>; 2]>,
        cancel: &Cancel,
    ) -> Result<Vec<[Vec<Piece<'a>>; 2]>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let texts = pairs.iter().flatten().flatten().copied();
        let unknown: IndexSet<&str> = texts.filter(|text| !known.contains_key(*text)).collect();
        for batch in Vec::from_iter(unknown).chunks(BATCH) {
            let inputs: Vec<_> = batch.iter().copied().map(Input::text).collect();
            let embedded = self.model.embed(&Vec::from_iter(&inputs), cancel);
            for (&text, embedded) in batch.iter().zip(embedded) {
                known.insert(text.into(), embedded?.vector.into());
            }
        }
        let piece = |text| Piece { text, vector: known[text].clone() };
        let sides = |sides: [Vec<&'a str>; 2]| sides.map(|it| it.into_iter().map(piece).collect());
        Ok(pairs.into_iter().map(sides).collect())
    }
}

impl Piece<'_> {
    pub fn cosine(&self, other: &Piece) -> f64 {
        dot(&self.vector, &other.vector)
    }
}

pub(super) fn dot(first: &[f32], second: &[f32]) -> f64 {
    first.iter().zip(second).map(|(a, b)| f64::from(*a) * f64::from(*b)).sum()
}

/// For each of `own`, the position among `others` of the piece that is most like it.
pub(super) fn nearest(own: &[Piece], others: &[Piece], cancel: &Cancel) -> Result<Vec<usize>> {
    let verbatim: HashMap<_, _> = others.iter().map(|other| other.text).zip(0..).collect();
    let nearest = |piece: &Piece| {
        cancel.check()?;
        Ok(verbatim.get(piece.text).copied().unwrap_or_else(|| {
            let cosines = others.iter().map(|other| piece.cosine(other)).enumerate();
            cosines.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a text has a sentence").0
        }))
    };
    own.iter().map(nearest).collect()
}
