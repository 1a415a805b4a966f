//! A small suite on which every back end is tried.

use serde_json::Value;

use super::support::{Project, Ran, counts};

/// A model that looks for the word `good` passes three of these cases and fails one.
pub const SUITE: &str = "
name: Words
labels: [negative, positive]
tests:
  - name: plain
    capability: Vocabulary
    type: mft
    cases:
      - {text: a good day, expect: positive}
      - {text: a bad day, expect: negative}
      - {text: \"a good\\n\\u00e9t\\u00e9\", expect: positive}
      - {text: not good, expect: negative}
";
pub const AS_EXPECTED: [u64; 4] = [3, 1, 0, 0];

pub fn run(project: &Project, flags: &[&str]) -> Ran {
    project.run(&[&["run", "suite.yaml", "--json", "-"], flags].concat())
}

pub fn tally(results: &Value) -> [u64; 4] {
    counts(&results["tests"][0])
}
