//! What `train --augment` did to each test, on additions that the model was not trained on.

use super::comparison::signed;
use super::evaluations::Table;
use super::page::{Page, percent};
use crate::base::error::some_quoted;
use crate::base::metrics::mean;
use crate::base::text::counted;
use crate::pipeline::results::{Augmentation, Change, Measure, Results, Status};
use crate::pipeline::suite::Kind;

/// A test that failed less than this had nothing to fix.
const LEAST_FAULT: f64 = 0.05;
/// So many more cases mended than broken are seldom chance.
const MANY_CASES: usize = 10;

pub(super) fn draw(page: &mut Page, results: &Results) {
    let augmentation = results.training.as_ref().and_then(|it| it.augmentation.as_ref());
    let Some((Augmentation { suite, rows, kept_back, undivided, unused, trained_on }, comparison)) =
        augmentation.zip(results.comparison.as_ref())
    else {
        return;
    };
    page.heading(&format!("Augmented with {} from {suite}", counted(*rows, "row")));
    page.prose(0, &format!("These are the test rows, with the {:.0}% of the templates and fillers that training never saw.", 100.0 * kept_back));
    let mut table = Table::new("Failure rate", ["before", "after", "the fix"]);
    let tests = || comparison.tests.iter().filter(|it| it.paired > 0);
    for change in tests() {
        let mark = if undivided.contains(&change.name) { " *" } else { "" };
        let verdict = verdict(change, unused.contains(&change.name)).to_owned();
        table.row(
            &format!("{}{mark}", change.name),
            [percent(change.before), percent(change.after), verdict],
        );
    }
    table.draw(page);
    if tests().any(|it| undivided.contains(&it.name)) {
        page.note("* It has no templates or fillers to keep back, so only its rows are new.");
    }
    if !trained_on.is_empty() {
        let names = some_quoted(trained_on.iter());
        page.note(&format!("Not run, as every case was trained on: {names}."));
    }
    let mut table = Table::new("", ["before", "after", "points"]);
    let mut row = |name: &str, rates: [Option<f64>; 2]| {
        if let [Some(before), Some(after)] = rates {
            table.row(name, [percent(Some(before)), percent(Some(after)), signed(after - before)]);
        }
    };
    let means = |is_counted: &dyn Fn(&Change) -> bool| {
        let rates = |rate: fn(&Change) -> Option<f64>| {
            mean(tests().filter(|it| is_counted(it)).filter_map(rate))
        };
        [rates(|it| it.before), rates(|it| it.after)]
    };
    for (name, kind) in Kind::NAMES {
        let is_of_kind =
            |own: &Change| results.tests.iter().any(|it| it.name == own.name && it.kind == kind);
        row(&format!("mean {} rate", name.to_uppercase()), means(&is_of_kind));
        if kind == Kind::Inv && tests().any(|it| is_of_kind(it) && undivided.contains(&it.name)) {
            row(
                "mean INV rate, without *",
                means(&|it| {
                    is_of_kind(it) && !undivided.iter().chain(unused).any(|own| *own == it.name)
                }),
            );
        }
    }
    for change in comparison
        .evaluations
        .iter()
        .filter(|it| it.name == "test" && matches!(it.measure, Measure::TopK(_)))
    {
        row(&format!("{} accuracy", change.measure), [change.before, change.after]);
    }
    page.blank();
    table.draw(page);
}

fn verdict(change: &Change, is_unused: bool) -> &'static str {
    let [before, after] = [change.before, change.after].map(Option::unwrap_or_default);
    match change.status {
        Status::Regressed => "made it worse",
        _ if is_unused => "gave no rows",
        Status::Improved if 2.0 * after <= before => "carried over",
        Status::Improved => "helped a little",
        _ if after >= LEAST_FAULT && after > 1.5 * before => "rose, within noise",
        _ if before < LEAST_FAULT => "",
        // The cases bear it out, but they come from few templates.
        _ if 2.0 * after <= before && change.newly_passing >= change.newly_failing + MANY_CASES => {
            "likely carried over"
        }
        _ if 2.0 * after <= before => "is within noise",
        _ => "did not carry over",
    }
}
