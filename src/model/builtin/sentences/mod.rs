//! Sentence embeddings from an encoder with no head, as sentence-transformers computes them.

mod dense;
mod modules;
mod pooling;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub(in crate::model) use self::modules::Measure;
use self::modules::{Modules, Step};
use super::guard::Guard;
use super::transformer::Transformer;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::Input;
use crate::io::source::ModelFiles;
use crate::model::card::read_config;
use crate::model::engine::{Architecture, Format, Readout, Sequence};
use crate::model::packaging::on_the_engine_alone;
use crate::model::spec::Home;
use crate::model::{Join, Precision, Request, Settings};

/// How many inputs have the vectors of all their tokens in memory at once.
const POOLED_AT_ONCE: usize = 64;

/// Turns inputs into vectors whose dot product is their cosine similarity.
pub(crate) struct SentenceEncoder {
    transformer: Transformer,
    modules: Modules,
    /// The first tokens of each input, which are left out of the pooling that is done here.
    /// Absent if the engine pools.
    skipped: Option<usize>,
    guard: OnceLock<Guard>,
    /// A hash of all that decides the embeddings.
    pub fingerprint: String,
    /// Of a model from the hub.
    pub commit: Option<String>,
}

/// The embedding of one input.
#[derive(Clone, Debug)]
pub(crate) struct Embedded {
    /// Of length 1.
    pub vector: Vec<f32>,
    /// That of the vector which sentence-transformers gives.
    pub length: f32,
    pub truncated: bool,
    /// See [`Answer::read_digest`](crate::Answer::read_digest).
    pub read_digest: u64,
    /// See [`Answer::logit_error`](crate::Answer::logit_error).
    pub logit_error: f64,
}

impl SentenceEncoder {
    pub(in crate::model) fn open(
        home: &Home,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Self> {
        let files = home.files(&settings.trust, watcher)?;
        files.load(|files| SentenceEncoder::load(files, settings, watcher))
    }

    pub(super) fn load(files: &ModelFiles, settings: &Settings, watcher: &Watcher) -> Result<Self> {
        SentenceEncoder::read(files, settings, watcher).map_err(on_the_engine_alone)
    }

    fn read(files: &ModelFiles, settings: &Settings, watcher: &Watcher) -> Result<Self> {
        let mut modules = Modules::read(files)?;
        let own = files.within(&modules.folder);
        let json = read_config(&own)?;
        let architecture = Architecture::read(&json, &own.to_string())?;
        let mut width = architecture.config.width.saturating_mul(modules.pooling.parts());
        for step in &modules.steps {
            match step {
                Step::Dense(dense) if dense.inputs == width => width = dense.outputs(),
                Step::Dense(dense) => {
                    let why =
                        format!("a `Dense` takes {} values, and is given {width}", dense.inputs);
                    return Err(refusal(files, why));
                }
                Step::Normalize => {}
            }
        }
        let skips_prompt = !modules.pooling.includes_prompt && !modules.prompt.is_empty();
        let in_engine = modules.pooling.in_engine().filter(|_| !skips_prompt);
        let readout = in_engine.unwrap_or(Readout::EveryToken);
        let max_length = settings.max_length.or(modules.max_length);
        let settings = Settings { max_length, join: Join::Space, ..settings.clone() };
        let mut transformer = Transformer::load(&own, architecture, readout, &settings, watcher)?;
        modules.lowercases = modules.lowercases && transformer.tokenizer.start_lowercasing()?;
        let skipped = match skips_prompt {
            true => Some(transformer.tokenizer.prompt_tokens(&modules.prompt)?),
            false => in_engine.is_none().then_some(0),
        };
        let fingerprint = modules.fingerprint(&transformer.fingerprint);
        let (guard, commit) = (OnceLock::new(), files.commit());
        Ok(SentenceEncoder { transformer, modules, skipped, guard, fingerprint, commit })
    }

    /// A hash of its weights, its vocabulary and its modules. Unlike the fingerprint, it outlasts a release.
    pub fn checksum(&self, cancel: &Cancel) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        self.transformer.tokenizer.add_vocabulary_to(&mut hasher);
        self.transformer.engine.checkpoint().add_to(&mut hasher, cancel)?;
        Ok(self.modules.fingerprint(&hasher.finalize().to_hex()[..32]))
    }

    /// How the model compares embeddings, and whether it normalizes them. Its fingerprint holds neither.
    pub(in crate::model) fn measure(&self) -> (Measure, bool) {
        (self.modules.measure, self.modules.ends_normalized)
    }

    /// Whether `text` is within what the model reads. One that it cannot read fails in `embed`.
    pub fn reads_whole(&self, text: &str) -> bool {
        let encoded = self.transformer.tokenizer.encode(&self.prompted(text));
        !encoded.is_ok_and(|encoded| encoded.truncated)
    }

    fn prompted(&self, text: &str) -> Input {
        Input::text(self.modules.prompt.clone() + text)
    }

    /// One embedding or error for each input, in their order, and in f32.
    pub fn embed(&self, inputs: &[&Input], cancel: &Cancel) -> Vec<Result<Embedded>> {
        self.embed_under(Guard::EXACT, inputs, cancel)
    }

    /// The same in 16 bits, where the CPU has them, for what no verdict rests on.
    pub fn embed_roughly(&self, inputs: &[&Input], cancel: &Cancel) -> Vec<Result<Embedded>> {
        let format = if self.transformer.engine.has_i16() { Format::I16 } else { Format::F32 };
        self.embed_under(Guard { format, logit_error: f64::INFINITY }, inputs, cancel)
    }

    /// The same at the precision of each request, for the one classifier whose `logits` follow from them.
    pub fn embed_for(
        &self,
        requests: &[Request<'_>],
        logits: &dyn Fn(&[f32]) -> Vec<f32>,
        cancel: &Cancel,
    ) -> Vec<Result<Embedded>> {
        let run = |sample: &[&Sequence], format| {
            let states =
                self.transformer.engine.run(sample, format, cancel)?.into_iter().zip(sample);
            states
                .map(|(states, sequence)| Ok(logits(&self.finish(states, sequence.ids.len())?.0)))
                .collect()
        };
        let measure = || Guard::of_embeddings(&self.transformer, &self.modules.prompt, &run);
        let [mut fast, mut exact] = [Precision::Fast, Precision::Exact].map(|precision| {
            let own = Vec::from_iter(
                requests.iter().filter(|it| it.precision == precision).map(|it| it.input),
            );
            let embed = || match Guard::once(&self.guard, precision, measure) {
                Ok(guard) => self.embed_under(guard, &own, cancel),
                Err(error) => vec![Err(error); own.len()],
            };
            if own.is_empty() { Vec::new() } else { embed() }.into_iter()
        });
        let next = |request: &Request<'_>| {
            if request.precision == Precision::Fast { fast.next() } else { exact.next() }
        };
        requests.iter().filter_map(next).collect()
    }

    fn embed_under(
        &self,
        guard: Guard,
        inputs: &[&Input],
        cancel: &Cancel,
    ) -> Vec<Result<Embedded>> {
        let at_once = self.skipped.map_or(usize::MAX, |_| POOLED_AT_ONCE);
        inputs
            .chunks(at_once)
            .flat_map(|inputs| self.embed_together(guard, inputs, cancel))
            .collect()
    }

    fn embed_together(
        &self,
        Guard { format, logit_error }: Guard,
        inputs: &[&Input],
        cancel: &Cancel,
    ) -> Vec<Result<Embedded>> {
        let prompted: Vec<_> = inputs.iter().map(|input| self.prompted(&input.joined())).collect();
        let encoded = self.transformer.encode(&Vec::from_iter(&prompted), cancel);
        let sequences: Vec<_> = encoded.iter().flatten().map(|input| &input.sequence).collect();
        let mut vectors = match self.transformer.engine.run(&sequences, format, cancel) {
            Ok(vectors) => vectors.into_iter(),
            Err(error) => return vec![Err(error); inputs.len()],
        };
        (encoded.into_iter())
            .map(|input| {
                let input = input?;
                let states = vectors.next().expect("each sequence has a vector");
                let (vector, length) = self.finish(states, input.sequence.ids.len())?;
                Ok(Embedded {
                    vector,
                    length,
                    truncated: input.truncated,
                    read_digest: input.read_digest,
                    logit_error,
                })
            })
            .collect()
    }

    /// What the engine gave for a sequence of this many `tokens` → its embedding's direction and length.
    fn finish(&self, mut vector: Vec<f32>, tokens: usize) -> Result<(Vec<f32>, f32)> {
        if let Some(skipped) = self.skipped {
            vector = self.modules.pooling.pool(&vector, tokens, skipped);
        }
        for step in &self.modules.steps {
            vector = match step {
                Step::Dense(dense) => dense.apply(&vector),
                Step::Normalize => unit(vector)?,
            };
        }
        let divisor = if self.modules.ends_normalized { norm(&vector) } else { 1.0 };
        vector.truncate(self.modules.dimensions.unwrap_or(usize::MAX));
        let length = norm(&vector) / divisor;
        Ok((unit(vector)?, length))
    }
}

fn refusal(files: &ModelFiles, why: impl std::fmt::Display) -> Error {
    Error::model(format!("cannot embed sentences with `{files}`: {why}")).with_help(
        "name an encoder that is a `Transformer`, a `Pooling`, and perhaps `Dense` and `Normalize`",
    )
}

fn norm(vector: &[f32]) -> f32 {
    vector.iter().map(|value| value * value).sum::<f32>().sqrt()
}

fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = norm(&vector);
    if !length.is_normal() {
        return Err(Error::model("the model gave an embedding that is zero or not finite")
            .with_help("its weights are damaged, or its training diverged"));
    }
    vector.iter_mut().for_each(|value| *value /= length);
    Ok(vector)
}
