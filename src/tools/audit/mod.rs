//! Tests of the tests: faults injected into a model, and relations that a learner should keep.

pub mod mutate;
pub mod relations;
pub mod source;
