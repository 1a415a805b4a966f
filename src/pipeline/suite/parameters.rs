//! A pack's `parameters`, and their replacement by an include's arguments.

use crate::base::error::{Error, Result, correction};
use crate::io::yaml::{Extent, Node, Value, check_depth};

/// The keys that any include takes, beside the pack's parameters.
pub(super) const INCLUDE_KEYS: &[&str] = &["as", "skip", "override", "labels", "lexicons"];

/// The keys that an include of `pack` may have.
pub(super) fn keys(pack: &Node) -> Result<Vec<&str>> {
    let declared = pack.entries_under("parameters")?.iter().map(|(name, _)| name.text());
    declared.chain(INCLUDE_KEYS.iter().copied().map(Ok)).collect()
}

/// `pack` with each `$name` replaced. `include` is the pack's name as its includer wrote it.
///
/// A pack may hand an argument on several times over, so what is `repeated` counts for the whole suite.
pub(super) fn bind(
    pack: &Node,
    include: &Node,
    arguments: &Node,
    repeated: &mut Extent,
) -> Result<Node> {
    let mut values = Vec::new();
    for (key, default) in pack.entries_under("parameters")? {
        let name = key.text()?;
        if INCLUDE_KEYS.contains(&name) {
            return Err(key
                .error(format!("`{name}` is a key of every include"))
                .with_help("rename the parameter"));
        }
        let value = arguments.get(name).unwrap_or(default);
        if default.as_text() == Some("required") && arguments.get(name).is_none_or(Node::is_empty) {
            let pack = include.text()?;
            return Err(include
                .error(format!("the pack `{pack}` needs the parameter `{name}`"))
                .with_help(format!("give it, as in `- {pack}: {{{name}: …}}`")));
        }
        values.push((name, value));
    }
    let bound = replaced(pack, &values, repeated)?;
    check_depth(Extent::of(&bound).depth).map_err(|error| error.at(&include.location))?;
    Ok(bound)
}

fn replaced(node: &Node, values: &[(&str, &Node)], repeated: &mut Extent) -> Result<Node> {
    let value = match &node.value {
        Value::Empty => Value::Empty,
        Value::Text(_) => {
            let Some(argument) = argument(node, values)? else { return Ok(node.clone()) };
            repeated
                .repeat(Extent::of(argument), "parameters")
                .map_err(|error| error.at(&node.location))?;
            return Ok(argument.clone());
        }
        Value::List(items) => Value::List(
            items.iter().map(|item| replaced(item, values, repeated)).collect::<Result<_>>()?,
        ),
        Value::Map(entries) => {
            let mut kept = Vec::new();
            for (key, value) in entries.iter() {
                // A parameter with no value takes its key away, so that the key's default holds.
                if !argument(value, values)?.is_some_and(Node::is_empty) {
                    let key = replaced(key, values, repeated)?;
                    kept.push((key, replaced(value, values, repeated)?));
                }
            }
            Value::Map(kept.into())
        }
    };
    Ok(node.with(value))
}

/// The argument that `node` stands for. `$5` and `$AAPL` are text, but a near miss is a slip.
fn argument<'a>(node: &Node, values: &[(&str, &'a Node)]) -> Result<Option<&'a Node>> {
    let Some(written) = node.as_text().and_then(|text| text.strip_prefix('$')) else {
        return Ok(None);
    };
    if let Some((_, value)) = values.iter().find(|(name, _)| *name == written) {
        return Ok(Some(value));
    }
    let names = || values.iter().map(|(name, _)| name);
    let is_word = written.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word && correction(written, names()).is_some() {
        return Err(Error::unknown("parameter", written, names()).at(&node.location));
    }
    Ok(None)
}
