//! The rows that a model saw in training, kept as hashes, so that it is not scored on them.
//!
//! A row is known by its letters and digits alone, so it matters neither what its columns are
//! called nor what joins them. A row that was held out stays unseen even if a training row has the
//! same text: trackers do get such rows, and `eval` must score the rows that `train` did.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{Files, manifest, tensors};
use crate::base::error::Result;
use crate::base::random::Key;
use crate::io::data::{Row, Rows};
use crate::model::Settings;

/// What one model remembers. The way in which its hashes are made is part of the folder's format.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// Of the whole text of each row, in each order of its columns; and of its identities.
    texts: HashSet<u64>,
    /// Of each text column alone, if there were several.
    fields: HashSet<u64>,
    /// Of the identities of the test rows.
    held_out: HashSet<u64>,
}

/// What some models remember. A row is seen if any of them saw it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen(Vec<Arc<Memory>>);

impl Memory {
    pub const FILE: &str = super::MEMORY_FILE;
    const TENSORS: [&str; 3] = ["texts", "fields", "held_out"];

    /// Of a model that was `shown` some rows of `file`, and started from those of `earlier`.
    pub fn new(file: &Rows, shown: &[&Row], held_out: &[&Row], earlier: &Seen) -> Memory {
        let mut memory = Memory::default();
        let unseen = held_out.iter().filter(|row| !earlier.holds(file, row));
        memory.held_out.extend(unseen.flat_map(|row| identities(file, row)));
        for row in shown {
            let fields = fields(file, row);
            memory.texts.insert(text_key(fields.iter().copied()));
            if file.text_columns.len() > 1 {
                memory.texts.insert(text_key(fields.iter().copied().rev()));
                memory.fields.extend(fields.iter().map(|&field| text_key([field])));
            }
            for identity in identities(file, row) {
                memory.held_out.remove(&identity);
                memory.texts.insert(identity);
            }
        }
        for earlier in &earlier.0 {
            memory.texts.extend(&earlier.texts);
            memory.fields.extend(&earlier.fields);
        }
        memory
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sets = [&self.texts, &self.fields, &self.held_out];
        let sorted = sets.map(|set| set.iter().copied().sorted_unstable().collect_vec());
        let vectors = sorted.iter().map(|hashes| tensors::vector(hashes));
        tensors::write(Memory::TENSORS.into_iter().zip(vectors))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Memory> {
        let [texts, fields, held_out] = Memory::TENSORS.map(|name| {
            let hashes = tensors::read::<u64>(bytes, name);
            hashes.map(HashSet::from_iter).map_err(|why| Files::damaged(Memory::FILE, why))
        });
        Ok(Memory { texts: texts?, fields: fields?, held_out: held_out? })
    }

    fn holds(&self, file: &Rows, row: &Row) -> bool {
        let fields = fields(file, row);
        let whole = text_key(fields.iter().copied());
        // A model of summaries has seen a row that now comes with its description too.
        let has_a_part = || {
            self.fields.is_empty()
                && fields.len() > 1
                && fields.iter().any(|&field| self.texts.contains(&text_key([field])))
        };
        // The very same row is seen, whichever of its columns are read now.
        let is_same = || identities(file, row).any(|identity| self.texts.contains(&identity));
        (self.texts.contains(&whole) || self.fields.contains(&whole) || has_a_part() || is_same())
            && !identities(file, row).any(|identity| self.held_out.contains(&identity))
    }
}

impl Seen {
    /// By the models that `all` name, at any depth.
    pub fn by<'a>(all: impl IntoIterator<Item = &'a Settings>) -> Result<Seen> {
        let mut seen = Seen::default();
        for settings in all {
            for (folder, manifest) in super::folders(settings)? {
                let bytes = manifest.file(&folder, Memory::FILE, &settings.trust)?;
                let memory = Memory::from_bytes(&bytes);
                seen.0.push(Arc::new(memory.map_err(|error| manifest::unusable(&folder, &error))?));
            }
        }
        Ok(seen)
    }

    /// How many models have a memory here.
    pub fn models(&self) -> usize {
        self.0.len()
    }

    /// Whether `row`, which is one of `file`, was kept for a model's test.
    pub fn held_out(&self, file: &Rows, row: &Row) -> bool {
        identities(file, row).any(|own| self.0.iter().any(|it| it.held_out.contains(&own)))
    }

    /// Whether `row`, which is one of `file`, was seen.
    pub fn holds(&self, file: &Rows, row: &Row) -> bool {
        self.0.iter().any(|memory| memory.holds(file, row))
    }
}

fn fields<'a>(file: &Rows, row: &'a Row) -> Vec<&'a str> {
    let cells = file.text_columns.iter().map(|&column| row.cells[column].as_str());
    cells.filter(|cell| !cell.is_empty()).collect()
}

/// A hash of the letters and digits of `fields`, in any case; of their signs, if they have none.
pub(crate) fn text_key<'a>(fields: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut text = String::new();
    for field in fields {
        match field.is_ascii() {
            true => text.push_str(&field.to_ascii_lowercase()),
            false => text.extend(field.nfkc().flat_map(char::to_lowercase)),
        }
    }
    let has_words = text.contains(char::is_alphanumeric);
    text.retain(|sign| if has_words { sign.is_alphanumeric() } else { !sign.is_whitespace() });
    Key::default().text(&text).digest() as u64
}

/// Hashes that tell a row from another with its text: of all its cells, and of its id with its text.
fn identities(file: &Rows, row: &Row) -> impl Iterator<Item = u64> {
    let cells = row.cells.iter().fold(Key::default().text("cells"), |key, cell| key.text(cell));
    let by_id =
        |id: &String| Key::default().text("id").text(id).number(text_key(fields(file, row)));
    [cells].into_iter().chain(row.id.as_ref().map(by_id)).map(|key| key.digest() as u64)
}
