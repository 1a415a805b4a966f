//! `checklist explore`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Explore {}

impl Explore {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`explore` is UNBUILT"))
    }
}
