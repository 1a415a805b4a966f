//! JUnit, Markdown and CSV; `report`; and failures as data.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::support::{Project, each};
use crate::tiny_model::TinyModel;

const SAVED: &str = include_str!("../fixtures/format-1/results.json");

fn project(suite: &str) -> Project {
    let project = Project::with_suite(suite);
    TinyModel::sentiment().save(project.path("model"));
    project
}

fn example() -> Project {
    let project = project(include_str!("../fixtures/format-1/suite.yaml"));
    project.write("rows.csv", include_str!("../fixtures/format-1/rows.csv"));
    project
}

/// Runs a command line in which no argument has a space.
fn run(project: &Project, line: &str) -> crate::support::Ran {
    project.run(&line.split(' ').collect::<Vec<_>>())
}

fn read(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

fn rows(table: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn saved(flag: &str) -> String {
    Project::new().run_with_input(&["report", "-", flag], SAVED).exits(1).stdout
}

#[test]
fn junit_has_a_test_case_for_each_test_and_evaluation_and_fails_the_missed_gate() {
    insta::assert_snapshot!(saved("--junit"));
}

#[test]
fn markdown_leads_with_the_verdict() {
    insta::assert_snapshot!(saved("--markdown"));
}

#[test]
fn csv_has_a_row_for_each_variant() {
    insta::assert_snapshot!(saved("--csv"));
}

#[test]
fn report_draws_byte_for_byte_what_the_run_did() {
    let project = example();
    let flags = |name| {
        format!(
            "--full --json {name}.json --junit {name}.xml --markdown {name}.md --csv {name}.csv"
        )
    };
    let ran = run(&project, &format!("run suite.yaml {}", flags("a"))).exits(1);
    let drawn = run(&project, &format!("report a.json {}", flags("b"))).exits(1);
    assert_eq!(drawn.stdout, ran.stdout);
    for ending in ["json", "xml", "md", "csv"] {
        assert_eq!(read(&project, &format!("b.{ending}")), read(&project, &format!("a.{ending}")));
    }
    assert_eq!(run(&project, "report a.json --markdown -").stdout, read(&project, "a.md"));
}

#[test]
fn paths_that_cannot_serve_are_refused_before_the_model_loads() {
    let project = example();
    for (flags, message) in [
        ("--json - --csv -", "`--json` and `--csv` both go to standard output"),
        ("--junit out --markdown ./model/../out", "`--junit` and `--markdown` both name it"),
        ("--csv suite.yaml", "the command reads that file"),
        ("--csv rows.csv", "the command reads that file"),
        ("--csv model", "it is a folder"),
        ("--csv new/", "it is a folder"),
        ("--junit nowhere/out.xml", "cannot write `nowhere/out.xml`"),
    ] {
        run(&project, &format!("run suite.yaml --model missing {flags}")).exits(2).says(message);
    }
    assert!(!project.path("out").exists());
    project.write("answers.csv", "text,label\n");
    run(&project, "eval rows.csv --model predictions:answers.csv --csv answers.csv")
        .exits(2)
        .says("reads that file");
}

#[test]
fn a_file_that_is_not_whole_results_is_explained() {
    let edited = |pointer: &str, value: Value| {
        let mut results: Value = serde_json::from_str(SAVED).unwrap();
        *results.pointer_mut(pointer).unwrap() = value;
        results.to_string()
    };
    for (contents, message) in [
        (String::new(), "is empty"),
        ("name: suite".to_owned(), "does not hold results"),
        (r#"{"name": "other"}"#.to_owned(), "does not hold results"),
        ("{\"test\": 1}\n{\"test\": 2}".to_owned(), "does not hold results"),
        (SAVED[..SAVED.len() / 2].to_owned(), "is cut short"),
        (edited("/format", json!(3)), "upgrade checklist"),
        (r#"{"format": 3, "all": "new"}"#.to_owned(), "has format 3"),
        (edited("/tests/0/type", json!("xyz")), "unknown variant `xyz`"),
        (edited("/tests/0/failed", json!(u64::MAX)), "failed, but holds"),
        (edited("/tests/0/failure_rate", json!(0.0)), "another rate"),
        (edited("/tests/0/cases/0/text", json!({})), "has no field"),
        (edited("/capabilities", json!([])), "unlisted capability"),
        (edited("/evaluations/0/correct", json!({})), "another accuracy"),
        (edited("/evaluations/0/cases/0/labels", json!([])), "no label"),
    ] {
        let ran = run(Project::new().write("r.json", contents), "report r.json").exits(2);
        assert!(
            ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ").contains(message),
            "{message}: {ran:?}"
        );
    }
}

#[test]
fn results_that_a_shell_has_encoded_again_still_open() {
    let wide =
        format!("\u{feff}{SAVED}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(
        run(Project::new().write("r.json", wide), "report r.json --csv").stdout,
        saved("--csv")
    );
}

/// Results in which every name and text holds what some format would act on.
fn hostile() -> Project {
    let odd = r#"=cmd() <script>]]>|```@octocat ![a](http://a.org) \"&\e[2J\u202e\0\uffff\r[[ATTACHMENT|x]]"#;
    let project = project(&format!(
        r#"name: "{odd}"
model: model
max_failure_rate: 0
tests:
- {{name: "{odd}", capability: "{odd}", description: "{odd}", type: mft, cases: ["{odd} bad"], expect: positive}}
- {{name: b, capability: C, type: inv, known: "{odd}", cases: [{{original: "{odd} good", variants: ["{odd}\n bad"]}}]}}"#
    ));
    run(&project, "run suite.yaml --json r.json --junit r.xml --markdown r.md --csv r.csv")
        .exits(1);
    project
}

#[test]
fn users_text_stays_text_in_every_format() {
    let project = hostile();
    let [xml, markdown, table] = ["r.xml", "r.md", "r.csv"].map(|name| read(&project, name));
    for output in [&xml, &markdown, &table] {
        assert!(output.contains("U+001B") && !output.contains(['\x1b', '\u{202e}', '\0', '\r']));
    }
    assert!(["<script", "]]>", "\u{ffff}"].iter().all(|part| !xml.contains(part)), "{xml}");
    assert!(
        !xml.split("<system-out>").skip(1).any(|out| out
            .split('<')
            .next()
            .unwrap()
            .contains("[[ATTACHMENT|"))
    );
    // The text has three backticks, so all code around it has four.
    let outside_code: String = markdown.split("````").step_by(2).collect();
    assert!(
        ["<script", "@", "http", "=cmd"].iter().all(|part| !outside_code.contains(part)),
        "{markdown}"
    );
    let rows = rows(&table);
    assert!(rows[0]["text"].starts_with("'=cmd()") && rows[1]["text"].ends_with("\n bad"));
    assert!(rows.iter().flat_map(HashMap::values).all(|cell| !cell.starts_with('=')));
}

#[test]
fn no_line_of_a_run_is_a_command_to_a_ci_runner() {
    let project = project(
        "model: model\nmax_failure_rate: 0\ntests:
- {name: '::error::a', capability: '::stop-commands::b', type: mft, cases: ['##[error]bad'], expect: positive}",
    );
    let ran = run(&project, "run suite.yaml").exits(1).shows("\\::error::a");
    for line in ran.stdout.lines().chain(ran.stderr.lines()) {
        assert!(!line.trim_start().starts_with("::") && !line.contains("##["), "{line}");
    }
}

#[test]
fn markdown_of_any_run_fits_a_comment_and_says_what_it_left_out() {
    let test = |number| {
        let name = format!("{number} {}", "長".repeat(90));
        json!({"name": name, "capability": name, "type": "mft", "cases": ["bad"], "expect": "positive"})
    };
    let tests: Vec<_> = (0..300).map(test).collect();
    let project =
        project(&json!({"model": "model", "max_failure_rate": 0, "tests": tests}).to_string());
    let markdown = run(&project, "run suite.yaml --markdown").exits(1).stdout;
    assert!((60_000..65_536).contains(&markdown.len()), "{}", markdown.len());
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
    let shown = markdown.lines().filter(|line| line.contains("| MFT | 1/1 |")).count();
    let last = markdown.lines().last().unwrap();
    assert!(shown > 0 && last.contains(&format!(" {} of 300 tests", 300 - shown)), "{last}");
}

#[test]
fn junit_and_markdown_show_regressions_known_failures_and_tests_that_are_gone() {
    let head = "model: model\ntests:
- {name: kept, capability: C, type: mft, cases: [good], expect: positive, strict: true}
- {name: goal, capability: C, type: mft, cases: [not good], expect: negative, max_failure_rate: 0, known: negation}\n";
    let project = project(&format!(
        "{head}- {{name: gone, capability: C, type: mft, cases: [bad], expect: negative, strict: true}}"
    ));
    run(&project, "run suite.yaml --json before.json").exits(0);
    TinyModel::keywords(&[("NEGATIVE", &["good"]), ("POSITIVE", &["not"])])
        .save(project.path("model"));
    project.write("suite.yaml", head.replace("not good", "not"));
    run(&project, "run suite.yaml --baseline before.json --junit r.xml --markdown")
        .exits(1)
        .shows("❌ 1 regression, 1 gated rate not paired")
        .shows("| kept | 0.0% | 100.0% | 1 | 0 |")
        .shows("(known: negation)")
        .shows("- gone: **gated, but this run lacks it**");
    let xml = read(&project, "r.xml");
    for part in [
        r#"tests="3" failures="2" errors="0" skipped="1""#,
        r#"<failure message="kept regressed: 0.0% → 100.0% fail"#,
        r#"<skipped message="goal: 100.0% fail"#,
        r#"<failure message="the baseline has it, and this run does not""#,
    ] {
        assert!(xml.contains(part), "no {part} in {xml}");
    }
}

#[test]
fn failures_become_rows_with_the_one_label_that_they_should_have() {
    let project = project(
        r#"model: model
labels: [negative, positive]
tests:
- {name: plain, capability: C, type: mft, cases: ["=not good", bad, "=not good"], expect: negative}
- {name: barred, capability: C, type: mft, cases: [not bad], expect: {not: negative}}
- {name: known, capability: C, type: mft, cases: [good, great], expect: positive}
- {name: stays, capability: C, type: inv, cases: [{original: good, variants: [go od, great, not bad]}]}
- {name: turns, capability: C, type: dir, cases: [{original: great, variants: [not great]}], expect: {becomes: {positive: negative}}}
- {name: holds, capability: C, type: dir, cases: [{original: good, variants: [bad]}], expect: {not_down: positive}}
- {name: group, capability: C, type: inv, template: "I {verb} it", lexicons: {verb: [love, hate, see]}, vary: verb}
- {name: tie, capability: C, type: inv, template: "We {verb} it", lexicons: {verb: [love, hate]}, vary: verb}"#,
    );
    run(&project, "run suite.yaml --json r.json").exits(0);
    run(&project, "report r.json --failures rows.csv")
        .exits(0)
        .says("4 rows to train on")
        .says("left out 1 failing case: no single label is expected, only that a score")
        .says("left out 2 failing cases: no row or test gives the label of its original");
    let rows = rows(&read(&project, "rows.csv"));
    let rows: Vec<_> =
        rows.iter().map(|row| ["text", "label", "label_source"].map(|key| &*row[key])).collect();
    let expected = [
        ["=not good", "negative", "suite"],
        ["not bad", "positive", "suite"],
        ["go od", "positive", "suite"],
        ["not great", "negative", "suite"],
    ];
    assert_eq!(rows, expected);
    let evaluated = run(&project, "eval rows.csv --model model --json").exits(0).json();
    assert_eq!(evaluated["evaluations"][0]["top_k"]["1"], 0.0);
}

#[test]
fn a_share_is_kept_back_as_a_suite_that_runs_and_shares_no_text_with_the_rows() {
    let project = project(
        r#"model: model
fields: [title, body]
join: pair
lexicons: {n: [a, b, c, d, e, f, g, h, i, "j\u0085\u202e\" {x}: #"]}
tests:
- {name: negated, capability: C, type: mft, template: {title: "{n}", body: not good}, expect: negative}
- {name: again, capability: C, type: mft, template: {title: "{n|upper}", body: not good}, expect: negative}
- {name: known, capability: C, type: mft, template: [{title: "{n}", body: good}, {title: "{n}", body: great}], expect: positive}
- name: spaced
  capability: D
  type: inv
  template: {original: {title: "{n}", body: good}, variants: [{title: "{n}", body: go od}, {title: "{n}", body: g ood}]}
- name: turned
  capability: D
  type: dir
  template: {original: {title: "{n}", body: great}, variants: [{title: "{n}", body: not great}]}
  expect: {becomes: {positive: negative}, only_if: {original: positive}}"#,
    );
    run(&project, "run suite.yaml --json r.json").exits(0);
    let line = "report r.json --failures - --hold-out held.yaml --hold-out-share 0.7";
    let rows = run(&project, line).exits(0).says("28 failing cases kept back").lines();
    let held = run(&project, "run held.yaml --json").exits(0).json();
    let tests = held["tests"].as_array().unwrap();
    assert_eq!(each(tests, "name"), ["negated", "again", "spaced", "turned"]);
    assert!(tests.iter().all(|test| test["failed"] == 7 && test["passed"] == 0), "{held}");
    assert_eq!((rows.len(), &held["suite"]["pairs"]), (15, &json!(true)));

    let key = |input: &Value| format!("{} {}", input["title"], input["body"]).to_lowercase();
    let trained: HashSet<_> = rows.iter().map(key).collect();
    for case in tests.iter().flat_map(|test| test["cases"].as_array().unwrap()) {
        let variants = case["variants"].as_array().into_iter().flatten().map(|own| &own["input"]);
        let mut inputs = variants.chain([&case["text"], &case["original"]]);
        assert!(inputs.all(|input| !trained.contains(&key(input))), "{case}");
    }
}

#[test]
fn a_share_of_too_little_is_refused_and_nothing_is_written() {
    let project = project(
        "model: model\ntests: [{name: a, capability: C, type: mft, cases: [good], expect: negative}]",
    );
    run(&project, "run suite.yaml --json r.json").exits(0);
    run(&project, "report r.json --failures rows.csv --hold-out held.yaml")
        .exits(2)
        .says("too little");
    run(&project, "report r.json --failures rows.xlsx").exits(2).says("`.csv`, `.tsv` or `.jsonl`");
    assert!(!project.path("rows.csv").exists());
}
