//! A tokenizer and labels around a network that turns batches of tokens into logits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::text::{Input, excerpt};
use crate::io::source::ModelFiles;
use crate::model::builtin::{Logits, Memo};
use crate::model::card::Head;
use crate::model::engine::{Format, Sequence};
use crate::model::tokenizer::{Encoded, Tokenizer};
use crate::model::{Answer, Model, ModelInfo, Request, Settings};

/// Enough rows to fill the cores, and few enough that Ctrl-C is soon heard.
const TOKENS_PER_BATCH: usize = 1024;

/// What computes the logits.
pub(super) trait Network: Send + 'static {
    /// The logits of each row of `batch`, one row after another.
    fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String>;

    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Whether any of its operators is a sigmoid, if it can tell.
    fn has_sigmoid(&self) -> Option<bool> {
        None
    }
}

/// What a network's outputs are.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Logits,
    Softmax,
    /// A softmax in half precision.
    RoundedSoftmax,
    Sigmoid,
}

/// What a network demands of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limits {
    pub fixed_rows: Option<usize>,
    pub fixed_length: Option<usize>,
}

/// Matrices with a row for each sequence.
pub(super) struct Batch {
    pub rows: usize,
    pub length: usize,
    pub ids: Vec<i32>,
    pub mask: Vec<i32>,
    pub type_ids: Vec<i32>,
}

/// The parts of a classifier that are quick to load, and so come before the network.
pub(super) struct Parts<'a> {
    pub files: &'a ModelFiles,
    pub config: &'a Value,
    pub settings: &'a Settings,
    pub watcher: &'a Watcher,
}

pub(super) struct Classifier<N> {
    info: ModelInfo,
    head: Head,
    tokenizer: Tokenizer,
    pad_id: i32,
    vocabulary_size: u64,
    batch_size: Option<usize>,
    ending: Ending,
    state: Mutex<(N, Memo)>,
}

impl<N: Network> Classifier<N> {
    /// `weights` hashes the runtime's name and every byte of the network.
    pub fn load(
        network: N,
        mut weights: blake3::Hasher,
        parts: &Parts<'_>,
    ) -> Result<Box<dyn Model>> {
        let Parts { files, config, settings, watcher } = *parts;
        let head = Head::read(config, &files.to_string(), settings.options.multi_label)?;
        let mut config = config.clone();
        if let Some(length) = network.limits().fixed_length {
            // The shape of the network, not its table of positions, now bounds the length.
            config["max_position_embeddings"] = length.into();
            config["model_type"] = Value::Null;
        }
        let tokenizer = Tokenizer::load(files, &config, settings, watcher)?;
        weights.update(format!("{config} {head:?}").as_bytes());
        tokenizer.add_to(&mut weights);
        let mut classifier = Classifier {
            info: ModelInfo {
                commit: files.commit(),
                multi_label: head.multi_label,
                ..ModelInfo::new(&settings.spec, &head.labels)
            },
            head,
            tokenizer,
            pad_id: config["pad_token_id"].as_i64().unwrap_or(0) as i32,
            vocabulary_size: config["vocab_size"].as_u64().unwrap_or(u64::MAX),
            batch_size: settings.options.batch_size,
            ending: Ending::Logits,
            state: Mutex::new((network, Memo::default())),
        };
        classifier.ending = classifier.try_out()?;
        // Caches hold answers for which these outputs were read as logits.
        weights.update(match classifier.ending {
            Ending::Logits | Ending::Softmax => b"",
            Ending::RoundedSoftmax => b"softmax",
            Ending::Sigmoid => b"sigmoid",
        });
        classifier.info.fingerprint = Some(weights.finalize().to_hex()[..32].to_owned());
        Ok(Box::new(classifier))
    }

    /// Fails if the network does not run. Says whether its outputs are probabilities already.
    fn try_out(&self) -> Result<Ending> {
        let (network, _) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut gap_to_one = 0.0_f32;
        for text in
            ["This is a test.", "Thanks, I love it!", "no", "It broke again, and nobody came."]
        {
            let sequence = self.encode(&Input::text(text))?.sequence;
            let outputs = self.run(network, &[&sequence])?.remove(0);
            if !outputs.iter().all(|output| (0.0..=1.0).contains(output)) {
                return Ok(Ending::Logits);
            }
            gap_to_one = gap_to_one.max((outputs.iter().sum::<f32>() - 1.0).abs());
        }
        match (self.head.multi_label, network.has_sigmoid()) {
            (false, _) if gap_to_one < 1e-5 => Ok(Ending::Softmax),
            // One step of bf16 below 1 is 0.004.
            (false, _) if gap_to_one < 0.01 => Ok(Ending::RoundedSoftmax),
            (true, None | Some(true)) => Ok(Ending::Sigmoid),
            (false, None | Some(true)) => Err(Error::model(format!(
                "`{}` ends in a sigmoid: its probabilities do not sum to 1",
                self.info.spec
            ))
            .with_help("pass `--multi-label`, or export it with its logits")),
            (_, Some(false)) => Ok(Ending::Logits),
        }
    }

    fn encode(&self, input: &Input) -> Result<Encoded> {
        let encoded = self.tokenizer.encode(input)?;
        let ids = &encoded.sequence.ids;
        if ids.is_empty() {
            return Err(Error::model("the input has no tokens"));
        }
        if ids.iter().any(|&id| u64::from(id) >= self.vocabulary_size) {
            return Err(Error::model("the tokenizer has a token that the network lacks")
                .with_help("check that the two belong together"));
        }
        Ok(encoded)
    }

    /// The logits of `sequences`, which are of one length.
    fn run(&self, network: &mut N, sequences: &[&Sequence]) -> Result<Vec<Logits>> {
        let limits = network.limits();
        let rows = limits.fixed_rows.unwrap_or(sequences.len());
        let length = limits.fixed_length.unwrap_or(sequences[0].ids.len());
        let matrix = |value: &dyn Fn(&Sequence, usize) -> i32| {
            let filled = sequences.iter().cycle().take(rows);
            filled
                .flat_map(|sequence| (0..length).map(move |column| value(sequence, column)))
                .collect()
        };
        let batch = Batch {
            rows,
            length,
            ids: matrix(&|row, column| row.ids.get(column).map_or(self.pad_id, |&id| id as i32)),
            mask: matrix(&|row, column| i32::from(column < row.ids.len())),
            type_ids: matrix(&|row, column| row.type_ids.get(column).map_or(0, |&id| id as i32)),
        };
        let outputs = guarded(|| network.run(&batch))
            .map_err(|cause| Error::model(format!("`{}` failed: {cause}", self.info.spec)))?;
        let labels = self.head.labels.len();
        if outputs.len() != rows * labels {
            let problem = format!(
                "`{}` gives {} numbers for an input, but has {labels} labels",
                self.info.spec,
                outputs.len() / rows
            );
            return Err(Error::model(problem)
                .with_help("export it as a sequence classifier, with its labels"));
        }
        let ln = |probability: f32| match probability {
            0.0 => f32::MIN_POSITIVE.ln(),
            other => other.ln(),
        };
        let logit = |&output: &f32| match self.ending {
            Ending::Logits => output,
            Ending::Softmax | Ending::RoundedSoftmax => ln(output),
            Ending::Sigmoid => ln(output) - ln(1.0 - output),
        };
        let each = outputs.chunks(labels).take(sequences.len());
        Ok(each.map(|row| Logits::from(row.iter().map(logit).collect::<Vec<_>>())).collect())
    }

    /// The logits of each sequence. Equal sequences get equal logits, to the last bit.
    fn logits(&self, sequences: &IndexSet<&Sequence>, cancel: &Cancel) -> Vec<Result<Logits>> {
        let (network, memo) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut logits: Vec<_> = sequences
            .iter()
            .map(|sequence| memo.get(sequence, Format::F32).ok_or_else(Error::interrupted))
            .collect();
        // With one length to a batch nothing is padded, so a network that takes no mask is right too.
        let unknown = logits.iter().positions(Result::is_err);
        let by_length = unknown.into_group_map_by(|&place| sequences[place].ids.len());
        let limits = network.limits();
        for (length, places) in by_length.into_iter().sorted() {
            let usual = TOKENS_PER_BATCH.div_ceil(limits.fixed_length.unwrap_or(length));
            let batches = places.chunks(limits.fixed_rows.or(self.batch_size).unwrap_or(usual));
            for places in batches.take_while(|_| !cancel.is_cancelled()) {
                let batch: Vec<_> = places.iter().map(|&place| sequences[place]).collect();
                let computed = self.run(network, &batch);
                for (row, &place) in places.iter().enumerate() {
                    logits[place] =
                        computed.as_ref().map(|rows| rows[row].clone()).map_err(Error::clone);
                    if let Ok(found) = &logits[place] {
                        memo.insert(sequences[place], Format::F32, found.clone());
                    }
                }
            }
        }
        logits
    }
}

impl<N: Network> Model for Classifier<N> {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], cancel: &Cancel) -> Vec<Result<Answer>> {
        let encoded: Vec<_> =
            requests.par_iter().map(|request| self.encode(request.input)).collect();
        let distinct: IndexSet<_> = encoded.iter().flatten().map(|input| &input.sequence).collect();
        let logits = self.logits(&distinct, cancel);
        let answer = |input: &Result<Encoded>| {
            let input = input.as_ref().map_err(Error::clone)?;
            let place = distinct.get_index_of(&input.sequence).expect("each sequence was added");
            let output = self.head.output(&logits[place].clone()?)?;
            Ok(Answer::of_reading(output, input.truncated, input.read_digest))
        };
        encoded.iter().map(answer).collect()
    }
}

/// The first lines of what went wrong in `work`. Runtimes panic on some networks that they cannot
/// run, and libtorch adds pages of its own stack to a message.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(panic
            .downcast::<String>()
            .map_or_else(|_| "the runtime crashed".to_owned(), |message| *message))
    });
    outcome.map_err(|message| {
        let before_stack = message.split("Exception raised from").next().unwrap_or_default();
        // TorchScript states the cause last, after a traceback.
        excerpt(&before_stack.rsplit("RuntimeError: ").next().unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::output::Output;
    use crate::io::source::Trust;
    use crate::model::backend::test_answers;

    /// The odds of the second label are the number of unmasked tokens.
    struct Counter {
        limits: Limits,
        ends_in_softmax: bool,
    }

    impl Network for Counter {
        fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String> {
            assert_eq!(batch.rows, self.limits.fixed_rows.unwrap_or(batch.rows));
            assert_eq!(batch.length, self.limits.fixed_length.unwrap_or(batch.length));
            let counts = batch.mask.chunks(batch.length).map(|row| row.iter().sum::<i32>() as f32);
            let row = |count: f32| match self.ends_in_softmax {
                true => [1.0 / (1.0 + count), count / (1.0 + count)],
                false => [0.0, count.ln()],
            };
            Ok(counts.flat_map(row).collect())
        }

        fn limits(&self) -> Limits {
            self.limits
        }
    }

    fn load(network: impl Network, config: &Value) -> Result<Box<dyn Model>> {
        let folder = tempfile::tempdir().unwrap();
        let words = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n";
        std::fs::write(folder.path().join("vocab.txt"), words).unwrap();
        let parts = Parts {
            files: &ModelFiles::folder(folder.path(), &Trust::Full).unwrap(),
            config,
            settings: &Settings::new("onnx:test"),
            watcher: &Watcher::default(),
        };
        Classifier::load(network, blake3::Hasher::new(), &parts)
    }

    /// The number of tokens that the network saw of each text, and whether it was truncated.
    fn counts(network: Counter, texts: &[&str]) -> Vec<(u32, bool)> {
        let model = load(network, &json!({"model_type": "bert"})).unwrap();
        let inputs: Vec<_> = texts.iter().map(|&text| Input::text(text)).collect();
        let count = |answer: Result<Answer>| {
            let Ok(Answer { output: Output::Classes(classes), truncated, .. }) = answer else {
                panic!("{answer:?}")
            };
            let probabilities = classes.probabilities.unwrap();
            ((probabilities[1] / probabilities[0]).round() as u32, truncated)
        };
        test_answers(&*model, &inputs).into_iter().map(count).collect()
    }

    #[test]
    fn answers_return_to_their_inputs_whether_they_are_logits_or_probabilities() {
        for ends_in_softmax in [false, true] {
            let network = Counter { limits: Limits::default(), ends_in_softmax };
            let expected = [5, 3, 5, 4, 3].map(|count| (count, false));
            assert_eq!(counts(network, &["a a a", "a", "b a b", "a b", "A"]), expected);
        }
    }

    #[test]
    fn outputs_that_are_probabilities_already_are_not_read_as_logits() {
        struct Steady([f32; 2], Option<bool>);
        impl Network for Steady {
            fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String> {
                Ok(self.0.repeat(batch.rows))
            }

            fn has_sigmoid(&self) -> Option<bool> {
                self.1
            }
        }
        let multi_label = json!({"problem_type": "multi_label_classification"});
        for (network, config, expected) in [
            (Steady([0.125, 1.0], Some(true)), &multi_label, [0.125, 1.0]),
            // As logits, they give 1 / (1 + e^-x).
            (Steady([0.125, 1.0], Some(false)), &multi_label, [0.531_209, 0.731_059]),
            (Steady([0.100_2, 0.901_8], Some(false)), &json!({}), [0.1, 0.9]),
        ] {
            let answer = test_answers(&*load(network, config).unwrap(), &[Input::text("a")]);
            let Ok(Answer { output: Output::Classes(classes), .. }) = &answer[0] else { panic!() };
            let mut found = classes.probabilities.iter().flatten().zip(expected);
            assert!(found.all(|(a, b)| (a - b).abs() < 1e-5), "{classes:?}");
        }
        for has_sigmoid in [Some(true), None] {
            let error = load(Steady([0.125, 1.0], has_sigmoid), &json!({})).err().unwrap();
            assert!(error.message().contains("a sigmoid"));
        }
    }

    #[test]
    fn a_network_of_a_fixed_shape_gets_padded_and_truncated_inputs() {
        let limits = Limits { fixed_rows: Some(2), fixed_length: Some(5) };
        let found =
            counts(Counter { limits, ends_in_softmax: false }, &["a", "a a a a a", "b", "c"]);
        assert_eq!(found, [(3, false), (5, true), (3, false), (3, false)]);
    }
}
