//! All that the page shows before any case is opened.

use serde_json::{Value, json};

use super::{comparison, evaluation};
use crate::front::report::why::sentence;
use crate::front::report::{coverage, derived, gates, rates, usage, weaknesses};
use crate::pipeline::results::{CapabilityResult, GateResult, Measure, Results, TestResult};
use crate::pipeline::suite::capability::{last_part, lineage};
use crate::pipeline::why::Why;

pub(super) fn of(results: &Results) -> Value {
    let label_count = results.model.labels.len();
    let evaluations = results.evaluations.iter().map(|own| evaluation::summary(own, label_count));
    let worst = weaknesses::worst(results).into_iter().map(|own| {
        let others: Vec<_> = own.others.iter().map(|test| &test.name).collect();
        json!({"test": own.test.name, "cause": own.cause, "others": others})
    });
    json!({
        "worst": worst.collect::<Vec<_>>(),
        "version": results.version,
        "suite": results.suite,
        "model": results.model,
        // A script's numbers hold only 53 bits.
        "seed": results.seed.to_string(),
        "options": results.options,
        "shard": results.options.shard.map(|shard| shard.to_string()),
        "timing": results.timing,
        "inference": results.inference,
        "usage": results.usage.iter().flat_map(usage::facts).collect::<Vec<_>>(),
        "notices": results.notices,
        "errors": results.errors().into_iter().collect::<Vec<_>>(),
        "capabilities": results.capabilities.iter().map(|own| capability(results, own)).collect::<Vec<_>>(),
        "groups": results.groups,
        "gates": results.gates.iter().map(gate).collect::<Vec<_>>(),
        "tests": results.tests.iter().map(|own| test(results, own)).collect::<Vec<_>>(),
        "coverage": results.coverage,
        "coverage_legend": results.coverage.as_ref().map(coverage::legend),
        "comparison": results.comparison.as_ref().map(comparison::summary),
        "evaluations": evaluations.collect::<Vec<_>>(),
    })
}

fn capability(results: &Results, capability: &CapabilityResult) -> Value {
    json!({
        "name": capability.name,
        "title": last_part(&capability.name),
        "lineage": lineage(&capability.name),
        "derived": derived::is_all_derived(results, &capability.name),
        "types": capability.types,
        "failure_rate": capability.failure_rate,
    })
}

fn gate(gate: &GateResult) -> Value {
    json!({
        "page": if gate.measure == Measure::FailureRate { "test" } else { "evaluation" },
        "scope": gate.scope,
        "title": gate.title(),
        "standing": gates::standing(gate),
        "limit": gate.slice.is_none().then_some(gate.limit),
        "slice": gate.slice,
        "met": gate.met,
        "known": gate.known,
    })
}

fn test(results: &Results, test: &TestResult) -> Value {
    let why = Why::of(test);
    json!({
        "name": test.name,
        "capability": test.capability,
        "type": test.kind,
        "description": test.description,
        "passed": test.passed,
        "failed": test.failed,
        "filtered": test.filtered,
        "errored": test.errored,
        "failures": test.failures(),
        "derived": derived::is_derived(results, test),
        "unrated": test.unrated,
        "borderline": test.cases.iter().filter(|case| case.awaits_review()).count(),
        "rate": test.failure_rate,
        "interval": test.interval,
        "remarks": Vec::from_iter(derived::remark(results, test).into_iter().chain(rates::remarks(test))),
        "reason": sentence(&why, test),
        "why": why,
        "slices": test.slices,
    })
}
