//! Models from the Hugging Face hub, in the cache that Python's clients share.
//!
//! The cache comes first: a revision stays at the commit that it had when it was first fetched,
//! and the hub is asked only about files on which the cache is silent.

mod client;
mod download;
mod layout;
#[cfg(test)]
mod mock;
mod name;
mod settings;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use self::client::{Client, Failure, Lookup};
use self::layout::Layout;
use self::name::Name;
use self::settings::Settings;
use super::http;
use crate::error::Result;
use crate::event::Watcher;

/// A file that every model has, by which to learn a commit from a server that is terse with 404s.
const LANDMARK: &str = "config.json";

/// The folder of the hub's cache.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    settings::cache_folder(&settings::environment)
}

/// One commit of one model.
pub(super) struct Repository {
    client: Client,
    layout: Layout,
    state: Mutex<State>,
}

struct State {
    /// Set once, so that all files come from one commit.
    commit: Option<String>,
    /// Whether the user has heard that the cached files stand in for a hub that is out of reach.
    cut_off: bool,
}

impl Repository {
    pub fn open(spec: &str, watcher: &Watcher) -> Result<Repository> {
        let name = Name::parse(spec)?;
        Ok(Repository::with(name, Settings::read(&settings::environment)?, watcher))
    }

    fn with(name: Name, settings: Settings, watcher: &Watcher) -> Repository {
        let layout = Layout::new(&settings.cache, &name.id);
        let state = State { commit: layout.commit_of(&name.revision), cut_off: false };
        let client = Client::new(name, settings, watcher.clone());
        Repository { client, layout, state: Mutex::new(state) }
    }

    pub fn name(&self) -> &Name {
        &self.client.name
    }

    /// A file that the model may lack.
    pub fn get(&self, file: &str) -> Result<Option<PathBuf>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(commit) = &state.commit {
            let cached = self.layout.cached(commit, file);
            if cached.is_some() || state.cut_off || self.layout.is_absent(commit, file) {
                return Ok(cached);
            }
        }
        match self.fetch(&mut state.commit, file) {
            // Another client need not have recorded the files that a model lacks.
            Err(Failure::Unreachable(cause) | Failure::Offline(cause))
                if state.commit.as_ref().is_some_and(|commit| self.layout.has_weights(commit)) =>
            {
                state.cut_off = true;
                self.client.watcher.notice(format!(
                    "cannot ask the hub whether `{}` has `{file}` ({cause}); using the cached files",
                    self.name()
                ));
                Ok(None)
            }
            outcome => outcome.map_err(|failure| self.client.explain(failure, file)),
        }
    }

    /// A file that the model should have, so that a record of its absence is not believed.
    pub fn insist(&self, file: &str) -> Result<Option<PathBuf>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        match state.commit.as_ref().and_then(|commit| self.layout.cached(commit, file)) {
            Some(path) => Ok(Some(path)),
            None => self.fetch(&mut state.commit, file).map_err(|e| self.client.explain(e, file)),
        }
    }

    fn fetch(&self, pinned: &mut Option<String>, file: &str) -> Result<Option<PathBuf>, Failure> {
        let revision = &self.name().revision;
        let mut lookup = self.look_up(pinned.as_ref().unwrap_or(revision), file)?;
        let confirmed = pinned.as_ref().is_some_and(|commit| self.layout.has_snapshot(commit));
        if lookup.commit.is_none() && lookup.file.is_none() && !confirmed {
            // A mirror answers alike for a missing file and for a missing model.
            let landmark = self.look_up(pinned.as_ref().unwrap_or(revision), LANDMARK)?;
            lookup.commit = Some(landmark.commit.ok_or(Failure::NoModel)?);
        }
        let commit = match (&*pinned, lookup.commit) {
            (Some(pinned), Some(commit)) if *pinned != commit => {
                return Err(Failure::Odd(format!("it offers commit {commit} for {pinned}")));
            }
            (Some(pinned), _) => pinned.clone(),
            (None, Some(commit)) => {
                self.layout.pin(revision, &commit)?;
                pinned.insert(commit).clone()
            }
            (None, None) => return Err(Failure::Odd("its answer names no commit".to_owned())),
        };
        let Some(remote) = lookup.file else {
            self.layout.mark_absent(&commit, file);
            return Ok(None);
        };
        let (client, layout, file) = (self.client.clone(), self.layout.clone(), file.to_owned());
        let work = move || download::download(&client, &layout, &commit, &file, &remote);
        http::cancellable(&self.client.watcher.cancel, work)?.map(Some)
    }

    fn look_up(&self, revision: &str, file: &str) -> Result<Lookup, Failure> {
        let (client, revision, file) = (self.client.clone(), revision.to_owned(), file.to_owned());
        http::cancellable(&self.client.watcher.cancel, move || client.look_up(&revision, &file))?
    }
}
