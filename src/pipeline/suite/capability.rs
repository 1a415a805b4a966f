//! Names of capabilities, in which `Paraphrase/Question form` lies under `Paraphrase`.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::base::output::label_key;
use crate::base::sorting::Rank;

/// Reports indent each level, so slashes past this many are only a part of the name.
const DEEPEST: usize = 5;

/// The capabilities from the root down to `name` itself. A slash needs a name on each side.
pub(crate) fn lineage(name: &str) -> Vec<&str> {
    let is_name = |part: Option<&str>| part.is_some_and(|part| !part.trim().is_empty());
    let nests = |at: &usize| {
        is_name(name[..*at].rsplit('/').next()) && is_name(name[at + 1..].split('/').next())
    };
    let slashes = name.match_indices('/').map(|(at, _)| at).take(DEEPEST).take_while(nests);
    slashes.map(|at| name[..at].trim_end()).chain([name]).collect()
}

/// The capability that `name` lies directly under.
pub(crate) fn parent(name: &str) -> Option<&str> {
    lineage(name).into_iter().nth_back(1)
}

/// How many capabilities `name` lies under.
pub(crate) fn depth(name: &str) -> usize {
    lineage(name).len() - 1
}

/// What `name` adds to its parent's.
pub(crate) fn last_part(name: &str) -> &str {
    parent(name).map_or(name, |parent| name[parent.len()..].trim_start()[1..].trim_start())
}

/// The form in which two spellings of one capability are equal.
pub(crate) fn key(name: &str) -> String {
    lineage(name).into_iter().map(|own| label_key(last_part(own))).collect::<Vec<_>>().join("/")
}

/// `names` and all that they lie under, each followed by its own, and else in the order given.
pub(crate) fn outline<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let all: IndexSet<&str> = names.into_iter().flat_map(lineage).collect();
    let mut outline = Vec::from_iter(all.iter().copied());
    outline.rank_by_key(|name| {
        lineage(name).iter().map(|above| all.get_index_of(above)).collect::<Vec<_>>()
    });
    outline
}

/// The [`outline`] of the capabilities of `items`, each with the items at or under it.
pub(crate) fn grouped<'a, T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    capability: impl Fn(T) -> &'a str,
) -> IndexMap<&'a str, Vec<T>> {
    let names = outline(items.clone().map(&capability));
    let mut groups: IndexMap<_, _> = names.into_iter().map(|name| (name, Vec::new())).collect();
    for item in items {
        lineage(capability(item)).into_iter().for_each(|name| groups[name].push(item));
    }
    groups
}

/// Gives each capability, at every level, the spelling that comes first.
pub(super) fn respell<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut spellings: HashMap<String, String> = HashMap::new();
    for name in names {
        let (mut spelt, mut read) = (String::new(), 0);
        for level in lineage(name) {
            spelt = spellings.entry(key(level)).or_insert(spelt + &level[read..]).clone();
            read = level.len();
        }
        *name = spelt;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slash_nests_only_between_two_names() {
        for (name, above, last) in [
            ("Negation", &[][..], "Negation"),
            ("A/B/C", &["A", "A/B"], "C"),
            ("A / B", &["A"], "B"),
            ("A/", &[], "A/"),
            ("/A", &[], "/A"),
            ("A/http://b", &["A"], "http://b"),
        ] {
            assert_eq!((&lineage(name)[..depth(name)], last_part(name)), (above, last));
        }
    }

    #[test]
    fn the_outline_puts_each_under_its_root_in_the_order_of_first_mention() {
        assert_eq!(outline(["B/y", "A", "B/x/1", "B", "B/y"]), ["B", "B/y", "B/x", "B/x/1", "A"]);
    }

    #[test]
    fn each_level_keeps_its_first_spelling() {
        let mut names = ["Typos/Swap", "typos / swap", "TYPOS/Drop", "typos"].map(String::from);
        respell(names.iter_mut());
        assert_eq!(names, ["Typos/Swap", "Typos/Swap", "Typos/Drop", "Typos"]);
    }

    proptest::proptest! {
        #[test]
        fn the_lineage_of_a_parent_is_the_start_of_its_childs(name in "[aB /é]{0,20}") {
            let levels = lineage(&name);
            for (depth, level) in levels.iter().enumerate() {
                proptest::prop_assert_eq!(lineage(level), &levels[..=depth]);
                proptest::prop_assert!(level.ends_with(last_part(level)));
            }
        }
    }
}
