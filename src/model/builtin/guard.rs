//! How far a model's 16-bit answers may be from its exact ones, estimated from a fixed sample.

use super::transformer::Transformer;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::task::Task;
use crate::model::Join;
use crate::model::Precision;
use crate::model::engine::Format;
use crate::model::engine::Sequence;
use std::slice::Chunks;
use std::sync::OnceLock;

/// Short texts of many kinds. Most are mixed or flat in tone, because rounding moves a model most
/// where it is unsure.
const SAMPLE: &[&str] = &[
    "The room was small but the view was fine.",
    "not bad, not great",
    "@help still waiting on gate 12... any news?",
    "It opens at nine on weekdays.",
    "I wanted to hate it, and almost did.",
    "Thanks for nothing, I guess :)",
    "Crash in tab 3 after update (error 0x1F)",
    "Is the blue one cheaper than the red?",
    "She said it was okay, he was less sure.",
    "Could have been worse.",
    "A man is walking a dog near the river.",
    "Das Essen war spät, aber warm. 还可以",
    "Sent you my booking number",
    "Slow start, decent middle, odd ending.",
    "well THAT was different #monday",
    "They changed the seats again.",
];

/// One for each of those, which it answers well, badly or in part.
const QUESTIONS: &[&str] = &[
    "What was the room like?",
    "How good was it?",
    "Which gate does the flight leave from?",
    "When does it open on Saturday?",
    "What did I almost do?",
    "Who is being thanked?",
    "Why does the tab crash?",
    "Which one is cheaper?",
    "Who was sure?",
    "How bad was it?",
    "Where is the dog?",
    "Was the food warm?",
    "What is my booking number?",
    "How was the ending?",
    "What happened on Monday?",
    "Who changed the seats?",
];

/// Computes the logits of some sequences.
type Run<'a> = &'a dyn Fn(&[&Sequence], Format) -> Result<Vec<Vec<f32>>>;

/// The guard band, as a multiple of the sample's root-mean-square error. For DistilBERT SST-2 that
/// gives 0.07, four times the largest error on 6,000 tweets; docs/performance.md has more.
const SAFETY: f64 = 32.0;

/// The narrowest band, for a sample that happens to agree.
const NARROWEST: f64 = 0.03;

/// With a wider band so many cases would be judged twice that f32 is the faster way.
const WIDEST: f64 = 1.0;

/// How fast answers are computed, and how far they can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Guard {
    pub format: Format,
    pub logit_error: f64,
}

impl Guard {
    pub const EXACT: Guard = Guard { format: Format::F32, logit_error: 0.0 };

    /// The guard of `precision`. The fast one is measured when it is first needed, and `kept`.
    pub fn once(
        kept: &OnceLock<Guard>,
        precision: Precision,
        measure: impl FnOnce() -> Result<Guard>,
    ) -> Result<Guard> {
        match kept.get() {
            _ if precision == Precision::Exact => Ok(Guard::EXACT),
            Some(&guard) => Ok(guard),
            None => measure().map(|guard| *kept.get_or_init(|| guard)),
        }
    }

    /// Of a head on the whole sequence. If it `is_absolute`, each logit counts by itself.
    pub fn measure(
        transformer: &Transformer,
        settings: (Join, Task),
        is_absolute: bool,
        cancel: &Cancel,
    ) -> Result<Guard> {
        let sample = (0..SAMPLE.len()).map(|index| match settings {
            // A ranker is sure of texts that have nothing in common.
            (Join::Pair, Task::Score) => (QUESTIONS[index], Some(SAMPLE[index])),
            (join, _) => {
                (SAMPLE[index], (join == Join::Pair).then(|| SAMPLE[(index + 1) % SAMPLE.len()]))
            }
        });
        let run = |sample: &[&Sequence], format| transformer.engine.run(sample, format, cancel);
        Guard::of_sample(transformer, sample, &run, |exact, fast| {
            vec![error(exact, fast, is_absolute)]
        })
    }

    /// Of labels whose logits `run` makes from the embedding of a text that follows `prompt`.
    pub fn of_embeddings(transformer: &Transformer, prompt: &str, run: Run<'_>) -> Result<Guard> {
        let texts = Vec::from_iter(SAMPLE.iter().map(|text| format!("{prompt}{text}")));
        let sample = texts.iter().map(|text| (text.as_str(), None));
        Guard::of_sample(transformer, sample, run, |exact, fast| vec![error(exact, fast, false)])
    }

    /// Of a head on each token. The start of an answer vies with other starts, and a tag with the other tags of its token. Each error is that of the worst pair of rivals, so the band has room
    /// for those of both a start and an end.
    pub fn of_tokens(
        transformer: &Transformer,
        task: Task,
        outputs: usize,
        run: Run<'_>,
    ) -> Result<Guard> {
        let sample = SAMPLE.iter().zip(QUESTIONS).map(|(&text, &question)| {
            if task == Task::Qa { (question, Some(text)) } else { (text, None) }
        });
        Guard::of_sample(transformer, sample, run, |exact, fast| {
            let [exact, fast] = [exact, fast].map(|logits| logits.chunks(outputs));
            if task == Task::Ner {
                return exact.zip(fast).map(|(exact, fast)| error(exact, fast, false)).collect();
            }
            let column = |all: &Chunks<'_, f32>, side: usize| {
                Vec::from_iter(all.clone().map(|token| token[side]))
            };
            (0..outputs)
                .map(|side| error(&column(&exact, side), &column(&fast, side), false))
                .collect()
        })
    }

    fn of_sample<'a>(
        Transformer { tokenizer, engine, .. }: &Transformer,
        texts: impl Iterator<Item = (&'a str, Option<&'a str>)>,
        run: Run<'_>,
        errors: impl Fn(&[f32], &[f32]) -> Vec<f64>,
    ) -> Result<Guard> {
        let encode = |(first, second)| {
            let sequence = tokenizer.encode_texts(first, second).ok()?.sequence;
            engine.check(&sequence).is_ok().then_some(sequence)
        };
        let Some(sample) =
            texts.map(encode).collect::<Option<Vec<_>>>().filter(|_| engine.has_i16())
        else {
            return Ok(Guard::EXACT);
        };
        let sample = Vec::from_iter(&sample);
        let (exact, fast) = (run(&sample, Format::F32)?, run(&sample, Format::I16)?);
        Ok(Guard::from_errors(&Vec::from_iter(
            exact.iter().zip(&fast).flat_map(|(exact, fast)| errors(exact, fast)),
        )))
    }

    fn from_errors(errors: &[f64]) -> Guard {
        let mean_square =
            errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64;
        match SAFETY * mean_square.sqrt() {
            band @ ..=WIDEST => Guard { format: Format::I16, logit_error: band.max(NARROWEST) },
            _ => Guard::EXACT,
        }
    }
}

/// The largest error of a difference of two logits. A sigmoid compares its logit with zero.
fn error(exact: &[f32], fast: &[f32], multi_label: bool) -> f64 {
    let errors = exact.iter().zip(fast).map(|(&exact, &fast)| f64::from(fast) - f64::from(exact));
    let errors = errors.chain(multi_label.then_some(0.0));
    if !errors.clone().all(f64::is_finite) {
        return f64::INFINITY;
    }
    errors.clone().fold(f64::MIN, f64::max) - errors.fold(f64::MAX, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_band_grows_with_the_error_until_f32_is_used() {
        let fast = |logit_error| Guard { format: Format::I16, logit_error };
        for (errors, expected) in [
            ([0.0, 0.0], fast(0.03)),
            ([1.0 / 256.0; 2], fast(0.125)),
            ([0.0, 0.1], Guard::EXACT),
            ([0.0, f64::INFINITY], Guard::EXACT),
        ] {
            assert_eq!(Guard::from_errors(&errors), expected, "{errors:?}");
        }
    }

    #[test]
    fn a_shift_of_all_logits_is_an_error_only_for_sigmoids() {
        assert_eq!(error(&[1.0, 2.0], &[1.5, 2.5], false), 0.0);
        assert_eq!(error(&[1.0, 2.0], &[1.5, 2.5], true), 0.5);
        assert_eq!(error(&[1.0, 2.0], &[1.5, 1.75], false), 0.75);
        assert_eq!(error(&[1.0, 2.0], &[f32::NAN, 2.0], false), f64::INFINITY);
    }
}
