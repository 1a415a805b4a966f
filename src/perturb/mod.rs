//! Perturbations: small changes to an input, each with the record of its edits.
//!
//! `read` turns YAML into a [`Perturb`]. Most perturbations are a `Family`, a file each, which
//! reads the words of a `Passage` and proposes drafts; `family` turns those into distinct variants
//! and keeps protected text out of their reach. `combine` joins perturbations.

mod affix;
mod case;
mod characters;
mod combine;
mod contractions;
mod dates;
mod entities;
mod family;
mod gender;
mod homoglyphs;
mod informal;
mod locations;
mod names;
mod negate;
mod number_words;
mod numbers;
mod ocr;
mod passage;
mod phrases;
mod punctuation;
mod read;
mod replace;
mod spelling;
mod swap_fields;
mod synonyms;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod ticket;
mod turns;
mod typos;
mod verbs;
mod whitespace;
mod words;

use std::fmt::Debug;

pub(crate) use read::build;
use regex::Regex;
pub(crate) use words::{is_common, is_function_word};

use crate::random::Stream;
use crate::template::Scope;
use crate::text::{Input, Variant};
use crate::yaml::Node;

/// A way to change an input.
pub trait Perturb: Debug + Send + Sync {
    /// Up to [`Context::variants`] distinct variants of `input`; none where the change does not
    /// apply or might change the meaning. Every random choice comes from `context`.
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant>;
}

/// What a perturbation is given beside its input.
#[derive(Debug)]
pub struct Context {
    pub(crate) stream: Stream,
    variants: usize,
}

impl Context {
    pub(crate) fn new(stream: Stream, variants: usize) -> Context {
        Context { stream, variants }
    }

    /// How many variants the test wants.
    pub fn variants(&self) -> usize {
        self.variants
    }

    /// A random number in `0..bound`, from the stream of this test and input.
    ///
    /// # Panics
    ///
    /// If `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.stream.below(bound)
    }
}

/// What the suite around a `perturb:` says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting<'a> {
    pub scope: &'a Scope,
    /// The suite's `fields`, if it has any.
    pub fields: Option<&'a [String]>,
    /// The `protect` patterns of the suite and the test.
    pub protect: &'a [Regex],
    /// The test's `field`, the default for each of its perturbations.
    pub field: Option<&'a Node>,
}

impl<'a> Setting<'a> {
    /// That of a suite with plain texts, which says nothing more.
    pub fn plain(scope: &'a Scope) -> Setting<'a> {
        Setting { scope, fields: None, protect: &[], field: None }
    }
}
