//! The rules of classification: what labels and their probabilities must do.

mod rules;
mod scales;
pub(crate) mod ties;

pub(crate) use rules::{judge, rule};
pub(crate) use scales::Scales;

#[cfg(test)]
mod tests;
