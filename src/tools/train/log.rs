//! How one training has gone so far, and when it is over.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Schedule;
use crate::base::metrics;
use crate::pipeline::results::Epoch;

/// An epoch is a gain if it lowers the validation loss by more than this.
const LEAST_GAIN: f64 = 1e-4;

/// The training loss is saved as about this many means for each epoch.
const POINTS_PER_EPOCH: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Log {
    /// Of each step.
    pub losses: Vec<f64>,
    pub epochs: Vec<Epoch>,
    /// The best epoch, counted from 1. With no validation rows it is the last.
    pub kept: usize,
}

impl Log {
    /// Adds an epoch, and says whether it is the best so far.
    pub(super) fn add(&mut self, epoch: Epoch) -> bool {
        let best = self.best().and_then(|best| best.valid_loss);
        let gains = best.zip(epoch.valid_loss).is_none_or(|(best, loss)| loss < best - LEAST_GAIN);
        self.epochs.push(epoch);
        if gains {
            self.kept = self.epochs.len();
        }
        gains
    }

    pub fn best(&self) -> Option<&Epoch> {
        self.epochs.get(self.kept.checked_sub(1)?)
    }

    pub(super) fn is_over(&self, schedule: Schedule) -> bool {
        let done = self.epochs.len();
        done >= schedule.epochs || (done > self.kept && done - self.kept >= schedule.patience)
    }

    /// The curves, as the `Trainer` of transformers saves its own.
    pub(super) fn trainer_state(&self) -> Value {
        let steps = self.losses.len() / self.epochs.len();
        let (mut entries, mut step) = (Vec::new(), 0);
        for (epoch, losses) in self.epochs.iter().zip(self.losses.chunks(steps)) {
            for losses in losses.chunks(steps.div_ceil(POINTS_PER_EPOCH)) {
                step += losses.len();
                let loss = metrics::mean(losses.iter().copied());
                entries
                    .push(json!({"epoch": step as f64 / steps as f64, "step": step, "loss": loss}));
            }
            entries.extend(epoch.valid_loss.map(|loss| {
                json!({"epoch": (step / steps) as f64, "step": step, "eval_loss": loss,
                       "eval_accuracy": epoch.valid_accuracy})
            }));
        }
        json!({
            "best_global_step": self.kept * steps,
            "best_metric": self.best().and_then(|best| best.valid_loss),
            "epoch": self.epochs.len() as f64,
            "global_step": step,
            "log_history": entries,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn training_stops_after_its_patience_and_keeps_the_best_epoch() {
        for (why, losses, ran, kept) in [
            ("always gains", [5.0, 4.0, 3.0, 2.0, 1.0].map(Some), 5, 5),
            ("gets worse twice", [5.0, 4.0, 4.5, 4.2, 1.0].map(Some), 4, 2),
            ("recovers in time", [5.0, 6.0, 4.0, 6.0, 3.0].map(Some), 5, 5),
            ("gains next to nothing", [5.0, 4.99999, 4.99998, 1.0, 1.0].map(Some), 3, 1),
            ("has no validation rows", [None; 5], 5, 5),
        ] {
            let mut log = Log::default();
            while !log.is_over(Schedule { epochs: 5, steps_per_epoch: 1, patience: 2 }) {
                let valid_loss = losses[log.epochs.len()];
                log.add(Epoch { loss: 0.0, valid_loss, valid_accuracy: None, temperature: 1.0 });
            }
            assert_eq!((log.epochs.len(), log.kept), (ran, kept), "{why}");
        }
    }
}
