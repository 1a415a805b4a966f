//! A few sets that hold all that many do. The fewest is NP-hard to find, so this comes near.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::cancel::Cancel;
use crate::base::error::Result;

#[derive(Debug, PartialEq)]
pub(crate) struct Cover {
    /// The positions of the chosen sets, in order. None can be left out.
    pub kept: Vec<usize>,
    /// How many of them hold something that no other set does. No cover is smaller than this.
    pub essential: usize,
}

/// Takes the essential sets, then always the one that adds most (the first, in a tie), and at last
/// drops those that later ones have made redundant.
///
/// `members` lists a set, without repeats, in numbers below `universe`.
pub(crate) fn cover(
    sets: usize,
    universe: usize,
    members: impl Fn(usize) -> Vec<usize>,
    cancel: &Cancel,
) -> Result<Cover> {
    let members = |set| cancel.check().map(|()| members(set));
    let mut holders = vec![0_u32; universe];
    for set in 0..sets {
        members(set)?.into_iter().for_each(|member| holders[member] += 1);
    }
    // How many of the kept sets hold each member.
    let mut held = vec![0_u32; universe];
    let (mut kept, mut waiting) = (Vec::new(), BinaryHeap::new());
    for set in 0..sets {
        let own = members(set)?;
        if own.iter().any(|&member| holders[member] == 1) {
            own.into_iter().for_each(|member| held[member] += 1);
            kept.push(set);
        } else {
            waiting.push((own.len(), Reverse(set)));
        }
    }
    let essential = kept.len();
    // A gain only falls, so a set whose gain is as it was when it was queued is still the best.
    while let Some((queued, Reverse(set))) = waiting.pop() {
        let own = members(set)?;
        match own.iter().filter(|&&member| held[member] == 0).count() {
            0 => {}
            gain if gain < queued => waiting.push((gain, Reverse(set))),
            _ => {
                own.into_iter().for_each(|member| held[member] += 1);
                kept.push(set);
            }
        }
    }
    for position in (essential..kept.len()).rev() {
        let own = members(kept[position])?;
        if own.iter().all(|&member| held[member] > 1) {
            own.into_iter().for_each(|member| held[member] -= 1);
            kept.remove(position);
        }
    }
    kept.sort_unstable();
    Ok(Cover { kept, essential })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn of(sets: &[Vec<usize>]) -> Cover {
        cover(sets.len(), 12, |set| sets[set].clone(), &Cancel::default()).unwrap()
    }

    #[test]
    fn the_largest_set_is_dropped_once_later_ones_hold_all_of_it() {
        let sets = [vec![0, 1, 2, 3], vec![0, 1, 4], vec![2, 3, 5], vec![4], vec![5]];
        assert_eq!(of(&sets), Cover { kept: vec![1, 2], essential: 0 });
    }

    #[test]
    fn of_equal_sets_the_first_is_kept() {
        let sets = [vec![], vec![0, 1], vec![0, 1], vec![2]];
        assert_eq!(of(&sets), Cover { kept: vec![1, 3], essential: 1 });
    }

    proptest! {
        #[test]
        fn a_cover_holds_everything_and_needs_each_of_its_sets(
            sets in prop::collection::vec(prop::collection::btree_set(0..12_usize, 0..6), 0..14),
        ) {
            let sets: Vec<Vec<usize>> = sets.into_iter().map(Vec::from_iter).collect();
            let kept = of(&sets).kept;
            let without = |left_out: Option<usize>| {
                let others = kept.iter().filter(|&&set| Some(set) != left_out);
                others.flat_map(|&set| &sets[set]).collect::<BTreeSet<_>>()
            };
            let all: BTreeSet<_> = sets.iter().flatten().collect();
            prop_assert_eq!(&without(None), &all);
            prop_assert!(kept.iter().all(|&set| without(Some(set)) != all));
        }
    }
}
