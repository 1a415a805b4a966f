//! A server that answers posted JSON: retries, back-off, and knowing when to give up.

mod address;
mod attempt;
pub(crate) mod bugzilla;
#[cfg(test)]
pub(crate) mod fake;
mod site;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use address::{Address, shown, web_url};
use attempt::{Client, Trouble};
pub(crate) use site::Site;

use super::retry::{self, Patience, Retries};
use super::{Meter, http};
use crate::base::cancel::Cancel;
use crate::base::error::Error;
use crate::base::event::Watcher;

/// After this many requests in a row have failed for good, the server's health is in doubt.
const MOST_FAILURES_IN_A_ROW: usize = 3;
/// The same before any answer, when there is no request that is known to be good.
const MOST_FAILURES_AT_FIRST: usize = 24;
/// Bounds the attempts of a request that keeps losing to others on a busy server.
const MOST_ATTEMPTS: u32 = 100;

/// Why a request got no answer.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub error: Error,
    /// Whether the server took the request in and failed on it, so that another might do better.
    pub is_about_the_request: bool,
    /// The server's own words, which alone say what it refuses.
    pub said: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error, is_about_the_request: false, said: String::new() }
    }
}

/// A connection to one URL, shared by all the threads that ask it.
pub(crate) struct Server {
    client: Arc<Client>,
    watcher: Watcher,
    health: Mutex<Health>,
    meter: Meter,
}

#[derive(Default)]
struct Health {
    /// No thread sends before this: a server that is busy for one is busy for all.
    resume_at: Option<Instant>,
    /// The last request that was answered. Asking it again tells a dead server from bad inputs.
    last_answered: Option<String>,
    answered: u64,
    failures_in_a_row: usize,
    given_up: Option<Error>,
}

impl Server {
    /// `limit` bounds each attempt, from its first byte to its last.
    pub fn new(address: Address, limit: Duration, watcher: &Watcher) -> Server {
        let client = Client::new(address, limit);
        let (health, meter) = Default::default();
        Server { client: Arc::new(client), watcher: watcher.clone(), health, meter }
    }

    /// Counts every attempt on `meter`, and makes none that it refuses.
    pub fn metered(self, meter: &Meter) -> Server {
        Server { meter: meter.clone(), ..self }
    }

    /// The body of the answer to `body`, with no secret in it.
    pub fn post(&self, body: &str, cancel: &Cancel) -> Result<String, Failure> {
        let trouble = match self.persist(body, cancel)? {
            Ok(answer) => return Ok(answer),
            Err(trouble) => trouble,
        };
        let error = trouble.error(&self.client);
        if trouble.casts_doubt() || self.health().answered == 0 {
            self.doubt(&trouble, &error, cancel)?;
        }
        let is_about_the_request = trouble.is_about_the_request();
        Err(Failure { error, is_about_the_request, said: trouble.said })
    }

    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries until there is an answer, or no more hope of one.
    fn persist(&self, body: &str, cancel: &Cancel) -> Result<Result<String, Trouble>, Error> {
        let (mut attempts, mut retries) = (0, Retries::default());
        let mut answered = self.health().answered;
        loop {
            let trouble = match self.attempt(body, cancel)? {
                Ok(answer) => return Ok(Ok(answer)),
                Err(trouble) => trouble,
            };
            attempts += 1;
            let answered_before = std::mem::replace(&mut answered, self.health().answered);
            let is_busy = trouble.setback.is_busy();
            if is_busy && answered > answered_before {
                // The server works, and this request has only lost the race for its quota.
                retries = Retries::default();
            }
            let is_hopeless = answered == 0 && self.health().failures_in_a_row > 0 && !is_busy;
            let patience = if answered > 0 { Patience::Usual } else { Patience::Unproven };
            let wait = retries.wait_after(trouble.setback, patience);
            let Some(wait) = wait.filter(|_| !is_hopeless && attempts < MOST_ATTEMPTS) else {
                return Ok(Err(trouble));
            };
            if is_busy {
                self.hold_everyone(wait);
            } else {
                http::pause(wait, cancel)?;
            }
        }
    }

    fn hold_everyone(&self, wait: Duration) {
        let now = Instant::now();
        let mut health = self.health();
        let was_held = health.resume_at.is_some_and(|resume_at| resume_at > now);
        health.resume_at = health.resume_at.max(Some(now + wait));
        drop(health);
        if !was_held {
            retry::announce(&self.watcher, "the server is busy", wait);
        }
    }

    fn attempt(&self, body: &str, cancel: &Cancel) -> Result<Result<String, Trouble>, Error> {
        loop {
            let health = self.health();
            health.given_up.clone().map_or(Ok(()), Err)?;
            let left = health.resume_at.and_then(|at| at.checked_duration_since(Instant::now()));
            drop(health);
            let Some(left) = left else { break };
            http::pause(left, cancel)?;
        }
        cancel.check()?;
        self.meter.spend(1)?;
        let start = Instant::now();
        let (client, sent) = (self.client.clone(), body.to_owned());
        let outcome = http::cancellable(cancel, move || client.send(&sent))?;
        if outcome.is_ok() {
            self.meter.tally().latencies.push(start.elapsed());
            let mut health = self.health();
            health.answered += 1;
            health.failures_in_a_row = 0;
            health.last_answered = Some(body.to_owned());
        }
        Ok(outcome)
    }

    /// Counts a failure, and gives up on a server that no longer answers what it once did.
    fn doubt(&self, trouble: &Trouble, error: &Error, cancel: &Cancel) -> Result<(), Error> {
        let mut health = self.health();
        health.failures_in_a_row += 1;
        let (failures, known_good) = (health.failures_in_a_row, health.last_answered.clone());
        drop(health);
        let is_dead = match known_good {
            Some(body) => {
                failures >= MOST_FAILURES_IN_A_ROW && self.attempt(&body, cancel)?.is_err()
            }
            None => !trouble.is_about_the_request() || failures >= MOST_FAILURES_AT_FIRST,
        };
        if is_dead {
            self.meter.tally().lost_model = true;
            self.health().given_up = Some(error.clone());
        }
        Ok(())
    }
}
