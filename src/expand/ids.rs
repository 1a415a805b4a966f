//! A case's id: a hash of its test's name, its expectation, its inputs and, for a repeat, its occurrence.

use std::collections::HashMap;

use crate::case::{Case, Id};
use crate::random::Key;
use crate::suite::Test;

/// The part of the hash that cases with one expectation share.
pub(super) fn prefix(test: &Test, case: &Case) -> Key {
    let expectation =
        serde_json::to_string(&case.expectation).expect("an expectation is plain data");
    Key::default().text(&test.name).text(&expectation)
}

pub(super) fn content(prefix: &Key, case: &Case) -> Key {
    let key = prefix.clone().number(u64::from(case.original.is_some()));
    let variants = case.variants.iter().flatten().map(|variant| &variant.input);
    case.original.iter().chain(variants).fold(key, |key, input| input.add_to(key))
}

/// Counts the repeats among the cases of one test.
#[derive(Default)]
pub(super) struct Ids(HashMap<u64, u64>);

impl Ids {
    /// The id of the next case, whose `content` hashes to `digest`.
    pub fn of(&mut self, digest: u64, content: impl FnOnce() -> Key) -> Id {
        let occurrence = *self.0.entry(digest).and_modify(|count| *count += 1).or_insert(0);
        Id(if occurrence == 0 { digest } else { content().number(occurrence).digest() as u64 })
    }
}
