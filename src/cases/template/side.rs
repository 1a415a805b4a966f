//! Templates and fillers in two parts: one to train on, and one that is kept back to test with.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::random::Key;
use crate::base::sorting::Rank;

/// Up to this many items are shared by their rank, so that each side gets its part. Longer lists are
/// shared by each item alone, so that a name is on one side in every list that has it.
const FEW: usize = 24;

/// One of the two parts.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    /// How much is kept back.
    share: f64,
    is_kept_back: bool,
    has_divided: Arc<AtomicBool>,
}

impl Side {
    pub fn training(share: f64) -> Side {
        Side { share, is_kept_back: false, has_divided: Arc::default() }
    }

    pub fn kept_back(share: f64) -> Side {
        Side { is_kept_back: true, ..Side::training(share) }
    }

    /// The same side, which has not yet divided anything.
    pub(super) fn afresh(&self) -> Side {
        Side { has_divided: Arc::default(), ..self.clone() }
    }

    pub fn has_divided(&self) -> bool {
        self.has_divided.load(Ordering::Relaxed)
    }

    /// Those of `items` that are on this side, by their `text`. If there are too few to give each
    /// side the `least` that it needs, both have them all.
    pub fn of<T>(&self, mut items: Vec<T>, least: usize, text: impl Fn(&T) -> String) -> Vec<T> {
        let count = items.len();
        if count < 2 * least || self.share == 0.0 {
            return items;
        }
        let hash = |item| Key::default().text("side").text(&text(item)).digest() as u32;
        let hashes: Vec<_> = items.iter().map(hash).collect();
        let wanted = match count {
            ..=FEW => (self.share * count as f64).round() as usize,
            _ => hashes.iter().filter(|it| f64::from(**it) < self.share * 2_f64.powi(32)).count(),
        };
        let mut sorted = hashes.clone();
        sorted.rank_by(u32::cmp);
        let first_to_train = sorted[wanted.clamp(least, count - least)];
        // Equal items go together, and so might leave one side with none.
        if first_to_train > sorted[0] {
            let mut hashes = hashes.into_iter();
            items.retain(|_| (hashes.next() < Some(first_to_train)) == self.is_kept_back);
            self.has_divided.store(true, Ordering::Relaxed);
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(items: std::ops::Range<usize>, least: usize) -> [Vec<usize>; 2] {
        let of = |side: Side| side.of(items.clone().collect(), least, usize::to_string);
        [Side::training(0.3), Side::kept_back(0.3)].map(of)
    }

    #[test]
    fn the_sides_share_nothing_and_leave_nothing_out() {
        for (count, least, kept_back) in [(2, 1, 1), (4, 2, 2), (10, 1, 3), (20, 2, 6)] {
            let [training, kept] = sides(0..count, least);
            assert_eq!((kept.len(), training.len()), (kept_back, count - kept_back));
            assert!(kept.iter().all(|item| !training.contains(item)));
        }
        assert_eq!(sides(0..3, 2), [[0, 1, 2], [0, 1, 2]]);
    }

    #[test]
    fn an_item_of_two_long_lists_is_on_one_side_of_both() {
        let ([_, of_all], [_, of_half]) = (sides(0..1000, 2), sides(0..500, 2));
        assert!((250..350).contains(&of_all.len()));
        assert_eq!(of_all[..of_half.len()], of_half);
    }
}
