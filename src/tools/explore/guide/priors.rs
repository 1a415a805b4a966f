//! What the trials of all texts lead one to expect of a step that has not been tried.
//!
//! Its mean is a sum over its traits, by ridge regression: "an added link counts against
//! `positive`", "so does a slip in 'thanks'". Its variance is a product of factors for its label,
//! its test, the two together, its text and the word that it changes.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::belief::{Effect, Trial};
use crate::base::text::{folded, tokens};
use crate::cases::words::is_negation;
use crate::tools::explore::subject::Subject;

const SWEEPS: usize = 6;
/// As how many trials it counts that a mean starts at 0.
const RIDGE: f64 = 3.0;
/// The same for each kind of [`Factor`], which starts at 1.
const DOUBTS: [f64; 4] = [4.0, 1.0, 2.0, 2.0];
/// The variance of a change to a word of up to three letters, and to a negation, against that of
/// another word. Single edits of 90 tweets gave 0.74 and 4.3 for DistilBERT SST-2; the second
/// rests on 28 edits, and is rounded down.
const SHORT_WORD: f64 = 0.7;
const NEGATION: f64 = 3.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Factor {
    Label(usize),
    Test(usize),
    Text(usize),
    /// Noise may shake one label and only harden another.
    LabelAndTest(usize, usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum StepTrait {
    Test(usize),
    Removes(String),
    Adds(String),
}

/// A step, by its positions among the traits and the factors.
struct StepProfile {
    traits: Vec<usize>,
    factors: [usize; DOUBTS.len()],
    /// The factor for the word that it changes.
    heft: f64,
}

#[derive(Default)]
pub(super) struct Priors {
    /// The position of each text's label among the labels.
    labels: Vec<usize>,
    /// For each word, the labels of the texts that hold it.
    holders: HashMap<String, Vec<usize>>,
    /// For each text and each of its steps.
    profiles: Vec<Vec<StepProfile>>,
    /// A trait has a mean for each label of an original.
    traits: IndexSet<(usize, StepTrait)>,
    means: Vec<f64>,
    factors: IndexSet<Factor>,
    /// Each factor's value, which is 1 until there is reason to think otherwise.
    values: Vec<f64>,
    /// The variance of a step whose factors are all 1.
    scale: f64,
}

struct Observation<'a> {
    steps: Vec<&'a StepProfile>,
    moved: f64,
    /// What the means leave unexplained.
    residual: f64,
    /// The trials of one text repeat each other, so each counts for less.
    weight: f64,
}

impl Priors {
    pub fn new(subjects: &[Subject]) -> Priors {
        let (mut priors, mut labels) = (Priors::default(), IndexSet::new());
        for subject in subjects {
            let (label, _) = labels.insert_full(&subject.prediction.label);
            let words = subject.input.texts().iter().flat_map(|text| tokens(text));
            for word in words.map(|token| token.folded).collect::<HashSet<_>>() {
                priors.holders.entry(word.into_owned()).or_default().push(label);
            }
            priors.labels.push(label);
            priors.profiles.push(Vec::new());
        }
        priors
    }

    /// Takes in the steps of `subject` that are new.
    pub fn meet(&mut self, text: usize, subject: &Subject) {
        let (label, mut hefts) = (self.labels[text], HashMap::new());
        for step in &subject.steps[self.profiles[text].len()..] {
            let (mut traits, mut heft) = (vec![StepTrait::Test(step.test)], None::<f64>);
            for change in step.changes.iter().filter(|change| !change.recases).take(step.edits) {
                let [from, to] = [change.from(&subject.input), &change.to]
                    .map(|it| folded(it.trim()).into_owned());
                let own = *hefts.entry(from.clone()).or_insert_with(|| self.heft(&from, label));
                heft = Some(heft.map_or(own, |heft| heft.max(own)));
                traits.extend((!from.is_empty()).then_some(StepTrait::Removes(from)));
                traits.extend((!to.is_empty()).then_some(StepTrait::Adds(to)));
            }
            let factors = [
                Factor::Label(label),
                Factor::Test(step.test),
                Factor::Text(text),
                Factor::LabelAndTest(label, step.test),
            ];
            let traits = traits.into_iter().map(|it| self.traits.insert_full((label, it)).0);
            self.profiles[text].push(StepProfile {
                traits: traits.collect(),
                factors: factors.map(|factor| self.factors.insert_full(factor).0),
                heft: heft.unwrap_or(1.0),
            });
        }
        self.means.resize(self.traits.len(), 0.0);
        self.values.resize(self.factors.len(), 1.0);
    }

    /// A short word seldom carries the label. A negation often does, as does a word whose other
    /// texts have the label.
    fn heft(&self, word: &str, label: usize) -> f64 {
        let Some(holders) = self.holders.get(word) else { return 1.0 };
        let count = |labels: &[usize]| labels.iter().filter(|own| **own == label).count() as f64;
        let usual = count(&self.labels) / self.labels.len() as f64;
        let others = holders.len() as f64 - 1.0;
        let excess = (count(holders) - 1.0 - others * usual).max(0.0);
        let z_squared = excess * excess / (others * usual * (1.0 - usual) + 0.5);
        let by_kind = match word {
            _ if is_negation(word) => NEGATION,
            _ if word.len() <= 3 && word.starts_with(char::is_alphabetic) => SHORT_WORD,
            _ => 1.0,
        };
        by_kind * (1.0 + 0.2 * z_squared.min(20.0))
    }

    /// `trials` has an entry for each text.
    pub fn learn(&mut self, trials: &[Vec<Trial>]) {
        let mut seen = Vec::new();
        for (profiles, trials) in self.profiles.iter().zip(trials) {
            seen.extend(trials.iter().map(|trial| Observation {
                steps: trial.chain.iter().map(|&step| &profiles[step]).collect(),
                moved: trial.moved,
                residual: trial.moved,
                weight: (trials.len() as f64).powf(-0.5),
            }));
        }
        self.means = means(&mut seen, self.traits.len());
        // Half of what the means explain is put back, since they were fitted to these very trials.
        seen.iter_mut().for_each(|trial| trial.residual = trial.residual.midpoint(trial.moved));
        (self.scale, self.values) = variances(&seen, self.factors.len());
    }

    /// One for each step of the text that has been met.
    pub fn effects(&self, text: usize) -> Vec<Effect> {
        let effect = |step: &StepProfile| Effect {
            mean: step.traits.iter().map(|&own| self.means[own]).sum(),
            deviation: step.variance(self.scale, &self.values).sqrt(),
        };
        self.profiles[text].iter().map(effect).collect()
    }
}

impl StepProfile {
    fn variance(&self, scale: f64, values: &[f64]) -> f64 {
        scale.max(1e-6) * self.heft * self.factors.iter().map(|&own| values[own]).product::<f64>()
    }
}

/// The mean of each of so many `traits`, by coordinate descent.
fn means(seen: &mut [Observation<'_>], traits: usize) -> Vec<f64> {
    let mut holders = Vec::new();
    for (position, trial) in seen.iter().enumerate() {
        holders
            .extend(trial.steps.iter().flat_map(|step| &step.traits).map(|&own| (own, position)));
    }
    holders.sort_unstable();
    let mut means = vec![0.0; traits];
    for trials in (0..SWEEPS).flat_map(|_| holders.chunk_by(|a, b| a.0 == b.0)) {
        let mean = &mut means[trials[0].0];
        let (mut pull, mut mass) = (-RIDGE * *mean, RIDGE);
        for repeats in trials.chunk_by(|a, b| a == b) {
            let (trial, count) = (&seen[repeats[0].1], repeats.len() as f64);
            pull += trial.weight * count * trial.residual;
            mass += trial.weight * count * count;
        }
        *mean += pull / mass;
        trials.iter().for_each(|&(_, trial)| seen[trial].residual -= pull / mass);
    }
    means
}

/// The scale, and the value of each of so many `factors`. In turn, each is multiplied by how much
/// larger than expected the residuals are in which it has a share, and drawn towards 1.
fn variances(seen: &[Observation<'_>], factors: usize) -> (f64, Vec<f64>) {
    let squares: f64 = seen.iter().map(|trial| trial.residual.powi(2)).sum();
    let scale =
        squares / seen.iter().flat_map(|trial| &trial.steps).map(|step| step.heft).sum::<f64>();
    let mut values = vec![1.0; factors];
    for (kind, doubt) in DOUBTS.into_iter().enumerate().cycle().take(DOUBTS.len() * SWEEPS / 2) {
        let mut sums = vec![(0.0, 0.0); factors];
        for trial in seen {
            let whole: f64 = trial.steps.iter().map(|step| step.variance(scale, &values)).sum();
            for step in &trial.steps {
                let (share, sum) =
                    (step.variance(scale, &values) / whole, &mut sums[step.factors[kind]]);
                *sum = (sum.0 + share * trial.residual.powi(2) / whole, sum.1 + share);
            }
        }
        for (value, (excess, shares)) in values.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0)
        {
            *value = (*value * excess + doubt) / (shares + doubt);
        }
    }
    (scale, values)
}
