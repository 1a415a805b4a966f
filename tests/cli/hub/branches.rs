//! A branch that moves on, and a hub that is away or busy.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Project, Ran, counts};
use crate::tiny_model::TinyModel;

const OLD: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
const NEW: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";
const SILENCE: u16 = 0;

struct State {
    main: &'static str,
    /// The status of each request whose first line holds these words.
    trouble: Option<(&'static str, u16)>,
    requests: usize,
}

/// `owner/model` passes the suite's one case at `OLD`, and fails it at `NEW`.
struct Hub {
    project: Project,
    url: String,
    state: Arc<Mutex<State>>,
}

fn answer(mut stream: TcpStream, root: PathBuf, state: &Mutex<State>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let (main, trouble) = {
        let mut state = state.lock().unwrap();
        state.requests += 1;
        (state.main, state.trouble.filter(|(words, _)| request[0].contains(words)))
    };
    let path: Vec<_> = request[0].split(' ').nth(1).unwrap().splitn(6, '/').collect();
    let commit = if path[4] == "main" { main } else { path[4] };
    let (status, body) = match (trouble, std::fs::read(root.join(commit).join(path[5]))) {
        (Some((_, SILENCE)), _) => return std::thread::sleep(Duration::from_secs(120)),
        (Some((_, status)), _) => (status, Vec::new()),
        (None, Ok(body)) => (200, body),
        (None, Err(_)) => (404, Vec::new()),
    };
    let head = format!(
        "HTTP/1.1 {status} -\r\nconnection: close\r\nx-repo-commit: {commit}\r\nretry-after: 30\r\n\
         etag: \"{commit}-{}\"\r\ncontent-length: {}\r\n\r\n",
        path[5].replace(['.', '_', '/'], "-"),
        body.len()
    );
    let body = if request[0].starts_with("HEAD") { &[][..] } else { &body };
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
}

impl Hub {
    /// With `OLD` in the cache, and `main` at `NEW`.
    fn moved_on() -> Hub {
        let project = Project::with_suite(
            "tests: [{name: t, capability: C, type: mft, cases: [good], expect: positive}]",
        );
        for (commit, negative, positive) in [(OLD, "bad", "good"), (NEW, "good", "bad")] {
            TinyModel::keywords(&[("negative", &[negative]), ("positive", &[positive])])
                .save(project.path(commit));
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { main: OLD, trouble: None, requests: 0 }));
        let (root, shared) = (project.path(""), state.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (root, state) = (root.clone(), shared.clone());
                std::thread::spawn(move || answer(stream, root, &state));
            }
        });
        let hub = Hub { project, url, state };
        assert_is(&hub.run("hf:owner/model", &[]).json(), OLD);
        hub.state.lock().unwrap().main = NEW;
        hub.requests();
        hub
    }

    fn run(&self, model: &str, flags: &[&str]) -> Ran {
        let run = ["run", "suite.yaml", "--json", "-", "--model", model];
        let mut command = self.project.command(&[&run[..], flags].concat());
        command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &self.url);
        Ran::of(command.env("HF_HUB_ETAG_TIMEOUT", "3")).exits(0)
    }

    fn offline(&self) -> Value {
        self.project.results(&["--model", "hf:owner/model"])
    }

    /// Since the last call.
    fn requests(&self) -> usize {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

#[track_caller]
fn assert_is(results: &Value, commit: &str) {
    let expected = if commit == OLD { [1, 0, 0, 0] } else { [0, 1, 0, 0] };
    assert_eq!(
        (results["model"]["commit"].as_str(), counts(&results["tests"][0])),
        (Some(commit), expected)
    );
}

#[test]
fn a_run_takes_the_newest_commit_of_a_branch_and_asks_nothing_of_a_pinned_one() {
    let hub = Hub::moved_on();
    assert_is(&hub.run(&format!("hf:owner/model@{OLD}"), &[]).json(), OLD);
    assert_is(&hub.offline(), OLD);
    assert_eq!(hub.requests(), 0);

    assert_is(&hub.run("hf:owner/model", &[]).says("has moved on").json(), NEW);
    assert_is(&hub.offline(), NEW);
    hub.requests();
    assert_is(&hub.run("hf:owner/model", &[]).json(), NEW);
    assert_eq!(hub.requests(), 1);
}

#[test]
fn every_report_names_the_commit() {
    let hub = Hub::moved_on();
    let ran = hub.run("hf:owner/model", &[]);
    let mut results = ran.json();
    // The notice that the branch has moved on names it too.
    results["notices"] = Value::Array(Vec::new());
    hub.project.write("a.json", results.to_string());
    let drawn = ["report", "a.json", "--markdown", "a.md", "--html", "a.html", "--junit", "a.xml"];
    hub.project.run(&drawn).exits(0);
    hub.project.run(&drawn[..2]).exits(0).shows(NEW);
    for name in ["a.md", "a.html", "a.xml"] {
        assert!(std::fs::read_to_string(hub.project.path(name)).unwrap().contains(NEW), "{name}");
    }
    let both = hub.run(&format!("ensemble:hf:owner/model@{OLD},hf:owner/model"), &[]).json();
    assert_eq!(both["model"]["commit"], format!("{OLD}, {NEW}"));
}

#[test]
fn the_cached_commit_serves_at_once_and_whole_when_the_hub_fails_at_any_step() {
    let mut hub = Hub::moved_on();
    let steps = ["/main/", "vocab.txt", "model.safetensors", "GET /owner/model/resolve/b"];
    let statuses = steps.into_iter().flat_map(|step| [429, 500, 503, 401].map(|it| (step, it)));
    for trouble in statuses.chain([("/main/", SILENCE), ("model.safetensors", SILENCE)]) {
        hub.state.lock().unwrap().trouble = Some(trouble);
        let model = hub.project.path("../hub/hub/models--owner--model");
        std::fs::remove_dir_all(model.join("snapshots").join(NEW)).ok();
        let start = Instant::now();
        assert_is(&hub.run("hf:owner/model", &[]).says("using the cached commit").json(), OLD);
        assert!(start.elapsed() < Duration::from_secs(25), "{trouble:?}");
        assert_is(&hub.offline(), OLD);
    }
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    hub.url = format!("http://{closed}");
    assert_is(&hub.run("hf:owner/model", &[]).says("using the cached commit").json(), OLD);
}
