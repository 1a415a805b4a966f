//! What people and other programs meet: the reports, the command line and the Python bindings.

pub mod bindings;
pub mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod report;
