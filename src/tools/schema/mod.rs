//! The JSON Schema of suites and packs, for editors. The loader does not use it: tests keep the
//! two in step.

#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::base::error::Result;
use crate::io::data;
use crate::io::source::shipped::Shelf;
use crate::io::source::{Place, folder_of, write_whole};
use crate::io::yaml::{self, Node};

/// What the schema is called beside a suite.
pub(crate) const FILE_NAME: &str = "checklist.schema.json";

/// A value that a pack's argument will replace.
const PARAMETER: &str = r"^\$.+";

pub(crate) fn schema() -> Value {
    let mut written = embedded(include_str!("suite.yaml"));
    written["definitions"]["perturb"] = perturb_schema();
    written["definitions"]["include"] = include_schema(&written["definitions"]["arguments"]);
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#"});
    merge(&mut schema, expanded(written));
    let definitions = schema["definitions"].as_object_mut().expect("it has definitions");
    definitions.values_mut().for_each(admit_parameters);
    schema
}

/// The schema as the text of a file.
pub(crate) fn text() -> String {
    format!("{:#}\n", schema())
}

/// The comment by which an editor finds the schema beside a suite.
pub(crate) fn line() -> String {
    format!("# yaml-language-server: $schema=./{FILE_NAME}\n")
}

/// Writes the schema beside the suite at `suite`, and gives the [`line`] with which that starts.
///
/// An earlier schema is replaced. Any other file of that name is left as it is.
pub(crate) fn beside(suite: &Path) -> Result<String> {
    let path = folder_of(suite).join(FILE_NAME);
    let is_ours = |bytes: Vec<u8>| {
        serde_json::from_slice(&bytes).is_ok_and(|old: Value| old["title"] == schema()["title"])
    };
    if !path.exists() || (path.is_file() && std::fs::read(&path).is_ok_and(is_ours)) {
        write_whole(&path, |out| out.write_all(text().as_bytes()))?;
    }
    Ok(line())
}

/// What is written of each perturbation, by its name.
pub(crate) fn perturbations() -> Value {
    embedded(include_str!("perturbations.yaml"))
}

/// The YAML of a shipped lexicon file, pack or suite.
pub(crate) fn shipped(shelf: Shelf, name: &str) -> Node {
    let file = Place::Shipped(shelf, format!("{name}.yaml").into()).read();
    let parsed = file.and_then(|file| yaml::parse(&file.name, data::decode(&file)?));
    parsed.expect("the shipped files are YAML")
}

fn embedded(text: &str) -> Value {
    yaml::parse("schema", text.to_owned()).expect("the schema's sources are YAML").to_json(&[])
}

fn perturb_schema() -> Value {
    let (notes, mut forms, mut keys) = (perturbations(), Vec::new(), Map::new());
    let field =
        json!({"is": "field", "description": "The field to change: a name, `each` or `all`."});
    for (name, note) in notes.as_object().into_iter().flatten() {
        let Value::Object(note) = note else { continue };
        let description = &note["description"];
        let mut options = json!({"keys": note.get("options")});
        options["keys"]["field"] = field.clone();
        let mut values = Vec::from_iter(note.get("value").cloned());
        if !note.contains_key("usage") {
            forms.push(json!({"const": name, "description": description}));
            values.push(json!({"type": "null"}));
        }
        values.insert(0, options);
        keys.insert(name.to_owned(), json!({"description": description, "anyOf": values}));
    }
    let description = "Short for `{python: FILE.py:FUNCTION}` or `{cmd: COMMAND}`.";
    forms.push(json!({"type": "string", "pattern": "^(python|cmd):", "description": description}));
    keys.insert("field".to_owned(), field);
    forms.push(json!({"keys": keys, "minProperties": 1, "maxProperties": 2}));
    forms.push(json!({"type": "array", "minItems": 1, "items": {"is": "perturb"}}));
    json!({"anyOf": forms})
}

/// A shipped pack with its own parameters, or a path with any.
fn include_schema(arguments: &Value) -> Value {
    const PATH: &str = r"[./\\]";
    let (mut forms, mut packs) = (Vec::new(), Map::new());
    for name in Shelf::Templates.names() {
        let pack = shipped(Shelf::Templates, name).to_json(&[]);
        let description = pack.get("description").cloned().unwrap_or(json!("A shipped pack."));
        let (mut keys, mut required) = (arguments["properties"].clone(), Vec::new());
        for (parameter, default) in pack["parameters"].as_object().into_iter().flatten() {
            keys[parameter] = if default == "required" {
                required.push(parameter);
                json!({"description": "A parameter that the pack needs."})
            } else {
                json!({"description": "A parameter of the pack.", "default": default})
            };
        }
        if required.is_empty() {
            forms.push(json!({"const": name, "description": description}));
        }
        let kinds = if required.is_empty() { json!(["object", "null"]) } else { json!("object") };
        let own =
            json!({"description": description, "keys": keys, "type": kinds, "required": required});
        packs.insert(name.to_owned(), own);
    }
    forms.push(json!({"type": "string", "pattern": PATH, "description": "The path of a pack."}));
    let paths = json!({PATH: {"is": "arguments"}});
    forms.push(
        json!({"keys": packs, "patternProperties": paths, "minProperties": 1, "maxProperties": 1}),
    );
    json!({"anyOf": forms})
}

fn merge(into: &mut Value, from: Value) {
    if let (Value::Object(into), Value::Object(from)) = (into, from) {
        into.extend(from);
    }
}

/// The schemas right inside `schema`.
fn parts(schema: &mut Value) -> Vec<&mut Value> {
    let mut parts = Vec::new();
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (&**keyword, value) {
            ("properties" | "patternProperties" | "definitions", Value::Object(named)) => {
                parts.extend(named.values_mut());
            }
            ("anyOf", Value::Array(choices)) => parts.extend(choices),
            ("items" | "additionalProperties", part @ Value::Object(_)) => parts.push(part),
            _ => {}
        }
    }
    parts
}

/// `written` with its short forms spelt out.
fn expanded(written: Value) -> Value {
    let Value::Object(written) = written else { return written };
    let mut schema = json!({});
    for (keyword, value) in written {
        let spelt = match &*keyword {
            "is" => {
                json!({"$ref": format!("#/definitions/{}", value.as_str().unwrap_or_default())})
            }
            "keys" => json!({"type": "object", "properties": value, "additionalProperties": false}),
            "many" => json!({"anyOf": [value, {"type": "array", "minItems": 1, "items": value}]}),
            _ => json!({keyword: value}),
        };
        merge(&mut schema, spelt);
    }
    for part in parts(&mut schema) {
        *part = expanded(part.take());
    }
    schema
}

/// Lets `$name` stand for `schema` and for each of its parts, as it may in a pack.
fn admit_parameters(schema: &mut Value) {
    parts(schema).into_iter().for_each(admit_parameters);
    let parameter = json!({"type": "string", "pattern": PARAMETER});
    let Value::Object(schema) = schema else { return };
    if let Some(words) = schema.shift_remove("enum") {
        schema.insert("anyOf".to_owned(), json!([{"enum": words}, parameter]));
    } else if let Some(Value::String(pattern)) = schema.get_mut("pattern") {
        *pattern = format!("{pattern}|{PARAMETER}");
    } else if let Some(kinds) = schema.get("type") {
        let mut kinds = kinds.as_array().cloned().unwrap_or_else(|| vec![kinds.clone()]);
        if !kinds.contains(&json!("string")) {
            kinds.push(json!("string"));
            schema.insert("type".to_owned(), kinds.into());
            schema.insert("pattern".to_owned(), json!(PARAMETER));
        }
    }
}
