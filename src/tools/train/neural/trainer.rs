//! What the two networks share: batches, the table of embeddings, the optimiser and saving.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Map, Value};
use tch::nn::VarStore;
use tch::{Device, Kind, Reduction, Tensor};

use super::adam::{Adam, Variable, warm_up_and_decay};
use super::batches::{self, Row};
use super::tensors;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::model::trained::Files;
use crate::model::{Tokenizer, libtorch};
use crate::tools::train::{Example, Learner, Lesson, Schedule};

/// The most tokens that are read of a text, unless the recipe says.
pub(super) const MAX_LENGTH: usize = 128;

/// Below this many rows, batches are of 16 rather than 32, for the sake of more updates.
const FEW_ROWS: usize = 4000;

/// Everything above the table of embeddings. Its last layer is called `classifier`.
pub(super) trait Network {
    /// `words` is rows × tokens × width, padded at the end, and `mask` is false at the padding.
    fn logits(&self, words: &Tensor, mask: &Tensor, training: bool) -> Tensor;

    /// What the learning rate is multiplied by for the weights called `name`.
    fn pace(&self, name: &str) -> f64;

    /// Sets whatever starts from the training rows. It is called before the first update.
    fn prepare(&mut self, _rows: &[Row], _key: Key, _cancel: &Cancel) -> Result<()> {
        Ok(())
    }
}

/// An architecture before training, with its defaults.
pub(super) struct Start {
    pub network: Box<dyn Network>,
    pub tokenizer: Tokenizer,
    /// An embedding for each token, and the name under which they are saved.
    pub table: (String, Tensor),
    /// All the model's files but its weights.
    pub files: Files,
    /// The settings that are the architecture's own.
    pub settings: Map<String, Value>,
    pub learning_rate: f64,
    /// Training lasts at least this many epochs.
    pub epochs: usize,
    /// Few rows get up to five times the epochs, to reach this many updates.
    pub updates: usize,
}

pub(super) struct Trainer<'a> {
    lesson: Lesson<'a>,
    network: Box<dyn Network>,
    table: Table,
    adam: Adam,
    files: Files,
    settings: Map<String, Value>,
    schedule: Schedule,
    batch_size: usize,
    learning_rate: f64,
    /// With their tokens as positions in [`Table::learnt`].
    train: Vec<Row>,
    /// Sorted by length, with each row's position in the lesson in place of its label.
    valid: Vec<Row>,
    /// The epoch in progress, and its batches.
    epoch: Option<(usize, Vec<Vec<Row>>)>,
}

/// The embeddings. Only the tokens of the training rows ever get a gradient, so the optimiser is
/// given only theirs: for a tracker, about a quarter of BERT's.
struct Table {
    name: String,
    start: Tensor,
    /// The tokens of the training rows, in order.
    ids: Vec<u32>,
    learnt: Tensor,
}

impl Table {
    fn whole(&self) -> Tensor {
        self.start.index_copy(0, &numbers(self.ids.iter().copied(), &self.start), &self.learnt)
    }
}

impl<'a> Trainer<'a> {
    /// `start` puts its variables in the store.
    pub fn new(
        lesson: Lesson<'a>,
        start: fn(Lesson<'_>, &VarStore) -> Result<Start>,
    ) -> Result<Trainer<'a>> {
        let store = VarStore::new(libtorch::device(lesson.recipe.device)?);
        guarded(|| {
            seed(&Key::seeded(lesson.seed).text("start"));
            Trainer::assemble(lesson, start(lesson, &store)?, &store)
        })
    }

    fn assemble(lesson: Lesson<'a>, start: Start, store: &VarStore) -> Result<Trainer<'a>> {
        let Start { network, tokenizer, table: (name, table), files, mut settings, .. } = start;
        let (vocabulary, cancel) = (table.size()[0] as usize, &lesson.watcher.cancel);
        let encode = |example: &Example<'_>| {
            cancel.check()?;
            let ids = tokenizer.encode_known(example.text, vocabulary)?.sequence.ids;
            Ok(Row { ids, label: example.label })
        };
        let mut train = lesson.train.par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        let mut valid = lesson.valid.par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        valid.iter_mut().enumerate().for_each(|(position, row)| row.label = position);
        valid.sort_by_key(|row| row.ids.len());

        let ids: BTreeSet<u32> = train.iter().flat_map(|row| &row.ids).copied().collect();
        let ids = Vec::from_iter(ids);
        for id in train.iter_mut().flat_map(|row| &mut row.ids) {
            *id = ids.partition_point(|other| other < id) as u32;
        }
        let table = table.to_device(store.device());
        let learnt = table.index_select(0, &numbers(ids.iter().copied(), &table));
        let table = Table { name, start: table, ids, learnt: learnt.set_requires_grad(true) };
        let mut named = store.variables();
        named.insert(table.name.clone(), table.learnt.shallow_clone());
        let variable =
            |(name, weights): (&String, _)| Variable::new(name, weights, network.pace(name));
        let mut variables: Vec<_> = named.iter().map(variable).collect();
        variables.sort_by(|a, b| a.name.cmp(&b.name));

        let recipe = lesson.recipe;
        let batch_size = recipe.batch_size.unwrap_or(if train.len() < FEW_ROWS { 16 } else { 32 });
        let steps_per_epoch = train.len().div_ceil(batch_size);
        let wanted = start.updates.div_ceil(steps_per_epoch.max(1));
        let epochs = recipe.epochs.unwrap_or(wanted.clamp(start.epochs, 5 * start.epochs));
        let patience = recipe.patience.unwrap_or(epochs.div_ceil(3).max(2));
        let learning_rate = recipe.learning_rate.unwrap_or(start.learning_rate);
        let shared: [(&str, Value); 5] = [
            ("epochs", epochs.into()),
            ("patience", patience.into()),
            ("batch_size", batch_size.into()),
            ("learning_rate", learning_rate.into()),
            ("max_length", tokenizer.max_length().into()),
        ];
        settings.extend(shared.map(|(name, value)| (name.to_owned(), value)));
        Ok(Trainer {
            lesson,
            network,
            table,
            adam: Adam { variables },
            files,
            settings,
            schedule: Schedule { epochs, steps_per_epoch, patience },
            batch_size,
            learning_rate,
            train,
            valid,
            epoch: None,
        })
    }

    /// `rows` are sorted by length, and their tokens are positions in `table`.
    fn logits(&self, rows: &[Row], table: &Tensor, training: bool) -> Tensor {
        let longest = rows[rows.len() - 1].ids.len();
        let padded = rows.iter().flat_map(|row| (0..longest).map(|at| row.ids.get(at).copied()));
        let shape = [rows.len() as i64, longest as i64];
        let ids = numbers(padded.clone().map(|id| id.unwrap_or(0)), table).view(shape);
        let mask = numbers(padded.map(|id| u32::from(id.is_some())), table).view(shape);
        let words = Tensor::embedding(table, &ids, -1, false, false);
        self.network.logits(&words, &mask.to_kind(Kind::Bool), training)
    }

    /// The mean loss of `batch`, and its gradient for each variable.
    fn gradients(&self, batch: &[Row]) -> (f64, Vec<Tensor>) {
        let (mut total, mut sums) = (0.0, Vec::<Tensor>::new());
        for rows in batches::passes(batch) {
            let logits = self.logits(rows, &self.table.learnt, true);
            let labels = numbers(rows.iter().map(|row| row.label as u32), &logits);
            let loss = logits.cross_entropy_loss::<Tensor>(&labels, None, Reduction::Sum, -1, 0.0);
            let loss = loss / batch.len() as f64;
            total += loss.double_value(&[]);
            let gradients = self.adam.gradients(&loss);
            if sums.is_empty() {
                sums = gradients;
            } else {
                sums.iter_mut().zip(gradients).for_each(|(sum, gradient)| *sum += gradient);
            }
        }
        (total, sums)
    }

    fn prepare(&mut self) -> Result<()> {
        let original = |row: &Row| Row {
            ids: row.ids.iter().map(|&place| self.table.ids[place as usize]).collect(),
            label: row.label,
        };
        let rows: Vec<Row> = self.train.iter().map(original).collect();
        let key = Key::seeded(self.lesson.seed).text("prepare");
        self.network.prepare(&rows, key, &self.lesson.watcher.cancel)
    }
}

impl Learner for Trainer<'_> {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn settings(&self) -> Map<String, Value> {
        self.settings.clone()
    }

    fn step(&mut self, epoch: usize, step: usize) -> Result<f64> {
        guarded(|| {
            let Schedule { epochs, steps_per_epoch, .. } = self.schedule;
            let done = epoch * steps_per_epoch + step;
            if done == 0 {
                self.prepare()?;
            }
            let key = Key::seeded(self.lesson.seed).text("epoch").number(epoch as u64);
            let (_, batches) = (self.epoch.take().filter(|(number, _)| *number == epoch))
                .unwrap_or_else(|| {
                    (epoch, batches::epoch(&self.train, self.batch_size, key.stream()))
                });
            seed(&key.number(step as u64));
            let (loss, gradients) = self.gradients(&batches[step]);
            let share = warm_up_and_decay(done, epochs.saturating_mul(steps_per_epoch));
            self.adam.update(gradients, done, self.learning_rate * share);
            self.epoch = Some((epoch, batches));
            Ok(loss)
        })
    }

    fn validation_logits(&self) -> Result<Vec<Vec<f32>>> {
        guarded(|| {
            let _no_graph = tch::no_grad_guard();
            let (table, mut all) = (self.table.whole(), vec![Vec::new(); self.valid.len()]);
            for rows in batches::passes(&self.valid) {
                self.lesson.watcher.cancel.check()?;
                let logits = self.logits(rows, &table, false).to_device(Device::Cpu);
                let logits = Vec::<Vec<f32>>::try_from(logits).expect("logits are an f32 matrix");
                rows.iter().zip(logits).for_each(|(row, logits)| all[row.label] = logits);
            }
            Ok(all)
        })
    }

    fn files(&self, scale: f32) -> Result<Files> {
        guarded(|| {
            let _no_graph = tch::no_grad_guard();
            let saved = self.adam.variables.iter().map(|Variable { name, weights, .. }| {
                let weights = match name {
                    _ if *name == self.table.name => self.table.whole(),
                    _ if name.starts_with("classifier.") => weights * f64::from(scale),
                    _ => weights.shallow_clone(),
                };
                (name.clone(), weights)
            });
            let mut files = self.files.clone();
            files.add("model.safetensors", tensors::serialize(&saved.collect::<Vec<_>>()));
            Ok(files)
        })
    }

    fn state(&self) -> Result<Vec<u8>> {
        guarded(|| Ok(tensors::serialize(&self.adam.state())))
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        guarded(|| tensors::restore(self.adam.state(), state))
    }
}

/// A tensor of whole numbers, on the device of `beside`.
pub(super) fn numbers(values: impl Iterator<Item = u32>, beside: &Tensor) -> Tensor {
    Tensor::from_slice(&values.map(i64::from).collect::<Vec<_>>()).to_device(beside.device())
}

/// Seeds libtorch's generator, which the whole process shares.
fn seed(key: &Key) {
    tch::manual_seed(i64::from(key.digest() as u32));
}

/// Runs `work` on the threads that were asked for. tch panics when libtorch fails, as it does when
/// memory runs out.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    libtorch::use_threads();
    libtorch::guarded(|| Ok(work())).map_err(|cause| {
        Error::model(format!("libtorch failed: {cause}"))
            .with_help("if memory ran out, lower `--max-length` or `--batch-size`")
    })?
}
