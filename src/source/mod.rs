//! The outside world: files, the content shipped in the binary, the trust rule and the hub.

mod file;
pub(crate) mod hub;
pub(crate) mod shipped;
mod trust;

pub(crate) use file::{File, Place, write_whole};
pub(crate) use trust::Trust;
