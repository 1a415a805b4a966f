//! The vectors of `--encoder`. Each text is embedded once, however many models learn from it.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::base::error::Result;
use crate::base::event::{Event, Watcher};
use crate::base::text::Input;
use crate::model::Settings;
use crate::model::trained::linear::{Encoder, Reference};

/// The encoder's time grows with its tokens, and what a text is about stands at its start.
const MAX_TOKENS: usize = 128;

/// How many texts lie between two steps of the progress bar.
const AT_ONCE: usize = 256;

/// An encoder, which is opened when it is first asked. Its clones share what it has done.
#[derive(Clone)]
pub(crate) struct Vectors {
    pub spec: String,
    done: Arc<Mutex<Option<Done>>>,
}

struct Done {
    encoder: Encoder,
    vectors: HashMap<String, Arc<[f32]>>,
}

impl Vectors {
    pub fn new(spec: &str) -> Vectors {
        Vectors { spec: spec.to_owned(), done: Arc::default() }
    }

    /// The encoder, and the vector of each of `texts`.
    pub fn of(&self, texts: &[&str], watcher: &Watcher) -> Result<(Reference, Vec<Arc<[f32]>>)> {
        // The lock is not held while the engine works, since a thread that waits there may come here.
        let done = || self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = done().take();
        let Done { encoder, mut vectors } = match earlier {
            Some(earlier) => earlier,
            None => {
                let encoder = Encoder::open(&Settings::new(&self.spec), MAX_TOKENS, watcher)?;
                Done { encoder, vectors: HashMap::new() }
            }
        };

        let new: Vec<_> =
            texts.iter().copied().filter(|&text| !vectors.contains_key(text)).unique().collect();
        for (number, part) in new.chunks(AT_ONCE).enumerate() {
            let inputs: Vec<_> = part.iter().copied().map(Input::text).collect();
            let embedded = encoder.network.embed_roughly(&Vec::from_iter(&inputs), &watcher.cancel);
            for (&text, embedded) in part.iter().zip(embedded) {
                vectors.insert(text.to_owned(), embedded?.vector.into());
            }
            let (done, total) = (number * AT_ONCE + part.len(), new.len());
            watcher.tell(Event::Progress { done, total, share: done as f64 / total as f64 });
        }

        let found =
            (encoder.reference.clone(), texts.iter().map(|&text| vectors[text].clone()).collect());
        *done() = Some(Done { encoder, vectors });
        Ok(found)
    }
}

impl Serialize for Vectors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spec.serialize(serializer)
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(f)
    }
}
