//! The model of a run as it is served: loaded, cached, fed cleaned inputs, and with its labels bound.

use std::collections::HashMap;
use std::sync::Arc;

use super::Options;
use super::ask::Reply;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::event::Watcher;
use crate::model::cache::Cached;
use crate::model::{
    self, Answer, Binding, History, Model, ModelInfo, Naming, Precision, Preprocess, Request,
    Settings,
};
use crate::source::Trust;
use crate::suite::{Served, Source, Suite};
use crate::text::Input;

pub(crate) struct Serving {
    backend: Backend,
    pub binding: Binding,
    pub history: Option<History>,
    preprocess: Preprocess,
}

enum Backend {
    Loaded(Cached),
    /// The caller's own, which is theirs to cache.
    Given(Arc<dyn Model>),
}

/// How to load and name the model, once the caller's choices are laid over the suite's.
pub(crate) struct Plan {
    pub settings: Settings,
    naming: Naming,
    preprocess: Preprocess,
    given: Option<Arc<dyn Model>>,
}

impl Plan {
    /// Fails if there is no model, or the suite may not name it. Loads nothing.
    pub fn new(served: &Served, naming: &Naming, options: &Options) -> Result<Plan> {
        let (mut settings, mut naming) = (served.settings.clone(), naming.clone());
        if options.spec.is_some() || options.model.is_some() {
            if served.names_a_model()
                && (settings.max_length.is_some() || !served.preprocess.is_empty())
            {
                options
                    .watcher
                    .notice("the suite's `max_length` and `preprocess` hold for this model too");
            }
            naming.map.iter_mut().for_each(|rename| rename.optional = true);
            let spec = options.spec.clone().unwrap_or_default();
            settings = Settings {
                spec,
                location: None,
                base: Default::default(),
                trust: Trust::Full,
                ..settings
            };
        } else if !served.names_a_model() {
            return Err(Error::input("no model is named")
                .with_help("pass `--model`, or put `model: hf:OWNER/NAME` in the suite"));
        }
        if !options.label_map.is_empty() {
            naming.map = options.label_map.clone();
        }
        naming.neutral = options.neutral.or(naming.neutral);
        settings.labels = naming.labels.clone();
        let own_renames = naming.map.iter().filter(|rename| !rename.optional);
        settings.renamed_labels = own_renames.map(|rename| rename.from.clone()).collect();
        if let Some(adjust) = &options.adjust {
            adjust(&mut settings)?;
        }
        if options.model.is_none() {
            model::check(&settings)?;
        }
        Ok(Plan {
            settings,
            naming,
            preprocess: served.preprocess.clone(),
            given: options.model.clone(),
        })
    }

    /// Gives a back end that has no labels of its own those of the data, unless the suite lists some.
    pub fn label_by_data(&mut self, suite: &Suite) {
        if self.settings.labels.is_empty() {
            self.settings.labels = super::names::labels_of_data(suite);
        }
    }

    pub fn open(self, watcher: &Watcher) -> Result<Serving> {
        let Plan { mut settings, naming, mut preprocess, given } = self;
        settings.probe = preprocess.apply(&settings.probe).into_owned();
        let backend = match given {
            Some(model) => Backend::Given(model),
            None => {
                if settings.needs_listing() {
                    // The answers are for the texts of `expand`, cleaned or not by whoever made them.
                    preprocess = Preprocess::default();
                    settings.cache = model::Caching::Off;
                }
                Backend::Loaded(Cached::new(
                    model::load(&settings, watcher)?,
                    &settings.cache,
                    &settings.resume_key(),
                    watcher,
                ))
            }
        };
        let binding = Binding::new(backend.model().info(), &naming)?;
        Ok(Serving { backend, binding, history: History::of(&settings, watcher), preprocess })
    }
}

impl Backend {
    fn model(&self) -> &dyn Model {
        match self {
            Backend::Loaded(model) => model,
            Backend::Given(model) => &**model,
        }
    }
}

impl Serving {
    pub fn info(&self) -> &ModelInfo {
        self.backend.model().info()
    }

    /// Checks the labels that `suite` names, and gives the run's name for each label of `source`.
    pub fn name_labels<'a>(
        &self,
        suite: &Suite,
        source: Option<&'a Source>,
        watcher: &Watcher,
    ) -> Result<HashMap<&'a str, String>> {
        let names = super::names::Names::new(suite, source.into_iter(), &self.binding, watcher)?;
        let labels = source.into_iter().flat_map(|it| std::iter::repeat(it).zip(it.labels()));
        Ok(labels.map(|(source, label)| (label, names.of_row(source, label))).collect())
    }

    /// A reply for each input. Fails only if the work is cancelled.
    pub fn predict(
        &self,
        inputs: &[&Input],
        precision: Precision,
        cancel: &Cancel,
    ) -> Result<Vec<Reply>> {
        cancel.check()?;
        let cleaned: Vec<_> = inputs.iter().map(|input| self.preprocess.apply(input)).collect();
        let requests: Vec<_> = cleaned.iter().map(|input| Request::new(input, precision)).collect();
        let answers = self.backend.model().predict(&requests, cancel);
        cancel.check()?;
        if answers.len() != inputs.len() {
            // There is no telling which answer belongs to which input.
            let cause =
                format!("the model gave {} answers to {} inputs", answers.len(), inputs.len());
            return Ok(vec![Err(cause.into()); inputs.len()]);
        }
        let reply = |answer: Result<Answer>| match answer {
            Ok(answer) => Ok(self.binding.read(&answer).map(Arc::new).map_err(Arc::from)),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Err(error) => Ok(Err(error.to_string().into())),
        };
        answers.into_iter().map(reply).collect()
    }

    /// Ends the work, so that nothing is kept for resuming it. Gives how many answers were cached.
    pub fn finish(&self) -> usize {
        let Backend::Loaded(cached) = &self.backend else { return 0 };
        cached.finish();
        cached.hits()
    }
}
