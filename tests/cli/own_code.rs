//! A user's own perturbations and expectations, as commands. Python's are in `tests/real`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Project, counts};
use crate::tiny_model::TinyModel;

/// Runs `body` for each question, which is in `$line`. `say KEY VALUE` replies.
fn script(body: &str) -> String {
    format!(
        r#"say() {{ printf '{{"id": %s, "%s": %s}}\n' "$id" "$1" "$2"; }}
while read -r line; do id=${{line#*:}}; id=${{id%%,*}}; {body}; done"#
    )
}

fn perturbing(body: &str, rest: &str) -> Project {
    let project = Project::with_suite(&format!(
        "tests:\n  - name: own\n    capability: C\n    type: inv\n    perturb: {{cmd: {{use: sh own.sh, timeout: 3}}}}\n{rest}"
    ));
    project.write("own.sh", script(body));
    project
}

#[test]
fn a_command_s_variants_are_held_to_the_rules_of_any_other() {
    let project = perturbing(
        r#"echo chatter; say variants '["order 7 is good", "order 8 is good", "order 7 is fine", "order 7 is fine"]'"#,
        "    cases: [order 7 is good]\n    protect: order \\d\n    variants: 5\nmodel: model",
    );
    TinyModel::sentiment().save(project.path("model"));
    let results = project.results(&["--trust"]);
    let variants = results["tests"][0]["cases"][0]["variants"].as_array().unwrap();
    let edits: Vec<&Value> = variants.iter().map(|variant| &variant["edits"]).collect();
    assert_eq!(edits, [&json!([{"field": 0, "byte_offset": 11, "from": "good", "to": "fine"}])]);
}

#[test]
fn a_command_is_shown_the_field_that_may_change_or_all_of_them() {
    let cases = "    cases: [{a: one, b: two}]\nfields: [a, b]";
    let one = perturbing(
        r#"case $line in *'"input":"two"'*) say variants '"new"';; esac"#,
        &format!("    field: b\n{cases}"),
    );
    let all = perturbing(
        r#"case $line in *'{"a":"one","b":"two"}'*) say variants '{"b": "new"}';; esac"#,
        cases,
    );
    for project in [one, all] {
        assert_eq!(project.cases(&["--trust"])[0]["variants"], json!([{"a": "one", "b": "new"}]));
    }
}

#[test]
fn no_code_runs_without_trust() {
    let project = perturbing("touch ran; say variants null", "    cases: [a]");
    for command in ["expand", "validate", "run"] {
        project.run(&[command, "suite.yaml"]).exits(2).says("which runs code").says("--trust");
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn a_perturbation_that_fails_on_one_input_stops_the_command_and_names_it() {
    for (fault, expected) in [
        ("echo ouch >&2; exit 9", "exit status: 9"),
        ("sleep 100", "no answer in 3 s"),
        ("say error '\"too long\"'", "failed: too long"),
        ("say variants '[7]'", "gave `7` as a variant"),
        ("say text '\"x\"'", "no `variants`"),
        ("id=1; say variants null", "without the `id` of its question"),
        ("echo '{oops'", "not JSON"),
    ] {
        let body = format!(r#"case $line in *second*) {fault};; *) say variants '"x"';; esac"#);
        let project = perturbing(&body, "    cases: [first, second, third]");
        let ran = project.run(&["expand", "suite.yaml", "--trust"]).exits(3).says(expected);
        assert_eq!(ran.says("on `second`").says("suite.yaml:5").stdout, "");
    }
}

#[test]
fn a_perturbation_that_fails_stops_a_run_that_draws_as_it_goes() {
    let project = perturbing("exit 9", "    template: '{city}'\nmodel: model");
    TinyModel::sentiment().save(project.path("model"));
    project
        .run(&["run", "suite.yaml", "--trust", "--margin", "0.1"])
        .exits(3)
        .says("exit status: 9");
}

fn expecting(top: &str, test: &str, body: &str) -> Project {
    let project = Project::with_suite(&format!(
        "{top}\ntests:\n  - {{name: own, capability: C, {test}, expect: {{cmd: {{use: sh own.sh, timeout: 3}}}}}}"
    ));
    project.write("own.sh", script(body));
    TinyModel::sentiment().save(project.path("model"));
    project
}

#[test]
fn an_expectation_passes_fails_and_filters_and_its_results_open_without_it() {
    let project = expecting(
        "model: model",
        "type: mft, cases: [good, bad, skip]",
        r#"case $line in *skip*) say passed null;; *'"label":"POSITIVE"'*) say passed true;; *) say passed '[false, "too gloomy"]';; esac"#,
    );
    project.run(&["run", "suite.yaml"]).exits(2).says("--trust");
    project.run(&["run", "suite.yaml", "--trust", "--json", "a.json"]).exits(0).shows("too gloomy");
    std::fs::remove_file(project.path("own.sh")).unwrap();
    let reopened =
        project.run(&["report", "a.json", "--json", "-", "--html", "a.html"]).exits(0).json();
    assert_eq!(counts(&reopened["tests"][0]), [1, 1, 1, 0]);
    project
        .run(&["report", "a.json"])
        .exits(0)
        .shows("to pass `cmd:sh own.sh`")
        .shows("too gloomy");
    project
        .run(&["compare", "a.json", "a.json"])
        .exits(1)
        .shows("no case is newly failing")
        .shows("the baseline passes too few");
}

#[test]
fn an_expectation_that_fails_errs_its_own_case_and_no_other() {
    for fault in [
        "exit 9",
        "sleep 100",
        "say passed 1",
        "say passed '\"yes\"'",
        "say ok true",
        "say error 1",
    ] {
        let body = format!("case $line in *second*) {fault};; *) say passed true;; esac");
        let project = expecting("model: model", "type: mft, cases: [first, second, third]", &body);
        let results = project.run(&["run", "suite.yaml", "--trust", "--json", "-"]).exits(3).json();
        let test = &results["tests"][0];
        assert_eq!(
            (counts(test), &test["cases"][1]["verdict"]),
            ([2, 0, 0, 1], &json!("errored")),
            "{fault}"
        );
    }
}

#[test]
fn an_expectation_sees_each_variant_beside_its_original_in_either_task() {
    let writer = "task: generation\nmodel: 'cmd:sh echo.sh'";
    for (top, worse) in [
        ("model: model", r#""label":"NEGATIVE"*"original":{"input":"good""#),
        (writer, r#""output":"bad"*"original":{"input":"good""#),
    ] {
        let pattern =
            worse.split('*').map(|part| format!("'{part}'")).collect::<Vec<_>>().join("*");
        let body =
            format!("case $line in *{pattern}*) say passed false;; *) say passed true;; esac");
        let cases =
            "cases: [{original: good, variants: [great, bad]}, {original: awful, variants: [bad]}]";
        let project = expecting(top, &format!("type: dir, {cases}"), &body);
        project.write("echo.sh", r#"while read -r text; do echo "{\"output\": $text}"; done"#);
        let test = &project.results(&["--trust"])["tests"][0];
        assert_eq!(counts(test), [1, 1, 0, 0], "{top}");
        assert_eq!(test["cases"][0]["variants"][1]["verdict"], "failed");
    }
}
