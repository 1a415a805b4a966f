//! The labels that tests name, and their renaming by includes.

use super::frame::Frame;
use crate::base::error::{Error, Location, Result};
use crate::base::output::{find_label, label_key};
use crate::io::yaml::Node;

/// A label that a test names.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub label: String,
    pub location: Location,
    /// Whether it stands in a pack, whose labels its includer can rename.
    pub in_pack: bool,
}

/// The `labels` of the includes around a label, from the nearest.
#[derive(Clone, Debug)]
pub(crate) struct Renames(Vec<Vec<(String, String)>>);

impl Renames {
    pub(super) fn around(label: &Node, frame: &Frame) -> Renames {
        Renames(frame.author_of(label).outwards().map(|frame| frame.renames.clone()).collect())
    }

    pub fn apply(&self, label: String) -> String {
        self.0.iter().fold(label, |label, renames| {
            let renamed = renames.iter().find(|(from, _)| label_key(from) == label_key(&label));
            renamed.map_or(label, |(_, to)| to.clone())
        })
    }
}

impl Mention {
    /// `written` is what `node` says, or one of the things that it can say as a template.
    pub(super) fn new(written: &str, node: &Node, frame: &Frame) -> Mention {
        Mention {
            label: Renames::around(node, frame).apply(written.to_owned()),
            location: node.location.clone(),
            in_pack: frame.author_of(node).includer.is_some(),
        }
    }

    /// Fails unless the label is one of `labels`.
    pub fn check(&self, labels: &[String]) -> Result<()> {
        if find_label(labels, &self.label).is_some() {
            return Ok(());
        }
        let error = Error::unknown("label", &self.label, labels).at(&self.location);
        let rename =
            format!("an include renames a pack's labels with `labels: {{{}: YOURS}}`", self.label);
        Err(if self.in_pack { error.with_aside(rename) } else { error })
    }
}
