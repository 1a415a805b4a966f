//! The guide that follows the model's margin.
//!
//! A chain is taken to move the margin by the sum of its steps' effects. So every prediction tries
//! a whole chain, and tells something of each step in it, where trying the steps one by one would
//! use up the budget before any were joined. `priors` learns across texts what to expect of a step,
//! `belief` corrects that by one text's own trials, and the next chain is made of the steps that
//! may well do most. Texts get turns by how near they have come to failing.

use std::collections::HashMap;

use super::belief::{self, Effect, Trial};
use super::priors::Priors;
use super::{Guide, steps_by_test};
use crate::base::random::Stream;
use crate::cases::judge::Classification;
use crate::tools::explore::subject::{Chain, Subject};

/// Each test is first tried alone this often, which shows up those that the model is blind to.
const LONE_TRIALS: usize = 3;
/// One chain in this many starts with a step at random, so that no test is written off for good.
const WILD_EVERY: usize = 12;
/// A step is hoped to do this many deviations better than its mean, give or take so many by chance.
const OPTIMISM: f64 = 1.1;
const CHANCE: f64 = 0.4;
/// How many times a chain that has been tried is drawn again, with more chance in it each time.
const REDRAWS: usize = 6;
/// Each trial since a text's best adds this much of [`CHANCE`], up to so many trials.
const RESTLESSNESS: f64 = 0.25;
const MOST_RESTLESS_TRIALS: usize = 12;
/// A step that promises less than this share of the best one only makes an old chain look new.
const LEAST_HOPE: f64 = 0.05;
/// Additions dilute a text alike, so all but the best are hoped to do only this share as much.
const FURTHER_ADDITION: f64 = 0.3;
/// A flip counts as landing no further past the edge than this. A probability of 0, which a neutral
/// band gives, would otherwise outweigh all other trials.
const LEAST_MARGIN: f64 = -1.0;
/// As how many trials a broader mean counts, beside those of one label or one text.
const BROADER_TRIALS: f64 = 8.0;

pub(super) struct MarginGuide {
    most_edits: usize,
    /// These three have an entry for each text.
    first_margins: Vec<f64>,
    trials: Vec<Vec<Trial>>,
    falls: Vec<Falls>,
    falls_by_label: HashMap<String, Falls>,
    all_falls: Falls,
    lone_trials: HashMap<usize, usize>,
    priors: Priors,
    /// How many trials the priors were learnt from.
    learnt_from: usize,
}

/// How far some trials brought the margin down.
#[derive(Clone, Copy, Default)]
struct Falls {
    trials: usize,
    squares: f64,
    deepest: f64,
}

impl Falls {
    fn add(&mut self, moved: f64) {
        self.trials += 1;
        self.squares += moved.min(0.0).powi(2);
        self.deepest = self.deepest.max(-moved);
    }

    /// With `expected` counting as `weight` trials.
    fn mean_square(self, expected: f64, weight: f64) -> f64 {
        (self.squares + weight * expected) / (self.trials as f64 + weight)
    }
}

impl MarginGuide {
    pub fn new(subjects: &[Subject], most_edits: usize) -> MarginGuide {
        MarginGuide {
            most_edits,
            first_margins: subjects.iter().map(|it| it.logit_margin(&it.prediction)).collect(),
            trials: subjects.iter().map(|_| Vec::new()).collect(),
            falls: vec![Falls::default(); subjects.len()],
            falls_by_label: HashMap::new(),
            all_falls: Falls::default(),
            lone_trials: HashMap::new(),
            priors: Priors::new(subjects),
            learnt_from: 0,
        }
    }

    /// A step of a test that has seldom been tried alone.
    fn lone_step(&mut self, subject: &Subject, stream: &mut Stream) -> Option<usize> {
        let count = |steps: &Vec<usize>| {
            self.lone_trials.get(&subject.steps[steps[0]].test).copied().unwrap_or(0)
        };
        let by_test = steps_by_test(subject);
        let rarest =
            by_test.iter().min_by_key(|it| count(it)).filter(|it| count(it) < LONE_TRIALS)?;
        let step = *stream.choose(rarest)?;
        *self.lone_trials.entry(subject.steps[step].test).or_default() += 1;
        Some(step)
    }

    /// The steps that lower the margin most for each edit, if luck is on their side.
    fn hopeful_chain(
        &self,
        subject: &Subject,
        effects: &[Effect],
        chance: f64,
        stream: &mut Stream,
    ) -> Chain {
        let mut chain = Chain::new();
        if stream.below(WILD_EVERY) == 0 {
            let by_test = steps_by_test(subject);
            chain.extend(stream.choose(&by_test).and_then(|steps| stream.choose(steps)));
        }
        let hope = |(step, effect): (usize, &Effect)| {
            let luck = OPTIMISM + chance * (stream.below(2001) as f64 / 1000.0 - 1.0);
            ((effect.mean - luck * effect.deviation) / subject.steps[step].edits as f64, step)
        };
        let mut hopes: Vec<_> =
            effects.iter().enumerate().map(hope).filter(|it| it.0 < 0.0).collect();
        hopes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let adds = |step: usize| subject.steps[step].changes.iter().all(|it| it.bytes.is_empty());
        hopes.iter_mut().filter(|it| adds(it.1)).skip(1).for_each(|it| it.0 *= FURTHER_ADDITION);
        hopes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let least = hopes.first().map_or(0.0, |best| LEAST_HOPE * best.0);
        for (_, step) in hopes.into_iter().take_while(|it| it.0 <= least) {
            if subject.edits(&chain) < self.most_edits {
                subject.extend(&mut chain, step, self.most_edits);
            }
        }
        chain
    }
}

impl Guide for MarginGuide {
    /// A text's share of the turns falls with the fourth power of the margin that it has left, in
    /// units of how far a chain usually moves it. So the scale of the model's logits does not
    /// matter. With the square, a third of the turns went to tweets that hardly ever flip.
    fn rank(&self, text: usize, subject: &Subject) -> f64 {
        let of_label = self.falls_by_label.get(&subject.prediction.label).copied();
        let usual = self.all_falls.mean_square(0.01, 1.0);
        let usual = of_label.unwrap_or_default().mean_square(usual, BROADER_TRIALS);
        let (falls, first) = (self.falls[text], self.first_margins[text]);
        // A part of the margin is always left, so that no text near its edge takes every turn.
        let left = (first - falls.deepest).max(0.0) + 0.1 * first + 0.5 * usual.sqrt();
        let own = falls.mean_square(usual, BROADER_TRIALS);
        (left * left / own).powi(2) * (subject.tried.len() + 1) as f64
    }

    fn propose(&mut self, text: usize, subject: &Subject, stream: &mut Stream) -> Chain {
        self.priors.meet(text, subject);
        if let Some(step) = self.lone_step(subject, stream) {
            return vec![step];
        }
        let effects = belief::effects(subject, self.priors.effects(text), &self.trials[text]);
        let latest_first = self.trials[text].iter().rev().enumerate();
        let best = latest_first.min_by(|a, b| a.1.moved.total_cmp(&b.1.moved).then(b.0.cmp(&a.0)));
        let restless =
            RESTLESSNESS * best.map_or(0, |best| best.0).min(MOST_RESTLESS_TRIALS) as f64;
        let mut chains = (1..=REDRAWS).map(|draw| {
            self.hopeful_chain(subject, &effects, CHANCE * (draw as f64 + restless), stream)
        });
        chains.find(|chain| !subject.tried.contains(chain)).unwrap_or_default()
    }

    fn observe(&mut self, text: usize, subject: &Subject, chain: &Chain, variant: &Classification) {
        let margin = subject.logit_margin(variant).max(LEAST_MARGIN);
        // Some back ends' last digits depend on the batch, and so on what the cache holds.
        let moved = ((margin - self.first_margins[text]) * 1024.0).round() / 1024.0;
        self.priors.meet(text, subject);
        self.trials[text].push(Trial { chain: chain.clone(), moved });
        // How far past the edge a flip lands says nothing of how near other texts will come.
        let moved = moved.max(-self.first_margins[text]);
        self.falls[text].add(moved);
        self.falls_by_label.entry(subject.prediction.label.clone()).or_default().add(moved);
        self.all_falls.add(moved);
    }

    fn reflect(&mut self) {
        // Learning only when there is an eighth more to learn from keeps the whole cost linear.
        if 8 * self.all_falls.trials > 9 * self.learnt_from {
            self.learnt_from = self.all_falls.trials;
            self.priors.learn(&self.trials);
        }
    }
}
