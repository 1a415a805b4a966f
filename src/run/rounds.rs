//! One test on its way through a run: its cases are drawn and judged in rounds.

use crate::case::Case;
use crate::expand::Cases;
use crate::judge::Verdict;
use crate::metrics::Margin;
use crate::results::CaseResult;
use crate::shard::Shard;
use crate::suite::Test;

/// Under a margin, a test gives up once it has drawn this many cases and judged under 1 in 20.
const PATIENCE: usize = 2_000;

pub(super) struct Underway<'a> {
    pub test: &'a Test,
    cases: Cases<'a>,
    pub results: Vec<CaseResult>,
}

impl<'a> Underway<'a> {
    pub fn new(test: &'a Test, cases: Cases<'a>) -> Underway<'a> {
        Underway { test, cases, results: Vec::new() }
    }

    /// The cases of the next round: all that are left, or as many as `margin` asks for.
    pub fn draw(&mut self, margin: Option<Margin>, shard: Option<Shard>) -> Vec<Case> {
        let wanted = margin.map_or(usize::MAX, |margin| self.still_needed(margin));
        self.cases
            .by_ref()
            .take(wanted)
            .filter(|case| shard.is_none_or(|shard| shard.holds(case.id)))
            .collect()
    }

    fn still_needed(&self, margin: Margin) -> usize {
        let count = |verdict| self.results.iter().filter(|case| case.verdict == verdict).count();
        let (failed, drawn) = (count(Verdict::Failed), self.results.len());
        let judged = failed + count(Verdict::Passed);
        let hopeless =
            (drawn >= PATIENCE && judged * 20 < drawn) || count(Verdict::Errored) > judged;
        if hopeless { 0 } else { margin.still_needed(failed, judged) }
    }
}
