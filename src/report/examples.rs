//! Failing cases: what changed in the text, what is expected, and what the model says.

use anstyle::Style;

use super::answers;
use super::difference::{Marked, compare, flat};
use super::page::{BAD, DIM, GOOD, PLAIN, Page, STRONG, WIDTH, head, visible};
use crate::judge::{Labels, Prediction, Rule, Target, Verdict};
use crate::results::{CaseResult, Results, TestResult, VariantResult};
use crate::text::{Edit, Input, excerpt};

/// With no more failing tests than this, each shows three cases; with more, one.
const FEW_TESTS: usize = 12;
/// How many tests show a noisy case, unless examples are asked for.
const NOISY_TESTS: usize = 3;

pub(super) fn draw(page: &mut Page, results: &Results, examples: Option<usize>) {
    let failing = || results.tests.iter().filter(|test| test.failures() > 0);
    let each = examples.unwrap_or(if failing().count() <= FEW_TESTS { 3 } else { 1 });
    if each == 0 || failing().next().is_none() {
        return;
    }
    page.blank();
    page.line(&format!(
        "{STRONG}Failing examples{STRONG:#} {DIM}(`--examples N` shows N for each test){DIM:#}"
    ));
    for capability in &results.capabilities {
        for test in failing().filter(|test| test.capability == capability.name) {
            page.blank();
            page.paragraph(0, STRONG, &format!("{}: {}", test.capability, test.name));
            if let Some(description) = &test.description {
                page.paragraph(0, DIM, description.trim());
            }
            of_test(page, test, each);
        }
    }
}

/// Cases that were filtered because the model answers one input in several ways.
pub(super) fn noise(page: &mut Page, results: &Results, examples: Option<usize>) {
    let (each, most_tests) = examples.map_or((1, NOISY_TESTS), |each| (each, usize::MAX));
    let noisy = results.tests.iter().filter(|test| test.cases.iter().any(answers::is_noisy));
    for (position, test) in noisy.take(most_tests).filter(|_| each > 0).enumerate() {
        if position == 0 {
            page.blank();
            page.line(&format!(
                "{STRONG}Noisy examples{STRONG:#} {DIM}(they count neither way){DIM:#}"
            ));
        }
        page.blank();
        page.paragraph(0, STRONG, &format!("{}: {}", test.capability, test.name));
        let cases = test.cases.iter().filter(|case| answers::is_noisy(case));
        cases.take(each).for_each(|case| answers::example(page, case));
    }
}

/// Up to `each` failing cases.
pub(super) fn of_test(page: &mut Page, test: &TestResult, each: usize) {
    // Neighbours in a full product are nearly alike, so the examples are spread out.
    let failed = test.cases.iter().filter(|case| case.verdict == Verdict::Failed);
    failed
        .step_by((test.failed / each.max(1)).max(1))
        .take(each.min(test.failures()))
        .for_each(|case| example(page, case));
}

fn example(page: &mut Page, case: &CaseResult) {
    let rule = &case.expect.rule;
    if is_written(case) {
        return answers::example(page, case);
    }
    if let Some((text, prediction)) = case.text.as_ref().zip(case.prediction.as_ref()) {
        lines(page, '•', PLAIN, &Marked::unchanged(&flat(text)));
        outcome(page, &format!("expected {rule}; got {}", answer(prediction, rule)));
        return answers::finding(case.finding.as_deref()).iter().for_each(|why| outcome(page, why));
    }
    let Some(failed) =
        case.variants.iter().find(|variant| variant.judgement.verdict == Verdict::Failed)
    else {
        return;
    };
    let (original, before) = case.counterpart(failed);
    let (Some(original), Some(before), Some(after)) = (original, before, &failed.prediction) else {
        return;
    };
    let [old, new] = compare(&flat(original), &flat(&failed.variant.input));
    lines(page, '-', BAD, &old);
    lines(page, '+', GOOD, &new);
    if let Some(note) = failed.variant.edits.iter().find_map(look_alike) {
        outcome(page, &note);
    }
    outcome(page, &change(rule, before, after));
    answers::finding(failed.finding.as_deref()).iter().for_each(|why| outcome(page, why));
}

/// Whether the model of `case` writes its answers. A user's own rule serves either task.
fn is_written(case: &CaseResult) -> bool {
    let variants = case.variants.iter().map(|variant| &variant.prediction);
    matches!(case.expect.rule, Rule::Answer { .. })
        || variants.chain([&case.prediction]).flatten().any(|answer| answer.output.is_some())
}

/// One case as several named runs have it. Its variant is one that some run fails.
pub(super) fn among(page: &mut Page, runs: &[(&str, &CaseResult)]) {
    let mut variants = runs.iter().flat_map(|(_, case)| case.variants.iter().enumerate());
    let failed = variants.find(|(_, variant)| variant.judgement.verdict == Verdict::Failed);
    let chosen = failed.map(|(position, variant)| (position, variant.judgement.against));
    let Some((_, first)) = runs.first() else { return };
    match chosen.and_then(|chosen| sides(first, chosen)) {
        Some([(original, _), (variant, _)]) => {
            let [old, new] = compare(&flat(original), &flat(variant));
            lines(page, '-', BAD, &old);
            lines(page, '+', GOOD, &new);
        }
        None => first
            .text
            .iter()
            .for_each(|text| lines(page, '•', PLAIN, &Marked::unchanged(&flat(text)))),
    }
    outcome(page, &format!("expected {}", first.expect.rule));
    let width = runs.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    for (name, case) in runs {
        let rule = &case.expect.rule;
        let is_written = is_written(case);
        let got = match (chosen.and_then(|chosen| sides(case, chosen)), &case.prediction) {
            _ if is_written => String::new(),
            (Some([(_, Some(before)), (_, Some(after))]), _) => {
                let told = change(rule, before, after);
                told.rsplit_once("; got ").map_or(told.clone(), |(_, got)| got.to_owned())
            }
            (None, Some(prediction)) => answer(prediction, rule),
            _ => "no answer".to_owned(),
        };
        let (style, verdict) = match case.verdict {
            Verdict::Passed => (GOOD, "passes"),
            Verdict::Failed => (BAD, "fails"),
            Verdict::Filtered(_) => (DIM, "filtered"),
            Verdict::Errored => (BAD, "errored"),
        };
        page.paragraph(6, style, format!("{name:width$}  {verdict:6}  {got}").trim_end());
        if is_written {
            answers::of_run(page, case, chosen.map_or(0, |(position, _)| position));
        }
    }
}

/// The start of a filtered or errored case, and why it is not judged.
pub(super) fn unjudged(page: &mut Page, case: &CaseResult) {
    let variants = case.variants.iter().map(|variant| &variant.variant.input);
    if let Some(input) = case.text.iter().chain(&case.original).chain(variants).next() {
        let text = flat(input);
        let text = visible(&text);
        let start = head(&text, WIDTH - 7);
        page.line(&format!("    • {start}{}", if start.len() < text.len() { "…" } else { "" }));
    }
    let why = match case.verdict {
        Verdict::Filtered(reason) => reason.explanation(),
        _ => case.error.as_deref().unwrap_or_default(),
    };
    page.paragraph(8, DIM, &excerpt(&why));
}

/// What the variant at `position` is held against, then that variant, each with its prediction.
fn sides(
    case: &CaseResult,
    (position, against): (usize, Option<usize>),
) -> Option<[(&Input, Option<&Prediction>); 2]> {
    let side = |position: usize| {
        let VariantResult { variant, prediction, .. } = case.variants.get(position)?;
        Some((&variant.input, prediction.as_deref()))
    };
    let original = || Some((case.original.as_ref()?, case.prediction.as_deref()));
    Some([against.map_or_else(original, side)?, side(position)?])
}

pub(super) fn lines(page: &mut Page, sign: char, style: Style, text: &Marked) {
    for (position, line) in text.lines(WIDTH - 4, style.bold()).iter().enumerate() {
        page.line(&format!("  {style}{}{style:#} {line}", if position == 0 { sign } else { ' ' }));
    }
}

pub(super) fn outcome(page: &mut Page, text: &str) {
    page.paragraph(6, DIM, text);
}

/// Names a letter of another alphabet, which the marks alone would not tell from the original.
pub(super) fn look_alike(edit: &Edit) -> Option<String> {
    let same_length = edit.from.chars().count() == edit.to.chars().count();
    let mut changes = edit.from.chars().zip(edit.to.chars()).filter(|(from, to)| from != to);
    let (from, to) = changes.next().filter(|_| same_length && changes.next().is_none())?;
    (from.is_ascii_alphabetic() && !to.is_ascii())
        .then(|| format!("`{from}` became U+{:04X}", u32::from(to)))
}

/// The label with its probability, and the probabilities of those that were expected.
fn answer(prediction: &Prediction, rule: &Rule) -> String {
    let expected = match rule {
        Rule::Label { allowed: Labels::AnyOf(labels) | Labels::NoneOf(labels), .. } => {
            labels.as_slice()
        }
        _ => &[],
    };
    let others = expected
        .iter()
        .filter(|label| **label != prediction.label && prediction.probabilities.is_some());
    let others: Vec<_> = others.take(3).map(|label| labelled(label, prediction)).collect();
    let own = labelled(&prediction.label, prediction);
    if others.is_empty() { own } else { format!("{own} ({})", others.join(", ")) }
}

fn labelled(label: &str, prediction: &Prediction) -> String {
    prediction
        .probability(label)
        .map_or(label.to_owned(), |probability| format!("{label} {:.2}", probability.value))
}

/// What was expected, and the probabilities before and after.
pub(super) fn change(rule: &Rule, before: &Prediction, after: &Prediction) -> String {
    let moved = |target: &Target| {
        let [from, to] = [before, after].map(|prediction| target.score(before, prediction));
        let (from, to) = from.zip(to)?;
        // A small move must not read as none.
        let digits = (2..6)
            .find(|&digits| format!("{from:.digits$}") != format!("{to:.digits$}"))
            .filter(|_| from != to)
            .unwrap_or(2);
        Some(format!("{from:.digits$} → {to:.digits$}"))
    };
    match rule {
        Rule::Holds { target, .. } | Rule::Moves { target, .. } => {
            let name = if *target == Target::Predicted {
                format!("{} ", before.label)
            } else {
                String::new()
            };
            format!("expected {rule}; got {name}{}", moved(target).unwrap_or_default())
        }
        Rule::Invariant { top: 1, .. } if before.multi_label => {
            let flipped = before.flipped_in(after).into_iter().filter_map(|label| {
                Some(format!("{label} {}", moved(&Target::Label(label.to_owned()))?))
            });
            format!("expected the same labels; got {}", flipped.collect::<Vec<_>>().join(", "))
        }
        Rule::Invariant { .. } => {
            let fell = after
                .probability(&before.label)
                .filter(|_| after.label != before.label)
                .map_or(String::new(), |_| format!(" ({})", labelled(&before.label, after)));
            format!(
                "expected {rule}; got {} → {}{fell}",
                labelled(&before.label, before),
                labelled(&after.label, after)
            )
        }
        _ => format!(
            "expected {rule}; got {} → {}",
            labelled(&before.label, before),
            answer(after, rule)
        ),
    }
}
