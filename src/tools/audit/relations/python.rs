//! `python:`: an estimator, trained again and again by `estimator.py` in one process.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::data::Problem;
use super::encoding::Sample;
use super::learner::{Guess, Learner, Nature};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::excerpt;
use crate::io::source::child::{Child, Silence};
use crate::io::source::{Place, limits};
use crate::model::interpreter;

const USUAL_LIMIT: Duration = Duration::from_secs(600);

/// Makes a module of each source on the first line, out of the way of the user's own modules, and
/// has the last one serve. The sources are too long for the command line of some systems.
const LOADER: &str = "\
import json, sys, types
sources = json.loads(sys.stdin.buffer.readline())
for name, source in sources:
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, '<checklist>', 'exec'), vars(module))
for name, _ in sources:
    del sys.modules[name]
module.serve()
";

/// An estimator as the user names it.
#[derive(Clone, Debug)]
pub(crate) struct Estimator {
    /// The file that defines it, unless it is in an installed `module`.
    pub file: Option<PathBuf>,
    module: Option<String>,
    name: String,
    parameters: Map<String, Value>,
    interpreter: Option<PathBuf>,
}

impl Estimator {
    /// Reads what follows `python:`: `FILE.py:NAME` or `MODULE:NAME`.
    pub fn parse(
        spec: &str,
        parameters: Map<String, Value>,
        interpreter: Option<PathBuf>,
    ) -> Result<Estimator> {
        let parts =
            spec.rsplit_once(':').filter(|(home, name)| !home.is_empty() && !name.is_empty());
        let (home, name) = parts.ok_or_else(|| {
            Error::input(format!("`python:{spec}` names no estimator")).with_help(
                "write python:FILE.py:NAME, or python:MODULE:NAME as in python:sklearn.svm:SVC",
            )
        })?;
        let is_file = home.ends_with(".py") || home.contains(['/', '\\']);
        if is_file {
            Place::Disk(home.into()).read()?;
        }
        let (file, module) = (is_file.then(|| home.into()), (!is_file).then(|| home.to_owned()));
        Ok(Estimator { file, module, name: name.to_owned(), parameters, interpreter })
    }
}

/// A Python process that answers requests, one at a time.
pub(crate) struct Python<'a> {
    estimator: &'a Estimator,
    watcher: &'a Watcher,
    /// The name and source of a module that serves in place of `estimator.py`.
    server: Option<(&'static str, &'static str)>,
    /// The longest wait for an answer.
    limit: Duration,
    child: Option<Child>,
    /// The kinds of notice that have been given.
    warned: HashSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PythonReply<T> {
    Done(T),
    /// The request was wrong: a message, and its cure.
    Refused(String, String),
    Raised(String),
}

#[derive(Deserialize)]
struct LoadedEstimator {
    #[serde(flatten)]
    nature: Nature,
    vectorises: bool,
}

#[derive(Deserialize)]
struct Learnt {
    guesses: Vec<Guess>,
    /// The first of each kind.
    warnings: Vec<(String, String)>,
}

#[derive(Serialize)]
struct Learn<'a> {
    r#do: &'static str,
    train: &'a [(Sample, usize)],
    test: &'a [Sample],
    seed: u32,
}

impl<'a> Python<'a> {
    /// The process starts with the first request, and again after one that ended it.
    pub fn new(
        estimator: &'a Estimator,
        limit: Option<Duration>,
        watcher: &'a Watcher,
    ) -> Python<'a> {
        let limit = limit.unwrap_or(USUAL_LIMIT);
        Python { estimator, watcher, server: None, limit, child: None, warned: HashSet::new() }
    }

    pub fn served_by(self, name: &'static str, source: &'static str) -> Self {
        Python { server: Some((name, source)), ..self }
    }

    pub fn is_running(&self) -> bool {
        self.child.is_some()
    }

    /// Imports the estimator, and says what it is.
    pub fn load(&mut self, is_text: bool) -> Result<Nature> {
        let file = self.estimator.file.as_deref().map(Path::to_string_lossy);
        let Estimator { module, name, parameters, .. } = self.estimator;
        let LoadedEstimator { nature, vectorises } = self.ask(&json!({
            "do": "load", "file": file, "module": module, "name": name,
            "parameters": parameters, "is_text": is_text,
        }))?;
        if vectorises && self.warned.insert("TF-IDF".to_owned()) {
            self.watcher.notice(format!("`{name}` takes numbers, so it gets the texts' TF-IDF"));
        }
        Ok(nature)
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T> {
        let mut child = self.child.take().map_or_else(|| self.start(), Ok)?;
        child.send(&serde_json::to_string(request).expect("a request is JSON"));
        let reply = match self.receive(&mut child) {
            Ok(reply) => reply,
            Err(silence) => return Err(self.silent(child, silence)),
        };
        self.child = Some(child);
        match reply {
            PythonReply::Done(answer) => Ok(answer),
            PythonReply::Refused(message, cure) => Err(Error::input(message).with_help(cure)),
            PythonReply::Raised(exception) => Err(raised(&exception)),
        }
    }

    fn receive<T: DeserializeOwned>(&self, child: &mut Child) -> Result<PythonReply<T>, Silence> {
        child.receive(self.limit, &self.watcher.cancel, |line| serde_json::from_str(line).ok())
    }

    fn start(&self) -> Result<Child> {
        let interpreters = interpreter::interpreters(self.estimator.interpreter.as_deref());
        let (mut child, _) = interpreter::start(&interpreters, LOADER, |_| {})?;
        let mut sources =
            vec![("shim", interpreter::SHIM), ("estimator", include_str!("estimator.py"))];
        sources.extend(self.server);
        child.send(&json!(sources).to_string());
        // A request that came sooner would be lost in the loader's buffer.
        match self.receive::<()>(&mut child) {
            Ok(_) => Ok(child),
            Err(silence) => Err(self.silent(child, silence)),
        }
    }

    fn silent(&self, mut child: Child, silence: Silence) -> Error {
        let seconds = self.limit.as_secs_f64();
        let problem = match silence {
            Silence::Cancelled => {
                child.kill();
                return Error::interrupted();
            }
            Silence::Ended => format!("ended without answering ({})", child.fate()),
            Silence::TooLong => {
                format!("printed a line longer than the limit of {}", limits::REPLY)
            }
            Silence::TimedOut => {
                format!("gave no answer in {seconds} s (`--timeout` sets the limit)")
            }
        };
        Error::model(format!("Python {problem}{}", child.last_words()))
    }
}

fn raised(exception: &str) -> Error {
    let error = Error::model(format!("the learner failed: {}", excerpt(&exception)));
    if !exception.starts_with("ModuleNotFoundError") {
        return error;
    }
    error.with_help("install it, or name another interpreter with `--python` or `CHECKLIST_PYTHON`")
}

impl Learner for Python<'_> {
    fn learn(&mut self, task: &Problem, seed: u64) -> Result<Vec<Guess>> {
        if !self.is_running() && self.server.is_none() {
            self.load(task.is_text())?;
        }
        // NumPy's seeds have 32 bits.
        let request =
            Learn { r#do: "learn", train: &task.train, test: &task.test, seed: seed as u32 };
        let Learnt { guesses, warnings } = self.ask(&request)?;
        for (kind, message) in warnings {
            if self.warned.insert(kind.clone()) {
                self.watcher.notice(format!("the learner warns: {kind}: {}", excerpt(&message)));
            }
        }
        Ok(guesses)
    }
}
