//! Models that stay loaded from one run to the next.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Backend;
use crate::base::error::Result;
use crate::io::source::Meter;

/// Clones share their models.
#[derive(Clone, Default)]
pub(crate) struct LoadedModels(Arc<Mutex<Vec<Held>>>);

struct Held {
    spec: String,
    /// All else that went into loading it.
    key: String,
    model: Arc<dyn Backend>,
    /// That of the run which loaded it. The model counts on no other.
    meter: Meter,
    is_wanted: bool,
}

impl LoadedModels {
    /// The model that was loaded with the same `spec` and `key`, or else the one that `load` gives.
    pub fn get_or(
        &self,
        spec: &str,
        key: String,
        meter: &Meter,
        load: impl FnOnce() -> Result<Arc<dyn Backend>>,
    ) -> Result<Arc<dyn Backend>> {
        self.held().retain(|held| held.spec != spec || held.key == key);
        if let Some(held) = self.held().iter_mut().find(|held| held.spec == spec) {
            held.is_wanted = true;
            return Ok(held.model.clone());
        }
        let model = load()?;
        let (spec, meter) = (spec.into(), meter.clone());
        self.held().push(Held { spec, key, model: model.clone(), meter, is_wanted: true });
        Ok(model)
    }

    /// The meter of the model `spec`, set back to nothing for a new run, if that model is loaded.
    pub fn restart_meter(&self, spec: &str) -> Option<Meter> {
        let meter = self.held().iter().find(|held| held.spec == spec)?.meter.clone();
        *meter.tally() = Default::default();
        Some(meter)
    }

    /// Lets go of the models that nothing has asked for since the last call.
    pub fn sweep(&self) {
        self.held().retain_mut(|held| std::mem::take(&mut held.is_wanted));
    }

    pub fn clear(&self) {
        self.held().clear();
    }

    fn held(&self) -> MutexGuard<'_, Vec<Held>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for LoadedModels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadedModels").finish_non_exhaustive()
    }
}
