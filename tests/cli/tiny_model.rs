//! Tiny model folders for the built-in engine, written by the tests that use them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

/// A BERT classifier, which can be altered before it is saved.
pub struct TinyModel {
    /// `config.json`.
    pub config: Value,
    /// The lines of `vocab.txt`.
    pub vocabulary: Vec<String>,
    /// The shape and the values of each tensor.
    pub tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

const SPECIAL: [&str; 5] = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];

impl TinyModel {
    /// Says `NEGATIVE` or `POSITIVE` by counting a few words. It is blind to negation.
    pub fn sentiment() -> TinyModel {
        TinyModel::keywords(&[
            ("NEGATIVE", &["bad", "awful", "terrible", "hate"]),
            ("POSITIVE", &["good", "great", "wonderful", "love"]),
        ])
    }

    /// Predicts the label whose words occur most often, in any case and order; in a tie, the first.
    /// With the words of one label alone, its probability is above 0.95. It reads 64 tokens.
    pub fn keywords(labels: &[(&str, &[&str])]) -> TinyModel {
        // Each label has two units, +1 and −1 for its words, so that layer norm only rescales them.
        // The first two units mark every other token.
        let width = 2 + 2 * labels.len();
        let names: Vec<_> = labels.iter().map(|label| label.0).collect();
        let words: Vec<_> = labels.iter().flat_map(|label| label.1.iter().copied()).collect();
        let mut model = TinyModel::blank(&names, &words, [width, 1, 1]);
        let owners = labels.iter().enumerate().flat_map(|(i, label)| vec![i + 1; label.1.len()]);
        for (token, owner) in [0; SPECIAL.len()].into_iter().chain(owners).enumerate() {
            let embeddings = model.tensor("bert.embeddings.word_embeddings.weight");
            embeddings[token * width + 2 * owner..][..2].copy_from_slice(&[1.0, -1.0]);
        }
        // Every token attends to the keywords, if there are any, and takes their mean.
        let attention = "bert.encoder.layer.0.attention";
        model.tensor(&format!("{attention}.self.query.bias"))[0] = -30.0;
        model.tensor(&format!("{attention}.self.key.weight"))[0] = 1.0;
        for unit in 0..width {
            let diagonal = unit * (width + 1);
            model.tensor(&format!("{attention}.self.value.weight"))[diagonal] = 1.0;
            model.tensor(&format!("{attention}.output.dense.weight"))[diagonal] = 1.0;
            model.tensor("bert.pooler.dense.weight")[diagonal] = 0.5;
        }
        for label in 0..labels.len() {
            model.tensor("classifier.weight")[label * width + 2 + 2 * label] = 10.0;
            model.tensor("classifier.bias")[label] = -2.0 - 0.1 * label as f32;
        }
        model
    }

    /// Three layers of arbitrary weights, the same for the same `seed`. Every letter is a token, so
    /// nearly any change to a text changes the answer.
    pub fn random(labels: &[&str], seed: u64) -> TinyModel {
        let letters = ('a'..='z').chain('0'..='9').flat_map(|c| [format!("{c}"), format!("##{c}")]);
        let words: Vec<String> = letters.chain(".,!?'".chars().map(String::from)).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut model = TinyModel::blank(labels, &words, [12, 2, 3]);
        let mut state = seed;
        for value in model.tensors.values_mut().flat_map(|tensor| &mut tensor.1) {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            *value += (state >> 40) as f32 / (1 << 24) as f32 - 0.5;
        }
        model
    }

    /// All zeros, but for the gains of the layer norms.
    fn blank(labels: &[&str], words: &[&str], [width, heads, layers]: [usize; 3]) -> TinyModel {
        let vocabulary: Vec<String> =
            SPECIAL.iter().chain(words).map(|&word| word.into()).collect();
        let (inner, positions) = (width + 2, 64);
        let config = json!({
            "model_type": "bert",
            "architectures": ["BertForSequenceClassification"],
            "hidden_size": width,
            "intermediate_size": inner,
            "num_attention_heads": heads,
            "num_hidden_layers": layers,
            "vocab_size": vocabulary.len(),
            "max_position_embeddings": positions,
            "id2label": labels.iter().enumerate().collect::<BTreeMap<_, _>>(),
        });
        let mut tensors = BTreeMap::new();
        let mut add = |name: String, shape: &[usize], value: f32| {
            tensors.insert(name, (shape.to_vec(), vec![value; shape.iter().product()]));
        };
        for (kind, rows) in [("word", vocabulary.len()), ("position", positions), ("token_type", 2)]
        {
            add(format!("bert.embeddings.{kind}_embeddings.weight"), &[rows, width], 0.0);
        }
        let mut affine = |name: &str, shape: &[usize]| {
            add(format!("{name}.weight"), shape, f32::from(shape.len() == 1));
            add(format!("{name}.bias"), &shape[..1], 0.0);
        };
        affine("bert.embeddings.LayerNorm", &[width]);
        for layer in (0..layers).map(|layer| format!("bert.encoder.layer.{layer}")) {
            for part in ["self.query", "self.key", "self.value", "output.dense"] {
                affine(&format!("{layer}.attention.{part}"), &[width, width]);
            }
            affine(&format!("{layer}.attention.output.LayerNorm"), &[width]);
            affine(&format!("{layer}.intermediate.dense"), &[inner, width]);
            affine(&format!("{layer}.output.dense"), &[width, inner]);
            affine(&format!("{layer}.output.LayerNorm"), &[width]);
        }
        affine("bert.pooler.dense", &[width, width]);
        affine("classifier", &[labels.len(), width]);
        TinyModel { config, vocabulary, tensors }
    }

    /// The values of the tensor called `name`.
    pub fn tensor(&mut self, name: &str) -> &mut [f32] {
        &mut self.tensors.get_mut(name).expect("the tensor exists").1
    }

    /// Writes the model into `folder`, which it creates and returns.
    pub fn save(&self, folder: impl AsRef<Path>) -> PathBuf {
        let (mut header, mut data) = (json!({}), Vec::new());
        for (name, (shape, values)) in &self.tensors {
            let start = data.len();
            data.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            header[name] =
                json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
        }
        let header = header.to_string();
        let weights = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat();

        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("model.safetensors"), weights).unwrap();
        std::fs::write(folder.join("config.json"), self.config.to_string()).unwrap();
        std::fs::write(folder.join("vocab.txt"), self.vocabulary.join("\n")).unwrap();
        folder.to_owned()
    }
}
