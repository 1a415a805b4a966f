//! Limits on failure rates: the suite's, a capability's and a test's. The nearest wins.

use super::Test;
use crate::error::{Error, Result};
use crate::yaml::{Mapping, Node};

/// What one test must meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    pub max_failure_rate: f64,
    pub min_judged: usize,
}

/// What one level says.
#[derive(Clone, Copy)]
struct Limits {
    max_failure_rate: Option<f64>,
    min_judged: Option<usize>,
}

/// The defaults of a suite and of its capabilities.
pub(super) struct Gates<'a> {
    suite: Limits,
    capabilities: Vec<(&'a Node, Limits)>,
}

impl Limits {
    fn read(keys: Mapping<'_>) -> Result<Limits> {
        Ok(Limits {
            max_failure_rate: keys.read("max_failure_rate", Node::fraction)?,
            min_judged: keys.read("min_judged", Node::count)?,
        })
    }
}

impl<'a> Gates<'a> {
    pub fn read(suite: Mapping<'a>) -> Result<Gates<'a>> {
        let mut capabilities = Vec::new();
        for (name, limits) in suite.read("capabilities", Node::entries)?.unwrap_or_default() {
            capabilities
                .push((name, Limits::read(limits.mapping(&["max_failure_rate", "min_judged"])?)?));
        }
        Ok(Gates { suite: Limits::read(suite)?, capabilities })
    }

    pub fn of_test(&self, test: Mapping<'_>, capability: &str) -> Result<Option<Gate>> {
        let named = self.capabilities.iter().find(|(name, _)| name.as_text() == Some(capability));
        let levels =
            [Some(Limits::read(test)?), named.map(|(_, limits)| *limits), Some(self.suite)];
        let min_judged = levels.iter().flatten().find_map(|limits| limits.min_judged).unwrap_or(1);
        let max_failure_rate = levels.iter().flatten().find_map(|limits| limits.max_failure_rate);
        if max_failure_rate.is_none() {
            test.forbid(
                "min_judged",
                "it is a part of a gate, so the test needs `max_failure_rate` too",
            )?;
        }
        Ok(max_failure_rate.map(|max_failure_rate| Gate { max_failure_rate, min_judged }))
    }

    /// A misspelt capability would gate nothing, without a sign.
    pub fn check_capabilities(&self, tests: &[Test]) -> Result<()> {
        let known: indexmap::IndexSet<&str> =
            tests.iter().map(|test| test.capability.as_str()).collect();
        for (name, _) in &self.capabilities {
            if !known.contains(name.text()?) {
                return Err(Error::unknown("capability", name.text()?, known).at(&name.location));
            }
        }
        Ok(())
    }
}
