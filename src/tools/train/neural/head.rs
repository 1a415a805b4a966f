//! The two layers that turn a transformer's first token into logits.
//!
//! They are fitted to the frozen encoder before fine-tuning, so that its first gradients come from
//! a classifier that works, not from a random one (Kumar et al., 2022).

use tch::nn::{self, Path};
use tch::{Kind, Tensor};

use super::adam::{Adam, Variable, warm_up_and_decay};

const DROPOUT: f64 = 0.1;

/// The spread of the activation's inputs: tanh is still nearly straight there.
const SPREAD: f64 = 0.5;

/// The logistic regression: its inverse penalty for features of length 1, and its optimiser.
const COST: f64 = 5.0;
const UPDATES: usize = 200;
const LEARNING_RATE: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) enum Activation {
    Tanh,
    Relu,
}

pub(super) struct Head {
    dense: nn::Linear,
    activation: Activation,
    classifier: nn::Linear,
}

impl Head {
    /// `dense` is where the architecture keeps the first layer.
    pub fn new(root: &Path<'_>, dense: &Path<'_>, activation: Activation, sizes: [i64; 2]) -> Head {
        let [width, labels] = sizes;
        let linear = |path: &Path<'_>, outputs: i64| nn::Linear {
            ws: path.zeros("weight", &[outputs, width]),
            bs: Some(path.zeros("bias", &[outputs])),
        };
        let classifier = linear(&(root / "classifier"), labels);
        Head { dense: linear(dense, width), activation, classifier }
    }

    pub fn logits(&self, states: &Tensor, training: bool) -> Tensor {
        self.features(states).dropout(DROPOUT, training).apply(&self.classifier)
    }

    fn features(&self, states: &Tensor) -> Tensor {
        match self.activation {
            Activation::Tanh => states.apply(&self.dense).tanh(),
            Activation::Relu => states.apply(&self.dense).relu(),
        }
    }

    /// Makes the first layer standardise `states`, and the second a logistic regression on them.
    pub fn fit(&mut self, states: &Tensor, labels: &Tensor) {
        let device = self.dense.ws.device();
        let (states, labels) = (states.to_device(device), labels.to_device(device));
        let spread = |values: &Tensor| values.square().mean(Kind::Float).double_value(&[]).sqrt();
        let mean = states.mean_dim(0, false, Kind::Float);
        // States that hardly differ would be magnified until the first update swamped them.
        let gain = SPREAD / spread(&(&states - &mean)).max(spread(&states) / 4.0).max(1e-6);
        let shift = match self.activation {
            Activation::Tanh => 0.0,
            Activation::Relu => SPREAD,
        };
        let (rows, width) = (states.size()[0], states.size()[1]);
        let features = tch::no_grad(|| {
            self.dense.ws.copy_(&(Tensor::eye(width, (Kind::Float, device)) * gain));
            self.dense.bs.as_mut().expect("it has a bias").copy_(&(mean * -gain + shift));
            self.features(&states)
        });

        let nn::Linear { ws: weights, bs: Some(bias) } = &self.classifier else {
            unreachable!("it has a bias")
        };
        let variables = [("weight", weights), ("bias", bias)];
        let mut adam = Adam { variables: variables.map(|(n, v)| Variable::new(n, v, 1.0)).into() };
        let penalty = SPREAD.powi(2) * width as f64 / (2.0 * COST * rows as f64);
        for done in 0..UPDATES {
            let loss = features.apply(&self.classifier).cross_entropy_for_logits(&labels);
            let gradients = adam.gradients(&(loss + weights.square().sum(Kind::Float) * penalty));
            adam.update(gradients, done, LEARNING_RATE * warm_up_and_decay(done, UPDATES));
        }
    }
}
