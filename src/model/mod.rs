//! Models: the trait, a file for each back end, label mapping and the prediction cache.

mod api;
mod backend;
mod builtin;
pub(crate) mod cache;
mod card;
pub mod coverage;
pub mod engine;
mod ensemble;
mod external;
mod heads;
mod history;
mod host;
mod labels;
mod layered;
mod load;
mod loaded;
mod meaning;
mod options;
mod packaging;
mod portable;
mod preprocess;
#[cfg(feature = "torch")]
mod pretrained;
mod runtime;
mod scratch;
mod settings;
mod spec;
mod specimen;
mod tokenizer;
pub(crate) mod trained;
mod writer;
mod zero_shot;

pub use api::{Answer, Model, ModelInfo, Precision, Request};
pub(crate) use backend::{Backend, checked};
pub(crate) use builtin::{MaskedModel, TokenTagger};
pub(crate) use external::interpreter;
pub(crate) use external::program::{Duty, Program};
pub(crate) use host::Host;
pub(crate) use labels::{Binding, Naming, Rename};
pub(crate) use layered::{Layered, not_layered};
pub(crate) use load::{check, check_layered, load, saved_task};
pub(crate) use loaded::LoadedModels;
pub(crate) use meaning::Meaning;
pub(crate) use options::{Activation, Device, Format, seconds};
pub(crate) use preprocess::Preprocess;
pub(crate) use settings::{Caching, Join, Settings};
pub(crate) use specimen::Specimen;
pub(crate) use writer::Writer;
#[cfg(feature = "torch")]
pub(crate) use {pretrained::Pretrained, runtime::torch as libtorch, tokenizer::Tokenizer};
