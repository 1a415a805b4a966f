//! What a case is made of: a filled template, its perturbed variants, and the rule that judges it.

pub mod case;
pub mod judge;
mod known_names;
pub mod language;
pub mod mining;
pub mod neutral;
pub mod perturb;
pub mod shard;
pub mod template;
pub mod words;
