//! `fetch bugzilla`, against a Bugzilla on the loopback interface.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::fake::{Asked, Fake, respond};
use crate::support::{Project, Ran, each};

/// What Bugzilla's manual describes, with the ways in which servers differ.
#[derive(Clone)]
struct Site {
    ids: Arc<Mutex<Vec<u64>>>,
    /// Whether it knows `order`, the advanced search and several bugs' comments at once.
    is_complete: bool,
}

/// `max_search_results`.
const CAP: usize = 3;
const PRIVATE: u64 = 40;

impl Site {
    fn new(is_complete: bool) -> Site {
        Site { ids: Arc::new(Mutex::new(vec![10, 20, 30, 40, 50, 60, 70])), is_complete }
    }

    fn answer(&self, asked: &Asked) -> String {
        let (path, query) = asked.path.split_once('?').unwrap_or((&asked.path, ""));
        let values = |name: &str| -> Vec<&str> {
            query.split('&').filter_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).collect()
        };
        let number = |name| values(name).first().map(|value| value.parse::<u64>().unwrap());
        if path == "/rest/bug" {
            let mut ids = self.ids.lock().unwrap().clone();
            ids.retain(|_| values("product") == ["Web%20%26%20Mail"]);
            match self.is_complete {
                true => ids.retain(|&id| Some(id) > number("v1")),
                false => ids.reverse(),
            }
            let page = ids.iter().skip(number("offset").unwrap_or(0) as usize).take(CAP);
            let bug = |id| json!({"id": id, "summary": format!("=bug {id}"), "component": "Mail", "creation_time": "2024-02-13T10:00:00Z"});
            return respond("200 OK", json!({"bugs": Vec::from_iter(page.map(bug))}));
        }
        let mut ids = vec![path.split('/').nth(3).unwrap()];
        ids.extend(values("ids").into_iter().filter(|_| self.is_complete));
        if ids.contains(&&*PRIVATE.to_string()) {
            return respond("401 No", json!({"error": true, "code": 102, "message": "private"}));
        }
        let thread = |id: &str| {
            let all = [
                json!({"count": 0, "text": format!("About\n\"{id}\"")}),
                json!({"count": 1, "text": "Me too"}),
            ];
            // The first comment of bug 50 is private.
            (id.to_owned(), json!({"comments": all[usize::from(id == "50")..]}))
        };
        respond("200 OK", json!({"bugs": Value::Object(ids.into_iter().map(thread).collect())}))
    }
}

fn fetch(project: &Project, server: &Fake, out: &str) -> Ran {
    let flags = ["--product", "Web & Mail", "--delay", "0", "--out", out];
    project.run(&[&["fetch", "bugzilla", &server.url], &flags[..]].concat())
}

fn saved(project: &Project) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(project.path("bugs.json")).unwrap()).unwrap()
}

fn ids(project: &Project) -> Vec<u64> {
    saved(project).iter().map(|bug| bug["id"].as_u64().unwrap()).collect()
}

#[test]
fn every_bug_comes_once_with_its_first_comment_though_pages_are_capped() {
    for is_complete in [true, false] {
        let (project, site) = (Project::new(), Site::new(is_complete));
        let server = Fake::start(move |asked| site.answer(asked));
        fetch(&project, &server, "bugs.json")
            .exits(0)
            .shows("7 bugs")
            .says("no description of 2 bugs");
        assert_eq!(ids(&project), [10, 20, 30, 40, 50, 60, 70]);
        let bugs = saved(&project);
        assert_eq!(each(&bugs[..2], "description"), ["About\n\"10\"", "About\n\"20\""]);
        assert!(bugs[3]["description"].is_null() && bugs[4]["description"].is_null());
        assert!(!project.path("bugs.json.partial").exists());
    }
}

#[test]
fn the_csv_holds_no_formula_and_is_read_unaided() {
    let (project, site) = (Project::new(), Site::new(true));
    let server = Fake::start(move |asked| site.answer(asked));
    fetch(&project, &server, "bugs.csv").exits(0);
    assert!(std::fs::read_to_string(project.path("bugs.csv")).unwrap().contains(",'=bug 10,"));
    let profile = project.run(&["data", "bugs.csv", "--json"]).exits(0).json();
    assert_eq!(
        (&profile["rows"], &profile["labels"][0]["first"]),
        (&json!(7), &json!("2024-02-13"))
    );
}

#[test]
fn a_product_of_which_no_bug_comes_is_an_error_though_the_others_are_saved() {
    let server = Fake::start(|asked| {
        let bug = json!({"id": 1, "product": "Mail", "summary": "Crash", "description": ""});
        respond("200 OK", json!({"bugs": if asked.number == 0 { vec![bug] } else { Vec::new() }}))
    });
    let (project, flags) = (Project::new(), "--product Mail --product Caht --out bugs.json");
    let arguments: Vec<_> =
        ["fetch", "bugzilla", &server.url].into_iter().chain(flags.split(' ')).collect();
    project.run(&arguments).exits(2).says("no bug came for `Caht`");
    assert_eq!(ids(&project), [1]);
}

#[test]
fn a_busy_or_broken_answer_is_asked_for_again() {
    let (project, site) = (Project::new(), Site::new(true));
    let server = Fake::start(move |asked| match asked.number {
        0 => respond("429 Slow down\r\nretry-after: 0", ""),
        2 => respond("502 Bad Gateway", "<html>"),
        4 => String::new(),
        _ => site.answer(asked),
    });
    fetch(&project, &server, "bugs.json").exits(0).says("no description of 2 bugs");
    assert_eq!(ids(&project).len(), 7);
}

#[test]
fn a_download_resumes_and_misses_nothing_when_a_bug_has_left_the_product() {
    let (project, site, is_down) =
        (Project::new(), Site::new(true), Arc::new(AtomicBool::new(true)));
    let (served, down) = (site.clone(), is_down.clone());
    let server = Fake::start(move |asked| match down.load(Ordering::SeqCst) && asked.number >= 2 {
        true => respond("403 Forbidden", ""),
        false => served.answer(asked),
    });
    project.write("bugs.json", "earlier");
    fetch(&project, &server, "bugs.json").exits(2).says("keeps 3 bugs");
    assert_eq!(std::fs::read(project.path("bugs.json")).unwrap(), b"earlier");

    let other = ["fetch", "bugzilla", &server.url, "--product", "Other", "--out", "bugs.json"];
    project.run(&other).exits(2).says("is not from this download");
    let journal = std::fs::read_to_string(project.path("bugs.json.partial")).unwrap();
    project.write("bugs.json.partial", journal + "{\"id\": 40, \"summ");
    site.ids.lock().unwrap().remove(0);
    is_down.store(false, Ordering::SeqCst);
    let before = server.asked().len();
    fetch(&project, &server, "bugs.json").exits(0).says("resuming after 3 bugs");
    assert_eq!(ids(&project), [10, 20, 30, 40, 50, 60, 70]);
    assert!(server.asked()[before..].iter().all(|asked| !asked.path.contains("=20")));
}

#[test]
fn what_is_no_list_of_bugs_is_an_error_and_leaves_no_file() {
    let same_page = json!({"bugs": [{"id": 2, "summary": "a", "description": ""}, {"id": 1, "summary": "b", "description": ""}]});
    for (body, expected) in [
        (json!({"bugs": []}).to_string(), "has no such bugs"),
        (json!({"error": true, "message": "Log in first"}).to_string(), "Log in first"),
        ("<html>Welcome".to_owned(), "is not Bugzilla's"),
        (same_page.to_string(), "the same page"),
    ] {
        let (project, server) = (Project::new(), Fake::start(move |_| respond("200 OK", &body)));
        fetch(&project, &server, "bugs.json").exits(2).says(expected);
        assert!(!project.path("bugs.json").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_neither_the_earlier_file_nor_the_bugs_so_far() {
    let (project, site) = (Project::new(), Site::new(true));
    let server = Fake::start(move |asked| site.answer(asked));
    project.write("bugs.json", "earlier");
    let flags = ["--product", "Web & Mail", "--delay", "0", "--out", "bugs.json"];
    let command = project.command(&[&["fetch", "bugzilla", &server.url], &flags[..]].concat());
    for blocks in [0, 2] {
        crate::full_disk::with_room(blocks, &command).exits(2).says("cannot write");
        assert_eq!(std::fs::read(project.path("bugs.json")).unwrap(), b"earlier");
    }
    fetch(&project, &server, "bugs.json").exits(0).says("resuming after");
    assert_eq!(ids(&project), [10, 20, 30, 40, 50, 60, 70]);
}
