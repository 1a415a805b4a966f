//! `checklist explore`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::{self, JsonFlag};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::front::report::exploration;
use crate::io::source::{folder_of, write_whole};
use crate::tools::explore::{Exploration, Guidance, Quest, SearchKind, explore};

/// Searches for failures that no test spells out
#[derive(clap::Args)]
#[command(
    mut_arg("samples", |samples| samples.help("Caps the texts that are edited, and the rows that are sliced")),
    mut_arg("seed", |seed| seed.help("Makes other choices than the suite's own seed does")),
    after_help = "Examples:\n  checklist explore sentiment\n  checklist explore suite.yaml --budget 20000 --save found.yaml\n  checklist explore sentiment --data reviews=mine.csv --find slices"
)]
pub(super) struct Explore {
    /// The most predictions that the whole search may ask for, cached or not
    #[arg(long, value_name = "N", default_value = "5000")]
    budget: NonZeroUsize,
    /// What to look for [default: all that the suite allows]
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    find: Vec<SearchKind>,
    /// What chooses the chains
    #[arg(long, value_name = "GUIDE", default_value = "margin")]
    guide: Guidance,
    /// The most edits in a chain
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u8).range(1..=32))]
    max_edits: u8,
    /// Lets each test's perturbation edit the texts of all the others too
    #[arg(long)]
    mix: bool,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    json: JsonFlag,
    /// Writes the findings as a suite, which fails as they did
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,
    /// How many examples to show of each finding, with every group of flips [default: 1, of the largest groups]
    #[arg(long, value_name = "N", help_heading = "Output")]
    examples: Option<usize>,
}

impl Explore {
    pub fn execute(mut self) -> Result<Outcome> {
        let watcher = console::interruptible_watcher();
        if self.save.as_deref().is_some_and(outputs::is_standard_output) {
            let message = "`--save` needs a file, since a suite's paths start from its folder";
            return Err(Error::input(message).with_help("write it as `--save found.yaml`"));
        }
        self.suite.follow_training(&self.model.model)?;
        let suite = self.suite.load()?;
        let destinations = [("--json", self.json.path()), ("--save", self.save.as_deref())];
        let destinations = destinations.into_iter().filter_map(|(flag, path)| Some((flag, path?)));
        let files = suite.files.iter().map(PathBuf::as_path);
        outputs::check(destinations, self.suite.paths().chain(self.model.paths()).chain(files))?;
        let quest = Quest {
            budget: self.budget.get(),
            parts: self.find.clone(),
            guidance: self.guide,
            most_edits: self.max_edits.into(),
            mix: self.mix,
        };
        let findings = explore(&suite, &self.suite.narrow(self.model.options(watcher)), &quest)?;
        console::clear();
        let saved = self.save.as_deref().map(|path| save(&findings, path)).transpose();
        let shown = self.json.write(&findings, || exploration::terminal(&findings, self.examples));
        console::notices(saved?.as_slice());
        shown?;
        if findings.errors.is_empty() && findings.searched_nothing() {
            return Err(Error::input("nothing could be searched").with_help(
                "raise `--budget`, or see with `checklist run` why the cases are filtered",
            ));
        }
        let Some((cause, _)) = findings.errors.first() else { return Ok(Outcome::Fine) };
        let count = counted(findings.errors.values().sum(), "text");
        let message = format!("{count} got no valid answer, the first because {cause}");
        console::error(&Error::model(message));
        Ok(Outcome::SomeErrored)
    }
}

/// Gives what the user should hear of it.
fn save(findings: &Exploration, path: &Path) -> Result<String> {
    let (name, settings) = (path.display(), &findings.served.settings);
    let spec = settings.spec_from(folder_of(path), &findings.model.spec)?;
    let Some(suite) = exploration::suite(findings, &spec) else {
        return Ok(format!("nothing was found, so `{name}` is not written"));
    };
    let schema = crate::tools::schema::beside(path)?;
    write_whole(path, |out| write!(out, "{schema}{suite}"))?;
    let trust = if settings.needs_trust() { " --trust" } else { "" };
    Ok(format!("saved; read it, then `checklist run {name}{trust}`"))
}
