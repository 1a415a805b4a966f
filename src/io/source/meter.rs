//! What a run spends on a process or a server: calls, tokens and time. It also holds the cap.
//!
//! A call is one request to a server, whether or not it is answered, or one input sent to a process.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::text::counted;

/// The cap on the calls of one command, however many runs it makes.
#[derive(Debug)]
pub(crate) struct Budget {
    most: usize,
    left: AtomicUsize,
}

/// Counts for one run. Clones count together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    budget: Option<Arc<Budget>>,
    tally: Arc<Mutex<Tally>>,
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub calls: usize,
    pub tokens: Tokens,
    /// Of each exchange that was answered.
    pub latencies: Vec<Duration>,
    /// The answers that ended at a limit on their tokens.
    pub cut_off: usize,
    /// Whether the cap refused a call.
    pub is_capped: bool,
    /// Whether a server was given up, or a process that writes broke down.
    pub lost_model: bool,
}

impl Tally {
    /// Whether inputs were left unasked, so that the run can be resumed.
    pub fn is_cut_short(&self) -> bool {
        self.is_capped || self.lost_model
    }

    /// What a run says if any of its `answers` were cut off.
    pub fn cut_off_notice(answers: usize) -> Option<String> {
        let cause = "the limit on tokens, which `max_tokens` in `parameters` sets";
        (answers > 0).then(|| format!("{} ended at {cause}", counted(answers, "answer")))
    }
}

/// Absent where the model does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tokens {
    pub input: Option<u64>,
    pub output: Option<u64>,
}

impl Budget {
    pub fn new(most: usize) -> Budget {
        Budget { most, left: most.into() }
    }
}

impl Meter {
    pub fn new(budget: Option<Arc<Budget>>) -> Meter {
        Meter { budget, tally: Arc::default() }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many more calls the cap allows.
    pub fn left(&self) -> usize {
        self.budget.as_ref().map_or(usize::MAX, |budget| budget.left.load(Relaxed))
    }

    /// Counts `calls` that are about to be made, or refuses them all.
    pub fn spend(&self, calls: usize) -> Result<()> {
        let mut tally = self.tally();
        if let Some(Budget { most, left }) = self.budget.as_deref() {
            let Some(rest) = left.load(Relaxed).checked_sub(calls) else {
                tally.is_capped = true;
                return Err(Error::model(format!("`--max-calls {most}` was reached"))
                    .with_help("raise it, or go on from here with `--resume`"));
            };
            left.store(rest, Relaxed);
        }
        tally.calls += calls;
        Ok(())
    }

    pub fn count_tokens(&self, more: Tokens) {
        let Tokens { input, output } = &mut self.tally().tokens;
        for (sum, more) in [(input, more.input), (output, more.output)] {
            *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum);
        }
    }
}

impl Tokens {
    /// The `usage` of an answer, under OpenAI's names or Anthropic's.
    pub fn of(answer: &serde_json::Value) -> Tokens {
        let count = |names: [&str; 2]| names.iter().find_map(|name| answer["usage"][name].as_u64());
        Tokens {
            input: count(["prompt_tokens", "input_tokens"]),
            output: count(["completion_tokens", "output_tokens"]),
        }
    }
}
