use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use super::mock::{Asked, COMMIT, Reply, Server, sha256};
use super::*;
use crate::error::ErrorKind;
use crate::event::Event;

const WEIGHTS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const FILE: &str = "model.safetensors";

/// The model `owner/model`, which has a configuration and weights.
fn hub(asked: &Asked) -> Option<Reply> {
    Some(match asked.path.rsplit('/').next()? {
        "config.json" => Reply::file(asked, b"{}"),
        FILE => Reply::file(asked, WEIGHTS),
        _ => Reply::status(404).with("x-error-code", "EntryNotFound").with("x-repo-commit", COMMIT),
    })
}

/// A cache, and what has been told to its user.
struct Home {
    folder: tempfile::TempDir,
    events: Arc<Mutex<Vec<Event>>>,
}

impl Home {
    fn new() -> Home {
        Home { folder: tempfile::tempdir().unwrap(), events: Arc::default() }
    }

    fn settings(&self, server: &Server) -> Settings {
        Settings {
            endpoint: server.url.clone(),
            cache: self.folder.path().to_owned(),
            token: Some("made-up-token".to_owned()),
            offline: false,
            patience: Duration::from_secs(20),
            backoff: Duration::ZERO,
        }
    }

    fn open_with(&self, settings: Settings) -> Repository {
        let events = self.events.clone();
        let listener = Arc::new(move |event| events.lock().unwrap().push(event));
        let watcher = Watcher { listener, ..Watcher::default() };
        Repository::with(Name::parse("owner/model").unwrap(), settings, &watcher)
    }

    fn open(&self, server: &Server) -> Repository {
        self.open_with(self.settings(server))
    }

    fn weights(&self, server: &Server) -> Result<Vec<u8>> {
        Ok(fs::read(self.open(server).get(FILE)?.unwrap()).unwrap())
    }

    fn model(&self, path: &str) -> PathBuf {
        self.folder.path().join("models--owner--model").join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.model(path).parent().unwrap()).unwrap();
        fs::write(self.model(path), contents).unwrap();
    }
}

fn ranges(server: &Server) -> Vec<String> {
    let downloads = server.asked().into_iter().filter(|asked| asked.method == "GET");
    downloads.map(|asked| asked.headers.get("range").cloned().unwrap_or("all".into())).collect()
}

#[test]
fn a_download_is_laid_out_as_pythons_and_never_asked_for_again() {
    let (home, server) = (Home::new(), Server::start(hub));
    let path = home.open(&server).get(FILE).unwrap().unwrap();
    assert_eq!(home.open(&server).get("vocab.txt").unwrap(), None);

    assert_eq!(path, home.model(&format!("snapshots/{COMMIT}/{FILE}")));
    assert_eq!(fs::read_to_string(home.model("refs/main")).unwrap(), COMMIT);
    assert!(home.model(&format!(".no_exist/{COMMIT}/vocab.txt")).is_file());
    #[cfg(unix)]
    assert_eq!(path.read_link().unwrap(), Path::new("../../blobs").join(sha256(WEIGHTS)));
    let finished = Event::Download { file: FILE.into(), done_bytes: 36, total_bytes: 36 };
    assert_eq!(home.events.lock().unwrap().last(), Some(&finished));
    let paths: Vec<_> = server.asked().into_iter().map(|asked| asked.path).collect();
    assert_eq!(paths[..2], ["main", COMMIT].map(|at| format!("/owner/model/resolve/{at}/{FILE}")));

    assert_eq!(home.weights(&server).unwrap(), WEIGHTS);
    assert_eq!(home.open(&server).get("vocab.txt").unwrap(), None);
    assert_eq!(server.asked().len(), 0);
}

#[test]
fn what_python_fetched_serves_when_the_hub_is_out_of_reach() {
    let (home, server) = (Home::new(), Server::start(|_| None));
    home.write("refs/main", COMMIT);
    home.write(&format!("snapshots/{COMMIT}/{FILE}"), WEIGHTS);
    assert_eq!(home.weights(&server).unwrap(), WEIGHTS);
    assert_eq!(server.asked().len(), 0);

    let repository = home.open(&server);
    assert_eq!(["vocab.txt", "merges.txt"].map(|file| repository.get(file).unwrap()), [None, None]);
    let events = home.events.lock().unwrap();
    assert!(
        matches!(&events[..], [Event::Notice(told)] if told.contains("using the cached files"))
    );
}

#[test]
fn an_empty_cache_with_no_hub_names_the_cause_and_the_cure() {
    let (home, server) = (Home::new(), Server::start(|_| None));
    let offline = home.open_with(Settings { offline: true, ..home.settings(&server) });
    assert!(offline.get(FILE).unwrap_err().message().ends_with("HF_HUB_OFFLINE is set"));
    assert_eq!(server.asked().len(), 0);

    let error = home.weights(&server).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Model);
    assert!(error.message().contains(&format!("not in the cache, and {} cannot be", server.url)));
    assert!(error.help().unwrap().contains("check the network"));
}

#[test]
fn each_refusal_has_its_own_message() {
    for (status, code, expected) in [
        (401, None, "has no model `owner/model` that is open to you; check the spelling"),
        (404, Some("RepoNotFound"), "has no model `owner/model`"),
        (404, None, "has no model `owner/model`"),
        (404, Some("RevisionNotFound"), "has no revision `main`"),
        (403, Some("GatedRepo"), "is gated"),
        (503, None, "answers with status 503; try again later"),
        (200, None, "does not answer as a hub does"),
    ] {
        let server = Server::start(move |_| {
            Some(
                code.into_iter()
                    .fold(Reply::status(status), |r, code| r.with("x-error-code", code)),
            )
        });
        let error = Home::new().weights(&server).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("made-up-token"), "{error}");
    }
}

#[test]
fn a_busy_hub_is_asked_again() {
    let count = AtomicUsize::new(0);
    let server = Server::start(move |asked| match count.fetch_add(1, SeqCst) % 2 {
        0 => Some(Reply::status(429).with("retry-after", 0)),
        _ => hub(asked),
    });
    assert_eq!(Home::new().weights(&server).unwrap(), WEIGHTS);
}

#[test]
fn a_download_that_breaks_off_goes_on_from_there() {
    let server = Server::start(|asked| Some(hub(asked)?.broken_after(10)));
    assert_eq!(Home::new().weights(&server).unwrap(), WEIGHTS);
    assert_eq!(ranges(&server), ["all", "bytes=10-", "bytes=20-", "bytes=30-"]);
}

#[test]
fn an_earlier_runs_part_is_used_only_if_it_is_sound() {
    let whole_only = |asked: &Asked| hub(&Asked { headers: Default::default(), ..asked.clone() });
    for (part, server, expected) in [
        ("01234", Server::start(hub), &["bytes=5-"][..]),
        ("XXXXX", Server::start(hub), &["bytes=5-", "all"]),
        ("01234", Server::start(whole_only), &["bytes=5-"]),
    ] {
        let home = Home::new();
        home.write(&format!("blobs/{}.incomplete", sha256(WEIGHTS)), part);
        assert_eq!(home.weights(&server).unwrap(), WEIGHTS);
        assert_eq!(ranges(&server), expected);
    }
}

#[test]
fn a_download_that_never_ends_leaves_no_file_to_load() {
    let (home, server) = (Home::new(), Server::start(|asked| Some(hub(asked)?.broken_after(0))));
    assert_eq!(home.weights(&server).unwrap_err().kind(), ErrorKind::Model);
    assert!(!home.model(&format!("snapshots/{COMMIT}/{FILE}")).exists());
}

#[test]
fn the_token_follows_a_redirect_only_within_the_hub() {
    let store = Server::start(|asked| Some(Reply::file(asked, WEIGHTS)));
    let stored = format!("{}/blob", store.url);
    let server = Server::start(move |asked| {
        Some(match asked.path.strip_prefix("/owner/model") {
            Some(rest) => Reply::status(307).with("location", format!("/owner/renamed{rest}")),
            None => (Reply::status(302).with("location", &stored).with("x-repo-commit", COMMIT))
                .with("x-linked-etag", format!("\"{}\"", sha256(WEIGHTS)))
                .with("x-linked-size", WEIGHTS.len()),
        })
    });
    assert_eq!(Home::new().weights(&server).unwrap(), WEIGHTS);
    let has_token = |server: &Server| -> Vec<_> {
        server.asked().iter().map(|asked| asked.headers.contains_key("authorization")).collect()
    };
    assert_eq!((has_token(&server), has_token(&store)), (vec![true; 4], vec![false]));
}

#[test]
fn endless_redirects_and_an_etag_that_is_a_path_are_refused() {
    let circle = Server::start(|asked| Some(Reply::status(302).with("location", &asked.path)));
    let odd = Server::start(|asked| Some(hub(asked)?.with("etag", "\"../outside\"")));
    for (server, expected) in [(circle, "redirects without end"), (odd, "no valid ETag")] {
        assert!(Home::new().weights(&server).unwrap_err().message().contains(expected));
    }
}

#[test]
fn two_programs_at_once_download_a_file_once() {
    let both_asked = Barrier::new(2);
    let server = Server::start(move |asked| {
        if asked.method == "HEAD" {
            both_asked.wait();
        }
        hub(asked)
    });
    let home = Home::new();
    // Both are opened first, so that neither can find the other's finished file.
    let programs = [home.open(&server), home.open(&server)];
    std::thread::scope(|scope| {
        for program in &programs {
            scope.spawn(|| {
                assert_eq!(fs::read(program.get(FILE).unwrap().unwrap()).unwrap(), WEIGHTS)
            });
        }
    });
    assert_eq!(ranges(&server), ["all"]);
}

#[test]
fn cancelling_ends_the_wait_for_a_silent_hub() {
    let (home, watcher) = (Home::new(), Watcher::default());
    let cancel = watcher.cancel.clone();
    let server = Server::start(move |_| {
        cancel.cancel();
        loop {
            std::thread::park();
        }
    });
    let name = Name::parse("owner/model").unwrap();
    let outcome = Repository::with(name, home.settings(&server), &watcher).get(FILE);
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Interrupted);
}
