//! Where results go: standard output, and files that are written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Console, Outcome};
use crate::error::{Error, Result};
use crate::report;
use crate::results::Results;
use crate::source::write_whole;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct JsonFlag {
    /// Writes the results as JSON; `-`, or no path, puts them in place of the report
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
}

impl JsonFlag {
    /// Fails now, not after the work, if the file cannot be written or is one of `inputs`.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let Some(path) = self.file() else { return Ok(()) };
        let real = path.canonicalize().ok();
        let refusal =
            |cause: &str| Error::input(format!("cannot write `{}`: {cause}", path.display()));
        if real.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == real) {
            return Err(
                refusal("the command reads that file").with_help("give `--json` another path")
            );
        } else if path.is_dir() {
            return Err(refusal("it is a folder").with_help("name a file in it"));
        } else if real.as_ref().is_some_and(|real| !real.is_file()) {
            return Ok(());
        }
        let folder = real
            .as_deref()
            .unwrap_or(path)
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        tempfile::tempfile_in(folder.unwrap_or(Path::new("."))).map(drop).map_err(|error| {
            refusal(&error.kind().to_string())
                .with_help("name a file in a folder that exists and is writable")
        })
    }

    pub fn is_given(&self) -> bool {
        self.json.is_some()
    }

    fn file(&self) -> Option<&Path> {
        self.json.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Writes `value` where the flag says, and prints `report` unless the JSON takes its place.
    pub fn write(
        &self,
        value: &impl serde::Serialize,
        report: impl FnOnce() -> String,
    ) -> Result<()> {
        let json = |out: &mut dyn Write| {
            serde_json::to_writer(&mut *out, value)?;
            writeln!(out)
        };
        // The file goes first: a closed pipe must not cost it. Nor may a full disk cost the report.
        let saved = self.file().map_or(Ok(()), |path| write_whole(path, json));
        if self.json.is_some() && self.file().is_none() {
            return print(json);
        }
        print_styled(&report()).and(saved)
    }

    /// Saves and shows `results`, and says how they went.
    pub fn deliver(
        &self,
        results: &Results,
        examples: Option<usize>,
        console: &Console,
    ) -> Result<Outcome> {
        console.clear();
        self.write(results, || report::terminal(results, examples))?;
        let errors = results.errors();
        if let Some((cause, _)) = errors.first() {
            let count = crate::text::counted(errors.values().sum(), "case");
            console.error(&Error::model(format!(
                "{count} got no valid answer, the first because {cause}"
            )));
            return Ok(Outcome::SomeErrored);
        }
        Ok(if results.gates.iter().all(|gate| !gate.fails()) {
            Outcome::Fine
        } else {
            Outcome::GateMissed
        })
    }
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    forgive_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// Prints text whose styles are dropped in a pipe and under `NO_COLOR`.
pub(super) fn print_styled(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    forgive_closed_pipe(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub(super) fn forgive_closed_pipe(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {error}"))
                .with_help("check where it is sent"))
        }
        _ => Ok(()),
    }
}
