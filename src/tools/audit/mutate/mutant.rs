//! A model with one fault. It notes how its answers differ from the original's.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::catalogue::{Change, Entry};
use super::findings::Witness;
use super::original::Original;
use super::trial::Stop;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::cases::judge::Classification;
use crate::model::{Answer, Model, ModelInfo, Request, Specimen};

/// A probability that moves by less has not changed: in f32, other batches alone can move it a
/// tenth as far.
const LEAST_CHANGE: f64 = 1e-4;

/// How many inputs are asked at a time in search of a difference.
const CHUNK: usize = 64;

pub(super) struct Mutant {
    original: Arc<Original>,
    change: Change,
    /// An engine of its own, for a fault of the engine and for the control of those.
    engine: Option<Box<dyn Model>>,
    notes: Mutex<Notes>,
}

struct Notes {
    /// For each of the original's inputs.
    asked: Vec<bool>,
    /// With whether the label differs, and how far a probability does.
    clearest: Option<((bool, f64), Witness)>,
}

impl Mutant {
    pub fn new(
        original: &Arc<Original>,
        specimen: Option<&Specimen>,
        entry: &Entry,
        watcher: &Watcher,
    ) -> Result<Mutant> {
        let engine = match (&entry.change, specimen) {
            (Change::Engine(fault), Some(specimen)) => Some(specimen.load(Some(*fault), watcher)?),
            (Change::Nothing, Some(specimen)) => Some(specimen.load(None, watcher)?),
            _ => None,
        };
        let notes = Mutex::new(Notes { asked: vec![false; original.inputs.len()], clearest: None });
        Ok(Mutant { original: original.clone(), change: entry.change.clone(), engine, notes })
    }

    /// The input so far on which it differs most from the original, if it differs on any.
    pub fn witness(&self) -> Option<Witness> {
        self.notes().clearest.as_ref().map(|(_, witness)| witness.clone())
    }

    pub fn inputs_asked(&self) -> usize {
        self.notes().asked.iter().filter(|&&asked| asked).count()
    }

    /// Asks up to `most` further inputs from all over the suite, until there is a witness.
    pub fn seek_a_difference(&self, most: usize, cancel: &Cancel) -> Result<(), Stop> {
        let Original { inputs, of_suite, precision, serving, .. } = &*self.original;
        let rest: Vec<_> = (0..*of_suite).filter(|&input| !self.notes().asked[input]).collect();
        let spread = rest.iter().step_by(rest.len().div_ceil(most).max(1));
        let requests: Vec<_> = spread.map(|&it| Request::new(&inputs[it], *precision)).collect();
        for chunk in requests.chunks(CHUNK).take_while(|_| self.notes().clearest.is_none()) {
            let answers = self.predict(chunk, cancel);
            cancel.check()?;
            for answer in answers {
                let answer = answer.map_err(|error| error.to_string());
                let read = answer.and_then(|answer| serving.binding.read(&answer));
                read.map_err(|cause| Stop::Crashed(cause.into()))?;
            }
        }
        Ok(())
    }

    /// Asks the probes, unless a label has changed already. They may be foreign to the model, so
    /// an error on one means nothing.
    pub fn probe(&self, cancel: &Cancel) -> Result<()> {
        if self.notes().clearest.as_ref().is_some_and(|((flipped, _), _)| *flipped) {
            return Ok(());
        }
        let Original { inputs, of_suite, precision, .. } = &*self.original;
        for probe in inputs.iter().skip(*of_suite) {
            if self.predict(&[Request::new(probe, *precision)], cancel).iter().any(Result::is_err) {
                self.original.check_alive(cancel)?;
            }
        }
        cancel.check()
    }

    fn answers(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let original = &*self.original;
        let inputs = requests.iter().map(|request| request.input);
        let sent: Vec<_> = match &self.change {
            Change::Nothing | Change::Engine(_) => {
                let model = self.engine.as_deref().unwrap_or(original.serving.uncached());
                return original.ask(model, requests, cancel);
            }
            Change::Answer(fault) => {
                let (mut answers, info) = (original.answers(requests, cancel), self.info());
                for answer in answers.iter_mut().flatten() {
                    fault.apply(&mut answer.output, &info.labels, info.multi_label);
                }
                return answers;
            }
            Change::Input(fault) => inputs.map(|input| Cow::Owned(fault.apply(input))).collect(),
            Change::ShiftedRows => {
                let place = |input| original.inputs.get_index_of(input).unwrap_or(0);
                let before = |input| place(input).checked_sub(1).unwrap_or(original.of_suite - 1);
                inputs.map(|input| Cow::Borrowed(&original.inputs[before(input)])).collect()
            }
        };
        original.answers(&Request::each_with(requests, &sent), cancel)
    }

    fn note(&self, request: &Request<'_>, before: &Answer, after: &Answer) {
        let Original { inputs, of_suite, precision, serving, .. } = &*self.original;
        // Answers of two precisions differ even where the models do not.
        let place = inputs.get_index_of(request.input).filter(|_| request.precision == *precision);
        let (Some(place), Ok(original), Ok(mutant)) =
            (place, serving.binding.read(before), serving.binding.read(after))
        else {
            return;
        };
        let (mut notes, distance) = (self.notes(), distance(&original, &mutant));
        notes.asked[place] = true;
        let least = notes.clearest.as_ref().map_or((false, LEAST_CHANGE), |(least, _)| *least);
        if distance > least {
            let (input, in_suite) = (request.input.clone(), place < *of_suite);
            notes.clearest = Some((distance, Witness { input, in_suite, original, mutant }));
        }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Model for Mutant {
    fn info(&self) -> &ModelInfo {
        self.original.serving.info()
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let mut answers = self.answers(requests, cancel);
        for (request, answer) in requests.iter().zip(&mut answers) {
            if let (Some(before), Ok(after)) = (self.original.known(request.input), answer) {
                // Or a mutant that reads less would have the cases that expose it filtered out.
                (after.truncated, after.read_digest) = (before.truncated, before.read_digest);
                self.note(request, &before, after);
            }
        }
        answers
    }
}

/// Whether the labels differ, and the largest difference of a probability.
fn distance(a: &Classification, b: &Classification) -> (bool, f64) {
    let both = a.probabilities.iter().zip(&b.probabilities);
    let pairs = both.flat_map(|(a, b)| a.iter().zip(b.iter()));
    (a.label != b.label, pairs.map(|((_, a), (_, b))| (a - b).abs()).fold(0.0, f64::max))
}
