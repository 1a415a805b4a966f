//! The cache of a model that writes. Each answer is kept as soon as it comes.
//!
//! Such a model may answer differently each time, so a resumed run cannot be checked against fresh
//! answers, as a classifier's is. It repeats no call.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::entry::{self, EntryKey};
use super::store::{Sharing, Store};
use super::{folder, scope};
use crate::event::Watcher;
use crate::model::{Answer, Caching, ModelInfo, Request};
use crate::output::Written;
use crate::random::Key;

pub(crate) struct Journal {
    scope: Key,
    store: Mutex<Option<Store>>,
    /// What this run has looked for.
    wanted: Mutex<Vec<EntryKey>>,
    /// Whether it lasts only until its run is finished.
    pub is_provisional: bool,
}

impl Journal {
    /// `resume_key` hashes all that can be seen of the model, its prompt and its parameters.
    pub fn open(caching: &Caching, resume_key: &str, watcher: &Watcher) -> Journal {
        Journal::new(caching, resume_key, watcher, true)
    }

    /// The same, but where there is none yet, none is made.
    pub fn existing(caching: &Caching, resume_key: &str, watcher: &Watcher) -> Journal {
        Journal::new(caching, resume_key, watcher, false)
    }

    fn new(caching: &Caching, resume_key: &str, watcher: &Watcher, may_create: bool) -> Journal {
        let scope = scope(&ModelInfo::new("generation", [""; 0]), caching, resume_key);
        let is_provisional = *caching == Caching::Automatic;
        let store = folder(caching, watcher).and_then(|folder| {
            folder.remove_expired();
            let (path, sharing) = match is_provisional {
                true => (folder.unfinished(scope.digest()), Sharing::OneRun),
                false => (folder.answers(), Sharing::AllRuns),
            };
            (may_create || path.exists())
                .then(|| Store::open(path, sharing, folder.limit_bytes, watcher))
        });
        Journal { scope, store: Mutex::new(store), wanted: Mutex::default(), is_provisional }
    }

    fn store(&self) -> MutexGuard<'_, Option<Store>> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wanted(&self) -> MutexGuard<'_, Vec<EntryKey>> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn key(&self, request: &Request<'_>) -> EntryKey {
        entry::key(&self.scope, request)
    }

    pub fn get(&self, requests: &[Request<'_>]) -> Vec<Option<Written>> {
        let keys: Vec<_> = requests.iter().map(|request| self.key(request)).collect();
        let kept = self.store().as_mut().map_or(vec![None; keys.len()], |store| store.get(&keys));
        self.wanted().extend(keys);
        kept.into_iter().map(|answer| Written::of(answer?.output).ok()).collect()
    }

    pub fn put(&self, request: &Request<'_>, answer: &Written) {
        if let Some(store) = self.store().as_mut() {
            store.put(&[(self.key(request), &Answer::new(answer.clone().into()))]);
        }
    }

    pub fn remove<'a>(&self, requests: impl Iterator<Item = &'a Request<'a>>) {
        if let Some(store) = self.store().as_mut() {
            store.delete(&requests.map(|request| self.key(request)).collect::<Vec<_>>());
        }
    }

    /// Says that the run is complete, so that nothing of it is left to resume. A small run between
    /// a killed one and its next leaves that the answers which it did not use.
    pub fn finish(&self) {
        if let Some(mut store) = self.store().take_if(|_| self.is_provisional) {
            store.delete(&self.wanted());
            if !store.has_answers() {
                store.remove();
            }
        }
    }
}
