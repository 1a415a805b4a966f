//! The cases of a generation suite → answers → scores → verdicts.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::ask::Reply;
use super::serve::Serving;
use super::{Options, verdicts};
use crate::cancel::Cancel;
use crate::case::Case;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::judge::answers::{Asked, Judge, Rulings, Score, Scorer, Scores};
use crate::judge::{Judgement, Prediction, Reason, Rule, VariantJudgement, Verdict};
use crate::model::{Answer, Caching, Meaning, Model, Precision, Request, Settings};
use crate::output::Written;
use crate::results::{CaseResult, TestResult};
use crate::suite::{Served, Test};
use crate::text::Input;

/// With this many repeats, a model that tosses a coin fails under one case in a hundred by luck.
const AMPLE_REPEATS: usize = 4;

pub(super) struct Writing<'a> {
    serving: &'a Serving,
    meaning: Meaning,
    options: &'a Options,
    /// For each input, the answer of each repeat so far, or why there is none.
    answers: HashMap<Input, Vec<Result<Written, Arc<str>>>>,
    scores: Scores,
    pub spent: Duration,
}

/// The models that read answers: the caller's, or else the suite's. Loads nothing.
pub(super) fn meaning(served: &Served, options: &Options) -> Result<Meaning> {
    let mut flags = Settings::new("");
    options.adjust.iter().try_for_each(|adjust| adjust(&mut flags))?;
    // A `--cache-key` vouches for the model under test, and says nothing of these.
    let cache = if flags.cache == Caching::Off { Caching::Off } else { Caching::Automatic };
    let chosen = |spec: &Option<String>, own: &Settings| Settings {
        cache: cache.clone(),
        ..spec.as_deref().map_or(own.clone(), Settings::new)
    };
    let readers = &served.readers;
    let meaning = Meaning::new(
        chosen(&options.encoder, &readers.encoder),
        chosen(&options.nli, &readers.nli),
    );
    meaning.check().map(|()| meaning)
}

/// How often each input of `test` is asked.
pub(super) fn repeats(test: &Test, options: &Options) -> usize {
    options.repeats.or(test.repeats).unwrap_or(1)
}

/// What must be asked for `cases`, each of which comes with its repeats. An input is asked once
/// for all the cases that share it, and `held` tells how many of its answers are there already.
pub(super) fn requests<'a>(
    cases: impl Iterator<Item = (&'a Case, usize)>,
    held: impl Fn(&Input) -> usize,
) -> Vec<Request<'a>> {
    let mut wanted = IndexMap::new();
    for (case, repeats) in cases {
        for input in case.inputs() {
            let most = wanted.entry(input).or_insert(0);
            *most = repeats.max(*most);
        }
    }
    let of_input = |(input, repeats): (&'a Input, usize)| {
        let request = Request::new(input, Precision::Exact);
        (held(input)..repeats).map(move |repeat| Request { repeat: repeat as u32, ..request })
    };
    wanted.into_iter().flat_map(of_input).collect()
}

/// Asks a model of the caller's own, a few requests at a time, so that progress can be told.
pub(super) fn ask_in_chunks(
    model: &dyn Model,
    requests: &[Request<'_>],
    cancel: &Cancel,
    done: &dyn Fn(usize),
) -> Vec<Result<Written>> {
    const CHUNK: usize = 32;
    let ask = |chunk: &[Request<'_>]| {
        let mut answers = model.predict(chunk, cancel);
        if answers.len() != chunk.len() {
            let cause =
                format!("the model gave {} answers to {} inputs", answers.len(), chunk.len());
            answers = vec![Err(Error::model(cause)); chunk.len()];
        }
        done(chunk.len());
        answers
    };
    let written = |answer: Result<Answer>| Written::of(answer?.output).map_err(Error::model);
    requests
        .chunks(CHUNK)
        .take_while(|_| !cancel.is_cancelled())
        .flat_map(ask)
        .map(written)
        .collect()
}

impl<'a> Writing<'a> {
    pub fn new(serving: &'a Serving, meaning: Meaning, options: &'a Options) -> Writing<'a> {
        let (answers, scores) = Default::default();
        Writing { serving, meaning, options, answers, scores, spent: Duration::ZERO }
    }

    /// How many distinct inputs have been asked, and how many answers that took.
    pub fn counts(&self) -> (usize, usize) {
        (self.answers.len(), self.answers.values().map(Vec::len).sum())
    }

    /// Asks and judges `cases`, each of which comes with its repeats.
    pub fn judge(&mut self, cases: Vec<(Case, usize)>) -> Result<Vec<CaseResult>> {
        self.ask(&cases)?;
        let replies: Vec<Vec<_>> = cases
            .iter()
            .map(|(case, repeats)| case.inputs().map(|input| self.reply(input, *repeats)).collect())
            .collect();
        // Only judging tells which scores are needed: a noisy original, say, needs no more.
        let rulings = loop {
            self.options.watcher.cancel.check()?;
            let judged = cases.iter().zip(&replies);
            let rulings: Vec<_> =
                judged.map(|((case, _), replies)| rule(case, replies, &mut self.scores)).collect();
            if !self.score_missing()? {
                break rulings;
            }
        };
        let judged = cases.into_iter().zip(replies).zip(rulings);
        let finished = |(((case, _), replies), rulings): (((Case, _), Vec<_>), Option<_>)| {
            let rulings = rulings.or(verdicts::by_own_code(&case, &replies)?);
            Ok(result(case, replies, rulings))
        };
        judged.map(finished).collect()
    }

    fn ask(&mut self, cases: &[(Case, usize)]) -> Result<()> {
        let held = |input: &Input| self.answers.get(input).map_or(0, Vec::len);
        let requests = requests(cases.iter().map(|(case, repeats)| (case, *repeats)), held);
        let (watcher, done) = (&self.options.watcher, AtomicUsize::new(self.counts().1));
        let total = done.load(Relaxed) + requests.len();
        let tell = |more: usize| {
            let done = done.fetch_add(more, Relaxed) + more;
            watcher.tell(Event::Progress { done, total, share: done as f64 / total.max(1) as f64 });
        };
        let start = Instant::now();
        let answers = self.serving.write(&requests, &watcher.cancel, &tell)?;
        self.spent += start.elapsed();
        for (request, answer) in requests.iter().zip(answers) {
            self.answers.entry(request.input.clone()).or_default().push(answer);
        }
        Ok(())
    }

    fn reply(&self, input: &Input, repeats: usize) -> Reply {
        let answers: Result<Vec<_>, _> = self.answers[input][..repeats].iter().cloned().collect();
        Ok(Arc::new(Prediction::written(answers?)))
    }

    /// Computes the scores that judging lacked, and says whether there were any.
    fn score_missing(&mut self) -> Result<bool> {
        let (missing, watcher) = (self.scores.take_missing(), &self.options.watcher);
        let (similar, consistent): (Vec<_>, Vec<_>) =
            missing.iter().partition(|(scorer, ..)| *scorer == Scorer::Similarity);
        let [similar_pairs, consistent_pairs] = [&similar, &consistent]
            .map(|questions| questions.iter().map(|(_, a, b)| (&**a, &**b)).collect::<Vec<_>>());
        let similarities = self.meaning.similarity(&similar_pairs, watcher)?.into_iter();
        let similarities = similarities.map(|value| Score {
            value,
            margin: Meaning::SIMILAR.margin,
            sentences: None,
        });
        let contradictions = self.meaning.contradiction(&consistent_pairs, watcher)?.into_iter();
        let contradictions = contradictions.map(|found| Score {
            value: found.probability,
            margin: Meaning::CONSISTENT.margin,
            sentences: found.sentences,
        });
        for (question, score) in
            similar.into_iter().chain(consistent).zip(similarities.chain(contradictions))
        {
            self.scores.insert(question.clone(), score);
        }
        Ok(!missing.is_empty())
    }
}

/// Nothing, if the case has nothing to compare or lacks an answer.
fn rule(case: &Case, replies: &[Reply], scores: &mut Scores) -> Option<Rulings> {
    let Rule::Answer { check, given } = &case.expectation.rule else { return None };
    let asked = case.inputs().zip(replies).map(|(input, reply)| {
        Some(Asked { input, answers: reply.as_ref().ok()?.answers().collect() })
    });
    let asked: Vec<_> = asked.collect::<Option<_>>()?;
    let (first, rest) = asked.split_first()?;
    let mut judge = Judge { check, given: given.as_ref(), scores };
    Some(match case.original {
        Some(_) => judge.case(Some(first), rest),
        None => judge.case(None, &asked),
    })
}

pub(super) fn result(case: Case, replies: Vec<Reply>, rulings: Option<Rulings>) -> CaseResult {
    let Some(Rulings { case: ruling, variants }) = rulings else {
        let verdict =
            if case.applies() { Verdict::Errored } else { Verdict::Filtered(Reason::NoVariant) };
        let judgement = Judgement::uniform(verdict, case.variants.as_ref().map_or(0, Vec::len));
        return verdicts::Judged { replies, judgement }.into_result(case);
    };
    let judgements = variants.iter().map(|&(ref ruling, against)| VariantJudgement {
        verdict: ruling.verdict,
        flipped: false,
        against,
    });
    let judgement =
        Judgement { verdict: ruling.verdict, variants: judgements.collect(), close: false };
    let mut result = verdicts::Judged { replies, judgement }.into_result(case);
    result.error = (ruling.verdict == Verdict::Errored).then(|| ruling.finding.why.as_str().into());
    result.finding = ruling.kept();
    for (variant, (ruling, _)) in result.variants.iter_mut().zip(variants) {
        variant.finding = ruling.kept();
    }
    result
}

/// Says where failures may be noise that too few repeats could not show.
pub(super) fn warn_of_noise(tests: &[&Test], results: &[TestResult], options: &Options) {
    let watcher = &options.watcher;
    let fails_relation = |case: &CaseResult| {
        case.verdict == Verdict::Failed
            && matches!(&case.expect.rule, Rule::Answer { check, .. } if check.is_relation())
    };
    let failing = tests.iter().zip(results);
    let failing = failing
        .filter(|(_, result)| result.unrated.is_none() && result.cases.iter().any(fails_relation));
    let mut is_unmeasured = false;
    for (test, result) in failing {
        is_unmeasured |= options.repeats.or(test.repeats).is_none();
        let repeats = repeats(test, options);
        if repeats < AMPLE_REPEATS && result.filtered_by.contains_key(&Reason::Noisy) {
            watcher.notice(format!(
                "`{}` has noisy cases, so with {repeats} repeats some of its failures may be luck; more `repeats` would tell",
                test.name
            ));
        }
    }
    if is_unmeasured {
        watcher.notice(
            "each input was asked once, so noise counts as failure: set `repeats: 3`, or `repeats: 1` if the model always answers alike",
        );
    }
}
