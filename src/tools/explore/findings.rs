//! What a search found. As JSON it holds no time and no count of cached answers, so that the same
//! seed gives the same bytes.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::guide::{Growth, Guidance};
use super::subject::Leeway;
use crate::base::text::{Input, excerpt};
use crate::cases::case::Origin;
use crate::cases::judge::Classification;
use crate::model::{Naming, Preprocess, Settings};

#[derive(Debug, Serialize)]
pub(crate) struct Exploration {
    pub format: u32,
    pub suite: SuiteName,
    pub model: Tested,
    pub seed: u64,
    pub guide: Guidance,
    pub max_edits: usize,
    pub budget: usize,
    pub predictions: Spent,
    /// Absent if they were not looked for, as are `anchors`.
    pub flips: Option<Flips>,
    /// One for each labelled source that was searched.
    pub slices: Vec<Sliced>,
    pub anchors: Option<Anchors>,
    /// How many inputs got no valid answer, by cause.
    pub errors: IndexMap<Arc<str>, usize>,
    #[serde(skip)]
    pub served: ModelSetup,
}

impl Exploration {
    /// Whether no part had anything to search, so that nothing could have been found.
    pub fn searched_nothing(&self) -> bool {
        self.flips.as_ref().is_none_or(|flips| flips.texts == 0)
            && self.slices.iter().all(|sliced| sliced.all.rows == 0)
            && self.anchors.as_ref().is_none_or(|anchors| anchors.tried == 0)
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct SuiteName {
    pub name: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Tested {
    pub spec: String,
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// What a suite must say to get the same answers.
#[derive(Debug)]
pub(crate) struct ModelSetup {
    pub settings: Settings,
    pub naming: Naming,
    pub preprocess: Preprocess,
    pub fields: Option<Arc<[String]>>,
}

/// Where the budget went.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Spent {
    pub total: usize,
    pub slices: usize,
    pub anchors: usize,
    pub search: usize,
    pub shrinking: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Flips {
    /// Those that some perturbation applies to, and that could fail.
    pub texts: usize,
    pub flipped: usize,
    /// The failures of which no one step is enough.
    pub chained: usize,
    /// As found, then with the fewest edits.
    pub mean_edits: [Option<f64>; 2],
    /// As found, then in the shortest text.
    pub mean_words: [Option<f64>; 2],
    /// Under `--guide coverage`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Growth>,
    /// The largest first.
    pub groups: Vec<FlipGroup>,
}

#[derive(Debug, Serialize)]
pub(crate) struct FlipGroup {
    /// Those whose edits the failures need.
    pub tests: Vec<String>,
    /// That of the first test.
    pub capability: String,
    /// The words that are edited in several failures.
    pub words: IndexMap<String, usize>,
    /// The simplest first.
    pub failures: Vec<Flip>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Flip {
    pub origin: Origin,
    pub shrunk: Shrunk,
    pub found: Stage,
    /// The whole text, with the fewest edits.
    pub fewest: Stage,
    pub shortest: Stage,
}

/// How far a failure is to be shrunk, or has been.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shrunk {
    /// The budget ran out first.
    No,
    /// To its fewest edits, but perhaps not to its shortest text.
    Edits,
    Fully,
}

/// A failure at one point of its shrinking.
#[derive(Debug, Serialize)]
pub(crate) struct Stage {
    #[serde(flatten)]
    pub pair: Pair,
    pub edits: usize,
    #[serde(skip)]
    pub steps: usize,
    pub words: usize,
    pub changes: Vec<Edited>,
    pub expect: Leeway,
}

/// Two texts that should get the same label, and do not.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pair {
    pub original: Input,
    pub variant: Input,
    pub before: Arc<Classification>,
    pub after: Arc<Classification>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Edited {
    pub test: String,
    pub from: String,
    pub to: String,
}

/// The search of one source for slices.
#[derive(Debug, Serialize)]
pub(crate) struct Sliced {
    pub data: String,
    /// Those that were answered, in both halves.
    #[serde(flatten)]
    pub all: ErrorCount,
    /// By the true label.
    pub labels: IndexMap<String, ErrorCount>,
    /// How many slices of the first half were put to the second.
    pub candidates: usize,
    /// The strongest first.
    pub confirmed: Vec<WeakSlice>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct ErrorCount {
    pub rows: usize,
    pub wrong: usize,
}

/// Its figures are those of the half that was not searched.
#[derive(Debug, Serialize)]
pub(crate) struct WeakSlice {
    pub name: String,
    /// One or two, which a row must all have.
    pub traits: Vec<Trait>,
    #[serde(flatten)]
    pub held_out: ErrorCount,
    pub error_rate: f64,
    pub interval: Option<[f64; 2]>,
    /// The error rate of the other rows, if they had the same mix of labels.
    pub expected_rate: f64,
    /// Corrected for the number of candidates.
    pub p_value: f64,
    /// Some of its wrong rows, the shortest first.
    pub examples: Vec<WrongRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Trait {
    /// In lower case. A sign or an emoji counts too.
    Word {
        word: String,
    },
    Value {
        column: String,
        value: String,
    },
    /// In words.
    Length {
        #[serde(flatten)]
        bound: Bound,
    },
    Number {
        column: String,
        #[serde(flatten)]
        bound: Bound,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

impl fmt::Display for Trait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Trait::Word { word } => write!(f, "has \"{word}\""),
            Trait::Value { column, value } if value.is_empty() => write!(f, "{column} is empty"),
            Trait::Value { column, value } => write!(f, "{column} = {}", excerpt(value)),
            Trait::Length { bound } => write!(f, "words {bound}"),
            Trait::Number { column, bound } => write!(f, "{column} {bound}"),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Bound::AtMost(most) => write!(f, "≤ {most}"),
            Bound::AtLeast(least) => write!(f, "≥ {least}"),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct WrongRow {
    pub line: usize,
    pub text: Input,
    pub labels: Vec<String>,
    pub prediction: Arc<Classification>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Anchors {
    /// How many words were put to the whole test.
    pub tried: usize,
    pub found: Vec<Anchor>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Anchor {
    pub word: String,
    pub label: String,
    /// The phrases of other labels into which it was put, and how many of them it turned.
    pub phrases: usize,
    pub turned: usize,
    /// The texts of the suite that hold it, among those that were answered.
    pub texts: usize,
    pub examples: Vec<Pair>,
}
