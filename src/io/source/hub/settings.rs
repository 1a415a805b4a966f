//! The `HF_*` variables, read as `huggingface_hub` reads them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::io::source::server::Address;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);
const DEFAULT_BRIEF_PATIENCE: Duration = Duration::from_secs(5);

type Variables<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// Holds a secret, so it is not `Debug`.
#[derive(Clone)]
pub(super) struct HubSettings {
    pub endpoint: Address,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
    /// How long the server may stay silent.
    pub patience: Duration,
    /// The same, for a question whose answer the cache can do without.
    pub brief_patience: Duration,
}

/// The process's variables. An empty one counts as unset.
pub(super) fn environment(name: &str) -> Option<OsString> {
    // A generated suite may name any model, and must neither fetch one nor find one.
    if cfg!(any(test, fuzzing)) {
        let sealed = [("HF_HUB_OFFLINE", "1"), ("HF_HUB_CACHE", "no-hub-cache")];
        return sealed.iter().find(|(sealed, _)| *sealed == name).map(|(_, value)| value.into());
    }
    std::env::var_os(name).filter(|value| !value.is_empty())
}

impl HubSettings {
    pub fn read(variables: Variables<'_>) -> Result<HubSettings> {
        let text = |name| variables(name).map(|value| value.to_string_lossy().trim().to_owned());
        let is_on = |name| {
            text(name).is_some_and(|on| ["1", "on", "yes", "true"].contains(&&*on.to_lowercase()))
        };
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        let endpoint = Address::new(endpoint.trim_end_matches('/'), None).map_err(|_| {
            Error::input("HF_ENDPOINT is not a web address")
                .with_help(format!("write it like `{DEFAULT_ENDPOINT}`"))
        })?;
        let duration = |name, default| match text(name) {
            None => Ok(default),
            Some(seconds) => (seconds.parse().ok())
                .filter(|&seconds: &f64| seconds > 0.0)
                .map(|seconds| Duration::from_secs_f64(seconds.min(f64::from(u32::MAX))))
                .ok_or_else(|| {
                    Error::input(format!("{name} is `{seconds}`"))
                        .with_help("set it to a number of seconds above 0")
                }),
        };
        let patience = duration("HF_HUB_DOWNLOAD_TIMEOUT", DEFAULT_PATIENCE)?;
        let brief_patience = duration("HF_HUB_ETAG_TIMEOUT", DEFAULT_BRIEF_PATIENCE.min(patience))?;
        let token = text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(|| {
            let file =
                path(variables, "HF_TOKEN_PATH").or_else(|| Some(home(variables)?.join("token")));
            Some(std::fs::read_to_string(file?).ok()?.trim().to_owned())
        });
        Ok(HubSettings {
            endpoint,
            cache: cache_folder(variables).ok_or_else(|| {
                Error::model("there is no home folder in which to keep models")
                    .with_help("set HF_HOME to a folder")
            })?,
            token: token
                .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
            patience,
            brief_patience,
        })
    }
}

pub(super) fn cache_folder(variables: Variables<'_>) -> Option<PathBuf> {
    path(variables, "HF_HUB_CACHE")
        .or_else(|| path(variables, "HUGGINGFACE_HUB_CACHE"))
        .or_else(|| Some(home(variables)?.join("hub")))
}

fn home(variables: Variables<'_>) -> Option<PathBuf> {
    path(variables, "HF_HOME")
        .or_else(|| Some(path(variables, "XDG_CACHE_HOME")?.join("huggingface")))
        .or_else(|| Some(dirs::home_dir()?.join(".cache/huggingface")))
}

fn path(variables: Variables<'_>, name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(variables(name)?);
    match path.strip_prefix("~") {
        Ok(rest) => Some(dirs::home_dir()?.join(rest)),
        Err(_) => Some(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pairs: &[(&str, &str)]) -> Result<HubSettings> {
        HubSettings::read(&|name| {
            pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into())
        })
    }

    #[test]
    fn the_most_specific_variable_places_the_cache() {
        let all = [("HF_HUB_CACHE", "a"), ("HF_HOME", "b"), ("XDG_CACHE_HOME", "c")];
        for (first, expected) in ["a", "b/hub", "c/huggingface/hub"].into_iter().enumerate() {
            assert_eq!(read(&all[first..]).unwrap().cache, PathBuf::from(expected));
        }
    }

    #[test]
    fn the_token_comes_from_the_variable_or_else_from_its_file() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("token"), "saved\n").unwrap();
        let home = ("HF_HOME", folder.path().to_str().unwrap());
        assert_eq!(read(&[home]).unwrap().token.unwrap(), "saved");
        assert_eq!(read(&[home, ("HF_TOKEN", "given")]).unwrap().token.unwrap(), "given");
    }

    #[test]
    fn a_senseless_value_is_refused_by_the_name_of_its_variable() {
        for pair in [("HF_ENDPOINT", "mirror"), ("HF_HUB_DOWNLOAD_TIMEOUT", "-1")] {
            assert!(read(&[pair]).err().unwrap().message().contains(pair.0));
        }
    }
}
