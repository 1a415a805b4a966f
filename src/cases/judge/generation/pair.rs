//! What one check looks at.

use crate::base::output::Written;
use crate::base::text::Input;

/// An input, and one of its answers.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub input: &'a Input,
    pub answer: &'a Written,
}

/// A case of one text has it on both sides.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub original: Side<'a>,
    pub variant: Side<'a>,
    /// An answer of each variant of the case, and the position of this one's among them.
    pub variants: &'a [&'a Written],
    pub position: usize,
}

impl<'a> Pair<'a> {
    pub fn new(original: Side<'a>, variant: Side<'a>) -> Pair<'a> {
        Pair { original, variant, variants: &[], position: 0 }
    }
}
