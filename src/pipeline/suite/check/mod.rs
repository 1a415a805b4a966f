//! `expect` in a generation suite, as written → a check.

mod named;
mod relations;

use self::named::{NamedCheck, phrases, texts, whole};
use super::kind::Expecting;
use super::loader::Loader;
use super::{Kind, json_schema};
use crate::base::error::{Error, Result, collect_all, correction};
use crate::cases::judge::generation::{Gap, Pattern, Property, Relation, Unit};
use crate::cases::judge::{Check, Expectation, Rule};
use crate::io::yaml::{Mapping, Node, Value};

pub(crate) const PROPERTIES: &[&str] =
    &["equals", "contains", "keywords", "matches", "json", "length"];
pub(crate) const RELATIONS: &[&str] = &[
    "similar",
    "consistent",
    "keeps",
    "same_structure",
    "same",
    "differs",
    "equivalent",
    "equal",
    "subset",
    "superset",
    "disjoint",
    "complete",
    "difference",
    "not_up",
    "not_down",
];
const COMBINERS: &[&str] = &["all", "any", "not"];
/// Each option, with the expectations that it may stand beside.
const OPTIONS: &[(&str, &[&str])] = &[
    ("ignore_case", &["equals", "contains", "same", "differs"]),
    ("share", &["keywords", "keeps"]),
    ("fenced", &["json"]),
    ("tolerance", &["not_up", "not_down", "difference"]),
];

/// The expectation of one entry of a test. `written` is its own or the test's.
pub(super) fn read(
    written: Option<&Node>,
    expecting: Expecting<'_>,
    loader: &Loader,
) -> Result<Expectation<Node>> {
    let Expecting { kind, test, .. } = expecting;
    test.forbid("top", "it is for classifiers")?;
    test.forbid("tolerance", "put it beside `not_up`, `not_down` or `difference`, in `expect`")?;
    let reader = |refusal| CheckReader { expecting, loader, refusal };
    let refusal = "it needs `type: inv` or `type: dir`, and variants";
    let check = match (written, kind) {
        (Some(node), _) => {
            reader((kind == Kind::Mft).then_some(refusal)).check(node, &["only_if"])?
        }
        (None, Kind::Inv) => Check::Relation(Relation::Same { ignore_case: false }),
        (None, Kind::Mft) => return Err(missing(test, "{contains: Paris}")),
        (None, Kind::Dir) => return Err(missing(test, "subset")),
    };
    let only_if = written.and_then(|written| written.get("only_if")).or(test.get("only_if"));
    let given = only_if.map(|node| {
        let original = node.mapping(&["original"])?.require("original", "{contains: Paris}")?;
        reader(Some("`only_if` looks at the original's answer alone")).check(original, &[])
    });
    Ok(Expectation { rule: Rule::Answer { check, given: given.transpose()? }, only_if: None })
}

/// Fails if the `expect` of a classifier's test is plainly meant for a model that writes.
pub(super) fn refuse(written: &Node, kind: Kind) -> Result<()> {
    let keys = written.as_map().unwrap_or_default().iter().map(|(key, _)| key);
    // In an `mft` test, a bare word is a label.
    let mut names = keys.chain((kind != Kind::Mft).then_some(written));
    let is_ours = |name: &str| {
        !name.starts_with("not_") && (PROPERTIES.contains(&name) || RELATIONS.contains(&name))
    };
    match names.find_map(|node| Some((node, node.as_text().filter(|name| is_ours(name))?))) {
        None => Ok(()),
        Some((node, name)) => Err(node
            .error(format!("`{name}` judges what a model writes"))
            .with_help("it needs `task: generation` at the top of the suite")),
    }
}

fn missing(test: Mapping<'_>, example: &str) -> Error {
    let help =
        format!("add `expect`, as in `expect: {example}`, to the test or to each of its entries");
    test.node.error("nothing is expected of the answers").with_help(help).of_combination()
}

struct CheckReader<'a> {
    expecting: Expecting<'a>,
    loader: &'a Loader,
    /// Why no relation belongs here, if none does.
    refusal: Option<&'a str>,
}

impl CheckReader<'_> {
    fn check(&self, node: &Node, other_keys: &[&str]) -> Result<Check<Node>> {
        let names = [PROPERTIES, RELATIONS, COMBINERS].concat();
        let mut parts = match &node.value {
            Value::List(_) => self.each(node)?,
            Value::Text(name) if names.contains(&&**name) => {
                let value = &node.with(Value::Empty);
                vec![self.named(NamedCheck { key: node, value, around: node })?]
            }
            Value::Text(name) => {
                let error = Error::unknown("expectation", name, &names).at(&node.location);
                return Err(match correction(name, &names) {
                    Some(_) => error,
                    None => error
                        .with_help("to expect this answer, write `{equals: …}` or `{contains: …}`"),
                });
            }
            Value::Map(entries) => {
                let options: Vec<_> = OPTIONS.iter().map(|(option, _)| *option).collect();
                let keys = node.mapping(&[&names[..], &options, other_keys].concat())?;
                for (option, owners) in OPTIONS {
                    if owners.iter().all(|owner| keys.get(owner).is_none()) {
                        let why = format!("it stands beside `{}`", owners.join("` or `"));
                        keys.forbid(option, &why)?;
                    }
                }
                let is_named = |key: &Node| key.as_text().is_some_and(|key| names.contains(&key));
                let named = entries.iter().filter(|(key, _)| is_named(key));
                let checks = named.map(|(key, value)| NamedCheck { key, value, around: node });
                checks.map(|check| self.named(check)).collect::<Result<_>>()?
            }
            Value::Empty => Vec::new(),
        };
        match parts.len() {
            0 => Err(node
                .error("this expects nothing")
                .with_help("name an expectation, such as `same` or `{contains: Paris}`")),
            1 => Ok(parts.remove(0)),
            _ => Ok(Check::All(parts)),
        }
    }

    fn each(&self, node: &Node) -> Result<Vec<Check<Node>>> {
        node.list()?;
        collect_all(node.one_or_more()?.iter().map(|part| self.check(part, &[])))
    }

    fn named(&self, named: NamedCheck<'_>) -> Result<Check<Node>> {
        let (name, NamedCheck { key, value, .. }) = (named.key.text()?, named);
        match name {
            "all" => self.each(value).map(Check::All),
            "any" => self.each(value).map(Check::Any),
            "not" if value.as_list().is_some() => Err(value
                .expected("one expectation")
                .with_help("write `{not: {any: […]}}` or `{not: {all: […]}}`")),
            "not" => Ok(Check::Not(Box::new(self.check(value, &[])?))),
            _ if PROPERTIES.contains(&name) => self.property(name, named).map(Check::Property),
            _ => {
                if let Some(cure) = self.refusal {
                    return Err(key
                        .error(format!("`{name}` compares two answers"))
                        .with_help(cure));
                }
                let relation = relations::read(name, named)?;
                let is_one_way = matches!(
                    relation,
                    Relation::Complete | Relation::Difference(Gap::Changes { .. })
                );
                if is_one_way && self.expecting.test.get("vary").is_some() {
                    let message = format!("`{name}` needs an original, and `vary` gives none");
                    let help = "write the template as `{original: …, variants: […]}`";
                    return Err(key.error(message).with_help(help));
                }
                Ok(Check::Relation(relation))
            }
        }
    }

    fn property(&self, name: &str, named: NamedCheck<'_>) -> Result<Property<Node>> {
        let value = named.value;
        if value.is_empty() && name != "json" {
            let example = if name == "length" { "{max: 20}" } else { "…" };
            let error = named.key.error(format!("`{name}` needs a value"));
            return Err(error.with_help(format!("write `{{{name}: {example}}}`")));
        }
        Ok(match name {
            "equals" => Property::Equals {
                values: texts(value)?,
                ignore_case: named.switch("ignore_case", false)?,
            },
            "contains" => Property::Contains {
                values: phrases(value)?,
                ignore_case: named.switch("ignore_case", true)?,
            },
            "keywords" => {
                let words = match value.get("words") {
                    Some(words) => value.mapping(&["words", "share"]).map(|_| words)?,
                    None => value,
                };
                Property::Keywords { words: phrases(words)?, share: named.share()? }
            }
            "matches" => Property::Matches(Pattern::new(value.regex()?)),
            "json" => {
                let read = |node| json_schema::read(node, self.expecting.frame, self.loader);
                let schema = named.argument()?.map(read).transpose()?;
                Property::Json { schema, fenced: named.switch("fenced", false)? }
            }
            _ => length(value)?,
        })
    }
}

fn length(node: &Node) -> Result<Property<Node>> {
    if node.as_map().is_none() {
        let exact =
            whole(node).map_err(|error| error.with_help("write `{length: {min: 1, max: 20}}`"))?;
        return Ok(Property::Length { min: exact, max: Some(exact), unit: None });
    }
    let keys = node.mapping(&["min", "max", "unit"])?;
    let (min, max) = (keys.read("min", whole)?.unwrap_or(0), keys.read("max", whole)?);
    if max.map_or(min == 0, |max| max < min) {
        let problem =
            if max.is_none() { "any answer has this length" } else { "no answer has this length" };
        return Err(node
            .error(problem)
            .with_help("give `min`, `max` or both, the one below the other"));
    }
    let unit = keys.read("unit", |node| node.choice("unit", &Unit::NAMES))?;
    Ok(Property::Length { min, max, unit })
}
