use serde_json::{Value, json};

use crate::support::{Project, each};

/// The lines and messages of the errors in `suite.yaml`, which standard error must show too.
fn errors(project: &Project) -> Vec<(u64, String)> {
    let ran = project.run(&["validate", "suite.yaml", "--json"]).exits(2);
    let described = |error: &Value| {
        let message = error["message"].as_str().unwrap();
        assert!(ran.stderr.contains(message));
        (error["line"].as_u64().unwrap(), message.to_owned())
    };
    ran.json()["errors"].as_array().unwrap().iter().map(described).collect()
}

/// Each line that ends in `# WORD, WORD` must have one error with each of them, and no other any.
#[track_caller]
fn has_the_marked_errors(project: &Project, suite: &str) {
    let marks =
        (1..).zip(suite.lines()).filter_map(|(line, text)| Some((line, text.split_once(" # ")?.1)));
    let marks: Vec<_> =
        marks.flat_map(|(line, words)| words.split(", ").map(move |word| (line, word))).collect();
    let found = errors(project.write("suite.yaml", suite));
    let agree = |((line, word), (at, message)): (&(u64, &str), &(u64, String))| {
        line == at && message.contains(word)
    };
    assert!(found.len() == marks.len() && marks.iter().zip(&found).all(agree), "{found:#?}");
}

#[test]
fn every_error_is_reported_once_and_none_that_follows_from_another() {
    let project = Project::new();
    has_the_marked_errors(
        project.write("rows.csv", "text,label\nsome words,positive\n"),
        "labels: [negative, positive]
sead: 1 # `sead`
max_failure_rate: 25 # from 0 to 1
capabilities: {Lost: {min_judged: 2, max_failure_rate: 0.5}}
lexicons:
  thing: [seat]
  empty: [] # is empty
  gone: {file: gone.txt} # cannot read
data:
  rows: {file: rows.csv, text: txt} # `txt`
  absent: absent.csv # cannot read
include:
  - robustness: {data: absent}
  - negatoin # `negatoin`
tests:
  - name: many
    capability: A
    type: mft
    template: '{thng} {empty} {gone} {zzz|uper}' # `thng`, `uper`
    expect: negatve # `negatve`
    samples: 0 # 1 or more
    colour: red # `colour`
  - name: no rows
    capability: Lost
    type: inv
    data: absent
    perturb: [typoes, {case: {to: small}}] # `typoes`, `small`
  - name: no type # `type` is missing
    capability: B
    template: '{citty}' # `citty`
    vary: citty
  - {name: many, capability: C, type: mft, cases: [a], expct: positive} # repeated, `expct`
  - {name: direction, capability: C, type: dir, cases: [a], perturb: zzz, expect: {up: zzz}} # `zzz`, `zzz`
  - {name: fine, capability: C, type: mft, data: rows}
  - {name: idle, capability: C, type: inv, cases: [a]} # needs variants
  - {name: vast, capability: C, type: mft, template: '{city}{city1}{city2}', expect: positive} # limit
evaluate:
  - {data: absent}
  - {data: rows, top_k: [0], slices: [shop]} # 1 or more, `shop`
",
    );
}

#[test]
fn errors_in_packs_and_files_of_cases_are_reported_with_the_suites() {
    let project = Project::with_suite(
        "labels: [a, b]
model: cmd:run
include: [pack.yaml, negation]
tests:
  - {name: t, capability: C, type: mft, cases: {file: cases.jsonl}}
  - {name: u, capability: C, type: mft, cases: [x], expect: c}",
    );
    project.write("cases.jsonl", r#"{"text": "x", "expected": "a"}"#).write(
        "pack.yaml",
        "tests:\n- {name: p, capability: C, type: inv, template: '{zzz}', perturb: yyy}",
    );
    let found = errors(&project);
    let expected = ["`negative`", "`expected`", "`zzz`", "`yyy`", "may not name", "label `c`"];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(
        found.iter().zip(expected).all(|((_, message), word)| message.contains(word)),
        "{found:#?}"
    );
}

#[test]
fn the_tests_of_a_misspelt_task_are_read_as_was_meant() {
    has_the_marked_errors(
        &Project::new(),
        "task: generatoin # `generatoin`
tests:
  - {name: a, capability: C, type: mft, template: '{zzz}', expect: {contains: x}} # `zzz`
",
    );
}

#[test]
fn an_error_in_an_include_hides_none_in_its_pack() {
    let project = Project::new();
    let pack = "tests: [{name: p, capability: C, type: mft, template: '{zzz}', expect: a}]";
    for arguments in ["skip: [yyy]", "override: {yyy: {}}", "override: {p: {yyy: 1}}", "yyy: 1"] {
        let suite = format!("include: [pack.yaml: {{{arguments}}}]");
        let found = errors(project.write("pack.yaml", pack).write("suite.yaml", suite));
        let [(_, of_pack), (_, of_suite)] = &found[..] else { panic!("{found:#?}") };
        assert!(of_pack.contains("`zzz`") && of_suite.contains("`yyy`"), "{found:#?}");
    }
}

/// The codes of the warnings of a suite with this `top` and these tests, each on one line.
fn warnings(top: &str, tests: &[&str]) -> Vec<String> {
    let test = |(n, keys): (usize, &&str)| {
        let kind = if keys.contains("type:") { "" } else { "type: mft," };
        format!("\n- {{name: t{n}, capability: C, {kind} {keys}}}")
    };
    let tests: String = tests.iter().enumerate().map(test).collect();
    let project = Project::with_suite(&format!("{top}\ntests:{tests}"));
    let rows: String = (0..40).map(|n| format!("plain row {},a\n", "x".repeat(n + 3))).collect();
    project.write("rows.csv", format!("text,label\n{rows}Maria came,a\n"));
    project.write("twice.csv", "text,label\none,a\none,a\ntwo,a\ntwo,b\n");
    let ran = project.run(&["validate", "suite.yaml", "--json"]).exits(0);
    let json = ran.json();
    let warnings = json["warnings"].as_array().unwrap();
    assert_eq!(ran.stderr.matches("warning: ").count(), warnings.len());
    each(warnings, "code").into_iter().map(str::to_owned).collect()
}

#[test]
fn what_makes_a_test_lie_is_warned_of_and_its_innocent_twin_is_not() {
    let (rows, fruit) = ("data: {rows: rows.csv}", "lexicons: {x: [pear, apple]}");
    let (plain, gated) =
        ("cases: [w], expect: a", "template: '{city}', expect: a, max_failure_rate: 0.05");
    let table: &[(&str, &[&str], &[&str])] = &[
        (rows, &["type: inv, data: rows, perturb: names, samples: 5"], &["rare_perturbation"]),
        (rows, &["type: inv, data: rows, perturb: dates"], &["rare_perturbation"]),
        (rows, &["type: inv, data: rows, perturb: typos"], &[]),
        ("", &["cases: [w, v, w], expect: a"], &["duplicate"]),
        ("", &["template: ['{season}', '{season|lower}'], expect: a"], &["duplicate"]),
        ("", &[plain, plain], &["duplicate"]),
        ("lexicons: {x: [p, q, p]}", &["template: '{x}', expect: a"], &["duplicate"]),
        (
            "data: {rows: twice.csv}\nevaluate: [{data: rows}]",
            &[plain],
            &["duplicate", "conflicting_labels"],
        ),
        ("", &[plain, "cases: [w], expect: b"], &["conflicting_labels"]),
        (
            "",
            &["template: '{season}', expect: A", "cases: [winter], expect: {not: a}"],
            &["conflicting_labels"],
        ),
        (
            "labels: [a, b]",
            &["cases: [w], expect: {not: a}", "cases: [w], expect: {not: b}"],
            &["conflicting_labels"],
        ),
        ("", &[plain, "cases: [w], expect: [b, A]", "cases: [w], expect: {label: b, top: 2}"], &[]),
        (fruit, &["template: 'I ate a {x}', expect: a"], &["article"]),
        (fruit, &["template: 'An {x} fell', expect: a"], &["article"]),
        (
            fruit,
            &["type: inv, cases: [w], perturb: {append: 'What a {x}!'}, variants: 2"],
            &["article"],
        ),
        (fruit, &["template: ['{a:x}', 'Plan A {x}', 'a {season}a {x}'], expect: a"], &["article"]),
        (
            fruit,
            &[
                "template: ['{a:x}', 'Plan A {x}', 'a {month}', 'tea {x}'], expect: a, lexicons: {month: [May]}",
            ],
            &[],
        ),
        ("", &["template: 'so  {season}', expect: a"], &["doubled_space"]),
        ("lexicons: {x: ['', very]}", &["template: 'so {x} good', expect: a"], &["doubled_space"]),
        ("lexicons: {x: ['', 'very ']}", &["template: 'so {x}good', expect: a"], &[]),
        (fruit, &[plain], &["unused_lexicon"]),
        ("", &["cases: [w], expect: a, lexicons: {x: [p]}"], &["unused_lexicon"]),
        ("lexicons: {thing: [p]}\ninclude: [logic]", &[plain], &["unused_lexicon"]),
        (
            "lexicons: {thing: [pen]}\ninclude: [logic: {lexicons: {thing: {from: thing}}}]",
            &[plain],
            &[],
        ),
        (
            "lexicons: {city: [Oslo]}",
            &["type: inv, cases: [We flew to Lima.], perturb: locations"],
            &[],
        ),
        // With no failure, Wilson's upper end is 3.84 / (n + 3.84): above 0.05 up to n = 72.
        ("", &[&format!("{gated}, samples: 72")], &["too_few_cases"]),
        ("", &[&format!("{gated}, samples: 73")], &[]),
        ("", &[&format!("{gated}, samples: 73, min_judged: 80")], &["too_few_cases"]),
        ("max_failure_rate: 0", &[plain], &[]),
        (
            &format!("{rows}\nevaluate: [{{data: rows, min_top_k: 0.95}}]"),
            &[plain],
            &["too_few_cases"],
        ),
    ];
    for (top, tests, expected) in table {
        assert_eq!(warnings(top, tests), *expected, "{top} {tests:?}");
    }
}

#[test]
fn warnings_come_beside_errors_but_not_from_them() {
    let project = Project::with_suite(
        "lexicons: {thing: [seat], spare: [p]}
tests:
  - {name: t, capability: C, type: mft, template: 'The {thng}', expect: a}
  - {name: u, capability: C, type: mft, template: 'a {season}', expect: a}",
    );
    let json = project.run(&["validate", "suite.yaml", "--json"]).exits(2).json();
    assert_eq!(each(json["warnings"].as_array().unwrap(), "code"), ["article", "unused_lexicon"]);
    assert_eq!([&json["valid"], &json["warnings"][0]["line"]], [&json!(false), &json!(4)]);
}

#[test]
fn no_shipped_suite_draws_a_warning() {
    let project = Project::new();
    let suites = project.run(&["list", "suites", "--json"]).exits(0).json();
    for name in each(suites["suites"].as_array().unwrap(), "name") {
        let ran = project.run(&["validate", name, "--json"]).exits(0);
        assert!(ran.json()["warnings"] == json!([]), "{}", ran.stderr);
    }
}

#[test]
fn a_bad_mask_does_not_bring_in_the_default_model() {
    has_the_marked_errors(
        &Project::new(),
        "mask: ./gone # cannot read
tests:
  - {name: a, capability: C, type: mft, template: 'a {mask}', expect: x}
",
    );
}
