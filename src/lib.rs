//! Behavioural tests for text models.
#![allow(dead_code, unused_imports)]

mod cancel;
mod data;
mod engine;
mod error;
mod event;
mod model;
mod output;
mod perturb;
mod random;
mod source;
mod template;
mod text;
mod yaml;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};
pub use event::Event;
pub use model::{Answer, Model, ModelInfo, Precision, Request};
pub use output::{Classes, Output};
pub use perturb::{Context, Perturb};
pub use text::{Edit, Input, Turn, Variant};
