//! Templates and lexicons: the syntax of slots, and the numbered fillings of a template.

mod covering;
mod lexicon;
mod phrase;
mod scope;
mod slots;
mod space;
mod syntax;

pub(crate) use lexicon::{Entry, Lexicon};
pub(crate) use phrase::Phrase;
#[cfg(test)]
pub(crate) use scope::test_scope;
pub(crate) use scope::{Reader, Scope};
pub(crate) use slots::{FindColumn, Pattern, Slots};
pub(crate) use space::{Filling, Size, Space};
