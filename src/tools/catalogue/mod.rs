//! What ships in the binary, described from the files and registries themselves, with examples that
//! are made on the spot.

mod documents;
mod lexicons;
mod perturbations;

use serde::Serialize;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::text::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Lexicons,
    Templates,
    Perturbations,
    Suites,
}

/// One lexicon, pack, perturbation or suite.
#[derive(Default, Serialize)]
pub(crate) struct Item {
    pub name: String,
    pub description: String,
    /// How it is written in a suite, or run.
    pub usage: String,
    pub parameters: Vec<Parameter>,
    pub examples: Vec<Example>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The names of a pack's own lexicons.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lexicons: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<ListedTest>,
    /// All of a lexicon's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<Value>,
}

#[derive(Default, Serialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub required: bool,
    pub default: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

#[derive(Clone, Serialize)]
pub(crate) struct Example {
    pub text: Input,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Input>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct ListedTest {
    pub name: String,
    pub capability: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub description: Option<String>,
    pub example: Option<Example>,
}

impl Section {
    pub const ALL: [Section; 4] =
        [Section::Lexicons, Section::Templates, Section::Perturbations, Section::Suites];

    pub fn name(self) -> &'static str {
        ["lexicons", "templates", "perturbations", "suites"][self as usize]
    }

    /// Everything in this section, or the one item called `name`.
    pub fn items(self, name: Option<&str>) -> Result<Vec<Item>> {
        let mut items = match self {
            Section::Lexicons => lexicons::all(),
            Section::Templates => documents::packs()?,
            Section::Perturbations => perturbations::all()?,
            Section::Suites => documents::suites()?,
        };
        let Some(name) = name else { return Ok(items) };
        match items.iter().position(|item| item.name.eq_ignore_ascii_case(name)) {
            Some(position) => Ok(vec![items.swap_remove(position)]),
            None => {
                let what = self.name().trim_end_matches('s');
                Err(Error::unknown(what, name, items.iter().map(|item| &item.name)))
            }
        }
    }
}

/// The first paragraph of the comment with which `lines` start.
fn comment<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let comments = lines.map_while(|line| line.strip_prefix("# "));
    comments.map(str::trim).collect::<Vec<_>>().join(" ")
}
