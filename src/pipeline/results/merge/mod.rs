//! The shards of a run → the results that one run gives.

mod answers;
mod fit;

use indexmap::IndexSet;

use super::usage::Latency;
use super::{
    CapabilityResult, GateResult, Inference, Ledger, Questions, Results, Share, TestResult,
};
use super::{Timing, Usage};
use crate::base::error::{Error, Result};
use crate::cases::shard::Shard;
use crate::io::source::Tally;

/// A shard that can be merged.
struct ShardResults {
    /// What errors call it.
    name: String,
    shard: Shard,
    results: Results,
    ledger: Ledger,
}

/// Merges `shards`, each of which comes with its name, in any order.
///
/// Fails unless they are all the shards of one run, each once and whole. Their comparisons do not
/// add up, so if they have any, the caller must be about to make a new one: it `has_baseline`.
pub(crate) fn merge(shards: Vec<(String, Results)>, has_baseline: bool) -> Result<Results> {
    let mut parts = fit::parts(shards)?;
    answers::check(&parts)?;
    let compared = parts.iter().find(|part| part.results.comparison.is_some());
    if let Some(ShardResults { name, .. }) = compared.filter(|_| !has_baseline) {
        return Err(Error::input(format!(
            "`{name}` was compared with a baseline, and the comparisons of shards do not add up"
        ))
        .with_help("give `merge` the baseline's whole results, with `--baseline`"));
    }
    let (mut tests, mut evaluations) = (Vec::new(), Vec::new());
    for position in 0..parts[0].results.tests.len() {
        let cases = in_order(&mut parts, |results, ledger| {
            (std::mem::take(&mut results.tests[position].cases), &ledger.tests[position])
        })?;
        let mut test = parts[0].results.tests[position].clone();
        test.cases = cases;
        test.recount();
        tests.push(test);
    }
    for position in 0..parts[0].results.evaluations.len() {
        let rows = in_order(&mut parts, |results, ledger| {
            let rows = std::mem::take(&mut results.evaluations[position].cases);
            (rows, &ledger.evaluations[position])
        })?;
        evaluations.push(parts[0].results.evaluations[position].with_cases(rows));
    }

    let (inference, answers) = inference(&parts);
    let seconds = |of: fn(&Timing) -> f64| parts.iter().map(|part| of(&part.results.timing)).sum();
    let mut whole = Results {
        format: parts.iter().map(|part| part.results.format).fold(0, u32::max),
        timing: Timing {
            load_seconds: seconds(|timing| timing.load_seconds),
            predict_seconds: seconds(|timing| timing.predict_seconds),
        },
        inference,
        usage: usage(&parts, answers, inference.cached),
        notices: notices(&parts),
        capabilities: CapabilityResult::of_each(&tests),
        groups: TestResult::groups(&tests),
        gates: GateResult::of_each(&tests, &evaluations),
        tests,
        evaluations,
        comparison: None,
        ..parts[0].results.clone()
    };
    whole.options.shard = None;
    let neutral = parts.iter().find_map(|part| part.results.model.neutral);
    whole.model.neutral = neutral.filter(|_| !whole.has_labels_alone());
    let cautions = &parts[0].ledger.cautions;
    let mut closing = cautions.labels.apply(&mut whole)?;
    closing.extend(cautions.about(&whole));
    whole.notices.extend(closing);
    Ok(whole)
}

/// Takes each shard's cases of one test, or rows of one evaluation, and gives them as they were drawn.
fn in_order<T>(
    parts: &mut [ShardResults],
    take: impl for<'a> Fn(&mut Results, &'a Ledger) -> (Vec<T>, &'a Share),
) -> Result<Vec<T>> {
    let (mut placed, mut size) = (Vec::new(), 0);
    for ShardResults { results, ledger, .. } in parts.iter_mut() {
        let (own, share) = take(results, ledger);
        placed.extend(share.positions.iter().copied().zip(own));
        size = share.of;
    }
    placed.sort_unstable_by_key(|(position, _)| *position);
    if !placed.iter().map(|(position, _)| *position).eq(0..size) {
        return Err(Error::input(
            "the shards are damaged: together they do not hold each case once",
        )
        .with_help("use the files as they were written, or repeat the runs"));
    }
    Ok(placed.into_iter().map(|(_, case)| case).collect())
}

/// A saved count could be anything.
fn sum(counts: impl Iterator<Item = usize>) -> usize {
    counts.fold(0, usize::saturating_add)
}

/// With the number of answers that `usage` counts.
fn inference(parts: &[ShardResults]) -> (Inference, usize) {
    let mut questions = Questions::default();
    parts.iter().for_each(|part| questions.unite(&part.ledger.questions));
    let (inputs, answers) = (questions.answers.len(), questions.total_answers());
    // Shards that share a cache read what the others computed, which one run would not count.
    let computed = sum(parts.iter().map(|ShardResults { results, ledger, .. }| {
        ledger.questions.total_answers().saturating_sub(results.inference.cached)
    }));
    let (cached, truncated) = (answers.saturating_sub(computed), questions.truncated.len());
    // Of a model that does not write, a second answer to an input is the exact one.
    let counted = if parts[0].results.suite.task.writes() { answers } else { inputs };
    (Inference { inputs, rechecked: answers.saturating_sub(counted), cached, truncated }, counted)
}

/// Calls and tokens are those that were spent: an input that two shards asked was paid for twice.
fn usage(parts: &[ShardResults], answers: usize, cached: usize) -> Option<Usage> {
    let each = || parts.iter().filter_map(|part| part.results.usage);
    let tokens = |of: fn(Usage) -> Option<u64>| each().filter_map(of).reduce(u64::saturating_add);
    each().next().map(|_| Usage {
        calls: sum(each().map(|usage| usage.calls)),
        answers,
        cached,
        input_tokens: tokens(|usage| usage.input_tokens),
        output_tokens: tokens(|usage| usage.output_tokens),
        latency: Latency::of(parts.iter().flat_map(|part| &part.ledger.latencies).copied()),
    })
}

/// Those of the first shard, then what only others had to say, such as of their own cache.
fn notices(parts: &[ShardResults]) -> Vec<String> {
    let mut notices = parts[0].ledger.notices.clone();
    let others = parts[1..].iter().flat_map(|part| &part.ledger.notices);
    let others: IndexSet<_> = others.filter(|notice| !notices.contains(notice)).cloned().collect();
    notices.extend(others);
    notices.extend(Tally::cut_off_notice(sum(parts.iter().map(|part| part.ledger.cut_off))));
    notices
}
