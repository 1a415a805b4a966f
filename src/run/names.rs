//! The labels of tests and of data, put in the run's terms once the model is known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::case::Case;
use crate::error::{Error, Result, quoted, suggestion};
use crate::event::Watcher;
use crate::judge::{Expectation, Labels, Rule};
use crate::model::Binding;
use crate::results::Results;
use crate::suite::{Evaluation, Gate, Source, Suite, Test};
use crate::text::counted;

/// By how much of the rows another order of integer labels must win to be worth a warning.
const FAR_BETTER: f64 = 0.2;
const MIN_ROWS_TO_COMPARE_ORDERS: usize = 10;

pub(super) struct Names<'a> {
    binding: &'a Binding,
    /// By the name of the source.
    sources: IndexMap<&'a str, DataLabels<'a>>,
}

struct DataLabels<'a> {
    source: &'a Source,
    /// The run's name for each. One that the model lacks keeps its own.
    names: IndexMap<&'a str, String>,
    by_position: bool,
}

impl<'a> Names<'a> {
    /// `scored` are the sources whose labels the run holds the model to.
    pub fn new(
        suite: &Suite,
        scored: impl Iterator<Item = &'a Source>,
        binding: &'a Binding,
        watcher: &Watcher,
    ) -> Result<Names<'a>> {
        let mut sources = IndexMap::new();
        for source in scored {
            if !sources.contains_key(&*source.name) {
                sources.insert(&*source.name, DataLabels::new(source, binding, watcher)?);
            }
        }
        let known = if binding.labels().is_empty() {
            labels_of_data(suite)
        } else {
            binding.labels().to_vec()
        };
        if !known.is_empty() {
            suite.mentions.iter().try_for_each(|mention| mention.check(&known))?;
        }
        Ok(Names { binding, sources })
    }

    /// The run's name for a label of a row.
    pub fn of_row(&self, source: &Source, label: &str) -> String {
        self.sources[&*source.name].names[label].clone()
    }

    /// The gate of an evaluation, in the run's labels.
    pub fn of_gate(&self, evaluation: &Evaluation) -> Gate {
        let data = &self.sources[&*evaluation.source.name].names;
        let mut min_recall = IndexMap::new();
        for (label, &limit) in &evaluation.gate.min_recall {
            let name = data.get(label.as_str()).cloned().or_else(|| self.binding.resolve(label));
            let highest = min_recall.entry(name.unwrap_or_else(|| label.clone())).or_insert(limit);
            *highest = limit.max(*highest);
        }
        Gate { min_recall, ..evaluation.gate.clone() }
    }

    /// Puts the expectation of each case in the run's labels.
    pub fn bind(&self, test: &Test, cases: &mut [Case]) -> Result<()> {
        let data = test.source().and_then(|source| self.sources.get(&*source.name));
        let mut resolve = |label: &String| {
            let known =
                self.binding.resolve(label).or_else(|| data?.names.get(label.as_str()).cloned());
            known.ok_or_else(|| {
                Error::unknown("label", label, self.binding.labels()).at(&test.location)
            })
        };
        let mut last: Option<(Arc<Expectation>, Arc<Expectation>)> = None;
        for case in cases {
            if last.as_ref().is_none_or(|(written, _)| *written != case.expectation) {
                last = Some((
                    case.expectation.clone(),
                    Arc::new(case.expectation.try_map(&mut resolve)?),
                ));
            }
            case.expectation = last.as_ref().expect("it was just set").1.clone();
        }
        Ok(())
    }

    /// Warns of signs, in what the model answered, that the labels were matched wrongly.
    pub fn review(&self, suite: &Suite, results: &Results, watcher: &Watcher) {
        for data in self.sources.values().filter(|data| data.by_position) {
            data.compare_orders(&scored_pairs(suite, results, data.source), watcher);
        }
        if self.binding.labels().is_empty() {
            let cases = results.tests.iter().flat_map(|test| &test.cases);
            let of_cases = cases.flat_map(|case| {
                case.variants.iter().map(|variant| &variant.prediction).chain([&case.prediction])
            });
            let of_rows = results
                .evaluations
                .iter()
                .flat_map(|evaluation| &evaluation.cases)
                .map(|row| &row.prediction);
            let answered: IndexSet<_> = of_cases
                .chain(of_rows)
                .flatten()
                .map(|prediction| prediction.label.clone())
                .collect();
            let expected = suite
                .mentions
                .iter()
                .map(|mention| mention.label.clone())
                .chain(labels_of_data(suite));
            let never: IndexSet<_> = expected
                .filter(|label| {
                    self.binding.resolve(label).is_some_and(|label| !answered.contains(&label))
                })
                .collect();
            if !never.is_empty() && !answered.is_empty() {
                watcher.notice(format!(
                    "the model does not list its labels, and never answered {}, but {}; if these are other names for them, pass `--label-map`",
                    some(never.iter()), some(answered.iter())
                ));
            }
        }
    }
}

/// The distinct labels of every source, in order.
pub(super) fn labels_of_data(suite: &Suite) -> Vec<String> {
    let labels: std::collections::BTreeSet<_> =
        suite.sources.iter().flat_map(|source| source.labels()).collect();
    let mut labels: Vec<_> = labels.into_iter().map(str::to_owned).collect();
    labels.sort_by_key(|label| label.parse::<i64>().ok());
    labels
}

/// The first few names.
fn some(names: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 8;
    let more = if names.len() > MOST { ", …" } else { "" };
    format!("{}{more}", quoted(names.take(MOST)))
}

impl<'a> DataLabels<'a> {
    fn new(source: &'a Source, binding: &Binding, watcher: &Watcher) -> Result<DataLabels<'a>> {
        let (file, labels, order) = (&source.rows.name, source.labels(), binding.in_model_order());
        let by_name: Vec<_> = labels.iter().map(|label| binding.resolve_either(label)).collect();
        let unmatched = || {
            Error::input(format!("the labels of `{file}` ({}) are not the model's ({})", some(labels.iter()), some(binding.labels().iter())))
                .with_help("say which is which with `--label-map MODEL=DATA,…` or a source's `label_map`, or name another column with `--label`")
        };
        if by_name.iter().all(Option::is_none) && !labels.is_empty() {
            let position = |label: &&'a str| {
                Some((
                    label.parse::<usize>().ok().filter(|&position| position < order.len())?,
                    *label,
                ))
            };
            let mut positions: Vec<_> =
                labels.iter().map(position).collect::<Option<_>>().ok_or_else(unmatched)?;
            positions.sort_unstable();
            let names = positions
                .into_iter()
                .map(|(position, label)| (label, order[position].to_owned()))
                .collect();
            let data = DataLabels { source, names, by_position: true };
            watcher.notice(format!(
                "the labels of `{file}` are numbers, read in the model's order: {}",
                listed(data.names.iter())
            ));
            return Ok(data);
        }
        let lacking: IndexSet<_> = labels
            .iter()
            .zip(&by_name)
            .filter(|(_, name)| name.is_none())
            .map(|(label, _)| *label)
            .collect();
        let lost = source.rows.rows.iter().filter(|row| {
            !row.labels.is_empty()
                && row.labels.iter().all(|label| lacking.contains(label.as_str()))
        });
        if let lost @ 1.. = lost.count() {
            let near = suggestion(lacking[0], binding.labels());
            let cure = if near.starts_with("did you mean") {
                near
            } else {
                "`--drop-label` leaves them out".to_owned()
            };
            watcher.notice(format!(
                "the model lacks {} of `{file}`, so it is wrong on {}; {cure}",
                some(lacking.iter()),
                counted(lost, "row")
            ));
        }
        let names = labels
            .iter()
            .zip(by_name)
            .map(|(label, name)| (*label, name.unwrap_or_else(|| (*label).to_owned())))
            .collect();
        Ok(DataLabels { source, names, by_position: false })
    }

    /// `pairs` are of a true and a predicted label, both in the run's terms.
    fn compare_orders(&self, pairs: &[(&str, &str)], watcher: &Watcher) {
        let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
        pairs.iter().for_each(|pair| *counts.entry(*pair).or_default() += 1);
        let mut cells: Vec<_> = counts.into_iter().collect();
        cells.sort_unstable_by_key(|&(pair, count)| (std::cmp::Reverse(count), pair));
        // The largest cells of the confusion matrix first: not always the best order, but near it.
        let (mut other, mut taken, mut other_score) = (HashMap::new(), HashSet::new(), 0);
        for ((truth, predicted), count) in cells {
            if !other.contains_key(truth) && taken.insert(predicted) {
                other.insert(truth, predicted);
                other_score += count;
            }
        }
        let share = |count: usize| count as f64 / pairs.len() as f64;
        let (score, other_score) = (
            share(pairs.iter().filter(|(truth, predicted)| truth == predicted).count()),
            share(other_score),
        );
        if pairs.len() >= MIN_ROWS_TO_COMPARE_ORDERS && other_score - score >= FAR_BETTER {
            let order = listed(
                self.names
                    .iter()
                    .filter_map(|(number, name)| Some((number, other.get(name.as_str())?))),
            );
            watcher.notice(format!(
                "the numbers in `{}` may be in another order: the model is right on {:.1}% of the rows, but would be on {:.1}% with {order}; \
                 if that is what they mean, say so with `--label-map` or a source's `label_map`",
                self.source.rows.name, 100.0 * score, 100.0 * other_score
            ));
        }
    }
}

fn listed(pairs: impl Iterator<Item = (impl std::fmt::Display, impl std::fmt::Display)>) -> String {
    pairs.map(|(number, name)| format!("{number} = {name}")).collect::<Vec<_>>().join(", ")
}

/// The true and the predicted label of each row of `source` that the run scored.
fn scored_pairs<'r>(
    suite: &Suite,
    results: &'r Results,
    source: &Source,
) -> Vec<(&'r str, &'r str)> {
    let evaluations = results.evaluations.iter().filter(|result| {
        suite.evaluations.iter().any(|evaluation| {
            evaluation.name == result.name && evaluation.source.name == source.name
        })
    });
    let rows = evaluations
        .flat_map(|evaluation| &evaluation.cases)
        .map(|row| (&row.labels, &row.prediction));
    let tests = results.tests.iter().filter(|result| {
        suite.tests.iter().any(|test| {
            test.name == result.name
                && test.scored_source().is_some_and(|own| own.name == source.name)
        })
    });
    let cases = tests.flat_map(|test| &test.cases).filter_map(|case| match &case.expect.rule {
        Rule::Label { allowed: Labels::AnyOf(labels), .. } => Some((labels, &case.prediction)),
        _ => None,
    });
    rows.chain(cases)
        .filter_map(|(labels, prediction)| {
            Some((labels.first()?.as_str(), prediction.as_ref()?.label.as_str()))
        })
        .collect()
}
