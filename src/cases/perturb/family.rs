//! What the perturbations that edit words share: drafts, and the way from drafts to variants.

use std::collections::HashSet;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use regex::Regex;

use super::code;
use super::passage::{Passage, Spot};
use super::{Context, Failure, Perturb};
use crate::base::error::Error;
use crate::base::random::{Permutation, Stream};
use crate::base::text::Effect;
use crate::base::text::{Input, LetterCase, Variant, article};

/// A kind of change to the words of an input.
pub(super) trait Family: Debug + Send + Sync {
    /// Offers drafts to `variants`, in random order.
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>);

    /// Whether it may change [code](super::code) too.
    fn reaches_code(&self) -> bool {
        false
    }
}

/// An input, and those of its fields that may be changed.
pub(super) struct Scene<'a> {
    pub input: &'a Input,
    pub passages: &'a [Passage<'a>],
}

impl<'a> Scene<'a> {
    pub fn spots(&self) -> impl Iterator<Item = Spot<'a>> + use<'a> {
        self.passages.iter().flat_map(Passage::spots)
    }

    /// Whether its writer uses them, so that a name would have one.
    pub fn has_capitals(&self) -> bool {
        self.spots().any(|it| it.is_word() && it.text().contains(char::is_uppercase) && !it.is("i"))
    }
}

/// Replacements whose offsets all count in the original.
#[derive(Debug, Default)]
pub(super) struct Draft {
    changes: Vec<(usize, Range<usize>, String)>,
    touches_protected: bool,
}

impl Draft {
    /// A draft of one change.
    pub fn of(passage: &Passage<'_>, bytes: Range<usize>, to: impl Into<String>) -> Draft {
        let mut draft = Draft::default();
        draft.put(passage, bytes, to);
        draft
    }

    pub fn put(&mut self, passage: &Passage<'_>, bytes: Range<usize>, to: impl Into<String>) {
        self.touches_protected |= passage.protects(&bytes);
        self.changes.push((passage.field, bytes, to.into()));
    }

    /// Replaces the words from `first` up to the byte `end`, and mends the article before them.
    pub fn reword(&mut self, first: Spot<'_>, end: usize, to: impl Into<String>) {
        let to = to.into();
        self.mend_article(first, &to);
        self.put(first.passage, first.bytes().start..end, to);
    }

    /// Makes an "a" or "an" before `spot` suit `phrase`.
    pub fn mend_article(&mut self, spot: Spot<'_>, phrase: &str) {
        let opens = spot.prev().is("\" “ ' ‘ ( $ £ € *") && spot.gap().is_empty();
        let before = if opens { spot.prev().prev() } else { spot.prev() };
        if !before.is("a an") || before.next().gap().is_empty() {
            return;
        }
        // In "plan A works" and "gate A 8", the capital is a letter.
        let is_letter =
            before.text() == "A" && !before.opens_sentence() && spot.case() != LetterCase::Upper;
        let wanted = article(phrase);
        if !is_letter && before.word() != wanted {
            self.put(before.passage, before.bytes(), before.case().apply(wanted));
        }
    }

    fn apply(mut self, input: &Input) -> Option<Variant> {
        if self.touches_protected || self.changes.is_empty() {
            return None;
        }
        // Changes overlap only where an article is both replaced and mended; the first stays.
        self.changes.sort_by_key(|(field, bytes, _)| (*field, bytes.start, bytes.end));
        self.changes.dedup_by(|later, kept| later.0 == kept.0 && later.1.start < kept.1.end);
        let mut variant = Variant::of(input.clone());
        for changes in self.changes.chunk_by(|a, b| a.0 == b.0) {
            let replacements = changes.iter().map(|(_, bytes, to)| (bytes.clone(), to.as_str()));
            variant.replace_all(changes[0].0, replacements);
        }
        Some(variant)
    }
}

/// The distinct variants found so far for one input.
pub(super) struct Variants<'a> {
    original: &'a Input,
    stream: &'a mut Stream,
    failure: &'a Failure,
    wanted: usize,
    found: Vec<Variant>,
    seen: HashSet<Input>,
}

impl<'a> Variants<'a> {
    pub fn new(original: &'a Input, context: &'a mut Context) -> Variants<'a> {
        let (stream, failure, wanted) = (&mut context.stream, &context.failure, context.variants);
        Variants { original, stream, failure, wanted, found: Vec::new(), seen: HashSet::new() }
    }

    /// Says that a model or a program has failed.
    pub fn fail(&self, error: Error) {
        self.failure.set(error);
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= self.wanted
    }

    /// Keeps `variant` if it is new and there is room, and says whether it did.
    pub fn keep(&mut self, variant: Variant) -> bool {
        let is_new = !self.is_full()
            && variant.input != *self.original
            && (self.wanted == 1 || self.seen.insert(variant.input.clone()));
        if is_new {
            self.found.push(variant);
        }
        is_new
    }

    pub fn offer(&mut self, draft: Draft) {
        if let Some(variant) = draft.apply(self.original) {
            self.keep(variant);
        }
    }

    /// Offers the draft of each of `sites`, in random order, until there are enough.
    pub fn each<T>(&mut self, sites: &[T], mut draft: impl FnMut(&T) -> Draft) {
        for site in Permutation::new(sites.len() as u128, fork(self.stream)) {
            self.offer(draft(&sites[site as usize]));
            if self.is_full() {
                break;
            }
        }
    }

    /// Offers random drafts until there are enough, or no new one turns up.
    pub fn draw(&mut self, mut draft: impl FnMut(&mut Stream) -> Option<Draft>) {
        let original = self.original;
        self.draw_variants(|stream| draft(stream)?.apply(original));
    }

    /// Draws drafts of `count` changes, as [`at_several`] makes them, if there are that many `sites`.
    pub fn draw_at<T>(
        &mut self,
        sites: &mut [T],
        count: usize,
        mut change: impl FnMut(&T, &mut Draft, &mut Stream) -> bool,
    ) {
        if sites.len() >= count {
            self.draw(|stream| at_several(sites, count, stream, &mut change));
        }
    }

    /// Like [`Variants::draw`], for finished variants.
    pub fn draw_variants(&mut self, mut variant: impl FnMut(&mut Stream) -> Option<Variant>) {
        // With n variants found and one as likely still to find, 8n draws miss it with odds e^-8.
        let mut misses = 0;
        while !self.is_full() && misses < 24 + 8 * self.found.len() {
            let kept = variant(self.stream).is_some_and(|variant| self.keep(variant));
            misses = if kept { 0 } else { misses + 1 };
        }
    }

    pub fn finish(self) -> Vec<Variant> {
        self.found
    }
}

/// A stream of its own, so that how much is drawn from it does not disturb `stream`.
pub(super) fn fork(stream: &mut Stream) -> Stream {
    crate::base::random::Key::seeded(stream.below_u128(1 << 64) as u64).stream()
}

/// Makes `count` changes, each at another of `sites`; `change` says whether it made one.
pub(super) fn at_several<T>(
    sites: &mut [T],
    count: usize,
    stream: &mut Stream,
    mut change: impl FnMut(&T, &mut Draft, &mut Stream) -> bool,
) -> Option<Draft> {
    let (mut draft, mut made) = (Draft::default(), 0);
    for place in 0..sites.len() {
        sites.swap(place, place + stream.below(sites.len() - place));
        made += usize::from(change(&sites[place], &mut draft, stream));
        if made == count {
            return Some(draft);
        }
    }
    None
}

/// A family at work on one field, or on all.
#[derive(Debug)]
pub(super) struct Applied {
    pub family: Arc<dyn Family>,
    pub field: Option<usize>,
    pub protect: Vec<Regex>,
    pub effect: Effect,
}

impl Perturb for Applied {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let texts = input.texts().iter().enumerate();
        let chosen = texts.filter(|(field, _)| self.field.is_none_or(|only| only == *field));
        let kept = |field: usize, text: &str| {
            let own =
                context.kept.iter().filter(|it| it.0 == field && self.effect == Effect::Damages);
            let code = (!self.family.reaches_code()).then(|| code::stretches(text));
            own.flat_map(|(_, span)| span.places(text)).chain(code.into_iter().flatten()).collect()
        };
        let passages: Vec<_> = chosen
            .map(|(field, text)| Passage::new(field, text, &self.protect, kept(field, text)))
            .collect();
        let mut variants = Variants::new(input, context);
        self.family.propose(&Scene { input, passages: &passages }, &mut variants);
        let mut variants = variants.finish();
        variants.iter_mut().flat_map(|it| &mut it.edits).for_each(|edit| edit.effect = self.effect);
        variants
    }
}
