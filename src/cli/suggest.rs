//! `checklist suggest`.

use super::{Console, Outcome};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Suggest {}

impl Suggest {
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        Err(Error::input("`suggest` is UNBUILT"))
    }
}
