//! The worst that a run found. Tests that fail for one cause are taken together.

use std::collections::HashSet;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::difference::flat;
use super::page::number;
use super::{derived, examples, why};
use crate::base::sorting::Rank;
use crate::base::text::{Input, counted};
use crate::cases::judge::{Classification, Rule, Verdict};
use crate::pipeline::results::{CaseResult, Results, TestResult};
use crate::pipeline::suite::Kind;
use crate::pipeline::why::{Headline, Why};

pub(super) const MOST_FINDINGS: usize = 5;
/// How many cases of each verdict are read, to see whether two tests share a cause.
const SAMPLE: usize = 200;
/// The words of only so many of the worst tests are sought in the others.
const MOST_SOUGHT: usize = 50;

/// How many shortcuts go before other findings, if they surely move this share of the rows.
const MOST_SHORTCUTS: usize = 2;
const CLEAR_SHORTCUT: f64 = 0.05;

/// Tests that fail for one cause.
pub(super) struct Weakness<'a> {
    /// The worst of them.
    pub test: &'a TestResult,
    /// From the worst.
    pub others: Vec<&'a TestResult>,
    /// It holds users' text, so it is not safe as it is.
    pub cause: String,
    /// The shortest failing case of `test` that shows the cause.
    pub example: &'a CaseResult,
}

/// A few, from the highest failure rate.
///
/// They are chosen by the low end of their interval, so that one failure in one case does not lead.
/// What is `known` is no news, and comes last. The worst shortcuts always have a place, since their cause is sure.
pub(super) fn worst(results: &Results) -> Vec<Weakness<'_>> {
    let counts = |test: &&TestResult| test.failures() > 0 && !derived::is_derived(results, test);
    let mut tests: Vec<_> = results.tests.iter().filter(counts).collect();
    let worst_first = |rate: fn(&TestResult) -> Option<f64>| {
        move |a: &&TestResult, b: &&TestResult| {
            let [first, second] = [a, b].map(|test| rate(test).unwrap_or_default());
            a.gate.known.is_some().cmp(&b.gate.known.is_some()).then(second.total_cmp(&first))
        }
    };
    tests.rank_by(worst_first(|test| Some(test.interval?[0])));
    let is_clear = |test: &TestResult| {
        test.shortcut.is_some()
            && test.gate.known.is_none()
            && test.interval.is_some_and(|[low, _]| low >= CLEAR_SHORTCUT)
    };
    let mut places = 0..MOST_SHORTCUTS;
    let shortcuts: Vec<_> =
        tests.extract_if(.., |test| is_clear(test) && places.next().is_some()).collect();
    tests.splice(..0, shortcuts);
    let mut failing: Vec<_> = tests.into_iter().map(Failing::of).collect();
    share_causes(&mut failing);

    let mut groups: Vec<(Failing, Vec<_>)> = Vec::new();
    for own in failing {
        if let Some((_, others)) = groups.iter_mut().find(|(first, _)| first.is_like(&own)) {
            others.push(own.test);
        } else if groups.len() < MOST_FINDINGS {
            groups.push((own, Vec::new()));
        }
    }
    let by_rate = worst_first(|test| test.failure_rate);
    groups.rank_by(|a, b| by_rate(&a.0.test, &b.0.test));
    groups.into_iter().filter_map(|(first, others)| first.leading(others)).collect()
}

struct Failing<'a> {
    test: &'a TestResult,
    /// What stands out in it, in words.
    cause: Option<String>,
    /// The template that does.
    template: Option<String>,
    /// The fillers, or the text of the edit, that most of its failures have, as [`words`].
    culprits: Vec<String>,
    /// Every input on which it fails.
    inputs: HashSet<&'a Input>,
    /// Samples of its texts, as [`words`].
    failed: Vec<String>,
    passed: Vec<String>,
}

impl<'a> Failing<'a> {
    fn of(test: &'a TestResult) -> Failing<'a> {
        let why = Why::of(test);
        let (mut culprits, mut template) = (Vec::new(), None);
        match why.headline(test) {
            Some(Headline::Suspects { slot: None, values, .. }) => {
                template = Some(values[0].into())
            }
            Some(Headline::Suspects { values, contrast, .. })
                if 2 * contrast.cases.failed >= test.failed =>
            {
                culprits = values;
            }
            Some(Headline::Replacement(own)) if 2 * own.variants.failed >= test.failed => {
                culprits.extend(own.to.as_deref().filter(|to| !to.is_empty()));
            }
            _ => {}
        }
        let sample = |verdict, count: usize| {
            let cases = test.cases.iter().filter(|case| case.verdict == verdict);
            cases.step_by(count.div_ceil(SAMPLE).max(1)).map(text_of).collect()
        };
        Failing {
            test,
            cause: why::sentence(&why, test),
            template,
            culprits: culprits.into_iter().map(words).filter(|own| own.len() > 2).collect(),
            inputs: failed_cases(test).filter_map(judged_input).collect(),
            failed: sample(Verdict::Failed, test.failed),
            passed: sample(Verdict::Passed, test.passed),
        }
    }

    /// Whether nearly all of its failing texts have `word`, and most passing ones lack it.
    fn is_explained_by(&self, word: &str) -> bool {
        let with = |texts: &[String]| texts.iter().filter(|text| text.contains(word)).count();
        10 * with(&self.failed) >= 9 * self.failed.len()
            && 2 * with(&self.passed) <= self.passed.len()
    }

    /// Whether `other` fails on the same words or the same texts. Tests that fail on no words in
    /// particular are alike if they show the lack of one capability, and to a like degree.
    fn is_like(&self, other: &Failing) -> bool {
        if self.test.shortcut.is_some() || other.test.shortcut.is_some() {
            return false;
        }
        let shared = self.inputs.intersection(&other.inputs).count();
        let are_broad = self.culprits.is_empty() && other.culprits.is_empty();
        let [first, second] = [self, other].map(|own| own.test.failure_rate.unwrap_or_default());
        let [asked, also] =
            [self, other].map(|own| (&own.test.capability, own.test.kind == Kind::Inv));
        (are_broad && asked == also && 3.0 * second >= first)
            || self.culprits.iter().any(|word| other.culprits.contains(word))
            || 2 * shared > other.inputs.len()
    }

    fn leading(self, others: Vec<&'a TestResult>) -> Option<Weakness<'a>> {
        let example = failed_cases(self.test).min_by_key(|case| {
            let text = text_of(case);
            let shows_cause = self.culprits.iter().any(|word| text.contains(word))
                || (self.template.is_some()
                    && case.origin.template.as_deref() == self.template.as_deref());
            (!shows_cause, judged_input(case).map(|input| flat(input).len()))
        })?;
        let cause = self.cause.unwrap_or_else(|| spread(self.test));
        Some(Weakness { test: self.test, others, cause, example })
    }
}

/// A word cannot stand out in a test whose every template has it. But it may in another test.
fn share_causes(all: &mut [Failing]) {
    let named = all.iter().filter(|own| !own.culprits.is_empty()).take(MOST_SOUGHT);
    let named: Vec<_> = named.map(|own| (own.test, own.culprits.clone())).collect();
    for own in all.iter_mut().filter(|own| own.culprits.is_empty() && own.test.shortcut.is_none()) {
        let each = named.iter().flat_map(|(test, all)| all.iter().map(move |word| (test, word)));
        let mut each = each.filter(|(_, word)| own.is_explained_by(word));
        if let Some((test, word)) = each.next() {
            own.cause = Some(format!(
                "its failures have \"{}\", which stands out in \"{}\"",
                word.trim(),
                test.name
            ));
            own.culprits.push(word.clone());
        }
    }
}

/// Where nothing stands out, the cause is the lack of what `test` is about.
fn spread(test: &TestResult) -> String {
    let failed = || failed_cases(test);
    let judged = test.cases.iter().filter(|case| case.verdict.is_judged());
    let all = judged.filter_map(|case| case.origin.template.as_ref()).unique().count();
    let failing = failed().filter_map(|case| case.origin.template.as_ref()).unique().count();
    let mut words = match all {
        0 | 1 if test.passed == 0 => "every case fails".to_owned(),
        0 | 1 => "no word or edit stands out".to_owned(),
        _ if failing == all => format!("failures in all {}", counted(all, "template")),
        _ => format!("failures in {} of {}", number(failing), counted(all, "template")),
    };
    let said = failed().filter_map(wrong_label).counts();
    if let Some((label, count)) = said.into_iter().find(|(_, count)| 4 * count >= 3 * test.failed) {
        let often = if count == test.failed { "always" } else { "mostly" };
        words += &format!("; the wrong label is {often} {label}");
    }
    match test.description.as_deref().and_then(|all| all.unicode_sentences().next()) {
        Some(tested) => format!("{words}. Tested: {}", tested.trim()),
        None => words,
    }
}

fn failed_cases(test: &TestResult) -> impl Iterator<Item = &CaseResult> {
    test.cases.iter().filter(|case| case.verdict == Verdict::Failed)
}

/// What a failing case got, if it is judged by its one label.
fn wrong_label(case: &CaseResult) -> Option<&str> {
    let variant = examples::deciding(case).map(|position| &case.variants[position]);
    let prediction = variant.map_or(&case.prediction, |variant| &variant.prediction).as_ref()?;
    let Classification { label, multi_label, .. } = prediction.classification()?;
    let is_of_label = matches!(case.expect.rule, Rule::Label { .. } | Rule::Invariant { .. });
    (is_of_label && !multi_label).then_some(label)
}

/// Its one text, or the variant that decides it.
fn judged_input(case: &CaseResult) -> Option<&Input> {
    let variant = examples::deciding(case).map(|position| &case.variants[position].variant.input);
    variant.or(case.text.as_ref())
}

fn text_of(case: &CaseResult) -> String {
    judged_input(case).map(|input| words(&flat(input))).unwrap_or_default()
}

/// The words of `text` in lower case, with a space before and after each.
fn words(text: &str) -> String {
    format!(" {} ", text.unicode_words().join(" ").to_lowercase())
}
