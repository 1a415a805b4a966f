//! A suite's `evaluate:`: accuracy on labelled rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::loader::{self, Loader};
use super::{Gate, Source, gate};
use crate::error::{Error, Result};
use crate::output::find_label;
use crate::yaml::{Mapping, Node};

const KEYS: &[&str] = &[
    "name",
    "data",
    "top_k",
    "slices",
    "samples",
    "min_top_k",
    "min_recall",
    "min_judged",
    "known",
    "strict",
];

#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub name: String,
    pub source: Arc<Source>,
    /// Empty for the default, which depends on how many labels there are.
    pub top_k: Vec<usize>,
    /// The columns by whose values the rows are grouped.
    pub slices: Vec<usize>,
    pub samples: Option<usize>,
    pub gate: Gate,
}

pub(super) fn read_all(list: Option<&Node>, loader: &mut Loader) -> Result<Vec<Evaluation>> {
    let (mut evaluations, mut names) = (Vec::new(), Vec::new());
    for node in list.map(Node::one_or_more).transpose()?.unwrap_or_default() {
        let keys = node.mapping(KEYS)?;
        let data = keys.require("data", "reviews")?;
        let (source, name_node) = (loader.source(data)?, keys.get("name").unwrap_or(data));
        let name = loader::name(name_node)?;
        names.push((name, &name_node.location));
        let top_k = keys.read("top_k", Node::one_or_more)?.unwrap_or_default();
        let top_k: Vec<_> = top_k.iter().map(Node::count).collect::<Result<_>>()?;
        let samples = keys.read("samples", Node::count)?;
        let gate = read_gate(keys, &top_k, &source)?;
        // The tests of a shipped suite still run on a user's own texts that have no labels.
        match source.require_labels("to be evaluated") {
            Err(error) if source.replaced && !gate.has_limit() => {
                loader.notices.push(format!("the evaluation `{name}` is left out: {error}"));
                continue;
            }
            labelled => labelled.map_err(|error| error.at(&data.location))?,
        }
        let mut slices = Vec::new();
        for column in keys.read("slices", Node::one_or_more)?.unwrap_or_default() {
            match source.rows.column(column.text()?) {
                Ok(column) => slices.push(column),
                Err(_) if source.replaced => loader.notices.push(format!(
                    "`{}` has no column `{}`, so `{name}` is not sliced by it",
                    source.rows.name,
                    column.text()?
                )),
                Err(error) => return Err(error.at(&column.location)),
            }
        }
        evaluations.push(Evaluation {
            name: name.to_owned(),
            source,
            top_k,
            slices,
            samples,
            gate,
        });
    }
    loader::no_repeats("evaluation", names.into_iter())?;
    Ok(evaluations)
}

fn read_gate(keys: Mapping<'_>, top_k: &[usize], source: &Source) -> Result<Gate> {
    let gate = Gate {
        max_failure_rate: None,
        min_top_k: keys.read("min_top_k", |node| min_top_k(node, top_k))?.unwrap_or_default(),
        min_recall: keys.read("min_recall", |node| min_recall(node, source))?.unwrap_or_default(),
        min_judged: keys.read("min_judged", Node::count)?,
        known: keys.read("known", gate::reason)?.map(str::to_owned),
        strict: keys.read("strict", Node::boolean)?.unwrap_or_default(),
    };
    if !gate.has_limit() {
        let why = "it is a part of a gate, so the evaluation needs `min_top_k` or `min_recall` too";
        ["min_judged", "known"].into_iter().try_for_each(|key| keys.forbid(key, why))?;
    }
    Ok(gate)
}

/// A bare number is for the evaluation's one k.
fn min_top_k(node: &Node, top_k: &[usize]) -> Result<BTreeMap<usize, f64>> {
    match (node.as_map(), top_k) {
        (Some(entries @ [_, ..]), _) => {
            entries.iter().map(|(k, limit)| Ok((k.count()?, limit.fraction()?))).collect()
        }
        (None, [] | [_]) if node.as_text().is_some() => {
            Ok([(top_k.first().copied().unwrap_or(1), node.fraction()?)].into())
        }
        _ => Err(node
            .expected("a minimum for each k that is gated")
            .with_help("write it as in `min_top_k: {1: 0.6, 5: 0.85}`")),
    }
}

fn min_recall(node: &Node, source: &Source) -> Result<IndexMap<String, f64>> {
    let Some(entries @ [_, ..]) = node.as_map() else {
        return Err(node
            .expected("a minimum for each label that is gated")
            .with_help("write it as in `min_recall: {negative: 0.8}`"));
    };
    let labels: Vec<_> = source.labels().into_iter().map(str::to_owned).collect();
    // Numbers get their names from the model, and other rows than the suite's may lack a label.
    // A gate whose label no row turns out to have is missed.
    let is_open = source.replaced || labels.iter().all(|label| label.parse::<usize>().is_ok());
    let mut limits = IndexMap::new();
    for (key, limit) in entries {
        let label = match find_label(&labels, key.text()?) {
            Some(position) => &labels[position],
            None if is_open => key.text()?,
            None => return Err(Error::unknown("label", key.text()?, &labels).at(&key.location)),
        };
        if limits.insert(label.to_owned(), limit.fraction()?).is_some() {
            return Err(key.error(format!("`{label}` has two minimums")).with_help("keep one"));
        }
    }
    Ok(limits)
}
