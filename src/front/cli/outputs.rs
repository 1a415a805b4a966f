//! Where results go: standard output, and files that are written whole or not at all.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, command_line, console};
use crate::base::error::{Error, Result};
use crate::front::report::{self, Draw, Next};
use crate::io::source::{cause, folder_of, write_whole};
use crate::pipeline::results::Results;

/// The flags of a command whose findings are [`Results`].
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output (`-`, or no path, takes the place of the report)")]
pub(super) struct Outputs {
    /// Writes the results as JSON, from which `checklist report` draws any report again
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
    /// Writes one web page, which needs no network, with every case
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
    /// Writes JUnit XML, with a test case for each test and evaluation
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    junit: Option<PathBuf>,
    /// Writes Markdown that fits a comment on a pull request
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    markdown: Option<PathBuf>,
    /// Writes a table with a row for each variant
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Prints every test with its failing cases, not only the worst findings
    #[arg(long)]
    full: bool,
    /// The same, with this many failing cases for each test
    #[arg(long, value_name = "N")]
    pub examples: Option<usize>,
    /// Where the JSON will be, if another writes it after the report.
    #[arg(skip)]
    pub json_to_come: Option<PathBuf>,
}

/// A flag, and the path that it was given.
pub(super) type Destination<'a> = (&'static str, &'a Path);

impl Outputs {
    /// The formats that are asked for. The JSON is first, because the others can be made from it.
    pub fn chosen(&self) -> impl Iterator<Item = (Destination<'_>, Draw)> {
        let flags = [
            ("--json", &self.json),
            ("--html", &self.html),
            ("--junit", &self.junit),
            ("--markdown", &self.markdown),
            ("--csv", &self.csv),
        ];
        flags.into_iter().filter_map(|(flag, path)| {
            let draw = report::drawing(&flag[2..]).expect("each flag names a format");
            Some(((flag, path.as_deref()?), draw))
        })
    }

    pub fn destinations(&self) -> impl Iterator<Item = Destination<'_>> {
        self.chosen().map(|(destination, _)| destination)
    }

    /// See [`check`].
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        check(self.destinations(), inputs)
    }

    /// The JSON may replace one of `baselines`, to be the next. Fails if another format would.
    pub fn check_beside<'a>(&self, baselines: impl Iterator<Item = &'a Path>) -> Result<()> {
        check(self.destinations().filter(|(flag, _)| *flag != "--json"), baselines)
    }

    /// Takes the JSON's path out of these, if it names one of `files`.
    pub fn take_json_among<'a>(
        &mut self,
        files: impl Iterator<Item = &'a Path>,
    ) -> Option<PathBuf> {
        let mut files = files.filter_map(|file| file.canonicalize().ok());
        self.json.take_if(|path| path.canonicalize().is_ok_and(|real| files.any(|it| it == real)))
    }

    /// Saves and shows `results`, and says how they went.
    pub fn deliver(&self, results: &Results) -> Result<Outcome> {
        console::clear();
        self.save(results).and(self.show(results))?;
        Ok(outcome(results))
    }

    /// Writes every file that can be written. It goes before [`Outputs::show`], so that a closed
    /// pipe costs no file.
    pub fn save(&self, results: &Results) -> Result<()> {
        let files = self.chosen().filter(|((_, path), _)| !is_standard_output(path));
        let written = files
            .map(|((_, path), draw)| write_whole(path, |out| draw(results, self.examples, out)));
        let mut failures: Vec<_> = written.filter_map(Result::err).collect();
        let last = failures.pop();
        failures.iter().for_each(console::error);
        last.map_or(Ok(()), Err)
    }

    /// Prints the report, or the format that takes its place.
    pub fn show(&self, results: &Results) -> Result<()> {
        self.show_as(results, |examples| match self.is_full() {
            true => report::terminal(results, examples),
            false => report::short(results, &self.next(results)),
        })
    }

    pub fn is_full(&self) -> bool {
        self.full || self.examples.is_some()
    }

    /// Saved results need no second run. A narrower run must not replace the files of this one.
    fn next(&self, results: &Results) -> Next {
        let mut words = command_line::words();
        if let Some(program) = words.first_mut().filter(|word| Path::new(word).is_absolute()) {
            *program = "checklist";
        }
        let is_written = |path: &&PathBuf| !is_standard_output(path) && path.is_file();
        let saved = self.json_to_come.as_ref().or(self.json.as_ref().filter(is_written));
        let saved = saved.and_then(|path| path.to_str());
        let saved =
            saved.map(|path| format!("{}{path}", if path.starts_with('-') { "./" } else { "" }));
        if let Some((&program, path)) = words.first().zip(saved.as_deref()) {
            words = vec![program, "report", path];
        }
        // After `--` no flag is read, and a pipe cannot be read twice.
        let bars_repeat = |word: &&str| {
            let value = word.rsplit('=').next().unwrap_or(word);
            ["--", "-", "/dev/stdin"].contains(&value) || value.starts_with("/dev/fd/")
        };
        Next {
            command: command_line::joined(&words).filter(|_| !words.iter().any(bars_repeat)),
            can_narrow: words.get(1) == Some(&"run")
                && results.options.only.is_empty()
                && self.chosen().next().is_none()
                && !words.iter().any(|word| word.starts_with("--review")),
            page: self.html.as_ref().filter(is_written).map(|path| path.display().to_string()),
        }
    }

    /// The same with another report, which is given `--examples`.
    pub fn show_as(
        &self,
        results: &Results,
        report: impl FnOnce(Option<usize>) -> String,
    ) -> Result<()> {
        match self.chosen().find(|((_, path), _)| is_standard_output(path)) {
            Some((_, draw)) => print(|out| draw(results, self.examples, out)),
            None => print_styled(&report(self.examples)),
        }
    }
}

/// How `results` went. An interruption and errored cases are also told on standard error.
pub(super) fn outcome(results: &Results) -> Outcome {
    if let Some(interruption) = results.interruption() {
        console::notice(&format!("{interruption}, so the results are partial"));
        return Outcome::Interrupted;
    }
    let errors = results.errors();
    if let Some((cause, _)) = errors.first() {
        let count = crate::base::text::counted(errors.values().sum(), "case");
        let message = format!("{count} got no valid answer, the first because {cause}");
        console::error(&Error::model(message));
        return Outcome::SomeErrored;
    }
    if results.fails() { Outcome::GateMissed } else { Outcome::Fine }
}

/// The flag of a command that has something else than [`Results`] to say.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct JsonFlag {
    /// Writes the results as JSON; `-`, or no path, puts them in place of the report
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
}

impl JsonFlag {
    /// See [`check`].
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        check(self.json.as_deref().map(|path| ("--json", path)), inputs)
    }

    pub fn path(&self) -> Option<&Path> {
        self.json.as_deref()
    }

    /// Writes `value` where the flag says, and prints `report` unless the JSON takes its place.
    pub fn write(
        &self,
        value: &impl serde::Serialize,
        report: impl FnOnce() -> String,
    ) -> Result<()> {
        // The file goes first: a closed pipe must not cost it. Nor may a full disk cost the report.
        let saved = match &self.json {
            Some(path) if is_standard_output(path) => return print(|out| json(value, out)),
            Some(path) => write_whole(path, |out| json(value, out)),
            None => Ok(()),
        };
        print_styled(&report()).and(saved)
    }
}

pub(super) fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    crate::base::text::json::write(value, out)?;
    writeln!(out)
}

pub(super) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Fails now, not after the work, if a file cannot be written, is named twice or is one of `inputs`.
pub(super) fn check<'a, 'b>(
    destinations: impl IntoIterator<Item = Destination<'a>>,
    inputs: impl IntoIterator<Item = &'b Path>,
) -> Result<()> {
    let inputs: Vec<_> = inputs.into_iter().filter_map(|input| input.canonicalize().ok()).collect();
    // By the file's real path; standard output has none.
    let mut taken = HashMap::new();
    for (flag, path) in destinations {
        if is_standard_output(path) {
            if let Some(earlier) = taken.insert(None, flag) {
                let both = format!("`{earlier}` and `{flag}` both go to standard output");
                return Err(Error::input(both).with_help("give one of them a path"));
            }
        } else if let Some(real) = writable(path)? {
            let another = format!("give `{flag}` another path");
            if inputs.contains(&real) {
                return Err(refusal(path, "the command reads that file").with_help(another));
            } else if let Some(earlier) = taken.insert(Some(real), flag) {
                let cause = format!("`{earlier}` and `{flag}` both name it");
                return Err(refusal(path, &cause).with_help(another));
            }
        }
    }
    Ok(())
}

/// The real path of the file that `path` would be, unless it is a device or a pipe.
fn writable(path: &Path) -> Result<Option<PathBuf>> {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let Some(name) = path.file_name().filter(|_| !is_folder) else {
        return Err(refusal(path, "it is a folder").with_help("name a file in it"));
    };
    if path.exists() && !path.is_file() {
        return Ok(None);
    }
    let real = path.canonicalize().or_else(|_| Ok(folder_of(path).canonicalize()?.join(name)));
    let tried = real.and_then(|real: PathBuf| {
        tempfile::tempfile_in(real.parent().unwrap_or(&real))?;
        Ok(Some(real))
    });
    tried.map_err(|error: io::Error| {
        refusal(path, &cause(&error))
            .with_help("name a file in a folder that exists and is writable")
    })
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::input(format!("cannot write `{}`: {cause}", path.display()))
}

/// Writes a file, or to standard output if `path` says so.
pub(super) fn write(
    path: &Path,
    draw: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if is_standard_output(path) { print(draw) } else { write_whole(path, draw) }
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    forgive_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// Prints text whose styles are dropped in a pipe and under `NO_COLOR`.
pub(super) fn print_styled(text: &str) -> Result<()> {
    let (text, mut out) = (report::disarmed(text), anstream::stdout().lock());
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

/// Fails if there is a file at `path`, unless the user has passed `--force`.
pub(super) fn check_new(path: &Path, force: bool) -> Result<()> {
    if force || is_standard_output(path) || path.symlink_metadata().is_err() {
        return Ok(());
    }
    Err(Error::input(format!("`{}` exists already", path.display()))
        .with_help("pass `--force` to replace it, or name another file"))
}
