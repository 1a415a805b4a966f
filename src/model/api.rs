//! What every back end offers.

use std::borrow::Cow;

use super::Layered;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::order::Numbering;
use crate::base::output::Output;
use crate::base::text::Input;

/// Something that answers inputs.
pub trait Model: Send + Sync {
    /// What is known about the model before it is asked anything.
    fn info(&self) -> &ModelInfo;

    /// One answer or error for each request, in their order.
    ///
    /// An answer must not depend on the other requests. Once `cancel` is raised, the requests
    /// that are left may get [`Error::interrupted`](crate::Error::interrupted).
    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>>;

    /// The network of a model on the built-in engine. It is no part of the public API.
    #[doc(hidden)]
    fn layered(&self) -> Option<&dyn Layered> {
        None
    }
}

/// A model's name and labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelInfo {
    /// What reports call the model, such as `hf:ID`.
    pub spec: String,
    /// The labels, in the order of the model's probabilities. A model that gives only labels,
    /// and cannot list them in advance, has none.
    pub labels: Vec<String>,
    /// A hash of all that decides the answers, if the model cannot change unseen.
    pub fingerprint: Option<String>,
    /// Whether each label has a probability of its own, so that they need not sum to 1.
    pub multi_label: bool,
    pub(crate) numbering: Numbering,
    /// That of a model from the hub; for an ensemble, that of each such member.
    pub(crate) commit: Option<String>,
}

impl ModelInfo {
    /// A single-label model with no fingerprint.
    pub fn new(
        spec: impl Into<String>,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> ModelInfo {
        let labels = labels.into_iter().map(Into::into).collect();
        ModelInfo {
            spec: spec.into(),
            labels,
            fingerprint: None,
            multi_label: false,
            numbering: Numbering::Own,
            commit: None,
        }
    }

    /// Whether `values` can be the probabilities of its labels.
    pub(super) fn admits(&self, values: &[f64]) -> bool {
        values.len() == self.labels.len()
            && values.iter().all(|value| (0.0..=1.0 + SUM_TOLERANCE).contains(value))
            && (self.multi_label || (values.iter().sum::<f64>() - 1.0).abs() <= SUM_TOLERANCE)
    }
}

/// How far single-label probabilities may be from summing to 1.
pub(super) const SUM_TOLERANCE: f64 = 0.001;

/// How exact an answer has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// The model may trade a little accuracy for speed, if it sets [`Answer::logit_error`].
    Fast,
    /// The model's own arithmetic.
    Exact,
}

/// One question to a model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// What is asked.
    pub input: &'a Input,
    /// How exact the answer has to be.
    pub precision: Precision,
    /// Tells apart requests that ask a noisy model the same thing again, counted from 0.
    pub repeat: u32,
}

impl<'a> Request<'a> {
    /// The first request for `input`.
    pub fn new(input: &'a Input, precision: Precision) -> Request<'a> {
        Request { input, precision, repeat: 0 }
    }

    /// Each of `requests`, with one of `inputs` in place of its own.
    pub(crate) fn each_with(
        requests: &[Request<'_>],
        inputs: &'a [Cow<'a, Input>],
    ) -> Vec<Request<'a>> {
        let with =
            |(&Request { precision, repeat, .. }, input): (&Request<'_>, &'a Cow<'a, Input>)| {
                Request { input, precision, repeat }
            };
        requests.iter().zip(inputs).map(with).collect()
    }
}

/// A model's answer to one request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// What the model says.
    pub output: Output,
    /// Whether the model read only a part of the input.
    pub truncated: bool,
    /// A hash of the text that the model read, up to the end of its last token, if it can tell.
    /// A variant whose change lies wholly past truncation has the hash of its original.
    pub read_digest: Option<u64>,
    /// How far the difference of any two logits may be from that of the exact answer.
    /// It is 0 for an exact answer.
    pub logit_error: f64,
}

impl Answer {
    /// An exact answer to the whole input.
    pub fn new(output: Output) -> Answer {
        Answer { output, truncated: false, read_digest: None, logit_error: 0.0 }
    }

    /// An exact answer of a model that knows what it read.
    pub(super) fn of_reading(output: Output, truncated: bool, digest: u64) -> Answer {
        Answer { truncated, read_digest: Some(digest), ..Answer::new(output) }
    }
}
