//! A tiny masked language model and a tiny tagger, made by putting other heads on a keyword model.

use serde_json::json;

use crate::tiny_model::TinyModel;

/// Each group is its cues, then the words that it suggests where a text has one of those, best first.
/// Each next word is e⁻¹ times as likely, and the words of other groups are far less so.
pub fn masked(groups: &[(&[&str], &[&str])]) -> TinyModel {
    let cues: Vec<_> = groups.iter().map(|(cues, _)| (cues[0], *cues)).collect();
    let mut model = TinyModel::keywords(&cues);
    let (width, first) = (2 + 2 * groups.len(), model.vocabulary.len());
    let ranked = groups.iter().enumerate().flat_map(|(group, (_, words))| {
        words.iter().enumerate().map(move |(rank, word)| (group, rank, *word))
    });
    let size = first + ranked.clone().count();
    let (mut decoder, mut bias) = (vec![0.0; size * width], vec![-30.0; size]);
    let (shape, embeddings) =
        model.tensors.get_mut("bert.embeddings.word_embeddings.weight").unwrap();
    shape[0] = size;
    for (token, (group, rank, word)) in (first..).zip(ranked) {
        // To the encoder it is a word like any that is no cue.
        embeddings.extend_from_within(..width);
        decoder[token * width + 2 + 2 * group] = 8.0;
        bias[token] = -(rank as f32);
        model.vocabulary.push(word.to_owned());
    }
    let identity = (0..width * width).map(|at| f32::from(at % (width + 1) == 0)).collect();
    for (name, shape, values) in [
        ("transform.dense.weight", vec![width, width], identity),
        ("transform.dense.bias", vec![width], vec![0.0; width]),
        ("transform.LayerNorm.weight", vec![width], vec![1.0; width]),
        ("transform.LayerNorm.bias", vec![width], vec![0.0; width]),
        ("decoder.weight", vec![size, width], decoder),
        ("bias", vec![size], bias),
    ] {
        model.tensors.insert(format!("cls.predictions.{name}"), (shape, values));
    }
    model.config["vocab_size"] = json!(size);
    model.config["architectures"] = json!(["BertForMaskedLM"]);
    model
}

/// Tags these words as people and as places, wherever they stand.
pub fn tagger(people: &[&str], places: &[&str]) -> TinyModel {
    let mut model = TinyModel::keywords(&[("O", &[]), ("I-PER", people), ("I-LOC", places)]);
    // With no attention, each token's state is its own word's.
    model.tensor("bert.encoder.layer.0.attention.output.dense.weight").fill(0.0);
    model.config["architectures"] = json!(["BertForTokenClassification"]);
    model
}
