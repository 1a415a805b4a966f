//! Failure rates by group: the slices of one test, and the groups that several tests share.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::case::CaseResult;
use super::clusters::clusterings;
use crate::base::metrics;
use crate::base::sorting::Rank;
use crate::cases::judge::Verdict;

/// The groups of one slice or lexicon, from the highest failure rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Breakdown {
    pub name: String,
    /// How many tests the cases are of.
    pub tests: usize,
    pub groups: Vec<GroupRate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupRate {
    pub value: String,
    /// With those that are filtered or errored.
    pub cases: usize,
    pub judged: usize,
    pub failed: usize,
    pub failure_rate: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

/// For each test, a group's cases, and whether the group fails in each.
type Group<'a> = IndexMap<usize, Vec<(&'a CaseResult, bool)>>;
type Members<'a> = IndexMap<&'a str, Group<'a>>;

impl Breakdown {
    /// One for each slice and lexicon of `tests`, which are their cases and their shared lexicons.
    pub(super) fn of_each<'a>(
        tests: impl Iterator<Item = (&'a [CaseResult], &'a [String])>,
    ) -> Vec<Breakdown> {
        let mut all = IndexMap::<&str, Members<'_>>::new();
        for (test, (cases, lexicons)) in tests.enumerate() {
            for case in cases {
                for (name, value, fails) in groups_of(case, lexicons) {
                    let group = all.entry(name).or_default().entry(value).or_default();
                    group.entry(test).or_default().push((case, fails));
                }
            }
        }
        all.into_iter().map(|(name, members)| Breakdown::new(name, &members)).collect()
    }

    fn new(name: &str, members: &Members<'_>) -> Breakdown {
        let rate = |(value, tests): (&&str, &Group<'_>)| {
            let judged =
                || tests.values().map(|own| own.iter().filter(|it| it.0.verdict.is_judged()));
            let fails: Vec<_> = judged().flatten().map(|(_, fails)| *fails).collect();
            let failed = fails.iter().filter(|fails| **fails).count();
            let clusters = clusterings(judged().map(|own| own.map(|(case, _)| *case)));
            GroupRate {
                value: value.to_string(),
                cases: tests.values().map(Vec::len).sum(),
                judged: fails.len(),
                failed,
                failure_rate: metrics::rate(failed, fails.len()),
                interval: metrics::clustered_wilson(&fails, &clusters),
            }
        };
        let mut groups: Vec<_> = members.iter().map(rate).collect();
        let worst = |own: &GroupRate| own.failure_rate.unwrap_or(-1.0);
        groups.rank_by(|a, b| {
            worst(b).total_cmp(&worst(a)).then(b.judged.cmp(&a.judged)).then(a.value.cmp(&b.value))
        });
        let tests = members.values().flat_map(IndexMap::keys).unique().count();
        Breakdown { name: name.to_owned(), tests, groups }
    }
}

/// Each group that `case` is in, by its slice or lexicon, and whether the case fails for that group.
fn groups_of<'a>(case: &'a CaseResult, lexicons: &'a [String]) -> Vec<(&'a str, &'a str, bool)> {
    let fails = case.verdict == Verdict::Failed;
    let of_lexicon = |(slot, filler): &'a (String, String), fails: bool| {
        let is_its = |name: &&String| {
            slot.strip_prefix(&***name).is_some_and(|it| it.chars().all(|c| c.is_ascii_digit()))
        };
        Some((&**lexicons.iter().filter(is_its).max_by_key(|name| name.len())?, &**filler, fails))
    };
    let slices = case.origin.slices.iter().map(|(name, value)| (&**name, &**value, fails));
    let fillers = case.origin.fillers.iter().filter_map(|filler| of_lexicon(filler, fails));
    // Where the groups are the variants of one case, a failure is that of the group which is the odd one out.
    let label = |position: usize| {
        Some(&case.variants[position].prediction.as_ref()?.classification()?.label)
    };
    let varied = case.variants.iter().enumerate().flat_map(|(position, own)| {
        let is_odd = || {
            let labels = (0..case.variants.len()).map(label).counts();
            let own = label(position);
            own.is_none()
                || labels.iter().any(|(other, count)| *other != own && *count >= labels[&own])
        };
        let fails = !lexicons.is_empty()
            && !own.variant.fillers.is_empty()
            && own.verdict == Verdict::Failed
            && is_odd();
        own.variant.fillers.iter().filter_map(move |filler| of_lexicon(filler, fails))
    });
    slices.chain(fillers).chain(varied).unique_by(|(name, value, _)| (*name, *value)).collect()
}
