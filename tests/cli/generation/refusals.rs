//! Suites that cannot mean what they say.

use super::suite;
use crate::support::Project;

#[track_caller]
fn assert_refused(project: Project, message: &str) {
    let ran = project.run(&["validate", "suite.yaml", "--model", "cmd:cat"]).exits(2);
    let said = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        said.contains(message) && said.contains("suite.yaml:"),
        "no {message:?} in:\n{}",
        ran.stderr
    );
}

#[test]
fn an_expectation_that_cannot_be_judged_or_cannot_fail_is_refused_with_its_line() {
    for (expect, message) in [
        ("subsett", "did you mean `subset`"),
        ("Paris", "write `{equals: …}`"),
        ("{}", "expects nothing"),
        ("{equal: Paris}", "did you mean `equals`"),
        ("contains", "needs a value"),
        ("{contains: ''}", "in every answer"),
        ("{keywords: [a], share: 0}", "share of 0"),
        ("{subset: true, share: 1}", "beside `keywords` or `keeps`"),
        ("{same: false}", "{not: same}"),
        ("{not: [same, differs]}", "{not: {any:"),
        ("{similar: 80}", "from 0 to 1"),
        ("{matches: '('}", "bad regular expression"),
        ("{length: {min: 3, max: 2}}", "no answer has this length"),
        ("{json: {name: string}}", "any JSON fits"),
        ("{json: {type: text}}", "bad JSON Schema"),
        ("{json: {$ref: other.json}}", "another document"),
        ("{json: {file: .hidden.json}}", "is hidden"),
        ("{not_down: positive}", "a tolerance"),
        ("{contains: '{row.answer}'}", "with a `template`"),
        ("{same: true, only_if: {original: same}}", "compares two answers"),
    ] {
        let project = suite(
            "",
            &format!("type: dir, cases: [{{original: a, variants: [b]}}], expect: {expect}"),
        );
        project.write(".hidden.json", r#"{"type": "object"}"#);
        assert_refused(project, message);
    }
}

#[test]
fn a_key_that_does_not_fit_the_test_or_the_task_is_refused_with_its_line() {
    let fine = "type: mft, cases: [a], expect: json";
    for (top, test, message) in [
        ("", "type: mft, cases: [a], expect: same", "needs `type: inv` or `type: dir`"),
        ("", "type: mft, cases: [a]", "nothing is expected"),
        ("", "type: dir, template: '{city}', vary: city, expect: complete", "needs an original"),
        ("", "type: mft, expect: json, cases: [{turns: [a, b]}]", "last turn is not the user's"),
        ("", "type: mft, expect: json, cases: [{turns: [{usr: a}]}]", "did you mean `user`"),
        ("labels: [a, b]", fine, "it is for classifiers"),
        ("repeats: 0", fine, "from 1 to 100"),
        ("prompt: a\nmodel: {prompt: b}", fine, "keep one"),
        ("meaning: {nli: 'cmd:cat'}", fine, "may not name"),
    ] {
        assert_refused(suite(top, test), message);
    }
    for test in [
        "expect: {contains: a}, cases: [a]",
        "expect: a, repeats: 2, cases: [a]",
        "expect: a, cases: [{turns: [a]}]",
    ] {
        let suite = format!("tests: [{{name: t, capability: C, type: mft, {test}}}]");
        assert_refused(Project::with_suite(&suite), "it needs `task: generation`");
    }
}
