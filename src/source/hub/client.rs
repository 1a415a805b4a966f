//! Requests to the hub: addresses, redirects, retries, and what each refusal means.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::http::{Method, Request, Response, Uri};
use ureq::{Agent, Body};

use super::name::{Name, is_commit};
use super::settings::Settings;
use crate::error::Error;
use crate::event::Watcher;
use crate::source::http;

const MOST_REDIRECTS: usize = 10;
/// How often a request may fail in a row.
const ATTEMPTS: u32 = 3;
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Client {
    pub name: Name,
    pub watcher: Watcher,
    settings: Settings,
    /// Made on first use: reading the system's certificates would slow a cached model's start.
    agent: Arc<OnceLock<Agent>>,
}

/// What the hub says of one file.
pub(super) struct Lookup {
    pub commit: Option<String>,
    pub file: Option<Remote>,
}

pub(super) struct Remote {
    /// Safe as a file's name.
    pub etag: String,
    pub size_bytes: Option<u64>,
}

pub(super) enum Failure {
    Offline(String),
    /// No answer, or one that breaks off. Worth another try.
    Unreachable(String),
    /// The server asks for another try, perhaps after a stated wait.
    Busy(u16, Option<Duration>),
    NoModel,
    NoRevision,
    Gated,
    /// An answer that a hub does not give.
    Odd(String),
    Disk(io::Error),
    Other(Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Disk(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Other(error)
    }
}

impl Client {
    pub fn new(name: Name, settings: Settings, watcher: Watcher) -> Client {
        Client { name, watcher, settings, agent: Arc::default() }
    }

    pub fn look_up(&self, revision: &str, file: &str) -> Result<Lookup, Failure> {
        let mut failures = 0;
        loop {
            match self.look_up_once(revision, file) {
                Err(failure) => self.back_off(failure, &mut failures)?,
                found => return found,
            }
        }
    }

    fn look_up_once(&self, revision: &str, file: &str) -> Result<Lookup, Failure> {
        // The redirect of a large file already describes it, and the store behind it does not.
        let is_final = |response: &Response<Body>| header(response, "x-linked-size").is_some();
        let (response, commit) = self.follow(Method::HEAD, revision, file, 0, is_final)?;
        let status = response.status();
        let code = header(&response, "x-error-code");
        if status == 404 && matches!(code, None | Some("EntryNotFound")) {
            return Ok(Lookup { commit, file: None });
        }
        if !status.is_success() && !is_final(&response) {
            return Err(refusal(&response));
        }
        let either = |first, second| header(&response, first).or(header(&response, second));
        let etag = either("x-linked-etag", "etag").unwrap_or_default();
        let etag = etag.trim_start_matches("W/").trim_matches('"');
        if etag.is_empty() || !etag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            return Err(Failure::Odd("its answer has no valid ETag".to_owned()));
        }
        let size_bytes = either("x-linked-size", "content-length").and_then(|n| n.parse().ok());
        Ok(Lookup { commit, file: Some(Remote { etag: etag.to_owned(), size_bytes }) })
    }

    /// Asks for a file from `byte_offset` on. The server may send all of it instead.
    pub fn get(
        &self,
        commit: &str,
        file: &str,
        byte_offset: u64,
    ) -> Result<Response<Body>, Failure> {
        let (response, _) = self.follow(Method::GET, commit, file, byte_offset, |_| false)?;
        if response.status().is_success() { Ok(response) } else { Err(refusal(&response)) }
    }

    /// The answer at the end of the redirects, and the first commit named on the way.
    fn follow(
        &self,
        method: Method,
        revision: &str,
        file: &str,
        byte_offset: u64,
        is_final: impl Fn(&Response<Body>) -> bool,
    ) -> Result<(Response<Body>, Option<String>), Failure> {
        let Settings { endpoint, token, patience, offline, .. } = &self.settings;
        if *offline {
            return Err(Failure::Offline("HF_HUB_OFFLINE is set".to_owned()));
        }
        let agent = self.agent.get_or_init(|| http::agent(endpoint, *patience));
        let file: Vec<_> = file.split('/').map(escaped).collect();
        let mut url =
            format!("{endpoint}/{}/resolve/{}/{}", self.name.id, escaped(revision), file.join("/"));
        let (mut token, mut commit) = (token.as_ref(), None);
        for _ in 0..=MOST_REDIRECTS {
            token = token.filter(|_| origin(&url) == origin(endpoint));
            let mut request =
                Request::builder().method(&method).uri(&url).header("accept-encoding", "identity");
            if let Some(token) = token {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            if byte_offset > 0 {
                request = request.header("range", format!("bytes={byte_offset}-"));
            }
            let request = request.body(()).map_err(|_| {
                Failure::Odd("the address or the token has a forbidden character".to_owned())
            })?;
            let response = agent.run(request).map_err(|e| Failure::Unreachable(http::cause(&e)))?;
            let named = header(&response, "x-repo-commit").filter(|commit| is_commit(commit));
            commit = commit.or(named.map(str::to_owned));
            match header(&response, "location") {
                Some(location) if response.status().is_redirection() && !is_final(&response) => {
                    url = resolve(&url, location);
                }
                _ => return Ok((response, commit)),
            }
        }
        Err(Failure::Odd("it redirects without end".to_owned()))
    }

    /// Waits for the next try, or gives `failure` back if there is to be none.
    pub fn back_off(&self, failure: Failure, failures: &mut u32) -> Result<(), Failure> {
        let wait = self.settings.backoff * (1 << *failures);
        *failures += 1;
        let wait = match failure {
            _ if *failures >= ATTEMPTS => return Err(failure),
            Failure::Unreachable(_) | Failure::Busy(_, None) => wait,
            Failure::Busy(_, Some(asked)) if asked <= LONGEST_RETRY_AFTER => asked,
            _ => return Err(failure),
        };
        Ok(http::pause(wait, &self.watcher.cancel)?)
    }

    pub fn explain(&self, failure: Failure, file: &str) -> Error {
        let Name { id, revision } = &self.name;
        let hub = origin(&self.settings.endpoint).unwrap_or_default();
        let cache = self.settings.cache.display();
        let cannot = |cause: String| format!("cannot fetch `{file}` of `{}`: {cause}", self.name);
        let (message, help) = match failure {
            Failure::Other(error) => return error,
            Failure::Offline(cause) => (
                cannot(format!("it is not in the cache at `{cache}`, and {cause}")),
                "unset that for one run with a network, or name a folder that holds the model",
            ),
            Failure::Unreachable(cause) => (
                cannot(format!("it is not in the cache, and {hub} cannot be reached ({cause})")),
                if cause.contains("certificate") {
                    "install the system's certificates, or name your network's in SSL_CERT_FILE"
                } else {
                    "check the network and HTTPS_PROXY, or name a folder that holds the model"
                },
            ),
            Failure::Busy(status, _) => (
                cannot(format!("{hub} answers with status {status}")),
                "try again later; the download goes on from where it stopped",
            ),
            Failure::NoModel => (
                format!("{hub} has no model `{}` that is open to you", self.name),
                "check the spelling; for a private model, set HF_TOKEN to a valid token",
            ),
            Failure::NoRevision => (
                format!("the model `{id}` has no revision `{revision}`"),
                "name one of its branches, tags or commits after the `@`",
            ),
            Failure::Gated => (
                format!("the model `{id}` is gated"),
                "accept its terms on its page of the hub, and set HF_TOKEN to your token",
            ),
            Failure::Odd(cause) => (
                cannot(format!("{hub} does not answer as a hub does: {cause}")),
                "check HF_ENDPOINT, HF_TOKEN and any proxy",
            ),
            Failure::Disk(error) => (
                cannot(format!("the cache at `{cache}` cannot take it: {error}")),
                "make room there, or set HF_HOME to a folder that is writable",
            ),
        };
        Error::model(message).with_help(help)
    }
}

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn refusal(response: &Response<Body>) -> Failure {
    match (response.status().as_u16(), header(response, "x-error-code")) {
        (_, Some("GatedRepo")) => Failure::Gated,
        (_, Some("RevisionNotFound")) => Failure::NoRevision,
        (401 | 403 | 404, _) => Failure::NoModel,
        (status @ (408 | 429 | 500..), _) => {
            let seconds = header(response, "retry-after").and_then(|wait| wait.parse().ok());
            Failure::Busy(status, seconds.map(Duration::from_secs))
        }
        (status, _) => Failure::Odd(format!("it answers with status {status}")),
    }
}

/// `scheme://host[:port]`, without any password.
fn origin(url: &str) -> Option<String> {
    let uri: Uri = url.parse().ok()?;
    let port = uri.port().map_or(String::new(), |port| format!(":{port}"));
    Some(format!("{}://{}{port}", uri.scheme_str()?, uri.host()?.to_lowercase()))
}

/// The address that a redirect from `url` to `location` means.
fn resolve(url: &str, location: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    if location.starts_with("https://") || location.starts_with("http://") {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{}{location}", rest.split('/').next().unwrap_or_default())
    } else {
        let path = rest.split('?').next().unwrap_or_default();
        format!("{scheme}://{}/{location}", path.rsplit_once('/').map_or(path, |parts| parts.0))
    }
}

fn escaped(segment: &str) -> String {
    let escape = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    segment.bytes().map(escape).collect()
}
