//! The cases of a test, with their changed words found.

use serde::Serialize;

use super::answer::{Answer, Text};
use super::written::{self, Said};
use crate::case::{Id, RowOrigin};
use crate::judge::{Labels, Prediction, Rule, Target, Verdict};
use crate::report::answers;
use crate::report::difference::{Marked, compare};
use crate::report::examples::{change, look_alike};
use crate::results::{CaseResult, VariantResult};

/// For each part of a text, the start and the end of each change, in UTF-16 units as scripts count.
pub(super) type Marks = Vec<Vec<[usize; 2]>>;

#[derive(Serialize)]
pub(super) struct Case<'a> {
    id: Id,
    verdict: &'static str,
    /// Why it is filtered, or errored.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    expect: String,
    /// The one text, or the original.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer<'a>>,
    /// What a model wrote for that text, the judged answer first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Said<'a>>,
    /// What was found in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<String>,
    /// Whether it is borderline, or what a review said.
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    noisy: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variants: Vec<Variant<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    fillers: &'a [(String, String)],
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<&'a RowOrigin>,
}

#[derive(Serialize)]
struct Variant<'a> {
    verdict: &'static str,
    text: Text<'a>,
    /// What is new in this text.
    added: Marks,
    /// What is gone from the original.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Marks,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Said<'a>>,
    /// What is gone from the original's answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsaid: Marks,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// Each replacement, as what was taken out and what was put in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<[&'a str; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    fillers: &'a [(String, String)],
}

impl<'a> Case<'a> {
    pub fn of(case: &'a CaseResult) -> Case<'a> {
        let mut watched = named_labels(&case.expect.rule);
        watched.extend(case.prediction.iter().map(|prediction| &*prediction.label));
        let variant = |position| Variant::of(case, position, &watched);
        let finding = case.finding.as_deref();
        let own_finding = finding.filter(|_| case.variants.is_empty());
        Case {
            id: case.id,
            verdict: name(case.verdict),
            note: case.error.as_deref().or(why_filtered(case.verdict)),
            expect: case.expect.rule.to_string(),
            text: case.text.as_ref().or(case.original.as_ref()).map(Text::of),
            answer: classes(case.prediction.as_deref(), &watched),
            said: written::said(case.prediction.as_deref(), own_finding, None).0,
            finding: answers::finding(own_finding),
            standing: finding.and_then(answers::standing),
            noisy: answers::is_noisy(case),
            variants: (0..case.variants.len()).map(variant).collect(),
            template: case.origin.template.as_deref(),
            fillers: &case.origin.fillers,
            row: case.origin.row.as_deref(),
        }
    }
}

impl<'a> Variant<'a> {
    fn of(case: &'a CaseResult, position: usize, watched: &[&str]) -> Variant<'a> {
        let VariantResult { variant, prediction, judgement, .. } = &case.variants[position];
        let text = Text::of(&variant.input);
        // With no original, a variant is marked where it differs from another one.
        let other = case.variants.get(judgement.against.unwrap_or(usize::from(position == 0)));
        let (base, before) = match (&case.original, other) {
            (None, Some(other)) => (&other.variant.input, &other.prediction),
            (original, _) => (original.as_ref().unwrap_or(&variant.input), &case.prediction),
        };
        let [mut removed, added] = marks(&Text::of(base), &text);
        if case.original.is_none() {
            removed.clear();
        }
        let mut notes: Vec<_> = variant.edits.iter().filter_map(look_alike).collect();
        let finding = case.variants[position].finding.as_deref();
        let (said, unsaid) = written::said(prediction.as_deref(), finding, before.as_deref());
        if finding.is_some() {
            notes.extend(answers::finding(finding));
        } else if let (Verdict::Failed, Some(before), Some(after)) =
            (judgement.verdict, before, prediction)
        {
            // The case's heading already says what is expected.
            let (rule, expected) = (&case.expect.rule, format!("expected {}; ", case.expect.rule));
            notes.push(change(rule, before, after).replacen(&expected, "", 1));
        } else if judgement.flipped {
            notes.push("the label flips, but within the tolerance".to_owned());
        } else if judgement.verdict != case.verdict {
            notes.extend(why_filtered(judgement.verdict).map(str::to_owned));
        }
        Variant {
            verdict: name(judgement.verdict),
            text,
            added,
            removed,
            answer: classes(prediction.as_deref(), watched),
            said,
            unsaid,
            against: judgement.against,
            notes,
            edits: variant.edits.iter().map(|edit| [&*edit.from, &*edit.to]).collect(),
            fillers: &variant.fillers,
        }
    }
}

fn classes<'a>(prediction: Option<&'a Prediction>, watched: &[&str]) -> Option<Answer<'a>> {
    prediction.filter(|it| it.output.is_none()).map(|prediction| Answer::of(prediction, watched))
}

fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Filtered(_) => "filtered",
        Verdict::Errored => "errored",
    }
}

fn why_filtered(verdict: Verdict) -> Option<&'static str> {
    if let Verdict::Filtered(reason) = verdict { Some(reason.explanation()) } else { None }
}

fn named_labels(rule: &Rule) -> Vec<&str> {
    match rule {
        Rule::Label { allowed: Labels::AnyOf(labels) | Labels::NoneOf(labels), .. } => {
            labels.iter().map(String::as_str).collect()
        }
        Rule::Holds { target, .. } | Rule::Moves { target, .. } => match target {
            Target::Label(label) => vec![label],
            Target::Sum(terms) => terms.iter().map(|(label, _)| label.as_str()).collect(),
            Target::Predicted => Vec::new(),
        },
        Rule::Becomes { label } => vec![label],
        Rule::Maps { images } => images.iter().map(|(_, image)| image.as_str()).collect(),
        Rule::Invariant { .. } | Rule::Answer { .. } | Rule::Own { .. } => Vec::new(),
    }
}

/// Parts are paired from the last, since one side may have earlier turns that the other lacks.
fn marks(before: &Text, after: &Text) -> [Marks; 2] {
    let parts = [before, after].map(Text::parts);
    let mut marks = [Marks::new(), Marks::new()];
    for back in (0..parts[0].len().max(parts[1].len())).rev() {
        let [before, after] = parts.each_ref().map(|parts| parts.iter().nth_back(back).copied());
        let sides = compare(before.unwrap_or_default(), after.unwrap_or_default());
        for ((marks, side), part) in marks.iter_mut().zip(sides).zip([before, after]) {
            marks.extend(part.map(|_| ranges(&side)));
        }
    }
    marks
}

pub(super) fn ranges(text: &Marked) -> Vec<[usize; 2]> {
    let mut end = 0;
    let changes = text.0.iter().filter_map(|(text, changed)| {
        let start = end;
        end += text.encode_utf16().count();
        changed.then_some([start, end])
    });
    changes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_count_as_a_script_does_and_keep_to_their_field() {
        let before = Text::Parts(vec![("a", "same"), ("b", "👍 good film")]);
        let after = Text::Parts(vec![("a", "same"), ("b", "👍 bad film")]);
        assert_eq!(marks(&before, &after), [[vec![], vec![[3, 7]]], [vec![], vec![[3, 6]]]]);
    }
}
