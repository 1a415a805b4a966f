//! The verdicts on inputs that may have been asked several times.
//!
//! One answer that lacks a property is a failure. A relation must give the same verdict for every
//! pair of repeats, or else the case is noisy, unless it fails far more often than noise would have it.

use std::convert::Infallible;

use super::check::Check;
use super::checking::apply;
use super::noise;
use super::pair::{Pair, Side};
use super::scores::Scores;
use crate::base::text::Input;
use crate::cases::judge::prediction::Generation;
use crate::cases::judge::repeats::{AMPLE_REPEATS, weigh};
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::{NOISY, Reason, Verdict};
use crate::cases::judge::walk::{Judgement, Shape, walk};

/// Judges a case from what was written for each of its inputs, which were all asked as often.
///
/// `given` is what the original's answer must meet for the test to apply.
pub(crate) fn judge(
    check: &Check,
    given: Option<&Check>,
    shape: Shape,
    predictions: &[(&Input, &Generation)],
    scores: &mut Scores,
) -> Judgement {
    let inputs: Vec<Vec<_>> = predictions
        .iter()
        .map(|&(input, own)| own.answers().map(|answer| Side { input, answer }).collect())
        .collect();
    let mut rules = Rules { check, given, shape, inputs: &inputs, scores };
    let originals = inputs.iter().take(shape.originals().len());
    let unfit: Vec<_> = originals.map(|original| rules.unfit(original)).collect();
    let mut rule = |original: Option<usize>, own: usize| {
        Ok::<_, Infallible>(match original {
            Some(other) => unfit[other].clone().unwrap_or_else(|| rules.pair(other, own)),
            None => rules.each_answer(check, &inputs[own]),
        })
    };
    let Ok(mut judgement) = walk(shape, &mut rule, overall);
    if judgement.case.verdict != NOISY {
        return judgement;
    }
    if noise::wants_sameness(check) == Some(true) {
        let weighed = rules.through_noise();
        let has_failed = weighed.case.verdict == Verdict::Failed;
        if has_failed && inputs[0].len() >= AMPLE_REPEATS {
            return weighed;
        }
        judgement.case.finding.is_suspect = weighed.case.finding.is_suspect || has_failed;
    }
    // Beside noise, what passed and what failed may be luck.
    let steady = judgement.variants.iter_mut().filter(|variant| variant.verdict != NOISY);
    steady.for_each(|variant| *variant = Ruling::filtered(Reason::Noisy));
    judgement
}

struct Rules<'a> {
    check: &'a Check,
    given: Option<&'a Check>,
    shape: Shape,
    /// For each input of the case, its repeats.
    inputs: &'a [Vec<Side<'a>>],
    scores: &'a mut Scores,
}

impl<'a> Rules<'a> {
    /// Looks for a fault in a noisy case.
    fn through_noise(&mut self) -> Judgement {
        let answers = |repeats: &Vec<Side<'a>>| repeats.iter().map(|side| side.answer).collect();
        let answers: Vec<Vec<_>> = self.inputs.iter().map(answers).collect();
        let Ok(judgement) = weigh(self.shape, &answers, &mut |original, own| {
            let [original, variant] = [original.unwrap_or(own), own]
                .map(|(position, &answer)| Side { answer, ..self.inputs[position][0] });
            let mut rule = |check, own| apply(check, Pair::new(original, own), self.scores);
            let is_met = |given| rule(given, original).verdict == Verdict::Passed;
            Ok::<_, Infallible>(match self.given.is_none_or(is_met) {
                true => rule(self.check, variant),
                false => Ruling::filtered(Reason::OnlyIf),
            })
        });
        judgement
    }

    /// The ruling on an input whose own answers are not alike, if they are not.
    fn noise_in(&mut self, repeats: &[Side<'_>]) -> Option<Ruling> {
        for first in distinct(repeats) {
            for second in distinct(repeats).filter(|second| second.answer != first.answer) {
                let pair = Pair::new(first, second);
                if let Some(ruling) = noise::between(self.check, pair, self.scores) {
                    let why = format!("between two answers to one input, {}", ruling.finding.why);
                    return Some(Ruling::new(NOISY, why));
                }
            }
        }
        None
    }

    /// Why nothing can be learned by comparing with `original`, if that is so.
    fn unfit(&mut self, original: &[Side<'_>]) -> Option<Ruling> {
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
    fn each_answer(&mut self, check: &Check, repeats: &[Side<'_>]) -> Ruling {
        let rulings: Vec<_> = (0..)
            .zip(repeats)
            .map(|(repeat, &side)| apply(check, Pair::new(side, side), self.scores).about(repeat))
            .collect();
        let failed = rulings.iter().filter(|ruling| ruling.verdict == Verdict::Failed).count();
        let mut ruling = Ruling::all(rulings);
        if ruling.verdict == Verdict::Failed && failed < repeats.len() {
            ruling.finding.why += &format!(" (in {failed} of {} repeats)", repeats.len());
        }
        ruling
    }

    /// Judges each answer to the variant at `own` against each to the input at `other`.
    fn pair(&mut self, other: usize, own: usize) -> Ruling {
        let (inputs, variants) = (self.inputs, self.shape.variants());
        if !self.check.is_relation() {
            return self.each_answer(self.check, &inputs[own]);
        }
        // Where a change is wanted, a variant that changes by itself tells nothing either.
        if noise::wants_sameness(self.check) == Some(false)
            && let Some(noisy) = self.noise_in(&inputs[own])
        {
            return noisy;
        }
        let (mut rulings, position) = (Vec::new(), own - variants.start);
        for (repeat, &variant) in inputs[own].iter().enumerate() {
            let answers: Vec<_> =
                variants.clone().map(|each| inputs[each][repeat].answer).collect();
            for original in distinct(&inputs[other]) {
                let pair = Pair { original, variant, variants: &answers, position };
                rulings.push(apply(self.check, pair, self.scores).about(repeat));
            }
        }
        let is_unanimous = rulings.iter().all(|ruling| ruling.verdict == Verdict::Failed);
        let ruling = Ruling::all(rulings);
        if ruling.verdict != Verdict::Failed || is_unanimous {
            return ruling;
        }
        let why = format!("only in some repeats, {}", ruling.finding.why);
        Ruling::new(NOISY, why).about(ruling.finding.repeat)
    }
}

/// Noise outweighs a failure: the more variants, the likelier one by luck.
fn overall(rulings: Vec<Ruling>) -> Ruling {
    let noisy = rulings.iter().find(|ruling| ruling.verdict == NOISY).cloned();
    let gravest = Ruling::all(rulings);
    noisy.filter(|_| gravest.verdict != Verdict::Errored).unwrap_or(gravest)
}

/// The first of each of the different answers among `repeats`.
fn distinct<'a>(repeats: &[Side<'a>]) -> impl Iterator<Item = Side<'a>> {
    let is_new = |&(repeat, own): &(usize, &Side<'a>)| {
        repeats[..repeat].iter().all(|earlier| earlier.answer != own.answer)
    };
    repeats.iter().enumerate().filter(is_new).map(|(_, side)| *side)
}
