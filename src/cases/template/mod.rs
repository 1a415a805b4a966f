//! Templates and lexicons: the syntax of slots, and the numbered fillings of a template.

mod covering;
mod lexicon;
mod mask;
mod mask_slots;
mod mask_tags;
mod phrase;
mod scope;
mod side;
mod slots;
mod space;
mod syntax;

pub(crate) use lexicon::{Entry, Lexicon};
pub(crate) use mask::{FillMask, Gapped, Masking, Suggestion, Wanted};
pub(crate) use mask_tags::tag_names;
pub(crate) use phrase::Phrase;
#[cfg(test)]
pub(crate) use scope::test_scope;
pub(crate) use scope::{Reader, Scope, checked_name};
pub(crate) use side::Side;
pub(crate) use slots::{FindColumn, Pattern, Slots};
pub(crate) use space::{Filling, Size, Space};
pub(crate) use syntax::{escaped, lexicons_named};
