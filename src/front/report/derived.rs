//! The tests that ask a model of two classes for a third.
//!
//! They show how unsure the model is of a text with no opinion, and it was never taught to be.
//! So every report marks them, and none ranks them or counts them among the model's failures.

use crate::base::output::label_key;
use crate::base::text::{counted, grouped};
use crate::cases::judge::{Labels, Rule};
use crate::pipeline::results::{CaseResult, Results, TestResult};
use crate::pipeline::suite::capability::lineage;

/// Whether the neutral class is derived, and `test` is of the capability `Neutral` or expects
/// nothing but that label.
pub(super) fn is_derived(results: &Results, test: &TestResult) -> bool {
    let is_neutral = |name: &str| label_key(name) == "neutral";
    let expects_it = |case: &CaseResult| match &case.expect.rule {
        Rule::Label { allowed: Labels::AnyOf(labels), .. } => {
            matches!(&labels[..], [only] if is_neutral(only))
        }
        Rule::Becomes { label } => is_neutral(label),
        _ => false,
    };
    results.model.neutral.is_some()
        && (is_neutral(lineage(&test.capability)[0])
            || !test.cases.is_empty() && test.cases.iter().all(expects_it))
}

/// Whether that is so of every test at or under `capability`.
pub(super) fn is_all_derived(results: &Results, capability: &str) -> bool {
    let mut own = results.tests.iter().filter(|it| lineage(&it.capability).contains(&capability));
    results.model.neutral.is_some() && own.all(|test| is_derived(results, test))
}

/// What follows the name of `capability`.
pub(super) fn mark(results: &Results, capability: &str) -> &'static str {
    if is_all_derived(results, capability) { " (derived)" } else { "" }
}

/// What stands beside the rate of `test`.
pub(super) fn remark(results: &Results, test: &TestResult) -> Option<String> {
    let words = "asks for the derived neutral class, which the model never learnt";
    is_derived(results, test).then(|| words.to_owned())
}

/// How many tests and cases there are, and how many of those failed.
pub(super) fn totals(results: &Results) -> String {
    let failures = |derived: bool| {
        let tests = results.tests.iter().filter(|test| is_derived(results, test) == derived);
        tests.map(|test| test.failures() as u64).sum::<u64>()
    };
    let cases = counted(results.tests.iter().map(|test| test.cases.len()).sum(), "case");
    let apart = match failures(true) {
        0 => String::new(),
        apart => format!(", apart from {} that ask for the derived neutral class", grouped(apart)),
    };
    let tests = counted(results.tests.len(), "test");
    format!("{tests}, {cases}, {} failed{apart}", grouped(failures(false)))
}
