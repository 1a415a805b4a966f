//! The lexicons whose entries get a rate over all the tests that share them.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::test::Test;
use crate::cases::template::Lexicon;

/// A longer lexicon is one of words, and not of groups.
const MOST_GROUPS: usize = 50;

/// Gives each of the suite's `own` tests the names of the lexicons that another of them has too.
pub(super) fn note(own: &mut [Test]) {
    let lexicons = |test: &Test| -> Vec<(String, *const Lexicon)> {
        let slots = test.templates().iter().flat_map(|template| template.space.slots());
        let few = slots.filter(|(.., lexicon)| (2..=MOST_GROUPS).contains(&lexicon.entries.len()));
        few.map(|(_, name, lexicon)| (name.to_owned(), Arc::as_ptr(lexicon))).unique().collect()
    };
    let users: HashMap<_, _> = own.iter().flat_map(lexicons).counts();
    for test in own {
        let shared = lexicons(test).into_iter().filter(|lexicon| users[lexicon] > 1);
        test.shared_lexicons = shared.map(|(name, _)| name).collect();
    }
}
