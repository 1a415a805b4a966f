//! Borderline cases as a sheet, in which a person writes `pass` or `fail`.

use std::collections::HashSet;
use std::io::{self, Write};

use indexmap::IndexMap;
use itertools::Itertools;

use super::csv::{Sheet, number, shown};
use super::difference::flat;
use super::generation::others;
use crate::base::error::Result;
use crate::cases::judge::{Prediction, Verdict};
use crate::io::data::Table;
use crate::pipeline::results::{CaseResult, Results, TestResult, Verdicts};

/// A cell of Excel holds 32,767 units of UTF-16. Bytes are never fewer.
const LONGEST_CELL_BYTES: usize = 32_000;

const NOTE: &str = "note";
const COLUMNS: [&str; 12] = [
    "test",
    "original",
    "original_answer",
    "text",
    "answer",
    "expect",
    "why",
    "score",
    "judged",
    Verdicts::VERDICT,
    NOTE,
    Verdicts::KEY,
];

/// The rows to write, with all that a person has entered in an earlier sheet.
pub(crate) struct Review {
    /// Ours, then those that the person added.
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    /// How many cases of the runs still lack a verdict.
    pub open: usize,
}

impl Review {
    /// The rows of `earlier` in which anything was entered stay as they are, whether or not the
    /// runs still have their answers: a later run may.
    pub fn of(runs: &[Results], earlier: Option<&Table>) -> Result<Review> {
        let mut review =
            Review { columns: COLUMNS.map(String::from).into(), rows: Vec::new(), open: 0 };
        earlier.map(|table| review.keep(table)).transpose()?;
        let [key, verdict] = [Verdicts::KEY, Verdicts::VERDICT].map(position);
        let key_of = |row: &Vec<String>| row[key].trim().to_lowercase();
        let kept: HashSet<_> = review.rows.iter().map(key_of).collect();
        let mut fresh = IndexMap::new();
        for test in runs.iter().flat_map(|run| &run.tests) {
            let cases =
                test.cases.iter().filter(|it| it.awaits_review() || it.reviewed().is_some());
            fresh.extend(cases.map(|case| (case.review_key(), row(test, case))));
        }
        let entered = review.rows.iter().filter(|row| !row[verdict].trim().is_empty());
        let entered: HashSet<_> = entered.map(key_of).collect();
        let is_open = |(key, row): &(&String, &Vec<String>)| {
            row[verdict].is_empty() && !entered.contains(*key)
        };
        review.open = fresh.iter().filter(is_open).count();
        fresh.retain(|key, _| !kept.contains(key));
        review.rows.splice(..0, fresh.into_values());
        Ok(review)
    }

    fn keep(&mut self, table: &Table) -> Result<()> {
        Verdicts::columns(table)?;
        let ours = COLUMNS.map(|column| table.column(column).ok());
        let added = (0..table.columns.len()).filter(|column| !ours.contains(&Some(*column)));
        let added: Vec<_> = added.collect();
        self.columns.extend(added.iter().map(|&column| table.columns[column].clone()));
        let theirs = [Verdicts::VERDICT, NOTE].map(|column| ours[position(column)]);
        let theirs: Vec<_> = theirs.into_iter().flatten().chain(added.iter().copied()).collect();
        for row in &table.rows {
            if theirs.iter().any(|&column| !row.cells[column].trim().is_empty()) {
                let columns = ours.into_iter().chain(added.iter().copied().map(Some));
                let cell = |column: Option<usize>| column.map(|it| row.cells[it].clone());
                self.rows.push(columns.map(|column| cell(column).unwrap_or_default()).collect());
            }
        }
        Ok(())
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(out);
        sheet.row(&self.columns)?;
        for row in &self.rows {
            let cells = (0..self.columns.len()).map(|at| row.get(at).map_or("", String::as_str));
            sheet.row(cells)?;
        }
        sheet.finish()
    }
}

fn position(column: &str) -> usize {
    COLUMNS.iter().position(|own| *own == column).expect("it is one of the columns")
}

fn row(test: &TestResult, case: &CaseResult) -> Vec<String> {
    // In a group each variant is held against every other, so all are to be read.
    let variants = case.variants.iter().filter(|variant| {
        case.original.is_none()
            || !case.is_borderline()
            || variant.finding.as_ref().is_some_and(|finding| finding.borderline)
    });
    let variants = variants.map(|it| (flat(&it.variant.input), answers(it.prediction.as_deref())));
    let own = answers(case.prediction.as_deref());
    let only = case.text.iter().map(|text| (flat(text), own.clone()));
    let (texts, given): (Vec<_>, Vec<_>) = only.chain(variants).unzip();
    let finding = case.finding.as_deref().cloned().unwrap_or_default();
    let verdict = if case.verdict == Verdict::Passed { "pass" } else { "fail" };
    let cells: [String; COLUMNS.len()] = [
        test.name.clone(),
        case.original.as_ref().map(flat).unwrap_or_default(),
        case.original.as_ref().map(|_| own.clone()).unwrap_or_default(),
        numbered(texts),
        numbered(given),
        case.expect.rule.to_string(),
        finding.why,
        finding.score.map(number).unwrap_or_default(),
        case.judges_verdict().name().to_owned(),
        finding.reviewed.map_or("", |_| verdict).to_owned(),
        String::new(),
        case.review_key(),
    ];
    cells.iter().map(|cell| fitted(shown(cell))).collect()
}

/// Each different answer to one input.
fn answers(prediction: Option<&Prediction>) -> String {
    let Some(Prediction::Generation(all)) = prediction else { return String::new() };
    [&all.output].into_iter().chain(others(all, &all.output)).join("\n(or)\n")
}

fn numbered(texts: Vec<String>) -> String {
    if texts.len() == 1 {
        return texts.concat();
    }
    (1..).zip(texts).map(|(number, text)| format!("[{number}] {text}")).join("\n")
}

fn fitted(cell: String) -> String {
    if cell.len() <= LONGEST_CELL_BYTES {
        return cell;
    }
    let half = LONGEST_CELL_BYTES / 2;
    let (head, tail) = (cell.floor_char_boundary(half), cell.ceil_char_boundary(cell.len() - half));
    format!("{}\n[cut to fit a cell]\n{}", &cell[..head], &cell[tail..])
}
