//! `checklist list`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct List {}

impl List {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`list` is UNBUILT"))
    }
}
