//! Several models on one suite: a column for each, then the cases on which they disagree.

use super::page::{BAD, EXAMPLES_HINT, PLAIN, Page, STRONG, WARNING, WIDTH, nesting, percent};
use super::weaknesses::MOST_FINDINGS;
use super::{comparison, coverage, derived, evaluations, examples, gates, short};
use crate::base::sorting::Rank;
use crate::base::text::counted;
use crate::pipeline::compare::{Disagreement, SideBySide};
use crate::pipeline::results::Results;

const COLUMN: usize = 8;
/// More columns than this leave no room for names, so further models get another table.
const MOST_COLUMNS: usize = 6;
/// With no more disputed tests than this, each shows three cases; with more, one.
const FEW_TESTS: usize = 8;

/// A run, with the short name of its column.
type Column<'a> = (String, &'a Results);

/// The report of a run with several models. `examples` is how many disputed cases each test shows.
/// Unless `is_full`, a long suite has only its capabilities, and the tests with most disputes.
pub(crate) fn terminal(models: &SideBySide, examples: Option<usize>, is_full: bool) -> String {
    let is_full = is_full || models.runs[0].tests.len() <= short::FEW_TESTS;
    let columns: Vec<Column> = (1..).map(|number| format!("#{number}")).zip(&models.runs).collect();
    let mut page = if is_full { Page::default() } else { Page::short() };
    page.paragraph(0, STRONG, &models.runs[0].suite.name);
    partial(models).iter().for_each(|words| page.paragraph(0, WARNING, words));
    for (name, run) in &columns {
        let derived = if run.model.neutral.is_some() { " (neutral is derived)" } else { "" };
        page.prose(0, &format!("{name}  {}{derived}", run.model.name()));
    }
    for columns in columns.chunks(MOST_COLUMNS) {
        failure_rates(&mut page, columns, is_full);
    }
    evaluations::models::draw(&mut page, models);
    let mut disputed = Vec::from_iter(&models.disagreements);
    if !is_full {
        let tests =
            models.runs.iter().flat_map(|run| run.tests.iter().map(move |test| (run, test)));
        let derived: Vec<_> = tests.filter(|(run, test)| derived::is_derived(run, test)).collect();
        disputed.retain(|own| !derived.iter().any(|(_, test)| test.name == own.name));
        disputed.rank_by_key(|disagreement| std::cmp::Reverse(disagreement.cases.len()));
        disputed.truncate(MOST_FINDINGS);
    }
    disagreements(&mut page, &disputed, &columns, examples.or((!is_full).then_some(1)));

    page.blank();
    let cases = models.disagreements.iter().map(|disagreement| disagreement.cases.len()).sum();
    let seed = models.runs[0].seed;
    page.prose(0, &format!("The models disagree on {}; seed {seed}.", counted(cases, "case")));
    if !is_full {
        page.note("`--full` shows every test, and `--html report.html` writes every case.");
    }
    for (name, run) in &columns {
        let errored: usize = run.errors().values().sum();
        if errored > 0
            || !run.gates.is_empty()
            || run.coverage.is_some()
            || run.comparison.is_some()
        {
            page.heading(&format!("{name}  {}", run.model.spec));
        }
        if errored > 0 {
            page.paragraph(0, BAD, &format!("{} errored.", counted(errored, "case")));
        }
        match &run.comparison {
            Some(changes) => comparison::ending(&mut page, changes, &run.gates),
            None => gates::draw(&mut page, &run.gates),
        }
        run.coverage.iter().for_each(|measured| coverage::draw(&mut page, measured));
    }
    partial(models).iter().for_each(|words| page.paragraph(0, WARNING, words));
    page.finish()
}

/// What every format says of several models whose runs were interrupted.
pub(super) fn partial(models: &SideBySide) -> Option<String> {
    let (last, number) = (models.runs.last().filter(|_| models.partial)?, models.runs.len());
    Some(match last.interruption() {
        Some(interruption) => format!(
            "Partial results: model #{number} was {interruption}, so its rates are of fewer cases. No later model was run."
        ),
        None => format!("Partial results: the run was interrupted after model #{number}."),
    })
}

fn name_width(columns: &[Column]) -> usize {
    (WIDTH - COLUMN * columns.len()).min(48)
}

fn titles(page: &mut Page, title: &str, columns: &[Column]) {
    let names: String = columns.iter().map(|(name, _)| format!("{name:>COLUMN$}")).collect();
    page.blank();
    page.row(0, title, name_width(columns), STRONG, &format!("{STRONG}{names}{STRONG:#}"));
}

fn cells(columns: &[Column], share: impl Fn(&Results) -> Option<f64>) -> String {
    columns.iter().map(|(_, run)| format!("{:>COLUMN$}", percent(share(run)))).collect()
}

fn failure_rates(page: &mut Page, columns: &[Column], has_tests: bool) {
    let (first, width) = (columns[0].1, name_width(columns));
    if first.tests.is_empty() {
        return;
    }
    titles(page, "Failure rate", columns);
    for (position, capability) in first.capabilities.iter().enumerate() {
        let rates = cells(columns, |run| run.capabilities[position].failure_rate);
        page.capability(0, &capability.name, width, STRONG, &format!("{STRONG}{rates}{STRONG:#}"));
        for (position, test) in first.tests.iter().enumerate() {
            if has_tests && test.capability == capability.name {
                let rates = cells(columns, |run| run.tests[position].failure_rate);
                page.row(2 + nesting(&capability.name), &test.name, width, PLAIN, &rates);
            }
        }
    }
}

fn disagreements(page: &mut Page, all: &[&Disagreement], columns: &[Column], each: Option<usize>) {
    let each = each.unwrap_or(if all.len() <= FEW_TESTS { 3 } else { 1 });
    if each == 0 || all.is_empty() {
        return;
    }
    page.section("Where they disagree", EXAMPLES_HINT);
    for Disagreement { name, capability, measure, cases } in all {
        let (capability, count) =
            (capability.as_deref().unwrap_or("Evaluation"), counted(cases.len(), "case"));
        page.heading(&format!("{capability}: {} ({count})", measure.title(name)));
        for answers in cases.iter().step_by((cases.len() / each).max(1)).take(each) {
            let names = columns.iter().map(|(name, _)| name.as_str());
            examples::among(page, &names.zip(answers).collect::<Vec<_>>());
        }
    }
}
