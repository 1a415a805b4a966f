//! A model's weights, packed in one format, and the way of a batch through them.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::batch::Batch;
use super::chain::{Builder, Chain};
use super::embedding::Embedding;
use super::hook::{Hook, mean};
use super::kernel::{Norm, Rows};
use super::layer::{Layer, Role};
use super::layout::{LayerLayout, Layout, Step};
use super::{Readout, Sequence};
use crate::base::cancel::Cancel;
use crate::base::error::Result;

pub(super) struct Network {
    builder: Builder,
    /// Never [`Readout::Classify`].
    pooling: Readout,
    embedding: Embedding,
    /// The distinct layers.
    layouts: Vec<(Arc<LayerLayout>, Role)>,
    /// Places among those, as they are run.
    order: Vec<usize>,
    /// Each of them packed, or none.
    kept: Vec<Layer>,
    last_norm: Option<Norm>,
    head: Chain,
}

impl Network {
    /// With `folds`, the first and the last layer leave out what they can. That changes only the rounding.
    ///
    /// Until [`Network::keep_layers`], each run packs a layer as it comes to it, and then drops it.
    pub fn load(
        builder: Builder,
        (layout, head): (&Layout, &[Step]),
        readout: Readout,
        folds: bool,
    ) -> Result<Network> {
        let pooling = match readout {
            Readout::Classify { .. } if builder.config.classifies_mean => Readout::MeanOfTokens,
            Readout::Classify { .. } => Readout::FirstToken,
            other => other,
        };
        let folded = layout.lone_norm(&builder.config).filter(|_| folds);
        let mut distinct = IndexMap::new();
        let order = layout.layers.iter().enumerate().map(|(index, layer)| {
            let is_summary = index + 1 == layout.layers.len() && pooling == Readout::FirstToken;
            let role = match index {
                0 if folded.is_some() => Role::Projected,
                _ if is_summary && folds && layer.convolution.is_none() => Role::Summary,
                _ => Role::Plain,
            };
            distinct.insert_full((Arc::as_ptr(layer), role), (layer.clone(), role)).0
        });
        Ok(Network {
            pooling,
            embedding: Embedding::load(&builder, layout, folded)?,
            order: order.collect(),
            layouts: distinct.into_values().collect(),
            kept: Vec::new(),
            last_norm: layout.last_norm.as_ref().map(|norm| builder.norm(norm)).transpose()?,
            head: Chain::load(&builder, head)?,
            builder,
        })
    }

    pub fn keep_layers(mut self, cancel: &Cancel) -> Result<Network> {
        let layer = |place| cancel.check().and_then(|()| self.pack(place));
        self.kept = (0..self.layouts.len()).into_par_iter().map(layer).collect::<Result<_>>()?;
        Ok(self)
    }

    fn pack(&self, place: usize) -> Result<Layer> {
        let (layout, role) = &self.layouts[place];
        Layer::load(&self.builder, layout, *role)
    }

    pub fn run(
        &self,
        sequences: &[&Sequence],
        batch: &mut Batch,
        hook: &mut impl Hook,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f32>>> {
        cancel.check()?;
        self.embedding.embed(sequences, batch)?;
        let width = self.builder.config.width;
        let pack = |index: usize| {
            let place = self.order.get(index).filter(|_| self.kept.is_empty());
            place.map(|&place| self.pack(place)).transpose()
        };
        let mut passing = pack(0)?;
        for (index, &place) in self.order.iter().enumerate() {
            cancel.check()?;
            if index > 0 {
                hook.between_layers(Rows::new(batch.states.values(), width), &batch.spans);
            }
            match &passing {
                Some(layer) => passing = rayon::join(|| layer.apply(batch), || pack(index + 1)).1?,
                None => self.kept[place].apply(batch),
            }
        }
        if let Some(norm) = &self.last_norm {
            self.builder.kernel.normalize(batch.states.values_mut(), norm);
        }
        let states = Rows::new(batch.states.values(), width);
        let pooled = batch.spans.iter().map(|span| match self.pooling {
            Readout::MeanOfTokens => mean(states.rows(span.clone())),
            Readout::EveryToken => span.clone().flat_map(|row| states.row(row)).copied().collect(),
            Readout::Classify { .. } | Readout::FirstToken => states.row(span.start).to_vec(),
        });
        let pooled: Vec<Vec<f32>> = pooled.collect();
        hook.before_head(pooled.iter().map(Vec::as_slice));
        if self.pooling == Readout::EveryToken {
            return Ok(pooled);
        }
        let outputs = self.head.apply(pooled.concat(), &mut batch.packed_inner);
        Ok(outputs.chunks_exact(outputs.len() / pooled.len()).map(<[f32]>::to_vec).collect())
    }
}
