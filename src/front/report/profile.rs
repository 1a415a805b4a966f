//! The profile of a data file, for the terminal.

use unicode_width::UnicodeWidthStr;

use super::page::{DIM, PLAIN, Page, STRONG, WARNING, WIDTH, head, number, percent};
use crate::base::error::quoted;
use crate::base::sorting::Ranked;
use crate::base::text::counted;
use crate::io::data::profile::{DORMANT_MONTHS, Flag, LabelProfile, Profile, Repeats};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MOST_BARS: usize = 12;
const MOST_EXAMPLES: usize = 3;
/// A tracker's export can have hundreds of columns and of tags. The JSON has them all.
const MOST_NAMES: usize = 12;
const MOST_LABELS: usize = 200;

pub(crate) fn terminal(profile: &Profile) -> String {
    let mut page = Page::default();
    summary(&mut page, profile);
    lengths(&mut page, profile);
    if !profile.labels.is_empty() {
        labels(&mut page, profile);
    }
    page.heading("Before you train");
    flagged(&mut page, profile);
    repeats(&mut page, profile);
    page.finish()
}

fn summary(page: &mut Page, profile: &Profile) {
    let mut rows = counted(profile.rows, "row");
    if profile.rows < profile.rows_in_file {
        rows += &format!(" of {}", number(profile.rows_in_file));
    }
    let labels = counted(profile.labels.len(), "label");
    page.paragraph(0, STRONG, &format!("{}: {rows}, {labels}", profile.file));
    if let Some(dates) = &profile.dates {
        let (rows, first, last) = (counted(dates.rows, "row"), &dates.first, &dates.last);
        page.item(&format!("`{}` dates {rows}, from {first} to {last}.", dates.column));
    }
    if let Some(splits) = &profile.splits {
        let name = |name: &str| if name.is_empty() { "empty".to_owned() } else { quoted([name]) };
        let sizes =
            splits.rows.iter().map(|(key, &rows)| format!("{} {}", number(rows), name(key)));
        page.item(&format!("`{}` has {}.", splits.column, some(sizes.collect())));
    }
    let empty = profile.empty.iter().filter(|(_, count)| **count > 0);
    let is_used = |name: &String| {
        profile.label_columns.contains(name) || profile.text.iter().any(|t| t.column == *name)
    };
    let empty = empty.ranked_by_key(|(name, _)| !is_used(name));
    let empty = empty.map(|(name, count)| format!("{} in `{name}`", number(*count)));
    match empty.collect::<Vec<_>>() {
        empty if empty.is_empty() => page.item("No cell is empty."),
        empty => page.item(&format!("Empty cells in the file: {}.", some(empty))),
    }
}

fn some(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMES {
        let rest = names.drain(MOST_NAMES..).len();
        names.push(format!("and {} more", number(rest)));
    }
    names.join(", ")
}

fn lengths(page: &mut Page, profile: &Profile) {
    const NAME_WIDTH: usize = 24;
    let cells = |cells: [String; 5]| cells.map(|cell| format!("{cell:>9}")).concat();
    let heads = cells(["rows", "least", "median", "95%", "most"].map(String::from));
    page.titles("Words", NAME_WIDTH, &heads);
    for text in &profile.text {
        let Some(words) = text.words else { continue };
        let counts = [text.rows, words.min, words.median, words.p95, words.max];
        page.row(2, &text.column, NAME_WIDTH, PLAIN, &cells(counts.map(number)));
    }
}

/// The months since the year 0 of `2024-02` or `2024-02-13`.
fn month_of(date: &str) -> usize {
    let part = |digits: &str| digits.parse::<usize>().expect("a profile writes ISO dates");
    12 * part(&date[..4]) + part(&date[5..7]) - 1
}

fn labels(page: &mut Page, profile: &Profile) {
    let shown = &profile.labels[..profile.labels.len().min(MOST_LABELS)];
    let span = profile.dates.as_ref().map(|dates| (month_of(&dates.first), month_of(&dates.last)));
    let longest = shown.iter().map(|label| label.label.width()).max().unwrap_or_default();
    let width = (longest + 3).clamp(8, if span.is_some() { 27 } else { 50 });
    let months_in_bar = span.map_or(1, |(first, last)| (last + 1 - first).div_ceil(MOST_BARS));
    let mut heads = format!("{:>7}{:>7}", "rows", "share");
    if span.is_some() {
        let unit =
            if months_in_bar == 1 { "month".into() } else { counted(months_in_bar, "month") };
        heads += &format!("  {:8}{:8}by {unit}", "first", "last");
    }
    page.titles("Labels", width, &heads);
    for label in shown {
        let mut cells = format!("{:>7}{:>7}", number(label.count), percent(Some(label.share)));
        if let Some(span) = span {
            let [first, last] =
                [&label.first, &label.last].map(|day| day.as_ref().map_or("–", |day| &day[..7]));
            cells += &format!("  {first:8}{last:8}{}", sparkline(label, span, months_in_bar));
        }
        // There is room for one flag, and the notes below give the rest.
        let flag = [Flag::Placeholder, Flag::Dormant, Flag::Rare]
            .into_iter()
            .zip(["unsorted", "dormant", "rare"])
            .find(|(flag, _)| label.flags.contains(flag));
        if let Some((_, word)) = flag {
            cells += &format!(" {WARNING}{word}{WARNING:#}");
        }
        page.row(2, &label.label, width, PLAIN, &cells);
    }
    if let rest @ 1.. = profile.labels.len() - shown.len() {
        page.item(&format!("and {} more, which `--json` lists", number(rest)));
    }
}

/// Scaled to the label's own highest bar. Months with no row are a dot.
fn sparkline(label: &LabelProfile, (first, last): (usize, usize), months_in_bar: usize) -> String {
    // Bars are counted back from the end, so that the newest is a whole one.
    let mut counts = vec![0; (last + 1 - first).div_ceil(months_in_bar)];
    for (month, count) in &label.months {
        counts[(last - month_of(month)) / months_in_bar] += count;
    }
    if label.months.is_empty() {
        return " ".repeat(counts.len());
    }
    let highest = counts.iter().copied().max().unwrap_or_default();
    let bar = |&count: &usize| match count {
        0 => '·',
        _ => BARS[(count * BARS.len()).div_ceil(highest) - 1],
    };
    counts.iter().rev().map(bar).collect()
}

fn flagged(page: &mut Page, profile: &Profile) {
    let with = |flag| profile.labels.iter().filter(move |label| label.flags.contains(&flag));
    let rows = |flag| counted(with(flag).map(|label| label.count).sum(), "row");
    let names = |flag| some(with(flag).map(|label| quoted([&label.label])).collect());
    if profile.unlabelled > 0 {
        page.item(&format!("No label: {}.", counted(profile.unlabelled, "row")));
    }
    if with(Flag::Placeholder).next().is_some() {
        page.item(&format!(
            "Placeholders for what nobody has sorted: {}, on {}. `--drop-label` leaves one out.",
            names(Flag::Placeholder),
            rows(Flag::Placeholder)
        ));
    }
    if let count @ 1.. = with(Flag::Rare).count() {
        let least = profile.rare_below;
        let cure = match count == profile.labels.len() {
            true => "`train --folds 5` makes the most of a small file".to_owned(),
            false => format!("`--min-label-count {least}` leaves them out"),
        };
        page.item(&format!(
            "Rare: {} with fewer than {least} rows each, on {} in all. {cure}.",
            counted(count, "label"),
            rows(Flag::Rare)
        ));
    }
    if with(Flag::Dormant).next().is_some() {
        page.item(&format!(
            "Dormant, with no row in the last {DORMANT_MONTHS} months: {}. If one was renamed, merge it with `train --label-map`.",
            names(Flag::Dormant)
        ));
    }
}

fn repeats(page: &mut Page, profile: &Profile) {
    if profile.duplicates.texts == 0 {
        return page.item("No text is repeated.");
    }
    group(page, "Duplicates", &profile.duplicates, "");
    group(page, "Duplicates with different labels", &profile.conflicts, "");
    if let Some(splits) = &profile.splits {
        let harm = " They flatter a model that has learnt them by heart.";
        group(page, "Shared across splits", &splits.shared, harm);
    }
}

fn group(page: &mut Page, title: &str, repeats: &Repeats, harm: &str) {
    if repeats.texts == 0 {
        return page.item(&format!("{title}: none."));
    }
    let (texts, rows) = (counted(repeats.texts, "text"), counted(repeats.rows, "row"));
    page.item(&format!("{title}: {texts}, on {rows}.{harm}"));
    for group in repeats.groups.iter().take(MOST_EXAMPLES) {
        let places = match group.ids.len() == group.lines.len() {
            true => group.ids.clone(),
            false => group.lines.iter().map(|line| format!("line {line}")).collect(),
        };
        let more = if places.len() > MOST_EXAMPLES { ", …" } else { "" };
        let places = places[..places.len().min(MOST_EXAMPLES)].join(", ");
        let line = format!("{places}{more}: {}", group.text);
        let start = head(&line, WIDTH - 7);
        page.paragraph(6, DIM, &format!("{start}{}", if start == line { "" } else { "…" }));
    }
}
