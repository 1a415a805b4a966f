//! The one line that says why a test fails.

use super::page::{head, number};
use crate::base::text::counted;
use crate::pipeline::results::{ShortcutFound, TestResult};
use crate::pipeline::why::{Headline, Replacement, Why};

const MOST_FILLERS: usize = 3;
/// The columns of a filler or a replacement, and of a template, that are shown.
const WORD_WIDTH: usize = 40;
const TEMPLATE_WIDTH: usize = 100;

/// How a format sets a slot's name, and users' text.
#[derive(Clone, Copy)]
pub(super) struct Voice {
    pub code: fn(&str) -> String,
    pub text: fn(&str) -> String,
}

/// Nothing, unless something stands out. The line holds users' text, so it is not safe as it is.
pub(super) fn line(test: &TestResult) -> Option<String> {
    sentence(&Why::of(test), test)
}

/// The same, where `why` is at hand.
pub(super) fn sentence(why: &Why, test: &TestResult) -> Option<String> {
    spoken(why, test, Voice { code: |name| format!("`{name}`"), text: str::to_owned })
}

pub(super) fn spoken(why: &Why, test: &TestResult, Voice { code, text }: Voice) -> Option<String> {
    if let Some(ShortcutFound { name, label, rows, rows_of_label }) = &test.shortcut {
        let (name, label, rate) =
            (text(name), text(label), test.failure_rate.filter(|_| test.failed > 0)?);
        let (rows, own) = (counted(*rows, "row"), number(*rows_of_label));
        return Some(format!(
            "{name} sends {} of other rows to {label}, the label of {own} of the {rows} that have it",
            percent(rate)
        ));
    }
    let braced = |slot: &str| code(&format!("{{{slot}}}"));
    Some(match why.headline(test)? {
        Headline::Gap(slot) => {
            let (low, high) = (slot.groups.first()?, slot.groups.last()?);
            let [lowest, highest] = [low, high].map(|group| text(&word(&group.filler)));
            let (name, label) = (braced(&slot.slot), text(&slot.label));
            let (low, high) = (low.score, high.score);
            format!("{name}: {label} is {low:.2} for {lowest} against {high:.2} for {highest}")
        }
        Headline::Suspects { slot: Some(slot), values, contrast } => {
            let named: Vec<_> =
                values.iter().take(MOST_FILLERS).map(|value| text(&word(value))).collect();
            let more = match values.len() - named.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let rates = rates(contrast.cases.rate(), contrast.against);
            format!("{} = {}{more}: {rates}", braced(slot), named.join(", "))
        }
        Headline::Suspects { slot: None, values, contrast } => {
            let more = match values.len() - 1 {
                0 => String::new(),
                more => format!(" and {}", counted(more, "more template")),
            };
            let rates = rates(contrast.cases.rate(), contrast.against);
            let template = text(&format!("\"{}\"", cut(values[0], TEMPLATE_WIDTH)));
            format!("{template}{more}: {rates}")
        }
        Headline::Replacement(own) => {
            format!("{}: {}", change(own, text), rates(own.variants.rate(), own.against))
        }
    })
}

fn change(replacement: &Replacement, set: fn(&str) -> String) -> String {
    let quoted = |text: &str| {
        let text = if text.trim().is_empty() { text } else { text.trim() };
        set(&format!("\"{}\"", cut(text, WORD_WIDTH)))
    };
    match (replacement.from.as_deref(), replacement.to.as_deref()) {
        (Some(""), Some(to)) => format!("adding {}", quoted(to)),
        (Some(from), Some("")) => format!("removing {}", quoted(from)),
        (Some(from), Some(to)) => format!("{} → {}", quoted(from), quoted(to)),
        (Some(from), None) => format!("replacing {}", quoted(from)),
        (None, to) => format!("putting in {}", quoted(to.unwrap_or_default())),
    }
}

/// Only none reads as 0, and only all as 100.
fn percent(share: f64) -> String {
    match 100.0 * share {
        points if points > 0.0 && points < 1.0 => "<1%".to_owned(),
        points if points > 99.0 && points < 100.0 => ">99%".to_owned(),
        points => format!("{points:.0}%"),
    }
}

fn rates(own: f64, against: f64) -> String {
    format!("{} against {} for the rest", percent(own), percent(against))
}

fn word(filler: &str) -> String {
    let shown = cut(filler, WORD_WIDTH);
    if filler.trim().is_empty() || filler.contains(',') { format!("\"{shown}\"") } else { shown }
}

/// The start of `text`, with `…` for what is past `width` columns.
pub(super) fn cut(text: &str, width: usize) -> String {
    // A grapheme may be of any length, so the bytes are bounded too.
    let start = head(&text[..text.floor_char_boundary(8 * width)], width);
    if start.len() == text.len() { text.to_owned() } else { format!("{start}…") }
}
