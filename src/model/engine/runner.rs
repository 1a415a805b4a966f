//! A whole model: packed when it is first needed, and run on every thread of the current pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::batch::{Batch, TOKENS, deal};
use super::chain::Builder;
use super::config::Config;
use super::hook::Trace;
use super::layout::{Layout, Purpose, Step};
use super::network::Network;
use super::{Architecture, Checkpoint, Format, Kernel, Readout, Sequence};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};

/// How many f32 calls of a single batch drop each layer after use, before the layers are kept.
/// One prediction, or a 16-bit run with few close cases, then never holds a whole f32 network.
const PASSING_CALLS: usize = 3;

/// An encoder with its readout.
pub(crate) struct Engine {
    kernel: Kernel,
    architecture: Architecture,
    readout: Readout,
    checkpoint: Checkpoint,
    layout: Layout,
    /// Empty unless it classifies.
    head: Vec<Step>,
    pub(super) f32: OnceLock<Network>,
    i16: OnceLock<Network>,
    small_calls: AtomicUsize,
    spare_batches: Mutex<Vec<Batch>>,
}

impl Engine {
    /// Checks that `checkpoint` fits `architecture`. Reads no weights.
    pub fn new(
        kernel: Kernel,
        architecture: Architecture,
        checkpoint: Checkpoint,
        readout: Readout,
    ) -> Result<Engine> {
        let layout = architecture.encoder(&checkpoint)?;
        let head = match readout {
            Readout::Classify { labels } => {
                architecture.head(&checkpoint, Purpose::Labels(labels))?
            }
            Readout::MeanOfTokens | Readout::FirstToken | Readout::EveryToken => Vec::new(),
        };
        let (f32, i16, small_calls, spare_batches) = Default::default();
        Ok(Engine {
            kernel,
            architecture,
            readout,
            checkpoint,
            layout,
            head,
            f32,
            i16,
            small_calls,
            spare_batches,
        })
    }

    pub fn anatomy(&self) -> super::Anatomy {
        super::Anatomy::of(&self.architecture.config, &self.layout)
    }

    /// Gives the model a fault. Weights that have been packed are packed again.
    pub fn inject(&mut self, fault: super::Fault) {
        fault.inject(&mut self.architecture.config, &mut self.layout);
        (self.f32, self.i16) = Default::default();
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    pub(super) fn find_head(&self, purpose: Purpose) -> Result<Vec<Step>> {
        self.architecture.head(&self.checkpoint, purpose)
    }

    pub(super) fn builder(&self, format: Format) -> Builder {
        Builder { kernel: self.kernel, format, config: self.architecture.config.clone() }
    }

    /// Whether [`Format::I16`] can be used.
    pub fn has_i16(&self) -> bool {
        self.kernel.has_i16()
    }

    /// Fails if the model has no embedding for some token of `sequence`.
    pub fn check(&self, sequence: &Sequence) -> Result<()> {
        let Config { vocabulary, types, .. } = self.architecture.config;
        let (tokens, most) = (sequence.ids.len(), self.architecture.config.max_tokens());
        let past = |ids: &[u32], count| ids.iter().copied().find(|&id| id as usize >= count);
        let problem = if let Some(id) = past(&sequence.ids, vocabulary) {
            format!("token {id}, and the model knows only {vocabulary} tokens")
        } else if let Some(id) = past(&sequence.type_ids, types).filter(|_| types > 1) {
            format!("token type {id}, and the model knows only {types} types")
        } else if !(1..=most).contains(&tokens) {
            format!("{tokens} tokens, and the model reads from 1 to {most}")
        } else {
            return Ok(());
        };
        Err(Error::model(format!("the tokenizer gave {problem}"))
            .with_help("use the tokenizer that the model was trained with"))
    }

    /// The readout's numbers for each of `sequences`, which have passed [`Engine::check`].
    pub fn run(
        &self,
        sequences: &[&Sequence],
        format: Format,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f32>>> {
        self.in_batches(sequences, format, cancel, |network, sequences, batch| {
            network.run(sequences, batch, &mut (), cancel)
        })
    }

    /// The units of each layer.
    pub fn widths(&self) -> Vec<usize> {
        vec![self.architecture.config.width; self.layout.layers.len()]
    }

    /// The [`Trace`] of each of `sequences`, in f32.
    pub fn trace(&self, sequences: &[&Sequence], cancel: &Cancel) -> Result<Vec<Vec<f32>>> {
        self.in_batches(sequences, Format::F32, cancel, |network, sequences, batch| {
            let mut trace = Trace::new(sequences.len());
            network.run(sequences, batch, &mut trace, cancel).map(|_| trace.0)
        })
    }

    fn in_batches(
        &self,
        sequences: &[&Sequence],
        format: Format,
        cancel: &Cancel,
        work: impl Fn(&Network, &[&Sequence], &mut Batch) -> Result<Vec<Vec<f32>>> + Sync,
    ) -> Result<Vec<Vec<f32>>> {
        if sequences.is_empty() {
            return Ok(Vec::new());
        }
        let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.ids.len()).collect();
        let spare = || self.spare_batches.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |network: &Network, threads: usize| {
            let batches = deal(&lengths, threads).into_par_iter();
            let results = batches.with_max_len(1).map(|members| {
                let mut batch = spare().pop().unwrap_or_default();
                let results = work(network, &sequences[members], &mut batch);
                spare().push(batch);
                results
            });
            results.collect::<Result<Vec<_>>>()
        };
        let is_passing = format == Format::F32
            && self.f32.get().is_none()
            && lengths.iter().sum::<usize>() <= TOKENS
            && self.small_calls.fetch_add(1, Ordering::Relaxed) < PASSING_CALLS;
        let results = if is_passing {
            self.load(format, true).and_then(|network| run(&network, 1))
        } else {
            self.network(format, cancel).and_then(|it| run(it, rayon::current_num_threads()))
        };
        self.checkpoint.check_unchanged()?;
        Ok(results?.into_iter().flatten().collect())
    }

    fn network(&self, format: Format, cancel: &Cancel) -> Result<&Network> {
        let cell = if format == Format::F32 { &self.f32 } else { &self.i16 };
        if let Some(network) = cell.get() {
            return Ok(network);
        }
        // No lock is held while loading: a thread that waits in the pool may pick up a task that
        // calls this again.
        let network = self.load(format, true)?.keep_layers(cancel)?;
        Ok(cell.get_or_init(|| network))
    }

    pub(super) fn load(&self, format: Format, folds: bool) -> Result<Network> {
        Network::load(self.builder(format), (&self.layout, &self.head), self.readout, folds)
    }
}
