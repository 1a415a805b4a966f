//! Whether one model gave the answers of every shard, by the inputs that they all asked.
//!
//! A model that repeats itself within each shard must also do so across them. One that varies
//! proves less: its shards are refused only if their answers lie apart more often than by chance.

use std::collections::HashSet;

use super::ShardResults;
use crate::base::error::{Error, Result};
use crate::base::output::Written;
use crate::base::text::excerpt;
use crate::pipeline::results::{Probe, SavedOutput};

/// What rounding on another device may do to a probability. One step of bf16 below 1 is 0.004.
const ROUNDING: f64 = 0.005;
/// The chance that three of six like answers lie apart from the rest: of the ten ways to halve
/// them, at most one does that.
const APART_BY_CHANCE: f64 = 0.1;
/// The share of merges of one varying model that chance may refuse.
const FALSE_REFUSALS: f64 = 0.001;

pub(super) fn check(parts: &[ShardResults]) -> Result<()> {
    let probed: Vec<_> =
        parts.iter().filter_map(|part| Some((&part.name, part.ledger.probes.as_ref()?))).collect();
    let Some(&(first, ours)) = probed.iter().rev().max_by_key(|(_, probes)| probes.len()) else {
        return Ok(());
    };
    let varies =
        probed.iter().flat_map(|(_, probes)| *probes).any(|probe| spread(probe) > ROUNDING);
    // Errored cases keep such a run from passing.
    let has_errors = parts.iter().any(|part| !part.results.errors().is_empty());
    for (name, theirs) in &probed {
        let pairs =
            theirs.iter().map(|own| Some((own, ours.iter().find(|it| it.input == own.input)?)));
        let pairs: Vec<_> = pairs.flatten().collect();
        if pairs.is_empty() && !has_errors {
            return Err(Error::input(format!(
                "nothing shows that `{name}` has the model of the other shards: it answered none of the inputs that they share"
            ))
            .with_help("run that shard again"));
        }
        if let Some((own, other)) = difference(&pairs, varies, probed.len() - 1) {
            let [own_answer, other_answer] = [own, other].map(|probe| shown(&probe.answers[0]));
            return Err(Error::input(format!(
                "`{name}` is a shard of another run than `{first}`: their models answer differently \
                 ({own_answer} against {other_answer} for `{}`)",
                own.text
            ))
            .with_help(
                "run every shard on the same model. If its answers depend on the machine or the \
                 time, vouch for it with `merge --same-model`",
            ));
        }
    }
    Ok(())
}

type Pair<'a> = (&'a Probe, &'a Probe);

/// An input that shows two models, unless one could have given all the answers. This is one of
/// that many `comparisons`.
fn difference<'a>(pairs: &[Pair<'a>], varies: bool, comparisons: usize) -> Option<Pair<'a>> {
    let gaps = |(own, other): &Pair<'a>| distances(&own.answers, &other.answers);
    let is_apart = |pair: &&Pair<'a>| {
        let nearest = gaps(pair).reduce(f64::min).unwrap_or(0.0);
        nearest > ROUNDING && nearest > spread(pair.0).max(spread(pair.1))
    };
    let apart = pairs.iter().filter(is_apart).count();
    // An input that always gets one answer could not have set the shards apart.
    let telling = pairs.iter().filter(|pair| gaps(pair).any(|gap| gap > ROUNDING)).count();
    let is_chance = varies && at_least(apart, telling) * comparisons as f64 > FALSE_REFUSALS;
    pairs.iter().find(is_apart).copied().filter(|_| !is_chance)
}

/// The chance that `apart` or more of these `inputs` lie apart.
fn at_least(apart: usize, inputs: usize) -> f64 {
    let odds = APART_BY_CHANCE / (1.0 - APART_BY_CHANCE);
    let none = (1.0 - APART_BY_CHANCE).powi(inputs as i32);
    let exactly = (0..=inputs).scan(none, |chance, count| {
        let next = *chance * odds * (inputs - count) as f64 / (count + 1) as f64;
        Some(std::mem::replace(chance, next))
    });
    exactly.skip(apart).sum()
}

/// How far one shard's own answers to an input lie from each other.
fn spread(probe: &Probe) -> f64 {
    distances(&probe.answers, &probe.answers).fold(0.0, f64::max)
}

fn distances<'a>(
    some: &'a [SavedOutput],
    others: &'a [SavedOutput],
) -> impl Iterator<Item = f64> + 'a {
    let few = |answers: &'a [SavedOutput]| answers.iter().take(Probe::REPEATS);
    few(some).flat_map(move |one| few(others).map(move |other| distance(one, other)))
}

/// 0 for the same answer. Texts that differ at all are at 1 or more, and further with fewer words in common.
fn distance(one: &SavedOutput, other: &SavedOutput) -> f64 {
    use Written::{List, Number, Text};
    let of_items = |one: HashSet<&str>, other: HashSet<&str>| {
        2.0 - one.intersection(&other).count() as f64 / one.union(&other).count().max(1) as f64
    };
    match (one, other) {
        _ if one == other => 0.0,
        (SavedOutput::Probabilities(one), SavedOutput::Probabilities(other))
            if one.len() == other.len() =>
        {
            one.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
        }
        (SavedOutput::Output(Number(a)), SavedOutput::Output(Number(b))) => {
            // A count that is one higher is no matter of rounding.
            let are_whole = a.fract() == 0.0 && b.fract() == 0.0;
            (a - b).abs() / if are_whole { 1.0 } else { a.abs().max(b.abs()).max(1.0) }
        }
        (SavedOutput::Output(Text(a)), SavedOutput::Output(Text(b))) => {
            of_items(a.split_whitespace().collect(), b.split_whitespace().collect())
        }
        (SavedOutput::Output(List(a)), SavedOutput::Output(List(b))) => {
            of_items(a.iter().map(String::as_str).collect(), b.iter().map(String::as_str).collect())
        }
        _ => 2.0,
    }
}

fn shown(answer: &SavedOutput) -> String {
    match answer {
        SavedOutput::Label(label) => format!("`{}`", excerpt(label)),
        SavedOutput::Probabilities(all) => excerpt(&format!("{all:.3?}")),
        SavedOutput::Output(written) => excerpt(&serde_json::json!(written)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Key;
    use crate::cases::case::Id;

    /// In how many of 1,000 trials two shards are told apart. `model` gets the shard, the input,
    /// and a number from 0 to 1 by chance.
    fn refusals(inputs: usize, model: impl Fn(usize, usize, f64) -> SavedOutput) -> usize {
        let mut draws = 0;
        let mut probe = |shard, input| {
            let answer = |_| {
                draws += 1;
                let draw = Key::default().number(draws).digest() as u32;
                model(shard, input, f64::from(draw) / 2f64.powi(32))
            };
            let answers = (0..Probe::REPEATS).map(answer).collect();
            Probe { input: Id(0), text: String::new(), answers }
        };
        let mut is_refused = || {
            let both: Vec<_> =
                (0..inputs).map(|input| [probe(0, input), probe(1, input)]).collect();
            let varies = both.iter().flatten().any(|probe| spread(probe) > ROUNDING);
            difference(&Vec::from_iter(both.iter().map(|[a, b]| (a, b))), varies, 1).is_some()
        };
        (0..1000).filter(|_| is_refused()).count()
    }

    fn share(p: f64) -> SavedOutput {
        SavedOutput::Probabilities(vec![p, 1.0 - p])
    }

    fn text(words: String) -> SavedOutput {
        SavedOutput::Output(Written::Text(words))
    }

    #[test]
    fn rounding_and_chance_are_not_taken_for_another_model() {
        assert_eq!(refusals(16, |shard, _, _| share(0.5 + shard as f64 * 0.004)), 0);
        assert!(refusals(16, |_, _, chance| share(chance)) <= 3);
        for rate in [0.01, 0.1, 0.5] {
            assert!(refusals(6, |_, _, chance| text((chance < rate).to_string())) <= 5, "{rate}");
        }
    }

    #[test]
    fn another_model_shows_on_one_input_or_through_its_noise() {
        let on_one = |shard, input, _| SavedOutput::Label((shard == 1 && input == 9).to_string());
        assert_eq!(refusals(16, on_one), 1000);
        assert_eq!(refusals(16, |shard, _, _| share(0.5 + shard as f64 * 0.01)), 1000);
        assert_eq!(refusals(16, |shard, _, chance| share(0.3 * shard as f64 + 0.1 * chance)), 1000);
        let styles =
            |shard: usize, _, chance| text(format!("{} {chance}", ["Happy to help", "No"][shard]));
        assert_eq!(refusals(6, styles), 1000);
    }
}
