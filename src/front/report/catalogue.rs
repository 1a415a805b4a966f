//! What ships, as `list` shows it: a few lines for each item, or all about one.

use itertools::Itertools;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::page::{DIM, PLAIN, Page, STRONG, WIDTH, head, wrapped};
use crate::base::text::{Input, counted, grouped, visible};
use crate::tools::catalogue::{Example, Item, Parameter, Section};

/// The names in each section.
pub(crate) fn overview(sections: &[(Section, Vec<Item>)]) -> String {
    let mut page = Page::default();
    for (section, items) in sections {
        page.line(&format!("{STRONG}{}{STRONG:#} ({})", section.name(), items.len()));
        page.prose(2, &items.iter().map(|item| &item.name).join(", "));
        page.blank();
    }
    page.note("`checklist list SECTION [NAME]` gives parameters and examples.");
    page.finish()
}

pub(crate) fn section(section: Section, items: &[Item]) -> String {
    let mut page = Page::default();
    let width = items.iter().map(|item| item.name.width()).max().unwrap_or_default().min(24) + 1;
    for item in items {
        if section == Section::Lexicons {
            let mut cells = format!("{:>5}  ", grouped(item.entries.len() as u64));
            for (position, example) in item.examples.iter().enumerate() {
                let word =
                    format!("{}{}", if position == 0 { "" } else { ", " }, shown(&example.text));
                if position > 0 && width + cells.width() + word.width() > WIDTH {
                    break;
                }
                cells.push_str(head(&word, WIDTH - width - cells.width()));
            }
            page.row(0, &item.name, width, STRONG, &cells);
            continue;
        }
        let mut facts: Vec<_> = item.parameters.iter().map(in_short).collect();
        facts.extend((!item.tests.is_empty()).then(|| counted(item.tests.len(), "test")));
        page.line(&format!("{STRONG}{}{STRONG:#}  {}", item.name, facts.join("; ")));
        page.prose(2, &item.description);
        item.examples.iter().take(1).for_each(|first| example(&mut page, 4, first, 1));
        page.blank();
    }
    if section == Section::Lexicons {
        page.blank();
    }
    page.note(&format!("`checklist list {} NAME` tells all about one.", section.name()));
    page.finish()
}

pub(crate) fn item(item: &Item) -> String {
    let mut page = Page::default();
    page.paragraph(0, STRONG, &item.name);
    page.prose(2, &item.description);
    page.blank();
    for (title, text) in [
        ("Use", item.usage.clone()),
        ("Model", item.model.clone().unwrap_or_default()),
        ("Labels", item.labels.join(", ")),
        ("Lexicons", item.lexicons.join(", ")),
    ] {
        for (position, line) in wrapped(&text, WIDTH - 10).iter().enumerate() {
            if !line.is_empty() {
                page.row(0, if position == 0 { title } else { "" }, 10, STRONG, line);
            }
        }
    }
    let heading = |page: &mut Page, title: &str, count: usize| {
        if count > 0 {
            page.heading(title);
        }
    };
    heading(&mut page, "Parameters", item.parameters.len());
    for parameter in &item.parameters {
        let choices = match &parameter.choices[..] {
            [] => String::new(),
            choices => format!(": {}", choices.join(", ")),
        };
        page.item(&format!("{}{choices}", in_short(parameter)));
        if !parameter.description.is_empty() {
            page.paragraph(4, DIM, &parameter.description);
        }
    }
    heading(&mut page, &format!("Entries ({})", item.entries.len()), item.entries.len());
    if item.entries.iter().all(Value::is_string) && !item.entries.is_empty() {
        page.prose(2, &item.entries.iter().map(plain).collect::<Vec<_>>().join(", "));
    } else {
        item.entries.iter().for_each(|entry| page.item(&plain(entry)));
    }
    heading(&mut page, &format!("Tests ({})", item.tests.len()), item.tests.len());
    for test in &item.tests {
        page.item(&format!("{} ({}, {})", test.name, test.capability, test.kind));
        test.example.iter().for_each(|own| example(&mut page, 4, own, 1));
    }
    if item.tests.is_empty() && item.entries.is_empty() {
        heading(&mut page, "Example", item.examples.len());
        item.examples.iter().for_each(|own| example(&mut page, 2, own, usize::MAX));
    }
    page.finish()
}

fn in_short(parameter: &Parameter) -> String {
    match &parameter.default {
        _ if parameter.required => format!("{} (required)", parameter.name),
        Value::Null => parameter.name.clone(),
        default => format!("{} ({})", parameter.name, plain(default)),
    }
}

/// A value as a suite would write it, without quotes.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(plain).join(", ")),
        Value::Object(parts) => {
            let mut parts = parts.iter().map(|(key, part)| format!("{key}: {}", plain(part)));
            format!("{{{}}}", parts.join(", "))
        }
        other => other.to_string(),
    }
}

fn shown(input: &Input) -> String {
    input.texts().iter().filter(|text| !text.is_empty()).map(|text| visible(text)).join(" | ")
}

fn example(page: &mut Page, indent: usize, example: &Example, most_variants: usize) {
    let mut marked = |mark: &str, style, text: &str| {
        for (position, line) in wrapped(text, WIDTH - indent - 2).iter().enumerate() {
            let mark = if position == 0 { mark } else { " " };
            page.line(&format!("{:indent$}{mark} {style}{line}{style:#}", ""));
        }
    };
    marked(if example.variants.is_empty() { " " } else { "-" }, PLAIN, &shown(&example.text));
    for variant in example.variants.iter().take(most_variants) {
        marked("+", PLAIN, &shown(variant));
    }
    if let Some(expect) = &example.expect {
        marked(" ", DIM, &format!("expected {expect}"));
    }
}
