//! The `linear` learner: a support vector machine for each label, with a little naive Bayes.
//!
//! The machines have a squared hinge loss, and are trained by dual coordinate descent (Hsieh et
//! al., 2008). Each knows only whether its own label fits, so their order among the labels that do
//! not fit is poor. Naive Bayes (as in Wang and Manning, 2012) orders those well. The sum of the
//! two is still one matrix. For an encoder's vector, a linear discriminant does what naive Bayes does
//! for the terms.

use rayon::iter::Either;
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::asides;
use super::calibration::cross_entropy;
use super::discriminant::discriminant;
use super::{Example, Learner, Lesson, Made, Schedule, Vectors};
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::model::trained::linear::{self, Feature, Reference, Vocabulary};
use crate::model::trained::{Files, tensors};

// These five were chosen on the validation rows of Firefox's and HDFS's reports.
const COST: f64 = 0.5;
const MAX_LENGTH: usize = 256;
const BAYES_SHARE: f32 = 0.02;
const BAYES_SMOOTHING: f32 = 0.005;
/// What turns the sum into logits, before calibration.
const SHARPNESS: f32 = 4.0;

/// From this many texts on, a term of one text alone is left out: it is most often an id or a typo.
/// With fewer, such terms are much of what there is to learn from.
const FEWEST_TEXTS_TO_PRUNE: usize = 500;

/// Beside a row of the file. Near copies that counted in full would only weaken the regularisation.
const WEIGHT_OF_A_NEW_ROW: f32 = 0.3;

// These three were chosen on the validation rows of Firefox's reports and of Banking77.
/// The length of an encoder's vector, beside the terms' 1.
const ENCODER_WEIGHT: f32 = 0.8;
/// The most that the discriminant of those vectors counts for, as [`BAYES_SHARE`] does.
const DISCRIMINANT_SHARE: f64 = 0.02;
/// Where labels lie far apart, its scores would drown the machines'. So they are cut to this spread.
const DISCRIMINANT_SPREAD: f64 = 0.6;

const EPOCHS: usize = 20;
const PATIENCE: usize = 3;
const ROWS_PER_STEP: usize = 1024;

/// The vocabulary is cut to this many weights, 128 MiB, unless that leaves too few terms.
const MOST_WEIGHTS: usize = 1 << 25;
const TERMS: std::ops::RangeInclusive<usize> = 20_000..=400_000;

/// The labels that are trained together. Their weights for one term fill a cache line.
const LANES: usize = 16;
type Lanes = [f32; LANES];

struct SparseRow {
    /// Its terms, then the values of its vector, and last the bias: a term that every row has.
    features: Vec<Feature>,
    label: usize,
    /// How much it counts, beside a row of the file.
    weight: f32,
}

/// The machines of [`LANES`] labels. Blocks share nothing, so threads change no result.
struct Block {
    /// For each feature.
    weights: Vec<Lanes>,
    bayes: Vec<Lanes>,
    /// The dual variables of each row, times the sign of its target.
    duals: Vec<Lanes>,
}

pub(super) struct Linear<'a> {
    lesson: Lesson<'a>,
    cost: f64,
    vocabulary: Vocabulary,
    encoder: Option<Reference>,
    train: Vec<SparseRow>,
    valid: Vec<SparseRow>,
    blocks: Vec<Block>,
    /// An epoch, and the order of the rows in it.
    order: Option<(usize, Vec<usize>)>,
}

impl<'a> Linear<'a> {
    pub fn new(lesson: Lesson<'a>) -> Result<Linear<'a>> {
        let cancel = &lesson.watcher.cancel;
        // The order of the file's rows must not matter.
        let mut examples = lesson.train.to_vec();
        examples.sort_unstable_by_key(|example| (example.text, example.label, example.made));
        let most = (MOST_WEIGHTS / lesson.labels.len()).clamp(*TERMS.start(), *TERMS.end());
        let max_length = lesson.recipe.max_length.unwrap_or(MAX_LENGTH);
        // An example that is a row and an aside teaches the tagger, and is then no more than its row.
        let (with_asides, examples): (Vec<_>, Vec<_>) =
            examples.into_par_iter().partition_map(|it| {
                asides::tagged(&it, max_length).map_or(Either::Right(it), Either::Left)
            });
        // Copies of a row would distort how rare its words are. But a word of one row then stands in
        // several examples, and is worth keeping.
        let counted =
            examples.iter().filter(|it| matches!(it.made, Made::InTheFile | Made::FromTheSuite));
        let texts: Vec<_> = counted.map(|example| example.text).collect();
        let has_copies = texts.len() < lesson.train.len();
        let least = if texts.len() < FEWEST_TEXTS_TO_PRUNE || has_copies { 1 } else { 2 };
        let mut vocabulary = Vocabulary::of(&texts, max_length, least, most, cancel)?;
        if !with_asides.is_empty() {
            let rows = examples.iter().filter(|it| it.made == Made::InTheFile).map(|it| it.text);
            vocabulary.asides =
                Some(asides::learn(&Vec::from_iter(rows), &with_asides, max_length, &lesson)?);
        }
        let terms = vocabulary.idf().len();
        let all = [&examples[..], lesson.valid].concat();
        let embed = |encoder: &Vectors| {
            encoder.of(
                &Vec::from_iter(all.iter().map(|it| linear::read(it.text, max_length))),
                lesson.watcher,
            )
        };
        let (encoder, vectors) = lesson.recipe.encoder.as_ref().map(embed).transpose()?.unzip();
        let bias = terms + encoder.as_ref().map_or(0, Reference::width);
        let row = |(position, example): (usize, &Example<'_>)| {
            cancel.check()?;
            let mut features = vocabulary.features(example.text);
            features.reserve_exact(bias - terms + 1);
            let vector = vectors
                .iter()
                .flat_map(|all| &all[position][..])
                .map(|value| ENCODER_WEIGHT * value);
            features.extend(
                (terms as u32..)
                    .zip(vector.chain([1.0]))
                    .map(|(term, value)| Feature { term, value }),
            );
            let weight = if example.made == Made::InTheFile { 1.0 } else { WEIGHT_OF_A_NEW_ROW };
            Ok(SparseRow { features, label: example.label, weight })
        };
        let mut train: Vec<_> = all.par_iter().enumerate().map(row).collect::<Result<_>>()?;
        let valid = train.split_off(examples.len());
        let block = |block: usize| Block {
            weights: vec![[0.0; LANES]; bias + 1],
            bayes: naive_bayes(&train, block, terms, bias),
            duals: vec![[0.0; LANES]; train.len()],
        };
        let mut blocks: Vec<_> =
            (0..lesson.labels.len().div_ceil(LANES)).into_par_iter().map(block).collect();
        if let Some(vectors) = &vectors {
            let rows = vectors.iter().zip(&examples).filter(|(_, it)| it.made == Made::InTheFile);
            let rows = Vec::from_iter(rows.map(|(vector, it)| (&vector[..], it.label)));
            let (weights, spread) = discriminant(&rows, lesson.labels.len());
            let share = DISCRIMINANT_SHARE.min(DISCRIMINANT_SPREAD / spread);
            for (label, weights) in weights.into_iter().enumerate() {
                for (feature, weight) in (terms..).zip(weights) {
                    let length = if feature == bias { 1.0 } else { ENCODER_WEIGHT };
                    blocks[label / LANES].bayes[feature][label % LANES] +=
                        (share * weight) as f32 / length;
                }
            }
        }
        let cost = lesson.recipe.cost.unwrap_or(COST);
        Ok(Linear { lesson, cost, vocabulary, encoder, train, valid, blocks, order: None })
    }
}

/// For each label of a block, [`BAYES_SHARE`] of the log of each term's share, and at `bias` of its own.
/// The features between those are no counts, and get nothing.
fn naive_bayes(rows: &[SparseRow], block: usize, terms: usize, bias: usize) -> Vec<Lanes> {
    let is_count = |feature: usize| !(terms..bias).contains(&feature);
    let mut sums = vec![[BAYES_SMOOTHING; LANES]; bias + 1];
    let mut totals = [f64::from(BAYES_SMOOTHING) * terms as f64; LANES];
    for row in rows.iter().filter(|row| row.label / LANES == block) {
        for feature in row.features.iter().filter(|it| is_count(it.term as usize)) {
            sums[feature.term as usize][row.label % LANES] += row.weight * feature.value;
            totals[row.label % LANES] += f64::from(row.weight * feature.value);
        }
    }
    let all = rows.iter().map(|row| f64::from(row.weight)).sum::<f64>() as f32;
    for (term, sums) in sums.iter_mut().enumerate() {
        for (sum, total) in sums.iter_mut().zip(totals) {
            let total = if term == bias { all } else { total as f32 };
            *sum = if is_count(term) { BAYES_SHARE * (*sum / total).ln() } else { 0.0 };
        }
    }
    sums
}

fn product(weights: &[Lanes], features: &[Feature]) -> Lanes {
    let mut sums = [0.0; LANES];
    for feature in features {
        add(&mut sums, feature.value, &weights[feature.term as usize]);
    }
    sums
}

fn add(sums: &mut Lanes, factor: f32, values: &Lanes) {
    (0..LANES).for_each(|lane| sums[lane] += factor * values[lane]);
}

impl Block {
    /// Solves for the dual variables of one row, whose label is in `lane` if it is in this block.
    /// Gives the row's margins before that.
    fn learn(&mut self, position: usize, row: &SparseRow, lane: Option<usize>, cost: f64) -> Lanes {
        let slack = (0.5 / cost) as f32 / row.weight;
        let curvature = slack + row.features.iter().map(|f| f.value * f.value).sum::<f32>();
        let margins = product(&self.weights, &row.features);
        let mut changes = [0.0; LANES];
        for (own, dual) in self.duals[position].iter_mut().enumerate() {
            let target = if lane == Some(own) { 1.0 } else { -1.0 };
            let free = *dual + (target - margins[own] - slack * *dual) / curvature;
            let bounded = if free * target > 0.0 { free } else { 0.0 };
            changes[own] = bounded - std::mem::replace(dual, bounded);
        }
        if changes != [0.0; LANES] {
            for feature in &row.features {
                add(&mut self.weights[feature.term as usize], feature.value, &changes);
            }
        }
        margins
    }
}

impl Learner for Linear<'_> {
    fn schedule(&self) -> Schedule {
        Schedule {
            epochs: self.lesson.recipe.epochs.unwrap_or(EPOCHS),
            steps_per_epoch: self.train.len().div_ceil(ROWS_PER_STEP),
            patience: self.lesson.recipe.patience.unwrap_or(PATIENCE),
        }
    }

    fn settings(&self) -> Map<String, Value> {
        let encoder = self
            .encoder
            .iter()
            .flat_map(|it| [("encoder", &it.model), ("encoder_checksum", &it.checksum)]);
        let encoder = encoder.map(|(key, value)| (key.to_owned(), value.clone().into()));
        let own = [
            ("cost".to_owned(), self.cost.into()),
            ("max_length".to_owned(), self.vocabulary.max_length.into()),
            ("terms".to_owned(), self.vocabulary.idf().len().into()),
        ];
        own.into_iter().chain(encoder).collect()
    }

    fn step(&mut self, epoch: usize, step: usize) -> Result<f64> {
        self.order.take_if(|(shuffled_for, _)| *shuffled_for != epoch);
        let (_, order) = self.order.get_or_insert_with(|| {
            let mut order: Vec<_> = (0..self.train.len()).collect();
            let key = Key::seeded(self.lesson.seed).text("linear").number(epoch as u64);
            key.stream().shuffle(&mut order);
            (epoch, order)
        });
        let batch = order.chunks(ROWS_PER_STEP).nth(step).expect("the step is in the schedule");
        let learn = |(number, block): (usize, &mut Block)| {
            let learn = |&position: &usize| {
                let row = &self.train[position];
                let lane = (row.label / LANES == number).then_some(row.label % LANES);
                block.learn(position, row, lane, self.cost)
            };
            batch.iter().map(learn).collect::<Vec<_>>()
        };
        let margins: Vec<_> = self.blocks.par_iter_mut().enumerate().map(learn).collect();
        let loss = |(place, &position): (usize, &usize)| {
            let margins = margins.iter().flat_map(|block| block[place]);
            let logits = margins.take(self.lesson.labels.len()).map(|margin| SHARPNESS * margin);
            cross_entropy(&logits.collect::<Vec<_>>(), self.train[position].label)
        };
        Ok(batch.iter().enumerate().map(loss).sum::<f64>() / batch.len() as f64)
    }

    fn validation_logits(&self) -> Result<Vec<Vec<f32>>> {
        let logits = |row: &SparseRow| {
            let sums = self.blocks.iter().flat_map(|block| {
                let mut sums = product(&block.weights, &row.features);
                add(&mut sums, 1.0, &product(&block.bayes, &row.features));
                sums
            });
            sums.take(self.lesson.labels.len()).map(|sum| SHARPNESS * sum).collect()
        };
        Ok(self.valid.par_iter().map(logits).collect())
    }

    fn files(&self, scale: f32) -> Result<Files> {
        let (terms, labels) = (self.vocabulary.idf().len(), self.lesson.labels.len());
        let bias = self.blocks[0].weights.len() - 1;
        let mut weights = vec![0.0; (bias + 1) * labels];
        weights.par_chunks_mut(labels).enumerate().for_each(|(term, row)| {
            for (part, block) in row.chunks_mut(LANES).zip(&self.blocks) {
                let pairs = block.weights[term].iter().zip(&block.bayes[term]);
                for (weight, (own, bayes)) in part.iter_mut().zip(pairs) {
                    *weight = scale * SHARPNESS * (own + bayes);
                }
            }
        });
        weights[terms * labels..bias * labels]
            .iter_mut()
            .for_each(|weight| *weight *= ENCODER_WEIGHT);
        let (weights, bias) = weights.split_at(bias * labels);
        Ok(linear::files(&self.vocabulary, self.encoder.as_ref(), weights, bias))
    }

    fn state(&self) -> Result<Vec<u8>> {
        let parts = self.blocks.iter().flat_map(|block| [&block.weights, &block.duals]);
        let numbers = parts.map(|part| part.as_flattened()).collect::<Vec<_>>().concat();
        Ok(tensors::write([("state", tensors::vector(&numbers))]))
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let numbers = tensors::read::<f32>(state, "state").map_err(Error::input)?;
        let mut rest = numbers.as_slice();
        for part in self.blocks.iter_mut().flat_map(|block| [&mut block.weights, &mut block.duals])
        {
            let part = part.as_flattened_mut();
            let saved = rest.split_off(..part.len());
            part.copy_from_slice(saved.ok_or_else(|| Error::input("its weights are too few"))?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machines_come_to_the_optimum() {
        // Two rows, each with a term of its own. By symmetry the bias is 0 and the weights are w
        // and -w, where w minimises w² + 2·cost·(1 - w)². With a cost of 1/2 that is 1/2.
        let row = |label: usize| {
            let features = [label as u32, 2].map(|term| Feature { term, value: 1.0 }).to_vec();
            SparseRow { features, label, weight: 1.0 }
        };
        let zeros = |count| vec![[0.0; LANES]; count];
        let mut block = Block { weights: zeros(3), bayes: Vec::new(), duals: zeros(2) };
        for label in [0, 1].repeat(30) {
            block.learn(label, &row(label), Some(label), 0.5);
        }
        for (weights, expected) in block.weights.iter().zip([0.5, -0.5, 0.0]) {
            assert!((weights[0] - expected).abs() < 1e-6 && (weights[1] + expected).abs() < 1e-6);
        }
    }
}
