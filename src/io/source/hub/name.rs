//! `ID[@revision]`, checked so that it is safe in a path and in an address.

use std::fmt;

use crate::base::error::{Error, Result};

const DEFAULT_REVISION: &str = "main";
const LONGEST_PART: usize = 96;

#[derive(Clone, Debug)]
pub(in crate::io::source) struct Name {
    /// `OWNER/MODEL`, or a bare `MODEL`.
    pub id: String,
    /// A branch, a tag or a commit.
    pub revision: String,
}

impl Name {
    pub fn parse(spec: &str) -> Result<Name> {
        let (id, revision) = spec.split_once('@').unwrap_or((spec, DEFAULT_REVISION));
        let is_part = |part: &str| {
            (1..=LONGEST_PART).contains(&part.len())
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+".contains(&byte))
                && !part.starts_with(['.', '-'])
                && !part.contains("..")
        };
        // The cache writes `--` for the slash, so an id with one could pass for another.
        if id.split('/').count() > 2 || !id.split('/').all(is_part) || id.contains("--") {
            return Err(Error::input(format!("`{id}` is not the id of a model on the hub"))
                .with_help("write `hf:OWNER/MODEL`, or the path of a folder without `hf:`"));
        }
        if !revision.split('/').all(is_part) {
            return Err(Error::input(format!("`{revision}` is not a revision"))
                .with_help("write a branch, a tag or a commit after the `@`"));
        }
        Ok(Name { id: id.to_owned(), revision: revision.to_owned() })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.revision.as_str() {
            DEFAULT_REVISION => f.write_str(&self.id),
            revision => write!(f, "{}@{revision}", self.id),
        }
    }
}

pub(super) fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ErrorKind;

    #[test]
    fn a_name_that_could_leave_the_cache_is_an_error_of_input() {
        for spec in ["gpt2", "a/b.c-d_e", "a/b@v1.0", "a/b@refs/pr/3"] {
            assert_eq!(Name::parse(spec).unwrap().to_string(), spec);
        }
        for spec in ["", "a/", "/a", "a/b/c", "../a", "a b", "a--b", "a/b@", "a/b@../x", "a?b"] {
            assert_eq!(Name::parse(spec).unwrap_err().kind(), ErrorKind::Input, "{spec}");
        }
    }
}
