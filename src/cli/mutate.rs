//! `checklist mutate`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Mutate {}

impl Mutate {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`mutate` is UNBUILT"))
    }
}
