//! Which failing cases are kept back. Cases that share a text stay on one side.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::labels::Lesson;
use crate::base::random::Key;
use crate::base::sorting::Ranked;
use crate::base::text::Input;

/// Those to train on, and about `share` of each test's to keep back.
pub(super) fn split(lessons: Vec<Lesson<'_>>, share: f64) -> (Vec<Lesson<'_>>, Vec<Lesson<'_>>) {
    let mut wanted: HashMap<&str, f64> = HashMap::new();
    lessons.iter().for_each(|lesson| *wanted.entry(&lesson.test.name).or_default() += share);
    let families = families(&lessons);
    let mut held = vec![false; lessons.len()];
    for family in &families {
        let mut sizes: IndexMap<&str, f64> = IndexMap::new();
        family.iter().for_each(|&own| *sizes.entry(&lessons[own].test.name).or_default() += 1.0);
        let gain = |(test, size): (&&str, &f64)| wanted[test].abs() - (wanted[test] - size).abs();
        if sizes.iter().map(gain).sum::<f64>() > 0.0 {
            sizes.iter().for_each(|(test, size)| *wanted.entry(test).or_default() -= size);
            family.iter().for_each(|&own| held[own] = true);
        }
    }
    // Neither side may be empty, however few the cases.
    if held.iter().all(|own| *own == held[0]) {
        match families.iter().min_by_key(|family| family.len()) {
            Some(smallest) if families.len() > 1 => {
                smallest.iter().for_each(|&own| held[own] ^= true)
            }
            _ => held.fill(false),
        }
    }
    let mut held = held.into_iter();
    lessons.into_iter().partition(|_| held.next() == Some(false))
}

/// The positions of the lessons that texts link together. Their order follows hashes of the
/// texts, so that a later run keeps back much the same cases.
fn families(lessons: &[Lesson<'_>]) -> Vec<Vec<usize>> {
    let digests = |lesson: &Lesson<'_>| -> Vec<_> {
        lesson.original.iter().chain(&lesson.inputs).map(|input| digest(input)).collect()
    };
    let texts: Vec<_> = lessons.iter().map(digests).collect();
    let held = texts.iter().enumerate().flat_map(|(at, own)| own.iter().map(move |it| (*it, at)));
    let mut holders = held.into_group_map();
    let order = (0..lessons.len()).ranked_by_key(|&position| texts[position].first());
    let (mut placed, mut families) = (vec![false; lessons.len()], Vec::new());
    for first in order {
        let (mut family, mut waiting) = (Vec::new(), vec![first]);
        while let Some(own) = waiting.pop() {
            if !std::mem::replace(&mut placed[own], true) {
                family.push(own);
                waiting.extend(texts[own].iter().filter_map(|text| holders.remove(text)).flatten());
            }
        }
        families.extend((!family.is_empty()).then_some(family));
    }
    families
}

/// To most models, texts that differ only in case or spacing are one text.
fn digest(input: &Input) -> u128 {
    let text = input.joined().to_lowercase();
    text.split_whitespace().fold(Key::default(), Key::text).digest()
}
