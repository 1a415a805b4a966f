//! The unchanged model after its run: what it was asked, and what it said before labels were bound.

use std::collections::BTreeMap;
use std::sync::{Arc, MutexGuard, PoisonError};

use indexmap::IndexSet;

use super::catalogue::ModelTraits;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::output::Output;
use crate::base::text::{Input, excerpt};
use crate::cases::judge::Classification;
use crate::model::{Answer, Model, Precision, Request};
use crate::pipeline::results::Results;
use crate::pipeline::run::{AnswerLog, Serving};

/// Texts of no suite. A fault that changes an answer to one of them is not silent, so that a suite
/// gains nothing from having no negation, no accent or no long text. Model-written.
const PROBES: &[&str] = &[
    "It was not good.",
    "It wasn't bad.",
    "I can't say that I was pleased, and nobody else was either.",
    "Never a dull moment.",
    "The page doesn't load when the café’s Wi-Fi is on 🙁",
    "Très bien, naïve but charming ★★★★",
    "Всё хорошо, спасибо. 很好",
    "It opens at nine and closes at five.",
    "Could have been better, could have been worse.",
    "The start was wonderful, but after the first hour or so it all went badly wrong for us.",
    "The start was terrible, but after the first hour or so it all came out great for us.",
    "Please send the invoice again.",
];

/// Stands before and after an opinion, so many times, in probes of 49 and 77 words.
const FILLER: &str = "We left on Monday, took the early train, changed twice and walked the rest.";
const FILLERS: [usize; 2] = [3, 5];

pub(super) struct Original {
    pub serving: Serving,
    /// That of the run.
    pub precision: Precision,
    /// Those of the run that were answered, in order, and then the probes.
    pub inputs: IndexSet<Input>,
    /// How many of `inputs` are the run's.
    pub of_suite: usize,
    reads_inputs: bool,
}

impl Original {
    /// `serving` has logged the run that gave `results`.
    pub fn new(
        serving: Serving,
        results: &Results,
        precision: Precision,
        reads_inputs: bool,
    ) -> Original {
        let cases = results.tests.iter().flat_map(|test| &test.cases);
        let of_cases = cases.flat_map(|case| {
            let first = case.text.iter().chain(&case.original).map(|it| (it, &case.prediction));
            first.chain(case.variants.iter().map(|it| (&it.variant.input, &it.prediction)))
        });
        let rows = results.evaluations.iter().flat_map(|evaluation| &evaluation.cases);
        let all = of_cases.chain(rows.map(|row| (&row.text, &row.prediction)));
        let answered = all.filter(|(_, prediction)| prediction.is_some());
        let mut inputs: IndexSet<Input> = answered.map(|(input, _)| input.clone()).collect();
        let of_suite = inputs.len();
        let like = inputs.first().filter(|_| reads_inputs).cloned();
        inputs.extend(like.iter().flat_map(probes));
        Original { serving, precision, inputs, of_suite, reads_inputs }
    }

    /// Asks the probes, and drops those that it cannot answer. They may be foreign to the model.
    pub fn probed(mut self, watcher: &Watcher) -> Result<Original> {
        let probes = self.inputs.split_off(self.of_suite);
        let (all, mut cause) = (probes.len(), None);
        for probe in probes {
            let request = Request::new(&probe, self.precision);
            match self.answers(&[request], &watcher.cancel).remove(0) {
                Ok(_) => _ = self.inputs.insert(probe),
                Err(error) => {
                    self.check_alive(&watcher.cancel)?;
                    cause.get_or_insert(error);
                }
            }
        }
        if let Some(cause) = cause {
            watcher.notice(format!(
                "the model gave no answer to {} of {all} probes, so more mutants may seem silent; the first because {}",
                self.of_suite + all - self.inputs.len(),
                excerpt(&cause)
            ));
        }
        Ok(self)
    }

    pub fn subject(&self) -> ModelTraits {
        let (mut said, mut gives_probabilities) = (BTreeMap::new(), false);
        for answer in self.inputs.iter().filter_map(|input| self.known(input)) {
            let read = self.serving.binding.read(&answer);
            if let (Ok(read), Output::Classes(classes)) = (read, answer.output) {
                gives_probabilities |= classes.probabilities.is_some();
                said.entry(read.label).or_insert(classes.label);
            }
        }
        // A model that lists no labels may not have said them all.
        for label in self.serving.binding.labels() {
            said.entry(label.clone()).or_insert_with(|| label.clone());
        }
        let listed = &self.serving.info().labels;
        ModelTraits {
            labels: if listed.is_empty() { said.into_values().collect() } else { listed.clone() },
            gives_probabilities,
            fields: self.inputs.first().and_then(Input::names).unwrap_or_default().to_vec(),
            reads_inputs: self.reads_inputs,
        }
    }

    /// Its answer at the precision of the run, if it has given one.
    pub fn known(&self, input: &Input) -> Option<Answer> {
        self.log().get(&(input.clone(), self.precision)).cloned()
    }

    /// That answer in the labels of the run, as if its logits could be off by `logit_error`.
    pub fn prediction(&self, input: &Input, logit_error: f64) -> Option<Classification> {
        self.serving.binding.read(&Answer { logit_error, ..self.known(input)? }).ok()
    }

    /// Its answers. Those that it has not given before come from the model, past the cache.
    pub fn answers(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let key = |request: &Request<'_>| (request.input.clone(), request.precision);
        let known: Vec<_> = requests.iter().map(|it| self.log().get(&key(it)).cloned()).collect();
        let new = requests.iter().zip(&known).filter(|(_, known)| known.is_none());
        let new: IndexSet<_> = new.map(|(request, _)| key(request)).collect();
        let asked: Vec<_> = new.iter().map(|(input, how)| Request::new(input, *how)).collect();
        let fresh = self.ask(self.serving.uncached(), &asked, cancel);
        let valid = new.iter().zip(&fresh).filter_map(|(key, it)| Some((key, it.as_ref().ok()?)));
        self.log().extend(valid.map(|(key, answer)| (key.clone(), answer.clone())));
        let answer = |(request, known): (&Request<'_>, Option<Answer>)| match known {
            Some(answer) => Ok(answer),
            None => fresh[new.get_index_of(&key(request)).expect("it was asked")].clone(),
        };
        requests.iter().zip(known).map(answer).collect()
    }

    /// One answer of `model` for each request, whose input is cleaned as in the run.
    pub fn ask(
        &self,
        model: &dyn Model,
        requests: &[Request<'_>],
        cancel: &Cancel,
    ) -> Vec<Result<Answer>> {
        if requests.is_empty() {
            return Vec::new();
        }
        let cleaned: Vec<_> = requests.iter().map(|it| self.serving.clean(it.input)).collect();
        model.predict(&Request::each_with(requests, &cleaned), cancel)
    }

    /// Fails if the model no longer answers what it answered in the run.
    pub fn check_alive(&self, cancel: &Cancel) -> Result<()> {
        self.serving.uncached().forget_faults();
        let request = Request::new(&self.inputs[0], self.precision);
        let answer = self.ask(self.serving.uncached(), &[request], cancel).remove(0);
        cancel.check()?;
        let read = |answer: Answer| self.serving.binding.read(&answer);
        answer.map_err(|error| error.to_string()).and_then(read).map(drop).map_err(|cause| {
            Error::model(format!("the unchanged model has stopped answering: {cause}"))
                .with_help("no score is given, since its mutants would only seem to crash")
        })
    }

    fn log(&self) -> MutexGuard<'_, AnswerLog> {
        let log = self.serving.log.as_ref().expect("the run was logged");
        log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Inputs with the fields of `like`.
fn probes(like: &Input) -> Vec<Input> {
    let mut texts: Vec<_> = PROBES.iter().map(|&text| text.to_owned()).collect();
    for filler in FILLERS.map(|count| vec![FILLER; count].join(" ")) {
        for opinion in ["It was great and I love it.", "It was awful and I hate it."] {
            texts.extend([format!("{filler} {opinion}"), format!("{opinion} {filler}")]);
        }
    }
    let names = like.names().map(Arc::<[String]>::from);
    let input = |first| {
        let fields = texts.iter().cycle().skip(first).take(like.texts().len());
        Input::shaped(names.clone(), fields.cloned().collect())
    };
    (0..texts.len()).map(input).collect()
}
