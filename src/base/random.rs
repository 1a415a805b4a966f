//! The fixed hash and the fixed generator. Both are BLAKE3, whose output is set by its
//! specification, so cases and their ids are the same on every machine and in every release.
//!
//! Any change to how bytes are fed or consumed here changes every user's cases.

use std::collections::HashMap;

/// A hash under construction: the name of a stream, or the identity of a case.
#[derive(Clone, Debug)]
pub(crate) struct Key(Vec<u8>);

impl Default for Key {
    /// With room for a short input: a run makes several keys for each.
    fn default() -> Key {
        Key(Vec::with_capacity(256))
    }
}

impl Key {
    /// The root of every stream of one run.
    pub fn seeded(seed: u64) -> Key {
        Key::default().number(seed)
    }

    /// Adds a text. Its length goes first, so that `ab`, `c` differs from `a`, `bc`.
    pub fn text(self, text: &str) -> Key {
        let mut key = self.number(text.len() as u64);
        key.0.extend_from_slice(text.as_bytes());
        key
    }

    pub fn number(mut self, number: u64) -> Key {
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    pub fn digest(&self) -> u128 {
        digest(&self.0)
    }

    pub fn stream(&self) -> Stream {
        Stream { key: self.digest(), position: 0 }
    }
}

fn digest(bytes: &[u8]) -> u128 {
    u128::from_le_bytes(*blake3::hash(bytes).as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

/// An endless seeded stream of random choices: the hashes of a key and a counter.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    key: u128,
    position: u64,
}

impl Stream {
    fn next(&mut self) -> u128 {
        self.position += 1;
        let mut bytes = [0; 24];
        bytes[..16].copy_from_slice(&self.key.to_le_bytes());
        bytes[16..].copy_from_slice(&self.position.to_le_bytes());
        digest(&bytes)
    }

    /// A uniform number in `0..bound`, by rejection. `bound` is not 0.
    pub fn below_u128(&mut self, bound: u128) -> u128 {
        assert!(bound > 0, "there is something to choose from");
        let mask = u128::MAX.checked_shr((bound - 1).leading_zeros()).unwrap_or(0);
        loop {
            let candidate = self.next() & mask;
            if candidate < bound {
                return candidate;
            }
        }
    }

    /// A uniform number in `0..bound`. `bound` is not 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_u128(bound as u128) as usize
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len() {
            items.swap(place, place + self.below(items.len() - place));
        }
    }
}

/// The numbers `0..size` in random order, each once.
///
/// This is a Fisher–Yates shuffle that stores only the places it has disturbed, so its memory
/// follows the numbers drawn, not `size`, and a short draw is a prefix of a longer one.
#[derive(Debug)]
pub(crate) struct Permutation {
    stream: Stream,
    size: u128,
    drawn: u128,
    moved: HashMap<u128, u128>,
}

impl Permutation {
    pub fn new(size: u128, stream: Stream) -> Permutation {
        Permutation { stream, size, drawn: 0, moved: HashMap::new() }
    }
}

impl Iterator for Permutation {
    type Item = u128;

    fn next(&mut self) -> Option<u128> {
        if self.drawn == self.size {
            return None;
        }
        let front = self.drawn;
        let place = front + self.stream.below_u128(self.size - front);
        self.drawn += 1;
        let at_front = self.moved.remove(&front).unwrap_or(front);
        if place == front {
            return Some(at_front);
        }
        Some(self.moved.insert(place, at_front).unwrap_or(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_blake3() {
        // The first 16 bytes of BLAKE3's published vector for the empty input.
        let published = 0xaf1349b9f5f9a1a6a0404dea36dcc949_u128.to_be_bytes();
        assert_eq!(Key::default().digest().to_le_bytes(), published);
    }

    #[test]
    fn a_permutation_gives_each_number_once() {
        for size in [0, 1, 2, 7, 100] {
            let mut drawn: Vec<_> = Permutation::new(size, Key::seeded(1).stream()).collect();
            drawn.sort_unstable();
            assert_eq!(drawn, (0..size).collect::<Vec<_>>());
        }
    }

    #[test]
    fn every_order_of_three_is_as_likely() {
        let mut counts = HashMap::new();
        for seed in 0..6000 {
            let order: Vec<_> = Permutation::new(3, Key::seeded(seed).stream()).collect();
            *counts.entry(order).or_insert(0) += 1;
        }
        // Each count is binomial with mean 1000 and deviation 29.
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
    }
}
