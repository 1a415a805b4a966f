//! Keeps a model's process running: starts it again after a fault, and gives up after too many.

use std::time::Duration;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::io::source::child::{Child, Silence};
use crate::io::source::limits;

/// Each costs the whole time limit.
const MOST_TIMEOUTS: usize = 3;
/// Each costs a new start, which may load a large model.
const MOST_FAULTS_IN_A_ROW: usize = 8;
const MOST_FAULTS: usize = 100;
/// After this long without a first answer, the user hears what is being waited for.
const QUIET_WAIT: Duration = Duration::from_secs(10);

/// A model's process, and the record of its faults.
pub(super) struct Supervisor {
    /// What messages call the process, such as `the command`.
    noun: &'static str,
    /// The process, while it is not being spoken to.
    pub idle: Option<Child>,
    timeouts: usize,
    faults_in_a_row: usize,
    faults: usize,
    given_up: Option<Error>,
}

impl Supervisor {
    pub fn new(noun: &'static str) -> Supervisor {
        Supervisor { noun, idle: None, timeouts: 0, faults_in_a_row: 0, faults: 0, given_up: None }
    }

    /// Fails if nothing more is to be asked.
    pub fn check(&self, cancel: &Cancel) -> Result<()> {
        cancel.check()?;
        self.given_up.clone().map_or(Ok(()), Err)
    }

    pub fn has_timed_out(&self) -> bool {
        self.timeouts > 0
    }

    /// Whether it was given up, or `replies` end in nothing but errors, as when a quota runs out.
    pub fn has_broken_down<T>(&self, replies: &[Result<T>]) -> bool {
        let last_errors = replies.iter().rev().take_while(|reply| reply.is_err()).count();
        self.given_up.is_some() || last_errors >= MOST_FAULTS_IN_A_ROW
    }

    /// Takes back a process that has answered.
    pub fn keep(&mut self, child: Child) {
        self.faults_in_a_row = 0;
        self.idle = Some(child);
    }

    /// Ends a process that fell silent, and says what happened.
    pub fn silent(&mut self, mut child: Child, silence: Silence, limit: Duration) -> Error {
        match silence {
            Silence::Cancelled => {
                child.kill();
                Error::interrupted()
            }
            Silence::Ended => {
                let problem = format!("ended without answering ({})", child.fate());
                self.fault(child, &problem)
            }
            Silence::TooLong => {
                let refusal = limits::REPLY.refusal("printed a line that is longer");
                self.fault(child, refusal.message()).with_help(limits::REPLY.cure)
            }
            Silence::TimedOut => {
                self.timeouts += 1;
                let seconds = limit.as_secs_f64();
                let problem =
                    format!("timed out: no answer in {seconds} s (`--timeout` sets the limit)");
                self.fault(child, &problem)
            }
        }
    }

    /// Ends a process that cannot be relied on any more.
    pub fn fault(&mut self, child: Child, problem: &str) -> Error {
        let message = format!("{} {problem}{}", self.noun, child.last_words());
        self.faults += 1;
        self.faults_in_a_row += 1;
        if self.timeouts >= MOST_TIMEOUTS
            || self.faults_in_a_row >= MOST_FAULTS_IN_A_ROW
            || self.faults >= MOST_FAULTS
        {
            self.give_up(&message);
        }
        Error::model(message)
    }

    pub fn forget_faults(&mut self) {
        *self = Supervisor { idle: self.idle.take(), ..Supervisor::new(self.noun) };
    }

    pub fn give_up(&mut self, reason: &str) {
        self.given_up = Some(Error::model(format!("not asked, after repeated failures: {reason}")));
    }
}

/// Like [`Child::receive`], with a notice if the wait is long enough to look like a hang.
pub(super) fn receive_first<T>(
    child: &mut Child,
    limit: Duration,
    notice: &str,
    watcher: &Watcher,
    read: impl Fn(&str) -> Option<T>,
) -> Result<T, Silence> {
    match child.receive(limit.min(QUIET_WAIT), &watcher.cancel, &read) {
        Err(Silence::TimedOut) if limit > QUIET_WAIT => {
            watcher.notice(notice);
            child.receive(limit - QUIET_WAIT, &watcher.cancel, read)
        }
        outcome => outcome,
    }
}
