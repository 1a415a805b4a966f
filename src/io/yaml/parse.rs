//! The parser's events → a tree, with anchors and merge keys resolved within a budget.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span};

use super::{Extent, Node, Value, check_depth};
use crate::base::error::{Document, Error, Location, Result};

/// Parses the one document in `text`. `name` is the file's name in errors.
pub(crate) fn parse(name: &str, text: String) -> Result<Node> {
    let document = Arc::new(Document { name: name.to_owned(), text });
    let mut builder = Builder::default();
    for event in Parser::new_from_str(&document.text) {
        let (event, span) = event.map_err(|error| syntax_error(&document, &error))?;
        builder.accept(event, locate(&document, span))?;
    }
    let start = Location { document: document.clone(), bytes: 0..0 };
    Ok(builder.root.unwrap_or(Node { value: Value::Empty, location: start }))
}

fn locate(document: &Arc<Document>, span: Span) -> Location {
    let bytes = span.byte_range().filter(|bytes| document.text.get(bytes.clone()).is_some());
    Location { document: document.clone(), bytes: bytes.unwrap_or(0..0) }
}

fn syntax_error(document: &Arc<Document>, error: &ScanError) -> Error {
    let location = locate(document, Span::empty(*error.marker()));
    // The parser's own limit lies above ours, but it reads ahead.
    if let (ErrorKind::RecursionLimitExceeded, Err(deep)) = (error.kind(), check_depth(usize::MAX))
    {
        return deep.at(&location);
    }
    let line = document.text.lines().nth(location.line() - 1).unwrap_or_default();
    let indented_by_tab = line.chars().take_while(|c| c.is_whitespace()).any(|c| c == '\t');
    let help = match error.kind() {
        _ if indented_by_tab => "indent with spaces: YAML does not allow tabs there",
        _ if document.text.trim_start().starts_with("```") => "remove the Markdown fence around it",
        _ if document.text.contains(":\u{a0}") || line.starts_with('\u{a0}') => {
            "retype the no-break spaces in the file's indentation and after its colons"
        }
        ErrorKind::UnknownQuotedScalarEscape => "use single quotes around text with backslashes",
        ErrorKind::UnclosedQuotedScalar => "close the quotes",
        ErrorKind::UnknownAnchor => "put text that starts with `*` in quotes",
        _ if line.contains(": {") || line.contains("- {") => {
            "check the brackets, and put text that starts with `{` in quotes"
        }
        _ => "check the indentation, brackets and quotes on this line and the one above",
    };
    Error::input(format!("bad YAML: {}", error.info())).with_help(help).at(&location)
}

/// A finished value, with how much a reader would have to walk.
#[derive(Clone)]
struct Measured {
    node: Node,
    extent: Extent,
}

/// A list or mapping whose end has not come yet.
struct Open {
    anchor: usize,
    location: Location,
    items: Vec<Node>,
    extent: Extent,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, Measured>,
    aliased: Extent,
    root: Option<Node>,
}

impl Builder {
    fn accept(&mut self, event: Event<'_>, location: Location) -> Result<()> {
        match event {
            Event::Scalar { tag: Some(tag), .. } if !tag.is_yaml_core_schema() => {
                Err(Error::input("YAML reads a word that starts with `!` as a tag")
                    .with_help("put the text in quotes")
                    .at(&location))
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let unwritten = matches!(style, ScalarStyle::Plain { .. })
                    && (location.bytes.is_empty() || value.is_empty());
                let value = if unwritten { Value::Empty } else { Value::Text(value.into()) };
                let node = Node { value, location };
                self.add(anchor_id, Measured { extent: Extent::of(&node), node })
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                check_depth(self.open.len() + 1).map_err(|error| error.at(&location))?;
                let (items, extent) = (Vec::new(), Extent::OPEN);
                self.open.push(Open { anchor: anchor_id, location, items, extent });
                Ok(())
            }
            Event::SequenceEnd { .. } => {
                self.close(&location, |items| Ok(Value::List(items.into())))
            }
            Event::MappingEnd { .. } => self.close(&location, mapping),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, &location),
            _ => Ok(()),
        }
    }

    fn alias(&mut self, anchor: usize, location: &Location) -> Result<()> {
        let Some(anchored) = self.anchors.get(&anchor).cloned() else {
            return Err(Error::input("this alias is inside the value that it names")
                .with_help("move it out of that value")
                .at(location));
        };
        (self.aliased.repeat(anchored.extent, "aliases"))
            .and_then(|()| check_depth(self.open.len() + anchored.extent.depth))
            .map_err(|error| error.at(location))?;
        self.add(0, anchored)
    }

    fn close(
        &mut self,
        end: &Location,
        finish: impl FnOnce(Vec<Node>) -> Result<Value>,
    ) -> Result<()> {
        let Open { anchor, mut location, items, extent } =
            self.open.pop().expect("the parser pairs each end with a start");
        // A block's end is reported at the next token, which may be many comments away.
        let last_item = items.last().map(|item| item.location.bytes.end);
        let end = if end.bytes.is_empty() { last_item.unwrap_or(0) } else { end.bytes.end };
        location.bytes.end = location.bytes.end.max(end);
        self.add(anchor, Measured { node: Node { value: finish(items)?, location }, extent })
    }

    fn add(&mut self, anchor: usize, done: Measured) -> Result<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, done.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.extent = parent.extent.holding(done.extent);
                parent.items.push(done.node);
            }
            None if done.node.is_empty() => {}
            None if self.root.is_some() => {
                let error = done.node.error("a second YAML document starts here");
                return Err(error.with_help("remove the `---` above it"));
            }
            None => self.root = Some(done.node),
        }
        Ok(())
    }
}

/// Pairs keys with values. A key written here beats a merged one, and an earlier merge a later.
fn mapping(items: Vec<Node>) -> Result<Value> {
    let mut entries: Vec<(Node, Node)> = Vec::new();
    let mut merged = Vec::new();
    let mut seen = HashSet::new();
    for pair in items.chunks_exact(2) {
        let (key, value) = (&pair[0], &pair[1]);
        let name = key.as_text().ok_or_else(|| {
            key.expected("a word as the key").with_help("put text that starts with `{` in quotes")
        })?;
        if name == "<<" {
            for source in value.one_or_more()? {
                merged.extend(source.entries()?);
            }
        } else if seen.insert(name) {
            entries.push((key.clone(), value.clone()));
        } else {
            let first = entries.iter().find(|(earlier, _)| earlier.as_text() == Some(name));
            let line = first.map_or(0, |(earlier, _)| earlier.location.line());
            let help = format!("it is also on line {line}; keep one of them");
            return Err(key.error(format!("repeated key `{name}`")).with_help(help));
        }
    }
    merged.retain(|(key, _)| key.as_text().is_some_and(|name| seen.insert(name)));
    entries.extend(merged.into_iter().cloned());
    Ok(Value::Map(entries.into()))
}

#[cfg(test)]
mod tests {
    use super::super::test_node;
    use super::*;

    fn error_of(text: &str) -> String {
        parse("test.yaml", text.to_owned()).unwrap_err().to_string()
    }

    #[test]
    fn scalars_stay_the_text_that_was_typed() {
        let words = ["no", "null", "~", "007", "1.10", "1e3", "0x1F", "2024-01-01"];
        assert_eq!(test_node(&format!("[{}]", words.join(", "))).texts().unwrap(), words);
    }

    #[test]
    fn an_unwritten_value_differs_from_an_empty_text() {
        let node = test_node("a:\nb: ''\nc: {d: , e}\nf:");
        assert!(node.get("a").unwrap().is_empty());
        assert_eq!(node.get("b").unwrap().as_text(), Some(""));
        assert!(
            node.get("c").unwrap().entries().unwrap().iter().all(|(_, value)| value.is_empty())
        );
        assert!(node.get("f").unwrap().is_empty());
    }

    #[test]
    fn own_keys_beat_merged_ones() {
        let node = test_node("base: &base {a: 1, b: 2}\nchild: {<<: *base, b: 3}");
        let child = node.get("child").unwrap();
        assert_eq!(child.get("a").unwrap().as_text(), Some("1"));
        assert_eq!(child.get("b").unwrap().as_text(), Some("3"));
    }

    #[test]
    fn locations_count_bytes_past_accents_and_emoji() {
        let node = test_node("é😀: x\nkey: wörd");
        let location = &node.get("key").unwrap().location;
        assert_eq!(&location.document.text[location.bytes.clone()], "wörd");
        assert_eq!(location.line(), 2);
    }

    #[test]
    fn bad_documents_are_refused_with_line_and_cure() {
        for (text, expected) in [
            ("a: 1\nb: 2\na: 3", "test.yaml:3: repeated key `a`; it is also on line 1"),
            ("a:\n\tb: 1", "indent with spaces"),
            ("```yaml\na: 1\n```", "remove the Markdown fence"),
            ("a: 1\nb:\u{a0}2\nc: 3", "retype the no-break spaces"),
            ("a: 1\n---\nb: 2", "test.yaml:3: a second YAML document"),
            ("a: &x [*x]", "inside the value that it names"),
            ("a: {x} is good", "put text that starts with `{` in quotes"),
            ("a: !important note", "as a tag"),
        ] {
            assert!(error_of(text).contains(expected), "{text:?}: {}", error_of(text));
        }
    }

    #[test]
    fn an_alias_bomb_and_deep_nesting_are_refused() {
        let mut bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_owned();
        for level in 1..10 {
            let aliases = vec![format!("*a{}", level - 1); 10].join(", ");
            bomb += &format!("a{level}: &a{level} [{aliases}]\n");
        }
        assert!(error_of(&bomb).contains("aliases repeat more than the limit"));
        assert!(
            error_of(&format!("{}{}", "[".repeat(100), "]".repeat(100))).contains("nested deeper")
        );
    }
}
