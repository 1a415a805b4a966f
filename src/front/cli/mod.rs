//! The command line: arguments, a file for each command, and exit codes.

mod augment;
mod backend_flags;
mod baseline;
mod cache;
mod calls;
mod choices;
mod command_line;
mod compare;
mod completions;
mod console;
mod coverage;
mod data;
mod eval;
mod expand;
mod explore;
mod fetch;
mod flags;
mod init;
pub(crate) mod keywords;
mod list;
mod man;
mod merge;
mod mutate;
mod mutate_source;
mod outputs;
mod predict;
mod propose;
mod relations;
mod report;
mod resume;
mod review;
mod run;
mod schema;
mod several;
mod suggest;
mod train;
mod validate;
mod values;
mod watch;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::{Error, ErrorKind, Result};

/// Finds out what a text model gets wrong
#[derive(Parser)]
#[command(
    name = "checklist",
    version,
    max_term_width = 100,
    after_help = "Start with:\n  checklist run sentiment\n\n`checklist COMMAND --help` gives the flags of a command, with examples."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads compute [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Expand(expand::Expand),
    Validate(validate::Validate),
    Predict(predict::Predict),
    Eval(eval::Eval),
    Report(report::Report),
    Compare(compare::Compare),
    Init(init::Init),
    List(list::List),
    Schema(schema::Schema),
    Suggest(suggest::Suggest),
    Explore(explore::Explore),
    Propose(propose::Propose),
    Data(data::Data),
    Fetch(fetch::Fetch),
    Train(train::Train),
    Augment(augment::Augment),
    Mutate(mutate::Mutate),
    Relations(relations::Relations),
    Merge(merge::Merge),
    Completions(completions::Completions),
    Man(man::Man),
    Cache(cache::Cache),
}

/// How a command that has results went, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Fine,
    GateMissed,
    SomeErrored,
    Interrupted,
}

/// More threads than this only take memory, and far more cannot be started.
pub(crate) const MAX_THREADS: usize = 1024;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(execute(std::env::args_os()))
}

/// Runs the command that `arguments` name after the program, and gives its exit code.
///
/// It takes over Ctrl-C and the global thread pool, so a process calls it once.
pub fn execute(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words = Vec::from_iter(arguments);
    command_line::remember(&words);
    let code = match Arguments::try_parse_from(&words) {
        Ok(arguments) => {
            let code = dispatch(arguments);
            resume::offer();
            code
        }
        Err(refusal) => {
            // If the stream is closed, there is nowhere to say so.
            let _ = refusal.print();
            if refusal.use_stderr() { 2 } else { 0 }
        }
    };
    // Only a Rust program does this by itself as it ends.
    let _ = std::io::stdout().flush();
    code
}

fn dispatch(arguments: Arguments) -> u8 {
    #[cfg(unix)]
    block_file_size_signal();
    let outcome = start_threads(arguments.threads).and_then(|()| match arguments.command {
        Command::Run(command) => command.execute(),
        Command::Expand(command) => command.execute(),
        Command::Validate(command) => command.execute(),
        Command::Predict(command) => command.execute(),
        Command::Eval(command) => command.execute(),
        Command::Report(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Init(command) => command.execute(),
        Command::List(command) => command.execute(),
        Command::Schema(command) => command.execute(),
        Command::Suggest(command) => command.execute(),
        Command::Explore(command) => command.execute(),
        Command::Propose(command) => command.execute(),
        Command::Data(command) => command.execute(),
        Command::Fetch(command) => command.execute(),
        Command::Train(command) => command.execute(),
        Command::Augment(command) => command.execute(),
        Command::Mutate(command) => command.execute(),
        Command::Relations(command) => command.execute(),
        Command::Merge(command) => command.execute(),
        Command::Completions(command) => command.execute(),
        Command::Man(command) => command.execute(),
        Command::Cache(command) => command.execute(),
    });
    match outcome.inspect_err(console::error).map_err(|error| error.kind()) {
        Err(ErrorKind::Interrupted) | Ok(Outcome::Interrupted) => 130,
        Err(ErrorKind::Input) => 2,
        Err(ErrorKind::Model) | Ok(Outcome::SomeErrored) => 3,
        Ok(Outcome::GateMissed) => 1,
        Ok(Outcome::Fine) => 0,
    }
}

/// Past a limit on the size of files, a write then fails as it does on a full disk. The signal would
/// end the process, even for a write to the cache. Threads that start later inherit this.
#[cfg(unix)]
fn block_file_size_signal() {
    let signal = ctrlc::Signal::SIGXFSZ;
    // If it cannot be blocked, files are still whole or absent.
    #[allow(clippy::eq_op, reason = "`ctrlc` exports no other way to a set")]
    let _ = (signal | signal).thread_block();
}

fn start_threads(threads: Option<NonZeroUsize>) -> Result<()> {
    let Some(threads) = threads else { return Ok(()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(MAX_THREADS));
    pool.build_global().map_err(|error| {
        Error::input(format!("cannot start {threads} threads: {error}"))
            .with_help("pass a smaller `--threads`")
    })
}
