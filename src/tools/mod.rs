//! What is built on the pipeline: training, searching for failures, audits, and help in writing suites.

pub mod audit;
pub mod augment;
pub mod catalogue;
pub mod explore;
pub mod lint;
pub mod propose;
pub mod schema;
pub mod starter;
pub mod train;
