//! `checklist eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{JoinFlag, ModelFlags, RowFlags};
use super::outputs::Outputs;
use super::{Console, Outcome};
use crate::data::{self, Selection};
use crate::error::{Error, Result, quoted};
use crate::model::Join;
use crate::run::{Options, run};
use crate::source::Place;
use crate::suite::{Evaluation, Served, Source, Suite};

/// Measures a model's top-k accuracy on labelled rows
#[derive(clap::Args)]
#[command(
    mut_arg("model", |model| model.required(true)),
    after_help = "Examples:\n  checklist eval reviews.csv --model hf:OWNER/NAME\n  checklist eval bugs.csv --model ./triage --label component --where split=test --top-k 1,5"
)]
pub(super) struct Eval {
    /// A table or a tracker's export; `-` is standard input
    file: PathBuf,
    /// For which k to count a label among the k most probable [default: 1, 3 and 5]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    top_k: Vec<NonZeroUsize>,
    /// Also gives the accuracy for each value of these columns
    #[arg(long, value_name = "COL", value_delimiter = ',', alias = "slice")]
    slices: Vec<String>,
    /// Scores a seeded sample of this many rows
    #[arg(long, value_name = "N")]
    samples: Option<NonZeroUsize>,
    /// Draws another sample
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    join: JoinFlag,
    #[command(flatten)]
    outputs: Outputs,
}

impl Eval {
    pub fn execute(self, console: &Console) -> Result<Outcome> {
        let watcher = console.interruptible_watcher();
        self.outputs.check(self.model.paths().chain([&*self.file]))?;
        let mut table = data::read_table(&Place::from_argument(&self.file).read()?)?;
        let mut notices = std::mem::take(&mut table.notices);
        let mut rows =
            data::select(table, &Selection { needs_labels: true, ..self.rows.selection() })?;
        notices.append(&mut rows.notices);

        let columns: Arc<[String]> =
            rows.text_columns.iter().map(|&column| rows.columns[column].clone()).collect();
        if self.join.join == Join::Pair && columns.len() != 2 {
            return Err(Error::input(format!(
                "a sentence pair needs two text columns, not {}",
                quoted(&*columns)
            ))
            .with_help("name them with `--text FIRST,SECOND`"));
        } else if self.join.join == Join::Space && columns.len() == 2 {
            notices.push(format!(
                "{} are joined with a space; for a model of sentence pairs, pass `--join pair`",
                quoted(&*columns)
            ));
        }
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let source = Source::new(&name, rows, (self.join.join == Join::Pair).then_some(columns));
        let mut evaluation = Evaluation::new(&name, Arc::new(source));
        evaluation.top_k = self.top_k.iter().map(|k| k.get()).collect();
        self.slices.iter().try_for_each(|name| evaluation.slice_by(name))?;
        let suite = Suite::of_evaluation(evaluation, Served::unnamed(self.join.join), notices);
        let options = Options {
            samples: self.samples.map(NonZeroUsize::get),
            seed: self.seed,
            ..self.model.options(watcher)
        };
        self.outputs.deliver(&run(&suite, &options)?, console)
    }
}
