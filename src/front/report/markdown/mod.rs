//! [`Results`] → GitHub's Markdown, short enough for a comment on a pull request.

mod escape;
mod sections;

use self::escape::{code, text};
use crate::base::text::{counted, grouped};
use crate::pipeline::results::Results;

/// A comment holds 65,536 characters. Bytes are never fewer, and a bot adds a line of its own.
const MOST_BYTES: usize = 65_000;
/// Kept free for the last line, which says what was left out.
const LAST_LINE_BYTES: usize = 600;

/// A list or a table, whose last items give way if room is short.
struct Section {
    head: String,
    items: Vec<String>,
    tail: &'static str,
    /// What one item is.
    noun: &'static str,
}

impl Section {
    /// The bytes that the item at `position` adds.
    fn cost(&self, position: usize) -> Option<usize> {
        let frame = if position == 0 { self.head.len() + self.tail.len() + 1 } else { 0 };
        Some(frame + self.items.get(position)?.len())
    }
}

pub(crate) fn markdown(results: &Results, examples: Option<usize>) -> String {
    let mut page = heading(results);
    let sections = sections::all(results, examples);
    let kept = fitting(&sections, MOST_BYTES - LAST_LINE_BYTES - page.len());
    let mut left_out = Vec::new();
    for (section, kept) in sections.iter().zip(kept) {
        if kept > 0 {
            page +=
                &format!("\n{}{}{}", section.head, section.items[..kept].concat(), section.tail);
        }
        if kept < section.items.len() {
            let all = counted(section.items.len(), section.noun);
            left_out.push(format!("{} of {all}", grouped((section.items.len() - kept) as u64)));
        }
    }
    if !left_out.is_empty() {
        let list = left_out.join(", ");
        page += &format!("\n**Left out to fit a comment:** {list}. `--json` holds everything.\n");
    }
    page
}

/// How many items of each section fit in `room`. Each section first gets an even share, so that
/// a long one does not push out those after it; the rest goes to the earliest.
fn fitting(sections: &[Section], mut room: usize) -> Vec<usize> {
    let mut kept = vec![0; sections.len()];
    for share in [room / sections.len().max(1), room] {
        for (section, kept) in sections.iter().zip(&mut kept) {
            let mut allowed = share.min(room);
            while let Some(cost) = section.cost(*kept).filter(|cost| *cost <= allowed) {
                (allowed, room, *kept) = (allowed - cost, room - cost, *kept + 1);
            }
        }
    }
    kept
}

fn heading(results: &Results) -> String {
    let mut facts = vec![format!("Model {}, seed {}.", code(&results.model.name()), results.seed)];
    facts.extend(super::partial(results));
    if !results.tests.is_empty() {
        facts.push(format!("{}.", super::derived::totals(results)));
    }
    facts.extend(results.usage.iter().map(super::usage::line));
    if let Some(comparison) = &results.comparison {
        facts.push(format!("Compared with {}.", code(&comparison.baseline.model.name())));
        facts.extend(super::comparison::others(comparison));
        facts.extend(comparison.inconclusive.map(super::comparison::why_inconclusive));
    }
    if results.model.neutral.is_some() {
        facts.push("The model has two classes, and its neutral class is derived.".to_owned());
    }
    if let Some(shard) = results.options.shard {
        facts.push(format!("This is shard {shard}, so gates are not checked."));
    }
    if let truncated @ 1.. = results.inference.truncated {
        let inputs = counted(results.inference.inputs, "distinct input");
        let truncated = grouped(truncated as u64);
        facts.push(format!("{truncated} of {inputs} ran past what the model reads."));
    }
    format!("## {}{}\n\n{}\n", text(&results.suite.name), verdict(results), facts.join(" "))
}

/// What decides the exit code, in words that follow the suite's name.
fn verdict(results: &Results) -> String {
    if results.partial {
        return ": ⚠️ interrupted, partial results".to_owned();
    }
    let gates = results.gates.iter().filter(|gate| gate.known.is_none());
    let mut faults = vec![
        (results.errors().values().sum(), "case", " errored"),
        (gates.clone().filter(|gate| !gate.met).count(), "gate", " missed"),
    ];
    let mut successes = Vec::from_iter((gates.count() > 0).then_some("every gate is met"));
    if let Some(comparison) = &results.comparison {
        let failing = comparison.changes().filter(|change| comparison.is_failed_by(change));
        faults.push((comparison.regressions(), "regression", ""));
        let unpaired = failing.filter(|change| !change.is_regression());
        let noun = if unpaired.clone().all(|change| change.gated) { "gated rate" } else { "rate" };
        faults.push((unpaired.count(), noun, " not paired"));
        faults.push((comparison.inconclusive.iter().count(), "comparison", " inconclusive"));
        let compared = comparison.changes().any(|change| change.paired > 0);
        successes.push(if compared { "no regression" } else { "nothing could be compared" });
    }
    let faults = faults.into_iter().filter(|(count, ..)| *count > 0);
    let faults: Vec<_> = faults.map(|(count, noun, verb)| counted(count, noun) + verb).collect();
    match (faults.is_empty(), successes.is_empty()) {
        (false, _) => format!(": ❌ {}", faults.join(", ")),
        (true, false) => format!(": ✅ {}", successes.join(", ")),
        (true, true) => String::new(),
    }
}
