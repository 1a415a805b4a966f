//! A model of natural language inference, asked whether two sentences contradict each other.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;

use super::Pair;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result, quoted};
use crate::base::event::Watcher;
use crate::base::output::{Output, label_key};
use crate::base::text::Input;
use crate::model::cache::CachedModel;
use crate::model::{Answer, Caching, Join, Precision, Request, Settings};

/// How many pairs are asked at once, and so how many an interrupted run may lose.
const BATCH: usize = 256;

pub(super) struct Nli {
    model: CachedModel,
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
        let cache = if is_kept { Caching::Automatic } else { Caching::Off };
        let model = CachedModel::new(model, &Settings { cache, ..settings }, watcher);
        Ok(Nli { model, label, known: Mutex::default() })
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.model.backend.info().fingerprint.as_deref()
    }

    /// The probability that each pair is a contradiction, read both ways.
    pub fn contradiction(&self, pairs: &IndexSet<Pair>, cancel: &Cancel) -> Result<Vec<f64>> {
        let ways: Vec<_> = pairs.iter().map(|&(a, b)| [input((a, b)), input((b, a))]).collect();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown = ways.iter().flatten().filter(|input| !known.contains_key(input));
        let requests: Vec<_> = unknown.map(|it| Request::new(it, Precision::Exact)).collect();
        for batch in requests.chunks(BATCH) {
            for (request, answer) in batch.iter().zip(self.model.predict(batch, cancel, &drop)) {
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
            let spec = &self.model.backend.info().spec;
            Error::model(format!("`{spec}` gave no probability of a contradiction"))
        })
    }
}

fn input((premise, hypothesis): Pair) -> Input {
    Input::fields([("premise", premise), ("hypothesis", hypothesis)])
}
