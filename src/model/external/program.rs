//! A user's own perturbation or expectation: a function or a command, asked one question at a time.
//!
//! Both speak JSON Lines. Each reply repeats the `id` of its question, so that a missing or a
//! surplus one cannot shift the rest.

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};

use super::reply::parse_json;
use super::supervisor::{Supervisor, receive_first};
use super::{command, python};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::excerpt;
use crate::io::source::child::{Child, Silence};
use crate::io::source::{Place, Trust};
use crate::model::Settings;
use crate::model::spec::Spec;

/// What a program is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Duty {
    /// What messages call it.
    pub noun: &'static str,
    /// The key of a question whose value a Python function is called with.
    pub argument: &'static str,
    /// The key of a reply that holds what the function returns.
    pub result: &'static str,
}

/// It is started when it is first asked, and again after a fault.
pub(crate) struct Program {
    duty: Duty,
    spec: Spec,
    settings: Settings,
    watcher: Watcher,
    /// With the number of questions so far.
    supervisor: Mutex<(Supervisor, u64)>,
}

impl Program {
    /// Fails if the spec is malformed, names no file, or breaks the trust rule. Runs nothing.
    pub fn new(settings: Settings, duty: Duty, watcher: &Watcher) -> Result<Program> {
        let checked = || {
            if !matches!(settings.trust, Trust::Full) {
                return Err(Error::input(format!(
                    "the suite may not name `{}`, which runs code",
                    excerpt(&settings.spec)
                ))
                .with_help("pass `--trust` if you trust this suite"));
            }
            let spec = Spec::parse(&settings.spec, &settings.base)?;
            if let Spec::Python { file, .. } = &spec {
                Place::Disk(file.clone()).read()?;
            }
            Ok(spec)
        };
        let spec = checked().map_err(|error| settings.locate(error))?;
        let supervisor = Mutex::new((Supervisor::new(duty.noun), 0));
        Ok(Program { duty, spec, settings, watcher: watcher.clone(), supervisor })
    }

    /// The file of a Python function.
    pub fn file(&self) -> Option<&std::path::Path> {
        if let Spec::Python { file, .. } = &self.spec { Some(file) } else { None }
    }

    /// Points `error` at the place where the suite names this program.
    pub fn locate(&self, error: Error) -> Error {
        self.settings.locate(error)
    }

    /// The reply to `question`, which has the duty's result.
    pub fn ask(&self, question: Map<String, Value>) -> Result<Map<String, Value>> {
        let (supervisor, id) = &mut *self.supervisor.lock().unwrap_or_else(PoisonError::into_inner);
        let (limit, Duty { noun, result, .. }) = (self.settings.options.timeout(), self.duty);
        supervisor.check(&self.watcher.cancel)?;
        let mut child = match supervisor.idle.take() {
            Some(child) => child,
            None => {
                self.start(supervisor).inspect_err(|error| supervisor.give_up(error.message()))?
            }
        };
        *id += 1;
        let line: Map<_, _> =
            [("id".to_owned(), (*id).into())].into_iter().chain(question).collect();
        child.send(&Value::Object(line).to_string());
        let protocol = format!(
            r#"for each line that it reads, it prints and flushes one such as {{"id": {id}, "{result}": …}}"#
        );
        let waiting = format!("waiting for {noun}: {protocol}");
        let is_command = self.file().is_none();
        let received = match is_command && *id == 1 {
            true => receive_first(&mut child, limit, &waiting, &self.watcher, reply),
            false => child.receive(limit, &self.watcher.cancel, reply),
        };
        let problem = match received {
            Err(silence @ Silence::TimedOut) if is_command => {
                return Err(supervisor.silent(child, silence, limit).with_help(protocol));
            }
            Err(silence) => return Err(supervisor.silent(child, silence, limit)),
            Ok(Err(line)) => format!("printed a reply that is not JSON: {line}"),
            Ok(Ok(reply)) if reply.get("id").is_none_or(|own| own != *id) => {
                let reply = excerpt(&Value::Object(reply));
                format!("replied without the `id` of its question: {reply}")
            }
            Ok(Ok(reply)) => {
                supervisor.keep(child);
                return match reply.get("error").filter(|error| !error.is_null()) {
                    Some(error) => {
                        let said = error.as_str().map_or_else(|| excerpt(error), |it| excerpt(&it));
                        Err(Error::model(format!("{noun} failed: {said}")))
                    }
                    None if reply.contains_key(result) => Ok(reply),
                    None => Err(Error::model(format!("{noun} replied with no `{result}`"))
                        .with_help(protocol)),
                };
            }
        };
        Err(supervisor.fault(child, &problem).with_help(protocol))
    }

    fn start(&self, supervisor: &mut Supervisor) -> Result<Child> {
        let Settings { base, options, .. } = &self.settings;
        let (file, function) = match &self.spec {
            Spec::Python { file, function } => (file, function),
            Spec::Command(line) => return command::start(line, base),
            _ => unreachable!("a program is read from `python` or `cmd`"),
        };
        let arguments = [function, self.duty.argument, self.duty.result];
        let interpreters = super::interpreter::interpreters(options.python.as_deref());
        let (mut child, _) = python::spawn(&interpreters, file, &arguments, base)?;
        let limit: Duration = options.timeout.unwrap_or(python::DEFAULT_IMPORT_LIMIT);
        let waiting = format!("waiting for Python to import `{}`", file.display());
        match receive_first(&mut child, limit, &waiting, &self.watcher, |line| reply(line)?.ok()) {
            Ok(first) => match first.get("raised").and_then(Value::as_str) {
                Some(exception) => {
                    Err(supervisor.fault(child, &format!("cannot be imported: {exception}")))
                }
                None => Ok(child),
            },
            Err(silence) => Err(supervisor.silent(child, silence, limit)),
        }
    }
}

/// The reply on a line, or the start of a line that fails to be one. Any other line is chatter.
fn reply(line: &str) -> Option<Result<Map<String, Value>, String>> {
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t', '\r']);
    line.starts_with('{').then(|| match parse_json(line) {
        Ok(Value::Object(reply)) => Ok(reply),
        _ => Err(excerpt(&line).to_string()),
    })
}

/// The spec, as the suite wrote it.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.settings.spec)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
