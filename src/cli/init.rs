//! `checklist init`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Init {}

impl Init {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`init` is UNBUILT"))
    }
}
