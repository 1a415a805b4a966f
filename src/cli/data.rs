//! `checklist data`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Data {}

impl Data {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`data` is UNBUILT"))
    }
}
