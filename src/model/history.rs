//! How a model was trained, from the `trainer_state.json` that transformers' `Trainer` leaves in its folder.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Settings;
use super::spec::{Home, Spec};
use crate::data;
use crate::error::{Error, Result};
use crate::event::Watcher;

/// A longer log is thinned to about this many points for each curve.
const MOST_POINTS: usize = 500;

/// Pairs of a step and a value, in the order of their steps.
type Curve = Vec<(u64, f64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub loss: Curve,
    pub validation_loss: Curve,
    pub validation_accuracy: Curve,
}

impl History {
    pub const FILE: &str = "trainer_state.json";

    /// The history beside a model on disk, if it has one. No verdict rests on it, so a bad one is only a notice.
    pub fn of(settings: &Settings, watcher: &Watcher) -> Option<History> {
        let spec = Spec::parse(&settings.spec, &settings.base).ok()?;
        let (Spec::Builtin(Home::Disk(folder)) | Spec::Torch(Home::Disk(folder))) = spec else {
            return None;
        };
        let path = Some(folder.join(History::FILE)).filter(|path| path.is_file())?;
        let file = settings.trust.read(&crate::source::Place::Disk(path));
        let history = file.and_then(|file| History::parse(&file.name, &data::decode(&file)?));
        history
            .inspect_err(|error| watcher.notice(format!("there are no training curves: {error}")))
            .ok()
            .flatten()
    }

    pub fn parse(name: &str, text: &str) -> Result<Option<History>> {
        let state: Value = serde_json::from_str(&data::non_numbers_as_null(text))
            .map_err(|error| Error::input(format!("`{name}` is not JSON: {error}")))?;
        let log = state["log_history"]
            .as_array()
            .ok_or_else(|| Error::input(format!("`{name}` has no list `log_history`")))?;
        let curves = ["loss", "eval_loss", "eval_accuracy"].map(|key| {
            let mut points: Curve = log
                .iter()
                .filter_map(|entry| entry["step"].as_u64().zip(entry[key].as_f64()))
                .collect();
            points.sort_by_key(|(step, _)| *step);
            points
                .rchunks(points.len().div_ceil(MOST_POINTS).max(1))
                .rev()
                .filter_map(<[_]>::last)
                .copied()
                .collect::<Curve>()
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
        let loss = History::parse("state", &serde_json::json!({"log_history": log}).to_string())
            .unwrap()
            .unwrap()
            .loss;
        assert_eq!((loss.len(), loss[0].0, loss[400].0), (401, 1, 1201));
    }
}
