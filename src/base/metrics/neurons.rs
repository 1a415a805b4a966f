//! The coverage of a network's neurons, as it is saved and shown.

use serde::{Deserialize, Serialize};

/// What counts as covered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Criteria {
    /// A neuron is active above this.
    pub threshold: f64,
    /// The equal parts of each neuron's range: from 1 to [`Criteria::MOST_SECTIONS`].
    pub sections: u16,
}

impl Criteria {
    /// At 0 or 0.25, a few hundred texts activate nearly every neuron of DistilBERT.
    pub const DEFAULT: Criteria = Criteria { threshold: 0.5, sections: 10 };
    /// DeepGauge's own setting.
    pub const MOST_SECTIONS: u16 = 1000;
}

/// What the tests of a run reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NeuronCoverage {
    #[serde(flatten)]
    pub criteria: Criteria,
    #[serde(flatten)]
    pub all: Reach,
    /// In the order of the run's, each with those under it.
    pub capabilities: Vec<NamedReach>,
    pub tests: Vec<NamedReach>,
}

/// A capability or a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NamedReach {
    pub name: String,
    #[serde(flatten)]
    pub reach: Reach,
}

/// What some inputs reach together, in the whole network and in each layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reach {
    /// Distinct ones.
    pub inputs: usize,
    pub neurons: usize,
    #[serde(flatten)]
    pub shares: Shares,
    pub layers: Vec<LayerCoverage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LayerCoverage {
    pub name: String,
    pub neurons: usize,
    #[serde(flatten)]
    pub shares: Shares,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shares {
    /// Of the neurons, those that some input takes above the threshold.
    pub neuron_coverage: f64,
    /// Of the sections of all their ranges, those in which some input lies.
    pub section_coverage: f64,
    /// Of the ends of their ranges, those that some input lies past.
    pub boundary_coverage: f64,
}

impl Shares {
    /// Neuron, section and boundary coverage.
    pub fn each(self) -> [f64; 3] {
        [self.neuron_coverage, self.section_coverage, self.boundary_coverage]
    }
}
