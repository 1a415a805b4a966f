//! The options that a suite writes under a perturbation's name.

use super::{Setting, Supply};
use crate::base::error::Result;
use crate::io::yaml::{Mapping, Node, Value};

/// The options under a perturbation's name, of which `known` and `field` are allowed.
pub(super) fn options<'a>(node: &'a Node, known: &[&str]) -> Result<Mapping<'a>> {
    if let Value::Text(_) | Value::List(_) = node.value {
        let help = match known.first() {
            Some(key) => format!("name the option, as in `{{{key}: …}}`"),
            None => "this perturbation has no option but `field`: write its name alone".to_owned(),
        };
        return Err(node.expected("options").with_help(help));
    }
    node.mapping(&[known, &["field"]].concat())
}

/// What gives the perturbation at `node` its model or its program.
pub(super) fn supply<'a>(node: &Node, setting: Setting<'a>) -> Result<&'a dyn Supply> {
    setting
        .supply
        .ok_or_else(|| node.error("this needs a model or a program, which only a suite can name"))
}

/// The `count` of a perturbation that has no other option.
pub(super) fn count(node: &Node) -> Result<usize> {
    Ok(options(node, &["count"])?.read("count", Node::count)?.unwrap_or(1))
}
