//! What `validate` finds beyond the loader's errors: what would make a suite's tests lie.

mod cases;
mod lexicons;
mod templates;

use serde::Serialize;

use crate::base::error::{Error, Location, Result};
use crate::pipeline::expand;
use crate::pipeline::run::Options;
use crate::pipeline::suite::{Kind, Loaded, Survey, Test};

/// Something that is allowed, but is likely to make a rate mislead.
pub(crate) struct Warning {
    pub code: Code,
    /// The test or evaluation that it is about.
    pub test: Option<String>,
    /// What is wrong, where, and what to try.
    pub note: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    RarePerturbation,
    Duplicate,
    ConflictingLabels,
    Article,
    DoubledSpace,
    UnusedLexicon,
    TooFewCases,
    PartialCovering,
}

/// The size of one test.
#[derive(Serialize)]
pub(crate) struct Counted {
    name: String,
    capability: String,
    #[serde(rename = "type")]
    kind: Kind,
    pub cases: usize,
    without_variant: usize,
}

#[derive(Default)]
pub(crate) struct Review {
    pub tests: Vec<Counted>,
    pub evaluations: Vec<String>,
    /// Those that only drawing the cases shows.
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
}

/// Draws the cases that `options` select, and looks them over. `survey` is that of the loading.
pub(crate) fn review(loaded: &Loaded, survey: &Survey, options: &Options) -> Result<Review> {
    let mut review = Review::default();
    let Some(suite) = &loaded.suite else { return Ok(review) };
    let (tests, evaluations) = match suite.select(&options.only) {
        Err(_) if !loaded.errors.is_empty() => return Ok(review),
        selected => selected?,
    };
    let sampling = options.sampling(suite);
    let mut seen = cases::EarlierCases::new(suite);
    for test in tests {
        match seen.look_over(test, sampling, &mut review.warnings) {
            Ok(counted) => review.tests.push(counted),
            Err(error) => review.errors.push(error),
        }
        templates::look_over(test, &mut review.warnings);
    }
    let multi_label = suite.served.settings.options.multi_label;
    for evaluation in evaluations {
        match expand::rows(evaluation, sampling, multi_label) {
            Ok(rows) => cases::look_over_rows(evaluation, &rows, &mut review.warnings),
            Err(error) => review.errors.push(error),
        }
        review.evaluations.push(evaluation.name.clone());
    }
    lexicons::look_over(survey, loaded, &mut review.warnings);
    Ok(review)
}

impl Warning {
    fn of(test: &Test, code: Code, message: String, help: impl Into<String>) -> Warning {
        let note = Error::input(message).with_help(help).at(&test.location);
        Warning { code, test: Some(test.name.clone()), note }
    }

    /// The same warning, pointing at the first `text` after its place, if escapes do not hide it.
    fn at_next(mut self, text: &str) -> Warning {
        if let Some(at) = self.note.location() {
            let rest = Location { bytes: at.bytes.start..at.document.text.len(), ..at.clone() };
            let place = rest.find(text).unwrap_or_else(|| at.clone());
            let help = self.note.help().unwrap_or_default();
            self.note = Error::input(self.note.message()).with_help(help).at(&place);
        }
        self
    }
}

/// The start of a text, in quotes.
fn quotation(text: &str) -> String {
    const LONGEST_CHARS: usize = 80;
    format!("\"{}\"", crate::base::text::shortened(text, LONGEST_CHARS))
}
