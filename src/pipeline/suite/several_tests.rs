//! One entry of `tests` → its tests: one, or one for each value of `by`, or for each shortcut.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::chosen_rows::ChosenRows;
use super::gate::{Gates, SliceGate};
use super::loader::Loader;
use super::slice::Slice;
use super::test::{self, Inputs, Test, UnreadTest, Written};
use crate::base::error::Result;
use crate::base::output::label_key;
use crate::cases::judge::{Expectation, Labels, Rule};
use crate::cases::mining::{self, Shortcut};
use crate::cases::perturb::{self, Setting};
use crate::io::yaml::{self, Mapping, Node};
use crate::model::Join;

/// How many shortcuts are tested, unless `most` says otherwise.
const MOST_SHORTCUTS: usize = 10;

pub(super) fn read(
    written: &UnreadTest,
    gates: &Gates<'_>,
    loader: &mut Loader,
) -> Result<Vec<Test>> {
    let (whole, keys) = (test::read(written, gates, loader)?, Mapping { node: &written.node });
    let Some(source) = whole.source() else { return Ok(vec![whole]) };
    if let Some(column) = keys.get("by") {
        let of_value = |(value, rows): (String, ChosenRows)| {
            let value = if value.is_empty() { "(empty)" } else { &value };
            let mut test = Test { name: format!("{}: {value}", whole.name), rows, ..whole.clone() };
            // A gate on a named group stays with the tests that have the group, if any has.
            let is_elsewhere = |gate: &SliceGate, slice: &Slice| {
                slice.misses(gate, source, test.rows.of(source))
                    && !slice.misses(gate, source, whole.rows.of(source))
            };
            test.gate.slices.retain(|gate| !whole.slices.iter().any(|it| is_elsewhere(gate, it)));
            test
        };
        return Ok(whole.rows.by(column, source)?.into_iter().map(of_value).collect());
    }
    match keys.get("shortcuts") {
        Some(options) => of_shortcuts(&whole, options, loader),
        None => Ok(vec![whole]),
    }
}

/// For each shortcut, `whole` with the shortcut put in the rows of the other labels.
fn of_shortcuts(whole: &Test, options: &Node, loader: &mut Loader) -> Result<Vec<Test>> {
    let source = whole.source().expect("a test of shortcuts has rows");
    let keys = options.mapping(&["training", "most", "except"])?;
    let training = keys.read("training", |name| loader.source(name))?.unwrap_or(source.clone());
    training.require_labels("for shortcuts to be found").map_err(|it| it.at(&options.location))?;
    let except = keys.read("except", Node::texts)?.unwrap_or_default();
    let mut found = mining::shortcuts(&training.corpus(whole.written.scope.language()));
    found.retain(|own| {
        let matters = except.iter().any(|words| label_key(&own.name).contains(&label_key(words)));
        !(matters || (own.adds_words && loader.join == Join::Pair))
    });
    found.truncate(keys.read("most", Node::count)?.unwrap_or(MOST_SHORTCUTS));
    if found.is_empty() {
        loader.notices.push(format!("no shortcut goes with a label in `{}`", training.rows.name));
    }
    let namesakes = found.iter().map(|own| own.name.clone()).counts();
    let test = |own: Shortcut| {
        let field = loader.fields.as_ref().map(|fields| &fields[own.field]);
        let mut written = own.perturb.clone();
        written["field"] = json!(field.map_or("all", |field| field));
        let scope = whole.written.scope.afresh();
        let setting = Setting { fields: loader.fields.as_deref(), ..Setting::plain(&scope) };
        let perturb = perturb::build(&yaml::parse(&own.name, written.to_string())?, setting)?;
        let others = Labels::NoneOf(vec![own.label.clone()]);
        let rule = Rule::Label { allowed: others.clone(), top: 1 };
        let mut name = format!("{} {}", whole.name, own.name);
        if namesakes[&own.name] > 1 {
            name += &format!(" ({})", field.into_iter().chain([&own.label]).join(", "));
        }
        Ok(Test {
            name,
            inputs: Inputs::Rows(
                source.clone(),
                Arc::new(Expectation { rule, only_if: Some(others) }),
            ),
            rows: whole
                .rows
                .and(source, |row| !row.labels.is_empty() && !row.labels.contains(&own.label)),
            perturb: Some(perturb),
            written: Written { scope, ..whole.written.clone() },
            shortcut: Some(Arc::new(own)),
            ..whole.clone()
        })
    };
    let tests: Vec<_> = found.into_iter().map(test).collect::<Result<_>>()?;
    Ok(tests.into_iter().unique_by(|test| test.name.clone()).collect())
}
