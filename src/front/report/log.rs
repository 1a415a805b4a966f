//! Users' text must not command the CI job whose log shows it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// `text`, with a backslash in whatever a runner would obey: GitHub's `::error::` at the start of
/// a line, where wrapping can put any word, and the `##[error]` or `##vso[…]` that Azure and
/// GitHub find anywhere. It may have styles, which a log loses.
pub(crate) fn disarmed(text: &str) -> Cow<'_, str> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)^((?:[^\S\n]|\x1b\[[0-9;]*m)*)(::[A-Za-z])|(##(?:vso)?)(\[[A-Za-z])";
        Regex::new(pattern).expect("it is valid")
    });
    if !text.contains("::") && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    COMMAND.replace_all(text, |found: &Captures<'_>| {
        let (_, [before, command]) = found.extract();
        format!("{before}\\{command}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_runner_would_obey_gets_a_backslash() {
        for (text, expected) in [
            ("a\n  ::error file=a::b", "a\n  \\::error file=a::b"),
            ("  \x1b[1m::add-mask::b", "  \x1b[1m\\::add-mask::b"),
            ("a ##[error]b ##vso[task.complete]", "a ##\\[error]b ##vso\\[task.complete]"),
            ("std::io ::error::\n:: General ##ing", "std::io ::error::\n:: General ##ing"),
        ] {
            assert_eq!(disarmed(text), expected);
        }
    }
}
