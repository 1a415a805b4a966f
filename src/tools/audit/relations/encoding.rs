//! A row's cells → the sample that a learner reads. Only the training rows decide how.

use std::collections::BTreeSet;

use crate::base::error::quoted;
use crate::base::sorting::Rank;
use crate::io::data::{Attribute, Rows, Values};

/// A learner of texts reads a number as the part, of so many equal ones, in which it ranks.
const RANKS: usize = 5;

/// One input of a learner.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Sample {
    Numbers(Vec<f64>),
    Text(String),
}

impl Sample {
    /// A text has none.
    pub(super) fn numbers(&self) -> &[f64] {
        match self {
            Sample::Numbers(numbers) => numbers,
            Sample::Text(_) => &[],
        }
    }
}

/// The sample of the row at a position.
type Encoding<'a> = Box<dyn Fn(usize) -> Sample + 'a>;

pub(super) fn texts(rows: &Rows) -> Encoding<'_> {
    Box::new(|row| Sample::Text(rows.text(&rows.rows[row])))
}

/// What the training rows hold in one attribute, in order.
enum TrainingValues<'a> {
    Numbers(&'a [Option<f64>], Vec<f64>),
    Categories(&'a [Option<String>], Vec<&'a String>),
}

fn known<'a>(attributes: &'a [Attribute], train: &[(usize, usize)]) -> Vec<TrainingValues<'a>> {
    let rows = || train.iter().map(|&(row, _)| row);
    let of = |attribute: &'a Attribute| match &attribute.values {
        Values::Numbers(all) => {
            let mut sorted: Vec<_> = rows().filter_map(|row| all[row]).collect();
            sorted.rank_by(f64::total_cmp);
            TrainingValues::Numbers(all, sorted)
        }
        Values::Categories(all) => {
            let distinct: BTreeSet<_> = rows().filter_map(|row| all[row].as_ref()).collect();
            TrainingValues::Categories(all, Vec::from_iter(distinct))
        }
    };
    attributes.iter().map(of).collect()
}

/// A missing number is the median, and each category is a column of 0 and 1.
pub(super) fn numbers<'a>(attributes: &'a [Attribute], train: &[(usize, usize)]) -> Encoding<'a> {
    let known = known(attributes, train);
    Box::new(move |row| {
        let cells = known.iter().flat_map(|attribute| match attribute {
            TrainingValues::Numbers(all, sorted) => {
                vec![all[row].or(sorted.get(sorted.len() / 2).copied()).unwrap_or(0.0)]
            }
            TrainingValues::Categories(all, distinct) => {
                distinct.iter().map(|&it| f64::from(all[row].as_ref() == Some(it))).collect()
            }
        });
        Sample::Numbers(cells.collect())
    })
}

/// `a3v1` is the second value of the fourth attribute. A missing value has no word.
pub(super) fn words<'a>(attributes: &'a [Attribute], train: &[(usize, usize)]) -> Encoding<'a> {
    let known = known(attributes, train);
    Box::new(move |row| {
        let words = known.iter().enumerate().filter_map(|(column, attribute)| {
            let value = match attribute {
                TrainingValues::Numbers(all, sorted) => {
                    let number = all[row]?;
                    RANKS * sorted.partition_point(|&it| it <= number) / (sorted.len() + 1)
                }
                TrainingValues::Categories(all, distinct) => {
                    distinct.binary_search(&all[row].as_ref()?).ok()?
                }
            };
            Some(format!("a{column}v{value}"))
        });
        Sample::Text(words.collect::<Vec<_>>().join(" "))
    })
}

pub(super) fn notice(name: &str, attributes: &[Attribute]) -> Option<String> {
    let (mut gapped, mut categorical) = (Vec::new(), Vec::new());
    for Attribute { name, values } in attributes {
        match values {
            Values::Numbers(all) => gapped.extend(all.contains(&None).then_some(name)),
            Values::Categories(_) => categorical.push(name),
        }
    }
    let parts = [
        (gapped, "the training rows' median stands for a missing value of"),
        (categorical, "a column of 0 and 1 stands for each category of"),
    ];
    let parts = parts.iter().filter(|(names, _)| !names.is_empty());
    let parts: Vec<_> = parts.map(|(names, what)| format!("{what} {}", quoted(names))).collect();
    (!parts.is_empty()).then(|| format!("{name}: {}", parts.join("; ")))
}
