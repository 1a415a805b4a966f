//! The verdict on a case whose inputs were each asked several times: a fault, or noise?
//!
//! If the change to the input does nothing, the original's answers and the variant's are draws from
//! one hat. So a permutation test tells how often noise alone would part them as far as they are.

use std::collections::HashMap;

use itertools::Itertools;

use super::ruling::Ruling;
use super::verdict::{NOISY, Reason, Verdict};
use super::walk::{Judgement, Shape, walk};

/// With this many repeats, a fault shows through one stray answer in ten. No more are weighed, as
/// the test goes through every way to halve twice as many.
pub(crate) const AMPLE_REPEATS: usize = 10;
/// How often noise alone may fail a case.
const LUCK: f64 = 0.002;
/// Answers that noise would part so far more often than this are not worth more calls.
const DOUBT: f64 = 0.5;

/// The ruling on one variant against one original.
struct Weighed {
    ruling: Ruling,
    /// Whether it is a failure that noise cannot explain.
    is_proven: bool,
}

/// Judges one answer, against another unless the case is of one text. Each comes with the position
/// of the input that it is to be taken for.
type AnswerRule<'r, 'a, A, E> =
    dyn FnMut(Option<(usize, &'a A)>, (usize, &'a A)) -> Result<Ruling, E> + 'r;

/// Judges a case from the `answers` to each of its inputs, which all have as many.
pub(crate) fn weigh<'a, A: PartialEq, E>(
    shape: Shape,
    answers: &'a [Vec<A>],
    rule: &mut AnswerRule<'_, 'a, A, E>,
) -> Result<Judgement, E> {
    let of_variant = |own| shape.counterparts(own).map(move |other| (other, own));
    let compared: Vec<_> = shape.variants().flat_map(of_variant).collect();
    let mut weighed: HashMap<_, Weighed> = HashMap::new();
    for &(other, own) in &compared {
        let pool = answers[other].iter().chain(&answers[own]).collect();
        let mut pool = Pool::new(pool, |[a, b]| rule(Some((other, a)), (own, b)));
        weighed.insert((other, own), pool.weigh(LUCK / compared.len() as f64)?);
    }
    let rulings = || weighed.values().map(|pair| &pair.ruling);
    let has_noise = rulings().any(|ruling| ruling.verdict == NOISY);
    let is_suspect = rulings().any(|it| it.verdict == Verdict::Failed || it.finding.is_suspect);
    let mut settled =
        |original: Option<usize>, own: usize| match original.map(|other| &weighed[&(other, own)]) {
            // Beside noise a failure must be proven: the more variants, the likelier one by luck.
            Some(Weighed { ruling, is_proven: false })
                if has_noise && ruling.verdict == Verdict::Failed =>
            {
                Ok(Ruling::filtered(Reason::Noisy))
            }
            Some(pair) => Ok(pair.ruling.clone()),
            // One bad answer to a lone input is a failure.
            None => {
                let of_repeat = |(repeat, answer)| Ok(rule(None, (own, answer))?.about(repeat));
                answers[own].iter().enumerate().map(of_repeat).try_collect().map(Ruling::all)
            }
        };
    let mut judgement = walk(shape, &mut settled, gravest)?;
    judgement.case.finding.is_suspect = is_suspect && judgement.case.verdict == NOISY;
    Ok(judgement)
}

/// Noise outweighs a pass.
fn gravest(rulings: Vec<Ruling>) -> Ruling {
    let noisy = rulings.iter().find(|ruling| ruling.verdict == NOISY).cloned();
    let all = Ruling::all(rulings);
    noisy.filter(|_| !matches!(all.verdict, Verdict::Failed | Verdict::Errored)).unwrap_or(all)
}

/// The answers to an original and then those to a variant. Each distinct pair is judged once.
struct Pool<'a, A, J> {
    answers: Vec<&'a A>,
    /// For each answer, the position of the first that equals it.
    firsts: Vec<usize>,
    judge: J,
    rulings: HashMap<[usize; 2], Ruling>,
}

impl<'a, A: PartialEq, E, J: FnMut([&'a A; 2]) -> Result<Ruling, E>> Pool<'a, A, J> {
    fn new(answers: Vec<&'a A>, judge: J) -> Self {
        let first = |own: usize| (0..own).find(|&it| answers[it] == answers[own]).unwrap_or(own);
        let firsts = (0..answers.len()).map(first).collect();
        Pool { answers, firsts, judge, rulings: HashMap::new() }
    }

    fn ruling(&mut self, original: usize, variant: usize) -> Result<&Ruling, E> {
        let pair = [self.firsts[original], self.firsts[variant]];
        if !self.rulings.contains_key(&pair) {
            let ruling = (self.judge)(pair.map(|position| self.answers[position]))?;
            self.rulings.insert(pair, ruling);
        }
        Ok(&self.rulings[&pair])
    }

    fn fails(&mut self, original: usize, variant: usize) -> Result<bool, E> {
        Ok(self.ruling(original, variant)?.verdict == Verdict::Failed)
    }

    fn weigh(&mut self, luck: f64) -> Result<Weighed, E> {
        let repeats = self.answers.len() / 2;
        let mut across = Vec::new();
        for (original, repeat) in pairs(repeats) {
            across.push(self.ruling(original, repeats + repeat)?.clone().about(repeat));
        }
        let failed = across.iter().filter(|ruling| ruling.verdict == Verdict::Failed).count();
        let (all, mut ruling) = (across.len(), Ruling::all(across));
        if ruling.verdict != Verdict::Failed {
            return Ok(Weighed { ruling, is_proven: false });
        }
        if failed == all && !self.original_varies()? {
            return Ok(Weighed { ruling, is_proven: repeats >= AMPLE_REPEATS });
        }
        let most = if repeats < AMPLE_REPEATS { DOUBT } else { luck };
        let chance = if 2 * failed > all { self.chance(most)? } else { 1.0 };
        let is_proven = chance <= luck && self.original_can_pass()?;
        let tally = match failed == all && !is_proven {
            true => "the answers to the original differ as much among themselves".to_owned(),
            false => format!("it fails in {failed} of {all} pairs of repeats"),
        };
        let finding = &mut ruling.finding;
        finding.why += &format!("{}{tally}", if finding.why.is_empty() { "" } else { "; " });
        if !is_proven {
            (finding.is_suspect, finding.borderline) = (chance <= most, false);
            ruling.verdict = NOISY;
        }
        Ok(Weighed { ruling, is_proven })
    }

    /// Whether two answers to the original break a relation that each of them meets with itself.
    fn original_varies(&mut self) -> Result<bool, E> {
        for (a, b) in pairs(self.answers.len() / 2) {
            if self.firsts[a] != self.firsts[b]
                && self.fails(a, b)?
                && !self.fails(a, a)?
                && !self.fails(b, b)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether any two answers to the original meet the relation. If none do, no variant could.
    fn original_can_pass(&mut self) -> Result<bool, E> {
        for (a, b) in pairs(self.answers.len() / 2) {
            if a != b && !self.fails(a, b)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The share of the ways to halve the answers in which as many pairs fail as do now. The count
    /// stops once it is over `most`.
    fn chance(&mut self, most: f64) -> Result<f64, E> {
        let repeats = self.answers.len() / 2;
        let half = repeats.min(AMPLE_REPEATS);
        let taken: Vec<_> = (0..half).chain(repeats..repeats + half).collect();
        let mut fails_with = vec![0_u32; taken.len()];
        for (a, b) in pairs(taken.len()).filter(|(a, b)| a != b) {
            fails_with[a] |= u32::from(self.fails(taken[a], taken[b])?) << b;
        }
        let failing = |originals: u32| -> u32 {
            let own = fails_with.iter().enumerate().filter(|(a, _)| originals >> a & 1 == 1);
            own.map(|(_, variants)| (variants & !originals).count_ones()).sum()
        };
        let ways = (1..=half).fold(1, |ways, n| ways * (half + n) / n);
        let seen = failing((1 << half) - 1);
        let halves = (0..1_u32 << taken.len()).filter(|set| set.count_ones() as usize == half);
        let enough = (most * ways as f64) as usize + 1;
        Ok(halves.filter(|&set| failing(set) >= seen).take(enough).count() as f64 / ways as f64)
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).cartesian_product(0..count)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::Verdict::{Failed, Passed};
    use super::*;

    fn same([a, b]: [&char; 2]) -> Result<Ruling, Infallible> {
        Ok(Ruling::new(Verdict::of(a == b), ""))
    }

    /// Each letter is an answer, and each word the answers to one input.
    fn ruled(inputs: &str) -> Ruling {
        let answers: Vec<Vec<_>> = inputs.split(' ').map(|own| own.chars().collect()).collect();
        let shape = Shape::Variants(answers.len() - 1);
        let Ok(judgement) = weigh(shape, &answers, &mut |a, b| same([a.unwrap().1, b.1]));
        judgement.case
    }

    #[test]
    fn a_failure_among_varying_answers_counts_only_past_what_noise_would_do() {
        for (inputs, expected, is_suspect) in [
            ("a a", Passed, false),
            ("a b", Failed, false),
            ("aaa bcd", Failed, false),
            ("aba bab", NOISY, false),
            ("abc def", NOISY, false),
            ("aab nnn", NOISY, true),
            ("aaa nnn aab", NOISY, true),
            ("aabababbab nnnnnnnnnn", Failed, false),
            ("aaaaanaaaa nnannnnnnn", Failed, false),
            ("aaaaaaaaaa nnnnnnnnnn abababaaab", Failed, false),
            ("aaanaanaaa nnannnannn", NOISY, false),
            ("abcdefghij klmnopqrst", NOISY, false),
            ("abcdefghij nnnnnnnnnn", NOISY, true),
        ] {
            let ruling = ruled(inputs);
            assert_eq!(
                (ruling.verdict, ruling.finding.is_suspect),
                (expected, is_suspect),
                "{inputs}"
            );
        }
    }

    #[test]
    fn with_two_answers_the_chance_is_that_of_fishers_exact_test() {
        // Two-sided, on the tables [[9, 1], [1, 9]] and [[3, 0], [1, 2]].
        for (answers, expected) in [("aaaaaaaaabbbbbbbbbba", 202.0 / 184_756.0), ("aaaabb", 0.4)] {
            let answers: Vec<_> = answers.chars().collect();
            assert_eq!(Pool::new(answers.iter().collect(), same).chance(1.0), Ok(expected));
        }
    }
}
