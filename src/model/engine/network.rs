//! A whole model: packed when it is first needed, and run on every thread of the current pool.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::batch::{Batch, deal};
use super::checkpoint::Tensor;
use super::embedding::Embedding;
use super::hook::{Hook, Trace, mean};
use super::kernel::{Activation, Rows, RowsMut, Store, Weights};
use super::layer::{Builder, Layer, Role};
use super::layout::Layout;
use super::{Checkpoint, Config, Format, Kernel, Readout, Sequence};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};

/// An encoder with its readout.
pub(crate) struct Engine {
    kernel: Kernel,
    config: Config,
    readout: Readout,
    checkpoint: Checkpoint,
    layout: Layout,
    f32: OnceLock<Network>,
    i16: OnceLock<Network>,
    spare_batches: Mutex<Vec<Batch>>,
}

impl Engine {
    /// Checks that the checkpoint of the model called `name` fits `config`. Reads no weights.
    pub fn new(
        kernel: Kernel,
        config: Config,
        checkpoint: Checkpoint,
        readout: Readout,
        name: &str,
    ) -> Result<Engine> {
        let layout = Layout::find(&checkpoint, &config, readout, name)?;
        let (f32, i16, spare_batches) = Default::default();
        Ok(Engine { kernel, config, readout, checkpoint, layout, f32, i16, spare_batches })
    }

    /// Gives the model a fault. Weights that have been packed are packed again.
    pub fn inject(&mut self, fault: super::Fault) {
        fault.inject(&mut self.config, &mut self.layout);
        (self.f32, self.i16) = Default::default();
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    pub(super) fn word_embeddings(&self) -> &Tensor {
        &self.layout.words
    }

    pub(super) fn builder(&self, format: Format) -> Builder {
        Builder { kernel: self.kernel, format, config: self.config.clone() }
    }

    /// Whether [`Format::I16`] can be used.
    pub fn has_i16(&self) -> bool {
        self.kernel.has_i16()
    }

    /// Fails if the model has no embedding for some token of `sequence`.
    pub fn check(&self, sequence: &Sequence) -> Result<()> {
        let Config { vocabulary, types, .. } = self.config;
        let (tokens, most) = (sequence.ids.len(), self.config.max_tokens());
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
        vec![self.config.width; self.layout.layers.len()]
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
        let results = self.network(format, cancel).and_then(|network| {
            let batches = deal(&lengths, rayon::current_num_threads()).into_par_iter();
            let results = batches.with_max_len(1).map(|members| {
                let mut batch = spare().pop().unwrap_or_default();
                let results = work(network, &sequences[members], &mut batch);
                spare().push(batch);
                results
            });
            results.collect::<Result<Vec<_>>>()
        });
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
        let network = Network::load(self.builder(format), &self.layout, self.readout, cancel)?;
        Ok(cell.get_or_init(|| network))
    }
}

/// The weights, packed in one format.
struct Network {
    builder: Builder,
    readout: Readout,
    embedding: Embedding,
    layers: Vec<Layer>,
    head: Option<Head>,
}

/// The classifier. It is small and its rounding would go straight into the logits, so it is f32.
struct Head {
    dense: Weights,
    activation: Activation,
    classifier: Weights,
}

impl Network {
    fn load(
        builder: Builder,
        layout: &Layout,
        readout: Readout,
        cancel: &Cancel,
    ) -> Result<Network> {
        let is_first_token = matches!(readout, Readout::Classify { .. } | Readout::FirstToken);
        let layer = |(index, layer)| {
            cancel.check()?;
            let role = match index {
                0 => Role::First,
                _ if index + 1 == layout.layers.len() && is_first_token => Role::Summary,
                _ => Role::Middle,
            };
            Layer::load(&builder, layer, role)
        };
        let (layers, embedding) = rayon::join(
            || layout.layers.par_iter().enumerate().map(layer).collect::<Result<_>>(),
            || Embedding::load(&builder, layout),
        );
        let exact = Builder { format: Format::F32, ..builder.clone() };
        let head = layout.head.as_ref().map(|head| {
            let (dense, classifier) = (exact.linear(&head.dense)?, exact.linear(&head.classifier)?);
            Ok(Head { dense, activation: head.activation, classifier })
        });
        Ok(Network {
            readout,
            embedding: embedding?,
            layers: layers?,
            head: head.transpose()?,
            builder,
        })
    }

    fn run(
        &self,
        sequences: &[&Sequence],
        batch: &mut Batch,
        hook: &mut impl Hook,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f32>>> {
        cancel.check()?;
        self.embedding.embed(sequences, batch)?;
        let width = self.builder.config.width;
        for (index, layer) in self.layers.iter().enumerate() {
            cancel.check()?;
            if index > 0 {
                hook.between_layers(Rows::new(batch.states.values(), width), &batch.spans);
            }
            layer.apply(batch);
        }
        let states = Rows::new(batch.states.values(), width);
        let pooled = batch.spans.iter().map(|span| match self.readout {
            Readout::MeanOfTokens => mean(states.rows(span.clone())),
            Readout::EveryToken => span.clone().flat_map(|row| states.row(row)).copied().collect(),
            Readout::Classify { .. } | Readout::FirstToken => states.row(span.start).to_vec(),
        });
        let pooled: Vec<Vec<f32>> = pooled.collect();
        hook.before_head(pooled.iter().map(Vec::as_slice));
        Ok(match &self.head {
            Some(head) => head.apply(self.builder.kernel, pooled.concat(), batch),
            None => pooled,
        })
    }
}

impl Head {
    fn apply(&self, kernel: Kernel, mut states: Vec<f32>, batch: &mut Batch) -> Vec<Vec<f32>> {
        let (width, labels) = (self.dense.outputs(), self.classifier.outputs());
        let operand = &mut batch.packed_inner;
        operand.pack(kernel, Format::F32, Rows::new(&states, width));
        let store = Store::Activated(self.activation);
        self.dense.multiply(operand, RowsMut::new(&mut states, width), store);
        operand.pack(kernel, Format::F32, Rows::new(&states, width));
        let mut logits = vec![0.0; states.len() / width * labels];
        self.classifier.multiply(operand, RowsMut::new(&mut logits, labels), Store::Plain);
        logits.chunks_exact(labels).map(<[f32]>::to_vec).collect()
    }
}
