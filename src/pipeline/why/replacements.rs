//! The replacements of a perturbation whose variants fail most.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::exact::{ALPHA, Count, Evidence, Stratum, threshold};
use crate::base::sorting::Rank;
use crate::cases::judge::Verdict;
use crate::pipeline::results::{TestResult, VariantResult};

/// How many are listed.
const MOST: usize = 20;

/// A replacement that failing variants have. An insertion is from an empty text, a deletion to one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Replacement {
    /// Nothing stands for any text: all the replacements that give `to`, taken together.
    pub from: Option<String>,
    /// Likewise.
    pub to: Option<String>,
    #[serde(flatten)]
    pub variants: Count,
    /// The failure rate of the test's other variants.
    pub against: f64,
    /// One-sided and exact, before the correction for the number looked at.
    pub p_value: f64,
    /// Whether it fails more than chance explains, after that correction.
    pub significant: bool,
}

type Change<'a> = (Option<&'a str>, Option<&'a str>);

/// Variants of one case share its frailty, so they are not independent. Where only some of them
/// have a change they are compared with each other; any other case counts once, by its first.
#[derive(Default)]
struct Tally {
    variants: Count,
    mixed: Vec<Stratum>,
    firsts_of_mixed: Count,
    firsts_of_unmixed: Count,
}

pub(super) fn replacements(test: &TestResult) -> Vec<Replacement> {
    let mut tallies: IndexMap<Change<'_>, Tally> = IndexMap::new();
    let (mut variants, mut firsts) = (Count::default(), Count::default());
    let failed = |variant: &VariantResult| variant.verdict == Verdict::Failed;
    for case in &test.cases {
        let judged = || case.variants.iter().filter(|each| each.verdict.is_judged());
        let Some(first) = judged().next().map(failed) else { continue };
        let (mut all, mut parts) = (Count::default(), IndexMap::<_, Count>::new());
        for variant in judged() {
            all.add(failed(variant));
            for change in changes(variant) {
                parts.entry(change).or_default().add(failed(variant));
            }
        }
        variants = variants.plus(all);
        firsts.add(first);
        for (change, part) in parts {
            let tally = tallies.entry(change).or_default();
            tally.variants = tally.variants.plus(part);
            if part == all {
                tally.firsts_of_unmixed.add(first);
            } else {
                tally.mixed.push(Stratum { part, all });
                tally.firsts_of_mixed.add(first);
            }
        }
    }
    drop_repeats(&mut tallies);

    let weigh = |tally: &Tally| {
        let all = firsts.minus(tally.firsts_of_mixed);
        let between = Stratum { part: tally.firsts_of_unmixed, all };
        Evidence::of(tally.mixed.iter().copied().chain([between]))
    };
    let mut weighed: Vec<_> =
        tallies.iter().map(|(change, tally)| (change, tally.variants, weigh(tally))).collect();
    let bound = threshold(weighed.iter().map(|(_, _, evidence)| evidence), ALPHA);
    weighed.retain(|(_, own, _)| own.failed > 0);
    weighed.rank_by(|a, b| a.2.order(&b.2).then(b.1.failed.cmp(&a.1.failed)));
    let replacement = |((from, to), own, evidence): (&Change<'_>, Count, Evidence)| {
        let against = variants.minus(own).rate();
        Replacement {
            from: from.map(str::to_owned),
            to: to.map(str::to_owned),
            variants: own,
            against,
            p_value: evidence.p_value,
            significant: evidence.p_value <= bound && own.rate() > against,
        }
    };
    weighed.into_iter().take(MOST).map(replacement).collect()
}

/// Each edit of `variant`, and each of its sides that is not empty.
fn changes(variant: &VariantResult) -> IndexSet<Change<'_>> {
    let edits = variant.variant.edits.iter().map(|edit| (Some(&*edit.from), Some(&*edit.to)));
    let changes = edits.flat_map(|(from, to)| [(from, to), (None, to), (from, None)]);
    changes.filter(|change| !matches!(change, (None, Some("")) | (Some(""), None))).collect()
}

/// Drops each side that has the same variants as one whole replacement.
fn drop_repeats(tallies: &mut IndexMap<Change<'_>, Tally>) {
    let mut repeats = IndexSet::new();
    for (&(from, to), tally) in tallies.iter().filter(|((a, b), _)| a.is_some() && b.is_some()) {
        let is_same =
            |side: &_| tallies.get(side).is_some_and(|own| own.variants == tally.variants);
        repeats.extend([(None, to), (from, None)].into_iter().filter(is_same));
    }
    tallies.retain(|change, _| !repeats.contains(change));
}
