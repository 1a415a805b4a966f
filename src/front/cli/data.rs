//! `checklist data`.

use std::path::PathBuf;

use super::flags::RowFlags;
use super::outputs::JsonFlag;
use super::{Outcome, console};
use crate::base::error::Result;
use crate::front::report;
use crate::io::data::profile::{Profile, Whole};
use crate::io::data::{self, Dates};

/// Describes a file of rows: its labels, dates, lengths and duplicates
#[derive(clap::Args)]
#[command(after_help = "Example:\n  checklist data bugs.csv --label product,component")]
pub(super) struct Data {
    /// A table or a tracker's export; `-` is standard input
    file: PathBuf,
    /// The column that dates a row [default: `created` or the like]
    #[arg(long, value_name = "COL")]
    date_column: Option<String>,
    /// The column that puts a row in train, valid or test [default: `split`]
    #[arg(long, value_name = "COL")]
    split_column: Option<String>,
    /// Flags labels on fewer rows than this, of which a 10% test set holds under 5
    #[arg(long, value_name = "N", default_value_t = 50)]
    rare_below: usize,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    rows: RowFlags,
}

impl Data {
    pub fn execute(self) -> Result<Outcome> {
        self.json.check([&*self.file])?;
        let table = self.rows.read(&self.file)?;
        let whole = Whole::of(&table);
        let rows = data::select(table, &self.rows.selection())?;
        console::notices(&rows.notices);
        if rows.label_columns.is_empty() {
            console::notice("no column plainly holds labels; name one with `--label`");
        }
        let dates = match Dates::read(&rows, self.date_column.as_deref()) {
            // A column that was only guessed at does not stop the rest.
            Err(error) if self.date_column.is_none() => {
                console::notice(&format!("going on without dates: {error} with `--date-column`"));
                None
            }
            Ok(None) => {
                console::notice("no column plainly holds dates; name one with `--date-column`");
                None
            }
            dates => dates?,
        };
        let split_column = match &self.split_column {
            Some(name) => Some(rows.column(name)?),
            None => rows.column("split").ok(),
        };
        let profile = Profile::new(whole, &rows, dates.as_ref(), split_column, self.rare_below);
        self.json.write(&profile, || report::profile(&profile))?;
        Ok(Outcome::Fine)
    }
}
