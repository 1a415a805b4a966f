//! `checklist man`: one page with every command, made from what `--help` says.

use std::io::{self, IsTerminal, Write};

use clap::{Command, CommandFactory};
use clap_mangen::roff::{Roff, bold, roman};

use super::{Arguments, Outcome, console, outputs};
use crate::base::error::Result;

const DESCRIPTION: &str = "Expands a YAML suite of templates and perturbations into behavioural \
    tests, runs a model on them, and reports failure rates by capability. SUITE is a path, or the \
    name of a shipped suite. Results go to standard output, and progress and notices to standard \
    error.";

const EXIT_CODES: &[(&str, &str)] = &[
    ("130", "Interrupted, or the results are those of an interrupted run"),
    ("2", "Bad arguments, suite or data"),
    ("3", "The model failed, or some cases errored"),
    ("1", "A gate was missed, or a test regressed"),
    ("0", "Otherwise. Failing cases alone are findings, not errors"),
];

const VARIABLES: &[(&str, &str)] = &[
    ("CHECKLIST_CACHE_DIR", "The folder of the cache of answers"),
    ("CHECKLIST_CACHE_MB", "The size past which the cache drops its oldest answers"),
    ("CHECKLIST_PYTHON", "The interpreter of python: models"),
    ("HF_HOME, HF_HUB_CACHE", "The folder of downloaded models"),
    ("HF_HUB_OFFLINE", "If 1, nothing is downloaded"),
    ("HF_TOKEN", "Opens private and gated models"),
    ("NO_COLOR", "Turns colour off"),
];

/// Prints the manual page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist man | man -l -\n  checklist man > ~/.local/share/man/man1/checklist.1"
)]
pub(super) struct Man {}

impl Man {
    pub fn execute(self) -> Result<Outcome> {
        outputs::print(page)?;
        if io::stdout().is_terminal() {
            console::notice("this is the page's source; read it with `checklist man | man -l -`");
        }
        Ok(Outcome::Fine)
    }
}

fn page(out: &mut dyn Write) -> io::Result<()> {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    let mut roff = Roff::new();
    let source = concat!("checklist ", env!("CARGO_PKG_VERSION"));
    roff.control("TH", ["CHECKLIST", "1", "\"\"", source]);
    // A flag that is broken or spread out cannot be copied.
    roff.control("nh", []).control("ad", ["l"]);
    roff.control("SH", ["NAME"]).text([roman(format!("checklist - {}", about(&root)))]);
    roff.control("SH", ["SYNOPSIS"]).text([bold(usage(&root))]);
    roff.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]);
    examples(&mut roff, &root);
    roff.control("SH", ["COMMANDS"]);
    list(&mut roff, root.get_subcommands().map(|command| (command.get_name(), about(command))));
    roff.to_writer(out)?;
    clap_mangen::Man::new(root.clone()).render_options_section(out)?;
    root.get_subcommands().try_for_each(|command| section(command, out))?;

    let mut roff = Roff::new();
    roff.control("SH", ["EXIT STATUS"]).text([roman("The first that applies.")]);
    list(&mut roff, EXIT_CODES.iter().copied());
    list(roff.control("SH", ["ENVIRONMENT"]), VARIABLES.iter().copied());
    roff.to_writer(out)
}

/// Writes the section of `command`, and then those of the commands under it.
fn section(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", [&*command.get_bin_name().unwrap_or_default().to_uppercase()]);
    roff.text([bold(usage(command))]).control("PP", []).text([roman(about(command) + ".")]);
    examples(&mut roff, command);
    roff.to_writer(out)?;

    // What every command takes is told once, above.
    let is_common = |flag: &clap::Arg| flag.is_global_set() || flag.get_id() == "help";
    let own =
        command.clone().mut_args(|flag| if is_common(&flag) { flag.hide(true) } else { flag });
    let mut flags = Vec::new();
    clap_mangen::Man::new(own).render_options_section(&mut flags)?;
    // Its groups of flags lie within its section.
    out.write_all(String::from_utf8_lossy(&flags).replace("\n.SH ", "\n.SS ").as_bytes())?;
    command.get_subcommands().try_for_each(|command| section(command, out))
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn usage(command: &Command) -> String {
    command.clone().render_usage().to_string().trim_start_matches("Usage: ").to_owned()
}

fn list<'a>(roff: &mut Roff, items: impl Iterator<Item = (&'a str, impl Into<String>)>) {
    for (name, meaning) in items {
        roff.control("TP", []).text([bold(name)]).text([roman(meaning)]);
    }
}

/// What ends the command's `--help`. An indented line is one to type.
fn examples(roff: &mut Roff, command: &Command) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    for line in help.lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("  ") {
            Some(typed) => roff.control("RS", ["4"]).text([bold(typed)]).control("RE", []),
            None => roff.control("PP", []).text([roman(line)]),
        };
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    /// The words that a shell would give `checklist` in `line`.
    fn words(line: &str) -> Vec<String> {
        let word = regex::Regex::new(r#""([^"]*)"|'([^']*)'|(\S+)"#).unwrap();
        let words = word.captures_iter(line).map(|found| found.extract::<1>());
        let words = words.skip_while(|(written, _)| *written != "checklist");
        let words = words.take_while(|(written, _)| !["|", ">", "<", "#"].contains(written));
        words.map(|(_, [word])| word.to_owned()).collect()
    }

    #[test]
    fn every_example_in_the_help_parses() {
        let (mut commands, mut count) = (vec![Arguments::command()], 0);
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            for line in
                help.lines().filter(|line| line.starts_with("  ") && !line.starts_with("  #"))
            {
                let words = words(line);
                assert!(words.len() > 1, "`{line}` runs no command");
                Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{line}\n{error}"));
                count += 1;
            }
            commands.extend(command.get_subcommands().cloned());
        }
        assert!(count > 40, "{count}");
    }
}
