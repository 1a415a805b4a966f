//! Labelled rows → a trained model.
#![allow(dead_code, unused_imports)] // UNBUILT

mod learner;
mod neural;

pub(crate) use learner::{Example, Learner, Lesson, Recipe, Schedule};
