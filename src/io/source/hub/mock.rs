//! A server on this machine that plays the hub, for tests.

use std::cell::Cell;

use crate::io::source::server::fake::{Asked, Fake, respond};

pub(super) const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub(super) struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
    /// Where the connection breaks.
    sent_bytes: usize,
}

impl Reply {
    pub fn status(status: u16) -> Reply {
        Reply { status, headers: Vec::new(), body: String::new(), sent_bytes: usize::MAX }
    }

    /// The part of `contents` that is asked for, with the headers of the hub.
    pub fn file(asked: &Asked, contents: &[u8]) -> Reply {
        let range =
            asked.headers.get("range").map(|range| range.trim_matches(|c: char| !c.is_numeric()));
        let start = range.map_or(0, |start| start.parse().unwrap());
        let reply = match range {
            None => Reply::status(200),
            Some(_) => Reply::status(206).with(
                "content-range",
                format!("bytes {start}-{}/{}", contents.len() - 1, contents.len()),
            ),
        };
        Reply { body: str::from_utf8(&contents[start..]).unwrap().to_owned(), ..reply }
            .with("x-repo-commit", COMMIT)
            .with("etag", format!("\"{}\"", sha256(contents)))
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Reply {
        self.headers.retain(|(earlier, _)| *earlier != name);
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn broken_after(self, sent_bytes: usize) -> Reply {
        Reply { sent_bytes, ..self }
    }

    fn to(&self, asked: &Asked) -> String {
        let headers = self.headers.iter().map(|(name, value)| format!("\r\n{name}: {value}"));
        let whole =
            respond(&format!("{} -{}", self.status, String::from_iter(headers)), &self.body);
        let sent_bytes = if asked.method == "HEAD" { 0 } else { self.sent_bytes };
        whole[..whole.len() - self.body.len().saturating_sub(sent_bytes)].to_owned()
    }
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, bytes);
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) struct FakeHub {
    pub url: String,
    server: Fake,
    reported: Cell<usize>,
}

impl FakeHub {
    /// Where `answer` gives nothing, the server hangs up.
    pub fn start(answer: impl Fn(&Asked) -> Option<Reply> + Send + Sync + 'static) -> FakeHub {
        let server = Fake::start(move |it| answer(it).map_or(String::new(), |reply| reply.to(it)));
        FakeHub { url: server.url.clone(), server, reported: Cell::new(0) }
    }

    /// The requests since the last call.
    pub fn asked(&self) -> Vec<Asked> {
        let mut all = self.server.asked();
        all.split_off(self.reported.replace(all.len()))
    }
}
