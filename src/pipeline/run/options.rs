//! What the caller of a run may choose.

use std::fmt;
use std::sync::Arc;

use crate::base::cancel::Cancel;
use crate::base::error::{ErrorKind, Result};
use crate::base::event::{Event, Watcher};
use crate::base::metrics::Margin;
use crate::base::metrics::neurons::Criteria;
use crate::cases::neutral::Neutral;
use crate::cases::shard::Shard;
use crate::io::source::Budget;
use crate::model::trained::Seen;
use crate::model::{Model, Precision, Rename, Settings};
use crate::pipeline::expand::Sampling;
use crate::pipeline::suite::Suite;

/// How to [`run`](crate::run()) a suite. The default runs all of it, on its own model.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) spec: Option<String>,
    pub(crate) model: Option<Arc<dyn Model>>,
    /// Changes how the model is served, after the suite has had its say.
    pub(crate) adjust: Option<Arc<Adjust>>,
    pub(crate) label_map: Vec<Rename>,
    pub(crate) neutral: Option<Neutral>,
    pub(crate) only: Vec<String>,
    pub(crate) samples: Option<usize>,
    pub(crate) seed: Option<u64>,
    pub(crate) margin: Option<Margin>,
    pub(crate) shard: Option<Shard>,
    pub(crate) exact: bool,
    /// Present if coverage is to be measured.
    pub(crate) coverage: Option<Criteria>,
    /// Whether a run that is cancelled gives the cases that it has judged, and not an error.
    pub(crate) keeps_partial: bool,
    /// The rows to skip, in place of those that the model has seen in training.
    pub(crate) seen: Option<Seen>,
    pub(crate) repeats: Option<usize>,
    /// The specs of the models that judge `similar` and `consistent`.
    pub(crate) encoder: Option<String>,
    pub(crate) nli: Option<String>,
    pub(crate) budget: Option<Arc<Budget>>,
    pub(crate) watcher: Watcher,
}

pub(crate) type Adjust = dyn Fn(&mut Settings) -> Result<()> + Send + Sync;

impl Options {
    /// Tests `model` in place of the suite's.
    pub fn model(self, model: impl Model + 'static) -> Options {
        Options { model: Some(Arc::new(model)), spec: None, ..self }
    }

    /// Tests the model that `spec` names, such as `hf:ID`, in place of the suite's.
    pub fn model_spec(self, spec: impl Into<String>) -> Options {
        Options { spec: Some(spec.into()), model: None, ..self }
    }

    /// Caps the cases of every test and the rows of every evaluation.
    pub fn samples(self, samples: usize) -> Options {
        Options { samples: Some(samples), ..self }
    }

    /// Draws the cases from `seed` in place of the suite's.
    pub fn seed(self, seed: u64) -> Options {
        Options { seed: Some(seed), ..self }
    }

    /// Keeps the rows that a model made by `checklist train` has seen, which are otherwise skipped.
    pub fn include_seen(self) -> Options {
        Options { seen: Some(Seen::default()), ..self }
    }

    /// Tells `listener` of downloads, progress and notices.
    pub fn listener(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Options {
        self.watcher.listener = Arc::new(listener);
        self
    }

    /// Stops the run when `cancel` is raised.
    pub fn cancel(mut self, cancel: Cancel) -> Options {
        self.watcher.cancel = cancel;
        self
    }

    pub(crate) fn sampling(&self, suite: &Suite) -> Sampling {
        Sampling {
            seed: self.seed.unwrap_or(suite.seed),
            samples: self.samples,
            open_ended: self.margin.is_some(),
        }
    }

    /// Nothing in place of an interruption, if the caller wants what there is so far.
    pub(crate) fn unless_stopped<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        unless_stopped(self.keeps_partial, outcome)
    }

    pub(crate) fn precision(&self) -> Precision {
        if self.exact { Precision::Exact } else { Precision::Fast }
    }
}

/// See [`Options::unless_stopped`].
pub(super) fn unless_stopped<T>(keeps_partial: bool, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if keeps_partial && error.kind() == ErrorKind::Interrupted => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        options.field("spec", &self.spec).field("samples", &self.samples).field("seed", &self.seed);
        options.finish_non_exhaustive()
    }
}
