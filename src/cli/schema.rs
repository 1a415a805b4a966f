//! `checklist schema`.

use std::path::PathBuf;

use super::outputs::{self, is_standard_output};
use super::{Console, Outcome};
use crate::error::Result;
use crate::schema;
use crate::source::write_whole;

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
    pub fn execute(self, _: &Console) -> Result<Outcome> {
        let write = |out: &mut dyn std::io::Write| out.write_all(schema::text().as_bytes());
        match self.json.filter(|path| !is_standard_output(path)) {
            Some(path) => write_whole(&path, write),
            None => outputs::print(write),
        }
        .map(|()| Outcome::Fine)
    }
}
