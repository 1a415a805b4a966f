//! The grammar of a model's spec, and what a suite may name without `--trust`.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::io::source::server::web_url;
use crate::io::source::{ModelFiles, Trust, correction_of, limits};

const KINDS: &[&str] = &[
    "hf",
    "onnx",
    "torch",
    "transformers",
    "python",
    "cmd",
    "http",
    "https",
    "openai",
    "predictions",
    "zero-shot",
    "ensemble",
];

/// Which back end runs a model, and what it needs in order to find it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Spec {
    Builtin(Home),
    Onnx(Home),
    Torch(Home),
    Transformers(Home),
    ZeroShot(Home),
    Python {
        file: PathBuf,
        function: String,
    },
    Command(String),
    Http(String),
    OpenAi {
        model: String,
        url: Option<String>,
    },
    Predictions(PathBuf),
    /// Each member as written, and as parsed.
    Ensemble(Vec<(String, Spec)>),
}

/// Where a model's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// `ID[@revision]`.
    Hub(String),
    Disk(PathBuf),
}

impl Home {
    pub fn files(&self, trust: &Trust, watcher: &Watcher) -> Result<ModelFiles> {
        match self {
            Home::Hub(name) => ModelFiles::hub(name, watcher),
            Home::Disk(path) => ModelFiles::folder(path, trust).map_err(|error| {
                if path.exists() || correction_of(path).is_some() {
                    return error;
                }
                error.with_help("check the path; a model on the hub is written `hf:OWNER/NAME`")
            }),
        }
    }
}

impl Spec {
    /// Reads `text`, whose paths are relative to `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Spec> {
        parse(text, base, 0)
    }

    /// The models that answer in the end: this one, or an ensemble's members at any depth.
    pub fn leaves(&self) -> Vec<&Spec> {
        match self {
            Spec::Ensemble(members) => {
                members.iter().flat_map(|(_, member)| member.leaves()).collect()
            }
            leaf => vec![leaf],
        }
    }

    /// Whether its tokenizer is at hand, and so the number of tokens can be limited.
    pub fn has_tokenizer(&self) -> bool {
        self.is_tokenized_here() || matches!(self, Spec::Transformers(_))
    }

    /// Whether this process cuts the input into tokens.
    pub fn is_tokenized_here(&self) -> bool {
        matches!(self, Spec::Builtin(_) | Spec::Onnx(_) | Spec::Torch(_) | Spec::ZeroShot(_))
    }

    /// Applies the trust rule. A file need not exist yet: `expand` comes before `predictions:`.
    pub fn permit(&self, trust: &Trust) -> Result<()> {
        if matches!(trust, Trust::Full) {
            return Ok(());
        }
        let danger = match self {
            Spec::Builtin(home) | Spec::Onnx(home) | Spec::ZeroShot(home) => {
                return match home {
                    Home::Hub(_) => Ok(()),
                    Home::Disk(path) => permit_path(path, trust),
                };
            }
            Spec::Predictions(path) => return permit_path(path, trust),
            Spec::Ensemble(members) => {
                return members.iter().try_for_each(|(_, member)| member.permit(trust));
            }
            Spec::Torch(_) => "a `torch:` model, which can run code",
            Spec::Transformers(_) => "a `transformers:` model, which can run code",
            Spec::Python { .. } => "a `python:` model, which runs code",
            Spec::Command(_) => "a `cmd:` model, which runs a command",
            Spec::Http(_) | Spec::OpenAi { .. } => "a model on a server, which is sent its cases",
        };
        Err(Error::input(format!("the suite may not name {danger}"))
            .with_help("pass `--trust` if you trust this suite, or name the model with `--model`"))
    }
}

/// A missing path is judged by the nearest folder above it that exists.
fn permit_path(path: &Path, trust: &Trust) -> Result<()> {
    path.ancestors().find(|above| above.exists()).map_or(Ok(()), |above| trust.check(above))
}

fn parse(text: &str, base: &Path, depth: usize) -> Result<Spec> {
    let text = text.trim();
    if text.is_empty() {
        return Err(malformed("the model's name is empty", "hf:OWNER/NAME"));
    }
    // One letter before a colon is a drive.
    let is_kind = |kind: &str| {
        kind.len() > 1
            && kind.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
    };
    let Some((kind, rest)) = text.split_once(':').filter(|(kind, _)| is_kind(kind)) else {
        return Ok(Spec::Builtin(Home::Disk(path(text, base))));
    };
    let rest = rest.trim_start();
    let needs = |example: &str| match rest {
        "" => Err(malformed(format!("nothing follows `{kind}:`"), &format!("{kind}:{example}"))),
        _ => Ok(rest),
    };
    Ok(match kind.to_ascii_lowercase().as_str() {
        "hf" => Spec::Builtin(hub(rest)?),
        "onnx" => Spec::Onnx(home(needs("model.onnx")?, base)?),
        "torch" => Spec::Torch(home(needs("model.pt")?, base)?),
        "transformers" => Spec::Transformers(folder_or_hub(needs("OWNER/NAME")?, base)?),
        "zero-shot" => Spec::ZeroShot(home(needs("hf:OWNER/NAME")?, base)?),
        "python" => python(rest, base)?,
        "cmd" => Spec::Command(needs("COMMAND")?.to_owned()),
        "http" | "https" => Spec::Http(url(http_url(text))?),
        "openai" => openai(needs("MODEL@URL")?)?,
        "predictions" => Spec::Predictions(path(needs("FILE")?, base)),
        "ensemble" => ensemble(needs("A,B")?, base, depth)?,
        _ if path(text, base).exists() => Spec::Builtin(Home::Disk(path(text, base))),
        _ => return Err(Error::unknown("kind of model", kind, KINDS)),
    })
}

fn malformed(problem: impl Into<String>, example: &str) -> Error {
    Error::input(problem).with_help(format!("write it as `{example}`"))
}

/// A shell leaves `~` alone after `onnx:`, so it is expanded here.
fn path(text: &str, base: &Path) -> PathBuf {
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(below), Some(home)) => home.join(below),
        _ => base.join(text),
    }
}

fn home(text: &str, base: &Path) -> Result<Home> {
    text.strip_prefix("hf:").map_or_else(|| Ok(Home::Disk(path(text, base))), hub)
}

/// As `from_pretrained` reads a name: a folder if there is one, and else a model of the hub.
fn folder_or_hub(text: &str, base: &Path) -> Result<Home> {
    match home(text, base)? {
        Home::Disk(folder) if !folder.exists() => Ok(hub(text).unwrap_or(Home::Disk(folder))),
        found => Ok(found),
    }
}

/// The name of a [`Home::Hub`], without its revision.
pub(super) fn hub_id(name: &str) -> &str {
    name.split_once('@').map_or(name, |(id, _)| id)
}

fn hub(text: &str) -> Result<Home> {
    // The parts become folders of the cache and segments of a URL.
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let (id, revision) = text.split_once('@').unwrap_or((text, "main"));
    if id.split('/').count() <= 2 && id.split('/').chain(revision.split('/')).all(is_plain) {
        return Ok(Home::Hub(text.to_owned()));
    }
    Err(Error::input(format!("`hf:{text}` is not the name of a model on the hub")).with_help(
        "write it as `hf:OWNER/NAME` or `hf:OWNER/NAME@REVISION`; a folder needs no `hf:`",
    ))
}

fn python(text: &str, base: &Path) -> Result<Spec> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    match text.rsplit_once(':') {
        Some((file, function)) if !file.is_empty() && function.split('.').all(is_name) => {
            Ok(Spec::Python { file: path(file, base), function: function.to_owned() })
        }
        _ => Err(malformed(
            "a `python:` model needs a file and a function",
            "python:FILE.py:FUNCTION",
        )),
    }
}

/// Forgives `http:https://…`, written by analogy with the other kinds.
fn http_url(text: &str) -> &str {
    text.strip_prefix("http:").filter(|inner| inner.starts_with("http")).unwrap_or(text)
}

fn url(text: &str) -> Result<String> {
    if web_url(text).is_some() {
        return Ok(text.to_owned());
    }
    // The text is not quoted, since it may hold a password.
    Err(malformed("the model's URL is not valid", "http://HOST:PORT/PATH"))
}

fn openai(text: &str) -> Result<Spec> {
    // Some providers' names of models start with `@`.
    let (model, address) = match text.match_indices('@').find(|&(at, _)| at > 0) {
        Some((at, _)) => {
            let at = text.find("@http").unwrap_or(at);
            (&text[..at], Some(url(&text[at + 1..])?))
        }
        None => (text, None),
    };
    if model.is_empty() || model.contains("://") {
        return Err(malformed("an `openai:` model needs a name", "openai:MODEL@URL"));
    }
    Ok(Spec::OpenAi { model: model.to_owned(), url: address })
}

fn ensemble(text: &str, base: &Path, depth: usize) -> Result<Spec> {
    limits::ENSEMBLE_DEPTH.check(depth + 1, "ensembles are nested too deeply: more")?;
    let members = members(text)?
        .into_iter()
        .map(|member| Ok((member.to_owned(), parse(member, base, depth + 1)?)));
    Ok(Spec::Ensemble(members.collect::<Result<_>>()?))
}

/// Splits at commas. A member in parentheses may hold commas, and a bare `ensemble:` takes the rest.
fn members(text: &str) -> Result<Vec<&str>> {
    let unbalanced = || malformed("an ensemble's parentheses do not pair up", "ensemble:(A),(B)");
    let mut members = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let (member, after) = if rest.starts_with('(') {
            let mut open = 0;
            let end = rest.find(|sign| {
                open += i32::from(sign == '(') - i32::from(sign == ')');
                open == 0
            });
            end.map(|end| (&rest[1..end], rest[end + 1..].trim_start())).ok_or_else(unbalanced)?
        } else if rest.starts_with("ensemble:") {
            (rest, "")
        } else {
            rest.split_at(rest.find(',').unwrap_or(rest.len()))
        };
        members.push(member.trim());
        if after.is_empty() {
            return Ok(members);
        }
        rest = after.strip_prefix(',').ok_or_else(unbalanced)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Spec> {
        Spec::parse(text, Path::new("base"))
    }

    #[test]
    fn every_kind_of_spec_is_read() {
        let disk = |path: &str| Home::Disk(path.into());
        let chat = |model: &str, url: Option<&str>| Spec::OpenAi {
            model: model.into(),
            url: url.map(Into::into),
        };
        for (text, expected) in [
            ("hf:a/b@refs/pr/1", Spec::Builtin(Home::Hub("a/b@refs/pr/1".into()))),
            ("models/a", Spec::Builtin(disk("base/models/a"))),
            ("onnx:a.onnx", Spec::Onnx(disk("base/a.onnx"))),
            ("torch:hf:a/b", Spec::Torch(Home::Hub("a/b".into()))),
            ("transformers:a/b", Spec::Transformers(Home::Hub("a/b".into()))),
            ("transformers:./a", Spec::Transformers(disk("base/./a"))),
            ("zero-shot:hf:a", Spec::ZeroShot(Home::Hub("a".into()))),
            (
                "python:a:b.py:m.f",
                Spec::Python { file: "base/a:b.py".into(), function: "m.f".into() },
            ),
            ("cmd: a --b c:d", Spec::Command("a --b c:d".into())),
            ("http://a:1/b?c", Spec::Http("http://a:1/b?c".into())),
            ("http:https://a", Spec::Http("https://a".into())),
            ("openai:m:7b", chat("m:7b", None)),
            ("openai:@a/m@1@http://u:p@h/v1", chat("@a/m@1", Some("http://u:p@h/v1"))),
            ("predictions:a.csv", Spec::Predictions("base/a.csv".into())),
        ] {
            assert_eq!(parsed(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn members_split_at_commas_outside_parentheses() {
        for (text, expected) in [
            ("a, b ,c", &["a", "b", "c"][..]),
            ("(cmd:f(1,2)) , b", &["cmd:f(1,2)", "b"]),
            ("a,ensemble:b,c", &["a", "ensemble:b,c"]),
        ] {
            assert_eq!(members(text).unwrap(), expected);
        }
    }

    #[test]
    fn a_malformed_spec_is_told_its_form() {
        for (text, expected) in [
            (" ", "name is empty"),
            ("onx:a", "did you mean `onnx`?"),
            ("cmd:", "nothing follows `cmd:`"),
            ("hf:../a", "hf:OWNER/NAME"),
            ("hf:a/b@../c", "hf:OWNER/NAME"),
            ("python:a.py", "python:FILE.py:FUNCTION"),
            ("http:localhost", "http://HOST:PORT/PATH"),
            ("openai:m@localhost:80", "http://HOST:PORT/PATH"),
            ("openai:http://a/v1", "openai:MODEL@URL"),
            ("ensemble:a,", "name is empty"),
            ("ensemble:(a,b", "do not pair up"),
            (&"ensemble:".repeat(10_000), "nested too deeply"),
        ] {
            let error = parsed(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn an_untrusted_suite_runs_no_code_and_calls_no_server_at_any_depth() {
        let outer = tempfile::tempdir().unwrap();
        let base = outer.path().canonicalize().unwrap().join("suite");
        std::fs::create_dir(&base).unwrap();
        let trust = Trust::Within(vec![base.clone()]);
        for (text, allowed) in [
            ("hf:a/b", true),
            ("zero-shot:hf:a/b", true),
            ("onnx:model.onnx", true),
            ("predictions:not-written-yet.txt", true),
            ("predictions:../answers.txt", false),
            ("onnx:../model.onnx", false),
            ("..", false),
            ("torch:hf:a/b", false),
            ("transformers:a/b", false),
            ("python:a.py:f", false),
            ("CMD:a", false),
            ("http://localhost:1", false),
            ("openai:m", false),
        ] {
            for text in [text.to_owned(), format!("ensemble:hf:a,(ensemble:hf:b,{text})")] {
                let spec = Spec::parse(&text, &base).unwrap();
                assert_eq!(spec.permit(&trust).is_ok(), allowed, "{text}");
                assert!(spec.permit(&Trust::Full).is_ok());
            }
        }
    }
}
