//! `checklist schema`.

use std::path::PathBuf;

use super::{Outcome, outputs};
use crate::base::error::Result;
use crate::tools::schema;

/// Prints the JSON Schema of suites and packs, by which an editor completes and checks them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  checklist schema > checklist.schema.json\n\n\
    and as the first line of a suite beside it:\n  \
    # yaml-language-server: $schema=./checklist.schema.json")]
pub(super) struct Schema {
    /// Writes the schema to this file
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
}

impl Schema {
    pub fn execute(self) -> Result<Outcome> {
        let path = self.json.unwrap_or_else(|| "-".into());
        outputs::write(&path, |out| out.write_all(schema::text().as_bytes()))?;
        Ok(Outcome::Fine)
    }
}
