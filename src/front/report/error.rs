//! An error as a compiler would show it: the cause, the line with a caret, and the cure.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::page::{head, tail};
use crate::base::error::{Error, Location};
use crate::base::text::visible;

/// The columns shown on each side of the caret, and above it.
const CONTEXT: usize = 100;

pub(crate) fn error(error: &Error) -> String {
    drawn(Level::ERROR, error)
}

/// The same for something that does not stop the work.
pub(crate) fn warning(warning: &Error) -> String {
    drawn(Level::WARNING, warning)
}

fn drawn(level: Level<'_>, error: &Error) -> String {
    let lines = |text: &str| text.lines().map(visible).collect::<Vec<_>>().join("\n");
    let quotation = error
        .location()
        .map(|location| (quoted_line(location), visible(&location.document.name), location.line()));
    let snippet = quotation.as_ref().map(|((line, caret), name, number)| {
        Snippet::source(line)
            .line_start(*number)
            .path(&**name)
            .annotation(AnnotationKind::Primary.span(caret.clone()))
    });
    let help = error.help().map(|help| Level::HELP.message(lines(help)));
    let report = level.primary_title(lines(error.message())).elements(snippet).elements(help);
    let text = Renderer::styled().render(&[report]);
    if quotation.is_some() {
        return text;
    }
    // With no quotation, the margin that would frame it is a stray bar.
    let framed = |line: &&str| anstream::adapter::strip_str(line).to_string().trim() == "|";
    text.lines().filter(|line| !framed(line)).collect::<Vec<_>>().join("\n")
}

/// The line on which `location` starts, safe to show, and the bytes of it to underline.
fn quoted_line(location: &Location) -> (String, std::ops::Range<usize>) {
    let (before, rest) = location.document.text.split_at(location.bytes.start);
    let (before, rest) =
        (before.rsplit('\n').next().unwrap_or_default(), rest.lines().next().unwrap_or_default());
    let (marked, after) = rest.split_at(location.bytes.len().min(rest.len()));
    let shown = head(marked, CONTEXT);
    let after = if shown.len() < marked.len() { "…" } else { head(after, CONTEXT) };
    let [before, marked, after] = [tail(before, CONTEXT), shown, after].map(visible);
    (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
}
