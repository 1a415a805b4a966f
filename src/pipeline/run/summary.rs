//! What a run has judged → its [`Results`].

use std::time::Duration;

use super::ask::Asker;
use super::names::Names;
use super::rounds::Underway;
use super::work::Work;
use super::{Options, Serving, ledger};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::model::{Join, Meaning};
use crate::pipeline::results::{
    self, CapabilityResult, Cautions, EvaluationResult, GateResult, Ledger, ModelSummary, Probe,
    Results, RunOptions, SuiteSummary, TestResult, Timing, Unjudged, Usage,
};
use crate::pipeline::suite::{Suite, Test};

/// Takes the judged cases out of `work`. Each of `evaluated` comes with the rows that it had drawn.
pub(super) fn results(
    suite: &Suite,
    work: &mut Work<'_>,
    evaluated: Vec<(EvaluationResult, usize)>,
    asker: &Asker<'_>,
    options: &Options,
) -> Results {
    let of_tests = work.tests.iter().map(|it| (it.test.name.clone(), it.unjudged));
    let of_rows = evaluated.iter().map(|(it, drawn)| (it.name.clone(), drawn - it.cases.len()));
    let unjudged = Unjudged {
        tests: of_tests.filter(|(_, left)| *left > 0).collect(),
        evaluations: of_rows.filter(|(_, left)| *left > 0).collect(),
    };
    let finished =
        |it: &mut Underway<'_>| TestResult::new(it.test, std::mem::take(&mut it.results));
    let tests: Vec<_> = work.tests.iter_mut().map(finished).collect();
    let evaluations: Vec<_> = evaluated.into_iter().map(|(result, _)| result).collect();
    let serving = asker.serving;
    let Options { only, samples, margin, shard, exact, .. } = options.clone();
    let usage = Usage::new(&serving.meter.tally(), asker.answers(), asker.counts.cached);
    Results {
        format: results::FORMAT,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        partial: asker.is_stopped || !unjudged.is_empty(),
        unjudged,
        suite: SuiteSummary {
            name: suite.name.clone(),
            description: suite.description.clone(),
            task: serving.task,
            pairs: suite.served.settings.join == Join::Pair,
        },
        model: model_summary(serving),
        seed: work.sampling.seed,
        options: RunOptions { only, samples, margin: margin.map(|margin| margin.0), shard, exact },
        timing: Timing {
            load_seconds: serving.load_time.as_secs_f64(),
            predict_seconds: asker.spent.as_secs_f64(),
        },
        inference: asker.counts,
        usage: (serving.task.writes() || usage.input_tokens.is_some()).then_some(usage),
        notices: Vec::new(),
        capabilities: CapabilityResult::of_each(&tests),
        groups: TestResult::groups(&tests),
        gates: GateResult::of_each(&tests, &evaluations),
        tests,
        evaluations,
        coverage: None,
        training: None,
        comparison: None,
        ledger: None,
    }
}

/// Nothing, unless the run is a shard.
pub(super) fn ledger(
    work: Work<'_>,
    probes: Option<Vec<Probe>>,
    asker: &Asker<'_>,
    meaning: &Meaning,
    notices: Vec<String>,
    cautions: &Cautions,
) -> Option<Ledger> {
    let tally = asker.serving.meter.tally();
    Some(Ledger {
        settings: work.settings?.into_iter().chain(ledger::judges(meaning)).collect(),
        tests: work.tests.into_iter().map(|test| test.dealer.share()).collect(),
        evaluations: work.shares,
        questions: asker.questions(),
        probes,
        latencies: tally.latencies.iter().map(Duration::as_secs_f64).collect(),
        cut_off: tally.cut_off,
        notices,
        cautions: cautions.clone(),
    })
}

/// Draws what follows from `results` as a whole. Fails if an interruption has left nothing.
pub(super) fn conclude(
    results: &mut Results,
    cautions: &Cautions,
    watcher: &Watcher,
) -> Result<()> {
    if results.has_labels_alone() {
        results.model.neutral = None;
    }
    if results.partial {
        results.gates.clear();
        return results.predictions().next().map(drop).ok_or_else(Error::interrupted);
    }
    if !results.is_whole() && !results.gates.is_empty() {
        results.gates.clear();
        watcher.notice("gates are not checked on a shard; `checklist merge` checks them");
    }
    let of_labels = cautions.labels.apply(results)?;
    of_labels.into_iter().chain(cautions.about(results)).for_each(|notice| watcher.notice(notice));
    Ok(())
}

pub(super) fn cautions(
    suite: &Suite,
    work: &Work<'_>,
    names: &Names<'_>,
    options: &Options,
) -> Cautions {
    let (tests, evaluations) = (&work.selected_tests(), &work.evaluations);
    let ranked = evaluations.iter().filter(|evaluation| evaluation.top_k.iter().any(|&k| k > 1));
    let repeats = |test: &&Test| Some((test.name.clone(), options.repeats.or(test.repeats)?));
    let wants_neutral = options.neutral.or(suite.naming.neutral).is_some();
    Cautions {
        ranked: ranked.map(|evaluation| evaluation.name.clone()).collect(),
        labels: if suite.served.settings.task.has_labels() {
            names.checks(suite, tests, evaluations, wants_neutral)
        } else {
            Default::default()
        },
        repeats: tests.iter().filter_map(repeats).collect(),
    }
}

fn model_summary(serving: &Serving) -> ModelSummary {
    let (info, binding) = (serving.info(), &serving.binding);
    ModelSummary {
        spec: info.spec.clone(),
        fingerprint: info.fingerprint.clone(),
        commit: info.commit.clone(),
        labels: binding.labels().to_vec(),
        neutral: binding.derived(),
        training: serving.history.clone(),
    }
}
