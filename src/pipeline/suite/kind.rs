//! The type of a test, which says what its `expect` may hold.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use crate::base::error::Result;
use crate::io::yaml::Mapping;

/// The keys in the `expect` of a classifier's `dir` test.
pub(super) const DIRECTIONAL: &[&str] = &["not_down", "not_up", "up", "down", "becomes"];

/// The three types of test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// Minimum functionality.
    Mft,
    /// Invariance.
    Inv,
    /// Directional.
    Dir,
}

/// The keys of a test that bear on every expectation in it.
#[derive(Clone, Copy)]
pub(super) struct Expecting<'a> {
    pub kind: Kind,
    pub test: Mapping<'a>,
    pub frame: &'a Frame,
}

impl Kind {
    pub const NAMES: [(&str, Kind); 3] =
        [("mft", Kind::Mft), ("inv", Kind::Inv), ("dir", Kind::Dir)];

    pub fn name(self) -> &'static str {
        Kind::NAMES[self as usize].0
    }

    pub(super) fn read(test: Mapping<'_>) -> Result<Kind> {
        let node = test.require("type", "mft")?;
        let is_written = |name| node.as_text().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let named = Kind::NAMES.iter().find(|(name, _)| is_written(name));
        named.map_or_else(|| node.choice("type", &Kind::NAMES), |(_, kind)| Ok(*kind))
    }

    /// The type that the other keys suggest, by which a test with a bad `type` is read on.
    pub(super) fn likeliest(test: Mapping<'_>) -> Kind {
        let has_variants = test.get("perturb").or(test.get("vary")).is_some();
        match test.get("expect") {
            Some(expect) if DIRECTIONAL.iter().any(|key| expect.get(key).is_some()) => Kind::Dir,
            Some(expect) if has_variants && expect.as_map().is_some() => Kind::Inv,
            Some(_) => Kind::Mft,
            None => Kind::Inv,
        }
    }
}
