//! Why cases got their verdicts, and how far those can be trusted.

use crate::cases::judge::{Finding, Reviewed, Verdict};
use crate::pipeline::results::{CaseResult, TestResult};

/// What was found, with how far it can be trusted.
pub(super) fn why(finding: Option<&Finding>) -> Option<String> {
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
