//! A server's URL and key, with the secrets kept apart from what may be shown.

use base64::Engine;
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};

const HIDDEN: &str = "***";

/// Holds secrets, so it is not `Debug`.
#[derive(Clone)]
pub(crate) struct Address {
    /// Without a user and a password.
    pub(super) url: String,
    pub(super) authorization: Option<String>,
    pub(super) key_header: &'static str,
    secrets: Vec<String>,
}

impl Address {
    /// A user and a password in `url` go in a header, and outrank `key`.
    pub fn new(url: &str, key: Option<String>) -> Result<Address> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, url) = split_user(url);
        let mut secrets = Vec::new();
        for (_, value) in query(&url).filter(|(name, _)| sounds_secret(name)) {
            secrets.extend([value.to_owned(), decoded(value)]);
        }
        // Any other value may be a key too, so it is hidden where it is echoed with its name.
        for (name, value) in query(&url).filter(|(name, _)| !name.is_empty()) {
            secrets.extend([format!("{name}={value}"), format!("{name}={}", decoded(value))]);
        }
        let authorization = match (user, key) {
            (Some(user), _) => {
                let (name, password) = user.split_once(':').unwrap_or((user, ""));
                let pair = format!("{}:{}", decoded(name), decoded(password));
                let token = base64::engine::general_purpose::STANDARD.encode(pair);
                secrets.extend([
                    decoded(if password.is_empty() { name } else { password }),
                    token.clone(),
                ]);
                Some(format!("Basic {token}"))
            }
            (None, Some(key)) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                return Err(Error::input(
                    "the server's key has a space or an unusual character in it",
                )
                .with_help("set the variable to the key alone"));
            }
            (None, Some(key)) => {
                secrets.push(key.clone());
                Some(format!("Bearer {key}"))
            }
            (None, None) => None,
        };
        // A server that echoes a secret in JSON may escape its slashes.
        secrets.extend(secrets.clone().iter().map(|secret| secret.replace('/', "\\/")));
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Ok(Address { url, authorization, key_header: "authorization", secrets })
    }

    /// Sends the key alone under another header, in place of a bearer token.
    pub fn with_key_in(self, key_header: &'static str) -> Address {
        match self.authorization.as_deref().and_then(|value| value.strip_prefix("Bearer ")) {
            Some(key) => Address { authorization: Some(key.to_owned()), key_header, ..self },
            None => self,
        }
    }

    /// `text` without those of the secrets that have at least `shortest_bytes`.
    pub(super) fn scrub(&self, text: String, shortest_bytes: usize) -> String {
        let secrets = self.secrets.iter().filter(|secret| secret.len() >= shortest_bytes);
        secrets.fold(text, |text, secret| text.replace(secret, HIDDEN))
    }
}

/// `url` with no user, no password and no value in its query that could be a key.
pub(crate) fn shown(url: &str) -> String {
    let (_, url) = split_user(url);
    let Some((start, _)) = url.split_once('?') else { return url };
    let pair = |(name, value): (&str, &str)| match name {
        "" => HIDDEN.to_owned(),
        "model" | "version" | "api-version" => format!("{name}={value}"),
        _ => format!("{name}={HIDDEN}"),
    };
    format!("{start}?{}", query(&url).map(pair).collect::<Vec<_>>().join("&"))
}

fn split_user(url: &str) -> (Option<&str>, String) {
    let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
    let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
    match authority.rfind('@') {
        Some(at) => (Some(&rest[..at]), format!("{scheme}://{}", &rest[at + 1..])),
        None => (None, url.to_owned()),
    }
}

fn query(url: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = url.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
    pairs.map(|pair| pair.split_once('=').unwrap_or(("", pair)))
}

/// Other values stay in the server's answers, where one may well be a label.
fn sounds_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let signs = ["key", "token", "secret", "pass", "sig", "auth", "code", "cred"];
    name.is_empty() || signs.iter().any(|sign| name.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shown_url_has_no_secret() {
        for (url, expected) in [
            ("http://h:1/a@b", "http://h:1/a@b"),
            ("https://me:p@ss@h/a", "https://h/a"),
            ("http://h/?model=m&k=secret&bare", "http://h/?model=m&k=***&***"),
        ] {
            assert_eq!(shown(url), expected);
        }
    }

    #[test]
    fn a_password_moves_to_a_header_and_is_scrubbed_from_echoes() {
        let address = Address::new("http://me:open%20up@h/?api_key=a/bcd&task=mood", None).unwrap();
        assert_eq!(address.url, "http://h/?api_key=a/bcd&task=mood");
        assert_eq!(address.authorization.as_deref(), Some("Basic bWU6b3BlbiB1cA=="));
        let echo = r"open up, bWU6b3BlbiB1cA==, a\/bcd, mood".to_owned();
        assert_eq!(address.scrub(echo, 1), "***, ***, ***, mood");
        assert_eq!(address.scrub("no page /?task=mood".to_owned(), 1), "no page /?***");
    }
}
