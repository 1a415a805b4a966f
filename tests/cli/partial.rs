//! What Ctrl-C leaves, and that nothing takes it for a whole run.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Project, Ran, counts};

const MODEL: [&str; 2] = ["--model", "cmd:sh model.sh"];

/// Two gated tests of 10 cases, and 10 rows. The model answers at once, but for the input `stop`:
/// if the pipe `stall` exists, it says so there and answers no more.
fn project(answer: &str, stop: &str) -> Project {
    let project = Project::with_suite(
        "labels: [negative, positive]\nmax_failure_rate: 0\nlexicons: {n: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}\n\
         data: {rows: {file: rows.csv, text: text, label: label}}\ntests:\n\
         - {name: first, capability: A, type: mft, template: 'a {n}', expect: positive}\n\
         - {name: second, capability: A, type: mft, template: 'b {n}', expect: positive}\n\
         evaluate: [{name: rows, data: rows}]",
    );
    let rows: String = (0..10).map(|n| format!("c {n},positive\n")).collect();
    project.write("rows.csv", format!("text,label\n{rows}"));
    project.write(
        "model.sh",
        format!(
            r#"while read -r line; do
                if [ "$line" = '"{stop}"' ] && [ -e stall ]; then echo > stall; cat > /dev/null; fi
                echo '{answer}'
            done"#
        ),
    );
    project
}

fn classifier(stop: &str) -> Project {
    project(r#"{"label": "positive"}"#, stop)
}

/// Presses Ctrl-C when the model stalls.
fn interrupt(project: &Project, arguments: &[&str]) -> Ran {
    let pipe = project.path("stall");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = project.command(arguments);
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ((sender, stalled), reader) = (mpsc::channel(), pipe.clone());
    std::thread::spawn(move || sender.send(std::fs::read(reader)));
    while stalled.recv_timeout(Duration::from_millis(50)).is_err() {
        assert_eq!(run.try_wait().unwrap(), None, "the run ended before its model stalled");
    }
    let kill = format!("kill -INT {}", run.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let output = run.wait_with_output().unwrap();
    std::fs::remove_file(pipe).unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Ran { code: output.status.code(), stdout, stderr }.exits(130)
}

fn run<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["run", "suite.yaml"], &MODEL[..], flags].concat()
}

fn read(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

fn saved(project: &Project, name: &str) -> Value {
    serde_json::from_str(&read(project, name)).unwrap()
}

#[test]
fn every_format_holds_the_cases_so_far_and_says_that_they_are_partial() {
    const WORDS: &str = "Partial results: the run was interrupted after 14 of 30 cases";
    let project = classifier("b 4");
    let formats = "--json a.json --html a.html --junit a.xml --markdown a.md --csv a.csv";
    let ran = interrupt(&project, &run(&Vec::from_iter(formats.split(' ')))).shows(WORDS);
    let results = saved(&project, "a.json");
    assert_eq!((&results["partial"], &results["gates"]), (&json!(true), &json!([])));
    assert_eq!(results["unjudged"], json!({"tests": {"second": 6}, "evaluations": {"rows": 10}}));
    assert_eq!([0, 1].map(|test| counts(&results["tests"][test])), [[10, 0, 0, 0], [4, 0, 0, 0]]);
    for name in ["a.html", "a.xml", "a.md"] {
        assert!(read(&project, name).contains(WORDS), "{name}");
    }
    assert!(read(&project, "a.xml").contains(r#"tests="4" failures="0" errors="1""#));
    assert!(read(&project, "a.xml").contains("interrupted with 6 cases left"));
    let sheet = read(&project, "a.csv");
    let marks: Vec<_> = sheet.lines().map(|line| line.rsplit(',').next().unwrap()).collect();
    assert_eq!(marks, [&["partial"][..], &["true"; 14]].concat());
    assert_eq!(project.run(&["report", "a.json"]).exits(130).stdout, ran.stdout);

    assert_eq!(project.run(&["cache", "info", "--json"]).json()["unfinished_runs"], 1);
    let whole = project.results(&MODEL);
    assert_eq!((whole.get("partial"), counts(&whole["tests"][1])), (None, [10, 0, 0, 0]));
}

#[test]
fn a_run_is_partial_if_it_stops_while_a_written_failure_is_asked_again() {
    let project = Project::with_suite(
        "task: generation\ntests: [{name: t, capability: A, type: inv, cases: [a], perturb: {append: b}}]",
    );
    // It repeats the original and the variant, and stalls at the third question.
    let answer = r#"read -r line; echo "$line""#;
    project.write(
        "model.sh",
        format!("{answer}; {answer}; read -r line; echo > stall; cat > /dev/null"),
    );
    interrupt(&project, &run(&["--json", "a.json"]));
    let results = saved(&project, "a.json");
    assert_eq!((&results["partial"], counts(&results["tests"][0])), (&json!(true), [0, 1, 0, 0]));
    assert_eq!(project.run(&["cache", "info", "--json"]).json()["unfinished_runs"], 1);
}

#[test]
fn partial_results_are_no_baseline_no_side_of_a_comparison_and_no_shard() {
    let project = classifier("b 4");
    project.run(&run(&["--json", "whole.json"])).exits(0);
    interrupt(&project, &run(&["--shard", "1/1", "--json", "cut.json"]));
    project.run(&run(&["--shard", "1/1", "--json", "shard.json"])).exits(0);
    for arguments in [
        &["compare", "whole.json", "cut.json"][..],
        &["compare", "cut.json", "whole.json"],
        &["merge", "cut.json"],
        &["merge", "shard.json", "--baseline", "cut.json"],
        &run(&["--baseline", "cut.json"]),
    ] {
        project.run(arguments).exits(2).says("`cut.json` holds partial results: shard 1/1 was");
    }
}

#[test]
fn partial_results_do_not_replace_their_baseline_and_are_not_compared_with_it() {
    let project = classifier("b 4");
    project.run(&run(&["--json", "main.json"])).exits(0);
    let baseline = read(&project, "main.json");
    interrupt(&project, &run(&["--baseline", "main.json", "--json", "main.json"]))
        .says("the JSON goes to `main.partial.json`");
    assert_eq!(read(&project, "main.json"), baseline);
    assert_eq!(saved(&project, "main.partial.json").get("comparison"), None);
}

#[test]
fn a_run_that_has_judged_nothing_of_its_model_writes_nothing() {
    for (stop, flags) in
        [("a 0", &MODEL[..]), ("b 4", &["--baseline-model", MODEL[1], "--model", "cmd:false"])]
    {
        let project = classifier(stop);
        project.write("a.json", "earlier");
        let ran =
            interrupt(&project, &[&["run", "suite.yaml", "--json", "a.json"], flags].concat());
        assert_eq!((&*ran.stdout, &*read(&project, "a.json")), ("", "earlier"));
    }
}

#[test]
fn eval_keeps_the_rows_so_far_alone_or_beside_a_model_that_finished() {
    let project = classifier("c 3");
    let eval = ["eval", "rows.csv", "--json", "a.json", "--html", "a.html"];
    interrupt(&project, &[&eval[..], &MODEL].concat()).shows("interrupted after 3 of 10 rows");
    assert_eq!(saved(&project, "a.json")["evaluations"][0]["rows"], 3);

    project.write("answers.jsonl", "{\"label\": \"positive\"}\n".repeat(10));
    let models =
        ["--model", "predictions:answers.jsonl", MODEL[0], MODEL[1], "--model", "cmd:false"];
    interrupt(&project, &[&eval[..], &models].concat()).shows("model #2 was interrupted after 3");
    let all = saved(&project, "a.json");
    let marks = ["/partial", "/runs/0/partial", "/runs/1/partial", "/runs/2"];
    assert_eq!(marks.map(|path| all.pointer(path).is_some()), [true, false, true, false]);
    assert!(read(&project, "a.html").contains("Partial results: model #2"));
}

#[test]
fn a_generation_suite_keeps_the_cases_that_need_no_further_model() {
    let project = project(r#"{"output": "yes"}"#, "c 2");
    project.write(
        "suite.yaml",
        "task: generation\nrepeats: 2\nlexicons: {n: [0, 1, 2, 3]}\ntests:\n\
         - {name: scored, capability: A, type: inv, template: {original: 'a {n}', variants: ['b {n}']}, expect: similar}\n\
         - {name: plain, capability: A, type: mft, template: 'c {n}', expect: {equals: 'yes'}}",
    );
    // Equal answers need no score, but one that differs does.
    let script = read(&project, "model.sh");
    let other = r#"[ "$line" = '"b 3"' ] && echo '{"output": "no"}' || echo '{"output""#;
    project.write("model.sh", script.replace(r#"echo '{"output""#, other));
    let results = interrupt(&project, &run(&["--json"])).json();
    assert_eq!(results["unjudged"]["tests"], json!({"scored": 4, "plain": 2}));
    assert_eq!(counts(&results["tests"][1]), [2, 0, 0, 0]);
}
