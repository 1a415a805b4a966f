//! Models: the trait, a file for each back end, label mapping and the prediction cache.

mod api;
mod builtin;
pub(crate) mod cache;
mod card;
mod ensemble;
mod external;
mod load;
mod options;
mod settings;
mod spec;
mod tokenizer;

pub use api::{Answer, Model, ModelInfo, Precision, Request};
pub(crate) use load::{check, load};
pub(crate) use settings::{Caching, Join, Settings};
