//! A model's labels bound to a suite's, and its answers checked and put in those terms.

use std::sync::Arc;

use itertools::Itertools;

use super::api::SUM_TOLERANCE;
use super::{Answer, ModelInfo};
use crate::base::error::{Error, Location, Result, quoted};
use crate::base::order::{Numbering, Order};
use crate::base::output::{
    Classes, Output, find_label, label_key, label_number, likely_map, most_probable,
};
use crate::cases::judge::{Classification, Estimate, Probabilities, ROUNDING};
use crate::cases::neutral::Neutral;

/// What a suite and the command line say about labels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Naming {
    /// The suite's `labels`. Empty if it lists none.
    pub labels: Vec<String>,
    pub labels_location: Option<Location>,
    pub map: Vec<Rename>,
    pub neutral: Option<Neutral>,
    /// Labels of the suite's rows that differ from another only in case, and are not the same.
    pub cased: Vec<String>,
}

/// One entry of `label_map`.
#[derive(Clone, Debug)]
pub(crate) struct Rename {
    pub from: String,
    pub to: String,
    pub location: Option<Location>,
    /// Whether the model may lack the label, because the entry was written for another model.
    pub optional: bool,
}

impl Rename {
    fn names_a_number(&self) -> bool {
        self.from.parse::<i64>().is_ok() && self.to.parse::<i64>().is_err()
    }
}

/// The labels of one run.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    /// The suite's labels, then any others that the model has.
    labels: Arc<[String]>,
    /// The model's own labels. Empty if it cannot list them.
    model_labels: Vec<String>,
    /// The position in `labels` of each of the model's.
    positions: Vec<usize>,
    /// How many of `labels` the suite lists.
    listed: usize,
    numbering: Numbering,
    map: Vec<Rename>,
    cased: Vec<String>,
    derived: Option<Derived>,
    multi_label: bool,
}

/// A neutral class, with the positions of the first class, of neutral and of the second class.
#[derive(Clone, Copy, Debug)]
struct Derived {
    neutral: Neutral,
    positions: [usize; 3],
}

impl Binding {
    pub fn new(info: &ModelInfo, naming: &Naming) -> Result<Binding> {
        let mut labels = naming.labels.clone();
        let mut positions = Vec::new();
        for name in mapped_names(&info.labels, &naming.map)? {
            // Two labels of the model's that differ only in case stay two.
            let apart =
                info.labels.iter().filter(|other| label_key(other) == label_key(name)).count() > 1;
            let known = if apart {
                labels.iter().position(|label| label == name)
            } else {
                find_label(&labels, name)
            };
            positions.push(known.unwrap_or(labels.len()));
            labels.extend(known.is_none().then(|| name.to_owned()));
        }
        if naming.neutral.is_some()
            && info.labels.is_empty()
            && labels.len() == 2
            && find_label(&labels, "neutral").is_none()
        {
            // It cannot be derived from labels alone, but tests may name it.
            labels.push("neutral".to_owned());
        }
        let derived = naming
            .neutral
            .filter(|_| !info.multi_label)
            .and_then(|neutral| derive(neutral, &mut labels, &positions));
        let given = |position| {
            positions.contains(&position)
                || derived.is_some_and(|derived| derived.positions[1] == position)
        };
        let missing =
            (0..labels.len()).filter(|&at| !given(at)).map(|at| &labels[at]).collect_vec();
        if !missing.is_empty() && !info.labels.is_empty() {
            return Err(lacking(info, &missing).at(&naming.labels_location));
        }
        let (model_labels, map) = (info.labels.clone(), naming.map.clone());
        Ok(Binding {
            labels: labels.into(),
            model_labels,
            positions,
            listed: naming.labels.len(),
            numbering: info.numbering.clone(),
            map,
            cased: naming.cased.clone(),
            derived,
            multi_label: info.multi_label,
        })
    }

    /// Every label that a prediction may have. Empty if neither the suite nor the model lists any.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Whether no prediction can have `label`, which is in the run's spelling if it has one.
    pub fn lacks(&self, label: &str) -> bool {
        !self.labels.is_empty() && !self.labels.iter().any(|own| own == label)
    }

    /// The formula of the neutral class, if there is one that the model lacks.
    pub fn derived(&self) -> Option<Neutral> {
        self.derived.map(|derived| derived.neutral)
    }

    /// The run's name for each of the model's labels, in the model's order.
    pub fn in_model_order(&self) -> Vec<&str> {
        self.positions.iter().map(|&position| self.labels[position].as_str()).collect()
    }

    pub fn is_multi_label(&self) -> bool {
        self.multi_label
    }

    /// Whether the model can say which labels it has.
    pub fn model_lists_labels(&self) -> bool {
        !self.model_labels.is_empty()
    }

    /// The labels that the numbers 0, 1… of a file would stand for, unless nothing numbers them.
    /// Among a `count` of three, a derived neutral class is in the middle.
    pub fn numbered(&self, count: usize) -> Option<Vec<String>> {
        let own: Vec<_> = self.in_model_order().into_iter().map(str::to_owned).collect();
        let mut order = match &self.numbering {
            Numbering::Own => own,
            Numbering::Assumed(Order { labels, .. }) | Numbering::Unordered(Some(labels)) => {
                labels.iter().map(|label| self.of_model(label)).collect()
            }
            Numbering::Unordered(None) => {
                let listed = self.positions.iter().all(|&position| position < self.listed);
                let places =
                    customary_places(&self.model_labels).or_else(|| customary_places(&own));
                let places = places.or_else(|| listed.then(|| self.positions.clone()))?;
                places.into_iter().zip(own).sorted().map(|(_, label)| label).collect()
            }
        };
        if let Some(derived) = self.derived.filter(|_| count == 3 && order.len() == 2) {
            order.insert(1, self.labels[derived.positions[1]].clone());
        }
        Some(order)
    }

    /// The order that the model's unnamed answers are taken to have, in the run's labels.
    pub fn assumed(&self) -> Option<Order> {
        let Numbering::Assumed(order) = &self.numbering else { return None };
        let labels = order.labels.iter().map(|label| self.of_model(label)).collect();
        Some(Order { labels, ..order.clone() })
    }

    /// The run's name for a label of the model's.
    fn of_model(&self, label: &str) -> String {
        match find_label(&self.model_labels, label) {
            Some(own) => self.labels[self.positions[own]].clone(),
            None => self.bare_label(label).unwrap_or_else(|_| label.to_owned()),
        }
    }

    /// The entries of the map that name no label of the model's, but a number of the data.
    pub fn numbers_of_data(&self) -> impl Iterator<Item = &Rename> {
        let is_foreign = |rename: &&Rename| find_label(&self.model_labels, &rename.from).is_none();
        self.map.iter().filter(|rename| rename.names_a_number()).filter(is_foreign)
    }

    /// The names that the map gives.
    pub fn new_names(&self) -> impl Iterator<Item = &String> {
        self.map.iter().map(|rename| &rename.to)
    }

    /// The run's spelling of `name`, if it is a label. With no list of labels, any name is one.
    pub fn resolve(&self, name: &str) -> Option<String> {
        if self.labels.is_empty() {
            let cased = self.cased.iter().find(|label| *label == name.trim());
            return Some(cased.cloned().unwrap_or_else(|| label_key(name)));
        }
        find_label(&self.labels, name).map(|position| self.labels[position].clone())
    }

    /// Like [`Binding::resolve`], but `name` may also be the model's own name for a label, or a
    /// number that the map explains.
    pub fn resolve_either(&self, name: &str) -> Option<String> {
        let own = || {
            find_label(&self.model_labels, name).map(|own| self.labels[self.positions[own]].clone())
        };
        match self.numbers_of_data().find(|rename| rename.from == name) {
            Some(rename) => self.resolve(&rename.to).or_else(|| Some(rename.to.clone())),
            None => self.resolve(name).or_else(own),
        }
    }

    /// The prediction in `answer`, or what makes it no valid answer.
    pub fn read(&self, answer: &Answer) -> Result<Classification, String> {
        let Output::Classes(Classes { label, probabilities }) = &answer.output else {
            return Err("the model's answer is not a label".to_owned());
        };
        let (label, probabilities) = match probabilities {
            Some(probabilities) => {
                let (label, values) = self.convert(label, probabilities, answer.logit_error)?;
                let labels = self.labels.clone();
                (labels[label].clone(), Some(Probabilities { labels, values }))
            }
            None => (self.bare_label(label)?, None),
        };
        let (&Answer { truncated, read_digest, .. }, multi_label) = (answer, self.multi_label);
        Ok(Classification {
            label,
            probabilities,
            abridged: None,
            multi_label,
            truncated,
            read_digest,
        })
    }

    fn bare_label(&self, label: &str) -> Result<String, String> {
        let renamed = self.map.iter().find(|rename| label_key(&rename.from) == label_key(label));
        self.resolve(renamed.map_or(label, |rename| &rename.to)).ok_or_else(|| {
            format!(
                "the model answered `{label}`, which is none of {}; name it with `--label-map`",
                quoted(&*self.labels)
            )
        })
    }

    fn convert(
        &self,
        label: &str,
        given: &[f64],
        logit_error: f64,
    ) -> Result<(usize, Vec<Estimate>), String> {
        self.check(given)?;
        let mut merged = vec![0.0_f64; self.labels.len()];
        for (&position, &probability) in self.positions.iter().zip(given) {
            // Independent probabilities do not add: their sum could pass 1.
            let sum = &mut merged[position];
            *sum = if self.multi_label { sum.max(probability) } else { *sum + probability };
        }
        let mut values: Vec<_> =
            merged.iter().map(|&value| Estimate::of_probability(value, logit_error)).collect();
        if let Some(Derived { neutral, positions }) = self.derived {
            let second = values[positions[2]];
            for (position, share) in positions.into_iter().zip(neutral.split(second)) {
                values[position] = share;
            }
            return Ok((positions[Neutral::label(second.value)], values));
        }
        // In a tie the model's own choice stands, whatever order the suite lists the labels in.
        let best = most_probable(&merged);
        let chosen = find_label(&self.model_labels, label).map(|own| self.positions[own]);
        Ok((chosen.filter(|&chosen| merged[chosen] == merged[best]).unwrap_or(best), values))
    }

    fn check(&self, probabilities: &[f64]) -> Result<(), String> {
        let (count, sum) = (probabilities.len(), probabilities.iter().sum::<f64>());
        if count != self.positions.len() || count == 0 {
            Err(format!("the model gave {count} probabilities for {} labels", self.positions.len()))
        } else if !sum.is_finite() {
            Err("the model gave a probability that is not a finite number".to_owned())
        } else if probabilities.iter().any(|value| !(0.0..=1.0 + SUM_TOLERANCE).contains(value)) {
            Err("the model gave a probability outside 0 to 1; if these are logits, apply softmax"
                .to_owned())
        } else if !self.multi_label && (sum - 1.0).abs() > SUM_TOLERANCE + ROUNDING {
            Err(format!(
                "the model's probabilities sum to {sum:.4}, not 1; give one for every label, or the label alone; if each label has its own, pass `--multi-label`"
            ))
        } else {
            Ok(())
        }
    }
}

/// The model's labels after `map`.
fn mapped_names<'a>(model_labels: &'a [String], map: &'a [Rename]) -> Result<Vec<&'a str>> {
    let mut names: Vec<_> = model_labels.iter().map(String::as_str).collect();
    if let Some(twice) = map.iter().map(|rename| &rename.from).duplicates().next() {
        let message = format!("the label `{twice}` is renamed twice");
        return Err(Error::input(message).with_help("give it one name"));
    }
    let is_generic = model_labels.iter().all(|label| label_number(label).is_some())
        && !map.iter().any(|rename| find_label(model_labels, &rename.from).is_some());
    for rename in map.iter().filter(|_| !model_labels.is_empty()) {
        let unknown =
            || Error::unknown("model label", &rename.from, model_labels).at(&rename.location);
        match find_label(model_labels, &rename.from) {
            Some(position) => names[position] = &rename.to,
            None if rename.optional || (rename.names_a_number() && !is_generic) => {}
            None => return Err(unknown()),
        }
    }
    Ok(names)
}

/// The number of each label, where custom gives one: `LABEL_3`; `negative` before `positive`;
/// `not_spam` before `spam`.
fn customary_places(labels: &[String]) -> Option<Vec<usize>> {
    const SCALE: [&[&str]; 3] =
        [&["negative", "neg", "false", "no"], &["neutral"], &["positive", "pos", "true", "yes"]];
    let keys: Vec<String> =
        labels.iter().map(|it| label_key(it).replace([' ', '-', '_'], "")).collect();
    let denies =
        |key: &str, other: &str| matches!(key.strip_suffix(other), Some("not" | "non" | "no"));
    let on_scale = |key: &String| SCALE.iter().position(|words| words.contains(&key.as_str()));
    match &keys[..] {
        [first, second] if denies(first, second) => Some(vec![0, 1]),
        [first, second] if denies(second, first) => Some(vec![1, 0]),
        _ => (labels.iter().map(|label| label_number(label)).collect::<Option<_>>())
            .or_else(|| keys.iter().map(on_scale).collect()),
    }
}

/// Finds or makes the place of a neutral class, if the model has two classes and that is neither.
fn derive(neutral: Neutral, labels: &mut Vec<String>, positions: &[usize]) -> Option<Derived> {
    let sides = positions.iter().copied().sorted().dedup().collect_vec();
    let &[first, second] = sides.as_slice() else { return None };
    if labels.len() == 2 && find_label(labels, "neutral").is_none() {
        labels.push("neutral".to_owned());
    }
    let middle = (0..labels.len()).find(|position| !sides.contains(position))?;
    // Among three labels it may have any name, so long as that is not plainly one of the sides.
    let is_neutral = match find_label(labels, "neutral") {
        Some(named) => named == middle,
        None => labels.len() == 3,
    };
    is_neutral.then_some(Derived { neutral, positions: [first, middle, second] })
}

fn lacking(info: &ModelInfo, missing: &[&String]) -> Error {
    let (lacked, own) = (quoted(missing), quoted(&info.labels));
    let message = format!("the model has no label {lacked}: its labels are {own}");
    let help = if matches!(missing, [only] if label_key(only) == "neutral")
        && info.labels.len() == 2
    {
        "set `neutral: band` to derive that class from the model's two".to_owned()
    } else {
        let pairs: Vec<_> =
            info.labels.iter().take(3).map(|label| format!("{label}=NAME")).collect();
        let map = likely_map(
            info.labels.iter().map(String::as_str),
            missing.iter().map(|it| it.as_str()),
        );
        format!(
            "labels are matched by name, never guessed: say which is which with `--label-map {}` or `label_map`",
            map.unwrap_or(pairs.join(","))
        )
    };
    Error::input(message).with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bind(
        model: &[&str],
        suite: &[&str],
        map: &[(&str, &str)],
        neutral: Option<Neutral>,
    ) -> Result<Binding> {
        let map = map.iter().map(|&(from, to)| Rename {
            from: from.into(),
            to: to.into(),
            location: None,
            optional: false,
        });
        let labels = suite.iter().map(|&label| label.to_owned()).collect();
        let naming = Naming { labels, map: map.collect(), neutral, ..Naming::default() };
        Binding::new(&ModelInfo::new("fake", model.iter().copied()), &naming)
    }

    fn read(binding: &Binding, probabilities: &[f64]) -> Result<String, String> {
        let output = Output::probabilities(&binding.model_labels, probabilities.to_vec());
        let prediction = binding.read(&Answer::new(output))?;
        Ok(serde_json::to_string(&prediction).unwrap().replace('"', ""))
    }

    #[test]
    fn labels_match_by_name_whatever_their_case_or_order() {
        let binding =
            bind(&["POSITIVE", "NEGATIVE"], &["negative", "positive"], &[], None).unwrap();
        assert_eq!(
            read(&binding, &[0.75, 0.25]).unwrap(),
            "{label:positive,probabilities:{negative:0.25,positive:0.75}}"
        );
        assert_eq!(binding.in_model_order(), ["positive", "negative"]);
    }

    #[test]
    fn labels_mapped_to_one_add_up_and_may_win_together() {
        let map = [("1 star", "bad"), ("2 stars", "bad"), ("3 stars", "good")];
        let binding = bind(&["1 star", "2 stars", "3 stars"], &[], &map, None).unwrap();
        assert_eq!(
            read(&binding, &[0.3125, 0.3125, 0.375]).unwrap(),
            "{label:bad,probabilities:{bad:0.625,good:0.375}}"
        );
    }

    #[test]
    fn neutral_is_derived_only_for_a_model_that_lacks_it() {
        let suite = ["negative", "neutral", "positive"];
        let two = bind(&["POSITIVE", "NEGATIVE"], &suite, &[], Some(Neutral::Band)).unwrap();
        assert_eq!(
            read(&two, &[0.625, 0.375]).unwrap(),
            "{label:neutral,probabilities:{negative:0.0,neutral:0.625,positive:0.375}}"
        );
        assert_eq!(bind(&suite, &suite, &[], Some(Neutral::Band)).unwrap().derived(), None);
    }

    #[test]
    fn a_label_that_the_model_lacks_is_refused_with_the_cure() {
        let suite = ["negative", "neutral", "positive"];
        for (model, map, neutral, expected) in [
            (
                &["LABEL_0", "LABEL_1"],
                &[][..],
                Some(Neutral::Band),
                "--label-map LABEL_0=NAME,LABEL_1=NAME",
            ),
            (&["negative", "positive"], &[], None, "set `neutral: band`"),
            (&["negative", "neutral"], &[], Some(Neutral::Band), "no label `positive`"),
            (&["LABEL_0", "LABEL_1"], &[("LABEL0", "negative")], None, "did you mean `LABEL_0`?"),
        ] {
            let error = bind(model, &suite, map, neutral).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn answers_that_are_not_probabilities_are_invalid() {
        let binding = bind(&["a", "b"], &[], &[], None).unwrap();
        assert!(read(&binding, &[0.5, 0.5009]).is_ok());
        for (probabilities, expected) in [
            (&[0.5, 0.502][..], "sum to 1.0020"),
            (&[f64::NAN, 0.5], "not a finite number"),
            (&[1.5, -0.5], "outside 0 to 1"),
            (&[1.0], "1 probabilities for 2 labels"),
        ] {
            assert!(
                read(&binding, probabilities).unwrap_err().contains(expected),
                "{probabilities:?}"
            );
        }
    }

    #[test]
    fn a_model_that_lists_no_labels_must_answer_in_the_suites() {
        let binding = bind(&[], &["negative", "positive"], &[("1", "positive")], None).unwrap();
        let label = |label| {
            binding.read(&Answer::new(Output::label(label))).map(|prediction| prediction.label)
        };
        assert_eq!(
            (label("NEGATIVE").unwrap(), label("1").unwrap()),
            ("negative".into(), "positive".into())
        );
        assert!(label("0").unwrap_err().contains("--label-map"));
    }
}
