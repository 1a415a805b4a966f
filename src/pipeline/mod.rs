//! The main job: suite → cases → answers → verdicts → results, and the comparison of results.

pub mod compare;
pub mod expand;
pub mod results;
pub mod run;
pub mod suite;
pub mod why;
