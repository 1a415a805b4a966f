//! Kinds of learner, and the relations that follow from each one's definition.

use serde::{Deserialize, Serialize};

use super::Relation;
use super::data::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    None,
    Any,
    Symmetric,
    ScaleFree,
    Trees,
    GaussianBayes,
    Neighbours,
    NearestNeighbour,
}

impl Family {
    pub const ALL: [Family; 8] = [
        Family::None,
        Family::Any,
        Family::Symmetric,
        Family::ScaleFree,
        Family::Trees,
        Family::GaussianBayes,
        Family::Neighbours,
        Family::NearestNeighbour,
    ];

    pub fn name(self) -> &'static str {
        [
            "none",
            "any",
            "symmetric",
            "scale-free",
            "trees",
            "gaussian-bayes",
            "neighbours",
            "nearest-neighbour",
        ][self as usize]
    }

    /// Whether a correct learner of this family must keep `relation`. docs/learners.md says why.
    pub fn needs(self, relation: Relation, is_text: bool) -> bool {
        use Family::{GaussianBayes, NearestNeighbour, Neighbours, ScaleFree, Trees};
        let families: &[Family] = match relation {
            Relation::PermutedLabels => return self != Family::None,
            Relation::PermutedAttributes => {
                return !matches!(self, Family::None | Family::Any | Trees);
            }
            // Any other change to the texts changes the vocabulary and its weights too.
            _ if is_text => &[],
            Relation::Affine => &[ScaleFree, Trees, GaussianBayes, Neighbours, NearestNeighbour],
            Relation::Uninformative | Relation::Informative | Relation::RepeatedSamples => {
                &[GaussianBayes, Neighbours, NearestNeighbour]
            }
            Relation::Reprediction | Relation::RelabelledClasses => &[Neighbours, NearestNeighbour],
            Relation::DuplicatedClasses | Relation::RemovedClass => {
                &[GaussianBayes, NearestNeighbour]
            }
            Relation::RemovedSamples => &[NearestNeighbour],
        };
        families.contains(&self)
    }

    /// Why a relation that this family needs is not necessary on `task` after all.
    pub(super) fn exemption(self, relation: Relation, task: &Problem) -> Option<&'static str> {
        let changes_the_floor = matches!(
            relation,
            Relation::RepeatedSamples | Relation::DuplicatedClasses | Relation::RemovedClass
        );
        (self == Family::GaussianBayes && changes_the_floor && rests_on_the_floor(task)).then_some(
            "an attribute is constant in a class, or tiny beside another, so a floor under its variance decides, and that floor may move with the rows",
        )
    }

    /// Whether scaling only some attributes would change what it measures, or that floor.
    pub(super) fn scales_alike(self) -> bool {
        matches!(self, Family::GaussianBayes | Family::Neighbours | Family::NearestNeighbour)
    }
}

/// Whether some attribute varies so little in some class that the floor has a say.
fn rests_on_the_floor(task: &Problem) -> bool {
    // scikit-learn's floor is a thousandth of this share of the largest variance.
    const NEAR: f64 = 1e-6;
    let variance = |class: Option<usize>, column: usize| {
        let rows = task.train.iter().filter(|(_, label)| class.is_none_or(|it| it == *label));
        let values: Vec<_> = rows.map(|(sample, _)| sample.numbers()[column]).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64
    };
    let columns = || 0..task.width();
    let largest = columns().map(|column| variance(None, column)).fold(0.0, f64::max);
    (0..task.classes()).any(|class| columns().any(|it| variance(Some(class), it) <= NEAR * largest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::audit::relations::Sample;

    #[test]
    fn bayes_is_excused_where_an_attribute_is_constant_or_tiny_beside_another() {
        for (scale, is_excused) in [(0.0, true), (1e-4, true), (0.1, false)] {
            let row = |x: usize| (Sample::Numbers(vec![x as f64, scale * x as f64]), x % 2);
            let task = Problem { train: (0..8).map(row).collect(), test: vec![row(0).0] };
            let why = Family::GaussianBayes.exemption(Relation::DuplicatedClasses, &task);
            assert_eq!(why.is_some(), is_excused, "{scale}");
        }
    }
}
