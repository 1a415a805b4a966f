//! A changed input, with the record of how it was changed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Input;

/// One replacement in one field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    /// The field's position in the input, counted from 0.
    pub field: usize,
    /// Where `from` starts, in the text as the edits before this one left it.
    pub byte_offset: usize,
    /// The text that was taken out.
    pub from: String,
    /// The text that was put in its place.
    pub to: String,
}

/// An input made from another, with the edits that made it, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub(crate) input: Input,
    pub(crate) edits: Vec<Edit>,
}

impl Variant {
    /// A variant with no edits yet.
    pub fn of(input: Input) -> Variant {
        Variant { input, edits: Vec::new() }
    }

    /// Replaces `bytes` of a field with `to`, and records the edit if it changes anything.
    ///
    /// # Panics
    ///
    /// If there is no such field, or `bytes` does not lie on its characters' bounds.
    pub fn replace(&mut self, field: usize, bytes: Range<usize>, to: &str) {
        let text = &mut self.input.texts_mut()[field];
        let from = text[bytes.clone()].to_owned();
        if from != to {
            text.replace_range(bytes.clone(), to);
            self.edits.push(Edit { field, byte_offset: bytes.start, from, to: to.to_owned() });
        }
    }

    /// Like [`Variant::replace`] for many stretches, in one pass over the field. They are in
    /// order, do not overlap, and count their bytes in the text as it now is.
    pub(crate) fn replace_all<'a>(
        &mut self,
        field: usize,
        replacements: impl IntoIterator<Item = (Range<usize>, &'a str)>,
    ) {
        let old = &mut self.input.texts_mut()[field];
        let mut new = String::with_capacity(old.len() + 16);
        let mut copied = 0;
        for (bytes, to) in replacements {
            new.push_str(&old[copied..bytes.start]);
            copied = bytes.end;
            let from = &old[bytes];
            if from != to {
                let (from, to) = (from.to_owned(), to.to_owned());
                self.edits.push(Edit { field, byte_offset: new.len(), from, to });
            }
            new.push_str(to);
        }
        *old = new + &old[copied..];
    }

    /// The input as the edits left it.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The edits, in the order in which they apply.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}
