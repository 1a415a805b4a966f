//! What labelled rows say about their labels: the topic of each, and the shortcuts that go with it.
//!
//! Nothing here asks a model. The rows say what a model could have learnt, and a test finds whether it has.

mod corpus;
mod counts;
mod labels;
mod marks;
mod runs;
mod shortcuts;
#[cfg(test)]
mod tests;
mod topics;

pub(crate) use corpus::Corpus;
pub(crate) use labels::{are_judgements, name_as_topic};
pub(crate) use shortcuts::{Shortcut, shortcuts};
pub(crate) use topics::Topics;
