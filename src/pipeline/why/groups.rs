//! How a `vary` test's groups differ: the fillers of a slot, compared within each case.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::exact::{ALPHA, Count, Evidence, Stratum};
use crate::base::metrics;
use crate::base::sorting::Rank;
use crate::cases::judge::Classification;
use crate::pipeline::results::TestResult;

/// The fit stops once no group's score moves by more than this, or after so many rounds.
const SETTLED: f64 = 1e-9;
const MOST_ROUNDS: usize = 200;

/// The groups of one slot that `vary` names.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Groups {
    pub slot: String,
    /// The label whose probability is the score: the one that moves most within cases. With a
    /// model that gives only labels, the score is the share of predictions that are this label.
    pub label: String,
    /// From the lowest score to the highest. There are at least two.
    pub groups: Vec<Group>,
    /// The highest score less the lowest.
    pub gap: f64,
    /// Whether the lowest group is low, or the highest high, in more cases than chance explains.
    pub significant: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Group {
    pub filler: String,
    pub variants: usize,
    /// The mean score, adjusted for which cases the group was drawn in.
    pub score: f64,
    /// The share of its variants whose label is not the usual one among the rest of their case.
    pub flip_rate: f64,
}

/// The variants of one case, each with its group's position.
type Members<'a> = Vec<(usize, &'a Classification)>;

pub(super) fn groups(test: &TestResult) -> Vec<Groups> {
    let variants = test.cases.iter().flat_map(|case| &case.variants);
    let slots: IndexSet<_> =
        variants.flat_map(|each| &each.variant.fillers).map(|(slot, _)| slot.as_str()).collect();
    slots.iter().filter_map(|slot| of_slot(test, slot, ALPHA / slots.len() as f64)).collect()
}

fn of_slot(test: &TestResult, slot: &str, alpha: f64) -> Option<Groups> {
    let (mut fillers, mut cases) = (IndexSet::new(), Vec::<Members<'_>>::new());
    for case in test.cases.iter().filter(|case| case.verdict.is_judged()) {
        let members = case.variants.iter().filter_map(|each| {
            let (_, filler) = each.variant.fillers.iter().find(|(own, _)| own == slot)?;
            Some((filler.as_str(), each.prediction.as_ref()?.classification()?))
        });
        let members: Vec<_> = members.collect();
        if members.iter().any(|(filler, _)| *filler != members[0].0) {
            let numbered =
                members.into_iter().map(|(own, answer)| (fillers.insert_full(own).0, answer));
            cases.push(numbered.collect());
        }
    }
    let label = liveliest(&cases)?;
    let scored = |case: &Members<'_>| {
        case.iter().map(|(own, answer)| (*own, score(answer, label))).collect()
    };
    let scores: Vec<Vec<_>> = cases.iter().map(scored).collect();
    let flips = flips(&cases, fillers.len());
    let means = adjusted_means(&scores, &flips);

    let mut order: Vec<_> = (0..fillers.len()).collect();
    order.rank_by(|&a, &b| means[a].total_cmp(&means[b]));
    let (lowest, highest) = (*order.first()?, *order.last()?);
    // Any group might have come out at either end.
    let bound = alpha / (2 * fillers.len()) as f64;
    let group = |own: usize| Group {
        filler: fillers[own].to_owned(),
        variants: flips[own].judged,
        score: means[own],
        flip_rate: flips[own].rate(),
    };
    Some(Groups {
        slot: slot.to_owned(),
        label: label.to_owned(),
        gap: means[highest] - means[lowest],
        significant: leans(&scores, lowest, -1.0) <= bound || leans(&scores, highest, 1.0) <= bound,
        groups: order.into_iter().map(group).collect(),
    })
}

fn score(prediction: &Classification, label: &str) -> f64 {
    let probability = prediction.probability(label).map(|probability| probability.value);
    probability.unwrap_or(f64::from(prediction.label == label))
}

/// The label whose score varies most within cases. Of several that vary about as much it is the
/// last, which is `positive` or `toxic` in the usual order, so that tests speak of one label.
fn liveliest<'a>(cases: &[Members<'a>]) -> Option<&'a str> {
    let mut spreads: IndexMap<&str, f64> = IndexMap::new();
    for case in cases {
        let mut sums: IndexMap<&str, [f64; 2]> = IndexMap::new();
        for (_, prediction) in case {
            let given = prediction.probabilities.iter().flat_map(|given| given.iter());
            let alone = prediction.probabilities.is_none().then_some((&*prediction.label, 1.0));
            for (label, score) in given.chain(alone) {
                let [sum, squares] = sums.entry(label).or_default();
                (*sum, *squares) = (*sum + score, *squares + score * score);
            }
        }
        for (label, [sum, squares]) in sums {
            *spreads.entry(label).or_default() +=
                (squares - sum * sum / case.len() as f64).max(0.0);
        }
    }
    let widest = spreads.values().copied().fold(0.0, f64::max);
    spreads.into_iter().rfind(|(_, spread)| *spread >= 0.5 * widest).map(|(label, _)| label)
}

/// For each group, its variants and how many of them flip.
fn flips(cases: &[Members<'_>], groups: usize) -> Vec<Count> {
    let mut flips = vec![Count::default(); groups];
    for case in cases {
        let mut tally: IndexMap<_, usize> = IndexMap::new();
        case.iter().for_each(|(_, answer)| *tally.entry(answer.predicted()).or_default() += 1);
        for (group, answer) in case {
            let own = answer.predicted();
            let agreeing = tally[&own] - 1;
            flips[*group]
                .add(tally.iter().any(|(other, count)| *other != own && *count > agreeing));
        }
    }
    flips
}

/// Fits each score as its case's level plus its group's effect, by least squares, and gives each
/// group's score at the mean level. Where every case has every group, that is the plain mean.
fn adjusted_means(cases: &[Vec<(usize, f64)>], sizes: &[Count]) -> Vec<f64> {
    let level = |case: &Vec<(usize, f64)>, effects: &[f64]| {
        metrics::mean(case.iter().map(|(group, score)| score - effects[*group])).unwrap_or_default()
    };
    let mut effects = vec![0.0; sizes.len()];
    for _ in 0..MOST_ROUNDS {
        let mut next = vec![0.0; sizes.len()];
        for case in cases {
            let level = level(case, &effects);
            for &(group, score) in case {
                next[group] += (score - level) / sizes[group].judged as f64;
            }
        }
        let settled = next.iter().zip(&effects).all(|(new, old)| (new - old).abs() <= SETTLED);
        effects = next;
        if settled {
            break;
        }
    }
    let mean = metrics::mean(cases.iter().map(|case| level(case, &effects))).unwrap_or_default();
    effects.iter().map(|effect| (mean + effect).clamp(0.0, 1.0)).collect()
}

/// The p-value of `group` lying so often on one `side` (1 or −1) of its case's mean.
fn leans(cases: &[Vec<(usize, f64)>], group: usize, side: f64) -> f64 {
    let stratum = |case: &Vec<(usize, f64)>| {
        let mean = metrics::mean(case.iter().map(|(_, score)| *score)).unwrap_or_default();
        let (mut part, mut all) = (Count::default(), Count::default());
        for &(own, score) in case {
            let beyond = side * (score - mean) > 0.0;
            all.add(beyond);
            if own == group {
                part.add(beyond);
            }
        }
        Stratum { part, all }
    };
    Evidence::of(cases.iter().map(stratum)).p_value
}
