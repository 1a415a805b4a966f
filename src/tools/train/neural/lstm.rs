//! Embeddings → BiLSTM → self-attention → BiLSTM → attention pooling → dense.
//!
//! `engine/lstm.rs` computes the same from the saved weights, and the two change together.

use serde_json::{Map, json};
use tch::nn::{self, Init, Path, VarStore};
use tch::{Kind, Tensor};

use super::embeddings::Embeddings;
use super::trainer::{MAX_LENGTH, Network, Start};
use crate::base::error::Result;
use crate::model::engine::Lstm;
use crate::model::trained::{Files, lstm};
use crate::tools::train::Lesson;

const HIDDEN: usize = 128;
const TABLE: &str = "embedding.weight";

const WORD_DROPOUT: f64 = 0.4;
const STATE_DROPOUT: f64 = 0.3;

pub(super) fn start(lesson: Lesson<'_>, store: &VarStore) -> Result<Start> {
    let hidden = lesson.recipe.hidden.unwrap_or(HIDDEN);
    let max_length = lesson.recipe.max_length.unwrap_or(MAX_LENGTH);
    let Embeddings { tokenizer, table } = Embeddings::new(lesson, hidden, max_length)?;
    let tokenizer_json = tokenizer.to_json()?;

    let mut start = blake3::Hasher::new();
    start.update(tokenizer_json.as_bytes());
    start.update(&super::tensors::serialize(&[(TABLE.to_owned(), table.shallow_clone())]));
    let mut settings = Map::new();
    if let Some(embeddings) = &lesson.recipe.embeddings {
        settings.insert("embeddings".to_owned(), json!(embeddings));
    }
    settings.insert("start".to_owned(), json!(start.finalize().to_hex()[..32]));
    settings.insert("hidden".to_owned(), json!(hidden));

    let mut files = Files::default();
    files.add(lstm::TOKENIZER, tokenizer_json);
    files.add(lstm::OPTIONS, json!(lstm::Options { model_max_length: max_length }).to_string());
    let labels = lesson.labels.len() as i64;
    Ok(Start {
        network: Box::new(Layers::new(&store.root(), table.size()[1], hidden as i64, labels)),
        tokenizer,
        table: (TABLE.to_owned(), table),
        files,
        settings,
        learning_rate: 2e-3,
        epochs: 8,
        updates: 2000,
    })
}

struct Layers {
    first: BiLstm,
    projection: nn::Linear,
    output: nn::Linear,
    norm: nn::LayerNorm,
    second: BiLstm,
    pooling: nn::Linear,
    query: Tensor,
    classifier: nn::Linear,
}

impl Layers {
    fn new(root: &Path<'_>, inputs: i64, hidden: i64, labels: i64) -> Layers {
        let width = 2 * hidden;
        let linear = |path: Path<'_>, prefix: &str, inputs: i64, outputs: i64| nn::Linear {
            ws: path.var(&format!("{prefix}weight"), &[outputs, inputs], uniform(inputs)),
            bs: Some(path.zeros(&format!("{prefix}bias"), &[outputs])),
        };
        let norm = nn::LayerNormConfig { eps: Lstm::EPSILON, ..Default::default() };
        Layers {
            first: BiLstm::new(&(root / "first"), inputs, hidden),
            projection: linear(root / "attention", "in_proj_", width, 3 * width),
            output: linear(root / "attention" / "out_proj", "", width, width),
            norm: nn::layer_norm(root / "attention_norm", vec![width], norm),
            second: BiLstm::new(&(root / "second"), width, hidden / 2),
            pooling: linear(root / "pooling" / "dense", "", hidden, hidden),
            query: (root / "pooling").var("query", &[hidden], uniform(hidden)),
            classifier: linear(root / "classifier", "", hidden, labels),
        }
    }

    fn attend(&self, states: &Tensor, padding: &Tensor) -> Tensor {
        let (size, heads) = (states.size(), Lstm::HEADS as i64);
        let projected = states.apply(&self.projection).view([size[0], size[1], 3, heads, -1]);
        let parts = projected.permute([2, 0, 3, 1, 4]).unbind(0);
        let scores = parts[0].matmul(&parts[1].transpose(2, 3)) / ((size[2] / heads) as f64).sqrt();
        let scores = scores.masked_fill(&padding.view([size[0], 1, 1, -1]), f64::NEG_INFINITY);
        let mixed = scores.softmax(-1, Kind::Float).matmul(&parts[2]);
        mixed.transpose(1, 2).reshape(&size[..]).apply(&self.output)
    }
}

impl Network for Layers {
    fn logits(&self, words: &Tensor, mask: &Tensor, training: bool) -> Tensor {
        let (padding, mirror) = (mask.logical_not(), mirror(mask));
        let drop = |states: &Tensor| states.dropout(STATE_DROPOUT, training);
        let states = self.first.apply(&words.dropout(WORD_DROPOUT, training), &mirror, training);
        let states = (drop(&self.attend(&states, &padding)) + states).apply(&self.norm);
        let states = self.second.apply(&drop(&states), &mirror, training);
        let scores = states.apply(&self.pooling).tanh().matmul(&self.query);
        let shares = scores.masked_fill(&padding, f64::NEG_INFINITY).softmax(-1, Kind::Float);
        drop(&shares.unsqueeze(1).matmul(&states).squeeze_dim(1)).apply(&self.classifier)
    }

    fn pace(&self, _: &str) -> f64 {
        1.0
    }
}

/// For each direction: the weights of the input and of the state, and their biases.
struct BiLstm([[Tensor; 4]; 2]);

impl BiLstm {
    fn new(path: &Path<'_>, inputs: i64, size: i64) -> BiLstm {
        BiLstm(["", "_reverse"].map(|suffix| {
            [
                ("weight_ih", &[4 * size, inputs][..]),
                ("weight_hh", &[4 * size, size]),
                ("bias_ih", &[4 * size]),
                ("bias_hh", &[4 * size]),
            ]
            .map(|(name, shape)| path.var(&format!("{name}_l0{suffix}"), shape, uniform(size)))
        }))
    }

    /// The backward direction reads each row mirrored within its own length, so that both meet the
    /// padding last and it changes no state. libtorch's packed sequences would do the same, but
    /// without its fast kernel for the CPU.
    fn apply(&self, inputs: &Tensor, mirror: &Tensor, training: bool) -> Tensor {
        let run = |inputs: &Tensor, weights: &[Tensor; 4]| {
            let shape = [1, inputs.size()[0], weights[1].size()[1]];
            let start = [(); 2].map(|()| Tensor::zeros(shape, (Kind::Float, inputs.device())));
            inputs.lstm(&start, weights, true, 1, 0.0, training, false, true).0
        };
        let mirrored = |rows: &Tensor| rows.flatten(0, 1).index_select(0, mirror).view_as(rows);
        let backward = mirrored(&run(&mirrored(inputs), &self.0[1]));
        Tensor::cat(&[run(inputs, &self.0[0]), backward], 2)
    }
}

/// For each token of the batch, the one as far from its row's end as it is from the start.
/// Padding stays where it is.
fn mirror(mask: &Tensor) -> Tensor {
    let options = (Kind::Int64, mask.device());
    let own = Tensor::arange(mask.numel() as i64, options).view_as(mask);
    let first = own.narrow(1, 0, 1);
    let last = &first + mask.sum_dim_intlist(1, true, Kind::Int64) - 1;
    (first + last - &own).where_self(mask, &own).view(-1)
}

/// PyTorch's default start.
fn uniform(inputs: i64) -> Init {
    let bound = (inputs as f64).sqrt().recip();
    Init::Uniform { lo: -bound, up: bound }
}
