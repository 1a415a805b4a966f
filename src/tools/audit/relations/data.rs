//! The rows that a learner is trained on and asked about.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::encoding::{self, Sample};
use crate::base::error::{Error, Result};
use crate::base::random::{Key, Stream};
use crate::base::text::{counted, grouped};
use crate::io::data::{self, Selection, Table};

/// Of every ten rows of a label, this many are held out.
const HELD_OUT_OF_TEN: usize = 3;
/// Held-out rows mostly lie far from a boundary, where a fault moves nothing. A relation needs no
/// true label, so a table of numbers is also asked about this many points between its classes.
const BLENDS: usize = 100;
const ROWS_PER_CLOUD: usize = 50;

/// One training, and the questions that follow it. Every label from 0 up to the last has a row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub train: Vec<(Sample, usize)>,
    pub test: Vec<Sample>,
}

impl Problem {
    pub fn is_text(&self) -> bool {
        matches!(self.train.first(), Some((Sample::Text(_), _)))
    }

    pub(super) fn width(&self) -> usize {
        self.train.first().map_or(0, |(sample, _)| sample.numbers().len())
    }

    pub(super) fn classes(&self) -> usize {
        self.train.iter().map(|(_, label)| label + 1).max().unwrap_or(0)
    }

    /// One attribute of every training row.
    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        self.train.iter().map(move |(sample, _)| sample.numbers()[column])
    }

    pub(super) fn samples_mut(&mut self) -> impl Iterator<Item = &mut Sample> {
        self.train.iter_mut().map(|(sample, _)| sample).chain(&mut self.test)
    }
}

/// How a file becomes a [`DataSet`].
#[derive(Clone, Debug)]
pub(crate) struct DataOptions {
    pub selection: Selection,
    /// The columns of a table of numbers. With none, they are found unaided.
    pub attributes: Vec<String>,
    pub most_rows: usize,
    /// Whether the learner reads nothing but texts.
    pub needs_text: bool,
    pub seed: u64,
}

pub(crate) struct DataSet {
    pub name: String,
    pub labels: Vec<String>,
    /// Its questions are the held-out rows, and then the blends.
    pub task: Problem,
    /// The label of each held-out row.
    pub truth: Vec<usize>,
    /// For each question, the line of its row, or the two lines that it blends.
    pub lines: Vec<Vec<usize>>,
    pub notices: Vec<String>,
}

/// Which rows train and which are held out, each with its label.
struct HoldOut {
    labels: Vec<String>,
    train: Vec<(usize, usize)>,
    test: Vec<(usize, usize)>,
}

impl DataSet {
    pub fn read(table: Table, reading: &DataOptions) -> Result<DataSet> {
        let selection = Selection { needs_labels: true, ..reading.selection.clone() };
        let (mut rows, attributes) =
            if reading.attributes.is_empty() && data::holds_text(&table, &selection) {
                (data::select(table, &selection)?, Vec::new())
            } else {
                data::select_attributes(table, &selection, &reading.attributes)?
            };
        let labels: Vec<_> = rows.rows.iter().map(|row| row.labels.first().cloned()).collect();
        let (name, mut notices) = (rows.name.clone(), std::mem::take(&mut rows.notices));
        let unlabelled = labels.iter().filter(|label| label.is_none()).count();
        if unlabelled > 0 {
            notices.push(format!("{name}: skipped {} with no label", counted(unlabelled, "row")));
        }
        if labels.len() - unlabelled > reading.most_rows {
            let (some, all) = (grouped(reading.most_rows as u64), labels.len() - unlabelled);
            let all = counted(all, "row");
            notices.push(format!("{name}: using {some} of {all}; `--samples` sets how many"));
        }
        let division = divide(&name, &labels, reading.most_rows, reading.seed)?;
        let sample = if attributes.is_empty() {
            encoding::texts(&rows)
        } else if reading.needs_text {
            notices.push(format!(
                "{name}: this learner reads texts, so each attribute is written as a word; a number as the fifth of the training rows in which it ranks"
            ));
            encoding::words(&attributes, &division.train)
        } else {
            notices.extend(encoding::notice(&name, &attributes));
            encoding::numbers(&attributes, &division.train)
        };
        let mut set =
            DataSet::new(name, &division, sample, |row| rows.rows[row].line, reading.seed);
        set.notices = notices;
        Ok(set)
    }

    /// Overlapping Gaussian clouds. With `number` they vary in count, width, scale and place.
    pub fn clouds(number: usize, seed: u64) -> DataSet {
        let (classes, width) = (3 + number % 2, [4, 2, 8][number % 3]);
        let (scale, offset) = [(1.0, 0.0), (100.0, 500.0), (0.01, 0.0), (1.0, -20.0)][number % 4];
        let mut stream = Key::seeded(seed).text("clouds").number(number as u64).stream();
        let (mut points, mut labels) = (Vec::new(), Vec::new());
        for class in 0..classes {
            // Any two centres are about 4 deviations apart, whatever the width.
            let spread = 4.0 / (2.0 * width as f64).sqrt();
            let centre: Vec<_> = (0..width).map(|_| spread * normal(&mut stream)).collect();
            for _ in 0..ROWS_PER_CLOUD {
                // Rounding hides the last bits of `ln` and `cos`, which differ between systems.
                let mut near = |centre: &f64| (1e4 * (centre + normal(&mut stream))).round() / 1e4;
                points.push(centre.iter().map(|it| offset + scale * near(it)).collect::<Vec<_>>());
                labels.push(Some(format!("cloud {}", class + 1)));
            }
        }
        let name = format!("clouds {}", number + 1);
        let division = divide(&name, &labels, usize::MAX, seed).expect("every cloud has its rows");
        let sample = |row: usize| Sample::Numbers(points[row].clone());
        DataSet::new(name, &division, sample, |row| row + 1, seed)
    }

    fn new(
        name: String,
        division: &HoldOut,
        sample: impl Fn(usize) -> Sample,
        line: impl Fn(usize) -> usize,
        seed: u64,
    ) -> DataSet {
        let HoldOut { labels, train, test } = division;
        let mut task = Problem {
            train: train.iter().map(|&(row, label)| (sample(row), label)).collect(),
            test: test.iter().map(|&(row, _)| sample(row)).collect(),
        };
        let mut lines: Vec<_> = test.iter().map(|&(row, _)| vec![line(row)]).collect();
        let mut stream = Key::seeded(seed).text("blends").stream();
        for _ in 0..if task.is_text() { 0 } else { BLENDS } {
            let first = stream.below(train.len());
            let others: Vec<_> =
                (0..train.len()).filter(|&it| train[it].1 != train[first].1).collect();
            let second = *stream.choose(&others).expect("there are two labels");
            let share = 0.25 + 0.5 * uniform(&mut stream);
            let pairs = task.train[first].0.numbers().iter().zip(task.train[second].0.numbers());
            task.test.push(Sample::Numbers(pairs.map(|(a, b)| a + share * (b - a)).collect()));
            lines.push(vec![line(train[first].0), line(train[second].0)]);
        }
        let truth = test.iter().map(|&(_, label)| label).collect();
        DataSet { name, labels: labels.clone(), task, truth, lines, notices: Vec::new() }
    }

    pub fn is_text(&self) -> bool {
        self.task.is_text()
    }
}

/// Draws up to `most` labelled rows, and holds out the same share of each label.
fn divide(name: &str, labels: &[Option<String>], most: usize, seed: u64) -> Result<HoldOut> {
    let labelled = labels.iter().enumerate().filter_map(|(row, it)| Some((row, it.as_ref()?)));
    let mut rows: Vec<_> = labelled.collect();
    Key::seeded(seed).text("relations").stream().shuffle(&mut rows);
    rows.truncate(most);
    let names = Vec::from_iter(rows.iter().map(|&(_, label)| label).collect::<BTreeSet<_>>());
    let (mut train, mut test, mut seen) = (Vec::new(), Vec::new(), BTreeMap::<_, usize>::new());
    for &(row, label) in &rows {
        let label = names.binary_search(&label).expect("every label is listed");
        let count = *seen.entry(label).and_modify(|count| *count += 1).or_insert(1);
        let is_held_out = count * HELD_OUT_OF_TEN / 10 > (count - 1) * HELD_OUT_OF_TEN / 10;
        if is_held_out { test.push((row, label)) } else { train.push((row, label)) }
    }
    if names.len() < 2 || test.is_empty() || 2 * names.len() > rows.len() {
        let (labels, rows) = (counted(names.len(), "label"), counted(rows.len(), "row"));
        return Err(Error::input(format!("{name} has {labels} on {rows}")).with_help(
            "a classifier needs two labels or more, with about four rows each; check `--label`",
        ));
    }
    Ok(HoldOut { labels: names.into_iter().cloned().collect(), train, test })
}

/// Between 0 and 1, and neither.
fn uniform(stream: &mut Stream) -> f64 {
    const STEPS: usize = 1 << 30;
    (stream.below(STEPS) as f64 + 0.5) / STEPS as f64
}

/// By the method of Box and Muller.
fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * uniform(stream).ln()).sqrt() * (TAU * uniform(stream)).cos()
}
