//! The verdicts of a generation suite: checks on what a model wrote, and relations between what it
//! wrote for an original and for a variant.
//!
//! An input may have been asked several times. One answer that lacks a property is a failure. A
//! relation must give the same verdict for every pair of repeats, or else the case is noisy.

mod amounts;
mod check;
mod compiled;
mod noise;
mod properties;
mod prose;
mod reading;
mod ruling;
mod scores;
#[cfg(test)]
mod tests;

pub(crate) use check::{Check, Gap, Kept, Property, Relation, Unit};
pub(crate) use compiled::{Pattern, Schema};
use ruling::Misfit;
pub(crate) use ruling::{Finding, Reviewed, Ruling};
pub(crate) use scores::{Score, Scorer, Scores};

use super::{Direction, Reason, Verdict};
use crate::output::Written;
use crate::text::Input;

const NOISY: Verdict = Verdict::Filtered(Reason::Noisy);

/// An input with each of its answers. All the inputs of a case have as many, and at least one.
#[derive(Clone, Debug)]
pub(crate) struct Asked<'a> {
    pub input: &'a Input,
    pub answers: Vec<&'a Written>,
}

/// The rulings on a case and on each of its variants.
#[derive(Debug)]
pub(crate) struct Rulings {
    pub case: Ruling,
    /// Each with the position of a variant against which it fails, in a case with no original.
    pub variants: Vec<(Ruling, Option<usize>)>,
}

#[derive(Clone, Copy)]
struct Said<'a> {
    input: &'a Input,
    answer: &'a Written,
}

/// What one check looks at. A case of one text has it on both sides.
#[derive(Clone, Copy)]
struct Pair<'a> {
    original: Said<'a>,
    variant: Said<'a>,
    /// An answer of each variant of the case, and the position of this one's among them.
    variants: &'a [&'a Written],
    position: usize,
}

/// Judges the cases that have one expectation.
pub(crate) struct Judge<'a> {
    pub check: &'a Check,
    /// What the original's answer must meet for the test to apply.
    pub given: Option<&'a Check>,
    pub scores: &'a mut Scores,
}

impl Judge<'_> {
    /// Judges a case. With no original, each variant is held against every other.
    pub fn case(&mut self, original: Option<&Asked<'_>>, variants: &[Asked<'_>]) -> Rulings {
        let positions = 0..variants.len();
        let rulings: Vec<_> = match original {
            Some(only) if variants.is_empty() => {
                return Rulings { case: self.each_answer(self.check, only), variants: Vec::new() };
            }
            Some(original) => {
                let unfit = self.unfit(original);
                let ruling =
                    |own| unfit.clone().unwrap_or_else(|| self.pair(original, variants, own));
                positions.map(ruling).map(|ruling| (ruling, None)).collect()
            }
            None => {
                let unfit: Vec<_> = variants.iter().map(|variant| self.unfit(variant)).collect();
                positions.map(|own| self.against_the_rest(own, variants, &unfit)).collect()
            }
        };
        let case = overall(rulings.iter().map(|(ruling, _)| ruling.clone()).collect());
        // Beside noise, what passed and what failed may be luck.
        let settled = |(ruling, against): (Ruling, _)| match case.verdict {
            NOISY if ruling.verdict != NOISY => (Ruling::filtered(Reason::Noisy), None),
            _ => (ruling, against),
        };
        Rulings { variants: rulings.into_iter().map(settled).collect(), case }
    }

    fn against_the_rest(
        &mut self,
        own: usize,
        variants: &[Asked<'_>],
        unfit: &[Option<Ruling>],
    ) -> (Ruling, Option<usize>) {
        let others: Vec<_> = (0..variants.len()).filter(|&other| other != own).collect();
        let against = |&other: &usize| {
            unfit[other].clone().unwrap_or_else(|| self.pair(&variants[other], variants, own))
        };
        let rulings: Vec<_> = others.iter().map(against).collect();
        let ruling = overall(rulings.clone());
        let failing =
            rulings.iter().position(|each| *each == ruling && each.verdict == Verdict::Failed);
        (ruling, failing.map(|position| others[position]))
    }

    /// The ruling on an input whose own answers are not alike, if they are not.
    fn noise_in(&mut self, asked: &Asked<'_>) -> Option<Ruling> {
        for first in asked.distinct() {
            for second in asked.distinct().filter(|second| second.answer != first.answer) {
                let repeats = Pair { variant: second, ..Pair::alone(first) };
                if let Some(ruling) = noise::between(self.check, repeats, self.scores) {
                    let why = format!("between two answers to one input, {}", ruling.finding.why);
                    return Some(Ruling::new(NOISY, why));
                }
            }
        }
        None
    }

    /// Why nothing can be learned by comparing with `original`, if that is so.
    fn unfit(&mut self, original: &Asked<'_>) -> Option<Ruling> {
        if let Some(noisy) = self.noise_in(original) {
            return Some(noisy);
        }
        let ruling = self.each_answer(self.given?, original);
        match ruling.verdict {
            Verdict::Passed => None,
            Verdict::Errored => Some(ruling),
            _ => Some(Ruling::filtered(Reason::OnlyIf)),
        }
    }

    /// Judges a check that compares nothing.
    fn each_answer(&mut self, check: &Check, asked: &Asked<'_>) -> Ruling {
        let rulings: Vec<_> = (0..asked.answers.len())
            .map(|repeat| about(repeat, judge(check, Pair::alone(asked.said(repeat)), self.scores)))
            .collect();
        let failed = rulings.iter().filter(|ruling| ruling.verdict == Verdict::Failed).count();
        let mut ruling = Ruling::all(rulings);
        if ruling.verdict == Verdict::Failed && failed < asked.answers.len() {
            ruling.finding.why += &format!(" (in {failed} of {} repeats)", asked.answers.len());
        }
        ruling
    }

    /// Judges each answer of one of the `variants` against each of the original's.
    fn pair(&mut self, original: &Asked<'_>, variants: &[Asked<'_>], position: usize) -> Ruling {
        let own = &variants[position];
        if !self.check.is_relation() {
            return self.each_answer(self.check, own);
        }
        // Where a change is wanted, a variant that changes by itself tells nothing either.
        if noise::wants_sameness(self.check) == Some(false)
            && let Some(noisy) = self.noise_in(own)
        {
            return noisy;
        }
        let mut rulings = Vec::new();
        for repeat in 0..own.answers.len() {
            let answers: Vec<_> = variants.iter().map(|variant| variant.answers[repeat]).collect();
            for original in original.distinct() {
                let pair =
                    Pair { original, variant: own.said(repeat), variants: &answers, position };
                rulings.push(about(repeat, judge(self.check, pair, self.scores)));
            }
        }
        let is_unanimous = rulings.iter().all(|ruling| ruling.verdict == Verdict::Failed);
        let ruling = Ruling::all(rulings);
        if ruling.verdict != Verdict::Failed || is_unanimous {
            return ruling;
        }
        let why = format!("only in some repeats, {}", ruling.finding.why);
        about(ruling.finding.repeat, Ruling::new(NOISY, why))
    }
}

/// The ruling on a case. Noise outweighs a failure: the more variants, the likelier one by luck.
fn overall(rulings: Vec<Ruling>) -> Ruling {
    let noisy = rulings.iter().find(|ruling| ruling.verdict == NOISY).cloned();
    let gravest = Ruling::all(rulings);
    noisy.filter(|_| gravest.verdict != Verdict::Errored).unwrap_or(gravest)
}

fn about(repeat: usize, mut ruling: Ruling) -> Ruling {
    ruling.finding.repeat = repeat;
    ruling
}

impl<'a> Asked<'a> {
    fn said(&self, repeat: usize) -> Said<'a> {
        Said { input: self.input, answer: self.answers[repeat] }
    }

    /// The first of each of its different answers.
    fn distinct(&self) -> impl Iterator<Item = Said<'a>> {
        let is_new = |&repeat: &usize| !self.answers[..repeat].contains(&self.answers[repeat]);
        (0..self.answers.len()).filter(is_new).map(|repeat| self.said(repeat))
    }
}

impl<'a> Pair<'a> {
    fn alone(said: Said<'a>) -> Pair<'a> {
        Pair { original: said, variant: said, variants: &[], position: 0 }
    }
}

fn judge(check: &Check, pair: Pair<'_>, scores: &mut Scores) -> Ruling {
    let mut each = |parts: &[Check]| parts.iter().map(|part| judge(part, pair, scores)).collect();
    let ruling = match check {
        Check::All(parts) => Ok(Ruling::all(each(parts))),
        Check::Any(parts) => Ok(Ruling::any(each(parts))),
        Check::Not(part) => Ok(judge(part, pair, scores).negated()),
        Check::Property(property) => properties::judge(property, pair.variant.answer),
        Check::Relation(relation) => relate(relation, pair, scores),
    };
    ruling.unwrap_or_else(|Misfit(why)| Ruling::new(Verdict::Errored, why))
}

fn relate(relation: &Relation, pair: Pair<'_>, scores: &mut Scores) -> Result<Ruling, Misfit> {
    let is_empty = |said: Said<'_>| {
        said.answer.is_empty() || reading::as_items(said.answer).is_some_and(|list| list.is_empty())
    };
    match relation {
        // A model that says nothing at all would pass every test of sameness.
        Relation::Similar { .. }
        | Relation::Same { .. }
        | Relation::Equivalent
        | Relation::Equal
            if is_empty(pair.original) && is_empty(pair.variant) =>
        {
            Ok(Ruling::filtered(Reason::Empty))
        }
        Relation::Similar { at_least } => Ok(prose::similar(*at_least, pair, scores)),
        Relation::Consistent { at_most } => Ok(prose::consistent(*at_most, pair, scores)),
        Relation::Keeps { kinds, words, share } => Ok(prose::keeps(kinds, words, *share, pair)),
        Relation::SameStructure { words } => Ok(prose::same_structure(*words, pair)),
        Relation::Same { ignore_case } => Ok(prose::same(*ignore_case, pair)),
        Relation::Differs { ignore_case } => Ok(prose::same(*ignore_case, pair).negated()),
        Relation::Equivalent => amounts::equivalent(pair, "`equivalent`"),
        Relation::Equal => amounts::equal(pair),
        Relation::Subset => amounts::subset(pair),
        Relation::Superset => amounts::superset(pair),
        Relation::Disjoint => amounts::disjoint(pair, [pair.original.answer].into_iter()),
        Relation::DisjointVariants => {
            let (before, own_and_after) = pair.variants.split_at(pair.position);
            amounts::disjoint(pair, before.iter().chain(own_and_after.iter().skip(1)).copied())
        }
        Relation::Complete => amounts::complete(pair),
        Relation::Difference(gap) => amounts::difference(gap, pair),
        Relation::NotUp { tolerance } => amounts::holds(Direction::Up, *tolerance, pair),
        Relation::NotDown { tolerance } => amounts::holds(Direction::Down, *tolerance, pair),
    }
}
