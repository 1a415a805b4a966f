//! Somebody else's site, read one page at a time: with pauses, and patient with its failures.

use std::time::{Duration, Instant};

use super::Address;
use super::attempt::Client;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::io::source::http;
use crate::io::source::retry::{self, Patience, Retries, Setback};

const LONGEST_REST: Duration = Duration::from_secs(10);

pub(crate) struct Site {
    client: Client,
    watcher: Watcher,
    delay: Duration,
    /// What is to pass before the next request.
    rest: Duration,
    has_answered: bool,
}

/// A refusal that asking again would not change, with its status.
pub(crate) struct Refusal {
    pub status: u16,
    pub error: Error,
}

impl Site {
    /// At least `delay` passes between two requests. `limit` bounds each.
    pub fn new(address: Address, limit: Duration, delay: Duration, watcher: &Watcher) -> Site {
        let (client, watcher) = (Client::new(address, limit), watcher.clone());
        Site { client, watcher, delay, rest: Duration::ZERO, has_answered: false }
    }

    /// The body at `path` under the address.
    pub fn get(&mut self, path: &str) -> Result<Result<String, Refusal>> {
        let mut retries = Retries::default();
        loop {
            http::pause(self.rest, &self.watcher.cancel)?;
            let (client, path, start) = (self.client.clone(), path.to_owned(), Instant::now());
            let outcome = http::cancellable(&self.watcher.cancel, move || client.get(&path))?;
            // Resting as long as it worked leaves a slow server at least half of its time.
            self.rest = start.elapsed().min(LONGEST_REST).max(self.delay);
            let trouble = match outcome {
                Ok(body) => {
                    self.has_answered = true;
                    return Ok(Ok(body));
                }
                Err(trouble) => trouble,
            };
            let error = Error::input(trouble.error(&self.client).message());
            let patience = if self.has_answered { Patience::Long } else { Patience::Unproven };
            let wait = match (retries.wait_after(trouble.setback, patience), trouble.setback) {
                (Some(wait), _) => wait,
                (None, Setback::Status(status, _)) if trouble.setback.is_final() => {
                    return Ok(Err(Refusal { status, error }));
                }
                (None, _) => return Err(error),
            };
            retry::announce(&self.watcher, error, wait);
            self.rest = self.rest.max(wait);
        }
    }
}
