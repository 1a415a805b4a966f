//! Models: the trait, a file for each back end, label mapping and the prediction cache.

mod api;
mod builtin;
pub(crate) mod cache;
mod card;
mod ensemble;
mod external;
mod load;
mod options;
mod runtime;
mod settings;
mod spec;
mod tokenizer;
mod zero_shot;

pub use api::{Answer, Model, ModelInfo, Precision, Request};
pub(crate) use load::{check, load};
pub(crate) use options::{Device, Format, seconds};
pub(crate) use settings::{Caching, Join, Settings};
