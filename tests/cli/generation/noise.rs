//! Models whose answers vary.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{server, suite};
use crate::fake::Fake;
use crate::support::{Project, counts};

/// Ignores its input, and picks one of `answers` by a hash of the number of the request.
fn at_random(answers: Value) -> Fake {
    server(move |asked| {
        let mut hasher = DefaultHasher::new();
        asked.number.hash(&mut hasher);
        answers[hasher.finish() as usize % answers.as_array().unwrap().len()].clone()
    })
}

#[test]
fn a_model_that_answers_at_random_is_noisy_under_every_relation_even_with_two_answers() {
    let of_texts = "same; differs; keeps; same_structure; {not: same}; [differs, {contains: has}]";
    let of_lists = "equivalent; equal; subset; superset; disjoint; {disjoint: variants}; complete; \
        difference; {difference: [b]}; not_up; not_down";
    let numbers = Vec::from_iter(0..50);
    for (answers, relations) in [
        (json!(["Ann has 3 cats at home", "so Bob has got 4"]), of_texts),
        (json!([["a"], ["a", "b"]]), of_lists),
        (json!([1, 2]), "equal; complete; difference; {difference: 1}; not_up; not_down"),
    ] {
        let test = |relation| {
            format!(
                "- {{name: '{relation}', capability: C, type: dir, expect: {relation}, template: {{original: '{{n}}', variants: ['in {{n}}', 'to {{n}}']}}}}\n"
            )
        };
        let tests: String = relations.split("; ").map(test).collect();
        let project = Project::with_suite(&format!(
            "task: generation\nrepeats: 2\nlexicons: {{n: {numbers:?}}}\ntests:\n{tests}"
        ));
        let results = project.results(&["--model", &at_random(answers).url, "--concurrency", "1"]);
        for test in results["tests"].as_array().unwrap() {
            assert_eq!(test["failure_rate"], Value::Null, "{}", test["name"]);
            assert!(test["unrated"].as_str().unwrap().starts_with("too noisy"), "{}", test["name"]);
        }
        assert_eq!(results["capabilities"][0]["failure_rate"], Value::Null);
    }
}

#[test]
fn a_noisy_test_misses_its_gate_and_its_luck_is_no_change() {
    let test =
        "type: inv, template: 'See {city}.', perturb: typos, samples: 40, max_failure_rate: 1";
    let (project, model) = (suite("repeats: 2", test), at_random(json!([1, 2])));
    for file in ["a.json", "b.json"] {
        project
            .run(&[
                "run",
                "suite.yaml",
                "--model",
                &model.url,
                "--concurrency",
                "1",
                "--json",
                file,
            ])
            .exits(1);
    }
    let compared = project.run(&["compare", "a.json", "b.json", "--json"]).json();
    assert_eq!(compared["comparison"]["tests"][0]["paired"], 0);
}

#[test]
fn a_test_that_is_half_noisy_keeps_the_rate_of_its_steady_cases() {
    let cases =
        ["a", "b", "noisy 1", "noisy 2"].map(|text| json!({"original": text, "variants": ["a!"]}));
    let project = suite("", &format!("type: inv, repeats: 3, cases: {}", json!(cases)));
    let model = server(|asked| match asked.body["text"].as_str().unwrap() {
        text if text.starts_with("noisy") => json!(asked.number),
        text => json!(text[..1]),
    });
    let results = project.results(&["--model", &model.url]);
    let test = &results["tests"][0];
    assert_eq!((counts(test), &test["failure_rate"]), ([1, 1, 2, 0], &json!(0.5)));
    assert_eq!(test["filtered_by"], json!({"noisy": 2}));
    assert_eq!(test["cases"][1]["prediction"], json!({"output": "b", "repeats": ["b", "b"]}));
}

#[test]
fn failures_that_rest_on_one_answer_come_with_a_warning_until_repeats_is_set() {
    let test = "type: inv, cases: [{original: a, variants: [b]}]";
    let notices = |top| suite(top, test).results(&["--model", super::ECHO])["notices"].to_string();
    assert!(notices("").contains("each input was asked once"));
    assert_eq!(notices("repeats: 1"), "[]");
}
