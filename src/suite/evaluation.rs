//! A suite's `evaluate:`: accuracy on labelled rows.

use std::sync::Arc;

use super::Source;
use super::loader::{self, Loader};
use crate::error::Result;
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub name: String,
    pub source: Arc<Source>,
    /// Empty for the default, which depends on how many labels there are.
    pub top_k: Vec<usize>,
    /// The columns by whose values the rows are grouped.
    pub slices: Vec<usize>,
    pub samples: Option<usize>,
}

pub(super) fn read_all(list: Option<&Node>, loader: &mut Loader) -> Result<Vec<Evaluation>> {
    let (mut evaluations, mut names) = (Vec::new(), Vec::new());
    for node in list.map(Node::one_or_more).transpose()?.unwrap_or_default() {
        let keys = node.mapping(&["name", "data", "top_k", "slices", "samples"])?;
        let data = keys.require("data", "reviews")?;
        let (source, name_node) = (loader.source(data)?, keys.get("name").unwrap_or(data));
        let name = loader::name(name_node)?;
        names.push((name, &name_node.location));
        let top_k = keys.read("top_k", Node::one_or_more)?.unwrap_or_default();
        let top_k = top_k.iter().map(Node::count).collect::<Result<_>>()?;
        let samples = keys.read("samples", Node::count)?;
        // The tests of a shipped suite still run on a user's own texts that have no labels.
        match source.require_labels("to be evaluated") {
            Err(error) if source.replaced => {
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
        evaluations.push(Evaluation { name: name.to_owned(), source, top_k, slices, samples });
    }
    loader::no_repeats("evaluation", names.into_iter())?;
    Ok(evaluations)
}
