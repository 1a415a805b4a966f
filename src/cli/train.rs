//! `checklist train`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Train {}

impl Train {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`train` is UNBUILT"))
    }
}
