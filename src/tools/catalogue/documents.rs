//! The shipped suites and packs, each test with one of its cases.

use itertools::Itertools;

use super::{Example, Item, ListedTest, Parameter, comment};
use crate::base::error::Result;
use crate::io::source::Place;
use crate::io::source::shipped::Shelf;
use crate::io::yaml::Node;
use crate::pipeline::expand::{self, Sampling};
use crate::pipeline::suite::{Loading, Suite, Survey, Test};
use crate::tools::schema;

pub(super) fn suites() -> Result<Vec<Item>> {
    let item = |name| {
        let suite = load(name)?;
        let source = |name: &String| Parameter {
            name: format!("--data {name}=FILE"),
            description: "Runs it on your own rows.".to_owned(),
            ..Parameter::default()
        };
        Ok(Item {
            usage: format!("checklist run {name}"),
            parameters: suite.sources.iter().map(|own| source(&own.name)).collect(),
            model: Some(suite.served.settings.spec.clone()).filter(|spec| !spec.is_empty()),
            ..described(name, &schema::shipped(Shelf::Suites, name), suite.tests.iter())?
        })
    };
    Shelf::Suites.names().into_iter().map(item).collect()
}

/// A pack's examples come from a shipped suite that includes it, and so gives it rows.
pub(super) fn packs() -> Result<Vec<Item>> {
    let suites = Shelf::Suites.names().into_iter().map(load);
    let suites = suites.collect::<Result<Vec<_>>>()?;
    let item = |name| {
        let root = schema::shipped(Shelf::Templates, name);
        let is_own = |test: &&Test| test.location.document.name == root.location.document.name;
        let host = suites.iter().max_by_key(|suite| suite.tests.iter().filter(is_own).count());
        let alone;
        let host = match host.filter(|suite| suite.tests.iter().any(|test| is_own(&test))) {
            Some(host) => Some(host),
            None => {
                alone = including(name).ok();
                alone.as_ref()
            }
        };
        let parameter = |(name, default): &(Node, Node)| {
            let required = default.as_text() == Some("required");
            Parameter {
                name: name.as_text().unwrap_or_default().to_owned(),
                required,
                default: if required { serde_json::Value::Null } else { default.to_json(&[]) },
                ..Parameter::default()
            }
        };
        let entries = |key| root.get(key).and_then(Node::as_map).unwrap_or_default().iter();
        let parameters: Vec<_> = entries("parameters").map(parameter).collect();
        let needed = parameters.iter().filter(|parameter| parameter.required);
        let needed = needed.map(|parameter| format!("{}: NAME", parameter.name)).join(", ");
        let lexicons = entries("lexicons").filter_map(|(key, _)| key.as_text());
        Ok(Item {
            usage: match &*needed {
                "" => format!("include: [{name}]"),
                _ => format!("include: [{name}: {{{needed}}}]"),
            },
            parameters,
            lexicons: lexicons.map(Into::into).collect(),
            ..described(name, &root, host.iter().flat_map(|suite| &suite.tests).filter(is_own))?
        })
    };
    Shelf::Templates.names().into_iter().map(item).collect()
}

fn place(suite: &str) -> Place {
    Place::Shipped(Shelf::Suites, format!("{suite}.yaml").into())
}

fn load(name: &str) -> Result<Suite> {
    Suite::load_at(&place(name), &Loading::default())
}

/// A suite of nothing but the shipped `pack`.
fn including(pack: &str) -> Result<Suite> {
    let place = place("example");
    let survey = Survey::of_draft(&place, format!("include: [{pack}]"))?;
    Suite::load_at(&place, &Loading { survey, ..Loading::default() })
}

fn described<'a>(name: &str, root: &Node, tests: impl Iterator<Item = &'a Test>) -> Result<Item> {
    let tests = tests.map(listed).collect::<Result<Vec<_>>>()?;
    let header = || {
        let header = comment(root.location.document.text.lines());
        header.split_inclusive(['.', '?']).next().unwrap_or_default().to_owned()
    };
    let description = root.get("description").and_then(Node::as_text);
    Ok(Item {
        name: name.to_owned(),
        description: description.map_or_else(header, Into::into),
        labels: root.get("labels").map(Node::texts).transpose()?.unwrap_or_default(),
        examples: tests.iter().find_map(|test| test.example.clone()).into_iter().collect(),
        tests,
        ..Item::default()
    })
}

fn listed(test: &Test) -> Result<ListedTest> {
    let sampling = Sampling { seed: 0, samples: Some(1), open_ended: false };
    let example = expand::cases(test, sampling)?.next().and_then(|case| {
        let mut inputs = case.inputs().cloned();
        let expect = Some(case.expectation.rule.to_string());
        Some(Example { text: inputs.next()?, variants: inputs.take(1).collect(), expect })
    });
    Ok(ListedTest {
        name: test.name.clone(),
        capability: test.capability.clone(),
        kind: test.kind.name(),
        description: test.description.clone(),
        example,
    })
}
