//! What the trials of all texts lead one to expect of a step that has not been tried.
//!
//! Its mean is a sum over its traits, by ridge regression: "an added link counts against
//! `positive`", "so does a slip in 'thanks'". Its variance is a product of factors for its test,
//! its label and its text.

use indexmap::{IndexMap, IndexSet};

use super::belief::Effect;
use super::knob;
use super::margin::Trial;
use crate::explore::step::Step;
use crate::explore::subject::Subject;
use crate::text::folded;

const SWEEPS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Factor {
    Test(usize),
    Label(usize),
    Text(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Trait {
    Test(usize),
    Removes(String),
    Adds(String),
}

#[derive(Default)]
pub(super) struct Priors {
    labels: IndexSet<String>,
    /// By the original's label.
    means: IndexMap<(usize, Trait), f64>,
    /// Each is 1 until there is reason to think otherwise.
    factors: IndexMap<Factor, f64>,
    /// The variance of a step whose factors are all 1.
    scale: f64,
}

struct Seen<'a> {
    text: usize,
    label: usize,
    steps: Vec<&'a Step>,
    subject: &'a Subject,
    /// What the means leave unexplained.
    residual: f64,
    /// The trials of one text repeat each other, so each counts for less.
    weight: f64,
}

fn traits(step: &Step, subject: &Subject) -> Vec<Trait> {
    let mut traits = vec![Trait::Test(step.test)];
    for change in step.changes.iter().filter(|change| !change.recases).take(step.edits) {
        let [from, to] =
            [change.from(&subject.input), &change.to].map(|it| folded(it.trim()).into_owned());
        traits.extend((!from.is_empty()).then_some(Trait::Removes(from)));
        traits.extend((!to.is_empty()).then_some(Trait::Adds(to)));
    }
    traits
}

/// Short words seldom carry the label.
fn heft(step: &Step, subject: &Subject) -> f64 {
    let word = step.changes[0].from(&subject.input);
    let is_short =
        step.changes.len() == 1 && word.len() <= 3 && word.starts_with(char::is_alphabetic);
    if is_short { 0.4 } else { 1.0 }
}

impl Priors {
    /// `trials` has an entry for each of `subjects`.
    pub fn learn(subjects: &[Subject], trials: &[Vec<Trial>]) -> Priors {
        let (mut priors, mut seen) = (Priors::default(), Vec::new());
        for (text, (subject, trials)) in subjects.iter().zip(trials).enumerate() {
            let (label, _) = priors.labels.insert_full(subject.prediction.label.clone());
            seen.extend(trials.iter().map(|trial| Seen {
                text,
                label,
                steps: trial.chain.iter().map(|&step| &subject.steps[step]).collect(),
                subject,
                residual: trial.moved,
                weight: (trials.len() as f64).powf(-0.5),
            }));
        }
        let moved: Vec<_> = seen.iter().map(|trial| trial.residual).collect();
        priors.fit_means(&mut seen);
        // Half of what the means explain is put back, since they were fitted to these very trials.
        seen.iter_mut()
            .zip(moved)
            .for_each(|(it, moved)| it.residual = it.residual.midpoint(moved));
        priors.fit_variances(&seen);
        priors
    }

    /// By coordinate descent.
    fn fit_means(&mut self, seen: &mut [Seen<'_>]) {
        let mut holders: IndexMap<(usize, Trait), Vec<usize>> = IndexMap::new();
        for (position, trial) in seen.iter().enumerate() {
            let all = trial.steps.iter().flat_map(|step| traits(step, trial.subject));
            all.for_each(|own| holders.entry((trial.label, own)).or_default().push(position));
        }
        let mut means = vec![0.0; holders.len()];
        let ridge = knob("K_RIDGE", 3.0);
        for _ in 0..SWEEPS {
            for (mean, trials) in means.iter_mut().zip(holders.values()) {
                let (mut pull, mut mass) = (-ridge * *mean, ridge);
                for repeats in trials.chunk_by(|a, b| a == b) {
                    let (trial, count) = (&seen[repeats[0]], repeats.len() as f64);
                    pull += trial.weight * count * trial.residual;
                    mass += trial.weight * count * count;
                }
                *mean += pull / mass;
                trials.iter().for_each(|&trial| seen[trial].residual -= pull / mass);
            }
        }
        self.means = holders.into_keys().zip(means).collect();
    }

    /// Each factor is scaled by how much larger than expected the residuals are in which it has a
    /// share, and drawn towards 1.
    fn fit_variances(&mut self, seen: &[Seen<'_>]) {
        let squares: f64 = seen.iter().map(|trial| trial.residual.powi(2)).sum();
        self.scale =
            squares / seen.iter().map(|trial| trial.steps.len()).sum::<usize>().max(1) as f64;
        type Kind = fn(&Seen<'_>, &Step) -> Factor;
        let kinds: [(Kind, f64); 3] = [
            (|trial, _| Factor::Label(trial.label), 4.0),
            (|_, step| Factor::Test(step.test), knob("K_TESTPRIOR", 0.5)),
            (|trial, _| Factor::Text(trial.text), 2.0),
        ];
        for (kind, doubt) in kinds.iter().cycle().take(kinds.len() * SWEEPS / 2) {
            let mut sums: IndexMap<Factor, (f64, f64)> = IndexMap::new();
            for trial in seen {
                let variance =
                    |step: &&Step| self.variance(trial.text, trial.label, step, trial.subject);
                let parts: Vec<_> = trial.steps.iter().map(variance).collect();
                let whole: f64 = parts.iter().sum();
                for (step, part) in trial.steps.iter().zip(parts) {
                    let (excess, shares) = sums.entry(kind(trial, step)).or_default();
                    *excess += part / whole * trial.residual.powi(2) / whole;
                    *shares += part / whole;
                }
            }
            for (factor, (excess, shares)) in sums {
                let value = self.factors.entry(factor).or_insert(1.0);
                *value = (*value * excess + doubt) / (shares + doubt);
            }
        }
    }

    fn variance(&self, text: usize, label: usize, step: &Step, subject: &Subject) -> f64 {
        let factors = [Factor::Test(step.test), Factor::Label(label), Factor::Text(text)];
        let product: f64 = factors.iter().filter_map(|factor| self.factors.get(factor)).product();
        self.scale.max(1e-6) * product * heft(step, subject)
    }

    /// One for each step of `subject`.
    pub fn effects(&self, text: usize, subject: &Subject) -> Vec<Effect> {
        let label = self.labels.get_index_of(&subject.prediction.label).unwrap_or_default();
        let effect = |step: &Step| Effect {
            mean: traits(step, subject)
                .into_iter()
                .filter_map(|it| self.means.get(&(label, it)))
                .sum(),
            deviation: self.variance(text, label, step, subject).sqrt(),
        };
        subject.steps.iter().map(effect).collect()
    }
}
