//! Small changes to an input that keep most of its structure, so that a reader gets far into it.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::first_line;
use crate::base::random::{Key, Stream};
use crate::io::yaml;

/// Changes the inputs of one reader, with words from its dictionary and parts of its seeds.
pub struct Mutator {
    /// The inputs that `fuzz/seeds` has for the reader, in the order of their names.
    pub seeds: Vec<Vec<u8>>,
    words: Vec<String>,
    /// Every value of the seeds that stands under a key, with that key.
    parts: Vec<(String, Value)>,
}

impl Mutator {
    /// That of the reader called `target`.
    pub fn new(target: &str) -> Mutator {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
        let read = |path: &PathBuf| std::fs::read(path).expect("the file can be read");
        let entries = std::fs::read_dir(folder.join("seeds").join(target)).expect("it has seeds");
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let seeds: Vec<_> = paths.iter().map(read).collect();

        let dictionary = read(&folder.join(format!("dictionaries/{target}.dict")));
        let word = |line: &str| {
            let escaped = line.trim_matches('"').replace(r"\x", "%");
            percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
        };
        let words = String::from_utf8_lossy(&dictionary).lines().map(word).collect();
        let mut parts = Vec::new();
        seeds.iter().filter_map(|seed| split(seed)).for_each(|(_, tree)| gather(&tree, &mut parts));
        Mutator { seeds, words, parts }
    }

    /// `input` after a change or two, which `seed` chooses.
    pub fn mutated(&self, input: &[u8], seed: u64) -> Vec<u8> {
        let stream = &mut Key::seeded(seed).stream();
        let changes = 0..1 + stream.below(2);
        match split(input).filter(|_| stream.below(4) > 0) {
            Some((start, mut tree)) => {
                for _ in changes {
                    let place = stream.below(size(&tree));
                    self.change_value(nth(&mut tree, place), stream);
                }
                [start, tree.to_string().as_bytes()].concat()
            }
            None => changes.fold(input.to_vec(), |bytes, _| self.changed_bytes(bytes, stream)),
        }
    }

    fn change_value(&self, value: &mut Value, stream: &mut Stream) {
        match (&mut *value, stream.below(8)) {
            (Value::Object(entries), 0..6) if !entries.is_empty() => {
                let key = entries.keys().nth(stream.below(entries.len())).cloned();
                let key = key.expect("it is one of them");
                // Most often a value that the seeds have under this key; else any, under its own.
                let is_any = stream.below(3) == 0;
                let parts = self.parts.iter().filter(|part| is_any || part.0 == key);
                match stream.choose(&Vec::from_iter(parts)).filter(|_| stream.below(5) > 0) {
                    Some((key, part)) => entries.insert(key.clone(), part.clone()),
                    None => entries.shift_remove(&key),
                };
            }
            (Value::Array(items), choice @ 0..6) if !items.is_empty() => {
                let place = stream.below(items.len());
                match choice {
                    0 | 1 => drop(items.remove(place)),
                    2 | 3 => items.push(items[place].clone()),
                    _ => stream.shuffle(items),
                }
            }
            (Value::String(text), 0..4) => {
                let changed = self.changed_bytes(text.clone().into_bytes(), stream);
                *text = String::from_utf8_lossy(&changed).into_owned();
            }
            (Value::Number(_), 0..4) => *value = stream.below(10).into(),
            (_, 4) => *value = json!([value.take()]),
            (_, 5) => *value = stream.choose(&self.words).cloned().into(),
            _ => {
                let blanks =
                    [json!(null), json!(true), json!(""), json!(" "), json!([]), json!({})];
                let small = [json!(0), json!(1), json!(2), json!(-1), json!(0.5)];
                let vast = [
                    json!(1e308),
                    json!(1 << 24),
                    json!(u32::MAX),
                    json!(i64::MAX),
                    json!(u64::MAX),
                ];
                let edges = [&blanks[..], &small, &vast].concat();
                *value = edges[stream.below(edges.len())].clone();
            }
        }
    }

    fn changed_bytes(&self, mut bytes: Vec<u8>, stream: &mut Stream) -> Vec<u8> {
        let start = stream.below(bytes.len() + 1);
        let end = bytes.len().min(start + stream.below(12));
        let word = stream.choose(&self.words).cloned().unwrap_or_default().into_bytes();
        let (old, new) = match stream.below(5) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].repeat(1 + stream.below(3))),
            2 => (start..end.min(start + 1), vec![stream.below(256) as u8]),
            3 => (start..end, word),
            _ => (start..start, word),
        };
        bytes.splice(old, new);
        bytes
    }
}

/// The list or mapping that `bytes` hold, as JSON or as YAML.
pub(super) fn tree(bytes: &[u8]) -> Option<Value> {
    let from_yaml =
        || Some(yaml::parse("", String::from_utf8(bytes.into()).ok()?).ok()?.to_json(&[]));
    let tree = serde_json::from_slice(bytes).ok().or_else(from_yaml);
    tree.filter(|tree| tree.is_object() || tree.is_array())
}

/// The tree that is all of `input`, or all but its first line; and what comes before it.
fn split(input: &[u8]) -> Option<(&[u8], Value)> {
    let (_, rest) = first_line(input);
    let below = || Some((&input[..input.len() - rest.len()], tree(rest)?));
    tree(input).map(|tree| (&input[..0], tree)).or_else(below)
}

fn children(tree: &Value) -> impl Iterator<Item = &Value> {
    let values = tree.as_object().into_iter().flat_map(|entries| entries.values());
    tree.as_array().into_iter().flatten().chain(values)
}

fn gather(tree: &Value, parts: &mut Vec<(String, Value)>) {
    parts.extend(tree.as_object().cloned().into_iter().flatten());
    children(tree).for_each(|child| gather(child, parts));
}

fn size(tree: &Value) -> usize {
    1 + children(tree).map(size).sum::<usize>()
}

/// The value at `place`, where a value comes before all that it holds.
fn nth(tree: &mut Value, mut place: usize) -> &mut Value {
    if place == 0 {
        return tree;
    }
    place -= 1;
    let children: Vec<_> = match tree {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    };
    for child in children {
        match place.checked_sub(size(child)) {
            Some(later) => place = later,
            None => return nth(child, place),
        }
    }
    unreachable!("the place is below the size of the tree")
}
