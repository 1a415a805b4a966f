//! UNBUILT

use super::{Learner, Lesson, Recipe};
use crate::error::{Error, Result};

/// Fails if this build cannot train by `recipe`. Reads and fetches nothing.
pub(super) fn check(_: &Recipe) -> Result<()> {
    Err(Error::input("UNBUILT"))
}

pub(super) fn learner<'a>(_: Lesson<'a>) -> Result<Box<dyn Learner + 'a>> {
    Err(Error::input("UNBUILT"))
}
