//! A Python process that forks for each mutant: the other end of `mutants.py`.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::tools::audit::relations::{Estimator, Guess, Learner, Nature, Problem, Python};

/// A place in the source, and one operator's change to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct MutationSite {
    pub operator: String,
    pub occurrence: usize,
    pub line: usize,
    pub column: usize,
    /// The first and last line of the statement.
    pub statement: (usize, usize),
    pub before: String,
}

#[derive(Deserialize)]
pub(super) struct Sites {
    /// Its name and version.
    pub tool: String,
    pub sites: Vec<MutationSite>,
}

/// What a fork has noticed of the learner.
#[derive(Deserialize)]
pub(super) struct ForkReport {
    pub is_imported: bool,
    /// The lines that ran, if it traced them.
    pub lines: Vec<usize>,
    /// The installed modules that are imported.
    pub modules: Vec<String>,
    pub slowest_seconds: f64,
}

/// What a fork runs.
#[derive(Clone, Copy)]
pub(super) enum Version<'a> {
    Traced,
    /// The unchanged source, run as a mutant is.
    Control,
    Mutant(&'a MutationSite),
}

pub(super) struct Worker<'a> {
    python: Python<'a>,
    source: &'a Path,
    /// Imported once, before any fork.
    modules: Vec<String>,
    /// The processor's time that one training may take.
    time_limit: Option<Duration>,
    version: Version<'a>,
    /// Whether the fork has loaded the learner for texts or for numbers, if it has.
    loaded_for_text: Option<bool>,
}

/// A mutant that sleeps uses no processor, so the clock has a limit too. A new process also has
/// to import its packages within it.
const LEAST_WAIT: Duration = Duration::from_secs(60);

impl<'a> Worker<'a> {
    pub fn new(
        source: &'a Path,
        estimator: &'a Estimator,
        modules: &[String],
        time_limit: Option<Duration>,
        watcher: &'a Watcher,
    ) -> Worker<'a> {
        let wait = time_limit.map(|limit| LEAST_WAIT + 5 * limit);
        let python =
            Python::new(estimator, wait, watcher).served_by("mutants", include_str!("mutants.py"));
        let (modules, version) = (modules.to_vec(), Version::Control);
        Worker { python, source, modules, time_limit, version, loaded_for_text: None }
    }

    /// Leaves the process running, with no fork.
    fn rest(&mut self) -> Result<()> {
        self.loaded_for_text = None;
        if self.python.is_running() {
            return self.python.ask(&json!({"do": "close"}));
        }
        self.read()
    }

    fn read(&mut self) -> Result<()> {
        let path = self.source.to_string_lossy();
        self.python.ask(&json!({"do": "read", "path": path, "modules": self.modules}))
    }

    pub fn import(&mut self, modules: &[String]) -> Result<()> {
        self.modules = modules.to_vec();
        self.rest().and_then(|()| self.read())
    }

    pub fn sites(&mut self) -> Result<Sites> {
        self.rest()?;
        self.python.ask(&json!({"do": "sites"}))
    }

    /// Forks for `version`, and gives its changed line.
    pub fn open(&mut self, version: Version<'a>) -> Result<String> {
        self.rest()?;
        let site = if let Version::Mutant(site) = version { Some(site) } else { None };
        let line = self.python.ask(&json!({
            "do": "fork", "site": site, "traces": matches!(version, Version::Traced),
            "seconds": self.time_limit.unwrap_or_default().as_secs_f64(),
        }))?;
        self.version = version;
        Ok(line)
    }

    /// Forks again if a mutant has died. What a fork of the unchanged source saw dies with it.
    fn revive(&mut self) -> Result<()> {
        if self.python.is_running() && self.python.ask(&json!({"do": "is_fork"}))? {
            return Ok(());
        } else if let Version::Mutant(_) = self.version {
            return self.open(self.version).map(drop);
        }
        Err(Error::model("the unchanged learner died or ran out of time on a relation")
            .with_help("`checklist relations` shows on which; `--only` keeps the others"))
    }

    pub fn load(&mut self, is_text: bool) -> Result<Nature> {
        self.revive()?;
        let nature = self.python.load(is_text);
        self.loaded_for_text = nature.is_ok().then_some(is_text);
        nature
    }

    pub fn seen(&mut self) -> Result<ForkReport> {
        self.revive()?;
        self.python.ask(&json!({"do": "seen"}))
    }
}

impl Learner for Worker<'_> {
    fn learn(&mut self, task: &Problem, seed: u64) -> Result<Vec<Guess>> {
        if self.loaded_for_text != Some(task.is_text()) {
            self.load(task.is_text())?;
        }
        self.python.learn(task, seed).inspect_err(|_| self.loaded_for_text = None)
    }
}
