//! The report of a run in about one screen. It ends on what is worst, why, and what to do next.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::difference::shortened;
use super::page::{BAD, DIM, PLAIN, Page, STRONG, WIDTH, number, percent};
use super::weaknesses::{self, Weakness};
use super::why::cut;
use super::{augmentation, comparison, coverage, evaluations, examples, groups, rates};
use crate::base::text::{counted, visible};
use crate::pipeline::results::{Results, TestResult};

/// With no more tests than this, there is room for a row for each.
pub(super) const FEW_TESTS: usize = 12;
/// Those of a cause, which then fills two lines at most.
const CAUSE_COLUMNS: [usize; 2] = [95, 40];

/// How the reader can ask for more.
pub(crate) struct Next {
    /// A command that draws these results again, as a shell reads it, unless it cannot be shown.
    pub command: Option<String>,
    /// Whether `--only` may be added to it.
    pub can_narrow: bool,
    /// The web page, if it has been written.
    pub page: Option<String>,
}

/// Results that have no test are an evaluation's or a training's, and are shown whole.
pub(crate) fn short(results: &Results, next: &Next) -> String {
    if results.tests.is_empty() {
        return super::terminal(results, None);
    }
    let (mut page, is_small) = (Page::short(), results.tests.len() <= FEW_TESTS);
    super::heading(&mut page, results);
    results.evaluations.iter().for_each(|own| evaluations::in_a_line(&mut page, own));
    if let Some(training) = &results.training {
        super::training::draw(&mut page, training);
        augmentation::draw(&mut page, results);
        super::ending(&mut page, results);
        return page.finish();
    }
    results.coverage.iter().for_each(|measured| coverage::draw(&mut page, measured));
    rates::matrix(&mut page, results);
    if is_small {
        rates::table(&mut page, results);
        examples::noise(&mut page, results, None);
    } else {
        unjudged(&mut page, results);
    }
    groups::in_short(&mut page, results);
    match &results.comparison {
        Some(changes) if is_small => comparison::draw(&mut page, changes, None),
        Some(changes) => comparison::in_short(&mut page, changes),
        None => {}
    }
    // What has just broken matters more than what was weak already.
    let regressed = results.comparison.iter().flat_map(comparison::regressions);
    let regressed = regressed.map(|change| &*change.name).next();
    let worst = if regressed.is_some() { Vec::new() } else { weaknesses::worst(results) };
    if !worst.is_empty() {
        page.heading("Worst findings");
    }
    (1..).zip(&worst).for_each(|(place, weakness)| finding(&mut page, place, weakness));
    super::ending(&mut page, results);
    // After an interruption, the next step is to resume.
    if !results.partial {
        next.draw(&mut page, regressed.or(worst.first().map(|weakness| &*weakness.test.name)));
    }
    page.finish()
}

/// What the means would hide: the cases that are not judged, and the tests that say nothing.
fn unjudged(page: &mut Page, results: &Results) {
    if let count @ 1.. = results.tests.iter().map(|test| test.filtered).sum() {
        page.note(&format!("Not judged: {}; `--full` says why.", counted(count, "filtered case")));
    }
    let unrated = results.tests.iter().filter(|test| test.failure_rate.is_none());
    let names: Vec<_> = unrated.map(|test| &test.name).collect();
    if !names.is_empty() {
        let (count, names) = (counted(names.len(), "test"), names.iter().join(", "));
        page.prose(0, &cut(&format!("No rate for {count}: {names}"), 2 * WIDTH - 20));
    }
}

fn finding(page: &mut Page, place: usize, Weakness { test, others, cause, example }: &Weakness) {
    let known = if test.gate.known.is_some() { ", as is known" } else { "" };
    let known = if test.proposed.is_some() { ", if it is right" } else { known };
    let rate = format!("{} of {} fail{known}", percent(test.failure_rate), number(test.judged()));
    let title = visible(&format!("{}: {}", test.capability, test.name)).into_owned();
    let title = cut(&title, WIDTH - 7 - rate.len());
    page.line(&format!("{STRONG}{place}. {title}{STRONG:#}  {BAD}{rate}{BAD:#}"));
    page.paragraph(3, PLAIN, &shortened(&visible(cause), CAUSE_COLUMNS[0], CAUSE_COLUMNS[1]));
    examples::briefly(page, example);
    if !others.is_empty() {
        page.paragraph(3, DIM, &alike(others));
    }
}

/// As many of `tests` as fit one line, and the number of the rest.
fn alike(tests: &[&TestResult]) -> String {
    let with = |count: usize| {
        let named =
            tests[..count].iter().map(|it| format!("{} {}", it.name, percent(it.failure_rate)));
        let rest = (count < tests.len()).then(|| counted(tests.len() - count, "more test"));
        visible(&format!("alike: {}", named.chain(rest).join(", "))).into_owned()
    };
    let mut lines = (1..=tests.len().min(4)).rev().map(with);
    lines.find(|line| line.width() <= WIDTH - 3).unwrap_or_else(|| with(0))
}

impl Next {
    /// `worst` is the name of the test to read first.
    fn draw(&self, page: &mut Page, worst: Option<&str>) {
        let name = worst.filter(|name| self.can_narrow && visible(name) == *name);
        let name =
            name.filter(|name| !name.starts_with('-')).and_then(|it| shlex::try_quote(it).ok());
        let (what, flags) = match name {
            Some(name) => {
                ("read the worst test's failures", format!("--only {name} --examples 10"))
            }
            None => ("see every test", "--full".to_owned()),
        };
        let Some(command) = &self.command else {
            return page.prose(0, &format!("Next: to {what}, add `{flags}` to the command."));
        };
        let all = if flags == "--full" { "" } else { " (`--full` shows every test)" };
        page.prose(0, &format!("Next, {what}{all}:"));
        // A command that is cut into lines could not be pasted.
        page.line(&format!("  {STRONG}{command} {flags}{STRONG:#}"));
        match &self.page {
            Some(path) => page.note(&format!("Every case is in `{path}`.")),
            None => page.note("`--html report.html` writes a page with every case."),
        }
    }
}
