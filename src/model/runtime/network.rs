//! A network of another runtime, and how sequences are dealt to it in batches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use serde_json::Value;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::excerpt;
use crate::io::source::ModelFiles;
use crate::model::Settings;
use crate::model::engine::Sequence;
use crate::model::tokenizer::{FIXED_LENGTH, Tokenizer};

/// Enough rows to fill the cores, and few enough that Ctrl-C is soon heard.
const TOKENS_PER_BATCH: usize = 1024;

/// What computes the logits.
pub(super) trait Network: Send + 'static {
    /// The logits of each row of `batch`, one row after another. Under `ner` a row has those of
    /// each token in turn, and so it has under `qa`, where they are of a start and an end.
    fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String>;

    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Whether any of its operators is a sigmoid, if it can tell.
    fn has_sigmoid(&self) -> Option<bool> {
        None
    }
}

/// What a network demands of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limits {
    pub fixed_rows: Option<usize>,
    pub fixed_length: Option<usize>,
}

/// Matrices with a row for each sequence.
pub(super) struct Batch {
    pub rows: usize,
    pub length: usize,
    pub ids: Vec<i32>,
    pub mask: Vec<i32>,
    pub type_ids: Vec<i32>,
}

/// The parts of a model that are quick to load, and so come before the network.
pub(super) struct Parts<'a> {
    pub files: &'a ModelFiles,
    pub config: &'a Value,
    pub settings: &'a Settings,
    pub watcher: &'a Watcher,
}

/// A network with its tokenizer.
pub(super) struct Runner<N> {
    network: Mutex<N>,
    pub tokenizer: Tokenizer,
    /// The model's, as the tokenizer was given it.
    pub config: Value,
    pub spec: String,
    pub has_sigmoid: Option<bool>,
    batch_size: Option<usize>,
}

impl<N: Network> Runner<N> {
    pub fn new(network: N, parts: &Parts<'_>) -> Result<Runner<N>> {
        let Parts { files, config, settings, watcher } = *parts;
        let mut config = config.clone();
        if let Some(length) = network.limits().fixed_length {
            // The shape of the network, not its table of positions, now bounds the length.
            config[FIXED_LENGTH] = length.into();
        }
        Ok(Runner {
            tokenizer: Tokenizer::load(files, &config, settings, watcher)?,
            has_sigmoid: network.has_sigmoid(),
            network: Mutex::new(network),
            config,
            spec: settings.spec.clone(),
            batch_size: settings.options.batch_size,
        })
    }

    pub fn check(&self, sequence: &Sequence) -> Result<()> {
        let known = self.config["vocab_size"].as_u64().unwrap_or(u64::MAX);
        if sequence.ids.is_empty() {
            return Err(Error::model("the input has no tokens"));
        }
        if sequence.ids.iter().any(|&id| u64::from(id) >= known) {
            return Err(Error::model("the tokenizer has a token that the network lacks")
                .with_help("check that the two belong together"));
        }
        Ok(())
    }

    /// The outputs for each of `sequences`, with the number of tokens that it was padded to.
    pub fn run(&self, sequences: &[&Sequence], cancel: &Cancel) -> Vec<Result<(Vec<f32>, usize)>> {
        let network = &mut *self.network.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut all, limits) =
            (vec![Err(Error::interrupted()); sequences.len()], network.limits());
        // With one length to a batch nothing is padded, so a network that takes no mask is right too.
        let by_length = (0..sequences.len()).into_group_map_by(|&place| sequences[place].ids.len());
        for (length, places) in by_length.into_iter().sorted() {
            let length = limits.fixed_length.unwrap_or(length);
            let size =
                limits.fixed_rows.or(self.batch_size).unwrap_or(TOKENS_PER_BATCH.div_ceil(length));
            for places in places.chunks(size).take_while(|_| !cancel.is_cancelled()) {
                let rows = limits.fixed_rows.unwrap_or(places.len());
                let batch = self
                    .batch(places.iter().cycle().take(rows).map(|&place| sequences[place]), length);
                let outputs = guarded(|| network.run(&batch))
                    .map_err(|cause| Error::model(format!("`{}` failed: {cause}", self.spec)));
                for (row, &place) in places.iter().enumerate() {
                    let own = |all: &Vec<f32>| {
                        (all[row * all.len() / rows..(row + 1) * all.len() / rows].to_vec(), length)
                    };
                    all[place] = outputs.as_ref().map(own).map_err(Error::clone);
                }
            }
        }
        all
    }

    fn batch<'a>(&self, rows: impl Iterator<Item = &'a Sequence> + Clone, length: usize) -> Batch {
        let pad_id = self.config["pad_token_id"].as_i64().unwrap_or(0) as i32;
        let matrix = |value: &dyn Fn(&Sequence, usize) -> i32| {
            rows.clone().flat_map(|row| (0..length).map(move |column| value(row, column))).collect()
        };
        Batch {
            rows: rows.clone().count(),
            length,
            ids: matrix(&|row, column| row.ids.get(column).map_or(pad_id, |&id| id as i32)),
            mask: matrix(&|row, column| i32::from(column < row.ids.len())),
            type_ids: matrix(&|row, column| row.type_ids.get(column).map_or(0, |&id| id as i32)),
        }
    }
}

/// The first lines of what went wrong in `work`. Runtimes panic on some networks that they cannot
/// run, and libtorch adds pages of its own stack to a message.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(panic
            .downcast::<String>()
            .map_or_else(|_| "the runtime crashed".to_owned(), |message| *message))
    });
    outcome.map_err(|message| {
        let before_stack = message.split("Exception raised from").next().unwrap_or_default();
        // TorchScript states the cause last, after a traceback.
        excerpt(&before_stack.rsplit("RuntimeError: ").next().unwrap_or_default())
    })
}
