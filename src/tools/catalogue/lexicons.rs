//! The shipped lexicons. Each is described by its file's first comment, and the one above it.

use itertools::Itertools;

use super::{Example, Item, comment};
use crate::base::random::{Key, Permutation};
use crate::base::text::Input;
use crate::cases::template::{Entry, Scope};
use crate::io::source::shipped::Shelf;
use crate::tools::schema;

const EXAMPLES: usize = 8;

pub(super) fn all() -> Vec<Item> {
    let mut items = Vec::new();
    for file in Shelf::Lexicons.names() {
        let root = schema::shipped(Shelf::Lexicons, file);
        let text = &root.location.document.text;
        for (key, _) in root.as_map().unwrap_or_default() {
            let name = key.as_text().unwrap_or_default();
            let Some(lexicon) = Scope::shipped().find(name) else { continue };
            let above: Vec<_> = text[..key.location.bytes.start].lines().collect();
            let start = above.iter().rposition(|line| !line.starts_with('#')).map_or(0, |n| n + 1);
            let comments = [comment(text.lines()), comment(above[start..].iter().copied())];
            let entries = &lexicon.entries;
            let drawn = Permutation::new(entries.len() as u128, Key::default().text(name).stream());
            let example = |position: u128| Example {
                text: Input::text(entries[position as usize].summary()),
                variants: Vec::new(),
                expect: None,
            };
            items.push(Item {
                name: name.to_owned(),
                description: comments.join(" ").trim().to_owned(),
                usage: slots(name, &entries[0]).join(", "),
                examples: drawn.take(EXAMPLES).sorted().map(example).collect(),
                entries: entries.iter().map(Entry::to_json).collect(),
                ..Item::default()
            });
        }
    }
    items
}

/// The slots that name each part of `entry`.
fn slots(name: &str, entry: &Entry) -> Vec<String> {
    match entry {
        Entry::Text(_) => vec![format!("{{{name}}}")],
        Entry::List(items) => {
            let numbered = items.iter().enumerate().take(2);
            numbered.flat_map(|(index, item)| slots(&format!("{name}[{index}]"), item)).collect()
        }
        Entry::Parts(parts) => {
            parts.iter().flat_map(|(key, part)| slots(&format!("{name}.{key}"), part)).collect()
        }
    }
}
