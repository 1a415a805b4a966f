//! A test's `cases`: written out in the suite, or in a file. They are never read as templates.

use std::sync::Arc;

use indexmap::IndexSet;

use super::entry::{self, Entry, Texts};
use super::expect::Expecting;
use super::loader::Loader;
use super::{Kind, test};
use crate::data;
use crate::error::{Document, Error, Location, Result, quoted, suggestion};
use crate::judge::Expectation;
use crate::source::File;
use crate::text::Input;
use crate::yaml::{Node, Value};

#[derive(Debug)]
pub(crate) struct Listed {
    pub original: Input,
    pub variants: Option<Vec<Input>>,
    pub expectation: Arc<Expectation>,
    /// Its place in the list, or its line in the file, counted from 1.
    pub number: usize,
}

pub(super) fn read(
    node: &Node,
    expecting: Expecting<'_>,
    loader: &mut Loader,
) -> Result<Vec<Listed>> {
    let nodes = if node.as_map().is_some() {
        let path = node.mapping(&["file"])?.require("file", "cases.jsonl")?;
        let file = loader.read_file(path, expecting.frame)?;
        of_file(&file, expecting, loader).map_err(|error| error.at(&path.location))?
    } else {
        node.list()
            .map_err(|error| error.with_help("list the cases, or write `{file: cases.txt}`"))?;
        (1..).zip(node.one_or_more()?.iter().cloned()).collect()
    };
    let mut shared = None;
    let mut listed = Vec::with_capacity(nodes.len());
    for (number, node) in &nodes {
        let entry = Entry::read(node, expecting.frame, loader)?;
        let written = expecting.read(entry.expect)?;
        test::check_entry(Some(&entry), node, &written, None, expecting)?;
        let expectation = match &shared {
            Some(shared) if entry.expect.is_none() => Arc::clone(shared),
            _ => Arc::new(test::literal(&written, expecting, loader)?),
        };
        if entry.expect.is_none() {
            shared = Some(expectation.clone());
        }
        let input = |texts: &Texts| {
            Input::shaped(
                loader.fields.clone(),
                texts.iter().filter_map(Node::as_text).map(str::to_owned).collect(),
            )
        };
        let variants = entry.variants.map(|variants| variants.iter().map(input).collect());
        listed.push(Listed {
            original: input(&entry.original),
            variants,
            expectation,
            number: *number,
        });
    }
    Ok(listed)
}

/// The cases in a file, each with its line, as if they had been written in the suite.
fn of_file(
    file: &File,
    expecting: Expecting<'_>,
    loader: &mut Loader,
) -> Result<Vec<(usize, Node)>> {
    let mut records = records(file, &mut loader.notices)?;
    if records.is_empty() {
        return Err(Error::input(format!("`{}` holds no case", file.name))
            .with_help("give it one case a line"));
    }
    let fields = loader.fields.as_deref().unwrap_or_default();
    let known: Vec<_> =
        fields.iter().map(String::as_str).chain(entry::KEYS.iter().copied()).collect();
    let label_serves = expecting.kind == Kind::Mft && expecting.test.get("expect").is_none();
    let mut unread = IndexSet::new();
    for object in records.iter_mut().filter_map(|(_, record)| record.as_object_mut()) {
        let has_expect = object.contains_key("expect");
        for (key, value) in std::mem::take(object) {
            let folded = key.trim().to_lowercase();
            let name = match folded.as_str() {
                "label" if label_serves && !has_expect => "expect",
                "variant" => "variants",
                folded => {
                    known.iter().copied().find(|name| name.to_lowercase() == folded).unwrap_or(&key)
                }
            };
            if !known.contains(&name) && !suggestion(name, &known).starts_with("did you mean") {
                unread.insert(key);
            } else if !(matches!(name, "expect" | "original") && value.is_null()
                || name == "expect" && value == "")
            {
                // A near miss stays, to be refused with its line.
                object.insert(name.to_owned(), value);
            }
        }
    }
    if !unread.is_empty() {
        loader.notices.push(format!("the cases of `{}` do not use {}", file.name, quoted(unread)));
    }

    // Errors quote each case, as it was understood, on the line where it stands in the file.
    let (mut text, mut line, mut spans) = (String::new(), 1, Vec::new());
    for (number, record) in &records {
        text.extend(std::iter::repeat_n('\n', number.saturating_sub(line)));
        line = line.max(*number);
        let start = text.len();
        text.push_str(&record.to_string());
        spans.push(start..text.len());
    }
    let document = Arc::new(Document { name: file.name.clone(), text });
    let nodes = records.iter().zip(spans).map(|((number, record), bytes)| {
        (*number, node(record, &Location { document: document.clone(), bytes }))
    });
    Ok(nodes.collect())
}

fn records(file: &File, notices: &mut Vec<String>) -> Result<Vec<(usize, serde_json::Value)>> {
    let name = file.name.to_lowercase();
    if [".jsonl", ".ndjson", ".json"]
        .iter()
        .any(|ending| name.trim_end_matches(".gz").ends_with(ending))
    {
        return data::json_lines(file);
    }
    if !data::is_table(file) {
        let text = data::decode(file)?;
        return Ok((1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| (number, line.into()))
            .collect());
    }
    let mut table = data::read_table(file)?;
    notices.append(&mut table.notices);
    let record = |cells: Vec<String>| match cells.as_slice() {
        [text] => text.as_str().into(),
        _ => table.columns.iter().cloned().zip(cells).collect(),
    };
    Ok(table.rows.into_iter().map(|row| (row.line, record(row.cells))).collect())
}

fn node(json: &serde_json::Value, location: &Location) -> Node {
    use serde_json::Value as Json;
    let text =
        |text: &str| Node { value: Value::Text(text.into()), location: location.narrow(text) };
    let value = match json {
        Json::Null => Value::Empty,
        Json::String(string) => return text(string),
        Json::Bool(_) | Json::Number(_) => return text(&json.to_string()),
        Json::Array(items) => Value::List(items.iter().map(|item| node(item, location)).collect()),
        Json::Object(entries) => Value::Map(
            entries.iter().map(|(key, value)| (text(key), node(value, location))).collect(),
        ),
    };
    Node { value, location: location.clone() }
}
