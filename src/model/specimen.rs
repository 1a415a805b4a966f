//! A classifier of the built-in engine that can be loaded again and again, each time with a fault.

use super::builtin::Classifier;

use super::engine::{Anatomy, Fault};
use super::spec::{Home, Spec, hub_id};
use super::trained::Manifest;
use super::{Model, ModelInfo, Settings};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::io::source::ModelFiles;
use crate::io::training::Arch;

pub(crate) struct Specimen {
    pub anatomy: Anatomy,
    files: ModelFiles,
    settings: Settings,
    fingerprint: Option<String>,
}

impl Specimen {
    /// Of the model that was loaded from `settings`, if that is a transformer on this engine.
    pub fn of(
        info: &ModelInfo,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Option<Specimen>> {
        let files = match settings.permitted_spec()? {
            Spec::Builtin(Home::Hub(name)) => {
                let pinned =
                    info.commit.as_ref().map(|commit| format!("{}@{commit}", hub_id(&name)));
                ModelFiles::hub(pinned.as_ref().unwrap_or(&name), watcher)?
            }
            Spec::Builtin(Home::Disk(folder)) => match Manifest::read(&folder, &settings.trust)? {
                Some(manifest) if manifest.arch != Arch::Transformer => return Ok(None),
                _ => ModelFiles::folder(&folder, &settings.trust)?,
            },
            _ => return Ok(None),
        };
        let anatomy =
            Classifier::load(&files, settings, &watcher.keeping_notices(|_| false))?.anatomy();
        let (settings, fingerprint) = (settings.clone(), info.fingerprint.clone());
        Ok(Some(Specimen { anatomy, files, settings, fingerprint }))
    }

    /// A copy that shares nothing with any other, and has no fingerprint by which to be cached.
    pub fn load(&self, fault: Option<Fault>, watcher: &Watcher) -> Result<Box<dyn Model>> {
        let classifier = Classifier::load(&self.files, &self.settings, watcher)?;
        if classifier.info().fingerprint != self.fingerprint {
            return Err(Error::model(format!("`{}` changed while it was in use", self.files))
                .with_help("run again once the model has been saved"));
        }
        Ok(Box::new(classifier.with_fault(fault)))
    }
}
