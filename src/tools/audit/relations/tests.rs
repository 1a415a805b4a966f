//! The verdicts, on learners whose faults and noise are known.

use super::RelationVerdict::{Errored, Expected, Kept, NotJudged, Violated, WithinNoise};
use super::*;
use crate::base::random::Key;

impl<F: FnMut(&Problem, &[f64], u64) -> Result<usize>> Learner for F {
    fn learn(&mut self, task: &Problem, seed: u64) -> Result<Vec<Guess>> {
        let labels = task.test.iter().map(|sample| self(task, sample.numbers(), seed));
        labels.map(|label| Ok(Guess { label: label?, scores: Vec::new() })).collect()
    }
}

/// The label of the nearest row, by all attributes but the first `skipped`.
fn nearest(task: &Problem, question: &[f64], skipped: usize) -> usize {
    let distance = |sample: &Sample| {
        let pairs = sample.numbers().iter().zip(question).skip(skipped);
        pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
    };
    let distances = task.train.iter().map(|(sample, label)| (distance(sample), *label));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

fn verdicts(
    mut learner: impl FnMut(&Problem, &[f64], u64) -> Result<usize>,
    family: Family,
    only: &[Relation],
) -> Vec<RelationVerdict> {
    let effort = Effort { relations: only.to_vec(), seeds: 5, trials: 2, seed: 0 };
    let (nature, data) = (Nature { family: Some(family), neighbours: None }, DataSet::clouds(0, 0));
    let findings = audit("test", &mut learner, nature, &data, &effort, &|_, _| {}).unwrap();
    findings.relations.iter().map(|finding| finding.verdict).collect()
}

#[test]
fn a_correct_nearest_neighbour_keeps_all_eleven() {
    let correct = |task: &Problem, question: &[f64], _| Ok(nearest(task, question, 0));
    assert_eq!(verdicts(correct, Family::NearestNeighbour, &Relation::ALL), [Kept; 11]);
}

#[test]
fn a_broken_relation_is_a_violation_only_for_a_family_that_needs_it() {
    let faulty = |task: &Problem, question: &[f64], _| Ok(nearest(task, question, 1));
    let only = [Relation::PermutedLabels, Relation::PermutedAttributes];
    assert_eq!(verdicts(faulty, Family::Symmetric, &only), [Kept, Violated]);
    assert_eq!(verdicts(faulty, Family::Any, &only), [Kept, Expected]);
}

#[test]
fn noise_is_no_violation_and_does_not_hide_a_larger_fault() {
    // It gives one answer in twenty at random, and draws anew for any change of the rows.
    let noisy = |skipped| {
        move |task: &Problem, question: &[f64], seed| {
            let (first, label) = &task.train[0];
            let key = Key::seeded(seed).number(question[0].to_bits()).number(*label as u64);
            let draw = key.number(first.numbers()[0].to_bits()).stream().below(60);
            Ok(if draw < 3 { draw } else { nearest(task, question, skipped) })
        }
    };
    let only = [Relation::PermutedAttributes];
    assert_eq!(verdicts(noisy(0), Family::Symmetric, &only), [WithinNoise]);
    assert_eq!(verdicts(noisy(3), Family::Symmetric, &only), [Violated]);
}

#[test]
fn a_learner_that_answers_at_random_is_not_judged() {
    let random = |_: &Problem, question: &[f64], seed| {
        Ok(Key::seeded(seed).number(question[0].to_bits()).stream().below(2))
    };
    assert_eq!(verdicts(random, Family::Any, &[Relation::PermutedLabels]), [NotJudged]);
}

#[test]
fn a_learner_of_no_known_family_is_refused_before_it_is_trained() {
    let mut unasked = |_: &Problem, _: &[f64], _| -> Result<usize> { panic!("it was trained") };
    let effort = Effort { relations: Relation::ALL.to_vec(), seeds: 5, trials: 2, seed: 0 };
    let (nature, data) = (Nature::default(), DataSet::clouds(0, 0));
    let error = audit("mine", &mut unasked, nature, &data, &effort, &|_, _| {}).unwrap_err();
    assert!(error.to_string().contains("`--family`"), "{error}");
}

#[test]
fn a_failure_on_one_follow_up_spares_the_other_relations() {
    let rigid = |task: &Problem, question: &[f64], _| match task.classes() {
        3 => Ok(nearest(task, question, 0)),
        _ => Err(Error::model("three classes only")),
    };
    let only = [Relation::RemovedClass, Relation::RemovedSamples];
    assert_eq!(verdicts(rigid, Family::NearestNeighbour, &only), [Errored, Kept]);
}

#[test]
fn relations_are_chosen_by_number_or_name() {
    let names = ["Re-prediction", "mr-1.1", "0"].map(str::to_owned);
    let expected = [Relation::Affine, Relation::PermutedLabels, Relation::Reprediction];
    assert_eq!(Relation::chosen(&names).unwrap(), expected);
}
