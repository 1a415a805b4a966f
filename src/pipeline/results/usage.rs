//! What a run spent on its model.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::sorting::Ranked;
use crate::io::source::Tally;

/// Tokens and latency are of this run's own calls, and leave out cached answers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// Requests to a server, retries among them, or inputs sent to a process.
    pub calls: usize,
    /// One for each distinct input and repeat.
    pub answers: usize,
    /// Those of the answers that came from the cache.
    pub cached: usize,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub latency: Option<Latency>,
}

/// In seconds, from sending a request or a batch to having its whole answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Latency {
    pub mean: f64,
    pub median: f64,
    pub p95: f64,
    pub max: f64,
}

impl Usage {
    pub fn new(tally: &Tally, answers: usize, cached: usize) -> Usage {
        let (input_tokens, output_tokens) = (tally.tokens.input, tally.tokens.output);
        let latency = Latency::of(tally.latencies.iter().map(Duration::as_secs_f64));
        Usage { calls: tally.calls, answers, cached, input_tokens, output_tokens, latency }
    }
}

impl Latency {
    /// Percentiles are by nearest rank.
    pub(super) fn of(seconds: impl IntoIterator<Item = f64>) -> Option<Latency> {
        let seconds = seconds.into_iter().ranked_by(f64::total_cmp).collect_vec();
        let max = *seconds.last()?;
        let percentile = |percent: usize| seconds[(seconds.len() * percent).div_ceil(100) - 1];
        let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
        Some(Latency { mean, median: percentile(50), p95: percentile(95), max })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let times = (1..=20).rev().map(f64::from);
        let expected = Latency { mean: 10.5, median: 10.0, p95: 19.0, max: 20.0 };
        assert_eq!((Latency::of(times), Latency::of([])), (Some(expected), None));
    }
}
