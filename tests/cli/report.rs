//! What a run shows, and what it saves.

mod derived;
mod many_labels;
mod short;

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::support::{Project, Ran};
use crate::tiny_model::TinyModel;

fn project() -> Project {
    let project = Project::with_suite(include_str!("../fixtures/format-1/suite.yaml"));
    project.write("rows.csv", include_str!("../fixtures/format-1/rows.csv"));
    TinyModel::sentiment().save(project.path("model"));
    project
}

#[test]
fn the_report_gives_the_matrix_the_tests_the_examples_and_the_gates() {
    insta::assert_snapshot!(project().run(&["run", "suite.yaml", "--full"]).exits(1).stdout);
}

#[test]
fn by_default_it_ends_on_the_worst_findings_the_gates_and_the_next_step() {
    insta::assert_snapshot!(project().run(&["run", "suite.yaml"]).exits(1).stdout);
}

#[test]
fn colour_comes_only_when_it_is_asked_for_and_changes_no_text() {
    let project = project();
    let run = |variables: &[(&str, &str)]| {
        Ran::of(project.command(&["run", "suite.yaml"]).envs(variables.iter().copied())).stdout
    };
    let (piped, coloured) = (run(&[]), run(&[("CLICOLOR_FORCE", "1")]));
    assert!(coloured.contains('\x1b') && !piped.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped);
    assert_eq!(run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), piped);
}

#[test]
fn long_wide_and_hostile_text_fits_80_columns_and_stays_text() {
    let odd = format!(r"\e[2J\u202e\r{} {}", "日本語".repeat(40), "x".repeat(200));
    let project = Project::with_suite(&format!(
        r#"name: "{odd}"
model: model
max_failure_rate: 0
tests:
- {{name: "{odd}", capability: "{odd}", description: "{odd}", type: mft, cases: ["bad {odd}"], expect: positive}}
- {{name: b, capability: C, type: inv, cases: [{{original: "good {odd}", variants: ["bad {odd}"]}}]}}"#
    ));
    TinyModel::sentiment().save(project.path("model"));
    let ran = Ran::of(project.command(&["run", "suite.yaml"]).env("CLICOLOR_FORCE", "1")).exits(1);
    assert!(!ran.stdout.contains("\x1b[2J") && !ran.stdout.contains(['\u{202e}', '\r']));
    let saved = project.run(&["run", "suite.yaml", "--json"]);
    assert!(
        !saved.stdout.contains('\u{202e}')
            && saved.json()["suite"]["name"].as_str().unwrap().contains('\u{202e}')
    );
    for line in anstream::adapter::strip_str(&ran.stdout).to_string().lines() {
        assert!(line.width() <= 80, "{line}");
    }
}

/// Whether all that `old` holds is in `new`, but for small changes in numbers.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        (Value::Number(new), Value::Number(old)) => {
            (new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-4
        }
        _ => new == old,
    }
}

const SAVED: &str = include_str!("../fixtures/format-1/results.json");

#[test]
fn saved_results_of_format_1_open_whole() {
    let results: checklist::Results = serde_json::from_str(SAVED).unwrap();
    assert!(holds(&serde_json::to_value(results).unwrap(), &serde_json::from_str(SAVED).unwrap()));
}

#[test]
fn a_suite_of_format_1_still_gives_the_same_cases_ids_and_keys() {
    let (new, mut old) = (
        project().run(&["run", "suite.yaml", "--exact", "--json"]).exits(1).json(),
        serde_json::from_str::<Value>(SAVED).unwrap(),
    );
    // One template fails and the other passes, which the saved interval ignores. By hand, they and
    // `seat` raise the variance from 4/3 to 16/3, so the 4 cases are worth (1.960 / 3.182)² of one.
    old["tests"][0]["interval"] = serde_json::json!([0.0230, 0.9770]);
    // A gate on 4 cases needs half of them judged.
    old["gates"][0]["min_judged"] = 2.into();
    for key in ["format", "suite", "seed", "capabilities", "tests", "evaluations", "gates"] {
        assert!(holds(&new[key], &old[key]), "{key}: {}", new[key]);
    }
}
