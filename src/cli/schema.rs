//! `checklist schema`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Schema {}

impl Schema {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`schema` is UNBUILT"))
    }
}
