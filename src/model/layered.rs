//! The inside of a model on the built-in engine: its layers, and what an input makes of them.

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::Input;

/// A network whose neurons can be read. It is not exported, so no other crate can offer one.
pub trait Layered: Sync {
    /// The name of each layer, and its number of neurons.
    fn layers(&self) -> Vec<(String, usize)>;

    /// Whether it reads two fields as a sentence pair.
    fn reads_pairs(&self) -> bool {
        false
    }

    /// For each input that can be read, the activation of each neuron, layer after layer. They are
    /// computed in f32, and depend on that input alone.
    fn activations(&self, inputs: &[&Input], cancel: &Cancel) -> Result<Vec<Result<Vec<f32>>>>;
}

pub(crate) fn not_layered(spec: &str) -> Error {
    Error::input(format!("coverage needs a model's neurons, and `{spec}` shows none")).with_help(
        "name a classifier for the built-in engine: `hf:OWNER/NAME`, a transformer's folder, or \
         one made by `train --arch lstm`. `checklist mutate` measures a suite on any classifier",
    )
}

/// `traces`, which are of the inputs that were read, each in the place of its input.
pub(super) fn in_place<T>(read: Vec<Result<T>>, traces: Vec<Vec<f32>>) -> Vec<Result<Vec<f32>>> {
    let mut traces = traces.into_iter();
    let own = |read: Result<T>| read.map(|_| traces.next().expect("each sequence was run"));
    read.into_iter().map(own).collect()
}
