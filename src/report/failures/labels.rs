//! The one label that the failing texts of a case should have, if there is one.

use crate::judge::{Labels, Prediction, Rule, Verdict};
use crate::results::{CaseResult, TestResult, VariantResult};
use crate::text::Input;

/// What a model can learn from one failing case.
pub(super) struct Lesson<'a> {
    pub test: &'a TestResult,
    pub case: &'a CaseResult,
    /// The texts that fail.
    pub inputs: Vec<&'a Input>,
    /// What they were held against.
    pub original: Option<&'a Input>,
    pub label: &'a str,
    pub source: Source,
}

/// Whose word a label is, the more trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Suite,
    Model,
}

/// Why a failing case gives no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Omission {
    SeveralLabels,
    Direction,
    NoMajority,
    Conversation,
    Generation,
    Code,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Source::Suite => "suite",
            Source::Model => "model",
        }
    }
}

impl Omission {
    pub fn explanation(self) -> &'static str {
        match self {
            Omission::SeveralLabels => "no single label is expected, because several would pass",
            Omission::Direction => "no single label is expected, only that a score moves or holds",
            Omission::NoMajority => {
                "no single label is expected, and the variants have no usual one"
            }
            Omission::Conversation => "a row cannot hold the earlier turns of a conversation",
            Omission::Code => "the expectation is code, which names no label",
            Omission::Generation => "the model writes its answers, so no label is expected",
        }
    }
}

impl<'a> Lesson<'a> {
    /// `labels` are those of the run.
    pub fn of(
        test: &'a TestResult,
        case: &'a CaseResult,
        labels: &'a [String],
    ) -> Result<Lesson<'a>, Omission> {
        let failed = case.variants.iter().filter(|own| own.judgement.verdict == Verdict::Failed);
        let mut failed: Vec<_> = failed.collect();
        let mut original = case.original.as_ref();
        let predicted = case.prediction.as_deref();
        let mut predictions =
            case.variants.iter().map(|own| &own.prediction).chain([&case.prediction]);
        let is_multi_label = predictions.any(|own| own.as_ref().is_some_and(|own| own.multi_label));
        let (label, source) = match &case.expect.rule {
            Rule::Own { .. } => return Err(Omission::Code),
            Rule::Answer { .. } => return Err(Omission::Generation),
            Rule::Holds { .. } | Rule::Moves { .. } => return Err(Omission::Direction),
            Rule::Label { allowed: Labels::AnyOf(allowed), .. } => {
                (only(allowed.iter()), Source::Suite)
            }
            Rule::Becomes { label } => (Some(label), Source::Suite),
            // Such a model's answer is a set of labels.
            _ if is_multi_label => (None, Source::Model),
            Rule::Label { allowed: Labels::NoneOf(barred), .. } => {
                (only(labels.iter().filter(|label| !barred.contains(label))), Source::Suite)
            }
            Rule::Maps { images } => {
                let image =
                    images.iter().find(|(from, _)| predicted.is_some_and(|it| it.label == *from));
                (image.map(|(_, to)| to), Source::Model)
            }
            Rule::Invariant { .. } if original.is_some() => {
                (predicted.map(|prediction| &prediction.label), Source::Model)
            }
            Rule::Invariant { .. } => {
                let (input, usual) = usual(&case.variants).ok_or(Omission::NoMajority)?;
                failed.retain(|own| {
                    own.prediction.as_ref().is_some_and(|it| it.label != usual.label)
                });
                original = Some(input);
                (Some(&usual.label), Source::Model)
            }
        };
        let label = label.ok_or(Omission::SeveralLabels)?;
        let inputs: Vec<_> =
            case.text.iter().chain(failed.iter().map(|own| &own.variant.input)).collect();
        if inputs.is_empty() {
            return Err(Omission::NoMajority);
        } else if inputs.iter().any(|input| !input.earlier_turns().is_empty()) {
            return Err(Omission::Conversation);
        }
        Ok(Lesson { test, case, inputs, original, label, source })
    }
}

fn only<'a>(mut labels: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    labels.next().filter(|_| labels.next().is_none())
}

/// The surest of the variants with the label that more than half of them have.
fn usual(variants: &[VariantResult]) -> Option<(&Input, &Prediction)> {
    let answered =
        variants.iter().filter_map(|own| Some((&own.variant.input, own.prediction.as_deref()?)));
    let mut answered: Vec<_> = answered.collect();
    answered.sort_by_key(|(_, prediction)| &prediction.label);
    let mut alike = answered.chunk_by(|a, b| a.1.label == b.1.label);
    let most = alike.find(|alike| 2 * alike.len() > answered.len())?;
    let sureness = |own: &Prediction| own.probability(&own.label).map_or(0.0, |it| it.value);
    most.iter().copied().max_by(|a, b| sureness(a.1).total_cmp(&sureness(b.1)))
}
