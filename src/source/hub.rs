//! Models from the Hugging Face hub, in the cache that Python's clients share.

use std::path::PathBuf;

/// The folder of the hub's cache.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(dirs::home_dir()?.join(".cache/huggingface/hub"))
}
