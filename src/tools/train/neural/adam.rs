//! Adam (Kingma and Ba, 2015). tch's own does not give out its state, which a checkpoint needs.

use tch::Tensor;

const FIRST_DECAY: f64 = 0.9;
const SECOND_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// A longer gradient is shortened to this.
const LONGEST_GRADIENT: f64 = 1.0;

pub(super) struct Adam {
    pub variables: Vec<Variable>,
}

/// Weights that are learnt, with the moving means of their gradient and of its square.
pub(super) struct Variable {
    pub name: String,
    pub weights: Tensor,
    /// What the learning rate is multiplied by.
    pace: f64,
    first: Tensor,
    second: Tensor,
}

impl Variable {
    pub fn new(name: &str, weights: &Tensor, pace: f64) -> Variable {
        let (first, second) = (weights.zeros_like(), weights.zeros_like());
        Variable { name: name.to_owned(), weights: weights.shallow_clone(), pace, first, second }
    }
}

impl Adam {
    /// The gradient of `loss` for each variable.
    pub fn gradients(&self, loss: &Tensor) -> Vec<Tensor> {
        let weights: Vec<_> = self.variables.iter().map(|variable| &variable.weights).collect();
        // Two gradients may share memory, or be views, and each is about to be changed in place.
        let own = |gradient: Tensor| match gradient.dim() {
            2 => gradient.contiguous(),
            _ => gradient.copy(),
        };
        Tensor::run_backward(&[loss], &weights, false, false).into_iter().map(own).collect()
    }

    /// Makes the update that follows `done` others.
    pub fn update(&mut self, gradients: Vec<Tensor>, done: usize, learning_rate: f64) {
        let _no_graph = tch::no_grad_guard();
        let square = |gradient: &Tensor| gradient.view(-1).dot(&gradient.view(-1));
        let length = gradients.iter().map(|g| square(g).double_value(&[])).sum::<f64>().sqrt();
        let unbiased = |decay: f64| 1.0 - decay.powf(done as f64 + 1.0);
        let rate = learning_rate * unbiased(SECOND_DECAY).sqrt() / unbiased(FIRST_DECAY);
        for (variable, mut gradient) in self.variables.iter_mut().zip(gradients) {
            if length > LONGEST_GRADIENT {
                gradient *= LONGEST_GRADIENT / length;
            }
            let _ = variable.first.lerp_(&gradient, 1.0 - FIRST_DECAY);
            let _ = variable.second.lerp_(&gradient.square_(), 1.0 - SECOND_DECAY);
            let mut divisor = variable.second.sqrt_out(&gradient);
            divisor += EPSILON;
            divisor *= -1.0 / (rate * variable.pace);
            let _ = variable.weights.addcdiv_(&variable.first, &divisor);
        }
    }

    /// All that it changes, by name. The tensors are its own, not copies.
    pub fn state(&self) -> Vec<(String, Tensor)> {
        let parts =
            self.variables.iter().flat_map(|Variable { name, weights, first, second, .. }| {
                [("weights", weights), ("first", first), ("second", second)]
                    .map(|(part, tensor)| (format!("{part}.{name}"), tensor.shallow_clone()))
            });
        parts.collect()
    }
}

/// The share of the learning rate for the update after `done` of `total`: it rises in a line for
/// the first tenth, and then falls in a line towards 0.
pub(super) fn warm_up_and_decay(done: usize, total: usize) -> f64 {
    let (done, total) = (done as f64, total as f64);
    let warm_up = (total / 10.0).ceil();
    ((done + 1.0) / warm_up).min((total - done) / (total - warm_up + 1.0))
}
