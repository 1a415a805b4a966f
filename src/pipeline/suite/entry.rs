//! One entry of `template` or `cases`, taken apart. The two share their forms.

use super::frame::Frame;
use super::kind::Expecting;
use super::loader::Loader;
use super::{Kind, Source, expect, turns};
use crate::base::error::{Result, quoted};
use crate::cases::judge::{Expectation, Rule};
use crate::io::yaml::{Mapping, Node, Value};
use crate::model::Join;

/// The keys of an entry that are not fields.
pub(super) const KEYS: &[&str] = &["text", "original", "variants", "expect"];

/// An input as written: one text for each field, or the roles and texts of a conversation.
pub(super) type Texts = Vec<Node>;

pub(super) struct Entry<'a> {
    pub original: Texts,
    /// Present if the entry lists its own.
    pub variants: Option<Vec<Texts>>,
    pub expect: Option<&'a Node>,
}

impl<'a> Entry<'a> {
    pub fn read(node: &'a Node, frame: &Frame, loader: &Loader) -> Result<Entry<'a>> {
        let fields = loader.fields.as_deref().unwrap_or_default();
        let is_field = |key: &str| fields.iter().any(|field| field == key);
        // A field may be called `text` too. Its value is no mapping, and a pack knows nothing of it.
        let plain_of_pack = frame.author_of(node).includer.is_some()
            && fields.iter().all(|field| field == "text" || node.get(field).is_none());
        let wrapped = |key: &&str| {
            node.get(key)
                .is_some_and(|value| !is_field(key) || value.as_map().is_some() || plain_of_pack)
        };
        let wrapper = ["original", "text"].into_iter().find(wrapped);
        let is_bare = !fields.is_empty() || turns::list_of(node).is_some();
        if node.as_map().is_none() || (wrapper.is_none() && is_bare) {
            let original = texts(node, &["expect"], frame, loader)?;
            return Ok(Entry { original, variants: None, expect: node.get("expect") });
        }
        if let Some([(_, value)]) = node.as_map()
            && value.is_empty()
            && wrapper.is_none()
        {
            // `{thing}` without quotes is a mapping to YAML.
            node.text()?;
        }
        let is_prose = |key: &str| key.contains(|c: char| !c.is_ascii_lowercase());
        let keys = node.mapping(KEYS).map_err(|error| match node.as_map() {
            Some([(key, _)]) if key.as_text().is_some_and(is_prose) => {
                error.with_help("put text in quotes if it holds `: `")
            }
            _ => error,
        })?;
        let input = |node| texts(node, &[], frame, loader);
        let (original, variants) = if wrapper == Some("original") {
            keys.forbid("text", "give either `text` or `original`")?;
            // A case from a file may have no variant; it is then filtered.
            let variants = keys.read("variants", |all| all.items().iter().map(input).collect());
            (keys.require("original", "…")?, variants?)
        } else {
            keys.forbid("variants", "variants go with an `original`")?;
            (keys.require("text", "The seat was fine.")?, None)
        };
        Ok(Entry { original: input(original)?, variants, expect: keys.get("expect") })
    }
}

fn texts(node: &Node, other_keys: &[&str], frame: &Frame, loader: &Loader) -> Result<Texts> {
    let text = |node: &Node| node.text().map(|_| node.clone());
    let Some(fields) = loader.fields.as_deref() else {
        return match turns::list_of(node) {
            Some(list) if loader.task.writes() => {
                node.as_map()
                    .map(|_| node.mapping(&[turns::KEYS, other_keys].concat()))
                    .transpose()?;
                turns::read(list)
            }
            Some(_) if node.as_map().is_some() => Err(node
                .error("a classifier reads no conversation")
                .with_help("it needs `task: generation` at the top of the suite")),
            _ => Ok(vec![text(node)?]),
        };
    };
    if node.as_text().is_some()
        && (fields.len() == 1
            || (frame.author_of(node).includer.is_some() && loader.join == Join::Space))
    {
        // A pack does not know the suite's fields, so its plain texts go in the first.
        let others = vec![node.with(Value::Text("".into())); fields.len() - 1];
        return Ok([vec![node.clone()], others].concat());
    }
    if node.as_map().is_none() {
        return Err(node
            .expected("a mapping")
            .with_help(format!("the suite has `fields`, so give {}", quoted(fields))));
    }
    let known: Vec<_> =
        fields.iter().map(String::as_str).chain(other_keys.iter().copied()).collect();
    let keys: Mapping<'_> = node.mapping(&known)?;
    fields.iter().map(|field| text(keys.require(field, "\"\"")?)).collect()
}

/// Fails unless an entry, written at `node`, has both the variants and the label that its test needs.
pub(super) fn check(
    entry: Option<&Entry<'_>>,
    node: &Node,
    expectation: &Expectation<Node>,
    source: Option<&Source>,
    expecting: Expecting<'_>,
) -> Result<()> {
    let refuse = |message: &str, help| Err(node.error(message).with_help(help).of_combination());
    let Expecting { kind, test, .. } = expecting;
    let made = ["perturb", "vary"].into_iter().find(|key| test.get(key).is_some());
    let listed = entry.is_some_and(|entry| entry.variants.is_some());
    if let Some(key) = made.filter(|_| listed) {
        return refuse(
            &format!("this entry lists variants, but the test makes them with `{key}`"),
            "keep one of the two",
        );
    }
    if made.is_none() && !listed {
        if kind != Kind::Mft {
            return refuse(
                &format!("a test of type `{}` needs variants to compare", kind.name()),
                "add `perturb` or `vary` to the test, or write `{original: …, variants: […]}`",
            );
        }
        if expectation.only_if.is_some()
            || matches!(expectation.rule, Rule::Answer { given: Some(_), .. })
        {
            return refuse("`only_if` looks at an original, and this has no variants", "remove it");
        }
    }
    match source {
        _ if !expect::names_no_label(expectation) => Ok(()),
        Some(source) => source
            .require_labels("for a test with no `expect`")
            .map_err(|error| error.at(&node.location).of_combination()),
        None => refuse(
            "no label is expected of this",
            "add `expect`, as in `expect: negative`, to it or to its test",
        ),
    }
}
