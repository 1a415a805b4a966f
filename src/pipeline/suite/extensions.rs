//! The perturbations and expectations that a Rust caller adds to those that suites can name.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::cases::judge::Expect;
use crate::cases::perturb::Perturb;

/// Your own perturbations and expectations, under the names by which a suite uses them.
///
/// ```
/// use checklist::{Context, Decision, Expect, Extensions, Input, Perturb, Response, Result, Variant};
///
/// #[derive(Debug)]
/// struct Shout;
///
/// impl Perturb for Shout {
///     fn apply(&self, input: &Input, _: &mut Context) -> Vec<Variant> {
///         let (mut variant, text) = (Variant::of(input.clone()), &input.texts()[0]);
///         variant.replace(0, 0..text.len(), &text.to_uppercase());
///         vec![variant]
///     }
/// }
///
/// #[derive(Debug)]
/// struct NoAngrier;
///
/// impl Expect for NoAngrier {
///     fn judge(&self, response: &Response, original: Option<&Response>) -> Result<Decision> {
///         Ok(match (original.and_then(Response::label), response.label()) {
///             (Some("angry"), _) => Decision::Filtered,
///             (_, Some("angry")) => Decision::Failed("capitals made it angry".to_owned()),
///             _ => Decision::Passed,
///         })
///     }
/// }
///
/// # use checklist::{Answer, Cancel, Model, ModelInfo, Options, Output, Request};
/// # struct Touchy(ModelInfo);
/// # impl Model for Touchy {
/// #     fn info(&self) -> &ModelInfo { &self.0 }
/// #     fn predict(&self, requests: &[Request<'_>], _: &Cancel) -> Vec<Result<Answer>> {
/// #         let label = |r: &Request| if r.input.joined().contains("NOW") { "angry" } else { "calm" };
/// #         requests.iter().map(|r| Ok(Answer::new(Output::label(label(r))))).collect()
/// #     }
/// # }
/// # let model = Touchy(ModelInfo::new("touchy", ["angry", "calm"]));
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("suite.yaml");
/// let suite = "
/// tests:
///   - name: capitals
///     capability: Robustness
///     type: inv
///     cases: [Call me now, Call me later, Call me NOW]
///     perturb: shout
///     expect: {custom: no_angrier}";
/// # std::fs::write(&path, suite).unwrap();
/// let own = Extensions::default().perturbation("shout", Shout).expectation("no_angrier", NoAngrier);
/// let results = checklist::run(&own.load(path)?, &Options::default().model(model))?;
/// let test = &results.tests[0];
/// assert_eq!((test.failed, test.passed, test.filtered), (1, 1, 1));
/// # Ok::<(), checklist::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Extensions {
    pub(super) perturbations: IndexMap<String, Arc<dyn Perturb>>,
    pub(super) expectations: IndexMap<String, Arc<dyn Expect>>,
}

impl Extensions {
    /// Lets a suite write `perturb: NAME`. It takes the place of a shipped one of that name.
    pub fn perturbation(
        mut self,
        name: impl Into<String>,
        perturb: impl Perturb + 'static,
    ) -> Extensions {
        self.perturbations.insert(name.into(), Arc::new(perturb));
        self
    }

    /// Lets a suite write `expect: {custom: NAME}`.
    pub fn expectation(
        mut self,
        name: impl Into<String>,
        expect: impl Expect + 'static,
    ) -> Extensions {
        self.expectations.insert(name.into(), Arc::new(expect));
        self
    }
}
