//! Rows that name their own fields, from JSON or Parquet → a table.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::table::{Record, Table};
use crate::error::Result;

/// Objects in which Jira, the Hugging Face viewer and Elasticsearch keep a row's own fields.
const ENVELOPES: [&str; 3] = ["fields", "row", "_source"];

/// A longer list of numbers is an embedding or token ids, which would only fill the memory.
const LONGEST_NUMBER_LIST: usize = 64;

/// A table under construction. A nested field becomes the column `outer.inner`.
pub(super) struct Objects {
    table: Table,
    /// Each column's first spelling, under its name in lower case.
    columns: IndexMap<String, String>,
    empty: Vec<usize>,
    pull_requests: Vec<usize>,
}

impl Objects {
    pub fn new(table: Table) -> Objects {
        Objects { table, columns: IndexMap::new(), empty: Vec::new(), pull_requests: Vec::new() }
    }

    pub fn add(&mut self, line: usize, row: Value) -> Result<()> {
        let mut record = Record::new(line, Vec::new());
        match row {
            Value::Null => self.empty.push(line),
            Value::Object(fields) if fields.is_empty() => self.empty.push(line),
            Value::Object(fields) if is_pull_request(&fields) => self.pull_requests.push(line),
            Value::Object(fields) => {
                self.add_fields(&mut record, "", fields);
                self.table.rows.push(record);
            }
            Value::String(_) => {
                self.add_field(&mut record, "text", row);
                self.table.rows.push(record);
            }
            _ => {
                return Err(self
                    .table
                    .error(line, "this row is neither an object nor a string")
                    .with_help(r#"write each row like {"text": "…", "label": "…"}"#));
            }
        }
        self.table.check_size(self.table.rows.len(), self.columns.len())
    }

    pub fn finish(mut self) -> Result<Table> {
        self.table.skipped(&self.empty, "empty row", "");
        self.table.skipped(&self.pull_requests, "pull request", "");
        for row in &mut self.table.rows {
            row.cells.resize(self.columns.len(), String::new());
        }
        Ok(Table { columns: self.columns.into_values().collect(), ..self.table })
    }

    fn add_fields(&mut self, record: &mut Record, prefix: &str, fields: Map<String, Value>) {
        for (key, value) in fields {
            match value {
                Value::Object(inner) if prefix.is_empty() && ENVELOPES.contains(&key.as_str()) => {
                    self.add_fields(record, "", inner);
                }
                _ => self.add_field(record, &format!("{prefix}{}", key.trim()), value),
            }
        }
    }

    fn add_field(&mut self, record: &mut Record, name: &str, value: Value) {
        let is_list = value.is_array();
        let values = match value {
            Value::String(text) => vec![text],
            Value::Array(items) if items.len() > LONGEST_NUMBER_LIST && items[0].is_number() => {
                Vec::new()
            }
            Value::Array(items) => items.iter().map(scalar).collect(),
            Value::Object(fields) if fields.get("type").is_some_and(|kind| kind == "doc") => {
                vec![document_text(&Value::Object(fields))]
            }
            Value::Object(mut fields) => {
                // GraphQL wraps every list in an object.
                let own = fields.shift_remove("nodes").or_else(|| fields.get("name").cloned());
                if let Some(own) = own {
                    self.add_field(record, name, own);
                }
                return self.add_fields(record, &format!("{name}."), fields);
            }
            _ => vec![scalar(&value)],
        };
        let entry = self.columns.entry(name.to_lowercase());
        let column = entry.index();
        entry.or_insert_with(|| name.to_owned());
        if is_list {
            self.table.list_columns.insert(column);
        }
        values.into_iter().for_each(|value| record.add(column, value));
    }
}

/// A value as one cell. Trackers write a label or a component as an object with a `name`.
pub(super) fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.get("name").map_or_else(|| value.to_string(), scalar),
    }
}

/// GitHub lists pull requests among issues, and marks them with this field.
fn is_pull_request(fields: &Map<String, Value>) -> bool {
    fields.contains_key("title") && fields.get("pull_request").is_some_and(Value::is_object)
}

/// The words of a description in the tree of paragraphs that Jira Cloud exports.
fn document_text(node: &Value) -> String {
    let children = node["content"].as_array().into_iter().flatten();
    let inner: String = children.map(document_text).collect();
    match node["type"].as_str() {
        Some("paragraph" | "heading" | "codeBlock" | "hardBreak") => inner + "\n",
        _ => node["text"].as_str().map_or(inner, str::to_owned),
    }
}
