//! How much a reader has to walk. Values are shared, so a short text can stand for a vast tree.

use super::{Node, Value};
use crate::base::error::Result;
use crate::io::source::limits;

/// The size of a value with every repeat written out; or that of all the repeats so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    values: usize,
    text_bytes: usize,
    /// The lists and mappings on the longest way in.
    pub depth: usize,
}

impl Extent {
    /// That of a list or a mapping with nothing in it yet.
    pub(super) const OPEN: Extent = Extent { values: 1, text_bytes: 0, depth: 1 };

    pub fn of(node: &Node) -> Extent {
        let holding = |extent: Extent, item| extent.holding(Extent::of(item));
        match &node.value {
            Value::Empty => Extent { values: 1, text_bytes: 0, depth: 0 },
            Value::Text(text) => Extent { values: 1, text_bytes: text.len(), depth: 0 },
            Value::List(items) => items.iter().fold(Extent::OPEN, holding),
            Value::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).fold(Extent::OPEN, holding)
            }
        }
    }

    /// This list or mapping with one more item.
    pub(super) fn holding(self, item: Extent) -> Extent {
        Extent {
            values: self.values + item.values,
            text_bytes: self.text_bytes + item.text_bytes,
            depth: self.depth.max(item.depth + 1),
        }
    }

    /// Counts one more repeat, and fails if there have been too many. `makers` is what makes them.
    pub fn repeat(&mut self, value: Extent, makers: &str) -> Result<()> {
        *self = self.holding(value);
        limits::REPEATED_VALUES.check(self.values, format_args!("{makers} repeat more"))?;
        limits::REPEATED_TEXT.check(self.text_bytes, format_args!("{makers} repeat more text"))
    }
}

/// Fails if values that are nested `depth` deep are too deep.
pub(crate) fn check_depth(depth: usize) -> Result<()> {
    limits::NESTING.check(depth, "values are nested deeper")
}
