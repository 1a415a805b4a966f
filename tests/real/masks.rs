//! The masked language models and the tagger against transformers, and users' own Python.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{bart, checklist, output, python, repository, results};

const TEMPLATES: [&str; 3] = [
    "The flight was {mask}.",
    "{mask} lost my luggage, and nobody at the café cared!",
    "We waited {mask} hours for a refund.",
];

fn reference(task: &str, model: &str, texts: &[&str]) -> Value {
    let script = repository("tests/real/masks/reference.py");
    let (answers, _) = output(Command::new(python()).arg(script).args([task, model]).args(texts));
    serde_json::from_str(&answers).unwrap()
}

fn cases(scratch: &Path, suite: &Value, flags: &[&str]) -> Vec<Value> {
    std::fs::write(scratch.join("suite.yaml"), suite.to_string()).unwrap();
    let mut command = checklist(scratch);
    command.env("CHECKLIST_PYTHON", python());
    let (lines, _) =
        output(command.args(["expand", "suite.yaml", "--format", "jsonl"]).args(flags));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn suggest_gives_the_top_ten_words_of_fill_mask() {
    let scratch = tempfile::tempdir().unwrap();
    for (spec, id) in [
        ("hf:distilbert/distilbert-base-uncased", "distilbert/distilbert-base-uncased"),
        ("roberta-base", "FacebookAI/roberta-base"),
    ] {
        let expected = reference("fill", id, &TEMPLATES);
        for (template, expected) in TEMPLATES.iter().zip(expected.as_array().unwrap()) {
            let arguments = ["suggest", template, "--model", spec, "--top", "10"];
            let found = results(checklist(scratch.path()).args(arguments));
            for rank in 0..10 {
                let (found, expected) = (&found["suggestions"][rank], &expected[rank]);
                assert_eq!(found["words"][0].as_str().unwrap(), expected[0], "{spec}: {template}");
                let ratio = found["probability"].as_f64().unwrap() / expected[1].as_f64().unwrap();
                assert!((ratio - 1.0).abs() < 1e-3, "{spec}: {template}: {found}, not {expected}");
            }
        }
    }
}

#[test]
fn names_and_locations_replace_the_spans_of_the_tagger_of_transformers() {
    // No shipped list has these people or places, and "Delta" and "the bill" are neither.
    let texts = [
        "Thanks to Oyelaran and Brynhildur at the Delta desk in Tromsø!",
        "😡 Zbigniew paid the bill twice, then flew from Kalamazoo to Yellowknife.",
        "Nobody helped us.",
    ];
    let test = |name| json!({"name": name, "capability": "NER", "type": "inv", "cases": texts, "perturb": name});
    let model = json!({"use": "cmd:while read -r _; do echo '{\"label\": \"a\"}'; done"});
    let suite =
        json!({"tagger": true, "model": model, "tests": [test("names"), test("locations")]});
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join("suite.yaml"), suite.to_string()).unwrap();
    let found = results(checklist(scratch.path()).args(["run", "suite.yaml", "--trust"]));

    let spans = reference("tag", "dslim/bert-base-NER", &texts);
    for (test, entity) in ["PER", "LOC"].into_iter().enumerate() {
        let mut replaced = 0;
        for (case, spans) in spans.as_array().unwrap().iter().enumerate() {
            let spans = spans.as_array().unwrap().iter().filter(|span| span[0] == entity);
            let edits = found["tests"][test]["cases"][case]["variants"][0]["edits"].as_array();
            let edited: Vec<_> = edits.into_iter().flatten().map(|edit| &edit["from"]).collect();
            assert_eq!(edited, spans.map(|span| &span[1]).collect::<Vec<_>>(), "{}", texts[case]);
            replaced += edited.len();
        }
        assert!(replaced >= 2, "{entity}");
    }
}

#[test]
fn neutral_words_changes_one_function_word_and_no_negation() {
    let text = "I did not leave my bag on the plane without a tag.";
    let test = json!({"name": "t", "capability": "C", "type": "inv", "cases": [text], "perturb": "neutral_words", "variants": 5});
    let found = cases(tempfile::tempdir().unwrap().path(), &json!({"tests": [test]}), &[]);
    let variants = found[0]["variants"].as_array().unwrap();
    assert!(!variants.is_empty());
    for variant in variants {
        let words = text.split(' ').zip(variant.as_str().unwrap().split(' '));
        let changed: Vec<_> = words.filter(|(old, new)| old != new).map(|(old, _)| old).collect();
        assert!(matches!(changed[..], ["my" | "on" | "the"]), "{variant}");
    }
}

#[test]
fn with_models_perturbations_reach_what_the_rules_leave() {
    let rows = [
        ("gender", "The fault is his alone.", Some("The fault is hers alone.")),
        ("gender", "I like her better.", Some("I like him better.")),
        ("names", "verbinski 's film is a mess .", Some("kit 's film is a mess .")),
        ("names", "Larry UI needs a close box.", None),
        ("names", "Bugzilla left pane returns after exiting", None),
        (
            "negate",
            "@crew Love it. They're so cute",
            Some("@crew Do not love it. They're not cute"),
        ),
        ("negate", "@crew the cabin has no heat", Some("@crew the cabin has some heat")),
        ("negate", "You're welcome.", None),
        ("negate", "@crew lost my bag", Some("@crew did not lose my bag")),
        ("negate", "@crew are flights from Oslo delayed", None),
    ];
    let test = |(name, text, _): &(_, _, _)| json!({"name": text, "capability": "C", "type": "inv", "cases": [text], "perturb": name});
    let mut suite = json!({"grammar": true, "lexicons": {"first_name": ["Kit"]}, "tests": Vec::from_iter(rows.iter().map(test))});
    if let Some(model) = bart() {
        suite["meaning"] = json!({"nli": model});
    }
    let found = cases(tempfile::tempdir().unwrap().path(), &suite, &["--trust"]);
    let found: Vec<_> = found.iter().map(|case| case["variants"][0].as_str()).collect();
    assert_eq!(found, rows.map(|row| row.2));
}

const OWN: &str = "
import random

def noise(text):
    print('{chatter')
    return None if text == 'skip' else {f'{text} {random.random()}', text}

def broken(text):
    return 1 / 0
";

#[test]
fn a_python_perturbation_is_seeded_and_its_exception_names_its_line() {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join("own.py"), OWN).unwrap();
    let suite = |perturb| json!({"tests": [{"name": "t", "capability": "C", "type": "inv", "cases": ["é", "skip"], "perturb": perturb}]});
    let draw =
        |seed| cases(scratch.path(), &suite("python:own.py:noise"), &["--trust", "--seed", seed]);
    let first = draw("1");
    assert!(
        first[0]["variants"][0].as_str().unwrap().starts_with("é 0.")
            && first[1]["variants"] == json!([])
    );
    assert!(draw("1") == first && draw("2") != first);

    std::fs::write(scratch.path().join("suite.yaml"), suite("python:own.py:broken").to_string())
        .unwrap();
    let mut command = checklist(scratch.path());
    let ran = command
        .env("CHECKLIST_PYTHON", python())
        .args(["expand", "suite.yaml", "--trust"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.code() == Some(3) && said.contains("division by zero (own.py:9)"), "{said}");
}

#[test]
fn a_python_expectation_sees_the_probabilities_and_its_exception_errs_one_case() {
    let code = "
def model(texts):
    return [{'long': len(text) / 10, 'short': 1 - len(text) / 10} for text in texts]

def sure(case):
    if case['input'] != 'skip':
        return 1 / (len(case['input']) - 1) > 0 and case['probabilities']['short'] > 0.75, 'unsure'
";
    let test = json!({"name": "t", "capability": "C", "type": "mft", "cases": ["ab", "abc", "skip", "a"], "expect": {"python": "own.py:sure"}});
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join("own.py"), code).unwrap();
    let suite = json!({"model": "python:own.py:model", "tests": [test]});
    std::fs::write(scratch.path().join("suite.yaml"), suite.to_string()).unwrap();
    let arguments = ["run", "suite.yaml", "--trust", "--json", "-", "--python", &python()];
    let ran = checklist(scratch.path()).args(arguments).output().unwrap();
    let found: Value = serde_json::from_slice(&ran.stdout).unwrap();
    let cases = found["tests"][0]["cases"].as_array().unwrap();
    let verdicts: Vec<_> = cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect();
    assert_eq!(
        (ran.status.code(), verdicts),
        (Some(3), vec!["passed", "failed", "filtered", "errored"])
    );
    assert_eq!(cases[1]["finding"]["why"], "unsure");
}
