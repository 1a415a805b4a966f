//! What cases share, and so may fail together for: a template, a filler, a row, or the words
//! that a perturbation put in.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::CaseResult;
use crate::base::metrics::Clustering;
use crate::cases::case::Origin;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

#[derive(PartialEq, Eq, Hash)]
enum Shared<'a> {
    Template,
    Slot(&'a str),
    Row,
    Insertion,
}

/// Each way in which the cases of `tests` cluster, with the cases counted through all of them.
///
/// The cases of one test cluster by template. Among several tests, the test takes its place.
pub(crate) fn clusterings<'a>(
    tests: impl ExactSizeIterator<Item = impl Iterator<Item = &'a CaseResult>>,
) -> Vec<Clustering> {
    let is_pool = tests.len() > 1;
    let mut found: Map<Shared, Map<(&str, usize), Vec<usize>>> = Map::default();
    let (mut by_test, mut position) = (Clustering::new(), 0);
    for cases in tests {
        let first = position;
        for CaseResult { origin: Origin { template, fillers, row, .. }, variants, .. } in cases {
            let mut add = |shared, cluster| {
                found.entry(shared).or_default().entry(cluster).or_default().push(position);
            };
            if let Some(template) = template.as_deref().filter(|_| !is_pool) {
                add(Shared::Template, (template, 0));
            }
            fillers.iter().for_each(|(slot, filler)| add(Shared::Slot(slot), (filler, 0)));
            if let Some(row) = row {
                add(Shared::Row, (&row.data, row.line));
            }
            if let [only] = &variants[..]
                && let Some(edit) = only.variant.edits.first()
            {
                add(Shared::Insertion, (&edit.to, 0));
            }
            position += 1;
        }
        by_test.push((first..position).collect());
    }
    let found = found.into_values().map(|clusters| clusters.into_values().collect());
    found.chain([by_test]).collect()
}
