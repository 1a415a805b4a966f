//! A tokenizer and labels around a network that turns batches of tokens into logits.

use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::network::{Network, Parts, Runner};
use super::spans;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::Input;
use crate::model::builtin::{Logits, Memo};
use crate::model::engine::{Format, Sequence};
use crate::model::heads::{SequenceHead, check_task};
use crate::model::tokenizer::Encoded;
use crate::model::{Answer, Model, ModelInfo, Request};

/// What a network's outputs are.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Logits,
    Softmax,
    /// A softmax in half precision.
    RoundedSoftmax,
    Sigmoid,
}

/// The model of the task of `parts`. `weights` hashes the runtime's name and every byte of `network`.
pub(super) fn load(
    network: impl Network,
    weights: blake3::Hasher,
    parts: &Parts<'_>,
) -> Result<Box<dyn Model>> {
    check_task(parts.config, &parts.files.to_string(), parts.settings.task)?;
    match parts.settings.task.has_spans() {
        true => spans::load(network, weights, parts),
        false => Classifier::load(network, weights, parts),
    }
}

struct Classifier<N> {
    info: ModelInfo,
    head: SequenceHead,
    runner: Runner<N>,
    ending: Ending,
    memo: Mutex<Memo>,
}

impl<N: Network> Classifier<N> {
    fn load(network: N, mut weights: blake3::Hasher, parts: &Parts<'_>) -> Result<Box<dyn Model>> {
        let head = SequenceHead::read(parts.config, parts.files, parts.settings)?;
        let runner = Runner::new(network, parts)?;
        weights.update(format!("{} {:?}", runner.config, head.classes).as_bytes());
        runner.tokenizer.add_to(&mut weights);
        let info = ModelInfo::new(&runner.spec, [""; 0]);
        let mut classifier =
            Classifier { info, head, runner, ending: Ending::Logits, memo: Mutex::default() };
        classifier.ending = classifier.try_out()?;
        // Caches hold answers for which these outputs were read as logits.
        weights.update(match classifier.ending {
            Ending::Logits | Ending::Softmax => b"",
            Ending::RoundedSoftmax => b"softmax",
            Ending::Sigmoid => b"sigmoid",
        });
        let info = classifier.head.info(&parts.settings.spec, Some(&weights.finalize().to_hex()));
        classifier.info = ModelInfo { commit: parts.files.commit(), ..info };
        Ok(Box::new(classifier))
    }

    /// Fails if the network does not run. Says whether its outputs are probabilities already.
    fn try_out(&self) -> Result<Ending> {
        let mut gap_to_one = 0.0_f32;
        for text in
            ["This is a test.", "Thanks, I love it!", "no", "It broke again, and nobody came."]
        {
            let sequence = self.encode(&Input::text(text))?.sequence;
            let outputs = self.run(&[&sequence], &Cancel::default()).remove(0)?;
            if !outputs.iter().all(|output| (0.0..=1.0).contains(output)) {
                return Ok(Ending::Logits);
            }
            gap_to_one = gap_to_one.max((outputs.iter().sum::<f32>() - 1.0).abs());
        }
        match (self.head.has_sigmoid(), self.runner.has_sigmoid) {
            // A score is what the network gives, whatever that ends in.
            (false, _) if self.head.is_absolute() => Ok(Ending::Logits),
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
        let encoded = self.runner.tokenizer.encode(input)?;
        self.runner.check(&encoded.sequence).map(|()| encoded)
    }

    fn run(&self, sequences: &[&Sequence], cancel: &Cancel) -> Vec<Result<Logits>> {
        let ln = |probability: f32| match probability {
            0.0 => f32::MIN_POSITIVE.ln(),
            other => other.ln(),
        };
        let logit = |&output: &f32| match self.ending {
            Ending::Logits => output,
            Ending::Softmax | Ending::RoundedSoftmax => ln(output),
            Ending::Sigmoid => ln(output) - ln(1.0 - output),
        };
        let read = |outputs: Result<(Vec<f32>, usize)>| match (outputs?.0, self.head.outputs()) {
            (outputs, labels) if outputs.len() == labels => Ok(outputs.iter().map(logit).collect()),
            (outputs, labels) => {
                let problem = format!(
                    "`{}` gives {} numbers for an input, but has {labels} labels",
                    self.info.spec,
                    outputs.len()
                );
                Err(Error::model(problem)
                    .with_help("export it as a sequence classifier, with its labels"))
            }
        };
        self.runner.run(sequences, cancel).into_iter().map(read).collect()
    }

    /// The logits of each sequence. Equal sequences get equal logits, to the last bit.
    fn logits(&self, sequences: &IndexSet<&Sequence>, cancel: &Cancel) -> Vec<Result<Logits>> {
        let mut memo = self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sequences
            .iter()
            .map(|sequence| memo.get(sequence, Format::F32).ok_or_else(Error::interrupted));
        let mut logits: Vec<_> = known.collect();
        let unknown: Vec<_> = logits.iter().positions(Result::is_err).collect();
        let computed =
            self.run(&Vec::from_iter(unknown.iter().map(|&place| sequences[place])), cancel);
        for (place, found) in unknown.into_iter().zip(computed) {
            found
                .iter()
                .for_each(|found| memo.insert(sequences[place], Format::F32, found.clone()));
            logits[place] = found;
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::base::event::Watcher;
    use crate::base::output::Output;
    use crate::io::source::ModelFiles;
    use crate::io::source::Trust;
    use crate::model::backend::test_answers;
    use crate::model::runtime::network::{Batch, Limits};
    use crate::model::{Join, Settings};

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
        load_under(&Settings::new("onnx:test"), network, config)
    }

    fn load_under(
        settings: &Settings,
        network: impl Network,
        config: &Value,
    ) -> Result<Box<dyn Model>> {
        let folder = tempfile::tempdir().unwrap();
        let words = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n";
        std::fs::write(folder.path().join("vocab.txt"), words).unwrap();
        let parts = Parts {
            files: &ModelFiles::folder(folder.path(), &Trust::Full).unwrap(),
            config,
            settings,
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

    #[test]
    fn a_fixed_length_changes_nothing_else_that_the_config_says_of_the_tokens() {
        /// It counts the tokens of the second type.
        struct Types;
        impl Network for Types {
            fn run(&mut self, batch: &Batch) -> Result<Vec<f32>, String> {
                assert!(batch.ids.contains(&3) && batch.ids[6] != 5, "it ends on a separator");
                Ok(vec![-0.5, batch.type_ids.iter().sum::<i32>() as f32])
            }

            fn limits(&self) -> Limits {
                Limits { fixed_rows: Some(1), fixed_length: Some(7) }
            }
        }
        let settings = Settings { join: Join::Pair, ..Settings::new("onnx:test") };
        let config = json!({"model_type": "roberta", "position_biased_input": false});
        let model = load_under(&settings, Types, &config).unwrap();
        let input = Input::fields([("first", "a a a a"), ("second", "a a a a")]);
        let answer = test_answers(&*model, &[input]).remove(0).unwrap();
        let Output::Classes(classes) = answer.output else { panic!() };
        // No token of RoBERTa has the second type, so this is 1 / (1 + e^0.5).
        assert!(answer.truncated && (classes.probabilities.unwrap()[0] - 0.377_541).abs() < 1e-5);
    }
}
