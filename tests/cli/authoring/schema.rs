//! The schema, as another validator and another reader of YAML see it.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Value, json};

use crate::support::Project;

pub struct Schema(boon::Schemas, boon::SchemaIndex);

impl Schema {
    pub fn new() -> Schema {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        let printed = Project::new().run(&["schema"]).exits(0).json();
        compiler.add_resource("urn:suite", printed).unwrap();
        let index = compiler.compile("urn:suite", &mut schemas).unwrap();
        Schema(schemas, index)
    }

    pub fn check(&self, document: &Value) -> Result<(), String> {
        self.0.validate(document, self.1).map_err(|error| format!("{error:#}"))
    }
}

/// YAML as an editor reads it: a word without quotes may be a number, a truth value or nothing.
pub fn json_of(yaml: &str) -> Value {
    let (mut open, mut anchors) = (vec![(0, Vec::new())], HashMap::<usize, Value>::new());
    for event in Parser::new_from_str(yaml) {
        let (anchor, value) = match event.unwrap_or_else(|error| panic!("{error} in:\n{yaml}")).0 {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, .. } => {
                let typed = if matches!(&*value, "" | "~") { "null" } else { &value };
                (anchor_id, serde_json::from_str(typed).unwrap_or(json!(value)))
            }
            Event::Scalar { value, anchor_id, .. } => (anchor_id, json!(value)),
            Event::Alias { anchor_id, .. } => (0, anchors[&anchor_id].clone()),
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } => open.pop().map(|(id, items)| (id, json!(items))).unwrap(),
            Event::MappingEnd { .. } => {
                open.pop().map(|(id, items)| (id, mapping(&items))).unwrap()
            }
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        open.last_mut().unwrap().1.push(value);
    }
    open.remove(0).1.pop().unwrap_or_default()
}

fn mapping(items: &[Value]) -> Value {
    let entries = |pair: &[Value]| match &pair[0] {
        Value::String(key) if key == "<<" => {
            pair[1].as_object().unwrap().clone().into_iter().collect()
        }
        Value::String(key) => vec![(key.clone(), pair[1].clone())],
        other => vec![(other.to_string(), pair[1].clone())],
    };
    items.chunks(2).flat_map(entries).collect()
}

#[test]
fn every_shipped_suite_and_pack_is_valid() {
    let (schema, root) = (Schema::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    let folders = ["suites", "templates", "tests/fixtures/format-1", "tests/browser"];
    let files = folders.iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let files = files.map(|file| file.unwrap().path());
    let files: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == "yaml")).collect();
    assert!(files.len() >= 16);
    for path in files {
        let checked = schema.check(&json_of(&std::fs::read_to_string(&path).unwrap()));
        checked.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

#[test]
fn what_the_loader_refuses_for_its_form_the_schema_refuses_too() {
    let schema = Schema::new();
    let suite = |top: &str, keys: &str| {
        format!("{{{top} tests: [{{name: t, capability: C, cases: [a], {keys}}}]}}")
    };
    let good = suite("x-mine: [1], seed: 1_000,", "type: inv, perturb: [{typos: }, names]");
    assert_eq!(schema.check(&json_of(&good)), Ok(()));
    Project::with_suite(&good).run(&["validate", "suite.yaml"]).exits(0);
    for (top, keys) in [
        ("lables: [a],", "type: mft, expect: a"),
        ("max_failure_rate: 25,", "type: mft, expect: a"),
        ("include: [negatoin],", "type: mft, expect: a"),
        ("include: [robustness],", "type: mft, expect: a"),
        ("include: [{negation: {sample: 1}}],", "type: mft, expect: a"),
        ("lexicons: {x: []},", "type: mft, expect: a"),
        ("", "expect: a"),
        ("", "type: mtf, expect: a"),
        ("", "type: mft, expect: a, samples: 0"),
        ("", "type: mft, expect: a, samples: many"),
        ("", "type: inv, perturb: typo"),
        ("", "type: inv, perturb: append"),
        ("", "type: inv, perturb: {typos: {cuont: 2}}"),
        ("", "type: inv, perturb: {any: [{case: {to: small}}]}"),
        ("", "type: dir, perturb: typos, expect: {not_dwon: a}"),
    ] {
        let bad = suite(top, keys);
        assert!(schema.check(&json_of(&bad)).is_err(), "{bad}");
        Project::with_suite(&bad).run(&["validate", "suite.yaml"]).exits(2);
    }
}
