//! A model of `qa` or `ner`, around any network that gives logits for each token.

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;

use super::{answers, entities};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result, some_quoted};
use crate::base::output::{Output, label_number};
use crate::base::tags::Tag;
use crate::base::task::Task;
use crate::base::text::Input;
use crate::model::card::Head;
use crate::model::engine::Sequence;
use crate::model::tokenizer::{Tokenizer, Windows};
use crate::model::{Answer, Model, ModelInfo, Precision, Request, Settings};

/// Part of every fingerprint. Change it when the same logits would give other spans.
const REVISION: &str = "checklist spans 2";

pub(in crate::model) trait TokenNetwork: Send + Sync + 'static {
    fn tokenizer(&self) -> &Tokenizer;

    /// Fails if it cannot read `sequence`.
    fn check(&self, sequence: &Sequence) -> Result<()>;

    /// For each sequence, the logits of its tokens end to end; and their
    /// [`logit_error`](Answer::logit_error).
    fn logits(
        &self,
        sequences: &[&Sequence],
        precision: Precision,
        cancel: &Cancel,
    ) -> Result<(Vec<Vec<f32>>, f64)>;
}

#[derive(Clone, Debug)]
pub(in crate::model) enum SpanHead {
    Answers { window: usize, may_abstain: bool },
    Tags(Vec<String>),
}

impl SpanHead {
    /// That of the model called `name`, for the task of `settings`.
    pub fn read(config: &Value, name: &str, settings: &Settings) -> Result<SpanHead> {
        if settings.task == Task::Qa {
            let window = settings.max_length.unwrap_or(answers::WINDOW);
            return Ok(SpanHead::Answers {
                window,
                may_abstain: settings.options.no_answer.unwrap_or(true),
            });
        }
        let tags = Head::any(config, name, false)?.labels;
        if tags.iter().all(|tag| label_number(tag).is_some()) {
            return Err(Error::model(format!(
                "`{name}` does not name its tags: it has {}",
                some_quoted(tags.iter())
            ))
            .with_help(
                r#"name them in its `config.json`, as in "id2label": {"0": "O", "1": "B-PER"}"#,
            ));
        }
        Ok(SpanHead::Tags(tags))
    }

    /// How many logits each token has.
    pub fn outputs(&self) -> usize {
        if let SpanHead::Tags(tags) = self { tags.len() } else { 2 }
    }
}

pub(in crate::model) struct SpanModel<N> {
    pub info: ModelInfo,
    head: SpanHead,
    network: N,
}

impl<N: TokenNetwork> SpanModel<N> {
    /// `fingerprint` is of the network and its tokenizer. Its labels are the types of its entities.
    pub fn new(spec: &str, head: SpanHead, network: N, fingerprint: Option<&str>) -> SpanModel<N> {
        let tags = if let SpanHead::Tags(tags) = &head { &tags[..] } else { &[] };
        let mut info = ModelInfo::new(
            spec,
            tags.iter().filter_map(|tag| Some(Tag::read(tag)?.label)).unique(),
        );
        let hash = |own| blake3::hash(format!("{REVISION} {own} {head:?}").as_bytes());
        info.fingerprint = fingerprint.map(|own| hash(own).to_hex()[..32].to_owned());
        SpanModel { info, head, network }
    }

    fn windows(&self, input: &Input) -> Result<Windows> {
        let tokenizer = self.network.tokenizer();
        let most = tokenizer.max_length();
        let read = match (&self.head, input.texts()) {
            (SpanHead::Answers { window, .. }, [context, question]) => {
                tokenizer.windows(Some(question), context, most.min(*window), answers::OVERLAP)
            }
            (SpanHead::Tags(_), [text]) => tokenizer.windows(None, text, most, answers::OVERLAP),
            (SpanHead::Answers { .. }, _) => {
                Err(Error::input("`qa` reads a context and a question"))
            }
            (SpanHead::Tags(_), _) => Err(Error::input("`ner` reads one text")),
        }?;
        read.windows
            .iter()
            .try_for_each(|window| self.network.check(&window.sequence))
            .map(|()| read)
    }

    fn answer(
        &self,
        text: &str,
        read: &Windows,
        logits: &[Vec<f32>],
        logit_error: f64,
    ) -> Result<Answer> {
        if !logits.iter().flatten().all(|logit| logit.is_finite()) {
            return Err(Error::model("the model gave a logit that is not a finite number")
                .with_help("its weights are damaged, or its training diverged"));
        }
        let output = match &self.head {
            SpanHead::Answers { may_abstain, .. } => {
                Output::Answers(answers::best(text, read, logits, *may_abstain))
            }
            SpanHead::Tags(tags) => Output::Entities(entities::found(text, read, logits, tags)),
        };
        Ok(Answer { truncated: read.truncated, logit_error, ..Answer::new(output) })
    }

    /// The answers to `requests`, which are all of one precision.
    fn predict_alike(
        &self,
        requests: &[Request<'_>],
        cancel: &Cancel,
    ) -> Result<Vec<Result<Answer>>> {
        let read: Vec<_> = requests
            .par_iter()
            .map(|it| cancel.check().and_then(|()| self.windows(it.input)))
            .collect();
        let windows = read.iter().flatten().flat_map(|read| &read.windows);
        let sequences: Vec<_> = windows.map(|window| &window.sequence).collect();
        let (logits, error) = self.network.logits(&sequences, requests[0].precision, cancel)?;
        let mut logits = logits.into_iter();
        let own = |read: &Result<Windows>| {
            Vec::from_iter(logits.by_ref().take(read.as_ref().map_or(0, |it| it.windows.len())))
        };
        let logits: Vec<_> = read.iter().map(own).collect();
        let answers = (requests, read, logits).into_par_iter();
        Ok(answers
            .map(|(request, read, logits)| {
                self.answer(&request.input.texts()[0], &read?, &logits, error)
            })
            .collect())
    }
}

impl<N: TokenNetwork> Model for SpanModel<N> {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let alike = requests.chunk_by(|a, b| a.precision == b.precision);
        alike
            .flat_map(|own| {
                self.predict_alike(own, cancel).unwrap_or_else(|error| vec![Err(error); own.len()])
            })
            .collect()
    }
}
