//! What long work tells whoever is watching. The library itself prints nothing.

use std::fmt;
use std::sync::Arc;

use crate::base::cancel::Cancel;

/// Something that happened during a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Something that the user should hear, such as how labels were matched.
    Notice(String),
    /// A part of a file has come from the hub.
    #[non_exhaustive]
    Download {
        /// The file's name in its repository.
        file: String,
        /// The bytes that are here.
        done_bytes: u64,
        /// The size of the file.
        total_bytes: u64,
    },
    /// More inputs have been answered.
    #[non_exhaustive]
    Progress {
        /// The distinct inputs answered so far.
        done: usize,
        /// The distinct inputs known to be needed. It grows when more cases are drawn.
        total: usize,
        /// The share of the work that is done, from 0 to 1, by the length of the inputs.
        share: f64,
    },
    /// A run of a model with no fingerprint has stopped short of its end, and can be resumed.
    #[non_exhaustive]
    Unfinished {
        /// How many answers are kept.
        answers: usize,
    },
}

/// The caller's side of long work: it hears events, and may cancel.
#[derive(Clone)]
pub(crate) struct Watcher {
    pub listener: Arc<dyn Fn(Event) + Send + Sync>,
    pub cancel: Cancel,
}

impl Watcher {
    /// The same, without the notices that it has had already.
    pub fn telling_once(&self) -> Watcher {
        let told = std::sync::Mutex::new(std::collections::HashSet::new());
        self.keeping_notices(move |notice| {
            told.lock().expect("a listener does not panic").insert(notice.to_owned())
        })
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn notice(&self, message: impl Into<String>) {
        self.tell(Event::Notice(message.into()));
    }

    /// One that hears all but the notices that it does not `keep`.
    pub fn keeping_notices(&self, keep: impl Fn(&str) -> bool + Send + Sync + 'static) -> Watcher {
        let listener = self.listener.clone();
        let listener = Arc::new(move |event| match &event {
            Event::Notice(notice) if !keep(notice) => {}
            _ => listener(event),
        });
        Watcher { listener, cancel: self.cancel.clone() }
    }
}

impl Default for Watcher {
    fn default() -> Watcher {
        Watcher { listener: Arc::new(drop), cancel: Cancel::default() }
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}
