//! `predictions:` in a generation suite: an answer for each line of `expand --format text`.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::generator::{Heard, Writer};
use super::predictions::{Line, check_echo, listing, miscounted};
use super::reply::{Content, Reply, parse_json};
use crate::cancel::Cancel;
use crate::data;
use crate::error::{Error, Result};
use crate::event::Watcher;
use crate::model::{Request, Settings};
use crate::output::Output;
use crate::source::Place;
use crate::text::{Input, excerpt};

struct Recorded {
    /// The answer of each repeat.
    answers: HashMap<Input, Vec<Result<Reply>>>,
    watcher: Watcher,
}

pub(super) fn writer(
    path: &Path,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Writer>> {
    let listing = listing(settings)?;
    let file = settings.trust.read(&Place::Disk(path.to_owned()))?;
    let text = data::decode(&file)?;
    let (lines, is_json) = rows(&file.name, &text, listing.len());
    if lines.len() != listing.len() {
        return Err(miscounted(&file.name, lines.len(), listing.len(), listing.len()));
    }
    let listed = listing.iter().collect();
    let mut answers = HashMap::new();
    for ((number, text), input) in lines.iter().zip(listing) {
        let line = Line { file: &file.name, number: *number, text };
        // As a number, `1.10` would lose its zero, and a long id its last digits.
        let is_digits = file.name.ends_with(".txt") && text.parse::<f64>().is_ok();
        let replies = if is_json && !is_digits {
            let value = parse_json(text).map_err(|_| {
                line.error(format!("this is not a line of JSON: {}", excerpt(text)))
            })?;
            check_echo(&line, &value, input, &listed)?;
            repeats(&value)
        } else {
            vec![Ok(Content::Written(Output::Text(text.clone())).into())]
        };
        answers.entry(input.clone()).or_insert(replies);
    }
    Ok(Box::new(Recorded { answers, watcher: watcher.clone() }))
}

/// The rows with their lines, and whether they are JSON. In plain text a blank line is an answer.
fn rows(name: &str, text: &str, wanted: usize) -> (Vec<(usize, String)>, bool) {
    let mut lines: Vec<_> = (1..).zip(text.lines().map(|line| line.trim().to_owned())).collect();
    let mut filled = lines.iter().map(|(_, line)| line).filter(|line| !line.is_empty());
    let is_json = name.ends_with(".jsonl")
        || filled.clone().next().is_some_and(|first| first.starts_with(r#"{"output""#))
        || filled.all(|line| parse_json(line).is_ok());
    if is_json {
        lines.retain(|(_, line)| !line.is_empty());
    }
    if let Ok(Value::Array(rows)) = parse_json(text)
        && (wanted != 1 || lines.len() > 1 || rows.first().is_some_and(Value::is_object))
    {
        return ((1..).zip(rows.iter().map(Value::to_string)).collect(), true);
    }
    while lines.len() > wanted && lines.last().is_some_and(|(_, line)| line.is_empty()) {
        lines.pop();
    }
    (lines, is_json)
}

/// The answer in a row, and then those under its `repeats`.
fn repeats(row: &Value) -> Vec<Result<Reply>> {
    let more = row.get("output").and(row.get("repeats")).and_then(Value::as_array);
    std::iter::once(row).chain(more.into_iter().flatten()).map(Reply::written).collect()
}

impl Writer for Recorded {
    fn write(
        &mut self,
        requests: &[Request<'_>],
        _: &Cancel,
        heard: Heard<'_>,
    ) -> Vec<Result<Reply>> {
        let mut lacks_repeats = false;
        let reply = |(position, request): (usize, &Request<'_>)| {
            let unlisted = || Error::model("the file has no row for this input");
            let reply = self.answers.get(request.input).ok_or_else(unlisted).and_then(|answers| {
                lacks_repeats |= answers.len() <= request.repeat as usize;
                answers[request.repeat as usize % answers.len()].clone()
            });
            heard(position, &reply);
            reply
        };
        let replies = requests.iter().enumerate().map(reply).collect();
        if lacks_repeats {
            self.watcher.notice(
                r#"the file has fewer answers than `repeats` asks for, so noise may pass for failure; write a row as {"output": …, "repeats": […]}"#,
            );
        }
        replies
    }
}
