//! `checklist relations`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Relations {}

impl Relations {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`relations` is UNBUILT"))
    }
}
