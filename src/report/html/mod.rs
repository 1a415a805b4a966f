//! [`Results`] → one web page that needs no network.
//!
//! The page is a shell, a style sheet, a script, and blocks of JSON: a summary, and the cases of
//! each test and evaluation, which the script reads only when they are looked at. Every statistic
//! is computed here; the script only draws, and builds no element from a string.

mod answer;
mod block;
mod cases;
mod evaluation;
mod summary;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::visible;
use crate::results::Results;

const STYLES: &[&str] = &[
    include_str!("style/theme.css"),
    include_str!("style/page.css"),
    include_str!("style/tables.css"),
    include_str!("style/cases.css"),
    include_str!("style/charts.css"),
];

/// They share one scope, and each uses only those before it.
const SCRIPTS: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/numbers.js"),
    include_str!("script/data.js"),
    include_str!("script/route.js"),
    include_str!("script/parts.js"),
    include_str!("script/text.js"),
    include_str!("script/list.js"),
    include_str!("script/cases.js"),
    include_str!("script/charts.js"),
    include_str!("script/confusion.js"),
    include_str!("script/evaluation.js"),
    include_str!("script/test.js"),
    include_str!("script/search.js"),
    include_str!("script/overview.js"),
    include_str!("script/main.js"),
];

/// Writes the whole page.
pub(crate) fn html(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    // A browser hashes what it has parsed, in which every line ends in a line feed alone.
    let [style, script] = [STYLES, SCRIPTS].map(|files| files.join("\n").replace("\r\n", "\n"));
    let plain = anstream::adapter::strip_str(&super::terminal(results, None)).to_string();
    write!(
        out,
        include_str!("shell.html"),
        script_hash = hash(&script),
        style_hash = hash(&style),
        title = escaped(&visible(&results.suite.name)),
        style = style,
        plain = escaped(&plain),
    )?;
    block::plain(out, "summary", &summary::of(results))?;
    for (position, test) in results.tests.iter().enumerate() {
        block::compact(out, &format!("test-{position}"), test.cases.iter().map(cases::Case::of))?;
    }
    for (position, evaluation) in results.evaluations.iter().enumerate() {
        let rows = evaluation.cases.iter().map(evaluation::Row::of);
        block::compact(out, &format!("evaluation-{position}"), rows)?;
    }
    writeln!(out, "<script type=\"module\">{script}</script>\n</body>\n</html>")
}

/// What lets an inline script or style past the Content-Security-Policy.
fn hash(source: &str) -> String {
    STANDARD.encode(ring::digest::digest(&ring::digest::SHA256, source.as_bytes()))
}

/// `text` as the content of an element.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
