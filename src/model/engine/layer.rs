//! One layer of the encoder: attention, then a feed-forward block, each with a residual and a norm.

use std::ops::Range;

use super::batch::Batch;
use super::config::Config;
use super::kernel::{Format, Kernel, Rows, RowsMut, Store, Weights};
use super::layout::{Affine, LayerLayout};
use crate::base::error::Result;

/// The feed-forward block is run in slices of this many inner units. A slice's activations stay in
/// the cache, and each has its own 16-bit scale, which makes the rounding finer.
const SLICE: usize = 768;

/// What all the parts of one network share.
#[derive(Clone)]
pub(super) struct Builder {
    pub kernel: Kernel,
    pub format: Format,
    pub config: Config,
}

impl Builder {
    pub fn pack(&self, rows: Rows<'_>, bias: &[f32]) -> Weights {
        Weights::new(self.kernel, self.format, rows, bias)
    }

    pub fn linear(&self, linear: &Affine) -> Result<Weights> {
        let weights = linear.weight.read()?;
        Ok(self.pack(Rows::new(&weights, linear.weight.shape[1]), &linear.bias.read()?))
    }

    /// The weights and bias of the query, key and value as one layer, with the scale of the
    /// attention scores folded into the query.
    pub fn read_projection(&self, layout: &LayerLayout) -> Result<(Vec<f32>, Vec<f32>)> {
        let width = self.config.width;
        let (mut weights, mut bias) = (vec![0.0; 3 * width * width], vec![0.0; 3 * width]);
        for (index, part) in [&layout.query, &layout.key, &layout.value].into_iter().enumerate() {
            part.weight.read_from_row(0, &mut weights[nth(index, width * width)])?;
            part.bias.read_from_row(0, &mut bias[nth(index, width)])?;
        }
        let scale = (self.config.head_width() as f32).sqrt().recip();
        weights[..width * width].iter_mut().for_each(|weight| *weight *= scale);
        bias[..width].iter_mut().for_each(|bias| *bias *= scale);
        Ok((weights, bias))
    }
}

/// The `index`th run of `len` positions.
fn nth(index: usize, len: usize) -> Range<usize> {
    index * len..(index + 1) * len
}

pub(super) struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Norm {
    pub fn read(norm: &Affine) -> Result<Norm> {
        Ok(Norm { gain: norm.weight.read()?, bias: norm.bias.read()? })
    }
}

/// Where a layer stands, which decides how it gets its queries, keys and values.
#[derive(Clone, Copy)]
pub(super) enum Role {
    First,
    Middle,
    /// The last layer, when only the first token's output is used.
    Summary,
}

enum Projection {
    /// The embedding has made them.
    Given,
    Full(Weights),
    Folded(Folded),
}

/// With one query q, no token's key or value is needed. A score is q·(K x) = (Kᵀ q)·x, less a
/// constant that softmax ignores; and the mean of the values V x + b is V (the mean of x) + b.
struct Folded {
    query: Weights,
    /// Kᵀ and V of each head.
    heads: Vec<(Weights, Weights)>,
}

pub(super) struct Layer {
    builder: Builder,
    projection: Projection,
    output: Weights,
    attention_norm: Norm,
    /// The two products of each slice of the feed-forward block.
    slices: Vec<(Weights, Weights)>,
    final_norm: Norm,
}

impl Layer {
    pub fn load(builder: &Builder, layout: &LayerLayout, role: Role) -> Result<Layer> {
        let Config { width, inner_width, .. } = builder.config;
        let projection = match role {
            Role::First => Projection::Given,
            Role::Middle => {
                let (weights, bias) = builder.read_projection(layout)?;
                Projection::Full(builder.pack(Rows::new(&weights, width), &bias))
            }
            Role::Summary => Projection::Folded(Folded::load(builder, layout)?),
        };
        let (up_bias, down_bias) = (layout.up.bias.read()?, layout.down.bias.read()?);
        let (mut up, down) = (Vec::new(), layout.down.weight.read()?);
        let slices = (0..inner_width).step_by(SLICE).map(|start| {
            let units = start..inner_width.min(start + SLICE);
            layout.up.weight.read_rows(units.clone(), &mut up)?;
            let down_bias = if start == 0 { down_bias.as_slice() } else { &[] };
            Ok((
                builder.pack(Rows::new(&up, width), &up_bias[units.clone()]),
                builder.pack(Rows::new(&down, inner_width).columns(units), down_bias),
            ))
        });
        Ok(Layer {
            builder: builder.clone(),
            projection,
            output: builder.linear(&layout.output)?,
            attention_norm: Norm::read(&layout.attention_norm)?,
            slices: slices.collect::<Result<_>>()?,
            final_norm: Norm::read(&layout.final_norm)?,
        })
    }

    /// Replaces the states of `batch` with this layer's. A summary leaves one for each sequence.
    pub fn apply(&self, batch: &mut Batch) {
        let Builder { kernel, format, ref config } = self.builder;
        let width = config.width;
        match &self.projection {
            Projection::Given => self.attend(batch),
            Projection::Full(weights) => {
                let out = RowsMut::new(batch.projections.values_mut(), 3 * width);
                weights.multiply(&batch.packed_states, out, Store::Plain);
                self.attend(batch);
            }
            Projection::Folded(folded) => folded.attend(&self.builder, batch),
        }
        batch.packed_inner.pack(kernel, format, Rows::new(batch.inner.values(), width));
        let states = RowsMut::new(batch.states.values_mut(), width);
        self.output.multiply(&batch.packed_inner, states, Store::Added);
        self.normalize(&self.attention_norm, batch);

        for (up, down) in &self.slices {
            let Batch { packed_states, inner, packed_inner, .. } = batch;
            up.multiply_and_pack(packed_states, config.activation, inner, packed_inner);
            let states = RowsMut::new(batch.states.values_mut(), width);
            down.multiply(&batch.packed_inner, states, Store::Added);
        }
        self.normalize(&self.final_norm, batch);
    }

    /// The projections of `batch` → its inner values.
    fn attend(&self, batch: &mut Batch) {
        let Builder { kernel, ref config, .. } = self.builder;
        let projections = Rows::new(batch.projections.values(), 3 * config.width);
        let inner = batch.inner.resize(projections.count() * config.width);
        let mut out = RowsMut::new(inner, config.width);
        for span in &batch.spans {
            let sequence = projections.rows(span.clone());
            for head in 0..config.heads {
                let columns = |part| nth(part * config.heads + head, config.head_width());
                let inputs = [0, 1, 2].map(|part| sequence.columns(columns(part)));
                batch.attention.attend(kernel, inputs, out.part(span.clone(), columns(0)));
            }
        }
    }

    fn normalize(&self, norm: &Norm, batch: &mut Batch) {
        let Builder { kernel, format, ref config } = self.builder;
        let (states, norm) = (batch.states.values_mut(), (&norm.gain[..], &norm.bias[..]));
        batch.packed_states.pack_normalized(kernel, format, states, norm, config.epsilon);
    }
}

impl Folded {
    fn load(builder: &Builder, layout: &LayerLayout) -> Result<Folded> {
        let Config { width, heads, .. } = builder.config;
        let head_width = builder.config.head_width();
        let (weights, bias) = builder.read_projection(layout)?;
        let weights = Rows::new(&weights, width);
        let pack = |rows: Range<usize>| builder.pack(weights.rows(rows.clone()), &bias[rows]);
        let head = |head: usize| {
            let keys = weights.rows(nth(heads + head, head_width));
            let column = |column| (0..head_width).map(move |row| keys.row(row)[column]);
            let transposed: Vec<f32> = (0..width).flat_map(column).collect();
            let keys = builder.pack(Rows::new(&transposed, head_width), &[]);
            (keys, pack(nth(2 * heads + head, head_width)))
        };
        Ok(Folded { query: pack(0..width), heads: (0..heads).map(head).collect() })
    }

    /// The states of `batch` → an inner value for each first token, whose states alone are kept.
    fn attend(&self, builder: &Builder, batch: &mut Batch) {
        let Builder { kernel, format, ref config } = *builder;
        let Config { width, heads, .. } = *config;
        let (count, head_width) = (batch.spans.len(), config.head_width());
        let operand = &mut batch.packed_inner;
        let states = Rows::new(batch.states.values(), width);
        let firsts: Vec<f32> =
            batch.spans.iter().flat_map(|span| states.row(span.start)).copied().collect();

        let queries = batch.inner.resize(count * width);
        operand.pack(kernel, format, Rows::new(&firsts, width));
        self.query.multiply(operand, RowsMut::new(queries, width), Store::Plain);
        let spare = batch.projections.resize(2 * count * heads * width);
        let (probes, means) = spare.split_at_mut(count * heads * width);
        let mut out = RowsMut::new(probes, heads * width);
        for (head, (keys, _)) in self.heads.iter().enumerate() {
            operand.pack(kernel, format, Rows::new(queries, width).columns(nth(head, head_width)));
            keys.multiply(operand, out.part(0..count, nth(head, width)), Store::Plain);
        }
        for (index, span) in batch.spans.iter().enumerate() {
            let (own, tokens) = (nth(index, heads * width), states.rows(span.clone()));
            let inputs = [Rows::new(&probes[own.clone()], width), tokens, tokens];
            batch.attention.attend(kernel, inputs, RowsMut::new(&mut means[own], width));
        }
        let mut out = RowsMut::new(queries, width);
        for (head, (_, values)) in self.heads.iter().enumerate() {
            operand.pack(kernel, format, Rows::new(means, heads * width).columns(nth(head, width)));
            values.multiply(operand, out.part(0..count, nth(head, head_width)), Store::Plain);
        }

        batch.states.resize(firsts.len()).copy_from_slice(&firsts);
        batch.spans = (0..count).map(|index| nth(index, 1)).collect();
    }
}
