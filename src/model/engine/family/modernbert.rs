//! ModernBERT: rotary positions, local attention in most layers, a gated feed-forward block, norms
//! before each block, and hardly a bias.

use serde_json::Value;

use super::{Family, bert};
use crate::base::error::Result;
use crate::model::engine::config::{Config, Keys};
use crate::model::engine::finder::Finder;
use crate::model::engine::layout::{Affine, LayerLayout, Layout, Positions, Purpose, Step};

pub(super) static FAMILY: Family = Family { model_types: &["modernbert"], config, encoder, head };

const BASE: bert::Defaults =
    bert::Defaults { inner_width: 1152, layers: 22, vocabulary: 50368, ..bert::BASE };

/// The two kinds of layer.
const GLOBAL: &str = "full_attention";
const LOCAL: &str = "sliding_attention";

fn config(keys: Keys<'_>) -> Result<Config> {
    let usual = bert::sizes(keys, "model", BASE)?;
    let rotations = [GLOBAL, LOCAL].map(|kind| &keys.json["rope_parameters"][kind]);
    let kinds = rotations.into_iter().chain([&keys.json["rope_scaling"]]);
    let mut kinds = kinds.flat_map(|it| [&it["rope_type"], &it["type"]]).filter_map(Value::as_str);
    if let Some(kind) = kinds.find(|&kind| kind != "default") {
        return Err(keys.lacks(format!("its rotary positions are scaled by `{kind}`")));
    }
    if !usual.head_width().is_multiple_of(2) {
        return Err(keys.invalid("rotary positions need heads of an even width"));
    }
    Ok(Config {
        words: "embeddings.tok_embeddings.weight",
        positions: keys.size("max_position_embeddings", 8192)?,
        types: 0,
        epsilon: keys.real("norm_eps", 1e-5),
        activation: keys.activation("hidden_activation", "gelu")?,
        norms_first: true,
        classifies_mean: keys.text("classifier_pooling", "cls") == "mean",
        ..usual
    })
}

fn encoder(find: &Finder<'_>) -> Result<Layout> {
    Ok(Layout {
        words: find.words()?,
        positions: None,
        types: None,
        entry: vec![Step::Norm(norm(find, "embeddings.norm")?)],
        layers: bert::stack(find, "layers", layer)?,
        last_norm: Some(norm(find, "final_norm")?),
    })
}

fn norm(find: &Finder<'_>, path: &str) -> Result<Affine> {
    find.affine(path, &[find.config.width], find.keys.flag("norm_bias", false))
}

fn layer(find: &Finder<'_>, index: usize) -> Result<LayerLayout> {
    let (keys, Config { width, inner_width, .. }) = (find.keys, find.config.clone());
    let is_local = match keys.json["layer_types"][index].as_str() {
        Some(kind) => kind == LOCAL,
        None => !index.is_multiple_of(keys.size("global_attn_every_n_layers", 3)?),
    };
    let (kind, base) = match is_local {
        true => (LOCAL, keys.real("local_rope_theta", 10_000.0)),
        false => (GLOBAL, keys.real("global_rope_theta", 160_000.0)),
    };
    let base = [&keys.json["rope_parameters"][kind], &keys.json["rope_scaling"]]
        .into_iter()
        .fold(base, |base, json| Keys { json, ..keys }.real("rope_theta", base.into()));
    let attention =
        |path, outputs| find.affine(path, &[outputs, width], keys.flag("attention_bias", false));
    let feed = |path, shape: [usize; 2]| find.affine(path, &shape, keys.flag("mlp_bias", false));
    let [query, key, value] = attention("attn.Wqkv", 3 * width)?.split();
    let [up, gate] = feed("mlp.Wi", [2 * inner_width, width])?.split();
    Ok(LayerLayout {
        query,
        key,
        value,
        output: attention("attn.Wo", width)?,
        positions: Positions::Rotary(base),
        reach: is_local
            .then_some(keys.count("sliding_window", keys.count("local_attention", 128)? / 2)?),
        attention_norm: (index > 0).then(|| norm(find, "attn_norm")).transpose()?,
        up,
        gate: Some(gate),
        down: feed("mlp.Wo", [width, inner_width])?,
        feed_norm: norm(find, "mlp_norm")?,
        convolution: None,
    })
}

fn head(find: &Finder<'_>, purpose: Purpose) -> Result<Vec<Step>> {
    let (keys, width) = (find.keys, find.config.width);
    let dense = find.affine("head.dense", &[width, width], keys.flag("classifier_bias", false))?;
    let last = match purpose {
        Purpose::Labels(outputs) | Purpose::Tags(outputs) => {
            find.linear("classifier", outputs, width)
        }
        Purpose::Answers => find.linear("classifier", 2, width),
        Purpose::Words => {
            find.decoder("decoder", keys.flag("decoder_bias", true).then_some("decoder.bias"))
        }
    };
    Ok(vec![
        Step::Activated(dense, keys.activation("classifier_activation", "gelu")?),
        Step::Norm(norm(find, "head.norm")?),
        Step::Linear(last?),
    ])
}
