use super::fake::{Fake, respond};
use super::*;
use crate::base::error::ErrorKind;

const KEY: &str = "key-0123456789";

fn server(fake: &Fake, limit: Duration) -> Server {
    Server::new(Address::new(&fake.url, Some(KEY.into())).unwrap(), limit, &Watcher::default())
}

fn post(server: &Server, body: &str) -> String {
    server.post(body, &Cancel::default()).unwrap_or_else(|failure| failure.error.to_string())
}

const AMPLE: Duration = Duration::from_secs(60);

#[test]
fn passing_trouble_is_tried_again() {
    let refusals = ["429 Busy", "503 Loading", "500 Oops"].map(|head| respond(head, ""));
    for first in refusals.into_iter().chain([String::new()]) {
        let answers = [first.clone(), first, respond("200 OK", "fine")];
        let fake = Fake::start(move |asked| answers[asked.number].clone());
        assert_eq!(post(&server(&fake, AMPLE), "1"), "fine");
        assert_eq!(fake.asked().len(), 3);
    }
}

#[test]
fn no_request_comes_before_the_time_that_the_server_names() {
    let opens_at = std::sync::OnceLock::new();
    let fake = Fake::start(move |_| {
        if Instant::now() < *opens_at.get_or_init(|| Instant::now() + Duration::from_secs(1)) {
            return respond("429 Busy\r\nretry-after: 1", "");
        }
        respond("200 OK", "fine")
    });
    assert_eq!(post(&server(&fake, AMPLE), "1"), "fine");
    assert_eq!(fake.asked().len(), 2);
}

#[test]
fn a_server_that_will_never_answer_is_asked_once() {
    for (head, expected) in [
        ("401 No", "401 Unauthorized: bad key ***; check the key"),
        ("404 No", "check the URL's path"),
        ("307 Moved\r\nlocation: /elsewhere", "redirects are not followed"),
        ("429 Busy\r\nretry-after: 86400", "retry after 86400 s"),
    ] {
        let fake = Fake::start(move |_| {
            respond(head, format!(r#"{{"error": {{"message": "bad key {KEY}"}}}}"#))
        });
        let server = server(&fake, AMPLE);
        for body in ["1", "2"] {
            let error = post(&server, body);
            assert!(error.contains(expected) && !error.contains(KEY), "{error}");
        }
        assert_eq!(fake.asked().len(), 1, "{head}");
    }
}

#[test]
fn a_server_that_fails_or_refuses_everything_is_given_up() {
    for head in ["400 No", "500 Oops"] {
        let fake = Fake::start(move |_| respond(head, ""));
        let server = server(&fake, AMPLE);
        assert!((0..100).all(|body| post(&server, &body.to_string()).contains(&head[..3])));
        assert!(fake.asked().len() < 30, "{head}");
    }
}

#[test]
fn a_server_that_dies_is_given_up() {
    let fake = Fake::start(|asked| {
        if asked.number == 0 { respond("200 OK", "fine") } else { respond("502 Down", "") }
    });
    let server = server(&fake, AMPLE);
    let answers: Vec<_> = (0..100).map(|body| post(&server, &body.to_string())).collect();
    assert!(answers[99].contains("502"), "{}", answers[99]);
    assert!(fake.asked().len() < 20);
}

#[test]
fn a_run_of_bad_inputs_is_not_taken_for_a_dead_server() {
    let fake = Fake::start(|asked| {
        if asked.body == 0 { respond("200 OK", "fine") } else { respond("500 Oops", "") }
    });
    let server = server(&fake, AMPLE);
    assert_eq!(post(&server, "0"), "fine");
    for _ in 0..10 {
        assert!(post(&server, "1").contains("500"));
    }
    assert_eq!(post(&server, "0"), "fine");
}

#[test]
fn a_silent_server_times_out_or_is_left_on_cancellation() {
    let cancel = Cancel::default();
    let raised = cancel.clone();
    let fake = Fake::start(move |asked| {
        if asked.body == "cancel" {
            raised.cancel();
        }
        std::thread::sleep(10 * AMPLE);
        String::new()
    });
    assert!(post(&server(&fake, Duration::from_millis(200)), "1").contains("timed out"));
    let failure = server(&fake, 10 * AMPLE).post(r#""cancel""#, &cancel).unwrap_err();
    assert_eq!(failure.error.kind(), ErrorKind::Interrupted);
}
