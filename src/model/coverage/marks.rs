//! Activations → marks, and marks → shares.
//!
//! With k sections a neuron has k + 3 marks, in this order: its sections, below its range, above
//! its range, and active. They are numbered neuron after neuron.

use crate::base::metrics::neurons::{Criteria, LayerCoverage, Reach, Shares};

/// The bit of a footprint's entry that says that the neuron is active.
const ACTIVE: u16 = 1 << 15;

/// Where one input puts each neuron: a section or an end, with [`ACTIVE`].
pub(crate) struct Footprint {
    entries: Box<[u16]>,
    criteria: Criteria,
}

/// The marks that some inputs have reached.
#[derive(Clone)]
pub(crate) struct Reached {
    bits: Vec<u64>,
    inputs: usize,
}

impl Criteria {
    pub(super) fn marks_of_a_neuron(self) -> usize {
        usize::from(self.sections) + 3
    }

    /// `ranges` has the least and the greatest value of each neuron. Both lie within the range.
    pub(super) fn footprint(self, activations: &[f32], ranges: &[[f32; 2]]) -> Footprint {
        let entry = |(&value, range): (&f32, &[f32; 2])| {
            let (value, [low, high]) = (f64::from(value), range.map(f64::from));
            let place = if value < low {
                self.sections
            } else if value > high {
                self.sections + 1
            } else if value == high {
                self.sections - 1
            } else {
                let section = (value - low) / (high - low) * f64::from(self.sections);
                (section as u16).min(self.sections - 1)
            };
            if value > self.threshold { place | ACTIVE } else { place }
        };
        Footprint { entries: activations.iter().zip(ranges).map(entry).collect(), criteria: self }
    }
}

impl Footprint {
    /// In rising order.
    pub fn marks(&self) -> impl Iterator<Item = usize> {
        let each = self.criteria.marks_of_a_neuron();
        self.entries.iter().enumerate().flat_map(move |(neuron, &entry)| {
            let active = (entry & ACTIVE != 0).then_some(each - 1);
            let own = std::iter::once(usize::from(entry & !ACTIVE)).chain(active);
            own.map(move |mark| neuron * each + mark)
        })
    }
}

impl Reached {
    /// None of so many marks.
    pub(super) fn new(marks: usize) -> Reached {
        Reached { bits: vec![0; marks.div_ceil(64)], inputs: 0 }
    }

    /// Counts one more input, and gives how many of its marks are new.
    pub fn add(&mut self, footprint: &Footprint) -> usize {
        self.inputs += 1;
        let mut new = 0;
        footprint.marks().for_each(|mark| {
            new += usize::from(!self.has(mark));
            self.bits[mark / 64] |= 1 << (mark % 64);
        });
        new
    }

    fn has(&self, mark: usize) -> bool {
        self.bits[mark / 64] & (1 << (mark % 64)) != 0
    }

    /// `layers` has the name of each, and its number of neurons.
    pub(super) fn figures(&self, criteria: Criteria, layers: &[(String, usize)]) -> Reach {
        let (each, sections) = (criteria.marks_of_a_neuron(), usize::from(criteria.sections));
        let shares = |first: usize, neurons: usize| {
            let share = |own: std::ops::Range<usize>| {
                let marks = (first..first + neurons)
                    .flat_map(|neuron| own.clone().map(move |mark| neuron * each + mark));
                marks.filter(|&mark| self.has(mark)).count() as f64 / (neurons * own.len()) as f64
            };
            Shares {
                neuron_coverage: share(each - 1..each),
                section_coverage: share(0..sections),
                boundary_coverage: share(sections..sections + 2),
            }
        };
        let mut all = 0;
        let layer = |(name, neurons): &(String, usize)| {
            all += neurons;
            LayerCoverage {
                name: name.clone(),
                neurons: *neurons,
                shares: shares(all - neurons, *neurons),
            }
        };
        let layers = layers.iter().map(layer).collect();
        Reach { inputs: self.inputs, neurons: all, shares: shares(0, all), layers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOUR: Criteria = Criteria { threshold: 0.5, sections: 4 };

    #[test]
    fn a_value_reaches_its_section_or_an_end_and_is_active_only_above_the_threshold() {
        for (value, range, marks) in [
            (-1.5, [-1.0, 1.0], &[4][..]),
            (-1.0, [-1.0, 1.0], &[0]),
            (-0.5, [-1.0, 1.0], &[1]),
            (0.25, [-1.0, 1.0], &[2]),
            (0.5, [-1.0, 1.0], &[3]),
            (1.0, [-1.0, 1.0], &[3, 6]),
            (1.5, [-1.0, 1.0], &[5, 6]),
            (0.0, [0.0, 0.0], &[3]),
        ] {
            assert_eq!(
                Vec::from_iter(FOUR.footprint(&[value], &[range]).marks()),
                marks,
                "{value}"
            );
        }
    }

    #[test]
    fn the_whole_weighs_each_layer_by_its_neurons() {
        let mut reached = Reached::new(3 * 7);
        let mut add = |values: [f32; 3]| reached.add(&FOUR.footprint(&values, &[[0.0, 1.0]; 3]));
        assert_eq!([[0.1, 0.1, 2.0], [0.3, 0.1, 0.9], [0.3, 0.2, 3.0]].map(&mut add), [4, 2, 0]);
        let reach = reached.figures(FOUR, &[("a".into(), 2), ("b".into(), 1)]);
        assert_eq!(reach.layers[0].shares.each(), [0.0, 3.0 / 8.0, 0.0]);
        assert_eq!(reach.layers[1].shares.each(), [1.0, 0.25, 0.5]);
        assert_eq!(reach.shares.each(), [1.0 / 3.0, 4.0 / 12.0, 1.0 / 6.0]);
    }
}
