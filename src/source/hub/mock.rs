//! A server on this machine that plays the hub, for tests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub(super) const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[derive(Clone, Debug)]
pub(super) struct Asked {
    pub method: String,
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
}

pub(super) struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    /// Where the connection breaks.
    sent_bytes: usize,
}

impl Reply {
    pub fn status(status: u16) -> Reply {
        Reply { status, headers: Vec::new(), body: Vec::new(), sent_bytes: usize::MAX }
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
        Reply { body: contents[start..].to_vec(), ..reply }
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
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, bytes);
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) struct Server {
    pub url: String,
    log: Arc<Mutex<Vec<Asked>>>,
}

impl Server {
    /// Where `answer` gives nothing, the server hangs up.
    pub fn start(answer: impl Fn(&Asked) -> Option<Reply> + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            url: format!("http://{}", listener.local_addr().unwrap()),
            log: Arc::default(),
        };
        let (log, answer) = (server.log.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, answer) = (log.clone(), answer.clone());
                std::thread::spawn(move || {
                    let asked = receive(&stream)?;
                    log.lock().unwrap().push(asked.clone());
                    send(&stream, &asked, &answer(&asked)?).ok()
                });
            }
        });
        server
    }

    /// The requests since the last call.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

fn receive(stream: &TcpStream) -> Option<Asked> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let first = lines.next()?;
    let mut words = first.split(' ').map(str::to_owned);
    let headers = lines.map_while(|line| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    });
    Some(Asked { method: words.next()?, path: words.next()?, headers: headers.collect() })
}

fn send(mut stream: &TcpStream, asked: &Asked, reply: &Reply) -> std::io::Result<()> {
    let Reply { status, headers, body, sent_bytes } = reply;
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(&body[..if asked.method == "HEAD" { 0 } else { length.min(*sent_bytes) }])
}
