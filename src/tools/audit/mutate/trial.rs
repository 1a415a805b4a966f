//! One mutant on its way through the cases, asked first where a kill is likeliest and cheapest.
//!
//! The order decides what a kill costs and which test is first to it, but not whether there is one.

use std::sync::Arc;

use indexmap::IndexSet;

use super::detectors::Detector;
use super::findings::Cell;
use super::looks::{Look, LookTally};
use crate::base::error::Error;
use crate::base::event::Watcher;
use crate::base::metrics::mcnemar;
use crate::base::sorting::Rank;
use crate::cases::judge::Verdict;
use crate::model::Precision;
use crate::pipeline::run::{Again, Serving};

/// The fewest cases of a round, and of one look in it. Both grow with the cases asked, so that a
/// large suite takes few rounds.
const ROUND: usize = 32;
const STEP: usize = 6;

/// No search gives up before it has asked this many cases, so that of a small suite never does.
const PATIENCE: usize = 1_000;

/// Why a trial has no verdict.
pub(super) enum Stop {
    /// The mutant gave no valid answer where the original gave one.
    Crashed(Arc<str>),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(super) struct KillerSearch {
    /// The part that kills the mutant.
    pub killer: Option<usize>,
    /// Whether no look was given up.
    pub is_exhaustive: bool,
}

pub(super) struct MutantTrial<'a> {
    parts: &'a [Detector<'a>],
    again: Again<'a>,
    /// The mutant's, on each case of each part that it has been asked.
    verdicts: Vec<Vec<Option<Verdict>>>,
}

impl<'a> MutantTrial<'a> {
    pub fn new(
        parts: &'a [Detector<'a>],
        mutant: &'a Serving,
        watcher: &'a Watcher,
        precision: Precision,
    ) -> MutantTrial<'a> {
        let verdicts = parts.iter().map(|part| vec![None; part.cases.len()]).collect();
        MutantTrial { parts, again: Again::new(mutant, watcher, precision), verdicts }
    }

    /// Asks every case of the parts that are `wanted`.
    pub fn ask_whole(&mut self, wanted: impl Fn(&Detector<'a>) -> bool) -> Result<(), Stop> {
        let parts = self.parts.iter().enumerate().filter(|(_, part)| wanted(part));
        let cases =
            parts.flat_map(|(index, part)| (0..part.cases.len()).map(move |it| (index, it)));
        let cases: Vec<_> = cases.filter(|&(part, it)| self.verdicts[part][it].is_none()).collect();
        self.ask(&cases)
    }

    /// Asks cases until one of `looks` kills or none can, or, if it `may_give_up`, none is likely
    /// to. `kills` has how many other mutants each part has killed.
    pub fn search(
        &mut self,
        looks: &[Look],
        kills: &[usize],
        may_give_up: bool,
    ) -> Result<KillerSearch, Stop> {
        let mut asked = 0;
        loop {
            let tallied = looks.iter().map(|look| (look, self.tally(look.part, look.cases)));
            let mut open: Vec<_> = tallied.filter(|(look, tally)| look.is_open(*tally)).collect();
            let met = open.iter().filter(|(look, tally)| look.is_met_by(*tally));
            let killer = met.min_by(|a, b| chance(a.1).total_cmp(&chance(b.1)));
            if killer.is_some() || open.is_empty() {
                let killer = killer.map(|(look, _)| look.part);
                return Ok(KillerSearch { killer, is_exhaustive: true });
            }
            if open.iter().any(|(look, tally)| look.is_hopeful(*tally)) {
                open.retain(|(look, tally)| look.is_hopeful(*tally));
            } else if may_give_up && asked >= PATIENCE {
                return Ok(KillerSearch { killer: None, is_exhaustive: false });
            }
            let promise = |(look, tally)| (self.promise(look, tally, kills), look, tally);
            let mut ranked: Vec<_> = open.into_iter().map(promise).collect();
            ranked.rank_by(|a, b| b.0.total_cmp(&a.0));
            let mut round = IndexSet::new();
            for (_, look, tally) in ranked {
                // Whether failing cases now pass matters only once enough others have failed.
                let cases = self.unasked(look, !look.is_nearly_met_by(tally));
                round.extend(cases.take(STEP.max(tally.tried / 2)).map(|case| (look.part, case)));
                if round.len() >= ROUND.max(asked / 8) {
                    break;
                }
            }
            asked += round.len();
            self.ask(&Vec::from_iter(round))?;
        }
    }

    /// The places of the look's cases that the original `passed` or failed, from the least firm.
    fn unasked(&self, look: &Look, passed: bool) -> impl Iterator<Item = usize> {
        let (part, verdicts, end) = (&self.parts[look.part], &self.verdicts[look.part], look.cases);
        part.by_firmness.iter().copied().filter(move |&case| {
            case < end && verdicts[case].is_none() && part.cases[case].passed == passed
        })
    }

    /// A guess at the look's net new failures for each byte asked. Before any case is asked, it
    /// rests on how firm the next ones are, and on what the test has done to other mutants.
    fn promise(&self, look: &Look, tally: LookTally, kills: &[usize]) -> f64 {
        let part = &self.parts[look.part];
        let next = self.unasked(look, true).take(2 * STEP).map(|case| part.cases[case].firmness);
        let frailty: f64 = next.map(|firmness| 0.7_f64.powi(firmness as i32)).sum();
        let prior = frailty / (2 * STEP) as f64 * (1.0 + kills[look.part] as f64).sqrt();
        let net = tally.newly_failing.saturating_sub(tally.newly_passing) as f64;
        (net + prior) / (tally.tried + 2) as f64 / part.bytes
    }

    fn ask(&mut self, places: &[(usize, usize)]) -> Result<(), Stop> {
        let cases = places.iter().map(|&(part, case)| self.parts[part].cases[case].case.clone());
        for (&(part, case), result) in places.iter().zip(self.again.judge(cases.collect())?) {
            let verdict = self.parts[part].verdict(case, &result);
            if verdict == Verdict::Errored {
                return Err(Stop::Crashed(result.error.unwrap_or("a case errored".into())));
            }
            self.verdicts[part][case] = Some(verdict);
        }
        Ok(())
    }

    /// Of the first `cases` of a part. One that the mutant has filtered counts for neither side.
    pub fn tally(&self, part: usize, cases: usize) -> LookTally {
        let mut tally = LookTally::default();
        for (case, verdict) in self.parts[part].cases[..cases].iter().zip(&self.verdicts[part]) {
            tally.tried += usize::from(case.passed && verdict.is_some());
            match (case.passed, verdict) {
                (true, None) => tally.may_fail += 1,
                (false, None) => tally.may_pass += 1,
                (true, Some(Verdict::Failed)) => tally.newly_failing += 1,
                (false, Some(Verdict::Passed)) => tally.newly_passing += 1,
                _ => {}
            }
        }
        tally
    }

    pub fn passes(&self, part: usize, case: usize) -> bool {
        self.verdicts[part][case] == Some(Verdict::Passed)
    }

    /// The counts of a whole part, as far as it has been asked.
    pub fn cell(&self, part: usize) -> Cell {
        let Detector { name, cases, .. } = &self.parts[part];
        let LookTally { newly_failing, newly_passing, .. } = self.tally(part, cases.len());
        Cell { name: name.clone(), newly_failing, newly_passing, kills: false }
    }

    /// Of the tests of `looks` that got worse on the cases asked, the one that did most clearly.
    pub fn nearest(&self, looks: &[Look]) -> Option<Cell> {
        let whole = |look: &Look| self.tally(look.part, self.parts[look.part].cases.len());
        let tallies = looks.iter().map(|look| (look.part, whole(look)));
        let worse = tallies.filter(|(_, tally)| tally.newly_failing > tally.newly_passing);
        worse.min_by(|a, b| chance(a.1).total_cmp(&chance(b.1))).map(|(part, _)| self.cell(part))
    }
}

fn chance(tally: LookTally) -> f64 {
    mcnemar(tally.newly_failing, tally.newly_passing)
}
