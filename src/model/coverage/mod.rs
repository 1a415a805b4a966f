//! Which states of a network's neurons some inputs reach.
//!
//! Each neuron has a few marks to reach: one for each section of its range, one past each end of it
//! (DeepGauge, Ma et al. 2018), and one for being active (DeepXplore, Pei et al. 2017). The marks of
//! an input depend on it and the model alone, and those of several inputs are their union.

mod cover;
mod gauge;
mod marks;

pub(crate) use cover::{Cover, cover};
pub(crate) use gauge::Gauge;
pub(crate) use marks::{Footprint, Reached};
