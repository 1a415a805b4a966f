//! The shipped generation suites on real models: a chat server, a translator and a search engine.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{checklist, output, python, repository, results};

fn run(scratch: &Path, suite: &str, model: &str, flags: &[&str]) -> Value {
    let arguments = ["run", suite, "--model", model, "--python", &python()];
    results(checklist(scratch).args(arguments).args(flags))
}

fn example(function: &str) -> String {
    format!("python:{}", repository("examples/models").join(function).display())
}

/// The name and the failure rate of each test, all of which must have one.
fn rates(results: &Value) -> Vec<(&str, f64)> {
    let tests = results["tests"].as_array().unwrap().iter();
    tests.map(|it| (it["name"].as_str().unwrap(), it["failure_rate"].as_f64().unwrap())).collect()
}

fn failing(results: &Value) -> Vec<&str> {
    rates(results).into_iter().filter(|(_, rate)| *rate > 0.0).map(|(name, _)| name).collect()
}

#[test]
fn sqlite_passes_the_search_suite_and_fails_it_when_and_becomes_or() {
    let scratch = tempfile::tempdir().unwrap();
    let sound = run(scratch.path(), "search", &example("search.py:search"), &[]);
    assert_eq!((rates(&sound).len(), failing(&sound)), (12, vec![]));
    let faulty = run(scratch.path(), "search", &example("search.py:search_any"), &[]);
    assert_eq!(
        failing(&faulty),
        [
            "an added word",
            "a third word",
            "a dropped word",
            "AND narrows",
            "NOT finds none of what it excludes",
            "with and without a word"
        ]
    );
}

#[test]
fn t5_translates_names_numbers_and_negation() {
    let scratch = tempfile::tempdir().unwrap();
    let model = example("translation.py:translate");
    let flags = ["--samples", "2", "--batch-size", "16"];
    let results = run(scratch.path(), "translation", &model, &flags);
    let rates = rates(&results);
    for test in ["another number", "numbers get through", "negation shows"] {
        assert!(rates.contains(&(test, 0.0)), "{rates:?}");
    }
    assert!(results["tests"].to_string().contains(" nicht "));
}

#[test]
fn a_model_that_follows_instructions_passes_cases_of_the_chat_suite() {
    let scratch = tempfile::tempdir().unwrap();
    let model = format!("python:{}:chat", repository("tests/real/answers/flan.py").display());
    let flags = ["--only", "Names/Memory,Option order", "--samples", "4", "--batch-size", "16"];
    let results = run(scratch.path(), "chat", &model, &flags);
    assert!(rates(&results).contains(&("a name is remembered", 0.0)), "{:?}", rates(&results));
    let [options, names] = [0, 1].map(|test| &results["tests"][test]);
    assert!(options["passed"].as_u64() > Some(0), "{options}");
    assert_eq!(names["passed"], 4);
    for case in names["cases"].as_array().unwrap() {
        assert_eq!(case["prediction"]["output"], case["origin"]["fillers"]["first_name"], "{case}");
    }
}

/// The OpenAI-compatible server of transformers, which ends with this value.
struct Server(Child);

impl Server {
    fn start(model: &str) -> (Server, u16) {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(python());
        command.args(["-m", "transformers.cli.transformers", "serve", model, "--device", "cpu"]);
        command.args(["--dtype", "float32", "--host", "127.0.0.1", "--port", &port.to_string()]);
        let (mut server, start) = (Server(command.spawn().unwrap()), Instant::now());
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(server.0.try_wait().unwrap().is_none(), "the server ended");
            assert!(start.elapsed() < Duration::from_secs(600), "the server never listened");
            std::thread::sleep(Duration::from_millis(100));
        }
        (server, port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_model_behind_a_real_server_answers_as_it_does_in_python_and_is_counted() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("chat").display().to_string();
    let prompt = "Answer in one short sentence, unless you are asked for another form.";
    let mut peer = Command::new(python());
    peer.arg(repository("tests/real/answers/chat.py"));
    peer.args([&folder, prompt, "What is the capital of Canada?"]);
    let expected: String = serde_json::from_str(&output(&mut peer).0).unwrap();

    let (_server, port) = Server::start(&folder);
    let model = format!("openai:{folder}@http://127.0.0.1:{port}/v1");
    let only = "Paraphrase/Question form,Names/Memory,Negation";
    let flags = ["--only", only, "--samples", "1", "--repeats", "1", "--concurrency", "1"];
    let results = run(scratch.path(), "chat", &model, &flags);
    let capital = &results["tests"][0]["cases"][0];
    let answer = capital["prediction"]["output"].as_str().unwrap();
    assert_eq!(answer.trim(), expected.trim(), "{capital}");
    // It does not know the capital, so no paraphrase can be held against it.
    assert!(!answer.contains("Ottawa") && capital["verdict"] == "filtered", "{capital}");
    let usage = &results["usage"];
    assert_eq!(usage["calls"], 5);
    // Each call has the prompt's 12 words, and the model never stops before `max_tokens`.
    assert!((5 * 12..5 * 48).contains(&usage["input_tokens"].as_u64().unwrap()), "{usage}");
    assert_eq!(usage["output_tokens"], 5 * 48);
}
