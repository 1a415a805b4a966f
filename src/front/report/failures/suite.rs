//! The cases that are kept back, as a suite: each under its own test, with its own expectation.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::labels::Lesson;
use crate::base::text::json::flow;
use crate::cases::judge::{Labels, Rule};
use crate::pipeline::results::Results;

pub(super) fn yaml(results: &Results, lessons: &[Lesson<'_>]) -> String {
    let mut inputs = lessons.iter().flat_map(|lesson| &lesson.inputs);
    let head = [
        ("name", json!(format!("{}, held out", results.suite.name))),
        ("description", json!(super::Failures::DESCRIPTION)),
        ("model", json!(results.model.spec)),
        ("labels", json!(Some(&results.model.labels).filter(|labels| !labels.is_empty()))),
        ("neutral", json!(results.model.neutral)),
        ("fields", json!(inputs.find_map(|input| input.names()))),
        ("join", json!(results.suite.pairs.then_some("pair"))),
    ];
    let head = head.iter().filter(|(_, value)| !value.is_null());
    let mut lines: Vec<_> = head.map(|(key, value)| format!("{key}: {}", flow(value))).collect();
    lines.push("tests:".to_owned());
    for lessons in lessons.chunk_by(|a, b| a.test.name == b.test.name) {
        let test = lessons[0].test;
        lines.extend([
            format!("  - name: {}", flow(&test.name)),
            format!("    capability: {}", flow(&test.capability)),
            format!("    type: {}", test.kind.name()),
            "    cases:".to_owned(),
        ]);
        lines.extend(lessons.iter().flat_map(cases).map(|case| format!("      - {}", flow(&case))));
    }
    lines.join("\n") + "\n"
}

fn cases(lesson: &Lesson<'_>) -> Vec<Value> {
    let expectation = &lesson.case.expect;
    let mut expect = match &expectation.rule {
        Rule::Label { top, .. } => {
            let expect = json!({"label": lesson.label, "top": top});
            let expect = if *top == 1 { json!(lesson.label) } else { expect };
            let case = |text| json!({"text": text, "expect": expect});
            return lesson.inputs.iter().map(case).collect();
        }
        Rule::Invariant { near_ties: true, top, .. } => json!({"top": top}),
        Rule::Invariant { tolerance, top: 1, .. } => json!({"tolerance": tolerance}),
        Rule::Invariant { tolerance, top, .. } => json!({"tolerance": tolerance, "top": top}),
        Rule::Maps { images } => {
            json!({"becomes": images.iter().cloned().collect::<IndexMap<_, _>>()})
        }
        _ => json!({"becomes": lesson.label}),
    };
    match &expectation.only_if {
        Some(Labels::AnyOf(labels)) => expect["only_if"] = json!({"original": labels}),
        Some(Labels::NoneOf(labels)) => expect["only_if"] = json!({"original": {"not": labels}}),
        None => {}
    }
    vec![json!({"original": lesson.original, "variants": lesson.inputs, "expect": expect})]
}
