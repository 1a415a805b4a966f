//! Failure rates by group: the slices of a test, and the groups that tests share.

use super::evaluations::{Table, the_rest};
use super::page::{Page, interval, number, percent};
use crate::base::text::counted;
use crate::pipeline::results::{Breakdown, Results};

/// How many groups of one slice are shown, in short and in full.
const FEW: usize = 5;
const MANY: usize = 60;

/// Each breakdown with its title: those over several tests, then those of each test.
pub(super) fn titled(results: &Results) -> impl Iterator<Item = (String, &Breakdown)> {
    let shared = results
        .groups
        .iter()
        .map(|own| (format!("{}, over {}", own.name, counted(own.tests, "test")), own));
    let of_tests = results.tests.iter().flat_map(|test| {
        test.slices.iter().map(move |own| (format!("{}, in {}", own.name, test.name), own))
    });
    shared.chain(of_tests)
}

pub(super) fn draw(page: &mut Page, results: &Results) {
    tables(page, titled(results), MANY);
}

/// Only the worst groups of the first slices that the suite asks for.
pub(super) fn in_short(page: &mut Page, results: &Results) {
    let mut slices = results.tests.iter().flat_map(|test| &test.slices).map(|own| &own.name);
    let is_asked = |(_, own): &(String, &Breakdown)| slices.clone().any(|name| *name == own.name);
    tables(page, titled(results).filter(is_asked).take(2), FEW);
    if slices.nth(2).is_some() {
        page.note("`--full` shows the slices of every test.");
    }
}

fn tables<'a>(page: &mut Page, all: impl Iterator<Item = (String, &'a Breakdown)>, most: usize) {
    for (title, Breakdown { groups, .. }) in all {
        page.heading(&format!("By {title}"));
        let mut table = Table::new("", ["failed", "judged", "rate", "95% interval"]);
        for own in groups.iter().take(most) {
            table.row(
                &own.value,
                [
                    number(own.failed),
                    number(own.judged),
                    percent(own.failure_rate),
                    interval(own.interval),
                ],
            );
        }
        table.draw(page);
        the_rest(page, groups.len(), most, "group");
    }
}
