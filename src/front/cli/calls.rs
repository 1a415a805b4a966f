//! The flags of `run` for a model whose calls cost something, and `--dry-run` itself.

use std::sync::Arc;

use serde_json::json;

use super::outputs::{self, Outputs, is_standard_output};
use super::{Outcome, console, values};
use crate::base::error::Result;
use crate::base::text::{counted, grouped, visible};
use crate::front::report::wrapped;
use crate::io::source::Budget;
use crate::pipeline::run::{Forecast, Options, forecast};
use crate::pipeline::suite::Suite;

#[derive(clap::Args, Default, serde::Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Calls and generation")]
pub(super) struct CallFlags {
    /// Prints how many calls the run would make, and makes none
    #[arg(long, conflicts_with_all = ["margin", "watch"])]
    pub dry_run: bool,
    /// Makes at most this many calls to a process or a server, retries among them
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
    /// Asks each input of a generation suite this often; with 1, no failure is checked for noise
    #[arg(long, value_name = "N", value_parser = values::repeats)]
    #[serde(deserialize_with = "values::keyword::repeats")]
    repeats: Option<usize>,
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
            repeats: self.repeats,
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
    ) -> Result<Outcome> {
        console::notices(&suite.notices);
        let of_model = |spec: &Option<&String>| {
            forecast(suite, &Options { spec: spec.cloned(), ..options.clone() })
        };
        let models = specs.iter().map(of_model).collect::<Result<Vec<_>>>()?;
        let calls: usize = models.iter().map(|model| model.calls).sum();
        let most_calls: usize = models.iter().map(|model| model.most_calls).sum();
        if let Some(most) = self.max_calls.filter(|most| *most < most_calls) {
            let will = if most < calls { "would" } else { "may" };
            console::notice(&format!("`--max-calls {most}` {will} stop the run before its end"));
        }
        let wants_json =
            outputs.destinations().any(|(flag, path)| flag == "--json" && is_standard_output(path));
        outputs::print(|out| {
            if wants_json {
                let all = json!({"calls": calls, "most_calls": most_calls, "models": models});
                return outputs::json(&all, out);
            }
            write!(out, "{}", counted(calls, "call"))?;
            if most_calls > calls {
                let most = grouped(most_calls as u64);
                write!(out, ", and up to {most} if relations fail or answers vary")?;
            }
            writeln!(out)?;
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
