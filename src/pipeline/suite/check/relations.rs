//! The expectations that compare two answers, as they are written.

use super::named::{NamedCheck, amount, phrases, texts, whole};
use crate::base::error::Result;
use crate::cases::judge::generation::{Gap, Kept, Relation};
use crate::io::yaml::Node;
use crate::model::Meaning;

pub(super) fn read(name: &str, named: NamedCheck<'_>) -> Result<Relation<Node>> {
    let argument = named.argument()?;
    let threshold = |default| {
        let inner =
            |node: &Node| node.mapping(&["threshold"])?.require("threshold", "0.8")?.fraction();
        argument.map_or(Ok(default), |node| {
            if node.as_map().is_some() { inner(node) } else { node.fraction() }
        })
    };
    let tolerance = || match argument {
        Some(node) if node.as_map().is_none() => amount(node),
        _ => argument.map(|node| node.mapping(&["tolerance"])).transpose().and(named.tolerance()),
    };
    let plain = |relation| match argument {
        None => Ok(relation),
        Some(node) if name == "equal" => {
            Err(node.error("`equal` takes no value").with_help("did you mean `equals`?"))
        }
        Some(node) => Err(node
            .error(format!("`{name}` takes no value"))
            .with_help(format!("write just `{name}`"))),
    };
    match name {
        "similar" => Ok(Relation::Similar { at_least: threshold(Meaning::SIMILAR.value)? }),
        "consistent" => Ok(Relation::Consistent { at_most: threshold(Meaning::CONSISTENT.value)? }),
        "keeps" => keeps(argument, named.share()?),
        "same_structure" => {
            let words = |node: &Node| {
                whole(node).map_err(|error| error.with_help("give how many words may change"))
            };
            Ok(Relation::SameStructure { words: argument.map(words).transpose()? })
        }
        "same" => plain(Relation::Same { ignore_case: named.switch("ignore_case", false)? }),
        "differs" => plain(Relation::Differs { ignore_case: named.switch("ignore_case", false)? }),
        "equivalent" => plain(Relation::Equivalent),
        "equal" => plain(Relation::Equal),
        "subset" => plain(Relation::Subset),
        "superset" => plain(Relation::Superset),
        "disjoint" => argument.map_or(Ok(Relation::Disjoint), |node| {
            let is_of_variants = node.choice("side", &[("original", false), ("variants", true)])?;
            Ok(if is_of_variants { Relation::DisjointVariants } else { Relation::Disjoint })
        }),
        "complete" => plain(Relation::Complete),
        "difference" => gap(argument, named).map(Relation::Difference),
        "not_up" => Ok(Relation::NotUp { tolerance: tolerance()? }),
        _ => Ok(Relation::NotDown { tolerance: tolerance()? }),
    }
}

fn keeps(argument: Option<&Node>, share: f64) -> Result<Relation<Node>> {
    let (mut kinds, mut words) = (Vec::new(), Vec::new());
    for item in argument.map(Node::one_or_more).transpose()?.unwrap_or_default() {
        if item.as_map().is_none() {
            kinds.push(item.choice("thing to keep", &Kept::NAMES).map_err(|error| {
                error.with_help(
                    "name `numbers`, `names` or `keywords`, or list words as `{keywords: […]}`",
                )
            })?);
            continue;
        }
        let keys = item.mapping(&["numbers", "names", "keywords", "share"])?;
        for (name, kind) in Kept::NAMES {
            match keys.get(name).map(|node| (node, node.boolean())) {
                Some((_, Ok(wanted))) => kinds.extend(wanted.then_some(kind)),
                Some((node, Err(_))) if kind == Kept::Keywords => words.extend(phrases(node)?),
                Some((_, Err(error))) => return Err(error),
                None => {}
            }
        }
    }
    if kinds.is_empty() && words.is_empty() {
        kinds = vec![Kept::Numbers, Kept::Names];
    }
    Ok(Relation::Keeps { kinds, words, share })
}

fn gap(argument: Option<&Node>, named: NamedCheck<'_>) -> Result<Gap<Node>> {
    if let Some(by) = argument.and_then(|node| node.number().ok()) {
        return Ok(Gap::Amount { by, tolerance: named.tolerance()? });
    }
    if let Some(node) = named.around.get("tolerance") {
        return Err(node
            .error("this `difference` has no amount")
            .with_help("give it one, as in `{difference: 2}`"));
    }
    Ok(match argument {
        None => Gap::Any,
        Some(node) if node.as_map().is_none() => Gap::Items(texts(node)?),
        Some(node) => {
            let keys = node.mapping(&["added", "removed"])?;
            let items = |key| keys.read(key, texts).map(Option::unwrap_or_default);
            Gap::Changes { added: items("added")?, removed: items("removed")? }
        }
    })
}
