//! A sequence classifier, or a scorer, on the built-in engine.

use std::sync::{Mutex, OnceLock, PoisonError};

use indexmap::IndexSet;

use super::guard::Guard;
use super::memo::{Logits, Memo};
use super::transformer::Transformer;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::base::task::Task;
use crate::base::text::Input;
use crate::io::source::ModelFiles;
use crate::model::card::read_config;
use crate::model::engine::{Anatomy, Architecture, Fault, Format, Readout, Sequence};
use crate::model::heads::{SequenceHead, check_checkpoint, check_usual_class};
use crate::model::layered::{Layered, in_place};
use crate::model::tokenizer::Encoded;
use crate::model::{Answer, Join, Model, ModelInfo, Precision, Request, Settings};

pub(in crate::model) struct Classifier {
    info: ModelInfo,
    head: SequenceHead,
    join: Join,
    task: Task,
    transformer: Transformer,
    guard: OnceLock<Guard>,
    memo: Mutex<Memo>,
}

impl Classifier {
    pub fn load(files: &ModelFiles, settings: &Settings, watcher: &Watcher) -> Result<Classifier> {
        let (name, json) = (files.to_string(), read_config(files)?);
        check_checkpoint(&json, &name, settings.task)?;
        let architecture = Architecture::read(&json, &name)?;
        check_usual_class(&json, &name, settings.task)?;
        let head = SequenceHead::read(&json, files, settings)?;
        let readout = Readout::Classify { labels: head.outputs() };
        let transformer = Transformer::load(files, architecture, readout, settings, watcher)?;
        let info = ModelInfo {
            commit: files.commit(),
            ..head.info(&settings.spec, Some(&transformer.fingerprint))
        };
        let (guard, memo) = Default::default();
        Ok(Classifier {
            info,
            head,
            join: settings.join,
            task: settings.task,
            transformer,
            guard,
            memo,
        })
    }

    pub fn anatomy(&self) -> Anatomy {
        self.transformer.engine.anatomy()
    }

    /// The model, which has answered nothing yet, as a mutant or as their control.
    pub fn with_fault(mut self, fault: Option<Fault>) -> Classifier {
        fault.into_iter().for_each(|fault| self.transformer.engine.inject(fault));
        self.info.fingerprint = None;
        self
    }

    /// The logits of each sequence. Those that have been computed before are not computed again.
    fn logits(
        &self,
        sequences: &[&Sequence],
        format: Format,
        cancel: &Cancel,
    ) -> Result<Vec<Logits>> {
        let memo = || self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let known: Vec<_> = sequences.iter().map(|sequence| memo().get(sequence, format)).collect();
        let unknown = sequences.iter().zip(&known).filter(|(_, logits)| logits.is_none());
        let unknown: IndexSet<&Sequence> = unknown.map(|(&sequence, _)| sequence).collect();
        let computed =
            self.transformer.engine.run(&Vec::from_iter(unknown.clone()), format, cancel)?;
        let computed: Vec<Logits> = computed.into_iter().map(Logits::from).collect();
        for (sequence, logits) in unknown.iter().zip(&computed) {
            memo().insert(sequence, format, logits.clone());
        }
        let fresh =
            |sequence| computed[unknown.get_index_of(sequence).expect("it was run")].clone();
        Ok((sequences.iter().zip(known))
            .map(|(sequence, known)| known.unwrap_or_else(|| fresh(sequence)))
            .collect())
    }

    /// One answer for each of `inputs`, or the failure of them all.
    fn answer(
        &self,
        inputs: &[&Encoded],
        precision: Precision,
        cancel: &Cancel,
    ) -> Result<Vec<Result<Answer>>> {
        let measure = || {
            Guard::measure(
                &self.transformer,
                (self.join, self.task),
                self.head.is_absolute(),
                cancel,
            )
        };
        let Guard { format, logit_error } = Guard::once(&self.guard, precision, measure)?;
        let logit_error = self.head.error(logit_error);
        let sequences: Vec<_> = inputs.iter().map(|input| &input.sequence).collect();
        let logits = self.logits(&sequences, format, cancel)?;
        let answer = |(input, logits): (&&Encoded, Logits)| {
            let (truncated, read_digest) = (input.truncated, Some(input.read_digest));
            Ok(Answer { output: self.head.output(&logits)?, truncated, read_digest, logit_error })
        };
        Ok(inputs.iter().zip(logits).map(answer).collect())
    }
}

impl Model for Classifier {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn layered(&self) -> Option<&dyn Layered> {
        Some(self)
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let inputs: Vec<_> = requests.iter().map(|request| request.input).collect();
        let encoded = self.transformer.encode(&inputs, cancel);
        let mut answers: Vec<_> =
            encoded.iter().map(|encoded| encoded.as_ref().err().cloned().map(Err)).collect();
        for precision in [Precision::Fast, Precision::Exact] {
            let (places, inputs): (Vec<usize>, Vec<&Encoded>) = (encoded.iter().enumerate())
                .filter(|&(place, _)| requests[place].precision == precision)
                .filter_map(|(place, encoded)| Some((place, encoded.as_ref().ok()?)))
                .unzip();
            if !inputs.is_empty() {
                let found = self.answer(&inputs, precision, cancel);
                let found = found.unwrap_or_else(|error| vec![Err(error); inputs.len()]);
                for (place, found) in places.into_iter().zip(found) {
                    answers[place] = Some(found);
                }
            }
        }
        answers.into_iter().map(|answer| answer.expect("every precision is handled")).collect()
    }
}

impl Layered for Classifier {
    fn layers(&self) -> Vec<(String, usize)> {
        let widths = (1..).zip(self.transformer.engine.widths());
        widths.map(|(number, width)| (format!("layer {number}"), width)).collect()
    }

    fn reads_pairs(&self) -> bool {
        self.join == Join::Pair
    }

    fn activations(&self, inputs: &[&Input], cancel: &Cancel) -> Result<Vec<Result<Vec<f32>>>> {
        let encoded = self.transformer.encode(inputs, cancel);
        let sequences: Vec<_> = encoded.iter().flatten().map(|input| &input.sequence).collect();
        let traces = self.transformer.engine.trace(&sequences, cancel)?;
        Ok(in_place(encoded, traces))
    }
}
