//! What a model says.

/// A model's output for one input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    /// A classifier's choice among the labels of its [`ModelInfo`](crate::ModelInfo).
    Classes(Classes),
    /// Written text.
    Text(String),
    /// A score or a count.
    Number(f64),
    /// Items in order, such as search results.
    List(Vec<String>),
}

/// A predicted label and, if the model gives them, the probabilities of all its labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classes {
    /// The predicted label.
    pub label: String,
    /// One probability for each of the model's labels, in their order.
    pub probabilities: Option<Vec<f64>>,
}

impl Output {
    /// A prediction of the most probable of the model's `labels`; of the first such, in a tie.
    pub fn probabilities(labels: &[String], probabilities: Vec<f64>) -> Output {
        let label = labels.get(most_probable(&probabilities)).cloned().unwrap_or_default();
        Output::Classes(Classes { label, probabilities: Some(probabilities) })
    }

    /// The prediction of a model that gives only labels.
    pub fn label(label: impl Into<String>) -> Output {
        Output::Classes(Classes { label: label.into(), probabilities: None })
    }
}

/// The position of the first of the largest values.
pub(crate) fn most_probable(probabilities: &[f64]) -> usize {
    (0..probabilities.len()).fold(0, |best, label| {
        if probabilities[label] > probabilities[best] { label } else { best }
    })
}

/// The form in which two spellings of one label are equal: `Positive`, ` positive` and `POSITIVE`.
pub(crate) fn label_key(label: &str) -> String {
    label.trim().to_lowercase()
}

/// The position of `name` among `labels`: of its exact spelling if that is there, else in any case.
pub(crate) fn find_label(labels: &[String], name: &str) -> Option<usize> {
    labels.iter().position(|label| label == name).or_else(|| {
        let key = label_key(name);
        labels.iter().position(|label| label_key(label) == key)
    })
}
