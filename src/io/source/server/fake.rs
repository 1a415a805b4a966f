//! A server on the loopback interface, for tests. The tests of the binary include this file too.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

/// A request as it arrived.
#[derive(Clone, Debug)]
pub struct Asked {
    /// How many came before it.
    pub number: usize,
    #[allow(dead_code, reason = "the tests of the binary, which share this file, do not read it")]
    pub method: String,
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub struct Fake {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

/// A whole response. `head` is the status, and may go on with lines of headers.
pub fn respond(head: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

impl Fake {
    /// Answers each request, on a thread of its own, with the bytes that `answer` gives.
    pub fn start(answer: impl Fn(&Asked) -> String + Send + Sync + 'static) -> Fake {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<Asked>>>::default();
        let (log, answer) = (asked.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (log, answer) = (log.clone(), answer.clone());
                std::thread::spawn(move || {
                    let mut request = read(&stream);
                    let mut log = log.lock().unwrap();
                    request.number = log.len();
                    log.push(request.clone());
                    drop(log);
                    stream.write_all(answer(&request).as_bytes()).ok();
                });
            }
        });
        Fake { url, asked }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Asked {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let pairs = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> =
        pairs.map(|(name, it)| (name.to_lowercase(), it.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let [method, path] = [0, 1].map(|word| head[0].split(' ').nth(word).unwrap().to_owned());
    let body = serde_json::from_slice(&body).unwrap_or_default();
    Asked { number: 0, method, path, headers, body }
}
