//! The JSON Schema of a `json` expectation: written out in the suite, or in a file.

use super::frame::Frame;
use super::loader::Loader;
use super::survey;
use crate::base::error::{Error, Result};
use crate::cases::judge::generation::Schema;
use crate::io::data;
use crate::io::yaml::{self, Node};

/// JSON Schema ignores the keys that it does not know, so a schema with none of these fits anything.
const CONSTRAINTS: &str = "type properties required items prefixItems enum const $ref allOf anyOf \
    oneOf not if additionalProperties patternProperties propertyNames minProperties maxProperties \
    contains minItems maxItems uniqueItems minimum maximum exclusiveMinimum exclusiveMaximum \
    multipleOf minLength maxLength pattern format dependentRequired";
/// Under these keys, `null` and `1` are words.
const TEXT_KEYS: &[&str] = &["type", "required", "pattern"];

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
        (None, None) => node.to_json(TEXT_KEYS),
        (None, Some(text)) if text.trim_start().starts_with('{') => parsed("the schema", text)?,
        (path, _) => {
            path.map(|_| node.mapping(&["file", "fenced"])).transpose()?;
            let file = loader.read_file(path.unwrap_or(node), frame)?;
            match yaml::is_yaml(&file.name) {
                true => survey::parse(&file)?.to_json(TEXT_KEYS),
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
