//! Reading a mapping whose keys are ours.

use super::Node;
use crate::base::error::{Error, Result, collect_all};

/// A mapping that is known to hold no stray key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapping<'a> {
    pub node: &'a Node,
}

impl<'a> Mapping<'a> {
    pub(super) fn new(node: &'a Node, known: &[&str]) -> Result<Mapping<'a>> {
        collect_all(node.entries()?.iter().map(|(key, _)| match key.text()? {
            name if known.contains(&name) => Ok(()),
            name => Err(Error::unknown("key", name, known).at(&key.location)),
        }))?;
        Ok(Mapping { node })
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key)
    }

    /// Reads the value under `key` with `read`, if there is one.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The value under `key`. `example` is a value to show if it is missing.
    pub fn require(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            self.node
                .error(format!("`{key}` is missing"))
                .with_help(format!("add it, as in `{key}: {example}`"))
        })
    }

    /// Fails if `key` is there, saying `why` it does not belong.
    pub fn forbid(&self, key: &str, why: &str) -> Result<()> {
        let entries = self.node.entries()?;
        match entries.iter().find(|(name, _)| name.as_text() == Some(key)) {
            Some((name, _)) => Err(name
                .error(format!("`{key}` does not belong here"))
                .with_help(why)
                .of_combination()),
            None => Ok(()),
        }
    }
}
