//! A model as this crate holds it, with what a run needs beyond the public trait.

use std::sync::Arc;

use super::{Answer, Layered, Model, ModelInfo, Request};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::Input;

/// Hears how the request at a position went, as soon as that is known.
pub(crate) type Heard<'a, T> = &'a (dyn Fn(usize, &Result<T>) + Sync);

/// A model that is sure to give one answer or error for each request.
pub(crate) trait Backend: Model {
    /// [`Model::predict`], for a model that writes. It may still void an answer that was `heard`.
    fn predict_each(
        &self,
        requests: &[Request<'_>],
        cancel: &Cancel,
        heard: Heard<'_, Answer>,
    ) -> Vec<Result<Answer>> {
        const CHUNK: usize = 32;
        let mut answers = Vec::new();
        for chunk in requests.chunks(CHUNK).take_while(|_| !cancel.is_cancelled()) {
            for answer in self.predict(chunk, cancel) {
                heard(answers.len(), &answer);
                answers.push(answer);
            }
        }
        answers.resize(requests.len(), Err(Error::interrupted()));
        answers
    }

    /// Forgets the faults after which its process is asked no more, since the caller provoked them.
    fn forget_faults(&self) {}

    /// How many answers to `input` it has, if it can give no others.
    fn recorded(&self, _input: &Input) -> Option<usize> {
        None
    }
}

/// The back end of a model that offers only the public trait.
pub(crate) fn checked(model: Arc<dyn Model>) -> Arc<dyn Backend> {
    Arc::new(Checked(model))
}

/// The exact answers of `model`.
#[cfg(test)]
pub(super) fn test_answers(model: &dyn Model, inputs: &[Input]) -> Vec<Result<Answer>> {
    let requests = inputs.iter().map(|input| Request::new(input, super::Precision::Exact));
    model.predict(&Vec::from_iter(requests), &Cancel::default())
}

struct Checked(Arc<dyn Model>);

impl Backend for Checked {}

impl Model for Checked {
    fn info(&self) -> &ModelInfo {
        self.0.info()
    }

    fn layered(&self) -> Option<&dyn Layered> {
        self.0.layered()
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let answers = self.0.predict(requests, cancel);
        if answers.len() == requests.len() {
            return answers;
        }
        // There is no telling which answer belongs to which input.
        let cause =
            format!("the model gave {} answers to {} inputs", answers.len(), requests.len());
        vec![Err(Error::model(cause)); requests.len()]
    }
}
