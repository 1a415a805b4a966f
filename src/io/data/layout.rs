//! What a user may say about a file that could be read in two ways.

use encoding_rs::Encoding;

use crate::base::error::Result;
use crate::io::yaml::{Mapping, Node};

/// Whatever is absent is found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub encoding: Option<&'static Encoding>,
    /// Whether a row names the columns.
    pub header: Option<bool>,
    /// Whether quotes enclose cells. If not, they belong to the text.
    pub quoted: Option<bool>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

impl Layout {
    /// The keys that may stand beside a suite's `file`.
    pub const KEYS: [&str; 4] = ["encoding", "header", "quoted", "sheet"];

    pub fn from_keys(keys: Mapping<'_>) -> Result<Layout> {
        let encoding = |node: &Node| {
            super::encoding::named(node.text()?).map_err(|error| error.at(&node.location))
        };
        Ok(Layout {
            encoding: keys.read("encoding", encoding)?,
            header: keys.read("header", Node::boolean)?,
            quoted: keys.read("quoted", Node::boolean)?,
            sheet: keys.read("sheet", Node::text)?.map(str::to_owned),
        })
    }

    /// This layout, with what it leaves open taken from `other`.
    pub fn or(self, other: Layout) -> Layout {
        Layout {
            encoding: self.encoding.or(other.encoding),
            header: self.header.or(other.header),
            quoted: self.quoted.or(other.quoted),
            sheet: self.sheet.or(other.sheet),
        }
    }
}
