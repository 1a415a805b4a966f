//! What a run spends: the forecast, the cap, the cache, and resuming.

use std::collections::HashMap;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{server, suite};
use crate::fake::{Fake, respond};
use crate::support::{Project, counts};

/// Ten inputs, each asked twice.
fn twenty_calls() -> Project {
    let top = "repeats: 2\nlexicons: {n: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}";
    suite(top, r#"type: mft, template: "{n}", expect: {equals: "{n}"}"#)
}

fn forecast(project: &Project, flags: &[&str]) -> Value {
    project.results(&[flags, &["--dry-run"]].concat())["calls"].clone()
}

fn echo() -> Fake {
    server(|asked| asked.body["text"].clone())
}

#[test]
fn a_dry_run_counts_the_calls_that_the_run_then_makes_and_touches_nothing() {
    let (project, model) = (twenty_calls(), echo());
    project.write("out.json", "earlier results");
    let flags = ["--model", &model.url, "--cache-key", "k"];
    project
        .run(&[&["run", "suite.yaml", "--dry-run", "--json", "out.json"], &flags[..]].concat())
        .exits(0)
        .shows("20 calls");
    assert_eq!(std::fs::read_to_string(project.path("out.json")).unwrap(), "earlier results");
    assert!(model.asked().is_empty() && !project.path("../cache").exists());
    assert_eq!(forecast(&project, &["--model", "cmd:touch started"]), 20);
    assert!(!project.path("started").exists());

    // The key holds the repeat, the prompt and the parameters.
    for (more, calls) in [
        (&["--samples", "3"][..], 6),
        (&[], 14),
        (&[], 0),
        (&["--repeats", "3"], 10),
        (&["--prompt", " {text}"], 20),
        (&["--parameter", "seed=1"], 20),
    ] {
        let (flags, before) = ([&flags[..], more].concat(), model.asked().len());
        assert_eq!(forecast(&project, &flags), calls, "{more:?}");
        assert_eq!(project.results(&flags)["usage"]["calls"], calls, "{more:?}");
        assert_eq!(model.asked().len() - before, calls, "{more:?}");
    }
}

#[test]
fn a_dry_run_finds_the_cached_answers_of_a_suite_whose_rows_have_labels() {
    let project = Project::with_suite(
        "task: generation
data:
  rows: {file: rows.csv, text: text, label: label}
tests:
  - {name: t, capability: C, type: inv, data: rows, perturb: {append: x}, repeats: 1}",
    );
    project.write("rows.csv", "text,label\none,a\ntwo,b\n");
    let model = echo();
    let flags = ["--model", &model.url, "--cache-key", "k"];
    assert_eq!(project.results(&flags)["usage"]["calls"], 4);
    assert_eq!(forecast(&project, &flags), 0);
}

#[test]
fn a_capped_run_stops_and_the_next_goes_on_from_there() {
    let (project, model) = (twenty_calls(), echo());
    let run = ["run", "suite.yaml", "--model", &model.url, "--max-calls", "12"];
    project.run(&run).exits(3).says("`--max-calls 12` was reached");
    assert_eq!(model.asked().len(), 12);
    let resume = [&run[2..], &["--resume"]].concat();
    assert_eq!([&run[2..], &resume].map(|flags| forecast(&project, flags)), [20, 8]);
    // Another run on the same model ends only its own part.
    let suite = std::fs::read_to_string(project.path("suite.yaml")).unwrap();
    project.write("other.yaml", suite.replace("0, 1, 2, 3, 4, 5, 6, 7, 8, 9", "x"));
    project.run(&["run", "other.yaml", "--model", &model.url]).exits(0);
    assert_eq!(counts(&project.results(&resume)["tests"][0]), [10, 0, 0, 0]);
    assert_eq!(model.asked().len(), 22);
    assert_eq!(forecast(&project, &resume), 20, "a finished run leaves nothing");
}

#[test]
fn the_cap_counts_retries_and_holds_for_classifiers_and_across_models() {
    let busy = Fake::start(|_| respond("429 Busy\r\nretry-after: 0", ""));
    let flags = ["--model", &busy.url, "--concurrency", "1", "--max-calls", "3"];
    twenty_calls().run(&[&["run", "suite.yaml"], &flags[..]].concat()).exits(3);
    assert_eq!(busy.asked().len(), 3);

    let model = echo();
    let twice =
        ["--model", &model.url, "--model", &format!("{}/b", model.url), "--max-calls", "25"];
    twenty_calls().run(&[&["run", "suite.yaml"], &twice[..]].concat()).exits(3);
    assert_eq!(model.asked().len(), 25);

    let project = Project::with_suite(
        "tests: [{name: t, capability: C, type: mft, cases: [a, b, c], expect: x}]",
    );
    let command = r#"cmd:while read -r x; do echo >> log; echo '{"label": "x"}'; done"#;
    assert_eq!(forecast(&project, &["--model", command]), 3);
    project.run(&["run", "suite.yaml", "--model", command, "--max-calls", "2"]).exits(3);
    assert_eq!(std::fs::read(project.path("log")).unwrap().len(), 2);
}

/// Runs until `is_halfway` returns, kills the run with SIGKILL, and resumes it.
fn kill_and_resume(project: &Project, flags: &[&str], is_halfway: impl FnOnce()) -> Value {
    let mut command = project.command(&[&["run", "suite.yaml"], flags].concat());
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    is_halfway();
    run.kill().unwrap();
    run.wait().unwrap();
    project.results(&[flags, &["--resume"]].concat())
}

#[test]
fn killed_half_way_a_run_repeats_no_call_that_a_server_finished() {
    // Four threads ask. Once each hangs on a request, all the answers before have been taken in.
    let (hanging, heard) = mpsc::channel();
    let model = server(move |asked| {
        if (10..14).contains(&asked.number) {
            hanging.send(()).unwrap();
            std::thread::sleep(Duration::from_secs(600));
        }
        asked.body["text"].clone()
    });
    let flags = ["--model", &model.url, "--concurrency", "4"];
    let results = kill_and_resume(&twenty_calls(), &flags, || heard.iter().take(4).for_each(drop));
    assert_eq!(counts(&results["tests"][0]), [10, 0, 0, 0]);
    let mut finished = HashMap::new();
    for asked in model.asked().iter().filter(|asked| !(10..14).contains(&asked.number)) {
        *finished.entry(asked.body["text"].to_string()).or_insert(0) += 1;
    }
    assert_eq!(finished.into_values().collect::<Vec<_>>(), [2; 10]);
    assert_eq!([&results["usage"]["calls"], &results["usage"]["cached"]], [10, 10]);
}

#[cfg(unix)]
#[test]
fn killed_half_way_a_run_repeats_no_call_that_a_command_finished_unless_its_script_changed() {
    let script = r#"while read -r x; do
        if [ "$x" = '"5"' ] && mkdir hung 2>/dev/null; then sleep 600; fi
        echo "$x" >> "$1"; echo "{\"output\": $x}"
    done"#;
    for (edit, calls) in [("", 20), ("\n# mended", 30)] {
        let project = twenty_calls();
        project.write("model.sh", script);
        let results = kill_and_resume(&project, &["--model", "cmd:sh model.sh log"], || {
            while !project.path("hung").exists() {
                std::thread::sleep(Duration::from_millis(10));
            }
            project.write("model.new", format!("{script}{edit}"));
            std::fs::rename(project.path("model.new"), project.path("model.sh")).unwrap();
        });
        assert_eq!(counts(&results["tests"][0]), [10, 0, 0, 0]);
        assert_eq!(std::fs::read_to_string(project.path("log")).unwrap().lines().count(), calls);
    }
}

#[test]
fn the_answers_before_a_server_is_lost_are_kept() {
    let model = Fake::start(|asked| match asked.number {
        8..12 => respond("402 No credit", ""),
        _ => respond("200 OK", json!({"output": asked.body["text"]})),
    });
    let (project, flags) = (twenty_calls(), ["--model", &model.url, "--concurrency", "1"]);
    project.run(&[&["run", "suite.yaml"], &flags[..]].concat()).exits(3).says("402");
    assert_eq!(project.results(&[&flags[..], &["--resume"]].concat())["usage"]["calls"], 12);
}

#[cfg(unix)]
#[test]
fn the_answers_before_a_command_breaks_down_are_kept() {
    for fault in ["exit 1", r#"echo '{"error": "no credit"}'"#] {
        let body = format!(r#"case $x in *[0-2]*) echo "$x";; *) {fault};; esac"#);
        let model = format!("cmd:while read -r x; do {body}; done");
        let project = twenty_calls();
        project.run(&["run", "suite.yaml", "--model", &model]).exits(3);
        assert_eq!(forecast(&project, &["--model", &model, "--resume"]), 14, "{fault}");
    }
}

#[test]
fn answers_that_a_surplus_one_may_have_shifted_leave_the_cache() {
    let twice = r#"cmd:while read -r x; do [ "$x" = '"9"' ] && echo "$x"; echo "$x"; done"#;
    let (project, flags) = (twenty_calls(), ["--model", twice, "--cache-key", "k"]);
    project.run(&[&["run", "suite.yaml"], &flags[..]].concat()).exits(3).says("more answers");
    assert_eq!(forecast(&project, &flags), 20);
}
