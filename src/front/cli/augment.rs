//! `checklist augment`.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::flags::SuiteFlags;
use super::values::number;
use super::{Outcome, console, outputs};
use crate::base::error::{Error, Result, some_quoted};
use crate::base::text::counted;
use crate::cases::template::Side;
use crate::front::report::RowFormat;
use crate::io::data::{Row, Split};
use crate::model::trained::Seen;
use crate::pipeline::run::Options;
use crate::pipeline::suite::{Loading, Source, Suite};
use crate::tools::augment::{self, Augmented, NewRow};

/// Writes rows to train on, which a suite's tests make from labelled rows
#[derive(clap::Args)]
#[command(
    mut_arg("kept_back", |flag| flag.hide(true).conflicts_with("out")),
    after_help = "Examples:\n  checklist augment suite.yaml --data train.csv --out more.csv\n  checklist run suite.yaml --kept-back --data test.csv --model ./new --baseline-model ./old"
)]
pub(super) struct Augment {
    /// The file to write: .csv, .tsv or .jsonl
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replaces that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    amount: AmountFlags,
    #[command(flatten)]
    suite: SuiteFlags,
}

#[derive(clap::Args)]
pub(super) struct AmountFlags {
    /// How many rows to make for each labelled one, shared among the tests [default: 4]
    #[arg(long, value_name = "N")]
    copies: Option<NonZeroUsize>,
    /// The share of the templates and fillers to keep back, for the proof [default: 0.3]
    #[arg(long, value_name = "SHARE", value_parser = number(|share: &f64| (0.0..1.0).contains(share), "give a number from 0 to under 1"))]
    keep_back: Option<f64>,
}

impl AmountFlags {
    pub fn copies(&self) -> usize {
        self.copies.map_or(augment::COPIES, NonZeroUsize::get)
    }

    pub fn kept_back(&self) -> f64 {
        self.keep_back.unwrap_or(augment::KEPT_BACK)
    }
}

impl Augment {
    pub fn execute(self) -> Result<Outcome> {
        let format = RowFormat::of("--out", &self.out)?;
        let loading =
            Loading { side: Some(Side::training(self.amount.kept_back())), ..self.suite.loading() };
        let mut suite = Suite::load_with(self.suite.path(), &loading)?;
        outputs::check(
            [("--out", &*self.out)],
            suite.files.iter().map(PathBuf::as_path).chain(self.suite.paths()),
        )?;
        outputs::check_new(&self.out, self.force)?;
        console::notices(&suite.notices);
        keep_to_training_rows(&mut suite)?;
        let options = self.suite.narrow(Options::default());
        let (tests, _) = suite.select(&options.only)?;
        let Augmented { rows, unused } =
            augment::augment(&suite, &tests, self.amount.copies(), options.sampling(&suite))?;
        write(&suite, &rows, format, &self.out)?;
        if !unused.is_empty() {
            console::notice(&format!(
                "no label is known for the texts of {}",
                some_quoted(unused.iter())
            ));
        }
        let share = self.amount.keep_back.map(|share| format!("={share}")).unwrap_or_default();
        console::notice(&format!(
            "wrote {}; once you have trained on them, `checklist run --kept-back{share}` on other rows tests the templates and fillers that they lack",
            counted(rows.len(), "row")
        ));
        Ok(Outcome::Fine)
    }
}

/// To train on variants of a test row would flatter every later figure.
fn keep_to_training_rows(suite: &mut Suite) -> Result<()> {
    let settings = &suite.served.settings;
    // A suite may name a model that is yet to be trained.
    let seen = Seen::by([settings]).unwrap_or_default();
    for source in &suite.sources {
        let (file, split) = (&source.rows, source.rows.split_column());
        let is_scored = suite.evaluations.iter().any(|it| it.source.name == source.name);
        let trains = |row: &Row| match split {
            _ if seen.held_out(file, row) => false,
            Some(column) => Split::named(&row.cells[column]) == Some(Split::Train),
            None => source.replaced || seen.holds(file, row) || (seen.models() == 0 && !is_scored),
        };
        let mut tests = suite
            .tests
            .iter_mut()
            .filter(|test| test.source().is_some_and(|it| it.name == source.name))
            .peekable();
        match file.rows.iter().filter(|row| !trains(row)).count() {
            _ if tests.peek().is_none() => {}
            0 => {}
            all if all == file.rows.len() => {
                return Err(Error::input(format!(
                    "no row of `{}` is known to be a training row",
                    file.name
                ))
                .with_help(
                    "name the training rows, with `--data FILE` or `--where COLUMN=train`",
                ));
            }
            held_out => {
                console::notice(&format!(
                    "{}: skipped {} that are not for training",
                    file.name,
                    counted(held_out, "row")
                ));
                tests.for_each(|test| test.rows = test.rows.and(source, trains));
            }
        }
    }
    Ok(())
}

/// With the text and label columns of the suite's rows, so that the two files can be joined.
fn write(suite: &Suite, rows: &[NewRow], format: RowFormat, path: &std::path::Path) -> Result<()> {
    let source = suite.sources.iter().find(|source| !source.rows.label_columns.is_empty());
    let names = |source: &'_ Source, columns: &[usize]| -> Vec<String> {
        columns.iter().map(|&it| source.rows.columns[it].clone()).collect()
    };
    let fields = suite.fields.as_deref().map_or(vec!["text".to_owned()], <[_]>::to_vec);
    let texts = source
        .map(|it| names(it, &it.rows.text_columns))
        .filter(|it| it.len() == fields.len())
        .unwrap_or(fields);
    let labels = source.map_or(vec!["label".to_owned()], |it| names(it, &it.rows.label_columns));
    // The file may spell a label otherwise than the suite does.
    let spelt = source.into_iter().flat_map(|it| {
        it.rows.rows.iter().map(move |row| (&row.labels, (row, &it.rows.label_columns)))
    });
    let spelt: HashMap<_, _> = spelt.collect();
    let cells = |row: &NewRow| {
        let mut own = match spelt.get(&row.labels) {
            Some((like, columns)) => columns.iter().map(|&it| like.cells[it].clone()).collect(),
            None => vec![row.labels.join(", ")],
        };
        own.resize(labels.len(), String::new());
        let origin = [row.test.clone(), row.line.map(|line| line.to_string()).unwrap_or_default()];
        [row.input.texts(), &own, &origin].concat()
    };
    let columns: Vec<_> =
        texts.iter().chain(&labels).map(String::as_str).chain(["test", "line"]).collect();
    outputs::write(path, |out| format.write(&columns, &mut rows.iter().map(cells), out))
}
