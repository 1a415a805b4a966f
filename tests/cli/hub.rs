//! Models from the hub, through the binary. The client's corners are tested beside it.

mod branches;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use crate::support::{Project, Ran};
use crate::tiny_model::TinyModel;

const PREDICT: [&str; 4] = ["predict", "--model", "hf:owner/model", "a good flight"];

/// The address of a server that offers the files in `folder` as the model `owner/model`.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let words: Vec<_> = request[0].split(' ').collect();
            let name = words[1].rsplit('/').next().unwrap();
            let (status, body) = match std::fs::read(folder.join(name)) {
                _ if !words[1].starts_with("/owner/model/") => (401, Vec::new()),
                Ok(body) => (200, body),
                Err(_) => (404, Vec::new()),
            };
            let (commit, etag) = ("a".repeat(40), name.replace(['.', '_'], "-"));
            let head = format!(
                "HTTP/1.1 {status} -\r\nconnection: close\r\nx-repo-commit: {commit}\r\n\
                 etag: \"{etag}\"\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            let body = if words[0] == "HEAD" { &[][..] } else { &body };
            stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    address
}

fn online(project: &Project, hub: &str, arguments: &[&str]) -> Ran {
    Ran::of(project.command(arguments).env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", hub))
}

#[test]
fn a_model_that_was_fetched_once_works_offline() {
    let project = Project::new();
    let hub = serve(TinyModel::sentiment().save(project.path("published")));
    project.run(&PREDICT).exits(3).says("HF_HUB_OFFLINE is set");
    let fetched = online(&project, &hub, &PREDICT).exits(0).says("fetching model.safetensors");
    let offline = project.run(&PREDICT).exits(0);
    assert_eq!((offline.stdout, offline.stderr), (fetched.stdout, String::new()));
}

#[test]
fn a_misspelt_model_is_a_failure_of_the_model_with_a_cure() {
    let project = Project::new();
    let hub = serve(project.path("published"));
    online(&project, &hub, &["predict", "--model", "hf:owner/modle", "text"])
        .exits(3)
        .says("has no model `owner/modle`")
        .says("check the spelling");
}

#[cfg(unix)]
#[test]
fn a_download_that_fills_the_disk_is_never_taken_for_the_model() {
    let project = Project::new();
    let hub = serve(TinyModel::sentiment().save(project.path("published")));
    let mut command = project.command(&PREDICT);
    command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &hub);
    crate::full_disk::with_room(2, &command).exits(3).says("model.safetensors").says("make room");
    project.run(&PREDICT).exits(3).says("HF_HUB_OFFLINE is set");
    let fetched = Ran::of(&mut command).exits(0);
    // What is there needs no room.
    assert_eq!(crate::full_disk::with_room(0, &command).exits(0).stdout, fetched.stdout);
}
