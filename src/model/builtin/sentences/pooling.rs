//! The vectors of a text's tokens → one vector, as the `Pooling` of sentence-transformers makes it.

use serde_json::Value;

use crate::model::engine::Readout;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    First,
    Max,
    Mean,
    /// The sum over the square root of the number of tokens.
    MeanByRoot,
    /// Each token weighs as much as its position, counted from 1.
    Weighted,
    Last,
}

/// With its name, and its older flag after `pooling_mode_`. Flagged modes are joined in this order.
const MODES: [(Mode, &str, &str); 6] = [
    (Mode::First, "cls", "cls_token"),
    (Mode::Max, "max", "max_tokens"),
    (Mode::Mean, "mean", "mean_tokens"),
    (Mode::MeanByRoot, "mean_sqrt_len_tokens", "mean_sqrt_len_tokens"),
    (Mode::Weighted, "weightedmean", "weightedmean_tokens"),
    (Mode::Last, "lasttoken", "lasttoken"),
];

#[derive(Debug, PartialEq)]
pub(super) struct Pooling {
    /// Their vectors follow one another.
    modes: Vec<Mode>,
    pub includes_prompt: bool,
}

impl Default for Pooling {
    fn default() -> Pooling {
        Pooling { modes: vec![Mode::Mean], includes_prompt: true }
    }
}

impl Pooling {
    pub fn read(config: &Value) -> Result<Pooling, String> {
        let named = |name: &Value| {
            let found = MODES.iter().find(|(_, known, _)| name == known);
            found.map(|(mode, ..)| *mode).ok_or_else(|| format!("its `pooling_mode` is {name}"))
        };
        let is_flagged = |flag: &str| config[format!("pooling_mode_{flag}")] == true;
        let mut modes: Vec<_> = match &config["pooling_mode"] {
            Value::Null => MODES.iter().filter(|it| is_flagged(it.2)).map(|it| it.0).collect(),
            Value::Array(names) if names.len() <= MODES.len() => {
                names.iter().map(named).collect::<Result<_, _>>()?
            }
            name => vec![named(name)?],
        };
        modes.extend(modes.is_empty().then_some(Mode::Mean));
        Ok(Pooling { modes, includes_prompt: config["include_prompt"] != false })
    }

    /// The readout that pools all of a text's tokens so, if the engine has one.
    pub fn in_engine(&self) -> Option<Readout> {
        match self.modes[..] {
            [Mode::First] => Some(Readout::FirstToken),
            [Mode::Mean] => Some(Readout::MeanOfTokens),
            _ => None,
        }
    }

    /// How many vectors of the transformer's width make the pooled one.
    pub fn parts(&self) -> usize {
        self.modes.len()
    }

    /// `states` holds a row for each of `tokens`, of which the first `skipped` do not count.
    pub fn pool(&self, states: &[f32], tokens: usize, skipped: usize) -> Vec<f32> {
        let (width, counted) = (states.len() / tokens, skipped.min(tokens - 1)..tokens);
        let pool = |mode: Mode, unit: usize| {
            let value = |token: usize| states[token * width + unit];
            let (values, count) = (counted.clone().map(value), counted.len() as f32);
            match mode {
                Mode::First => value(counted.start),
                Mode::Last => value(tokens - 1),
                Mode::Max => values.max_by(f32::total_cmp).expect("a token counts"),
                Mode::Mean => values.sum::<f32>() / count,
                Mode::MeanByRoot => values.sum::<f32>() / count.sqrt(),
                Mode::Weighted => {
                    let weights = counted.clone().map(|token| token as f32 + 1.0);
                    let sum: f32 = values.zip(weights.clone()).map(|(a, b)| a * b).sum();
                    sum / weights.sum::<f32>()
                }
            }
        };
        self.modes.iter().flat_map(|&mode| (0..width).map(move |unit| pool(mode, unit))).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_mode_pools_the_tokens_after_the_prompt() {
        let states = [100.0, 4.0, 8.0, -2.0, 6.0];
        for (config, expected) in [
            (json!({}), &[4.0][..]),
            (json!({"pooling_mode": "mean_sqrt_len_tokens"}), &[8.0]),
            (json!({"pooling_mode": "weightedmean"}), &[54.0 / 14.0]),
            (json!({"pooling_mode": ["lasttoken", "cls"]}), &[6.0, 4.0]),
            (
                json!({"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true}),
                &[8.0, 4.0],
            ),
        ] {
            assert_eq!(Pooling::read(&config).unwrap().pool(&states, 5, 1), expected, "{config}");
        }
    }
}
