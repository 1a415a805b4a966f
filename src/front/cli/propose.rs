//! `checklist propose`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::{self, JsonFlag};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::front::report;
use crate::io::yaml;
use crate::pipeline::suite::Suite;
use crate::tools::propose::{Request, propose};

/// Has a model that writes propose templates and lexicons, where the tested model fails
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist propose sentiment --capability Negation --writer openai:my-model@http://localhost:8080 --save more.yaml"
)]
pub(super) struct Propose {
    /// The pack to write; nothing in it gates until you accept it
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    /// Replaces that file if it exists
    #[arg(long)]
    force: bool,
    /// What to write tests of: a capability of the suite, or a new one [default: the one that fails most]
    #[arg(long, value_name = "NAME")]
    capability: Option<String>,
    /// How often the writer is shown what has failed so far
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroUsize,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    json: JsonFlag,
}

impl Propose {
    pub fn execute(mut self) -> Result<Outcome> {
        let name = self.save.to_string_lossy().into_owned();
        if !yaml::is_yaml(&name) {
            return Err(Error::input(format!("`{name}` is not the name of a YAML file"))
                .with_help("end it in `.yaml`"));
        }
        outputs::check_new(&self.save, self.force)?;
        self.suite.follow_training(&self.model.model)?;
        let options = &self.suite.narrow(self.model.options(console::interruptible_watcher()));
        let (path, loading) = (self.suite.path(), &self.suite.loading_for(options)?);
        let suite = &Suite::load_with(path, loading)?;
        let inputs = suite
            .files
            .iter()
            .map(PathBuf::as_path)
            .chain(self.suite.paths())
            .chain(self.model.paths());
        outputs::check(
            [("--save", &*self.save)].into_iter().chain(self.json.path().map(|it| ("--json", it))),
            inputs,
        )?;
        let (capability, rounds) = (self.capability.as_deref(), self.rounds.get());
        let proposed = propose(&Request { suite, path, loading, options, capability, rounds })?;
        console::clear();
        outputs::write(&self.save, |out| out.write_all(proposed.yaml.as_bytes()))?;
        self.json.write(&proposed, || report::proposals(&proposed, &name)).map(|()| Outcome::Fine)
    }
}
