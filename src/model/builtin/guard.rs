//! How far a model's 16-bit answers may be from its exact ones, estimated from a fixed sample.

use super::transformer::Transformer;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::model::Join;
use crate::model::engine::Format;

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

/// The guard band, as a multiple of the sample's root-mean-square error. For DistilBERT SST-2 that
/// gives 0.10, five times the largest error on 6,000 tweets; docs/performance.md has more.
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

    pub fn measure(
        transformer: &Transformer,
        join: Join,
        multi_label: bool,
        cancel: &Cancel,
    ) -> Result<Guard> {
        let Transformer { tokenizer, engine, .. } = transformer;
        if !engine.has_i16() {
            return Ok(Guard::EXACT);
        }
        let encode = |(index, text): (usize, &&str)| {
            let second = (join == Join::Pair).then(|| SAMPLE[(index + 1) % SAMPLE.len()]);
            let sequence = tokenizer.encode_texts(text, second).ok()?.sequence;
            engine.check(&sequence).is_ok().then_some(sequence)
        };
        let Some(sample) = SAMPLE.iter().enumerate().map(encode).collect::<Option<Vec<_>>>() else {
            return Ok(Guard::EXACT);
        };
        let sample = Vec::from_iter(&sample);
        let exact = engine.run(&sample, Format::F32, cancel)?;
        let fast = engine.run(&sample, Format::I16, cancel)?;
        let errors = exact.iter().zip(&fast).map(|(exact, fast)| error(exact, fast, multi_label));
        Ok(Guard::from_errors(&errors.collect::<Vec<_>>()))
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
