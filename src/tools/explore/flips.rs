//! Shares a budget between searching and shrinking, and groups the failures.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::findings::{Edited, Flip, FlipGroup, Flips, Shrunk, Spent, Stage};
use super::oracle::Oracle;
use super::search::FlipSearch;
use super::shrink::{ShrinkState, Shrinking, words};
use super::step;
use super::subject::Subject;
use crate::base::error::Result;
use crate::base::metrics::mean;
use crate::base::sorting::Rank;
use crate::base::text::folded;
use crate::pipeline::suite::Test;

/// The share of what is left that goes to searching, before its failures are shrunk. What
/// shrinking does not need is shared out again.
const SEARCH_SHARE: f64 = 0.6;
/// With fewer predictions left, a failure could not be shrunk.
const LEAST_LEFT: usize = 4;

/// Uses up what `oracle` has left, unless the search ends sooner.
pub(super) fn find(
    mut search: FlipSearch<'_>,
    tests: &[&Test],
    oracle: &mut Oracle<'_>,
    spent: &mut Spent,
) -> Result<Flips> {
    let mut failures = Vec::new();
    while !search.is_over() && oracle.left() >= LEAST_LEFT {
        let start = oracle.spent();
        let found = search.go_on(oracle, start + (SEARCH_SHARE * oracle.left() as f64) as usize)?;
        let searched = oracle.spent();
        let shrinking = found.into_iter().filter_map(|(text, chain)| {
            let subject = &search.subjects[text];
            let after = oracle.known(&subject.variant(&chain))?.clone();
            Some(Shrinking::new(subject, chain, after))
        });
        let mut shrinking: Vec<_> = shrinking.collect();
        shrink(&mut shrinking, oracle)?;
        failures.extend(shrinking.into_iter().map(|it| failure(it, tests)));
        spent.search += searched - start;
        spent.shrinking += oracle.spent() - searched;
    }
    let mean_of = |value: fn(&Flip) -> usize| mean(failures.iter().map(|it| value(it) as f64));
    Ok(Flips {
        texts: search.subjects.len(),
        flipped: failures.len(),
        chained: failures.iter().filter(|it| it.shrunk > Shrunk::No && it.fewest.steps > 1).count(),
        mean_edits: [mean_of(|it| it.found.edits), mean_of(|it| it.fewest.edits)],
        mean_words: [mean_of(|it| it.found.words), mean_of(|it| it.shortest.words)],
        coverage: search.guide.growth()?,
        groups: groups(failures, tests),
    })
}

/// The edits of all go first, being cheap. Then the words of one failure of each kind, of a second
/// of each kind, and so on, so that each group has a short example if the budget runs out.
fn shrink(failures: &mut [Shrinking<'_>], oracle: &mut Oracle<'_>) -> Result<()> {
    oracle.drive(failures.iter_mut(), usize::MAX)?;
    let kind = |it: &Shrinking<'_>| tests_of(it.subject, &it.fewest);
    let mut sizes = HashMap::new();
    let mut turns = Vec::new();
    for failure in failures {
        failure.goal = Shrunk::Fully;
        let turn = *sizes.entry(kind(failure)).and_modify(|size| *size += 1).or_insert(1);
        turns.push((turn, failure));
    }
    turns.rank_by_key(|(turn, it)| (*turn, std::cmp::Reverse(sizes[&kind(it)])));
    oracle.drive(turns.into_iter().map(|(_, failure)| failure), usize::MAX)
}

fn tests_of(subject: &Subject, state: &ShrinkState) -> BTreeSet<usize> {
    state.chain.iter().map(|&step| subject.steps[step].test).collect()
}

fn failure(shrinking: Shrinking<'_>, tests: &[&Test]) -> Flip {
    let subject = shrinking.subject;
    let stage = |ShrinkState { chain, kept, pair, .. }: ShrinkState| {
        let change = |&(step, place): &(usize, usize)| &subject.steps[step].changes[place];
        let steps = kept.chunk_by(|a, b| a.0 == b.0);
        let edits = steps.map(|kept| step::edits(&subject.input, kept.iter().map(change))).sum();
        let mut changes: Vec<_> =
            kept.iter().map(|it| (subject.steps[it.0].test, change(it))).collect();
        changes.rank_by_key(|(_, change)| (change.field, change.bytes.start));
        let changes = changes.into_iter().map(|(test, change)| Edited {
            test: tests[test].name.clone(),
            from: change.from(&subject.input).to_owned(),
            to: change.to.clone(),
        });
        Stage {
            edits,
            steps: chain.len(),
            words: words(&pair.original),
            changes: changes.collect(),
            expect: subject.leeway(&chain),
            pair,
        }
    };
    Flip {
        origin: subject.origin.clone(),
        shrunk: shrinking.shrunk,
        found: stage(shrinking.found),
        fewest: stage(shrinking.fewest),
        shortest: stage(shrinking.simplest),
    }
}

/// Failures are alike if the edits that they still need are of the same tests.
fn groups(failures: Vec<Flip>, tests: &[&Test]) -> Vec<FlipGroup> {
    let mut groups: IndexMap<Vec<usize>, Vec<Flip>> = IndexMap::new();
    for failure in failures {
        let needs =
            |&test: &usize| failure.shortest.changes.iter().any(|it| it.test == tests[test].name);
        groups.entry((0..tests.len()).filter(needs).collect()).or_default().push(failure);
    }
    groups.sort_by_cached_key(|kind, all| (std::cmp::Reverse(all.len()), kind.len(), kind.clone()));
    let group = |(kind, mut failures): (Vec<usize>, Vec<Flip>)| {
        failures
            .rank_by_key(|it| (std::cmp::Reverse(it.shrunk), it.shortest.edits, it.shortest.words));
        let edited = failures.iter().flat_map(|failure| {
            let words =
                failure.shortest.changes.iter().map(|it| folded(it.from.trim()).into_owned());
            words.filter(|word| !word.is_empty()).collect::<BTreeSet<_>>()
        });
        let capability = kind.first().map(|&test| tests[test].capability.clone());
        FlipGroup {
            tests: kind.iter().map(|&test| tests[test].name.clone()).collect(),
            capability: capability.unwrap_or_default(),
            words: repeated(edited),
            failures,
        }
    };
    groups.into_iter().map(group).collect()
}

/// Those that come more than once, the commonest first.
fn repeated(words: impl Iterator<Item = String>) -> IndexMap<String, usize> {
    let mut counts = IndexMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    counts.retain(|_, count| *count > 1);
    counts.sort_by(|_, a, _, b| b.cmp(a));
    counts
}
