//! A trained model's accuracy on rows, by the very code that `eval` runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::output::Output;
use crate::base::text::Input;
use crate::io::data::{Row, Rows, Split};
use crate::model::{Answer, Join, Model, ModelInfo, Precision, Request};
use crate::pipeline::results::Results;
use crate::pipeline::run::{Options, run};
use crate::pipeline::suite::{Evaluation, Served, Source, Suite};

/// The results of one evaluation for each of `parts` that has rows.
pub(super) fn score(
    model: Arc<dyn Model>,
    file: &Rows,
    parts: &[(Split, &[&Row])],
    top_k: &[usize],
    watcher: &Watcher,
) -> Result<Results> {
    let evaluation = |(part, rows): &(Split, &[&Row])| {
        let rows =
            Rows { name: format!("{} ({})", file.name, part.name()), ..file.with_rows(rows) };
        let mut source = Source::new(part.name(), rows, None);
        source.held_out = true;
        Evaluation { top_k: top_k.to_vec(), ..Evaluation::new(part.name(), Arc::new(source)) }
    };
    let mut evaluations = parts.iter().filter(|(_, rows)| !rows.is_empty()).map(evaluation);
    let first = evaluations.next().expect("a split leaves rows to score");
    let mut suite = Suite::of_evaluation(first, Served::unnamed(Join::Space), Vec::new());
    for evaluation in evaluations {
        suite.sources.push(evaluation.source.clone());
        suite.evaluations.push(evaluation);
    }
    run(&suite, &Options { model: Some(model), watcher: watcher.clone(), ..Options::default() })
}

/// The models of all folds as one: each text has the answer of the model that did not see it.
pub(super) struct OutOfFold {
    info: ModelInfo,
    answers: HashMap<Input, Result<Answer>>,
    fewest_labels: usize,
}

impl OutOfFold {
    pub fn new(file: &Rows) -> OutOfFold {
        let labels: BTreeSet<_> = file.rows.iter().flat_map(|row| &row.labels).collect();
        let fewest_labels = labels.len();
        OutOfFold { info: ModelInfo::new("folds", labels), answers: HashMap::new(), fewest_labels }
    }

    /// Keeps the answers of `model` to `rows`. A label that it lacks has probability 0.
    pub fn add(
        &mut self,
        model: &dyn Model,
        file: &Rows,
        rows: &[&Row],
        cancel: &Cancel,
    ) -> Result<()> {
        let inputs: Vec<_> = rows.iter().map(|row| Input::text(file.text(row))).collect();
        let requests: Vec<_> =
            inputs.iter().map(|input| Request::new(input, Precision::Exact)).collect();
        let answers = model.predict(&requests, cancel);
        cancel.check()?;
        let (own, all) = (&model.info().labels, &self.info.labels);
        let places: Vec<_> =
            all.iter().map(|label| own.iter().position(|it| it == label)).collect();
        let widened = |mut answer: Answer| {
            if let Output::Classes(classes) = &answer.output
                && let Some(shares) = &classes.probabilities
            {
                let shares = places.iter().map(|place| place.map_or(0.0, |place| shares[place]));
                answer.output = Output::probabilities(all, shares.collect());
            }
            answer
        };
        self.answers.extend(inputs.into_iter().zip(answers.into_iter().map(|it| it.map(widened))));
        self.fewest_labels = self.fewest_labels.min(own.len());
        Ok(())
    }

    /// Whether every label among the k most probable is one that the fold's model has.
    pub fn reaches(&self, k: usize) -> bool {
        k <= self.fewest_labels || self.fewest_labels == self.info.labels.len()
    }
}

impl Model for OutOfFold {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], _: &Cancel) -> Vec<Result<Answer>> {
        let unknown = || Err(Error::model("the text is in no fold"));
        let answer = |request: &Request<'_>| self.answers.get(request.input).cloned();
        requests.iter().map(|request| answer(request).unwrap_or_else(unknown)).collect()
    }
}
