//! What a run cost, in calls, tokens and time.

use itertools::Itertools;

use crate::base::text::{counted, grouped};
use crate::pipeline::results::Usage;

/// As pairs of a title and a fact.
pub(super) fn facts(usage: &Usage) -> Vec<(&'static str, String)> {
    let mut calls = grouped(usage.calls as u64);
    if usage.cached > 0 {
        calls += &format!(", and {} from the cache", counted(usage.cached, "answer"));
    }
    let tokens = [(usage.input_tokens, "in"), (usage.output_tokens, "out")].into_iter();
    let mut tokens = tokens.filter_map(|(count, way)| Some(format!("{} {way}", grouped(count?))));
    let latency = usage.latency.as_ref().map(|latency| {
        let [median, most, all] = [latency.median, latency.p95, latency.max].map(duration);
        format!("median {median}, 95th percentile {most}, longest {all}")
    });
    let tokens = tokens.join(", ");
    let facts = [("Calls", calls), ("Tokens", tokens), ("Latency", latency.unwrap_or_default())];
    facts.into_iter().filter(|(_, fact)| !fact.is_empty()).collect()
}

/// The same as sentences.
pub(super) fn line(spent: &Usage) -> String {
    facts(spent).into_iter().map(|(title, fact)| format!("{title}: {fact}.")).join(" ")
}

fn duration(seconds: f64) -> String {
    match 1000.0 * seconds {
        millis @ ..9.95 => format!("{millis:.1} ms"),
        millis @ ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{seconds:.1} s"),
    }
}
