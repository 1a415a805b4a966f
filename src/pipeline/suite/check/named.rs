//! What follows the name of an expectation: its value and its options.

use crate::base::error::Result;
use crate::io::yaml::Node;

/// One expectation: its name, what follows that, and the mapping in which it stands.
#[derive(Clone, Copy)]
pub(super) struct NamedCheck<'a> {
    pub key: &'a Node,
    pub value: &'a Node,
    pub around: &'a Node,
}

impl<'a> NamedCheck<'a> {
    /// The value, unless it only says that the expectation is wanted.
    pub fn argument(&self) -> Result<Option<&'a Node>> {
        match self.value.boolean() {
            Ok(true) => Ok(None),
            Ok(false) => Err(self.value.error("an expectation cannot be switched off").with_help(
                format!("remove it, or expect its opposite with `{{not: {}}}`", self.key.text()?),
            )),
            Err(_) => Ok(Some(self.value).filter(|value| !value.is_empty())),
        }
    }

    /// An option stands beside its expectation, or inside it.
    fn option(&self, name: &str) -> Option<&'a Node> {
        self.value.get(name).or(self.around.get(name))
    }

    pub fn switch(&self, name: &str, default: bool) -> Result<bool> {
        self.option(name).map_or(Ok(default), Node::boolean)
    }

    pub fn share(&self) -> Result<f64> {
        let Some(node) = self.option("share") else { return Ok(1.0) };
        let share = Some(node.fraction()?).filter(|share| *share > 0.0);
        share.ok_or_else(|| node.error("any answer has a share of 0").with_help("raise it"))
    }

    pub fn tolerance(&self) -> Result<f64> {
        self.option("tolerance").map_or(Ok(0.0), amount)
    }
}

pub(super) fn amount(node: &Node) -> Result<f64> {
    let amount = node.number().ok().filter(|amount| *amount >= 0.0);
    amount.ok_or_else(|| node.expected("a tolerance of 0 or more"))
}

pub(super) fn whole(node: &Node) -> Result<usize> {
    node.whole_number().map(|number| usize::try_from(number).unwrap_or(usize::MAX))
}

/// One text, or a list of any length.
pub(super) fn texts(node: &Node) -> Result<Vec<Node>> {
    node.items().iter().map(|item| item.text().map(|_| item.clone())).collect()
}

/// One text or more, none of them blank.
pub(super) fn phrases(node: &Node) -> Result<Vec<Node>> {
    let phrase = |item: &Node| match item.text()?.trim() {
        "" => Err(item.error("a blank text is in every answer").with_help("remove it")),
        _ => Ok(item.clone()),
    };
    node.one_or_more()?.iter().map(phrase).collect()
}
