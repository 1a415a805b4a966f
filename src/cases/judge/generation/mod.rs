//! The rules of generation: checks on what a model wrote, and relations between what it wrote for an
//! original and for a variant.

mod amounts;
mod check;
mod checking;
mod compiled;
mod noise;
mod pair;
mod properties;
mod prose;
mod quoting;
mod reading;
mod rules;
mod scores;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use check::{Check, Gap, Kept, Property, Relation, Unit};
pub(crate) use compiled::{Pattern, Schema};
pub(super) use rules::judge;
pub(crate) use scores::{Score, Scorer, Scores};
