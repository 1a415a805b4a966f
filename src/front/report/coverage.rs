//! Coverage of neurons, for each layer and each capability.

use super::page::{PLAIN, Page, STRONG, percent};
use crate::base::metrics::neurons::{NeuronCoverage, Shares};
use crate::base::text::{counted, grouped};
use crate::tools::explore::Growth;

const NAME_WIDTH: usize = 30;

/// The titles of [`Shares::each`].
const MEASURES: [&str; 3] = ["neuron", "section", "boundary"];

pub(super) fn draw(page: &mut Page, coverage: &NeuronCoverage) {
    let titles = |page: &mut Page, title: &str, count: &str| {
        page.titles(title, NAME_WIDTH, &columns(count, MEASURES.map(String::from)));
    };
    let cells = |count: usize, shares| columns(&grouped(count as u64), percents(shares));
    let all = &coverage.all;
    titles(page, "Coverage by layer", "neurons");
    for layer in &all.layers {
        page.row(2, &layer.name, NAME_WIDTH, PLAIN, &cells(layer.neurons, layer.shares));
    }
    page.row(2, "all", NAME_WIDTH, STRONG, &cells(all.neurons, all.shares));
    titles(page, "Coverage by capability", "inputs");
    for part in &coverage.capabilities {
        let cells = cells(part.reach.inputs, part.reach.shares);
        page.capability(2, &part.name, NAME_WIDTH, PLAIN, &cells);
    }
    page.row(2, "all", NAME_WIDTH, STRONG, &cells(all.inputs, all.shares));
    page.note(&legend(coverage));
}

fn columns(count: &str, [neuron, section, boundary]: [String; 3]) -> String {
    format!("{count:>10}{neuron:>10}{section:>10}{boundary:>10}")
}

pub(super) fn percents(shares: Shares) -> [String; 3] {
    shares.each().map(|share| percent(Some(share)))
}

/// What the three figures are.
pub(super) fn legend(coverage: &NeuronCoverage) -> String {
    format!(
        "Neuron: neurons that an input takes above {}. Section: parts of a neuron's range that an \
         input lies in, of {} each. Boundary: ends of a range that an input lies past. All three \
         grow with the number of inputs, whatever the tests expect of them.",
        coverage.criteria.threshold,
        counted(coverage.criteria.sections.into(), "section"),
    )
}

/// What a search added.
pub(super) fn growth(growth: &Growth) -> String {
    let (before, after) = (percents(growth.before), percents(growth.after));
    let change = |it: usize| format!("{} from {} to {}", MEASURES[it], before[it], after[it]);
    let (kept, tried) = (grouped(growth.kept as u64), counted(growth.tried, "chain"));
    format!("{kept} of {tried} raised coverage: {}.", [0, 1, 2].map(change).join(", "))
}
