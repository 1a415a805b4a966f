//! Inputs, and the edits that turn one into another. Offsets are the job of this module alone.

mod article;
mod carry;
mod edit;
mod growth;
mod input;
pub(crate) mod json;
mod letters;
mod markup;
mod span;
mod tokens;
mod visible;
mod wording;

pub(crate) use article::article;
pub(crate) use carry::{Loss, additions, renamed, swaps};
pub(crate) use edit::Effect;
pub use edit::{Edit, Variant};
pub(crate) use growth::most_added;
pub use input::{Input, Turn};
pub(crate) use letters::{LetterCase, bare, graphemes, unaccented};
pub(crate) use markup::markup;
pub use span::Span;
pub(crate) use span::{is_whole, occurrences};
pub(crate) use tokens::{Token, TokenKind, apostrophe_of, folded, is_unspaced, tokens};
pub(crate) use visible::{is_hidden, visible};
pub(crate) use wording::{counted, excerpt, grouped, shortened};
