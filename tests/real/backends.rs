//! The back ends on real models: scikit-learn, transformers, ONNX and libtorch.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{checklist, data, output, python, repository, results};

/// How far a probability may be from that of another implementation.
const TOLERANCE: f64 = 1e-4;
/// On a busy machine, importing Python's packages can outlast the usual limit.
const PATIENT: [&str; 2] = ["--timeout", "600"];

fn script(name: &str) -> String {
    repository("tests/real/backends").join(name).to_str().unwrap().to_owned()
}

fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + Clone + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn probabilities(prediction: &Value) -> Vec<f64> {
    let by_label =
        prediction["probabilities"].as_object().unwrap_or_else(|| panic!("{prediction}"));
    by_label.values().map(|value| value.as_f64().unwrap()).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn a_scikit_learn_pipeline_scores_as_it_does_itself_even_when_it_is_retrained() {
    let scratch = tempfile::tempdir().unwrap();
    let (linear, reviews) = (script("linear.py"), repository("suites/data/reviews.csv"));
    let mut scores = Vec::new();
    for training in [&[][..], &["flipped"]] {
        let mut train = Command::new(python());
        train.current_dir(&scratch).args([&linear, "train"]).arg(&reviews).args(training);
        let own: f64 = output(&mut train).0.trim().parse().unwrap();
        for spec in [
            format!("python:{linear}:predict"),
            format!("python:{linear}:pipeline.predict"),
            format!("cmd:'{}' '{linear}' serve", python()),
        ] {
            let mut eval = checklist(scratch.path());
            eval.arg("eval").arg(&reviews).args([
                "--label",
                "sentiment",
                "--model",
                &spec,
                "--python",
                &python(),
            ]);
            // The function's columns have no names, and these answers fit another order.
            if training == ["flipped"] && spec.ends_with(":predict") {
                let stopped = eval.output().unwrap();
                assert_eq!(stopped.status.code(), Some(2));
                let order = ["--label-map", "0=negative,1=neutral,2=positive"];
                assert!(String::from_utf8_lossy(&stopped.stderr).contains(&order.join(" ")));
                eval.args(order);
            }
            let found =
                results(eval.args(PATIENT))["evaluations"][0]["top_k"]["1"].as_f64().unwrap();
            assert!((found - own).abs() < 1e-12, "{spec}: {found} against {own}");
        }
        scores.push(own);
    }
    assert!(scores[0] > scores[1] + 0.3, "the two pipelines are too alike: {scores:?}");
}

/// The probabilities of a case's text or original, and of each of its variants.
fn answers(case: &Value) -> Vec<Vec<f64>> {
    let asked = std::iter::once(case).chain(items(case, "variants"));
    asked.filter_map(|asked| asked.get("prediction")).map(probabilities).collect()
}

/// Whether two labels nearly tie, or a probability nearly moves by the tolerance or leaves no room.
fn is_near_a_threshold(case: &Value) -> bool {
    let tolerance = case["expect"]["tolerance"].as_f64().unwrap_or(0.0);
    let near = |a: f64, b: f64| (a - b).abs() < TOLERANCE;
    let answers = answers(case);
    answers.iter().enumerate().any(|(place, answer)| {
        let mut ranked = answer.clone();
        ranked.sort_by(|a, b| b.total_cmp(a));
        let moved = |other: &Vec<f64>| {
            answer.iter().zip(other).any(|(a, b)| a != b && near((a - b).abs(), tolerance))
        };
        near(ranked[0], ranked[1])
            || answer.iter().any(|&share| {
                share > 0.0 && (near(share, tolerance) || near(share, 1.0 - tolerance))
            })
            || answers[place + 1..].iter().any(moved)
    })
}

/// Runs the sentiment suite on the built-in engine and on each of `models`, and compares them.
///
/// `$CHECKLIST_TEST_SAMPLES` raises the number of cases of each test.
fn assert_same_verdicts(models: &[&[&str]]) {
    let scratch = tempfile::tempdir().unwrap();
    let samples = std::env::var("CHECKLIST_TEST_SAMPLES").unwrap_or_else(|_| "2".to_owned());
    let cases = |flags: &[&str]| -> Vec<Value> {
        let mut run = checklist(scratch.path());
        run.args(["run", "sentiment", "--no-cache", "--samples", &samples, "--python", &python()]);
        let found = results(run.args(PATIENT).args(flags));
        items(&found, "tests").flat_map(|test| items(test, "cases")).cloned().collect()
    };
    let expected = cases(&["--exact"]);
    assert!(expected.len() > 100);
    for flags in models {
        let (start, found) = (std::time::Instant::now(), cases(flags));
        assert_eq!(found.len(), expected.len());
        let (mut farthest, mut differing) = (0.0_f64, 0);
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found["id"], expected["id"]);
            farthest =
                farthest.max(distance(&answers(found).concat(), &answers(expected).concat()));
            if found["verdict"] != expected["verdict"] {
                assert!(is_near_a_threshold(expected), "{flags:?}:\n{found}\n{expected}");
                differing += 1;
            }
        }
        let (count, time) = (found.len(), start.elapsed());
        println!(
            "{flags:?}: {differing} of {count} verdicts differ, probabilities by {farthest:.1e}; {time:.1?}"
        );
        assert!(farthest < TOLERANCE, "{flags:?}");
    }
}

#[test]
fn the_default_model_gives_the_same_verdicts_through_onnx_python_and_http() {
    let (hosted, exported) = (script("hosted.py"), tempfile::tempdir().unwrap());
    let mut server = Command::new(python())
        .arg(&hosted)
        .arg(exported.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_same_verdicts(&[
        &["--model", &format!("onnx:{}", exported.path().display())],
        &["--model", &format!("python:{hosted}:predict")],
        &[
            "--model",
            &format!("http://127.0.0.1:{port}"),
            "--batch-size",
            "16",
            "--concurrency",
            "2",
        ],
    ]);
    // Waiting closes its input, which ends it.
    assert!(server.wait().unwrap().success());
}

#[cfg(feature = "torch")]
#[test]
fn the_default_model_gives_the_same_verdicts_through_torch() {
    assert_same_verdicts(&[&["--model", &format!("torch:hf:{}", crate::support::SST2)]]);
}

/// Has transformers write tiny models for `runtime`, and compares their answers with its own.
fn assert_tiny_models_match(runtime: &str, scratch: &Path) {
    let made = output(Command::new(python()).arg(script("tiny.py")).arg(scratch).arg(runtime)).0;
    let made: Value = serde_json::from_str(made.lines().last().unwrap()).unwrap();
    let pairs: Vec<Vec<String>> = serde_json::from_value(made["pairs"].clone()).unwrap();
    let models = made["expected"].as_object().unwrap();
    assert!(models.len() >= 3);
    for (spec, expected) in models {
        let expected: Vec<Vec<f64>> = serde_json::from_value(expected.clone()).unwrap();
        let found = results(
            checklist(scratch)
                .args(["predict", "--join", "pair", "--model", spec])
                .args(pairs.concat()),
        );
        let found: Vec<_> = items(&found, "predictions").flat_map(probabilities).collect();
        assert!(
            distance(&found, &expected.concat()) < TOLERANCE,
            "{spec}: {found:?} against {expected:?}"
        );
    }
}

#[test]
fn onnx_exports_of_fixed_shape_or_with_external_weights_match_transformers() {
    assert_tiny_models_match("onnx", tempfile::tempdir().unwrap().path());
}

#[cfg(feature = "torch")]
#[test]
fn every_architecture_and_traced_module_matches_transformers_through_torch() {
    assert_tiny_models_match("torch", tempfile::tempdir().unwrap().path());
}

#[test]
fn a_zero_shot_model_beats_chance_on_film_reviews() {
    let scratch = tempfile::tempdir().unwrap();
    let mut eval = checklist(scratch.path());
    eval.args([
        "eval",
        &data("sst2-dev.tsv"),
        "--model",
        "zero-shot:hf:sentence-transformers/all-MiniLM-L6-v2",
    ]);
    eval.args(["--describe", "0=It was terrible.", "--describe", "1=It was wonderful."]);
    let accuracy = results(&mut eval)["evaluations"][0]["top_k"]["1"].as_f64().unwrap();
    // Chance is 0.51, with a standard error of 0.017 on these 872 rows.
    assert!(accuracy > 0.6, "{accuracy}");
}
