//! The saved runs that a run is compared with, and when its JSON may replace one.

use std::path::{Path, PathBuf};

use super::outputs::{self, Outputs};
use super::{Outcome, console};
use crate::base::error::Result;
use crate::io::source::write_whole;
use crate::pipeline::compare::{check_related, compare};
use crate::pipeline::results::{self, Results, Verdicts};

#[derive(clap::Args)]
#[command(next_help_heading = "Comparison")]
pub(super) struct BaselineFlags {
    /// Compares with these saved results, and exits with 1 on a regression. Repeat it for runs of
    /// equally good retrainings, whose differences then count as noise
    #[arg(long, value_name = "RESULTS", group = "any_baseline")]
    pub baseline: Vec<PathBuf>,
    /// Accepts tests that cannot be paired, such as added, removed or edited ones
    #[arg(long, requires = "any_baseline")]
    pub allow_unpaired: bool,
}

impl BaselineFlags {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.baseline.iter().map(PathBuf::as_path)
    }

    /// Reads the runs of each file, for a run of `suite` whose tests and evaluations are `names`.
    /// Fails if one of `outputs` would put that one run in place of those of several models.
    pub fn load<'a>(
        &self,
        outputs: &Outputs,
        suite: &str,
        names: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<Vec<Results>>> {
        let files = self.paths().map(|path| results::load_runs(path)?.finished(path));
        let files = files.collect::<Result<Vec<_>>>()?;
        let several = self.paths().zip(&files).filter(|(_, runs)| runs.len() > 1);
        outputs.check(several.map(|(path, _)| path))?;
        check_related(files.iter().flatten(), suite, names)?;
        Ok(files)
    }

    /// Holds each of `runs` against its baselines in `files`, which get a review's `verdicts` too.
    pub fn compare(
        &self,
        files: &mut [Vec<Results>],
        runs: &mut [Results],
        verdicts: Option<&Verdicts>,
    ) {
        for baseline in files.iter_mut().flatten() {
            verdicts.iter().for_each(|verdicts| _ = verdicts.apply(baseline));
        }
        for position in 0..runs.len() {
            let baselines = files.iter().flat_map(|file| counterparts(file, runs, position));
            let baselines: Vec<_> = baselines.collect();
            runs[position].comparison = compare(&baselines, &runs[position], self.allow_unpaired);
        }
    }

    /// Has `deliver` save and show `results`. JSON that would replace a baseline is written last,
    /// and goes beside it unless the command is about to exit with 0.
    pub fn deliver(
        &self,
        outputs: &Outputs,
        results: &Results,
        deliver: impl FnOnce(&Outputs) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut outputs = outputs.clone();
        let Some(mut path) = outputs.take_json_among(self.paths()) else {
            return deliver(&outputs);
        };
        let beside =
            path.with_extension(if results.partial { "partial.json" } else { "failed.json" });
        let is_fine = !results.fails() && results.errors().is_empty();
        outputs.json_to_come = Some(if is_fine { path.clone() } else { beside.clone() });
        let outcome = deliver(&outputs);
        if !matches!(outcome, Ok(Outcome::Fine)) {
            path = beside;
            let beside = path.display();
            console::notice(&format!("the baseline stays, and the JSON goes to `{beside}`"));
        }
        write_whole(&path, |out| outputs::json(results, out)).and(outcome)
    }
}

/// Those runs of one `file` that are baselines of `runs[position]`: the one of the same model; or
/// where both sides have as many models and share none, the one in the same place; or else all.
fn counterparts<'a>(file: &'a [Results], runs: &[Results], position: usize) -> Vec<&'a Results> {
    let same =
        |run: &Results| Vec::from_iter(file.iter().filter(|it| it.model.spec == run.model.spec));
    match same(&runs[position]) {
        own if own.len() == 1 => own,
        _ if file.len() == runs.len() && runs.iter().all(|run| same(run).len() != 1) => {
            vec![&file[position]]
        }
        _ => file.iter().collect(),
    }
}
