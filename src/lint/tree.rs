//! Finding the value at a place in a YAML tree, and a copy of the tree with that value changed.

use std::sync::Arc;

use crate::error::Location;
use crate::yaml::{Node, Value};

/// One entry of a mapping, or one item of a list.
#[derive(Clone)]
pub(super) struct Step {
    position: usize,
    pub key: Option<Node>,
    pub value: Node,
}

impl Step {
    /// The key, which is empty in a list.
    pub fn name(&self) -> &str {
        self.key.as_ref().and_then(Node::as_text).unwrap_or_default()
    }
}

pub(super) fn holds(outer: &Location, inner: &Location) -> bool {
    Arc::ptr_eq(&outer.document, &inner.document)
        && outer.bytes.start <= inner.bytes.start
        && inner.bytes.end <= outer.bytes.end
}

fn steps(node: &Node) -> impl Iterator<Item = Step> {
    let items = node.as_list().unwrap_or_default().iter().map(|item| (None, item));
    let entries = node.as_map().unwrap_or_default().iter().map(|(key, value)| (Some(key), value));
    let step = |(position, (key, value)): (usize, (Option<&Node>, &Node))| Step {
        position,
        key: key.cloned(),
        value: value.clone(),
    };
    items.chain(entries).enumerate().map(step)
}

/// The way to the deepest of the first entries whose key or value is `wanted`.
///
/// Every branch is searched, since an alias puts a value far from where it was written.
pub(super) fn path_to(node: &Node, wanted: &impl Fn(&Node) -> bool) -> Option<Vec<Step>> {
    steps(node).find_map(|step| {
        let here = || step.key.iter().chain([&step.value]).any(wanted).then(Vec::new);
        let mut path = path_to(&step.value, wanted).or_else(here)?;
        path.insert(0, step);
        Some(path)
    })
}

/// `node` with `entry` at the end of `path`, or with nothing there.
pub(super) fn replaced(node: &Node, path: &[Step], entry: Option<(Option<Node>, Node)>) -> Node {
    let (step, rest) = path.split_first().expect("a path has a step");
    let entry = match rest {
        [] => entry,
        _ => Some((step.key.clone(), replaced(&step.value, rest, entry))),
    };
    let mut entries: Vec<_> = steps(node).map(|step| (step.key, step.value)).collect();
    entries.splice(step.position..=step.position, entry);
    let entries = entries.into_iter();
    let value = match node.value {
        Value::List(_) => Value::List(entries.map(|(_, item)| item).collect()),
        _ => Value::Map(entries.filter_map(|(key, value)| Some((key?, value))).collect()),
    };
    Node { value, location: node.location.clone() }
}
