//! `predictions:`: answers computed elsewhere, a row for each line of `expand --format text`.

mod table;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::Value;

use self::table::{columns, names_nothing, take_header, text_rows, tidied};
use super::naming::{Naming, suite_order};
use super::reply::{Content, Reply, parse_json};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::event::Watcher;
use crate::base::output::{Output, find_label};
use crate::base::text::{Input, counted, excerpt};
use crate::io::data;
use crate::io::source::Place;
use crate::model::{Answer, Model, ModelInfo, Request, Settings};

struct Predictions {
    info: ModelInfo,
    answers: HashMap<Input, Result<Answer>>,
    /// The answer to an input that has no row.
    unlisted: Error,
}

impl Model for Predictions {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], _cancel: &Cancel) -> Vec<Result<Answer>> {
        let unlisted = Err(self.unlisted.clone());
        requests.iter().map(|it| self.answers.get(it.input).unwrap_or(&unlisted).clone()).collect()
    }
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub file: &'a str,
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::input(format!("{}:{}: {problem}", self.file, self.number))
    }
}

pub(in crate::model) fn load(
    path: &Path,
    settings: &Settings,
    watcher: &Watcher,
) -> Result<Box<dyn Model>> {
    let listing = listing(settings)?;
    let file = settings.trust.read(&Place::Disk(path.to_owned()))?;
    let text = tidied(&data::decode(&file)?);
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.map(|(number, text)| Line { file: &file.name, number, text });
    let mut lines: Vec<_> = lines.filter(|line| !line.text.is_empty()).collect();

    let is_json = lines.first().is_some_and(|line| line.text.starts_with(['{', '[']));
    let fits = |rows: usize| rows == listing.len() || rows == settings.listing_of_tests;
    let header = if is_json { None } else { take_header(&mut lines) };
    // `0,1` may also be a row, so it is a header only where the count says so.
    let is_surplus = |first: &Line<'_>| {
        first.text.starts_with(|c: char| !c.is_ascii_digit())
            && find_label(&settings.labels, first.text).is_none()
            || !fits(lines.len())
    };
    if lines.first().is_some_and(|first| names_nothing(first.text) && is_surplus(first)) {
        lines.remove(0);
    }
    if lines.is_empty() || !fits(lines.len()) {
        return Err(miscounted(&file.name, lines.len(), listing.len(), settings.listing_of_tests));
    }
    let replies = if is_json {
        json_rows(&lines, listing)?
    } else {
        text_rows(&lines, settings)?.into_iter().map(Ok).collect()
    };

    let sample = replies.iter().flatten().next();
    let sample = sample.ok_or_else(|| lines[0].error("this row and all the others are errors"))?;
    let columns = header.map(|header| columns(header, sample, settings));
    // CheckList's labels are numbers, which count the suite's labels.
    let counted_labels = matches!(sample.content, Content::Label(_))
        .then(|| suite_order(settings.labels.len(), settings))
        .flatten();
    let declared: Vec<_> = counted_labels.into_iter().chain(columns).collect();
    let naming = Naming::learn(sample, &declared, settings, watcher)?;

    let mut answers = HashMap::<Input, Result<Answer>>::new();
    let mut disagreements = 0;
    for ((input, line), reply) in listing.iter().zip(&lines).zip(replies) {
        let answer = match reply {
            Ok(reply) => Ok(naming.answer(reply).map_err(|error| line.error(error))?),
            Err(error) => Err(error),
        };
        let first = answers.entry(input.clone()).or_insert_with(|| answer.clone());
        disagreements += usize::from(label_of(first) != label_of(&answer));
    }
    // A model that samples, or rounds otherwise in another batch, flips a few of its answers.
    if disagreements > 1 && 4 * disagreements > listing.len().min(lines.len()) - answers.len() {
        let rows = counted(disagreements, "row");
        let problem = "an input gets another label than in an earlier row";
        return Err(Error::input(format!("in {rows} of `{}`, {problem}", file.name))
            .with_help("keep the order of `checklist expand`, and give one input one answer"));
    } else if disagreements > 0 {
        watcher.notice(format!(
            "in {} of `{}`, an input gets another label than in an earlier row; the first is used",
            counted(disagreements, "row"),
            file.name
        ));
    }
    let unlisted = Error::model(format!("`{}` has no row for this input", file.name)).with_help(
        "to answer evaluations too, list the inputs with `checklist expand --evaluations`",
    );
    Ok(Box::new(Predictions { info: naming.info(&settings.spec), answers, unlisted }))
}

/// The inputs that the rows answer, in order.
pub(super) fn listing(settings: &Settings) -> Result<&[Input]> {
    settings.listing.as_deref().ok_or_else(|| {
        Error::input("a `predictions:` model can answer only the cases of a suite")
            .with_help("use it with `checklist run`")
    })
}

fn label_of(answer: &Result<Answer>) -> Option<&str> {
    match &answer.as_ref().ok()?.output {
        Output::Classes(classes) => Some(&classes.label),
        _ => None,
    }
}

pub(super) fn miscounted(file: &str, rows: usize, all: usize, of_tests: usize) -> Error {
    let with_evaluations =
        if all == of_tests { String::new() } else { format!(" ({all} with its evaluations)") };
    let (rows, inputs) = (counted(rows, "row"), counted(of_tests, "input"));
    Error::input(format!("`{file}` has {rows}, but the suite has {inputs}{with_evaluations}")).with_help(
        "answer each line of `checklist expand --format text`, given the same suite, seed and options",
    )
}

fn json_rows(lines: &[Line<'_>], listing: &[Input]) -> Result<Vec<Result<Reply>>> {
    let listed: HashSet<_> = listing.iter().collect();
    let row = |(line, input): (&Line<'_>, &Input)| {
        let value = parse_json(line.text).map_err(|_| {
            line.error(format!("this is not a line of JSON: {}", excerpt(&line.text)))
        })?;
        check_echo(line, &value, input, &listed)?;
        match Reply::read(&value) {
            Err(error) if value.get("error").is_none() => Err(line.error(error)),
            reply => Ok(reply),
        }
    };
    lines.iter().zip(listing).map(row).collect()
}

/// Fails if a `row` that should answer `input` quotes another of those that are `listed`.
pub(super) fn check_echo(
    line: &Line<'_>,
    row: &Value,
    input: &Input,
    listed: &HashSet<&Input>,
) -> Result<()> {
    let echoed = row.get("input").or_else(|| row.get("text"));
    let echoed = echoed.and_then(|echoed| serde_json::from_value::<Input>(echoed.clone()).ok());
    if echoed.is_some_and(|echoed| echoed != *input && listed.contains(&echoed)) {
        let problem = format!("this row should answer `{}`", excerpt(&input.joined()));
        return Err(line.error(problem).with_help("keep the order of `checklist expand`"));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
