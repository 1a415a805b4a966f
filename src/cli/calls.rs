//! The flags of `run` for a model whose calls cost something, and `--dry-run` itself.

use std::sync::Arc;

use serde_json::json;

use super::outputs::{self, Outputs, is_standard_output};
use super::{Console, Outcome};
use crate::error::Result;
use crate::report::{visible, wrapped};
use crate::run::{Forecast, Options, forecast};
use crate::source::Budget;
use crate::suite::{MOST_REPEATS, Suite};
use crate::text::{counted, grouped};

#[derive(clap::Args)]
#[command(next_help_heading = "Calls and generation")]
pub(super) struct CallFlags {
    /// Prints how many calls the run would make, and makes none
    #[arg(long, conflicts_with_all = ["margin", "watch"])]
    pub dry_run: bool,
    /// Makes at most this many calls to a process or a server, retries among them
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
    /// Asks each input of a generation suite this often, whatever the suite says
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MOST_REPEATS as i64))]
    repeats: Option<u8>,
    /// The sentence encoder that judges `similar`
    #[arg(long, value_name = "SPEC")]
    encoder: Option<String>,
    /// The NLI model that judges `consistent`
    #[arg(long, value_name = "SPEC")]
    nli: Option<String>,
}

impl CallFlags {
    pub fn apply(&self, options: Options) -> Options {
        Options {
            budget: self.max_calls.map(|most| Arc::new(Budget::new(most))),
            repeats: self.repeats.map(usize::from),
            encoder: self.encoder.clone(),
            nli: self.nli.clone(),
            ..options
        }
    }

    /// Prints the calls to each of `specs`, where `None` is the suite's own model. No file is
    /// written, so that the flag can be added to any command.
    pub fn forecast(
        &self,
        suite: &Suite,
        options: &Options,
        specs: &[Option<&String>],
        outputs: &Outputs,
        console: &Console,
    ) -> Result<Outcome> {
        suite.notices.iter().for_each(|notice| console.notice(notice));
        let of_model = |spec: &Option<&String>| {
            forecast(suite, &Options { spec: spec.cloned(), ..options.clone() })
        };
        let models = specs.iter().map(of_model).collect::<Result<Vec<_>>>()?;
        let calls: usize = models.iter().map(|model| model.calls).sum();
        if let Some(most) = self.max_calls.filter(|most| *most < calls) {
            console.notice(&format!("`--max-calls {most}` would stop the run before its end"));
        }
        let wants_json =
            outputs.destinations().any(|(flag, path)| flag == "--json" && is_standard_output(path));
        outputs::print(|out| {
            if wants_json {
                return outputs::json(&json!({"calls": calls, "models": models}), out);
            }
            writeln!(out, "{}", counted(calls, "call"))?;
            let mut lines = models.iter().flat_map(|model| wrapped(&described(model), 78));
            lines.try_for_each(|line| writeln!(out, "  {line}"))
        })?;
        Ok(Outcome::Fine)
    }
}

fn described(Forecast { model, cases, inputs, answers, cached, .. }: &Forecast) -> String {
    let rest = match cached {
        Some(cached) => {
            format!("{}, {} cached", counted(*answers, "answer"), grouped(*cached as u64))
        }
        None => "a call for each, before the cache and batches save any".to_owned(),
    };
    format!(
        "{}: {}, {}, {rest}",
        visible(model),
        counted(*cases, "case"),
        counted(*inputs, "distinct input")
    )
}
