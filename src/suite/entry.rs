//! One entry of `template` or `cases`, taken apart. The two share their forms.

use super::frame::Frame;
use super::loader::Loader;
use super::turns;
use crate::error::{Result, quoted};
use crate::model::Join;
use crate::yaml::{Mapping, Node, Value};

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
        let keys = node.mapping(KEYS).map_err(|error| match node.as_map() {
            Some([(key, _)])
                if key
                    .as_text()
                    .is_some_and(|key| key.contains(|c: char| !c.is_ascii_lowercase())) =>
            {
                error.with_help("put text in quotes if it holds `: `")
            }
            _ => error,
        })?;
        let input = |node| texts(node, &[], frame, loader);
        let (original, variants) = if wrapper == Some("original") {
            keys.forbid("text", "give either `text` or `original`")?;
            // A case from a file may have no variant; it is then filtered.
            let variants = keys
                .get("variants")
                .map(|variants| variants.as_list().unwrap_or(std::slice::from_ref(variants)));
            (
                keys.require("original", "…")?,
                variants.map(|variants| variants.iter().map(input).collect()).transpose()?,
            )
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
            Some(list) if !loader.task.is_classification() => {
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
        let empty = Node { value: Value::Text("".into()), location: node.location.clone() };
        return Ok(std::iter::once(node.clone())
            .chain(std::iter::repeat_n(empty, fields.len() - 1))
            .collect());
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
