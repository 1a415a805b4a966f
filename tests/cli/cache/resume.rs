//! An unfinished run of a model with no fingerprint: kept, and taken up only on request.
#![cfg(unix)]

use std::process::Command;

use crate::support::{Project, Ran, counts};

/// The answer lies in a file that the cache cannot see.
const MODEL: [&str; 2] = ["--model", "cmd:sh model.sh"];

fn project(task: &str, expect: &str, reply: &str) -> Project {
    let project = Project::with_suite(&format!(
        "{task}\ntests: [{{name: polite, capability: Tone, type: mft, \
         template: 'Refund for {{city}}?', samples: 20, expect: {expect}}}]"
    ));
    project.write("model.sh", "while read -r x; do echo >> log; cat reply; echo; done");
    project.write("reply", reply);
    project
}

/// A model that writes and a classifier, each with a reply that fails every case.
fn projects() -> [(Project, &'static str); 2] {
    let writer = r#"{"output": "One moment please"}"#;
    [
        (project("task: generation", "{keywords: [please]}", writer), r#"{"output": "No"}"#),
        (project("labels: [a, b]", "a", r#"{"label": "a"}"#), r#"{"label": "b"}"#),
    ]
}

fn capped(project: &Project, flags: &[&str]) -> Ran {
    let ran = project.run(&[&["run", "suite.yaml"], &MODEL[..], &["--max-calls"], flags].concat());
    assert!(!ran.stdout.contains("Every gate is met"), "{}", ran.stdout);
    ran.exits(3)
}

#[test]
fn after_a_capped_run_and_a_change_every_answer_is_the_new_models() {
    for (project, changed) in projects() {
        capped(&project, &["19"]);
        project.write("reply", changed);
        assert_eq!(counts(&project.results(&MODEL)["tests"][0]), [0, 20, 0, 0]);
    }
}

#[test]
fn a_second_unfinished_run_replaces_the_first() {
    for (project, changed) in projects() {
        capped(&project, &["19"]);
        project.write("reply", changed);
        capped(&project, &["5"]).says("starting afresh");
        let results = project.results(&[&MODEL[..], &["--resume"]].concat());
        assert_eq!(counts(&results["tests"][0]), [0, 20, 0, 0]);
        assert!(results["inference"]["cached"].as_u64() >= Some(4));
    }
}

#[test]
fn the_printed_command_finishes_the_run_whatever_ran_between() {
    for (project, _) in projects() {
        let ran = capped(&project, &["12", "--json", "my results.json"]);
        project.results(&[&MODEL[..], &["--samples", "2"]].concat());
        project.run(&["predict", "--task", "generation", MODEL[0], "cmd:cat", "hello"]).exits(0);
        let (mut shell, binary) = (Command::new("sh"), project.command(&[]));
        shell.args(["-c", ran.stderr.lines().last().unwrap()]).current_dir(project.path(""));
        shell.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let resumed = Ran::of(&mut shell).exits(0).says("resuming an unfinished run");
        assert!(!resumed.stderr.contains("--resume"), "{}", resumed.stderr);
        let results = project.run(&["report", "my results.json", "--json", "-"]).json();
        assert_eq!(counts(&results["tests"][0]), [20, 0, 0, 0]);
        assert_eq!(project.run(&["cache", "info", "--json"]).json()["unfinished_runs"], 0);
    }
}

#[test]
fn with_nothing_to_resume_the_run_says_so_and_flags_at_odds_with_it_are_refused() {
    let [(project, _), _] = projects();
    let run = |flags: &[&str]| project.run(&[&["run", "suite.yaml"], &MODEL[..], flags].concat());
    run(&["--resume"]).exits(0).says("there is nothing to resume");
    run(&["--resume", "--no-cache"]).exits(2);
    run(&["--resume", "--watch"]).exits(2).says("cannot resume");
}
