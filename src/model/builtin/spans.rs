//! The heads of `qa` and `ner` on the built-in engine.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::guard::Guard;
use super::transformer::Transformer;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::event::Watcher;
use crate::base::task::Task;
use crate::io::source::ModelFiles;
use crate::model::card::read_config;
use crate::model::engine::{Architecture, Format, Purpose, Readout, Sequence, TokenHead};
use crate::model::heads::{SpanHead, SpanModel, TokenNetwork, check_checkpoint, check_usual_class};
use crate::model::tokenizer::Tokenizer;
use crate::model::{Model, Precision, Settings};

/// How many sequences have the states of all their tokens in memory at once.
const AT_ONCE: usize = 128;

struct Network {
    transformer: Transformer,
    head: TokenHead,
    task: Task,
    outputs: usize,
    guard: OnceLock<Guard>,
}

pub(super) fn load(
    files: &ModelFiles,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Model>> {
    let (name, json, task) = (files.to_string(), read_config(files)?, settings.task);
    check_checkpoint(&json, &name, task)?;
    let architecture = Architecture::read(&json, &name)?;
    check_usual_class(&json, &name, task)?;
    let spans = SpanHead::read(&json, &name, settings)?;
    let transformer =
        Transformer::load(files, architecture, Readout::EveryToken, settings, watcher)?;
    let purpose = if task == Task::Qa { Purpose::Answers } else { Purpose::Tags(spans.outputs()) };
    let head = TokenHead::find(&transformer.engine, purpose)?;
    let fingerprint = transformer.fingerprint.clone();
    let network =
        Network { transformer, head, task, outputs: spans.outputs(), guard: OnceLock::new() };
    let mut model = SpanModel::new(&settings.spec, spans, network, Some(&fingerprint));
    model.info.commit = files.commit();
    Ok(Box::new(model))
}

impl Network {
    fn run(
        &self,
        sequences: &[&Sequence],
        format: Format,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f32>>> {
        let mut all = Vec::new();
        for part in sequences.chunks(AT_ONCE) {
            let states = self.transformer.engine.run(part, format, cancel)?.into_par_iter();
            all.extend(
                states
                    .map(|states| Ok(self.head.logits(states)?.concat()))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        Ok(all)
    }
}

impl TokenNetwork for Network {
    fn tokenizer(&self) -> &Tokenizer {
        &self.transformer.tokenizer
    }

    fn check(&self, sequence: &Sequence) -> Result<()> {
        self.transformer.engine.check(sequence)
    }

    fn logits(
        &self,
        sequences: &[&Sequence],
        precision: Precision,
        cancel: &Cancel,
    ) -> Result<(Vec<Vec<f32>>, f64)> {
        let run = |sequences: &[&Sequence], format| self.run(sequences, format, cancel);
        let guard = Guard::once(&self.guard, precision, || {
            Guard::of_tokens(&self.transformer, self.task, self.outputs, &run)
        })?;
        Ok((run(sequences, guard.format)?, guard.logit_error))
    }
}
