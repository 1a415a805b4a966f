//! Models from the Hugging Face hub, in the cache that Python's clients share.
//!
//! Each load asks once, briefly, at which commit a branch or a tag stands. Beyond that the hub is
//! asked only about files on which the cache is silent. If it is away or busy, the cache serves.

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
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::client::{Client, Failure, Lookup, Remote};
use self::layout::HubCache;
use self::name::{Name, is_commit};
use self::settings::HubSettings;
use super::http;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;

/// A file that every model has, by which to learn a commit from a server that is terse with 404s.
const LANDMARK: &str = "config.json";

/// The folder of the hub's cache.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    settings::cache_folder(&settings::environment)
}

/// One commit of one model.
pub(super) struct Repository {
    client: Client,
    /// For as long as the cache holds a model that could serve instead.
    brief: Client,
    layout: HubCache,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Settled before the first file is handed out, so that all come from one commit.
    commit: Option<String>,
    is_checked: bool,
    /// The commit whose weights are cached, if the branch has moved on from it.
    earlier: Option<String>,
    /// Why a file of the newer commit could not be had.
    setback: Option<String>,
    /// Whether the user has heard that the cached files stand in for the hub.
    cut_off: bool,
    /// If so, a file that the cache lacks says nothing of the model.
    has_downloaded: bool,
}

impl Repository {
    pub fn open(spec: &str, watcher: &Watcher) -> Result<Repository> {
        let name = Name::parse(spec)?;
        Ok(Repository::with(name, HubSettings::read(&settings::environment)?, watcher))
    }

    fn with(name: Name, settings: HubSettings, watcher: &Watcher) -> Repository {
        let layout = HubCache::new(&settings.cache, &name.id);
        let state = State { commit: layout.commit_of(&name.revision), ..State::default() };
        let client = Client::new(name, settings, watcher.clone());
        Repository { brief: client.brief(), client, layout, state: Mutex::new(state) }
    }

    pub fn name(&self) -> &Name {
        &self.client.name
    }

    pub fn commit(&self) -> Option<String> {
        self.state().commit.clone()
    }

    /// A file that the model may lack.
    pub fn get(&self, file: &str) -> Result<Option<PathBuf>> {
        let mut state = self.checked(file)?;
        if let Some(known) = self.known(&state, file) {
            return Ok(known);
        }
        if state.cut_off && !state.has_downloaded {
            return Ok(None);
        }
        match self.fetch(&mut state, file) {
            // Another client need not have recorded the files that a model lacks.
            Err(Fault::Asking(failure)) if self.is_whole(&state) && failure.excuse().is_some() => {
                state.cut_off = true;
                self.client.watcher.notice(format!(
                    "cannot ask the hub whether `{}` has `{file}` ({}); using the cached files",
                    self.name(),
                    failure.excuse().unwrap_or_default()
                ));
                Ok(None)
            }
            outcome => outcome.map_err(|fault| self.explain(fault, &mut state, file)),
        }
    }

    /// A file that the model may lack, if the hub says so or has said so.
    pub fn get_for_certain(&self, file: &str) -> Result<Option<PathBuf>> {
        let known = self.known(&*self.checked(file)?, file);
        known.map_or_else(|| self.insist(file), Ok)
    }

    /// A file that the model should have, so that a record of its absence is not believed.
    pub fn insist(&self, file: &str) -> Result<Option<PathBuf>> {
        let mut state = self.checked(file)?;
        match self.known(&state, file).flatten() {
            Some(path) => Ok(Some(path)),
            None => self.fetch(&mut state, file).map_err(|it| self.explain(it, &mut state, file)),
        }
    }

    /// Goes back to the cached commit, if the hub has failed to serve the newer one. The files that
    /// were handed out so far are then of no use.
    pub fn fall_back(&self) -> bool {
        let mut state = self.state();
        let Some((earlier, cause)) = state.earlier.take().zip(state.setback.take()) else {
            return false;
        };
        // If that fails, the cache could not be written before either.
        self.layout.pin(&self.name().revision, &earlier).ok();
        *state = State { commit: Some(earlier), is_checked: true, ..State::default() };
        self.make_do(&mut state, &format!("fetch the newer commit of `{}`", self.name()), &cause);
        true
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state, once the hub has been asked whether a cached branch has moved.
    fn checked(&self, file: &str) -> Result<MutexGuard<'_, State>> {
        let (mut state, name) = (self.state(), self.name());
        let is_settled = state.is_checked || is_commit(&name.revision) || self.client.is_offline();
        let Some(cached) = state.commit.clone().filter(|_| !is_settled) else {
            state.is_checked = true;
            return Ok(state);
        };
        let asked = if self.layout.cached(&cached, file).is_some() { file } else { LANDMARK };
        let has_weights = self.layout.has_weights(&cached);
        let client = if has_weights { &self.brief } else { &self.client };
        let newest =
            look_up(client, &name.revision, asked).and_then(|it| it.commit.ok_or(Failure::NoModel));
        match newest {
            Ok(newest) if newest == cached => {}
            Ok(newest) => {
                self.client.watcher.notice(format!("`{name}` has moved on to commit {newest}"));
                (state.commit, state.earlier) = (Some(newest), has_weights.then_some(cached));
                self.pin(&state).ok();
            }
            Err(failure) => {
                let cause = failure.excuse().ok_or_else(|| self.client.explain(failure, asked))?;
                let wish = format!("ask the hub for a newer commit of `{name}`");
                self.make_do(&mut state, &wish, &cause);
            }
        }
        state.is_checked = true;
        Ok(state)
    }

    fn make_do(&self, state: &mut State, wish: &str, cause: &str) {
        state.cut_off = self.is_whole(state);
        let commit = state.commit.as_deref().unwrap_or_default();
        let notice = format!("cannot {wish} ({cause}); using the cached commit {commit}");
        self.client.watcher.notice(notice);
    }

    /// Whether some program has loaded the model from the cached files, as far as they show.
    fn is_whole(&self, state: &State) -> bool {
        let has_weights = state.commit.as_ref().is_some_and(|it| self.layout.has_weights(it));
        has_weights && state.earlier.is_none() && !state.has_downloaded
    }

    /// What the cache says of `file`, unless it is silent.
    fn known(&self, state: &State, file: &str) -> Option<Option<PathBuf>> {
        let commit = state.commit.as_ref()?;
        let cached = self.layout.cached(commit, file);
        (cached.is_some() || self.layout.is_absent(commit, file)).then_some(cached)
    }

    /// Records where the branch stands. It leaves a commit that has weights only for another that
    /// has, so that a download that breaks off costs no model.
    fn pin(&self, state: &State) -> std::io::Result<()> {
        let revision = &self.name().revision;
        match &state.commit {
            Some(commit) if self.layout.commit_of(revision).as_ref() == Some(commit) => Ok(()),
            Some(commit) if state.earlier.is_none() || self.layout.has_weights(commit) => {
                self.layout.pin(revision, commit)
            }
            _ => Ok(()),
        }
    }

    fn explain(&self, fault: Fault, state: &mut State, file: &str) -> Error {
        let (Fault::Asking(failure) | Fault::Downloading(failure)) = fault;
        state.setback = failure.excuse();
        self.client.explain(failure, file)
    }

    fn fetch(&self, state: &mut State, file: &str) -> Result<Option<PathBuf>, Fault> {
        let (commit, remote) = self.find(state, file).map_err(Fault::Asking)?;
        let Some(remote) = remote else {
            self.layout.mark_absent(&commit, file);
            return Ok(None);
        };
        let (mut client, layout, file) =
            (self.client.clone(), self.layout.clone(), file.to_owned());
        client.has_fallback = state.earlier.is_some();
        state.has_downloaded = true;
        let work = move || download::download(&client, &layout, &commit, &file, &remote);
        let path = http::cancellable(&self.client.watcher.cancel, work).map_err(Failure::from);
        let path = path.flatten().map_err(Fault::Downloading)?;
        self.pin(state).map_err(|error| Fault::Downloading(error.into()))?;
        Ok(Some(path))
    }

    /// The commit, and what the hub has of `file` there.
    fn find(&self, state: &mut State, file: &str) -> Result<(String, Option<Remote>), Failure> {
        let is_spared = state.earlier.is_some() || self.is_whole(state);
        let client = if is_spared { &self.brief } else { &self.client };
        let revision = state.commit.as_ref().unwrap_or(&self.name().revision);
        let mut lookup = look_up(client, revision, file)?;
        let confirmed = state.earlier.is_some()
            || state.commit.as_ref().is_some_and(|commit| self.layout.has_snapshot(commit));
        if lookup.commit.is_none() && lookup.file.is_none() && !confirmed {
            // A mirror answers alike for a missing file and for a missing model.
            lookup.commit =
                Some(look_up(client, revision, LANDMARK)?.commit.ok_or(Failure::NoModel)?);
        }
        let commit = match (&state.commit, lookup.commit) {
            (Some(pinned), Some(commit)) if *pinned != commit => {
                return Err(Failure::Odd(format!("it offers commit {commit} for {pinned}")));
            }
            (Some(pinned), _) => pinned.clone(),
            (None, Some(commit)) => {
                state.commit = Some(commit.clone());
                self.pin(state)?;
                commit
            }
            (None, None) => return Err(Failure::Odd("its answer names no commit".to_owned())),
        };
        Ok((commit, lookup.file))
    }
}

/// At which step a fetch failed. By the second, the file is known to exist.
enum Fault {
    Asking(Failure),
    Downloading(Failure),
}

fn look_up(client: &Client, revision: &str, file: &str) -> Result<Lookup, Failure> {
    let (own, revision, file) = (client.clone(), revision.to_owned(), file.to_owned());
    http::cancellable(&client.watcher.cancel, move || own.look_up(&revision, &file))?
}
