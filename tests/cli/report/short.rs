//! The short report: what is worst, why, and what to do next.

use crate::support::{Project, Ran};

/// Reads "not" as if it were absent, and calls any text with a seat negative.
const MODEL: &str = r#"cmd:while read -r text; do case $text in
  *seat*|*bad*) echo '{"negative": 0.9, "positive": 0.1}';;
  *) echo '{"negative": 0.1, "positive": 0.9}';;
esac; done"#;

/// 20 sound tests, and then `tests`: each a name, a capability, a template and a label.
fn project(tests: &[[&str; 4]], keys: &str) -> Project {
    let test = |[name, capability, template, label]: [&str; 4]| {
        format!(
            "- {{name: {name}, capability: {capability}, type: mft, template: '{template}', expect: {label}}}\n"
        )
    };
    let sound =
        (0..20).map(|n| test([&format!("sound {n}"), "Words", "{day} was good", "positive"]));
    let tests: String = sound.chain(tests.iter().copied().map(test)).collect();
    let days = Vec::from_iter((1..=20).map(|day| format!("Day {day}"))).join(", ");
    let lexicons = format!("lexicons: {{day: [{days}], thing: [seat, meal, crew]}}");
    let project = Project::with_suite(&format!(
        "labels: [negative, positive]\n{keys}\n{lexicons}\ntests:\n{tests}"
    ));
    project.write("model.sh", &MODEL[4..]);
    project
}

fn run(project: &Project, flags: &[&str]) -> Ran {
    project.run(&[&["run", "suite.yaml", "--model", "cmd:sh model.sh"], flags].concat())
}

/// The title of each finding, and the tests that are named as alike.
fn findings(ran: &Ran) -> Vec<&str> {
    let is_title = |line: &&str| line.get(1..3) == Some(". ") || line.starts_with("   alike");
    ran.stdout.lines().filter(is_title).map(str::trim).collect()
}

const TWO_FAULTS: [[&str; 4]; 5] = [
    ["things", "Words", "{day}, the {thing} was good", "positive"],
    ["denied praise", "Negation", "{day} was not good", "negative"],
    ["denied blame", "Negation", "{day} was not bad", "positive"],
    ["then and now", "Time", "{day}, my seat is good now", "positive"],
    ["more things", "Logic", "{day}, every {thing} was good", "positive"],
];

#[test]
fn one_fault_that_fails_several_tests_is_one_finding() {
    let ran = run(&project(&TWO_FAULTS, ""), &[]).exits(0);
    assert_eq!(
        findings(&ran),
        [
            "1. Negation: denied praise  100.0% of 20 fail",
            "alike: denied blame 100.0%",
            "2. Time: then and now  100.0% of 20 fail",
            "alike: things 33.3%, more things 33.3%",
        ]
    );
    assert!(!ran.stdout.contains("sound 7"), "{}", ran.stdout);
    ran.shows("every case fails; the wrong label is always positive • Day 1 was not good")
        .shows("its failures have \"seat\", which stands out in \"things\"");
}

#[test]
fn two_faults_in_one_capability_are_two_findings_and_each_example_shows_its_cause() {
    let tests = [TWO_FAULTS[0], ["denied praise", "Words", "{day} was not good", "negative"]];
    let ran = run(&project(&tests, ""), &[]).exits(0);
    assert_eq!(findings(&ran).len(), 2, "{}", ran.stdout);
    ran.shows("`{thing}` = seat: 100% against 0% for the rest • Day 1, the seat was good");
}

#[test]
fn tests_are_alike_by_all_their_failing_texts_and_by_no_others() {
    let test = |name: &str, cases: Vec<String>| serde_json::json!({"name": name, "capability": name, "type": "mft", "expect": "negative", "cases": cases});
    let numbers = |from: usize| Vec::from_iter((from..1000).map(|n| n.to_string()));
    let marks = |marks: &str| Vec::from_iter(marks.split(' ').map(String::from));
    let tests = [
        test("a", numbers(0)),
        test("b", numbers(1)),
        test("c", marks("😡 👎")),
        test("d", marks("? ...")),
    ];
    let project = project(&[], "");
    project.write(
        "suite.yaml",
        serde_json::json!({"labels": ["negative", "positive"], "tests": tests}).to_string(),
    );
    let ran = run(&project, &[]).exits(0);
    let starts = findings(&ran).into_iter().map(|line| &line[..8]);
    assert_eq!(Vec::from_iter(starts), ["1. a: a ", "alike: b", "2. c: c ", "3. d: d "]);
}

#[test]
fn what_was_not_judged_is_named() {
    let project = project(&[], "");
    let suite = std::fs::read_to_string(project.path("suite.yaml")).unwrap();
    let idle = "- {name: idle, capability: Words, type: inv, cases: [good], perturb: numbers}";
    project.write("suite.yaml", suite + idle);
    run(&project, &[])
        .exits(0)
        .shows("Not judged: 1 filtered case")
        .shows("No rate for 1 test: idle");
}

#[test]
fn it_fits_a_screen_however_much_fails_and_full_has_the_rest() {
    let names = Vec::from_iter(
        (0..30)
            .map(|n| [format!("test {n}"), format!("C{}", n % 8), format!("{{day}} was bad {n}")]),
    );
    let tests = Vec::from_iter(
        names.iter().map(|[name, capability, template]| [name, capability, template, "positive"]),
    );
    let project = project(&tests, "max_failure_rate: 0.5");
    let short = run(&project, &[]).exits(1).shows("30 of 50 gates missed").shows("and 25 more");
    assert_eq!(findings(&short).iter().filter(|line| line.ends_with("fail")).count(), 5);
    assert!(short.stdout.lines().count() <= 60, "{}", short.stdout);
    let full = run(&project, &["--full"]).exits(1).shows("sound 7").shows("test 29: 100.0% fail");
    assert_eq!(run(&project, &["--examples", "1"]).stdout, full.stdout);
}

#[test]
fn the_next_command_runs_as_it_is_and_replaces_no_saved_results() {
    let project = project(&TWO_FAULTS, "");
    let next = |flags: &[&str]| {
        let ran = run(&project, flags).exits(0);
        let line = ran.stdout.lines().find(|line| line.starts_with("  checklist ")).unwrap();
        shlex::split(line).unwrap().split_off(1)
    };
    let follow = |words: Vec<String>| project.run(&Vec::from_iter(words.iter().map(|it| &**it)));
    follow(next(&[])).exits(0).shows("Day 9 was not good").shows("1 test, 20 cases");
    assert_eq!(next(&["--json", "r.json"]), ["report", "r.json", "--full"]);
    // Run again, this would compare the model with itself.
    assert_eq!(next(&["--baseline", "r.json", "--json", "r.json"]), ["report", "r.json", "--full"]);
    follow(next(&["--junit", "r.xml"])).exits(0).shows("25 tests, 580 cases");
    follow(next(&["--json=-r.json"])).exits(0).shows("sound 7");
}

#[test]
fn a_regression_takes_the_place_of_what_was_weak_already() {
    let project = project(&TWO_FAULTS, "");
    run(&project, &["--json", "old.json"]).exits(0);
    project.write("model.sh", MODEL[4..].replace("*seat*", "*seat*|*every*"));
    let ran = run(&project, &["--baseline", "old.json"]).exits(1);
    assert!(findings(&ran).is_empty(), "{}", ran.stdout);
    ran.shows("Newly failing in Logic: more things").shows("--only 'more things' --examples 10");
}
