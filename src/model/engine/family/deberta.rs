//! DeBERTa-v2 and v3: attention scores have terms for the distance of their tokens.

use std::sync::Arc;

use serde_json::Value;

use super::{Family, bert};
use crate::base::error::Result;
use crate::io::source::limits;
use crate::model::engine::config::{Config, Keys};
use crate::model::engine::finder::Finder;
use crate::model::engine::layout::{
    Affine, Convolution, Disentangled, LayerLayout, Layout, Positions, Purpose, Step,
};

pub(super) static FAMILY: Family = Family { model_types: &["deberta-v2"], config, encoder, head };

const XLARGE: bert::Defaults = bert::Defaults {
    width: 1536,
    inner_width: 6144,
    heads: 24,
    layers: 24,
    vocabulary: 128_100,
    activation: "gelu",
};

const LAYER: bert::LayerNames = (
    [
        "attention.self.query_proj",
        "attention.self.key_proj",
        "attention.self.value_proj",
        "attention.output.dense",
    ],
    bert::LAYER.1,
    bert::LAYER.2,
);

fn config(keys: Keys<'_>) -> Result<Config> {
    let usual = bert::sizes(keys, "deberta", XLARGE)?;
    if keys.size("attention_head_size", usual.head_width())? != usual.head_width() {
        return Err(keys.lacks("its heads are together not as wide as its layers"));
    }
    if keys.size("conv_groups", 1)? != 1 {
        return Err(keys.lacks("its convolution has groups"));
    }
    let has_table = keys.flag("position_biased_input", true);
    Ok(Config {
        embedding_width: keys.size("embedding_size", usual.width)?,
        positions: if has_table { usual.positions } else { limits::MODEL_SIZE.most as usize },
        types: keys.count("type_vocab_size", 0)?,
        epsilon: keys.real("layer_norm_eps", 1e-7),
        score_terms: 1 + ["c2p", "p2c"]
            .iter()
            .filter(|term| lists(keys, "pos_att_type", term))
            .count(),
        ..usual
    })
}

/// Whether `word` is under `key`, which is a list, or one text with bars between its words.
fn lists(keys: Keys<'_>, key: &str, word: &str) -> bool {
    match &keys.json[key] {
        Value::String(words) => words.split('|').any(|it| it.trim().eq_ignore_ascii_case(word)),
        other => other.as_array().is_some_and(|words| words.iter().any(|it| it == word)),
    }
}

fn encoder(find: &Finder<'_>) -> Result<Layout> {
    let (keys, Config { width, embedding_width, positions, .. }) = (find.keys, find.config.clone());
    let mut entry = Vec::new();
    if embedding_width != width {
        entry.push(Step::Linear(find.affine(
            "embeddings.embed_proj",
            &[width, embedding_width],
            false,
        )?));
    }
    entry.push(Step::Norm(find.norm("embeddings.LayerNorm", width)?));
    let table =
        || find.tensor("embeddings.position_embeddings.weight", &[positions, embedding_width]);
    let layers = bert::stack(find, "encoder.layer", |own, index| {
        let mut layer = bert::layer(own, LAYER)?;
        if keys.flag("relative_attention", false) {
            layer.positions = Positions::Disentangled(Box::new(distances(find, own, &layer)?));
        }
        let size = keys.size_if_any("conv_kernel_size")?.filter(|_| index == 0);
        layer.convolution = size.map(|size| convolution(find, size)).transpose()?;
        Ok(layer)
    })?;
    Ok(Layout {
        words: find.words()?,
        positions: keys.flag("position_biased_input", true).then(table).transpose()?,
        types: bert::types(find)?,
        entry,
        layers,
        last_norm: None,
    })
}

/// Those of `layer`, whose tensors `own` finds.
fn distances(find: &Finder<'_>, own: &Finder<'_>, layer: &LayerLayout) -> Result<Disentangled> {
    let (keys, width) = (find.keys, find.config.width);
    let farthest = keys.size_if_any("max_relative_positions")?;
    let farthest = farthest.map_or_else(|| keys.size("max_position_embeddings", 512), Ok)?;
    let buckets = keys.size_if_any("position_buckets")?;
    let span = buckets.unwrap_or(farthest) as isize;
    let row = move |distance: isize| {
        let bucket = buckets.map_or(distance, |buckets| bucket(distance, buckets / 2, farthest));
        bucket.saturating_add(span).clamp(0, 2 * span - 1) as usize
    };
    let projection = |term: &str, shared: &Affine, name: &str| {
        let affine = || match keys.flag("share_att_key", false) {
            true => Ok(shared.clone()),
            false => own.within("attention.self").square(name),
        };
        lists(keys, "pos_att_type", term).then(affine).transpose()
    };
    let norm =
        lists(keys, "norm_rel_ebd", "layer_norm").then(|| find.norm("encoder.LayerNorm", width));
    Ok(Disentangled {
        table: find.tensor("encoder.rel_embeddings.weight", &[2 * span as usize, width])?,
        buckets: Arc::new(row),
        steps: Vec::from_iter(norm.transpose()?.map(Step::Norm)),
        keys: projection("c2p", &layer.key, "pos_key_proj")?,
        queries: projection("p2c", &layer.query, "pos_query_proj")?,
    })
}

/// Distances up to `exact` have a bucket each. As many more reach to `farthest`, on a log scale.
fn bucket(distance: isize, exact: usize, farthest: usize) -> isize {
    if distance.unsigned_abs() <= exact {
        return distance;
    }
    let (size, exact) = (distance.unsigned_abs() as f32, exact as f32);
    let share = (size / exact).ln() / ((farthest - 1) as f32 / exact).ln();
    (((share * (exact - 1.0)).ceil() + exact) * distance.signum() as f32) as isize
}

fn convolution(find: &Finder<'_>, size: usize) -> Result<Convolution> {
    let width = find.config.width;
    Ok(Convolution {
        filters: find.affine("encoder.conv.conv", &[width, width, size], true)?,
        activation: find.keys.activation("conv_act", "tanh")?,
        norm: find.norm("encoder.conv.LayerNorm", width)?,
    })
}

fn head(find: &Finder<'_>, purpose: Purpose) -> Result<Vec<Step>> {
    match purpose {
        Purpose::Labels(labels) => {
            let activation = find.keys.activation("pooler_hidden_act", "gelu")?;
            bert::labels(find, ["pooler.dense", "classifier"], activation, labels)
        }
        Purpose::Words if !find.keys.flag("legacy", true) => {
            // This head has no decoder of its own, whatever `tie_word_embeddings` says.
            let (head, weight) = (find.within("lm_predictions.lm_head"), find.words()?);
            let (width, bias) = (find.config.width, Some(head.tensor("bias", &weight.shape[..1])?));
            Ok(vec![
                Step::Activated(
                    head.linear("dense", weight.shape[1], width)?,
                    find.config.activation,
                ),
                Step::Norm(head.norm("LayerNorm", weight.shape[1])?),
                Step::Linear(Affine { weight, bias }),
            ])
        }
        _ => bert::head(find, purpose),
    }
}
