//! Finds out which labels a model has from one of its replies, and puts the others in those terms.

use super::reply::{Content, Label, Reply};
use crate::base::error::{Error, Result, quoted, some_quoted};
use crate::base::event::Watcher;
use crate::base::order::{Basis, Numbering, Order};
use crate::base::output::{Classes, Output, find_label, label_key, label_number, most_probable};
use crate::model::{Answer, ModelInfo, Settings};

/// The labels of a model that is known only by its replies.
#[derive(Debug)]
pub(super) struct Naming {
    /// Empty if the model gives no probabilities.
    labels: Vec<String>,
    /// What a bare list of probabilities, or a label given as a number, refers to.
    order: Vec<String>,
    numbering: Numbering,
    multi_label: bool,
}

impl Naming {
    /// Learns from `sample`. The `declared` orders are the model's own, the likeliest first.
    pub fn learn(
        sample: &Reply,
        declared: &[Order],
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Naming> {
        let multi_label = settings.options.multi_label;
        let mut numbering = Numbering::Own;
        let mut adopt = |order: Option<&Order>| -> Result<Option<Vec<String>>> {
            let Some(order) = order.filter(|order| !is_overruled(order, settings)) else {
                return Ok(None);
            };
            if let Some(rival) = order.rival(declared) {
                return Err(in_doubt(order, rival));
            }
            watcher.notice(format!(
                "the model's answers name no labels; reading them in the order of {}: {}",
                order.source,
                quoted(&order.labels)
            ));
            if order.basis != Basis::Known {
                numbering = Numbering::Assumed(order.clone());
            }
            Ok(Some(order.labels.clone()))
        };
        let (labels, order) = match &sample.content {
            Content::Probabilities { names: Some(names), .. } => {
                let mut labels = names.clone();
                if names.len() == 1 && !multi_label {
                    // The model leaves out labels of probability 0.
                    let others =
                        settings.labels.iter().filter(|label| find_label(names, label).is_none());
                    labels.extend(others.cloned());
                }
                let stated = declared.iter().find(|order| order.has_just(&labels));
                let stated = stated.filter(|order| order.rival(declared).is_none());
                numbering = Numbering::Unordered(stated.map(|order| order.labels.clone()));
                (labels, Vec::new())
            }
            Content::Probabilities { names: None, values, .. } => {
                let suites = suite_order(values.len(), settings);
                let fitting =
                    declared.iter().chain(&suites).find(|order| order.labels.len() == values.len());
                let labels = adopt(fitting)?.unwrap_or_else(|| generic(values.len(), settings));
                (labels.clone(), labels)
            }
            Content::Label(Label::Number(_)) => {
                (Vec::new(), adopt(declared.first())?.unwrap_or_default())
            }
            Content::Label(Label::Name(_)) | Content::Written(_) => (Vec::new(), Vec::new()),
        };
        Ok(Naming { labels, order, numbering, multi_label })
    }

    pub fn info(&self, spec: &str) -> ModelInfo {
        let (multi_label, numbering) = (self.multi_label, self.numbering.clone());
        ModelInfo { multi_label, numbering, ..ModelInfo::new(spec, &self.labels) }
    }

    pub fn answer(&self, reply: Reply) -> Result<Answer> {
        let output = match reply.content {
            Content::Written(output) => output,
            Content::Label(_) if !self.labels.is_empty() => {
                return Err(Error::model("the model gave no probabilities, unlike at first"));
            }
            Content::Label(label) => Output::label(self.name(&label)),
            Content::Probabilities { .. } if self.labels.is_empty() => {
                return Err(Error::model("the model gave probabilities, unlike at first"));
            }
            Content::Probabilities { names, values, stated } => {
                let values = self.arrange(names, values)?;
                match stated {
                    Some(stated) => self.with_stated(&stated, values)?,
                    None => Output::probabilities(&self.labels, values),
                }
            }
        };
        Ok(Answer { truncated: reply.truncated, ..Answer::new(output) })
    }

    fn name(&self, label: &Label) -> String {
        let text = label.text().into_owned();
        let Label::Number(number) = *label else { return text };
        let at_position =
            usize::try_from(number).ok().and_then(|position| self.order.get(position));
        at_position.filter(|_| !self.order.contains(&text)).cloned().unwrap_or(text)
    }

    /// The values in the order of the labels.
    fn arrange(&self, names: Option<Vec<String>>, values: Vec<f64>) -> Result<Vec<f64>> {
        let Some(names) = names else {
            if values.len() == self.order.len() {
                return Ok(values);
            }
            return Err(Error::model(format!(
                "the model gave {} unnamed probabilities for the labels {}",
                values.len(),
                quoted(&self.labels)
            )));
        };
        let mut arranged = vec![0.0; self.labels.len()];
        for (name, value) in names.iter().zip(values) {
            let position = find_label(&self.labels, name).ok_or_else(|| {
                Error::model(format!("the model answered `{name}`, which its first answer lacked"))
                    .with_help("give the probability of every label in every answer")
            })?;
            arranged[position] += value;
        }
        Ok(arranged)
    }

    /// A label at odds with its probabilities means that one of the two is being misread.
    fn with_stated(&self, stated: &Label, values: Vec<f64>) -> Result<Output> {
        const ROUNDING: f64 = 1e-6;
        let name = self.name(stated);
        let best = most_probable(&values);
        let position = find_label(&self.labels, &name).or(match *stated {
            // Named probabilities have no order that a number could refer to.
            Label::Number(_) if self.order.is_empty() => Some(best),
            _ => None,
        });
        let is_void = values.iter().any(|value| !value.is_finite());
        match position {
            _ if self.multi_label || is_void => Ok(Output::probabilities(&self.labels, values)),
            Some(position) if values[position] + ROUNDING >= values[best] => {
                let label = self.labels[position].clone();
                Ok(Output::Classes(Classes { label, probabilities: Some(values) }))
            }
            _ => Err(Error::model(format!(
                "the label `{name}` is at odds with its probabilities, by which it is `{}`",
                self.labels[best]
            ))
            .with_help(
                "check their order; a model with a threshold of its own gives the label alone",
            )),
        }
    }
}

/// The order of the suite's labels, unless the user has named the columns by number.
///
/// A model with two classes is taken to lack the neutral one of three.
pub(super) fn suite_order(count: usize, settings: &Settings) -> Option<Order> {
    let mut labels = settings.labels.clone();
    if count == 2 && labels.len() == 3 {
        labels.retain(|label| label_key(label) != "neutral");
    }
    let source = "the suite's or data's labels".to_owned();
    let order = Order { source, labels, basis: Basis::Borrowed };
    (!is_overruled(&order, settings) && !order.labels.is_empty()).then_some(order)
}

/// Whether the user has named the columns by number, where `order` would give them other names.
fn is_overruled(order: &Order, settings: &Settings) -> bool {
    let is_own =
        |name: &str| order.basis != Basis::Borrowed && find_label(&order.labels, name).is_some();
    settings.renamed_labels.iter().any(|name| label_number(name).is_some() && !is_own(name))
}

fn in_doubt(order: &Order, rival: &Order) -> Error {
    Error::model(format!(
        "the model's answers name no labels, and {} and {} order the labels differently: {} against {}",
        order.source,
        rival.source,
        some_quoted(order.labels.iter()),
        some_quoted(rival.labels.iter())
    ))
    .with_help("name each column with `--label-map 0=NAME,1=NAME,…`, or return a dict for each input")
}

/// `LABEL_0`, `LABEL_1`…, or plain numbers if those are what the user renames.
fn generic(count: usize, settings: &Settings) -> Vec<String> {
    let numbers = settings.renamed_labels.iter().filter(|name| label_number(name).is_some());
    let is_plain = numbers.map(|name| name.parse::<usize>().is_ok()).min() == Some(true);
    let prefix = if is_plain { "" } else { "LABEL_" };
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

#[cfg(test)]
mod tests {
    use super::super::reply::parse_json;
    use super::*;

    fn reply(json: &str) -> Reply {
        Reply::read(&parse_json(json).unwrap()).unwrap()
    }

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(str::to_owned).collect()
    }

    fn learn(sample: &str, declared: &str, suite: &str, renamed: &str) -> Naming {
        let settings =
            Settings { labels: words(suite), renamed_labels: words(renamed), ..Settings::new("m") };
        let order =
            Order { source: "test".into(), labels: words(declared), basis: Basis::Declared };
        let declared = Vec::from_iter((!declared.is_empty()).then_some(order));
        Naming::learn(&reply(sample), &declared, &settings, &Watcher::default()).unwrap()
    }

    #[test]
    fn labels_come_from_the_answer_then_the_model_then_the_suite() {
        for (sample, declared, suite, renamed, expected) in [
            (r#"{"y": 0.25, "x": 0.75}"#, "a b", "c d", "", "y x"),
            (
                r#"[{"label": "10", "score": 0.75}, {"label": "9", "score": 0.25}]"#,
                "",
                "",
                "",
                "9 10",
            ),
            (r#"{"d": 1.0}"#, "", "c d", "", "d c"),
            ("[0.25, 0.75]", "b a", "c d", "", "b a"),
            ("[0.25, 0.75]", "a b c", "d c", "", "d c"),
            ("[0.25, 0.75]", "", "bad neutral good", "", "bad good"),
            ("[0.25, 0.75]", "", "a b c", "", "LABEL_0 LABEL_1"),
            ("[0.25, 0.75]", "", "c d", "LABEL_1", "LABEL_0 LABEL_1"),
            ("[0.25, 0.75]", "", "c d", "1", "0 1"),
            ("[0.25, 0.75]", "a b", "c d", "1", "0 1"),
            ("[0.25, 0.75]", "2 1", "c d", "1", "2 1"),
            (r#""a""#, "a b", "c d", "", ""),
        ] {
            assert_eq!(learn(sample, declared, suite, renamed).labels, words(expected), "{sample}");
        }
    }

    #[test]
    fn a_number_is_a_position_only_in_the_models_own_order() {
        for (declared, expected) in [("a b", "b"), ("1 2", "1"), ("", "1")] {
            let answer = learn("1", declared, "c d", "").answer(reply("1")).unwrap();
            assert_eq!(answer.output, Output::label(expected), "{declared}");
        }
    }

    #[test]
    fn later_answers_are_arranged_like_the_first_or_refused() {
        let naming = learn(r#"{"a": 0.25, "b": 0.75}"#, "", "", "");
        let answer = naming.answer(reply(r#"{"B": 0.125, "a": 0.875}"#)).unwrap();
        assert_eq!(answer.output, Output::probabilities(&words("a b"), vec![0.875, 0.125]));
        for (json, expected) in [
            (r#"{"a": 0.5, "c": 0.5}"#, "answered `c`"),
            ("[0.25, 0.75]", "2 unnamed probabilities"),
            (r#""a""#, "no probabilities"),
            (r#"{"label": "a", "probabilities": {"a": 0.25, "b": 0.75}}"#, "at odds"),
        ] {
            let error = naming.answer(reply(json)).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
