use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::support::Project;
use crate::tiny_model::TinyModel;

/// A running `--watch`, and the lines of its standard error.
pub struct Watching(Child, Receiver<String>);

impl Watching {
    pub fn start(project: &Project, arguments: &[&str]) -> Watching {
        let mut command = project.command(&[arguments, &["--watch"]].concat());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Watching(child, receiver)
    }

    /// What is said until it waits for the next save.
    pub fn round(&self) -> String {
        let mut said = String::new();
        while !said.contains("watching for changes") {
            let line = self.1.recv_timeout(Duration::from_secs(120));
            said += &line.unwrap_or_else(|error| panic!("{error} after:\n{said}"));
        }
        said
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

const SUITE: &str = "
lexicons: {word: {file: words/good.txt}}
tests: [{name: t, capability: C, type: mft, template: 'so {word}', expect: positive}]";

fn results(project: &Project) -> Value {
    serde_json::from_slice(&std::fs::read(project.path("out.json")).unwrap()).unwrap()
}

#[test]
fn each_save_runs_again_even_after_an_error_and_only_new_cases_are_computed() {
    let project = Project::with_suite(SUITE);
    TinyModel::sentiment().save(project.write("words/good.txt", "good\n").path("model"));
    let arguments = ["run", "suite.yaml", "--model", "model", "--exact", "--json", "out.json"];
    let mut watching = Watching::start(&project, &arguments);
    let counts = || {
        let results = results(&project);
        [&results["tests"][0]["passed"], &results["inference"]["cached"]]
            .map(|n| n.as_u64().unwrap())
    };
    let save_by_renaming = |name: &str, text: &str| {
        std::fs::rename(project.write("draft", text).path("draft"), project.path(name)).unwrap();
        watching.round()
    };
    watching.round();
    assert_eq!(counts(), [1, 0]);
    assert!(
        save_by_renaming("words/good.txt", "good\ngreat\n").contains("`words/good.txt` changed")
    );
    assert_eq!(counts(), [2, 1]);
    assert!(save_by_renaming("suite.yaml", "tests: [").contains("bad YAML"));
    let said = save_by_renaming("suite.yaml", &SUITE.replace("words/good", "later/new"));
    assert!(said.contains("cannot read `later/new.txt`"), "{said}");
    project.write("later/new.txt", "good\ngreat\nwonderful\n");
    watching.round();
    assert_eq!(counts(), [3, 2]);

    let pid = watching.0.id().to_string();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &pid]).status().unwrap().success());
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}

#[test]
fn each_run_starts_its_own_process_and_so_sees_an_edited_helper() {
    let script = r#". ./helper.sh; while read -r line; do echo "{\"label\": \"$label\"}"; done"#;
    let project = Project::with_suite(SUITE);
    project.write("words/good.txt", "good\n").write("helper.sh", "label=positive");
    project.write("model.sh", script);
    let arguments = ["run", "suite.yaml", "--model", "cmd:sh model.sh", "--json", "out.json"];
    let watching = Watching::start(&project, &arguments);
    let passed = || results(&project)["tests"][0]["passed"].as_u64().unwrap();
    assert!(watching.round().contains("--cache-key"));
    assert_eq!(passed(), 1);
    project.write("helper.sh", "label=bad").write("words/good.txt", "good\ngreat\n");
    watching.round();
    assert_eq!(passed(), 0);
    project.write("model.sh", script.replace(". ./helper.sh", "label=positive"));
    assert!(watching.round().contains("`model.sh` changed"));
    assert_eq!(passed(), 2);
}

#[test]
fn there_must_be_a_file_to_watch() {
    let project = Project::with_suite(SUITE);
    project.run(&["run", "suit.yaml", "--watch"]).exits(2).says("did you mean `suite.yaml`?");
    project.run(&["run", "-", "--watch"]).exits(2).says("standard input");
    project.run(&["run", "nli", "--watch"]).exits(2).says("checklist init");
}
