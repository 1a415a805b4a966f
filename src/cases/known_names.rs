//! The people and places of the shipped lexicons, for checks that make no cases.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::template::Scope;

/// Whether a shipped lexicon has `name` for a person or a place.
pub(super) fn is_known_name(name: &str) -> bool {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let lexicons = ["first_name", "last_name", "city", "country", "us_state"];
        let lexicons = lexicons.into_iter().filter_map(|name| Scope::shipped().find(name));
        lexicons.flat_map(|lexicon| lexicon.words()).collect()
    });
    KNOWN.contains(name)
}
