//! What a model wrote, with what differs marked, and what the reports say of noise and cost.

use std::collections::HashSet;

use super::difference::{Marked, compare, flat};
use super::examples::{lines, look_alike, outcome};
use super::page::{BAD, GOOD, PLAIN, Page, WARNING, WIDTH, head};
use crate::judge::{Finding, Prediction, Reason, Reviewed, Verdict};
use crate::output::Written;
use crate::results::{CaseResult, TestResult, Usage, VariantResult};
use crate::text::{Input, counted, grouped};

/// How many items of a list, and how many columns of each, a terminal is shown.
const MOST_ITEMS: usize = 6;
const ITEM_WIDTH: usize = 48;
/// How many of an input's different answers are shown.
const MOST_REPEATS: usize = 3;

/// An input, and what was written for it.
type Side<'a> = (&'a Input, Option<&'a Prediction>);

/// The answer that `finding` is about, or else the first.
pub(super) fn judged<'a>(
    prediction: Option<&'a Prediction>,
    finding: Option<&Finding>,
) -> Option<&'a Written> {
    let prediction = prediction?;
    prediction.answers().nth(finding.map_or(0, |it| it.repeat)).or(prediction.output.as_ref())
}

/// The answers of `prediction` that differ from `shown` and from each other.
pub(super) fn others<'a>(prediction: &'a Prediction, shown: &Written) -> Vec<&'a Written> {
    let mut others = Vec::new();
    for answer in prediction.answers() {
        if answer != shown && !others.contains(&answer) {
            others.push(answer);
        }
    }
    others
}

/// Two texts with their changed words marked, unless so few are shared that marks would be clutter.
pub(super) fn changed_words(before: &str, after: &str) -> [Marked; 2] {
    let sides = compare(before, after);
    let shared = sides[0].0.iter().filter(|(_, changed)| !changed).map(|(text, _)| text.len());
    if 2 * shared.sum::<usize>() >= before.len().min(after.len()) {
        return sides;
    }
    [before, after].map(Marked::unchanged)
}

/// For each item of two lists, whether the other lacks it or, if neither lacks any, has it elsewhere.
pub(super) fn changed_items(before: &[String], after: &[String]) -> [Vec<bool>; 2] {
    let sides = [(before, after), (after, before)];
    let lacking = sides.map(|(own, other)| {
        let other: HashSet<_> = other.iter().collect();
        own.iter().map(|item| !other.contains(item)).collect::<Vec<_>>()
    });
    if lacking.iter().flatten().any(|lacks| *lacks) {
        return lacking;
    }
    sides.map(|(own, other)| (0..own.len()).map(|at| other.get(at) != own.get(at)).collect())
}

fn difference(before: &Written, after: &Written) -> [Marked; 2] {
    match (before, after) {
        (Written::Text(before), Written::Text(after)) => changed_words(before, after),
        (Written::List(before), Written::List(after)) => {
            let [lost, gained] = changed_items(before, after);
            [list(before, &lost), list(after, &gained)]
        }
        _ => [before, after].map(alone),
    }
}

fn alone(answer: &Written) -> Marked {
    match answer {
        Written::List(items) => list(items, &vec![false; items.len()]),
        _ => Marked::unchanged(&answer.to_string()),
    }
}

/// A count and a few items, of which the changed ones are chosen first.
fn list(items: &[String], changed: &[bool]) -> Marked {
    let mut shown: Vec<_> = (0..items.len()).collect();
    shown.sort_by_key(|&position| !changed[position]);
    shown.truncate(MOST_ITEMS);
    shown.sort_unstable();
    let mut marked = Marked::unchanged(&counted(items.len(), "item"));
    let mut next = 0;
    for &position in &shown {
        marked.push(if next == 0 { ": " } else { "; " }, false);
        marked.push(if position > next { "…; " } else { "" }, false);
        let start = head(&items[position], ITEM_WIDTH);
        let cut = if start.len() < items[position].len() { "…" } else { "" };
        marked.push(&format!("{start}{cut}"), changed[position]);
        next = position + 1;
    }
    marked.push(if next < items.len() { "; …" } else { "" }, false);
    marked
}

fn answer_lines(page: &mut Page, indent: usize, lead: &str, answer: &Marked) {
    let width = lead.chars().count();
    for (position, line) in
        answer.lines(WIDTH - indent - width - 1, WARNING.bold()).iter().enumerate()
    {
        page.line(&format!(
            "{:indent$}{:width$} {line}",
            "",
            if position == 0 { lead } else { "" }
        ));
    }
}

/// `shown`, as `marked`, and then what else the model said when it was asked again.
fn answers(page: &mut Page, indent: usize, all: &Prediction, shown: &Written, marked: &Marked) {
    answer_lines(page, indent, "→", marked);
    for other in others(all, shown).into_iter().take(MOST_REPEATS - 1) {
        answer_lines(page, indent, "or", &difference(shown, other)[1]);
    }
}

/// The variant that decides `case`, with its position.
pub(super) fn deciding(case: &CaseResult) -> Option<(usize, &VariantResult)> {
    let mut alike =
        (0..).zip(&case.variants).filter(|(_, it)| it.judgement.verdict == case.verdict);
    let why = |finding: &Option<Box<Finding>>| finding.as_ref().map(|it| it.why.clone());
    alike.clone().find(|(_, variant)| why(&variant.finding) == why(&case.finding)).or(alike.next())
}

/// What `variant` is held against. In a group that names none, that is its neighbour.
pub(super) fn base(case: &CaseResult, position: usize) -> Option<Side<'_>> {
    if let (Some(input), prediction) = case.counterpart(case.variants.get(position)?) {
        return Some((input, prediction));
    }
    let other = case.variants.get(usize::from(position == 0))?;
    Some((&other.variant.input, other.prediction.as_deref()))
}

/// A case: its inputs, each with its answer, and why it got its verdict.
pub(super) fn example(page: &mut Page, case: &CaseResult) {
    let position = deciding(case).map_or(0, |(position, _)| position);
    draw(page, 4, case, position, |page, sign, text| match sign {
        '-' => lines(page, sign, BAD, text),
        '+' => lines(page, sign, GOOD, text),
        _ => lines(page, sign, PLAIN, text),
    });
    let edits = case.variants.get(position).into_iter().flat_map(|it| &it.variant.edits);
    edits.filter_map(look_alike).take(1).for_each(|note| outcome(page, &note));
    let parts = [format!("expected {}", case.expect.rule)].into_iter();
    outcome(page, &parts.chain(finding(case.finding.as_deref())).collect::<Vec<_>>().join("; "));
}

/// Only the answers of a case whose inputs are already on the page, and what was found in them.
pub(super) fn of_run(page: &mut Page, case: &CaseResult, position: usize) {
    draw(page, 8, case, position, |_, _, _| {});
    let own = case.variants.get(position).map_or(&case.finding, |variant| &variant.finding);
    let why = finding(own.as_deref()).or(case.error.as_deref().map(str::to_owned));
    why.iter().for_each(|why| page.paragraph(8, super::page::DIM, why));
}

/// The answers for the one text of `case`, or for its variant at `position` and for what that is
/// held against, each after whatever `input` draws.
fn draw(
    page: &mut Page,
    indent: usize,
    case: &CaseResult,
    position: usize,
    input: impl Fn(&mut Page, char, &Marked),
) {
    let Some((own, (original, before))) = case.variants.get(position).zip(base(case, position))
    else {
        let text = case.text.as_ref().or(case.original.as_ref());
        text.iter().for_each(|text| input(page, '•', &Marked::unchanged(&flat(text))));
        let all = case.prediction.as_deref();
        if let Some((all, shown)) = all.zip(judged(all, case.finding.as_deref())) {
            answers(page, indent, all, shown, &alone(shown));
        }
        return;
    };
    let after = own.prediction.as_deref();
    let shown = [judged(before, None), judged(after, own.finding.as_deref())];
    let marked = match shown {
        [Some(before), Some(after)] => difference(before, after),
        _ => shown.map(|answer| answer.map(alone).unwrap_or_default()),
    };
    let inputs = compare(&flat(original), &flat(&own.variant.input));
    for (side, (sign, all)) in [('-', before), ('+', after)].into_iter().enumerate() {
        input(page, sign, &inputs[side]);
        if let Some((all, shown)) = all.zip(shown[side]) {
            answers(page, indent, all, shown, &marked[side]);
        }
    }
}

/// What was found, with how far it can be trusted.
pub(super) fn finding(finding: Option<&Finding>) -> Option<String> {
    let finding = finding?;
    let standing = standing(finding).map(|standing| format!("({standing})"));
    let parts = [finding.why.clone()].into_iter().chain(standing).filter(|it| !it.is_empty());
    Some(parts.collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
}

pub(super) fn standing(finding: &Finding) -> Option<&'static str> {
    match finding.reviewed {
        Some(Reviewed::Confirmed) => Some("confirmed in review"),
        Some(Reviewed::Overruled) => Some("overruled in review"),
        None => finding.borderline.then_some("borderline"),
    }
}

pub(super) fn is_noisy(case: &CaseResult) -> bool {
    case.verdict == Verdict::Filtered(Reason::Noisy)
}

/// Why a test has no rate, and how much of its rate rests on close calls or on a person's word.
pub(super) fn remarks(test: &TestResult) -> Vec<String> {
    let count = |is: &dyn Fn(&CaseResult) -> bool| test.cases.iter().filter(|it| is(it)).count();
    let mut remarks = Vec::from_iter(test.unrated.clone());
    if let open @ 1.. = count(&CaseResult::awaits_review) {
        let failed = count(&|case| case.awaits_review() && case.verdict == Verdict::Failed);
        remarks.push(format!("{open} borderline, {failed} of them counted as failed"));
    }
    if let reviewed @ 1.. = count(&|case| case.reviewed().is_some()) {
        let overruled = count(&|case| case.reviewed() == Some(Reviewed::Overruled));
        remarks.push(format!("{reviewed} reviewed, {overruled} of them overruled"));
    }
    remarks
}

/// What a run cost, as pairs of a title and a fact.
pub(super) fn usage(usage: &Usage) -> Vec<(&'static str, String)> {
    let mut calls = grouped(usage.calls as u64);
    if usage.cached > 0 {
        calls += &format!(", and {} from the cache", counted(usage.cached, "answer"));
    }
    let tokens = [(usage.input_tokens, "in"), (usage.output_tokens, "out")].into_iter();
    let tokens = tokens.filter_map(|(count, way)| Some(format!("{} {way}", grouped(count?))));
    let latency = usage.latency.as_ref().map(|latency| {
        let [median, most, all] = [latency.median, latency.p95, latency.max].map(duration);
        format!("median {median}, 95th percentile {most}, longest {all}")
    });
    let tokens = tokens.collect::<Vec<_>>().join(", ");
    let facts = [("Calls", calls), ("Tokens", tokens), ("Latency", latency.unwrap_or_default())];
    facts.into_iter().filter(|(_, fact)| !fact.is_empty()).collect()
}

/// The same as sentences.
pub(super) fn usage_line(spent: &Usage) -> String {
    let facts = usage(spent).into_iter().map(|(title, fact)| format!("{title}: {fact}."));
    facts.collect::<Vec<_>>().join(" ")
}

fn duration(seconds: f64) -> String {
    match 1000.0 * seconds {
        millis @ ..9.95 => format!("{millis:.1} ms"),
        millis @ ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{seconds:.1} s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(before: Written, after: Written) -> [String; 2] {
        difference(&before, &after).map(|side| side.lines(200, PLAIN).join("\n"))
    }

    fn items(items: &str) -> Written {
        Written::List(items.chars().map(String::from).collect())
    }

    #[test]
    fn a_list_shows_what_the_other_lacks_or_else_what_moved() {
        for (before, after, expected) in [
            ("ab", "bc", ["2 items: [a]; b", "2 items: b; [c]"]),
            ("abc", "acb", ["3 items: a; [b]; [c]", "3 items: a; [c]; [b]"]),
            ("", "a", ["0 items", "1 item: [a]"]),
            (
                "abcdefg",
                "abcdefgz",
                ["7 items: a; b; c; d; e; f; …", "8 items: a; b; c; d; e; …; [z]"],
            ),
        ] {
            assert_eq!(shown(items(before), items(after)), expected);
        }
    }

    #[test]
    fn words_are_marked_only_in_answers_that_share_most_of_them() {
        let text = |text: &str| Written::Text(text.to_owned());
        assert_eq!(
            shown(text("It opens at nine."), text("It opens at ten."))[1],
            "It opens at [ten]."
        );
        assert_eq!(
            shown(text("It opens at nine."), text("Nobody is at home"))[1],
            "Nobody is at home"
        );
    }
}
