//! The options of `run` as keywords, for a program that embeds this library and takes the results itself.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::calls::CallFlags;
use super::flags::{ModelFlags, SuiteFlags};
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::metrics::Margin;
use crate::pipeline::run::Options;
use crate::pipeline::suite::Suite;

#[derive(Deserialize)]
struct Keywords {
    #[serde(default, deserialize_with = "super::values::keyword::margin")]
    margin: Option<Margin>,
    #[serde(flatten)]
    suite: SuiteFlags,
    #[serde(flatten)]
    model: ModelFlags,
    #[serde(flatten)]
    calls: CallFlags,
}

/// The suite at `path`, and how `keywords`, which are named as the flags are, would have it run.
pub(crate) fn prepare(
    path: PathBuf,
    keywords: Map<String, Value>,
    watcher: Watcher,
) -> Result<(Suite, Options)> {
    // One at a time, since serde does not say which key an error is about.
    for (name, value) in &keywords {
        Keywords::deserialize(&json!({name: value})).map_err(|error| {
            Error::input(format!("`{name}` cannot be {value}")).with_help(error.to_string())
        })?;
    }
    let Keywords { margin, mut suite, model, calls } =
        Keywords::deserialize(&Value::Object(keywords)).expect("each has been read alone");
    if model.no_cache && (model.resume || model.cache_key.is_some()) {
        return Err(Error::input("`no_cache` cannot go with `cache_key` or `resume`"));
    }
    suite.suite = path;
    suite.follow_training(&model.model)?;
    let options = calls.apply(suite.narrow(model.options(watcher.clone())));
    let mut loading = suite.loading_for(&options)?;
    loading.aiding.watcher = watcher;
    Ok((Suite::load_with(suite.path(), &loading)?, Options { margin, ..options }))
}
