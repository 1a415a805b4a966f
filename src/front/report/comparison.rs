//! How a run differs from its baseline: the rates that moved, the cases, and the verdict.

use anstyle::Style;
use itertools::Itertools;

use super::page::{BAD, DIM, EXAMPLES_HINT, GOOD, PLAIN, Page, STRONG, WARNING, nesting, percent};
use super::page::{WIDTH, number};
use super::{examples, gates};
use crate::base::metrics;
use crate::base::sorting::Ranked;
use crate::base::text::counted;
use crate::pipeline::results::{
    Change, Comparison, GateResult, Inconclusive, Measure, Noise, Pool, Results, Shift, Status,
    Unpaired,
};
use crate::pipeline::suite::capability;

const NAME_WIDTH: usize = 32;
/// With no more regressions than this, each shows three cases; with more, one.
const FEW_REGRESSIONS: usize = 5;

/// The report of `compare`, which leaves out what the run showed itself.
pub(crate) fn alone(results: &Results, examples: Option<usize>) -> String {
    let comparison = results.comparison.as_ref().expect("there is a baseline");
    let mut page = Page::default();
    page.paragraph(0, STRONG, &results.suite.name);
    page.prose(0, &format!("model  {}", results.model.name()));
    draw(&mut page, comparison, examples);
    page.blank();
    let mut gates = results.gates.clone();
    if !comparison.missed_in_both.is_empty() {
        page.paragraph(0, WARNING, "Gates that the baseline missed too:");
        comparison.missed_in_both.iter().for_each(|title| page.item(title));
        gates.retain(|gate| !gate.met && !comparison.missed_in_both.contains(&gate.title()));
    }
    ending(&mut page, comparison, &gates);
    page.finish()
}

pub(super) fn draw(page: &mut Page, comparison: &Comparison, examples: Option<usize>) {
    heading(page, comparison);
    table(page, comparison);
    uncompared(page, comparison, examples);
    changed_cases(page, comparison, Shift::Failing, examples);
    changed_cases(page, comparison, Shift::Passing, examples);
}

/// With only the regressions, and a case of each.
pub(super) fn in_short(page: &mut Page, comparison: &Comparison) {
    heading(page, comparison);
    let remarked: Vec<_> = comparison.changes().filter(|it| remark(it).is_some()).collect();
    if !remarked.is_empty() {
        let count = tally(remarked, "");
        page.prose(0, &format!("Not compared in full: {count}, which `--full` lists."));
    }
    for change in regressions(comparison).into_iter().take(FEW_REGRESSIONS) {
        if let Some(case) = change.cases_that_are(Shift::Failing).next() {
            page.paragraph(0, STRONG, &format!("Newly failing in {}", full_title(change)));
            examples::among(page, &[("before", &case.before), ("now", &case.after)]);
        }
    }
}

fn heading(page: &mut Page, comparison: &Comparison) {
    page.heading(&format!("Compared with {}", comparison.baseline.model.name()));
    others(comparison).iter().for_each(|others| page.prose(0, others));
    comparison.notes.iter().for_each(|note| page.paragraph(0, WARNING, note));
}

/// From the largest.
pub(super) fn regressions(comparison: &Comparison) -> Vec<&Change> {
    let size = |change: &Change| change.change.unwrap_or_default().abs();
    let regressed = comparison.changes().filter(|change| change.is_regression());
    regressed.ranked_by(|a, b| size(b).total_cmp(&size(a))).collect()
}

/// What follows the first baseline's name, if there are more.
pub(super) fn others(comparison: &Comparison) -> Option<String> {
    let others = counted(comparison.other_baselines.len(), "more baseline");
    (!comparison.other_baselines.is_empty()).then(|| {
        format!("The counts are against that run; a regression must also stand out from {others}.")
    })
}

fn moved(change: &Change) -> bool {
    change.newly_failing + change.newly_passing > 0
}

fn table(page: &mut Page, comparison: &Comparison) {
    let tests = comparison.tests.iter();
    let mut groups = capability::grouped(tests, |test| test.capability.as_deref().unwrap_or(""));
    groups.retain(|_, tests| tests.iter().any(|test| moved(test)));
    let evaluations: Vec<_> = comparison.evaluations.iter().filter(|it| moved(it)).collect();
    if !groups.is_empty() || !evaluations.is_empty() {
        page.blank();
        let titles = cells(["", "", "newly", "newly", "change", "95%"]);
        page.row(0, "", NAME_WIDTH, DIM, &format!("{DIM}{titles}{DIM:#}"));
        let titles = cells(["before", "after", "fail", "pass", "points", "interval"]);
        let name = if groups.is_empty() { "" } else { "Failure rate" };
        page.row(0, name, NAME_WIDTH, DIM, &format!("{DIM}{titles}{DIM:#}"));
    }
    for (position, (name, tests)) in groups.iter().enumerate() {
        if position > 0 && capability::depth(name) == 0 {
            page.blank();
        }
        let is_own = |test: &Change| test.capability.as_deref() == Some(name);
        // One that has others under it shows the mean of all its tests, whether they moved or not.
        let means = [|test: &Change| test.before, |test: &Change| test.after]
            .map(|rate| percent(metrics::mean(tests.iter().filter_map(|test| rate(test)))));
        let means = cells([&means[0], &means[1], "", "", "", ""]);
        let means = if tests.iter().all(|test| is_own(test)) { "" } else { &means };
        page.capability(0, name, NAME_WIDTH, STRONG, means);
        let own = tests.iter().filter(|test| is_own(test) && moved(test));
        own.for_each(|test| row(page, 2 + nesting(name), test));
    }
    if !evaluations.is_empty() {
        if !groups.is_empty() {
            page.blank();
        }
        page.paragraph(0, STRONG, "Accuracy");
        evaluations.iter().for_each(|change| row(page, 2, change));
    }
    let same = comparison.tests.iter().filter(|test| test.paired > 0 && !moved(test));
    if let count @ 1.. = same.count() {
        let is_all = groups.is_empty() && evaluations.is_empty();
        let tests = counted(count, if is_all { "test" } else { "other test" });
        page.blank();
        page.prose(0, &format!("In {tests}, no case is newly failing or newly passing."));
    }
}

/// How many tests and evaluations `changes` are of, each with `adjective`.
fn tally<'a>(changes: impl IntoIterator<Item = &'a Change>, adjective: &str) -> String {
    let (tests, mut evaluations): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| change.measure == Measure::FailureRate);
    evaluations.dedup_by_key(|change| &change.name);
    let parts = [(tests.len(), "test"), (evaluations.len(), "evaluation")].into_iter();
    let parts = parts.filter(|(count, _)| *count > 0);
    parts.map(|(count, noun)| counted(count, &format!("{adjective}{noun}"))).join(" and ")
}

fn cells([before, after, failing, passing, change, interval]: [&str; 6]) -> String {
    format!("{before:>6} {after:>6} {failing:>5} {passing:>5} {change:>6} {interval:>15}")
}

fn row(page: &mut Page, indent: usize, change: &Change) {
    let (style, word) = match change.status {
        Status::Regressed if change.known.is_some() => (WARNING, "worse, but `known`"),
        Status::Regressed => (BAD, "regression"),
        Status::Improved => (GOOD, "improvement"),
        Status::Steady | Status::NotCompared => (PLAIN, ""),
    };
    // A count of ten thousand is wider than its column with its comma.
    let count = |count: usize| if count < 10_000 { number(count) } else { count.to_string() };
    let cells = cells([
        &percent(change.before),
        &percent(change.after),
        &count(change.newly_failing),
        &count(change.newly_passing),
        &change.change.map(signed).unwrap_or_default(),
        &interval(change),
    ]);
    // Counts of six digits push the row past the page, so the name gives way.
    let width = WIDTH.saturating_sub(cells.chars().count()).clamp(indent, NAME_WIDTH);
    page.row(indent, &change.title(), width, style, &format!("{style}{cells}{style:#}"));
    if !word.is_empty() {
        let evidence = evidence(change).map_or(String::new(), |why| format!(" ({why})"));
        page.paragraph(indent + 2, style, &format!("{word}{evidence}"));
    } else if let Some(why) = why_noise(change) {
        page.paragraph(indent + 2, DIM, &format!("within noise: {why}"));
    }
}

/// Why a change that looks clear is neither a regression nor an improvement.
pub(super) fn why_noise(change: &Change) -> Option<String> {
    let spread = change.spread.map(|ends| ends.map(|end| percent(Some(end))).join(" to "));
    let looks_clear = change.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
    Some(match (change.noise, spread) {
        (Some(Noise::Retraining), Some(spread)) => format!("the baselines have {spread}"),
        (Some(_), _) => "too few templates, fillers or rows carry it".to_owned(),
        (None, _) if looks_clear && change.status == Status::Steady => {
            let is_worse = change.newly_failing > change.newly_passing;
            let p = change.p_adjusted.filter(|_| is_worse).map(|p| format!(" ({})", p_value(p)));
            format!(
                "the interval is for this rate alone; among all that are compared, chance could move one this far{}",
                p.unwrap_or_default()
            )
        }
        (None, _) => return None,
    })
}

/// A change of a share, in points.
pub(super) fn signed(change: f64) -> String {
    let sign = if change < 0.0 { "−" } else { "+" };
    if change == 0.0 { "0.0".to_owned() } else { format!("{sign}{:.1}", 100.0 * change.abs()) }
}

/// The interval of a change, in points.
pub(super) fn interval(change: &Change) -> String {
    change.interval.map_or(String::new(), |[low, high]| format!("{}…{}", signed(low), signed(high)))
}

/// Why a regression is one.
pub(super) fn evidence(change: &Change) -> Option<String> {
    let p = change.p_adjusted.filter(|_| change.status == Status::Regressed)?;
    Some(if change.strict { "`strict`".to_owned() } else { p_value(p) })
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") }
}

/// What keeps cases of a test out of the comparison, if anything does.
pub(super) fn remark(change: &Change) -> Option<String> {
    let mut parts = Vec::new();
    let [gone, paired] = [change.removed, change.paired].map(number);
    let turnover = format!("{} new, {gone} gone, {paired} paired", counted(change.added, "case"));
    match change.unpaired {
        Some(Unpaired::Added) => parts.push("added".to_owned()),
        Some(Unpaired::Removed) => parts.push("removed".to_owned()),
        _ if change.edited => parts.push(format!("edited ({turnover})")),
        Some(Unpaired::Resampled) => parts.push(format!("another sample ({turnover})")),
        _ => {}
    }
    for (cases, what) in [
        (change.newly_filtered, "filtered"),
        (change.newly_errored, "errored"),
        (change.newly_judged, "judged"),
    ] {
        if cases > 0 {
            parts.push(format!("{} newly {what}", counted(cases, "case")));
        }
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Names the tests that are not paired in full, and a case of each that is no longer judged.
fn uncompared(page: &mut Page, comparison: &Comparison, examples: Option<usize>) {
    let remarked = comparison.changes().filter_map(|change| Some((change, remark(change)?)));
    for (position, (change, remark)) in remarked.enumerate() {
        if position == 0 {
            page.heading("Not compared in full");
        }
        page.item(&format!("{}: {remark}", change.title()));
        for shift in [Shift::Filtered, Shift::Errored] {
            let cases = change.cases_that_are(shift).take(examples.unwrap_or(1));
            cases.for_each(|case| examples::unjudged(page, &case.after));
        }
    }
}

/// Some newly failing or newly passing cases, with both answers.
fn changed_cases(page: &mut Page, comparison: &Comparison, shift: Shift, examples: Option<usize>) {
    let (title, status) = match shift {
        Shift::Passing => ("Newly passing", Status::Improved),
        _ => ("Newly failing", Status::Regressed),
    };
    // Unless they are asked for, changes within noise are shown only where nothing is worse.
    let clear = comparison.changes().filter(|change| change.status == status).count();
    let with_noise = examples.is_some() || (shift == Shift::Failing && clear == 0);
    let shown = comparison.changes().filter(|change| {
        (with_noise || change.status == status) && change.cases_that_are(shift).next().is_some()
    });
    let is_few = shift == Shift::Failing && (1..=FEW_REGRESSIONS).contains(&clear);
    let each = examples.unwrap_or(if is_few { 3 } else { 1 });
    for (position, change) in shown.filter(|_| each > 0).enumerate() {
        if position == 0 {
            page.section(title, EXAMPLES_HINT);
        }
        page.heading(&full_title(change));
        let step = (change.cases_that_are(shift).count() / each).max(1);
        for case in change.cases_that_are(shift).step_by(step).take(each) {
            examples::among(page, &[("before", &case.before), ("now", &case.after)]);
        }
    }
}

fn full_title(change: &Change) -> String {
    format!("{}: {}", change.capability.as_deref().unwrap_or("Evaluation"), change.title())
}

/// The gates and the verdict, in such an order that a failed build never ends on good news.
pub(super) fn ending(page: &mut Page, comparison: &Comparison, gates: &[GateResult]) {
    if gates.iter().any(GateResult::fails) && !comparison.fails() {
        conclude(page, comparison);
        gates::draw(page, gates);
    } else {
        gates::draw(page, gates);
        conclude(page, comparison);
    }
}

/// What of the comparison fails the build, or that nothing does.
fn conclude(page: &mut Page, comparison: &Comparison) {
    let (style, headline) = headline(comparison);
    page.paragraph(0, style, &headline);
    page.list(&regressions(comparison), |page, change| {
        page.item(&full_title(change));
        page.prose(4, &regression(change));
    });
    for pool in comparison.pooled_regressions() {
        page.item(&pool.title());
        page.prose(4, &pooled_regression(pool));
    }
    unpaired(page, comparison);
    if let Some(why) = comparison.inconclusive {
        page.paragraph(0, BAD, &why_inconclusive(why));
    }
}

fn unpaired(page: &mut Page, comparison: &Comparison) {
    let unchecked: Vec<_> = comparison.changes().filter(|change| change.is_unchecked()).collect();
    if unchecked.is_empty() {
        return;
    }
    let gated = if unchecked.iter().all(|change| change.gated) { "gated " } else { "" };
    let what = format!("{} could not be paired", tally(unchecked.iter().copied(), gated));
    if comparison.allow_unpaired {
        return page.paragraph(0, WARNING, &format!("{what}, which `--allow-unpaired` allows."));
    }
    page.paragraph(0, BAD, &format!("{what} (`--allow-unpaired` accepts that):"));
    page.list(&unchecked, |page, change| {
        page.item(&format!("{}: {}", change.title(), change.unpaired.map_or("", why_unpaired)));
    });
}

pub(super) fn headline(comparison: &Comparison) -> (Style, String) {
    let tested = comparison.changes().filter(|change| change.paired > 0);
    let improved = tested.clone().filter(|change| change.status == Status::Improved).count();
    let compared = tally(tested.clone(), "");
    let improved = if improved > 0 { format!("; {improved} improved") } else { String::new() };
    match comparison.regressions() {
        0 if tested.count() == 0 => (BAD, "Nothing was compared.".to_owned()),
        0 if comparison.inconclusive.is_some() => {
            (BAD, format!("The comparison of {compared} is inconclusive."))
        }
        0 => (GOOD, format!("No regression in {compared}{improved}.")),
        count => (BAD, format!("{} in {compared}{improved}:", counted(count, "regression"))),
    }
}

/// The cause and the cure, in whole sentences.
pub(super) fn why_inconclusive(why: Inconclusive) -> String {
    let (cause, cure) = match why {
        Inconclusive::NothingPaired => (
            "No case is judged both in this run and in the baseline",
            "Save a baseline of this suite and seed with a model that answers, or pass `--baseline-model`",
        ),
        Inconclusive::MostUnpaired => (
            "Over half of the baseline's tests could not be paired",
            "Save a new baseline, or pass `--allow-unpaired` to compare the rest",
        ),
        Inconclusive::TooFewCases => (
            "There would be no regression even if every paired case failed, because the baseline passes too few of them, or several baselines differ too much",
            "Run more cases, or set `strict: true`; for shards, give `--baseline` to `merge`",
        ),
    };
    format!("{cause}. {cure}.")
}

/// How a pool regressed, in words that follow its title.
pub(super) fn pooled_regression(pool: &Pool) -> String {
    let [before, after] = [pool.before, pool.after].map(percent);
    let (tests, p) = (counted(pool.tests.len(), "test"), pool.p_adjusted.map(p_value));
    format!("{before} → {after}, the mean failure rate of {tests} ({})", p.unwrap_or_default())
}

/// How a test regressed, in words that follow its title.
pub(super) fn regression(change: &Change) -> String {
    let verb = if change.measure == Measure::FailureRate { "fail" } else { "right" };
    let [before, after] = [change.before, change.after].map(percent);
    let [failing, paired] = [change.newly_failing, change.paired].map(number);
    let why = evidence(change).unwrap_or_default();
    format!("{before} → {after} {verb}, {failing} of {paired} newly failing ({why})")
}

pub(super) fn why_unpaired(unpaired: Unpaired) -> &'static str {
    match unpaired {
        Unpaired::Added => "the baseline lacks it",
        Unpaired::Removed => "this run lacks it",
        Unpaired::Edited => "most of its cases were edited",
        Unpaired::Resampled => "the two runs drew other cases",
        Unpaired::NoLongerJudged => "most of its cases are now filtered or errored",
        Unpaired::NotJudgedBefore => "the baseline judged none of its cases",
    }
}
