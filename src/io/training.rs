//! How a model was trained: its architecture, and the curves in the `trainer_state.json` that
//! transformers' `Trainer` leaves in its folder.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::sorting::Ranked;
use crate::io::data;

/// A longer log is thinned to about this many points for each curve.
const MOST_POINTS: usize = 500;

/// Pairs of a step and a value, in the order of their steps.
type Curve = Vec<(u64, f64)>;

/// The kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Arch {
    #[default]
    Linear,
    Lstm,
    Transformer,
}

impl Arch {
    pub fn name(self) -> &'static str {
        ["linear", "lstm", "transformer"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub loss: Curve,
    pub validation_loss: Curve,
    pub validation_accuracy: Curve,
}

impl History {
    pub const FILE: &str = "trainer_state.json";

    pub fn parse(name: &str, text: &str) -> Result<Option<History>> {
        let state: Value = serde_json::from_str(&data::non_numbers_as_null(text))
            .map_err(|error| Error::input(format!("`{name}` is not JSON: {error}")))?;
        let log = state["log_history"]
            .as_array()
            .ok_or_else(|| Error::input(format!("`{name}` has no list `log_history`")))?;
        let curves = ["loss", "eval_loss", "eval_accuracy"].map(|key| {
            let point = |entry: &Value| entry["step"].as_u64().zip(entry[key].as_f64());
            let points: Curve = log.iter().filter_map(point).ranked_by_key(|it| it.0).collect();
            let stretches = points.rchunks(points.len().div_ceil(MOST_POINTS).max(1)).rev();
            stretches.filter_map(<[_]>::last).copied().collect::<Curve>()
        });
        let any = curves.iter().any(|curve| !curve.is_empty());
        let [loss, validation_loss, validation_accuracy] = curves;
        Ok(any.then_some(History { loss, validation_loss, validation_accuracy }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_curve_takes_its_own_entries_and_skips_what_is_no_number() {
        let text = r#"{"log_history": [{"step": 5, "loss": 0.75}, {"step": 5, "eval_loss": 0.5, "eval_accuracy": 0.25},
            {"step": 9, "loss": NaN}, {"step": 9, "train_loss": 0.6}]}"#;
        let expected = History {
            loss: vec![(5, 0.75)],
            validation_loss: vec![(5, 0.5)],
            validation_accuracy: vec![(5, 0.25)],
        };
        assert_eq!(History::parse("state", text).unwrap(), Some(expected));
        assert_eq!(History::parse("state", r#"{"log_history": []}"#).unwrap(), None);
        assert!(History::parse("state", "[]").unwrap_err().message().contains("log_history"));
    }

    #[test]
    fn a_long_log_is_thinned_and_keeps_its_end() {
        let log: Vec<_> =
            (1..=1201).map(|step| serde_json::json!({"step": step, "loss": 1.0})).collect();
        let text = serde_json::json!({"log_history": log}).to_string();
        let loss = History::parse("state", &text).unwrap().unwrap().loss;
        assert_eq!((loss.len(), loss[0].0, loss[400].0), (401, 1, 1201));
    }
}
