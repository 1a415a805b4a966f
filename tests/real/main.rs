//! The binary on real models and real data. See `docs/architecture.md` for what these need.
//!
//! A test that lacks its model or its data fails.

mod backends;
mod engine;
mod files;
mod formats;
mod published;
mod python;
mod suites;
mod support;
