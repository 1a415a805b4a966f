//! What a model says.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a suite asks of its model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Task {
    /// The model chooses among labels.
    #[default]
    Classification,
    /// The model answers with a text, a number or a list.
    Generation,
}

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

impl Task {
    pub const NAMES: [(&str, Task); 2] =
        [("classification", Task::Classification), ("generation", Task::Generation)];

    pub fn is_classification(&self) -> bool {
        *self == Task::Classification
    }
}

/// A valid output that is not a label. As JSON it is a string, a number or a list of strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string, a number or a list of strings")]
pub(crate) enum Written {
    Text(String),
    Number(f64),
    List(Vec<String>),
}

impl Written {
    /// The answer in `output`, or what makes it no valid one.
    pub fn of(output: Output) -> Result<Written, &'static str> {
        match output {
            Output::Text(text) => Ok(Written::Text(text)),
            Output::Number(number) if number.is_finite() => Ok(Written::Number(number)),
            Output::Number(_) => Err("the model gave a number that is not finite"),
            Output::List(items) => Ok(Written::List(items)),
            Output::Classes(_) => Err("the model gave a label, and the task is `generation`"),
        }
    }

    /// A mapping, and an item that is no string, become their JSON text. `null` is no answer.
    pub fn of_json(value: &Value) -> Option<Written> {
        match value {
            Value::String(text) => Some(Written::Text(text.clone())),
            Value::Number(number) => number.as_f64().map(Written::Number),
            Value::Array(items) => {
                let text =
                    |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                Some(Written::List(items.iter().map(text).collect()))
            }
            Value::Bool(_) | Value::Object(_) => Some(Written::Text(value.to_string())),
            Value::Null => None,
        }
    }

    /// As prose: a list has an item a line.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Written::Text(text) => text.into(),
            Written::Number(number) => number.to_string().into(),
            Written::List(items) => items.join("\n").into(),
        }
    }

    /// Whether it is a blank text or a list of nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            Written::Text(text) => text.trim().is_empty(),
            Written::Number(_) => false,
            Written::List(items) => items.is_empty(),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Written::Text(_) => "a text",
            Written::Number(_) => "a number",
            Written::List(_) => "a list",
        }
    }
}

impl From<Written> for Output {
    fn from(written: Written) -> Output {
        match written {
            Written::Text(text) => Output::Text(text),
            Written::Number(number) => Output::Number(number),
            Written::List(items) => Output::List(items),
        }
    }
}

/// A list is written as JSON.
impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Written::List(items) => Value::from(&**items).fmt(f),
            _ => f.write_str(&self.text()),
        }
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
