//! Somebody else's site, read one page at a time: with pauses, and patient with its failures.

use std::time::{Duration, Instant};

use super::attempt::{Client, Trouble};
use super::{Address, FIRST_BACKOFF, LONGEST_RETRY_AFTER, NOTICEABLE_WAIT};
use crate::error::{Error, Result};
use crate::event::Watcher;
use crate::source::http;

const MOST_RETRIES: u32 = 7;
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
        let mut retries = 0;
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
            let wait =
                (FIRST_BACKOFF * (1 << retries)).max(trouble.retry_after().unwrap_or_default());
            match (&trouble, trouble.most_retries(self.has_answered)) {
                (Trouble::Status { status, .. }, 0) => {
                    return Ok(Err(Refusal { status: status.as_u16(), error }));
                }
                // In the midst of a long download, an outage is worth waiting out.
                (_, most) if retries < if self.has_answered { MOST_RETRIES } else { most } => {}
                _ => return Err(error),
            }
            if wait > LONGEST_RETRY_AFTER {
                return Err(error);
            } else if wait >= NOTICEABLE_WAIT {
                self.watcher.notice(format!("{error}; trying again in {} s", wait.as_secs()));
            }
            (retries, self.rest) = (retries + 1, self.rest.max(wait));
        }
    }
}
