//! The results of a run that was interrupted, which must never pass for those of a whole one.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Results;
use crate::base::error::{Error, Result};
use crate::base::text::{counted, grouped};

/// How many of the cases or rows that it had drawn each unfinished part lacks, by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unjudged {
    pub tests: IndexMap<String, usize>,
    pub evaluations: IndexMap<String, usize>,
}

impl Unjudged {
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.evaluations.is_empty()
    }
}

impl Results {
    /// The cases of every test and the rows of every evaluation.
    pub(crate) fn size(&self) -> usize {
        self.cases().count() + self.rows().count()
    }

    /// `interrupted after 120 of 600 cases`, if the run was.
    pub(crate) fn interruption(&self) -> Option<String> {
        self.partial.then(|| {
            let Unjudged { tests, evaluations } = &self.unjudged;
            let left = tests.values().chain(evaluations.values()).copied();
            let drawn = left.fold(self.size(), usize::saturating_add);
            let drawn = counted(drawn, if self.tests.is_empty() { "row" } else { "case" });
            format!("interrupted after {} of {drawn}", grouped(self.size() as u64))
        })
    }

    /// Fails if they are partial. Messages call them `name`.
    pub(crate) fn check_finished(&self, name: &str) -> Result<()> {
        let Some(interruption) = self.interruption() else { return Ok(()) };
        let run = self.options.shard.map_or("its run".to_owned(), |shard| format!("shard {shard}"));
        Err(Error::input(format!("`{name}` holds partial results: {run} was {interruption}"))
            .with_help(
                "repeat that command; with `--resume` it goes on from the answers that it kept",
            ))
    }
}
