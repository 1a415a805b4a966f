//! The JSON Schema of a `json` expectation: written out in the suite, or in a file.

use serde_json::Value as Json;

use super::frame::Frame;
use super::loader::{self, Loader};
use crate::data;
use crate::error::{Error, Result};
use crate::judge::answers::Schema;
use crate::yaml::{self, Node, Value};

/// JSON Schema ignores the keys that it does not know, so a schema with none of these fits anything.
const CONSTRAINTS: &str = "type properties required items prefixItems enum const $ref allOf anyOf \
    oneOf not if additionalProperties patternProperties propertyNames minProperties maxProperties \
    contains minItems maxItems uniqueItems minimum maximum exclusiveMinimum exclusiveMaximum \
    multipleOf minLength maxLength pattern format dependentRequired";

pub(super) fn read(node: &Node, frame: &Frame, loader: &Loader) -> Result<Schema> {
    if let Some(schema) = node.get("schema") {
        node.mapping(&["schema", "fenced"])?;
        return read(schema, frame, loader);
    }
    let parsed = |name: &str, text: &str| {
        serde_json::from_str(text)
            .map_err(|error| node.error(format!("{name} is not JSON: {error}")))
    };
    let written = match (node.get("file"), node.as_text()) {
        (None, None) => json(node, ""),
        (None, Some(text)) if text.trim_start().starts_with('{') => parsed("the schema", text)?,
        (path, _) => {
            path.map(|_| node.mapping(&["file", "fenced"])).transpose()?;
            let file = loader.read_file(path.unwrap_or(node), frame)?;
            match yaml::is_yaml(&file.name) {
                true => json(&loader::parse(&file)?, ""),
                false => parsed(&format!("`{}`", file.name), &data::decode(&file)?)?,
            }
        }
    };
    if !CONSTRAINTS.split_whitespace().any(|key| written.get(key).is_some()) {
        return Err(node.error("any JSON fits this schema").with_help(
            "write a JSON Schema, such as `{type: object, required: [name]}`, or just `json`",
        ));
    }
    Schema::new(written)
        .map_err(|fault| Error::input(format!("bad JSON Schema: {fault}")).at(&node.location))
}

/// A bare scalar that JSON reads as a number, a truth value or `null` is one. `key` is its parent's.
fn json(node: &Node, key: &str) -> Json {
    match &node.value {
        Value::Empty => Json::Null,
        Value::List(items) => items.iter().map(|item| json(item, key)).collect(),
        Value::Map(entries) => {
            let named =
                entries.iter().map(|(key, value)| (key.as_text().unwrap_or_default(), value));
            named.map(|(key, value)| (key, json(value, key))).collect()
        }
        Value::Text(text) => {
            let (whole, start) = (&node.location.document.text, node.location.bytes.start);
            let is_quoted =
                whole[start..].starts_with(['"', '\'']) || whole[..start].ends_with(['"', '\'']);
            match serde_json::from_str(text) {
                _ if is_quoted || matches!(key, "type" | "required" | "pattern") => (**text).into(),
                Ok(value @ (Json::Number(_) | Json::Bool(_) | Json::Null)) => value,
                _ => (**text).into(),
            }
        }
    }
}
