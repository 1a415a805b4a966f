//! Stable sorts that share one copy of the algorithm.
//!
//! The standard ones are compiled anew at each call, which took a tenth of this crate's release
//! build. They are quicker to run, so they stay wherever a sort is done for each case or text.

use std::cmp::Ordering;

/// As the slice's `sort_by` and `sort_by_cached_key`.
pub(crate) trait Rank<T> {
    fn rank_by(&mut self, order: impl Fn(&T, &T) -> Ordering);
    fn rank_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Rank<T> for Vec<T> {
    fn rank_by(&mut self, order: impl Fn(&T, &T) -> Ordering) {
        let places = places(self.len(), &|a, b| order(&self[a], &self[b]));
        permute(places, &mut |a, b| self.swap(a, b));
    }

    fn rank_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        permute(places(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

/// The same for an iterator.
pub(crate) trait Ranked: Iterator + Sized {
    fn ranked_by(
        self,
        order: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> std::vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.rank_by(order);
        items.into_iter()
    }

    fn ranked_by_key<K: Ord>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> std::vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.rank_by_key(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ranked for I {}

/// For each of `count` items, the place that it is to have.
fn places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let (mut sorted, mut places) = (Vec::from_iter(0..count), vec![0; count]);
    sorted.sort_by(|&a, &b| order(a, b));
    sorted.into_iter().enumerate().for_each(|(place, item)| places[item] = place);
    places
}

fn permute(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for item in 0..places.len() {
        while places[item] != item {
            let place = places[item];
            swap(item, place);
            places.swap(item, place);
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn they_give_what_the_standard_sort_does(items: Vec<(bool, u8)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        let by_key = items.iter().copied().ranked_by_key(|item| item.0);
        let by_order = items.into_iter().ranked_by(|a, b| a.0.cmp(&b.0));
        proptest::prop_assert_eq!([by_key.as_slice(), by_order.as_slice()], [&expected[..]; 2]);
    }
}
