//! The fewest tests that kill every mutant of a list: a set cover, by branch and bound.

use std::cmp::Reverse;

use crate::base::sorting::Rank;

/// The problem is NP-hard. After this many branches the best set so far is taken.
const MOST_BRANCHES: usize = 200_000;

/// `killers` has the tests that kill each mutant, in ascending order and never none. Gives a set
/// with one of each, and whether it is known that none is smaller.
pub(super) fn smallest(killers: &[Vec<usize>]) -> (Vec<usize>, bool) {
    let mut search = CoverSearch { best: None, branches: 0 };
    search.extend(&mut Vec::new(), &Vec::from_iter(killers));
    let mut best = search.best.unwrap_or_default();
    best.sort_unstable();
    (best, search.branches <= MOST_BRANCHES)
}

struct CoverSearch {
    best: Option<Vec<usize>>,
    branches: usize,
}

impl CoverSearch {
    /// One of the killers of the mutant that has fewest must be chosen. The test that kills most is
    /// tried first, so the first set found is a greedy one.
    fn extend(&mut self, chosen: &mut Vec<usize>, alive: &[&Vec<usize>]) {
        let Some(&hardest) = alive.iter().min_by_key(|killers| killers.len()) else {
            self.best = Some(chosen.clone());
            return;
        };
        let spared = |test: usize| {
            alive.iter().copied().filter(move |killers| killers.binary_search(&test).is_err())
        };
        let mut tests = hardest.clone();
        tests.rank_by_key(|&test| Reverse(alive.len() - spared(test).count()));
        for test in tests {
            if self.best.as_ref().is_some_and(|best| chosen.len() + 1 >= best.len()) {
                return;
            }
            self.branches += 1;
            if self.branches > MOST_BRANCHES && self.best.is_some() {
                return;
            }
            chosen.push(test);
            self.extend(chosen, &spared(test).collect::<Vec<_>>());
            chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_set_is_as_small_as_any_of_all_subsets(
            masks in prop::collection::vec(1..256_u32, 0..12),
        ) {
            let members = |mask: &u32| (0..8).filter(|test| mask >> test & 1 == 1).collect();
            let killers: Vec<Vec<usize>> = masks.iter().map(members).collect();
            let covers = |set: &u32| masks.iter().all(|mask| mask & set != 0);
            let fewest = (0..256_u32).filter(covers).map(u32::count_ones).min().unwrap();
            let (found, proven) = smallest(&killers);
            prop_assert!(proven && covers(&found.iter().map(|test| 1 << test).sum()));
            prop_assert_eq!(found.len(), fewest as usize);
        }
    }
}
