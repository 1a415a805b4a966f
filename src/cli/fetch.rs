//! `checklist fetch`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Fetch {}

impl Fetch {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`fetch` is UNBUILT"))
    }
}
