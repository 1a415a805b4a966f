//! Users' text in Markdown.
//!
//! GitHub finds mentions, issue numbers and addresses after it has undone backslashes and entities.
//! Only code is safe from that, so whatever is not plain words is set as code.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::base::text::visible;
use crate::front::report::why::cut;

/// The most columns of one name or message.
const WIDTH: usize = 200;

static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^[\p{L}\p{N}("'](?:[\p{L}\p{M}\p{N} ,.;'’"()?!%/-]|: )*$"#).expect("it is valid")
});
/// An address, an issue, a commit, or the start of a numbered list.
static ACTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)www\.|gh-[0-9]|[0-9a-f]{7}|^[0-9]+[.)]").expect("it is valid")
});

pub(super) fn text(text: &str) -> String {
    let shown = cut(text, WIDTH);
    let is_plain = PLAIN.is_match(&shown) && !ACTIVE.is_match(&shown) && !shown.ends_with(' ');
    if is_plain { shown } else { code(text) }
}

pub(super) fn code(text: &str) -> String {
    let shown = visible(&cut(text, WIDTH)).into_owned();
    let ticks = "`".repeat(longest_ticks(&shown) + 1);
    let pad = if shown.is_empty() || shown.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{shown}{pad}{ticks}")
}

/// A block of `lines`, which are already visible.
pub(super) fn fenced(language: &str, lines: &str) -> String {
    let fence = "`".repeat((longest_ticks(lines) + 1).max(3));
    format!("{fence}{language}\n{lines}\n{fence}\n")
}

/// A row of a table. A bar ends a cell even inside code.
pub(super) fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", cells.into_iter().map(|cell| cell.replace('|', "\\|")).join(" | "))
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_stay_plain_and_anything_that_github_acts_on_is_code() {
        for plain in ["negated praise", "Robustness: typos (2)", "don't", "日本語", "a/b, 5%"] {
            assert_eq!(text(plain), plain);
        }
        for active in [
            "@octocat",
            "see #1",
            "GH-1",
            "www.a.org",
            "http://a.org",
            "a@b.org",
            "a :smile:",
            "![a](b)",
            "a <b>",
            "a *b*",
            "a _b_",
            "a $x$",
            "a &amp;",
            "1. a",
            "- a",
            "a1b2c3d",
            "a\\",
            "a ~b~",
        ] {
            assert_eq!(text(active), format!("`{active}`"));
        }
        assert_eq!(text("`a`` b\n"), "``` `a`` b\\n ```");
    }
}
