//! Lines that fit the page.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::text::{grouped, visible};
use crate::pipeline::suite::capability;

pub(super) const WIDTH: usize = 80;
/// How many entries of a list a short page has.
const MOST_ENTRIES: usize = 5;
pub(super) const EXAMPLES_HINT: &str = "`--examples N` shows N for each test";

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();

#[derive(Default)]
pub(super) struct Page {
    text: String,
    is_short: bool,
}

impl Page {
    /// One whose [lists](Page::list) are cut.
    pub fn short() -> Page {
        Page { is_short: true, ..Page::default() }
    }

    /// A line that is known to be safe and to fit.
    pub fn line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        for line in wrapped(text, WIDTH - indent) {
            self.line(&format!("{:indent$}{style}{line}{style:#}", ""));
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.blank();
        self.paragraph(0, STRONG, title);
    }

    /// A heading of our own words, with a `hint` beside it.
    pub fn section(&mut self, title: &str, hint: &str) {
        self.blank();
        self.line(&format!("{STRONG}{title}{STRONG:#} {DIM}({hint}){DIM:#}"));
    }

    /// The head of a table, whose names have a column of `width`.
    pub fn titles(&mut self, title: &str, width: usize, cells: &str) {
        self.blank();
        self.row(0, title, width, STRONG, &format!("{DIM}{cells}{DIM:#}"));
    }

    /// An aside, at the margin.
    pub fn note(&mut self, text: &str) {
        self.paragraph(0, DIM, text);
    }

    pub fn prose(&mut self, indent: usize, text: &str) {
        self.paragraph(indent, PLAIN, text);
    }

    /// One entry of a list, whose further lines are set in.
    pub fn item(&mut self, text: &str) {
        for (position, line) in wrapped(text, WIDTH - 4).iter().enumerate() {
            self.line(&format!("{}{line}", if position == 0 { "  " } else { "    " }));
        }
    }

    /// Has `draw` draw each of `entries` or, on a short page, the first few.
    pub fn list<T>(&mut self, entries: &[T], mut draw: impl FnMut(&mut Page, &T)) {
        let is_cut = self.is_short && entries.len() > MOST_ENTRIES + 1;
        let (shown, rest) = entries.split_at(if is_cut { MOST_ENTRIES } else { entries.len() });
        shown.iter().for_each(|entry| draw(self, entry));
        if is_cut {
            self.paragraph(
                2,
                DIM,
                &format!("and {} more, which `--full` lists", number(rest.len())),
            );
        }
    }

    /// A name in a column of `width`, then `cells`. A longer name gets lines of its own.
    pub fn row(&mut self, indent: usize, name: &str, width: usize, style: Style, cells: &str) {
        let mut lines = wrapped(name, WIDTH - indent);
        let short = lines.pop_if(|last| last.width() <= width - indent).unwrap_or_default();
        for line in lines {
            self.line(&format!("{:indent$}{style}{line}{style:#}", ""));
        }
        let padding = width - indent - short.width();
        self.line(&format!("{:indent$}{style}{short}{style:#}{:padding$}{cells}", "", ""));
    }

    /// A row that is named by a capability, and set in under those above it.
    pub fn capability(
        &mut self,
        indent: usize,
        name: &str,
        width: usize,
        style: Style,
        cells: &str,
    ) {
        self.row(indent + nesting(name), capability::last_part(name), width, style, cells);
    }

    /// The text with no styles, and no blank line at either end.
    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.text).to_string().trim_matches('\n').to_owned()
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// The columns by which a capability is set in.
pub(super) fn nesting(name: &str) -> usize {
    2 * capability::depth(name)
}

/// `text`, made visible, in lines of at most `width` columns.
pub(crate) fn wrapped(text: &str, width: usize) -> Vec<String> {
    wrap(&visible(text), width).into_iter().map(Cow::into_owned).collect()
}

pub(super) fn wrap(text: &str, width: usize) -> Vec<Cow<'_, str>> {
    let options = textwrap::Options::new(width);
    textwrap::wrap(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// The start of `text`, in at most `width` columns.
pub(super) fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    let over = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += grapheme.width().max(1);
        used > width
    });
    &text[..over.map_or(text.len(), |(offset, _)| offset)]
}

/// The end of `text`, in at most `width` columns.
pub(super) fn tail(text: &str, width: usize) -> &str {
    let mut used = 0;
    let over = text.grapheme_indices(true).rfind(|(_, grapheme)| {
        used += grapheme.width().max(1);
        used > width
    });
    &text[over.map_or(0, |(offset, grapheme)| offset + grapheme.len())..]
}

pub(super) fn number(count: usize) -> String {
    grouped(count as u64)
}

/// A share in percent, to one decimal. Only none reads as 0, and only all as 100.
pub(super) fn points(share: f64) -> String {
    match 100.0 * share {
        points if points > 0.0 && points < 0.05 => "<0.1".to_owned(),
        points if (99.95..100.0).contains(&points) => ">99.9".to_owned(),
        points => format!("{points:.1}"),
    }
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), |share| format!("{}%", points(share)))
}

pub(super) fn interval(interval: Option<[f64; 2]>) -> String {
    interval.map_or(String::new(), |[low, high]| format!("{:.1}–{:.1}", 100.0 * low, 100.0 * high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_shown_not_obeyed() {
        assert_eq!(
            visible("a\x1b[2J\u{9b}\u{202e}\r\n\tb 👩‍👧"),
            "a<U+001B>[2J<U+009B><U+202E>\\r\\n\\tb 👩‍👧"
        );
    }

    #[test]
    fn a_rare_failure_does_not_read_as_none() {
        assert_eq!(
            [0.0, 0.0001, 0.125, 0.9999, 1.0].map(points),
            ["0.0", "<0.1", "12.5", ">99.9", "100.0"]
        );
    }

    #[test]
    fn cuts_count_columns_and_keep_graphemes_whole() {
        assert_eq!((head("日本語", 5), tail("ae\u{301}z", 2)), ("日本", "e\u{301}z"));
    }
}
