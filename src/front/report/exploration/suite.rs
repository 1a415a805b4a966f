//! Findings as a suite: a test for each group of flips, each slice and each anchor.
//!
//! Users' text is written only in quotes, and never in a comment, so it stays text.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::base::text::json::flow;
use crate::model::Join;
use crate::tools::explore::{Anchor, Exploration, FlipGroup, Pair, WeakSlice};

const HEADING: &str = "\
# Found by `checklist explore`: every case failed when it was saved.
# Read them first, and delete any whose edits change the meaning or whose label is wrong.
";

#[derive(Default)]
struct Tests {
    lines: Vec<String>,
    names: HashSet<String>,
}

/// Nothing, if nothing was found. `spec` names the model from where the suite will lie.
pub(crate) fn suite(findings: &Exploration, spec: &str) -> Option<String> {
    let mut tests = Tests::default();
    findings.flips.iter().flat_map(|flips| &flips.groups).for_each(|group| tests.flips(group));
    for sliced in &findings.slices {
        sliced.confirmed.iter().for_each(|slice| tests.slice(&sliced.data, slice));
    }
    findings.anchors.iter().flat_map(|anchors| &anchors.found).for_each(|it| tests.anchor(it));
    let body = Some(tests.lines.join("\n")).filter(|body| !body.is_empty())?;
    Some(format!("{HEADING}\n{}\n\ntests:{body}\n", head(findings, spec).join("\n")))
}

fn head(findings: &Exploration, spec: &str) -> Vec<String> {
    let (served, naming) = (&findings.served, &findings.served.naming);
    let mut model = served.settings.keys();
    let renames: Map<_, _> = naming.map.iter().map(|it| (it.from.clone(), json!(it.to))).collect();
    model.extend((!renames.is_empty()).then(|| ("label_map".to_owned(), renames.into())));
    let step = |(regex, with)| json!({"regex": regex, "with": with});
    let steps: Vec<_> = served.preprocess.steps().map(step).collect();
    model.extend((!steps.is_empty()).then(|| ("preprocess".to_owned(), steps.into())));

    let keys = [
        ("name", json!(format!("{}, explored", findings.suite.name))),
        ("labels", json!(Some(&naming.labels).filter(|labels| !labels.is_empty()))),
        ("neutral", json!(naming.neutral)),
        ("fields", json!(served.fields)),
        ("join", json!((served.settings.join == Join::Pair).then_some("pair"))),
    ];
    let keys = keys.iter().filter(|(_, value)| !value.is_null());
    let mut lines: Vec<_> = keys.map(|(key, value)| format!("{key}: {}", spaced(value))).collect();
    if model.is_empty() {
        lines.push(format!("model: {}", flow(&spec)));
    } else {
        lines.push(format!("model:\n  use: {}", flow(&spec)));
        lines.extend(model.iter().map(|(key, value)| format!("  {key}: {}", spaced(value))));
    }
    lines
}

/// On one line, with the spaces that a person would put.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spaced).join(", ")),
        Value::Object(entries) => {
            let entry = |(key, value)| format!("{}: {}", flow(key), spaced(value));
            format!("{{{}}}", entries.iter().map(entry).join(", "))
        }
        scalar => flow(scalar),
    }
}

impl Tests {
    fn begin(&mut self, name: &str, description: &str, capability: &str, kind: &str) {
        let mut names =
            (1..).map(|n| if n == 1 { name.to_owned() } else { format!("{name} ({n})") });
        let name = names.find(|name| self.names.insert(name.to_lowercase()));
        self.lines.extend([
            String::new(),
            format!("  - name: {}", flow(&name)),
            format!("    description: {}", flow(&description)),
            format!("    capability: {}", flow(&capability)),
            format!("    type: {kind}"),
        ]);
    }

    fn pair(&mut self, pair: &Pair) {
        self.lines.push(format!("      - original: {}", spaced(&json!(pair.original))));
        self.lines.push(format!("        variants: {}", spaced(&json!([pair.variant]))));
    }

    fn flips(&mut self, group: &FlipGroup) {
        let description =
            format!("These edits must not change the label. Found: {}.", super::likeness(group));
        self.begin(&group.tests.join(" + "), &description, &group.capability, "inv");
        let stages = group.failures.iter().map(|failure| &failure.shortest);
        let stages: Vec<_> = stages.unique_by(|it| (&it.pair.original, &it.pair.variant)).collect();
        let shared = stages.iter().map(|it| it.expect).all_equal_value().ok();
        if let Some(leeway) = shared {
            let written = (!leeway.near_ties).then_some(leeway.tolerance);
            self.lines.extend(written.map(|tolerance| format!("    tolerance: {tolerance}")));
            self.lines.extend((leeway.top > 1).then(|| format!("    top: {}", leeway.top)));
        }
        self.lines.push("    cases:".to_owned());
        for stage in stages {
            self.pair(&stage.pair);
            let top = stage.expect.top;
            let tolerance = match stage.expect.near_ties {
                true => String::new(),
                false => format!("tolerance: {}, ", stage.expect.tolerance),
            };
            self.lines.extend(
                shared.is_none().then(|| format!("        expect: {{{tolerance}top: {top}}}")),
            );
        }
    }

    fn slice(&mut self, data: &str, slice: &WeakSlice) {
        if slice.examples.is_empty() {
            return;
        }
        let description = format!("{} These are some of the wrong ones.", super::evidence(slice));
        self.begin(&format!("{data}: {}", slice.name), &description, "Slices", "mft");
        self.lines.push("    cases:".to_owned());
        for row in &slice.examples {
            let expect = if let [only] = &row.labels[..] { json!(only) } else { json!(row.labels) };
            self.lines.push(format!("      - text: {}", spaced(&json!(row.text))));
            self.lines.push(format!("        expect: {}", spaced(&expect)));
        }
    }

    fn anchor(&mut self, anchor: &Anchor) {
        let Anchor { word, label, phrases, turned, .. } = anchor;
        let description = format!(
            "Adding it turned {turned} of {phrases} phrases to {label}. Delete this test if it should."
        );
        self.begin(&format!("adding {word}"), &description, "Anchors", "inv");
        self.lines.extend(["    tolerance: 0", "    cases:"].map(str::to_owned));
        anchor.examples.iter().for_each(|pair| self.pair(pair));
    }
}
