//! `--review` and `--reviewed`: borderline cases go out to a person, and verdicts come back.

use std::path::{Path, PathBuf};

use super::outputs::{self, Destination, Outputs, is_standard_output};
use super::{Outcome, console, several};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::front::report::Review;
use crate::io::data::{Table, read_table};
use crate::io::source::{Place, write_whole};
use crate::pipeline::compare::SideBySide;
use crate::pipeline::results::{Results, Verdicts};

#[derive(clap::Args)]
#[command(next_help_heading = "Review")]
pub(super) struct ReviewFlags {
    /// Writes the borderline cases as CSV, for a person to mark `pass` or `fail`. Verdicts that are
    /// already in the file stay
    #[arg(long, value_name = "FILE")]
    review: Option<PathBuf>,
    #[command(flatten)]
    verdicts: ReviewedFlag,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Review")]
pub(super) struct ReviewedFlag {
    /// Applies the verdicts of a review sheet to the cases that still have the same answers
    #[arg(long, value_name = "FILE")]
    reviewed: Option<PathBuf>,
}

impl ReviewedFlag {
    pub fn path(&self) -> Option<&Path> {
        self.reviewed.as_deref()
    }

    /// Fails if one of the `others` would replace the sheet.
    pub fn read<'a>(
        &self,
        others: impl IntoIterator<Item = Destination<'a>>,
    ) -> Result<Option<Verdicts>> {
        let Some(path) = &self.reviewed else { return Ok(None) };
        outputs::check(others, [&**path])?;
        let table = read_table(&Place::from_argument(path).read()?)?;
        console::notices(&table.notices);
        Verdicts::read(&table).map(Some)
    }
}

impl ReviewFlags {
    /// [`outputs::check`] of the sheet and the `others`, none of which may replace the verdicts.
    pub fn check<'a, 'b>(
        &'a self,
        others: impl Iterator<Item = Destination<'a>>,
        inputs: impl IntoIterator<Item = &'b Path>,
    ) -> Result<()> {
        let others: Vec<_> = others.collect();
        let own = self.review.as_deref().map(|path| ("--review", path));
        outputs::check(others.iter().copied().chain(own), inputs)?;
        outputs::check(others, self.verdicts.path())
    }

    /// Fails now, not after the work, if a file cannot be read or written, or another flag would
    /// replace it. Gives the verdicts.
    pub fn prepare<'a, 'b>(
        &'a self,
        others: impl Iterator<Item = Destination<'a>>,
        inputs: impl IntoIterator<Item = &'b Path>,
    ) -> Result<Option<Verdicts>> {
        let others: Vec<_> = others.collect();
        if let Some(path) = &self.review {
            self.check(others.iter().copied(), inputs)?;
            let earlier = earlier(path)?;
            Review::of(&[], earlier.as_ref())?;
            // With one file for both flags, the same command serves the first time too.
            let is_both = self.verdicts.reviewed.as_ref() == Some(path);
            if is_both && earlier.is_none() && !is_standard_output(path) {
                return Ok(None);
            }
        }
        self.verdicts.read(others)
    }

    /// Whether the sheet takes the place of the report.
    fn is_shown(&self) -> bool {
        self.review.as_deref().is_some_and(is_standard_output)
    }

    /// [`Outputs::deliver`], with the sheet. A fault in that must not cost the results of a run.
    pub fn deliver(&self, outputs: &Outputs, results: &Results) -> Result<Outcome> {
        console::clear();
        let saved = outputs.save(results);
        let written = self.write(std::slice::from_ref(results));
        let shown = if self.is_shown() { Ok(()) } else { outputs.show(results) };
        saved.and(written).and(shown).map(|()| outputs::outcome(results))
    }

    /// Fails if the sheet is to be shown, as that of several models cannot be.
    pub fn check_several(&self) -> Result<()> {
        if !self.is_shown() {
            return Ok(());
        }
        Err(Error::input("with several models, `--review` writes a file")
            .with_help("give it a path"))
    }

    /// [`several::deliver`], with the sheet.
    pub fn deliver_all(&self, outputs: &Outputs, models: &SideBySide) -> Result<Outcome> {
        self.write(&models.runs).and(several::deliver(models, outputs))
    }

    pub fn write(&self, runs: &[Results]) -> Result<()> {
        let Some(path) = &self.review else { return Ok(()) };
        console::clear();
        // Read only now, since the person may have saved more verdicts during a long run.
        let review = Review::of(runs, earlier(path)?.as_ref())?;
        if is_standard_output(path) {
            return outputs::print(|out| review.write(out));
        }
        // Without a byte-order mark, Excel misreads every letter beyond ASCII.
        write_whole(path, |out| out.write_all("\u{feff}".as_bytes()).and(review.write(out)))?;
        let file = path.display();
        console::notice(&match review.open {
            0 => format!("no borderline case in `{file}` awaits a verdict"),
            open => format!(
                "`{file}` has {} to read: write `pass` or `fail` under `verdict`, then add `--reviewed {file}`",
                counted(open, "borderline case")
            ),
        });
        Ok(())
    }
}

/// Applies `verdicts`, if there are any, and says what they did.
pub(super) fn apply(verdicts: Option<&Verdicts>, results: &mut Results) -> Result<()> {
    let Some(applied) = verdicts.map(|verdicts| verdicts.apply(results)) else { return Ok(()) };
    if applied.changes > 0 && results.comparison.is_some() {
        return Err(Error::input(
            "the verdicts would outdate the comparison that these results hold",
        )
        .with_help("give `--reviewed` to `compare` or to `run --baseline`, which have both runs"));
    }
    let (verdicts, changed) =
        (counted(applied.verdicts, "verdict"), counted(applied.changes, "case"));
    console::clear();
    console::notice(&format!("applied {verdicts} from the review, which changed {changed}"));
    if applied.outdated > 0 {
        let cases = counted(applied.outdated, "reviewed case");
        console::notice(&format!(
            "the answers of {cases} have changed, so the review does not cover them"
        ));
    }
    Ok(())
}

/// The sheet that `--review` would replace, if there is one.
fn earlier(path: &Path) -> Result<Option<Table>> {
    let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    if let Some(ending) = ending.filter(|ending| ending != "csv") {
        return Err(Error::input(format!("`--review` cannot write a `.{ending}` file"))
            .with_help("end its name in `.csv`"));
    } else if is_standard_output(path) || !path.is_file() {
        return Ok(None);
    }
    let file = Place::from_argument(path).read()?;
    (!file.bytes.trim_ascii().is_empty()).then(|| read_table(&file)).transpose()
}
