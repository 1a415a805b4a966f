//! Attention that knows the distances between tokens.

use std::ops::Range;

use super::attention::Attention;
use super::chain::{Builder, Chain};
use super::kernel::{Buffer, Format, Kernel, Operand, Rows, RowsMut, Store, Weights, nth};
use super::layout::{Affine, Buckets, LayerLayout, Positions};

use crate::base::error::Result;

/// The heads of one layer.
pub(super) struct Heads {
    builder: Builder,
    reach: Option<usize>,
    positions: Loaded,
}

enum Loaded {
    Embedded,
    Rotary(f32),
    /// A row for each bucket, and a column for each head.
    Biased(Vec<f32>, Buckets),
    /// A row for each bucket. The queries are scaled.
    Disentangled {
        keys: Option<Vec<f32>>,
        queries: Option<Vec<f32>>,
        buckets: Buckets,
    },
}

/// The working memory of [`Heads`].
#[derive(Default)]
pub(super) struct Workspace {
    pub attention: Attention,
    /// For each base, the cosines and then the sines of each position so far.
    turns: Vec<(f32, Vec<f32>)>,
    buckets: Weights,
    operand: Operand,
    /// The products of some queries, and of every key, with each bucket.
    products: [Buffer; 2],
}

impl Heads {
    pub fn load(builder: &Builder, layout: &LayerLayout) -> Result<Heads> {
        let positions = match &layout.positions {
            Positions::Embedded => Loaded::Embedded,
            Positions::Rotary(base) => Loaded::Rotary(*base),
            Positions::Biased(table, buckets) => Loaded::Biased(table.read()?, buckets.clone()),
            Positions::Disentangled(own) => {
                let (width, mut operand) = (builder.config.width, Operand::default());
                let table =
                    Chain::load(builder, &own.steps)?.apply(own.table.read()?, &mut operand);
                operand.pack(builder.kernel, builder.format, Rows::new(&table, width));
                let project = |linear: &Option<Affine>, scale: f32| {
                    let Some(linear) = linear else { return Ok(None) };
                    let mut rows = vec![0.0; table.len()];
                    builder.linear(linear)?.multiply(
                        &operand,
                        RowsMut::new(&mut rows, width),
                        Store::Plain,
                    );
                    rows.iter_mut().for_each(|value| *value *= scale);
                    Result::Ok(Some(rows))
                };
                Loaded::Disentangled {
                    keys: project(&own.keys, 1.0)?,
                    queries: project(&own.queries, builder.config.score_scale())?,
                    buckets: own.buckets.clone(),
                }
            }
        };
        Ok(Heads { builder: builder.clone(), reach: layout.reach, positions })
    }

    /// Each token's query, key and value, of one sequence → what its first `queries` tokens attend to.
    pub fn attend(
        &self,
        projections: &mut [f32],
        queries: usize,
        mut out: RowsMut<'_>,
        work: &mut Workspace,
    ) {
        let Builder { kernel, ref config, .. } = self.builder;
        let (width, head_width) = (config.width, config.head_width());
        if let Loaded::Rotary(base) = self.positions {
            let turns = work.turns(base, head_width, projections.len() / (3 * width));
            for (token, turns) in
                projections.chunks_exact_mut(3 * width).zip(turns.chunks_exact(head_width))
            {
                kernel.rotate(&mut token[..2 * width], turns);
            }
        }
        let sequence = Rows::new(projections, 3 * width);
        let distances = match &self.positions {
            Loaded::Biased(_, buckets) | Loaded::Disentangled { buckets, .. } => {
                Distances::new(buckets, queries, sequence.count())
            }
            Loaded::Embedded | Loaded::Rotary(_) => Distances::default(),
        };
        for head in 0..config.heads {
            let columns = |part| nth(part * config.heads + head, head_width);
            let [own, keys, values] = [0, 1, 2].map(|part| sequence.columns(columns(part)));
            let (inputs, out) =
                ([own.rows(0..queries), keys, values], out.part(0..queries, columns(0)));
            match &self.positions {
                Loaded::Embedded | Loaded::Rotary(_) => {
                    work.attention.attend(kernel, inputs, self.reach, &mut |_, _, _| {}, out);
                }
                Loaded::Biased(table, _) => {
                    let column = &table[distances.rows.start * config.heads + head..];
                    let mut bias = |block, _: &_, scores: &mut _| {
                        distances.add(block, scores, |_, _, bucket| column[bucket * config.heads]);
                    };
                    work.attention.attend(kernel, inputs, self.reach, &mut bias, out);
                }
                Loaded::Disentangled { keys, queries, .. } => {
                    let tables = [keys, queries].map(|table| {
                        Some(
                            Rows::new(table.as_ref()?, width)
                                .rows(distances.rows.clone())
                                .columns(columns(0)),
                        )
                    });
                    work.attend_disentangled(kernel, inputs, tables, &distances, out);
                }
            }
        }
    }
}

impl Workspace {
    /// Those of at least `tokens` positions.
    fn turns(&mut self, base: f32, width: usize, tokens: usize) -> &[f32] {
        let place = self.turns.iter().position(|(own, _)| own.to_bits() == base.to_bits());
        let place = place.unwrap_or_else(|| {
            self.turns.push((base, Vec::new()));
            self.turns.len() - 1
        });
        let turns = &mut self.turns[place].1;
        for position in turns.len() / width..tokens {
            // Far positions magnify the rounding of an angle, so it is rounded as PyTorch does.
            let angle =
                |pair: usize| position as f32 * base.powf((2 * pair) as f32 / width as f32).recip();
            turns.extend((0..width / 2).map(|pair| angle(pair).cos()));
            turns.extend((0..width / 2).map(|pair| angle(pair).sin()));
        }
        turns
    }

    /// The tables have one head's key, and its query, for each bucket of `distances`.
    fn attend_disentangled(
        &mut self,
        kernel: Kernel,
        inputs: [Rows<'_>; 3],
        [bucket_keys, bucket_queries]: [Option<Rows<'_>>; 2],
        distances: &Distances,
        out: RowsMut<'_>,
    ) {
        let Workspace { attention, buckets, operand, products: [of_queries, of_keys], .. } = self;
        let count = distances.rows.len();
        let of_keys = of_keys.resize(inputs[1].count() * count);
        if let Some(table) = bucket_queries {
            buckets.pack(kernel, Format::F32, table);
            operand.pack(kernel, Format::F32, inputs[1]);
            buckets.multiply(operand, RowsMut::new(of_keys, count), Store::Plain);
        } else {
            of_keys.fill(0.0);
        }
        if let Some(table) = bucket_keys {
            buckets.pack(kernel, Format::F32, table);
        }
        let mut bias = |block: [Range<usize>; 2], queries: &Operand, scores: &mut [f32]| {
            let (first, of_queries) = (block[0].start, of_queries.resize(block[0].len() * count));
            match bucket_keys {
                Some(_) => buckets.multiply(queries, RowsMut::new(of_queries, count), Store::Plain),
                None => of_queries.fill(0.0),
            }
            distances.add(block, scores, |query, key, bucket| {
                of_queries[(query - first) * count + bucket] + of_keys[key * count + bucket]
            });
        };
        attention.attend(kernel, inputs, None, &mut bias, out);
    }
}

/// The buckets of the distances that occur in one sequence.
#[derive(Default)]
struct Distances {
    /// The rows of the table among which they lie.
    rows: Range<usize>,
    /// Counted from the first of those rows, from the greatest distance down.
    buckets: Vec<u32>,
    queries: usize,
}

impl Distances {
    fn new(bucket: &Buckets, queries: usize, keys: usize) -> Distances {
        let all: Vec<_> = (1 - keys as isize..queries as isize).rev().map(&**bucket).collect();
        let (first, last) =
            all.iter().fold((usize::MAX, 0), |(low, high), &row| (low.min(row), high.max(row)));
        let buckets = all.iter().map(|row| (row - first) as u32).collect();
        Distances { rows: first..last + 1, buckets, queries }
    }

    /// Adds the `term` of its query, its key and their bucket to each of `scores`.
    #[inline]
    fn add(
        &self,
        [queries, keys]: [Range<usize>; 2],
        scores: &mut [f32],
        term: impl Fn(usize, usize, usize) -> f32,
    ) {
        for (query, scores) in queries.zip(scores.chunks_exact_mut(keys.len())) {
            let buckets = &self.buckets[self.queries - 1 - query + keys.start..][..scores.len()];
            for at in 0..scores.len() {
                scores[at] += term(query, keys.start + at, buckets[at] as usize);
            }
        }
    }
}
