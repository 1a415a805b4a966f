//! A model with the range of each of its neurons.

use super::{Footprint, Reached};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::{Event, Watcher};
use crate::base::metrics::neurons::{Criteria, Reach};
use crate::base::text::Input;
use crate::model::{Layered, Preprocess};

/// Model-written texts of many kinds, one a line. They stand in for the training data, from which
/// DeepGauge takes its ranges. A change here changes every user's figures.
const REFERENCE: &str = include_str!("reference.txt");

/// The inputs of each thread between two reports of progress.
const CHUNK: usize = 64;

pub(crate) struct Gauge<'a> {
    model: &'a dyn Layered,
    preprocess: &'a Preprocess,
    criteria: Criteria,
    /// The least and the greatest activation of each neuron on the reference texts.
    ranges: Vec<[f32; 2]>,
}

impl<'a> Gauge<'a> {
    /// The reference texts do not go through `preprocess`, so that no suite can move the ranges.
    pub fn new(
        model: &'a dyn Layered,
        preprocess: &'a Preprocess,
        criteria: Criteria,
        cancel: &Cancel,
    ) -> Result<Gauge<'a>> {
        let neighbours = REFERENCE.lines().zip(REFERENCE.lines().cycle().skip(1));
        let input = |(text, next)| match model.reads_pairs() {
            true => Input::fields([("first", text), ("second", next)]),
            false => Input::text(text),
        };
        let reference: Vec<_> = neighbours.map(input).collect();
        let neurons = model.layers().iter().map(|(_, neurons)| neurons).sum();
        let mut ranges = vec![[f32::MAX, f32::MIN]; neurons];
        for activations in model.activations(&Vec::from_iter(&reference), cancel)? {
            for ([low, high], value) in ranges.iter_mut().zip(activations.and_then(finite)?) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        Ok(Gauge { model, preprocess, criteria, ranges })
    }

    /// How many marks there are to reach.
    pub fn marks(&self) -> usize {
        self.ranges.len() * self.criteria.marks_of_a_neuron()
    }

    pub fn nothing(&self) -> Reached {
        Reached::new(self.marks())
    }

    pub fn figures(&self, reached: &Reached) -> Reach {
        reached.figures(self.criteria, &self.model.layers())
    }

    /// Gives `take` the position and the footprint of each input, in order, and tells of progress.
    /// An input to which the model can give no valid answer has none.
    pub fn measure(
        &self,
        inputs: &[&Input],
        watcher: &Watcher,
        mut take: impl FnMut(usize, Footprint),
    ) -> Result<()> {
        let (mut done, total) = (0, inputs.len());
        for chunk in inputs.chunks(CHUNK * rayon::current_num_threads()) {
            let cleaned = self.preprocess.apply_all(chunk.iter().copied())?;
            let cleaned: Vec<&Input> = cleaned.iter().map(|input| &**input).collect();
            let all = self.model.activations(&cleaned, &watcher.cancel)?;
            watcher.cancel.check()?;
            for (position, activations) in (done..).zip(all) {
                if let Ok(activations) = activations.and_then(finite) {
                    take(position, self.criteria.footprint(&activations, &self.ranges));
                }
            }
            done += chunk.len();
            watcher.tell(Event::Progress { done, total, share: done as f64 / total as f64 });
        }
        Ok(())
    }
}

fn finite(activations: Vec<f32>) -> Result<Vec<f32>> {
    if activations.iter().all(|value| value.is_finite()) {
        return Ok(activations);
    }
    Err(Error::model("the model's activations are not finite, so its neurons have no ranges")
        .with_help("its weights may be damaged: fetch or train it again"))
}
