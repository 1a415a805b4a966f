//! `checklist completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Outcome, outputs};
use crate::base::error::Result;

/// Prints the script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist completions bash > ~/.local/share/bash-completion/completions/checklist\n  checklist completions zsh > ~/.zfunc/_checklist\n  checklist completions fish > ~/.config/fish/completions/checklist.fish"
)]
pub(super) struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Outcome> {
        // `generate` panics if it cannot write, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "checklist", &mut script);
        outputs::print(|out| out.write_all(&script)).map(|()| Outcome::Fine)
    }
}
