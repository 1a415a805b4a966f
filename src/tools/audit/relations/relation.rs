//! The eleven relations of Xie, Ho, Murphy, Kaiser, Xu and Chen (2011), and what each means.

use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    Affine,
    PermutedLabels,
    PermutedAttributes,
    Uninformative,
    Informative,
    Reprediction,
    RepeatedSamples,
    DuplicatedClasses,
    RelabelledClasses,
    RemovedClass,
    RemovedSamples,
}

impl Relation {
    pub const ALL: [Relation; 11] = [
        Relation::Affine,
        Relation::PermutedLabels,
        Relation::PermutedAttributes,
        Relation::Uninformative,
        Relation::Informative,
        Relation::Reprediction,
        Relation::RepeatedSamples,
        Relation::DuplicatedClasses,
        Relation::RelabelledClasses,
        Relation::RemovedClass,
        Relation::RemovedSamples,
    ];

    /// The relations that `names` give by number or name, in their usual order. None gives all.
    pub fn chosen(names: &[String]) -> Result<Vec<Relation>> {
        let find = |name: &String| {
            let folded = name.trim().to_lowercase().replace(['-', '_'], " ");
            let number = folded.trim_start_matches("mr").trim_start();
            let fits = |it: &Relation| {
                it.id()["MR-".len()..] == *number || it.name().replace('-', " ") == folded
            };
            let known = [Relation::name, Relation::id].map(|word| Relation::ALL.map(word)).concat();
            let found = Relation::ALL.into_iter().find(fits);
            found.ok_or_else(|| Error::unknown("relation", name, known))
        };
        let found = names.iter().map(find).collect::<Result<Vec<_>>>()?;
        Ok(Relation::ALL.into_iter().filter(|it| found.is_empty() || found.contains(it)).collect())
    }

    /// Its number in the paper.
    pub fn id(self) -> &'static str {
        [
            "MR-0", "MR-1.1", "MR-1.2", "MR-2.1", "MR-2.2", "MR-3.1", "MR-3.2", "MR-4.1", "MR-4.2",
            "MR-5.1", "MR-5.2",
        ][self as usize]
    }

    pub fn name(self) -> &'static str {
        match self {
            Relation::Affine => "affine transformation",
            Relation::PermutedLabels => "permuted labels",
            Relation::PermutedAttributes => "permuted attributes",
            Relation::Uninformative => "uninformative attribute",
            Relation::Informative => "informative attribute",
            Relation::Reprediction => "re-prediction",
            Relation::RepeatedSamples => "repeated samples",
            Relation::DuplicatedClasses => "classes by duplication",
            Relation::RelabelledClasses => "classes by relabelling",
            Relation::RemovedClass => "removed class",
            Relation::RemovedSamples => "removed samples",
        }
    }

    /// The change after which a prediction should be the same.
    pub fn meaning(self, is_text: bool) -> &'static str {
        match self {
            Relation::Affine if is_text => "a text has no numbers to scale and shift",
            Relation::Affine => "attributes are scaled and shifted, in training and after it",
            Relation::PermutedLabels => "the classes trade their numbers",
            Relation::PermutedAttributes if is_text => {
                "the letters a to z trade places, which renames every word and n-gram"
            }
            Relation::PermutedAttributes => "the columns trade places",
            Relation::Uninformative if is_text => "one made-up word starts every text",
            Relation::Uninformative => "a column is added with one value for every row",
            Relation::Informative if is_text => {
                "a made-up word starts the text, and the training texts of its predicted class"
            }
            Relation::Informative => {
                "a column is added that is 1 for the row and its predicted class, and else 0"
            }
            Relation::Reprediction => "the row joins the training rows, with its predicted label",
            Relation::RepeatedSamples => "every training row of the predicted class is repeated",
            Relation::DuplicatedClasses => "every other class is copied under a new label",
            Relation::RelabelledClasses => "half of every other class gets a new label",
            Relation::RemovedClass => "one other class is removed",
            Relation::RemovedSamples => "half of every other class is removed",
        }
    }
}
