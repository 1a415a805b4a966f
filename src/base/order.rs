//! What the order of a model's labels rests on.

/// Labels in an order, and whose order that is.
#[derive(Clone, Debug, serde::Deserialize)]
pub(crate) struct Order {
    pub source: String,
    pub labels: Vec<String>,
    #[serde(default)]
    pub basis: Basis,
}

/// How far an order can be trusted to be that of a model's unnamed answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// It came with the answers, or from the very object that gives them.
    Known,
    /// It stands in the model's file.
    #[default]
    Declared,
    /// It is the suite's or the data's, of which the model may know nothing.
    Borrowed,
}

/// Whether the positions of a model's labels mean anything.
#[derive(Clone, Debug, Default)]
pub(crate) enum Numbering {
    /// The model numbers its labels as it lists them.
    #[default]
    Own,
    /// Its answers are mappings, which have no order. Its file may state one.
    Unordered(Option<Vec<String>>),
    /// Its answers name no labels, and are taken to be in this order.
    Assumed(Order),
}

impl Order {
    /// Whether it lists just `labels`, in any order and case.
    pub fn has_just(&self, labels: &[String]) -> bool {
        let is_listed =
            |label: &String| crate::base::output::find_label(&self.labels, label).is_some();
        self.labels.len() == labels.len() && labels.iter().all(is_listed)
    }

    /// The first of `others` that has the same labels in another order.
    pub fn rival<'a>(&self, others: &'a [Order]) -> Option<&'a Order> {
        let keys = |order: &Order| Vec::from_iter(order.labels.iter().map(|it| it.to_lowercase()));
        let differs = |other: &&Order| other.has_just(&self.labels) && keys(other) != keys(self);
        others.iter().find(differs).filter(|_| self.basis != Basis::Known)
    }
}
