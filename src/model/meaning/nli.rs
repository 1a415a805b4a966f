//! A model of natural language inference, asked whether two sentences contradict each other.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;

use super::Pair;
use crate::cancel::Cancel;
use crate::error::{Error, Result, quoted};
use crate::event::Watcher;
use crate::model::cache::Cached;
use crate::model::{Answer, Caching, Join, Model, Precision, Request, Settings};
use crate::output::{Output, label_key};
use crate::text::Input;

/// How many pairs are asked at once, and so how many an interrupted run may lose.
const BATCH: usize = 256;

pub(super) struct Nli {
    model: Cached,
    /// The position of `contradiction` among the labels.
    label: usize,
    known: Mutex<HashMap<Input, f64>>,
}

impl Nli {
    pub fn load(settings: &Settings, watcher: &Watcher) -> Result<Nli> {
        let settings = Settings { join: Join::Pair, probe: input(("A", "B")), ..settings.clone() };
        let model = crate::model::load(&settings, watcher)?;
        let labels = &model.info().labels;
        let label = labels.iter().position(|label| label_key(label).starts_with("contradict"));
        let label = label.ok_or_else(|| {
            let message = format!("`{}` has no label `contradiction`", settings.spec);
            settings.locate(Error::input(message).with_help(format!(
                "`consistent` needs a model of natural language inference; this one has {}",
                quoted(labels)
            )))
        })?;
        let is_kept = model.info().fingerprint.is_some() && settings.cache != Caching::Off;
        let caching = if is_kept { Caching::Automatic } else { Caching::Off };
        Ok(Nli { model: Cached::new(model, &caching, "", watcher), label, known: Mutex::default() })
    }

    /// The probability that each pair is a contradiction, read both ways.
    pub fn contradiction(&self, pairs: &IndexSet<Pair>, cancel: &Cancel) -> Result<Vec<f64>> {
        let ways: Vec<_> = pairs.iter().map(|&(a, b)| [input((a, b)), input((b, a))]).collect();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown = ways.iter().flatten().filter(|input| !known.contains_key(input));
        let requests: Vec<_> = unknown.map(|it| Request::new(it, Precision::Exact)).collect();
        for batch in requests.chunks(BATCH) {
            for (request, answer) in batch.iter().zip(self.model.predict(batch, cancel)) {
                known.insert(request.input.clone(), self.probability(answer?)?);
            }
        }
        // A contradiction holds both ways. What a model sees one way only is mostly its own guess.
        Ok(ways.iter().map(|[there, back]| known[there].min(known[back])).collect())
    }

    fn probability(&self, answer: Answer) -> Result<f64> {
        let probability = match answer.output {
            Output::Classes(classes) => {
                classes.probabilities.and_then(|all| all.get(self.label).copied())
            }
            _ => None,
        };
        probability.filter(|probability| probability.is_finite()).ok_or_else(|| {
            let spec = &self.model.info().spec;
            Error::model(format!("`{spec}` gave no probability of a contradiction"))
        })
    }
}

fn input((premise, hypothesis): Pair) -> Input {
    Input::fields([("premise", premise), ("hypothesis", hypothesis)])
}
