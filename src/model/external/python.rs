//! `python:`: a function in a user's file, served by `shim.py` in an interpreter of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use super::interpreter::{self, SHIM, absolute, interpreters};
use super::reply::{Replies, Reply, as_sent, parse_json};
use super::respondent::{self, Respondent};
use super::supervisor::{Supervisor, receive_first};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::order::Order;
use crate::base::sorting::Ranked;
use crate::base::task::Task;
use crate::base::text::{Input, counted, excerpt};
use crate::io::source::child::Child;
use crate::io::source::{Meter, Place};
use crate::model::backend::Heard;
use crate::model::{Backend, Request, Settings};

const DEFAULT_BATCH_SIZE: usize = 32;
/// Importing the file may download a model.
pub(super) const DEFAULT_IMPORT_LIMIT: Duration = Duration::from_secs(600);

pub(in crate::model) fn load(
    file: &Path,
    function: &str,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Arc<dyn Backend>> {
    Place::Disk(file.to_owned()).read()?;
    let (python, orders) = Python::open(file, function, settings, watcher)?;
    respondent::model(python, &orders, settings, watcher)
}

pub(super) fn batch_size(settings: &Settings) -> usize {
    // An answer is safe from a kill only once its whole batch is back.
    let usual_size = if settings.task.writes() { 1 } else { DEFAULT_BATCH_SIZE };
    settings.options.batch_size.unwrap_or(usual_size)
}

/// The answers to `inputs`, from a function that answers the first of those that are left.
/// Neural models pad a batch to its longest text, so inputs of like `length` go together.
pub(super) fn by_length<I, T>(
    inputs: Vec<I>,
    length: impl Fn(&I) -> usize,
    heard: Heard<T>,
    mut next_batch: impl FnMut(&[I]) -> Vec<Result<T>>,
) -> Vec<Result<T>> {
    let sized = inputs.into_iter().enumerate().map(|(at, input)| (length(&input), at, input));
    let (order, sorted): (Vec<_>, Vec<_>) =
        sized.ranked_by_key(|it| it.0).map(|(_, at, input)| (at, input)).unzip();
    let mut answers = Vec::new();
    while answers.len() < sorted.len() {
        for answer in next_batch(&sorted[answers.len()..]) {
            heard(order[answers.len()], &answer);
            answers.push(answer);
        }
    }
    order.into_iter().zip(answers).ranked_by_key(|&(at, _)| at).map(|(_, answer)| answer).collect()
}

/// The same for `requests`. A model that writes takes them in their order.
pub(super) fn in_batches(
    requests: &[Request<'_>],
    task: Task,
    heard: Heard<Reply>,
    next_batch: impl FnMut(&[&Input]) -> Replies,
) -> Replies {
    let length = |input: &&Input| if task.writes() { 0 } else { input.joined().len() };
    by_length(requests.iter().map(|request| request.input).collect(), length, heard, next_batch)
}

/// The replies in what `who` returned for this many inputs.
pub(super) fn read_rows(rows: &Value, inputs: usize, who: &str, task: Task) -> Replies {
    let returned = match rows {
        Value::Array(rows) if rows.len() == inputs => {
            return rows.iter().map(|row| Reply::of_task(task, row)).collect();
        }
        // Transformers' pipeline drops the list around the answers to a lone question.
        Value::Array(_) | Value::Object(_) if inputs == 1 && task == Task::Qa => {
            return vec![Reply::of_task(task, rows)];
        }
        Value::Array(rows) => counted(rows.len(), "row"),
        other => format!("`{}`", excerpt(other)),
    };
    let error = Error::model(format!("{who} returned {returned} for {}", counted(inputs, "input")))
        .with_help("it takes a list of inputs, and returns a list with one answer for each");
    vec![Err(error); inputs]
}

/// What the shim says.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Ready(Ready),
    Rows(Value),
    Raised(String),
}

#[derive(Deserialize)]
struct Ready {
    /// The lists that may name the function's columns, the likeliest first.
    orders: Vec<Order>,
}

fn message(line: &str) -> Option<Message> {
    match parse_json(line) {
        Ok(value) => serde_json::from_value(value).ok(),
        // Half of a surrogate pair, say, which Python's strings can hold and Rust's cannot.
        Err(error) => line.starts_with(r#"{"r"#).then(|| Message::Raised(error.to_string())),
    }
}

/// A function, and the process that serves it.
pub(super) struct Python {
    interpreters: Vec<PathBuf>,
    file: PathBuf,
    function: String,
    folder: PathBuf,
    /// What messages call the model.
    name: String,
    import_limit: Duration,
    limit: Duration,
    batch_size: usize,
    supervisor: Supervisor,
    task: Task,
    meter: Meter,
}

/// Starts the shim on `file`, in the first of `interpreters` that is there.
pub(super) fn spawn<'a>(
    interpreters: &'a [PathBuf],
    file: &Path,
    arguments: &[&str],
    folder: &Path,
) -> Result<(Child, &'a Path)> {
    interpreter::start(interpreters, SHIM, |command| {
        command.arg(absolute(file)).args(arguments);
        if !folder.as_os_str().is_empty() {
            command.current_dir(folder);
        }
    })
}

impl Python {
    /// Imports `file`. Also gives the lists that may name the function's columns.
    pub fn open(
        file: &Path,
        function: &str,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<(Python, Vec<Order>)> {
        let options = &settings.options;
        let mut python = Python {
            interpreters: interpreters(options.python.as_deref()),
            file: absolute(file),
            function: function.to_owned(),
            folder: settings.base.clone(),
            name: settings.spec.clone(),
            import_limit: options.timeout.unwrap_or(DEFAULT_IMPORT_LIMIT),
            limit: options.timeout(),
            batch_size: batch_size(settings),
            supervisor: Supervisor::new("Python"),
            task: settings.task,
            meter: settings.meter.clone(),
        };
        let (child, ready) = python.start(watcher)?;
        python.supervisor.idle = Some(child);
        Ok((python, ready.orders))
    }

    /// A process that has imported the file, and what it found there.
    fn start(&mut self, watcher: &Watcher) -> Result<(Child, Ready)> {
        let (mut child, interpreter) =
            spawn(&self.interpreters, &self.file, &[&self.function], &self.folder)?;
        let waiting = format!("waiting for Python to import `{}`", self.name);
        match receive_first(&mut child, self.import_limit, &waiting, watcher, message) {
            Ok(Message::Ready(ready)) => Ok((child, ready)),
            Ok(Message::Raised(exception)) if exception.starts_with("ModuleNotFoundError") => {
                Err(Error::model(format!("Python cannot import the model: {exception}")).with_help(
                    format!(
                        "install it for `{}`, or name another interpreter with `--python`",
                        interpreter.display()
                    ),
                ))
            }
            Ok(Message::Raised(exception)) => {
                Err(self.supervisor.fault(child, &format!("cannot import the model: {exception}")))
            }
            Ok(Message::Rows(_)) => {
                Err(self.supervisor.fault(child, "answered before it was asked"))
            }
            Err(silence) => Err(self.supervisor.silent(child, silence, self.import_limit)),
        }
    }

    /// What the function returns for `batch`.
    pub fn call(&mut self, batch: &[Value], cancel: &Cancel) -> Result<Value> {
        self.supervisor.check(cancel)?;
        self.meter.spend(batch.len())?;
        let mut child = match self.supervisor.idle.take() {
            Some(child) => child,
            None => {
                let started = self.start(&Watcher { cancel: cancel.clone(), ..Watcher::default() });
                cancel.check()?;
                started.inspect_err(|error| self.supervisor.give_up(error.message()))?.0
            }
        };
        let start = Instant::now();
        child.send(&Value::from(batch).to_string());
        let outcome = match child.receive(self.limit, cancel, message) {
            Ok(Message::Rows(rows)) => {
                self.meter.tally().latencies.push(start.elapsed());
                Ok(rows)
            }
            Ok(Message::Raised(exception)) => {
                Err(Error::model(format!("`{}` raised {}", self.function, excerpt(&exception))))
            }
            Ok(Message::Ready(_)) => return Err(self.supervisor.fault(child, "started twice")),
            Err(silence) => return Err(self.supervisor.silent(child, silence, self.limit)),
        };
        self.supervisor.keep(child);
        outcome
    }

    fn batch_size(&self) -> usize {
        // After a time-out the function may just be too slow for a whole batch.
        if self.supervisor.has_timed_out() { 1 } else { self.batch_size }
    }

    /// The answers to the first of the inputs that are `left`, as `read` finds them in what was
    /// returned for so many.
    pub fn next_batch<T>(
        &mut self,
        left: &[Value],
        cancel: &Cancel,
        read: &impl Fn(&Value, usize) -> Result<Vec<Result<T>>>,
    ) -> Vec<Result<T>> {
        let batch = &left[..self.batch_size().min(left.len())];
        match self.call(batch, cancel).and_then(|rows| read(&rows, batch.len())) {
            Ok(answers) => answers,
            Err(error) if batch.len() == 1 => vec![Err(error)],
            // One input may be to blame, or the batch too large for a device.
            Err(_) => {
                batch.chunks(1).flat_map(|input| self.next_batch(input, cancel, read)).collect()
            }
        }
    }
}

impl Respondent for Python {
    fn ask(&mut self, requests: &[Request<'_>], cancel: &Cancel, heard: Heard<Reply>) -> Replies {
        let (who, task) = (format!("`{}`", self.function), self.task);
        let read = |rows: &Value, inputs| Ok(read_rows(rows, inputs, &who, task));
        in_batches(requests, task, heard, |left| {
            let sent = left.iter().take(self.batch_size()).map(|input| as_sent(input, task));
            self.next_batch(&Vec::from_iter(sent), cancel, &read)
        })
    }

    fn supervisor(&mut self) -> Option<&mut Supervisor> {
        Some(&mut self.supervisor)
    }
}
