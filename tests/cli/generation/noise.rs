//! Models whose answers vary.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{server, suite};
use crate::fake::{Fake, respond};
use crate::support::{Project, counts};

/// Ignores its input, and picks one of `answers` by a hash of the number of the request.
fn at_random(answers: Value) -> Fake {
    server(move |asked| answers[dice(asked.number, answers.as_array().unwrap().len())].clone())
}

fn dice(throw: impl Hash, sides: usize) -> usize {
    let mut hasher = DefaultHasher::new();
    throw.hash(&mut hasher);
    hasher.finish() as usize % sides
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

const TYPOS: &str = "type: inv, template: 'Is there a flight to {city}?', perturb: typos";

fn is_unrated(test: &Value) -> bool {
    test["failure_rate"].is_null()
        && test["unrated"].as_str().is_some_and(|it| it.contains("noisy"))
}

#[test]
fn with_no_repeats_set_a_model_that_ignores_its_input_is_noisy_on_every_try() {
    // The server goes on counting, so each try has other answers.
    let model = at_random(json!(["Yes.", "Yes, there is."]));
    let project = suite("max_failure_rate: 0.1", TYPOS);
    for samples in ["40", "40", "40", "10", "10", "3", "2", "1"] {
        let run = ["run", "suite.yaml", "--model", &model.url, "--json", "-"];
        let ran = project.run(&[&run[..], &["--samples", samples, "--concurrency", "1"]].concat());
        let results = ran.exits(1).json();
        assert!(is_unrated(&results["tests"][0]), "{samples}: {:?}", counts(&results["tests"][0]));
        assert_eq!(results["notices"], json!([]));
    }
}

#[test]
fn a_model_that_never_repeats_itself_does_not_pass_a_relation_that_wants_a_change() {
    let project = suite("", &format!("{TYPOS}, samples: 20, expect: differs"));
    let results = project.results(&["--model", &server(|asked| json!(asked.number)).url]);
    assert!(is_unrated(&results["tests"][0]));
}

/// Twenty cases, whose variants start with `!`.
fn twenty(top: &str, test: &str) -> Project {
    let numbers = Vec::from_iter(0..20);
    Project::with_suite(&format!(
        "{top}\nlexicons: {{n: {numbers:?}}}\ntests:\n\
         - {{name: t, capability: C, template: {{original: 'a{{n}}', variants: ['!a{{n}}']}}, {test}}}"
    ))
}

fn is_variant(asked: &crate::fake::Asked) -> bool {
    asked.body["text"].as_str().unwrap().starts_with('!')
}

#[test]
fn a_steady_model_pays_for_a_probe_and_for_its_failures_and_the_forecast_says_so() {
    let project = twenty("task: generation", "type: inv");
    let (right, wrong) = (server(|_| json!("a")), server(|asked| json!(is_variant(asked))));
    for (model, flags, expected, [calls, least, most]) in [
        (&right, &[][..], [20, 0, 0, 0], [48, 48, 400]),
        (&wrong, &[], [0, 20, 0, 0], [80, 48, 400]),
        (&wrong, &["--repeats", "1"], [0, 20, 0, 0], [40, 40, 40]),
        (&wrong, &["--repeats", "3"], [0, 20, 0, 0], [120, 120, 400]),
    ] {
        let flags = [&["--model", &model.url], flags].concat();
        let forecast = project.results(&[&flags[..], &["--dry-run"]].concat());
        assert_eq!([&forecast["calls"], &forecast["most_calls"]], [least, most], "{flags:?}");
        let (before, results) = (model.asked().len(), project.results(&flags));
        assert_eq!(counts(&results["tests"][0]), expected, "{flags:?}");
        assert_eq!(model.asked().len() - before, calls, "{flags:?}");
    }
    let capped = ["run", "suite.yaml", "--model", &wrong.url, "--max-calls", "48", "--json", "-"];
    project.run(&[&capped[..4], &["--dry-run"]].concat()).shows("48 calls, and up to 400 if");
    let results = project.run(&capped).exits(3).json();
    assert_eq!(results["usage"]["calls"], 48);
    assert!(counts(&results["tests"][0])[3] >= 16, "a failure that is not confirmed is no failure");
}

#[test]
fn noise_in_one_input_is_no_failure_in_any_shard_or_from_the_cache() {
    let project = twenty("task: generation", "type: inv");
    // `!a7` is wrong the first time of every two, and `!a3` always.
    let times = std::sync::atomic::AtomicUsize::new(0);
    let model = server(move |asked| match asked.body["text"].as_str().unwrap() {
        "!a7" => json!(times.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 2),
        text => json!(usize::from(text != "!a3")),
    });
    let flags = ["--model", &model.url, "--concurrency", "1", "--cache-key", "k"];
    let first = project.results(&flags);
    assert_eq!(counts(&first["tests"][0]), [18, 1, 1, 0]);
    let again = project.results(&flags);
    assert_eq!((&again["tests"], &again["usage"]["calls"]), (&first["tests"], &json!(0)));
    for (shard, file) in [("1/2", "1.json"), ("2/2", "2.json")] {
        let run = ["run", "suite.yaml", "--shard", shard, "--json", file];
        project.run(&[&run[..], &flags].concat()).exits(0);
    }
    let merged = project.run(&["merge", "1.json", "2.json", "--json"]).exits(0).json();
    assert_eq!(merged["tests"], first["tests"]);
}

#[test]
fn a_large_fault_is_caught_through_noise() {
    let worded = server(|asked| match is_variant(asked) {
        true => json!("No."),
        false => json!(["Yes.", "Yes, there is."][dice(asked.number, 2)]),
    });
    let stray = server(|asked| json!(is_variant(asked) != (dice(asked.number, 20) == 0)));
    for (model, top) in [(&worded, ""), (&worded, "repeats: 2"), (&stray, "")] {
        let project = twenty(&format!("task: generation\n{top}"), "type: inv");
        let results = project.results(&["--model", &model.url, "--concurrency", "1"]);
        assert_eq!(results["tests"][0]["failure_rate"], 1.0, "{top}");
    }
}

/// The probability of `good` is a twentieth part of `level`.
fn classifier(level: impl Fn(&crate::fake::Asked) -> usize + Send + Sync + 'static) -> Fake {
    Fake::start(move |asked| {
        let good = level(asked) as f64 / 20.0;
        respond("200 OK", json!({"bad": 1.0 - good, "good": good}))
    })
}

#[test]
fn a_classifier_is_not_failed_for_noise_but_for_a_fault_beneath_it() {
    let coin = classifier(|asked| [2, 18][dice(asked.number, 2)]);
    let dropout = classifier(|asked| 12 + dice(asked.number, 7));
    let faulty = classifier(|asked| dice(asked.number, 7) + if is_variant(asked) { 1 } else { 12 });
    let dir = "type: dir, expect: {not_down: good}";
    for (model, test, rate) in [
        (&coin, "type: inv", Value::Null),
        (&dropout, dir, Value::Null),
        (&dropout, "type: inv", json!(0.0)),
        (&faulty, "type: inv", json!(1.0)),
        (&faulty, dir, json!(1.0)),
    ] {
        let project = twenty("model: {format: plain}", test);
        let run = ["run", "suite.yaml", "--model", &model.url, "--concurrency", "1"];
        let ran = project.run(&[&run[..], &["--json", "out.json"]].concat()).exits(0);
        assert_eq!(ran.stdout.contains("too noisy for a rate"), rate.is_null(), "{}", ran.stdout);
        let results = project.run(&["report", "out.json", "--json"]).json();
        assert_eq!(results["tests"][0]["failure_rate"], rate, "{test}");
        assert_eq!(results["inference"]["inputs"], 40);
    }
}

#[test]
fn a_file_is_judged_on_the_repeats_that_it_has_and_must_have_those_that_are_set() {
    let project = suite("", "type: inv, cases: [{original: a, variants: [b]}]");
    let rows = r#"{"output": 1, "repeats": [2]}
        {"output": 2, "repeats": [1]}"#;
    let flags = ["--model", "predictions:answers.jsonl"];
    assert!(is_unrated(&project.write("answers.jsonl", rows).results(&flags)["tests"][0]));
    let run = [&["run", "suite.yaml", "--repeats", "3"], &flags[..]].concat();
    project.run(&run).exits(3).says("fewer answers than `repeats` asks for");
}
