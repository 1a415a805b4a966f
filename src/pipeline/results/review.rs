//! A person's verdicts on cases, each of which holds for the answers that the person read.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{CapabilityResult, CaseResult, GateResult, Results, TestResult};
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::base::text::excerpt;
use crate::cases::judge::{Finding, Reviewed, Verdict};
use crate::io::data::Table;

/// The verdicts of a review sheet, by [`CaseResult::review_key`].
#[derive(Debug, Default)]
pub(crate) struct Verdicts(HashMap<String, Verdict>);

/// What became of the verdicts of a sheet.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Applied {
    pub verdicts: usize,
    /// Those of them that changed a case.
    pub changes: usize,
    /// How many cases have a verdict only for other answers than they now have.
    pub outdated: usize,
}

impl Verdicts {
    /// The columns that are read. A sheet may have any others.
    pub const KEY: &str = "key";
    pub const VERDICT: &str = "verdict";

    /// The positions of the key and the verdict, if `table` is a review sheet.
    pub fn columns(table: &Table) -> Result<[usize; 2]> {
        let column = |name| {
            table.column(name).map_err(|_| {
                let file = &table.name;
                Error::input(format!("`{file}` is not a review sheet: it has no column `{name}`"))
                    .with_help("`--review` starts one in a new file; keep its `key` and `verdict`")
            })
        };
        Ok([column(Self::KEY)?, column(Self::VERDICT)?])
    }

    pub fn read(table: &Table) -> Result<Verdicts> {
        let [key, verdict] = Self::columns(table)?;
        let mut verdicts = HashMap::new();
        for row in table.rows.iter().filter(|row| !row.cells[verdict].trim().is_empty()) {
            let fault = |fault: String, help: &str| {
                Error::input(format!("{}:{}: {fault}", table.name, row.line)).with_help(help)
            };
            let (key, word) = (row.cells[key].trim().to_lowercase(), &row.cells[verdict]);
            let verdict = Self::named(word).ok_or_else(|| {
                let unknown = format!("`{}` is not a verdict", excerpt(word));
                fault(unknown, "write `pass` or `fail`, or leave the cell empty")
            })?;
            if case_of(&key).is_none() {
                let damaged = format!("`{}` is not the key of a case", excerpt(&key));
                return Err(fault(damaged, "leave the column `key` as `--review` wrote it"));
            }
            let (first, line) = *verdicts.entry(key).or_insert((verdict, row.line));
            if first != verdict {
                let clash = format!("line {line} gives the same case the other verdict");
                return Err(fault(clash, "keep one of the two rows"));
            }
        }
        Ok(Verdicts(verdicts.into_iter().map(|(key, (verdict, _))| (key, verdict)).collect()))
    }

    /// "Yes" and "no" are refused: they could answer whether it passes, or whether the judge is right.
    fn named(word: &str) -> Option<Verdict> {
        match word.trim().to_lowercase().as_str() {
            "pass" | "passed" | "p" => Some(Verdict::Passed),
            "fail" | "failed" | "f" => Some(Verdict::Failed),
            _ => None,
        }
    }

    /// Gives the judged cases of `results` these verdicts, and sums them up again.
    pub fn apply(&self, results: &mut Results) -> Applied {
        let known: HashSet<_> = self.0.keys().filter_map(|key| case_of(key)).collect();
        let mut applied = Applied::default();
        for test in &mut results.tests {
            let earlier = applied.changes;
            let cases = test.cases.iter_mut().filter(|case| known.contains(&case.id.0));
            for case in cases.filter(|case| case.verdict.is_judged()) {
                let Some(&verdict) = self.0.get(&case.review_key()) else {
                    applied.outdated += 1;
                    continue;
                };
                applied.verdicts += 1;
                applied.changes += usize::from(case.verdict != verdict);
                case.review(verdict);
            }
            if applied.changes > earlier {
                test.recount();
            }
        }
        if applied.changes > 0 {
            results.capabilities = CapabilityResult::of_each(&results.tests);
            results.groups = TestResult::groups(&results.tests);
            if results.is_whole() {
                results.gates = GateResult::of_each(&results.tests, &results.evaluations);
            }
        }
        applied
    }
}

/// The id of the case that `key` is of, if it is a key.
fn case_of(key: &str) -> Option<u64> {
    let number = |digits: &str| u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 16);
    let (case, answers) = key.strip_prefix("case-")?.split_once('-')?;
    number(answers).and(number(case))
}

impl CaseResult {
    /// The id, and a hash of each input's different answers. No spreadsheet takes it for a number.
    pub(crate) fn review_key(&self) -> String {
        let variants = self.variants.iter().map(|variant| &variant.prediction);
        let key =
            [&self.prediction].into_iter().chain(variants).fold(Key::default(), |key, all| {
                let answers =
                    all.iter().filter_map(|it| it.generation()).flat_map(|it| it.answers());
                let answers: BTreeSet<_> = answers.map(ToString::to_string).collect();
                answers
                    .iter()
                    .fold(key.number(answers.len() as u64), |key, answer| key.text(answer))
            });
        format!("case-{}-{:016x}", self.id, key.digest() as u64)
    }

    pub(crate) fn reviewed(&self) -> Option<Reviewed> {
        self.finding.as_ref()?.reviewed
    }

    /// Whether it is borderline, and nobody has yet given it a verdict.
    pub(crate) fn awaits_review(&self) -> bool {
        self.is_borderline() && self.reviewed().is_none()
    }

    /// The verdict before any review.
    pub(crate) fn judges_verdict(&self) -> Verdict {
        unreviewed(self.verdict, self.finding.as_deref())
    }

    /// An overruled case takes with it the variants that were in doubt or, if none was, them all.
    fn review(&mut self, verdict: Verdict) {
        let (is_overruled, is_clear) = (self.judges_verdict() != verdict, !self.is_borderline());
        for variant in self.variants.iter_mut().filter(|it| it.verdict.is_judged()) {
            let (own, finding) = (&mut variant.verdict, &mut variant.finding);
            if is_clear || finding.as_ref().is_some_and(|finding| finding.borderline) {
                let judged = unreviewed(*own, finding.as_deref());
                mark(own, finding, if is_overruled { verdict } else { judged });
            }
        }
        mark(&mut self.verdict, &mut self.finding, verdict);
    }
}

fn unreviewed(verdict: Verdict, finding: Option<&Finding>) -> Verdict {
    match (verdict, finding.and_then(|finding| finding.reviewed)) {
        (Verdict::Passed, Some(Reviewed::Overruled)) => Verdict::Failed,
        (Verdict::Failed, Some(Reviewed::Overruled)) => Verdict::Passed,
        _ => verdict,
    }
}

fn mark(own: &mut Verdict, finding: &mut Option<Box<Finding>>, verdict: Verdict) {
    let agrees = unreviewed(*own, finding.as_deref()) == verdict;
    let reviewed = if agrees { Reviewed::Confirmed } else { Reviewed::Overruled };
    (*own, finding.get_or_insert_default().reviewed) = (verdict, Some(reviewed));
}
