//! Predictions as a table: CheckList's four formats, and what pandas and pipelines write.

use serde_json::Value;

use super::Line;
use crate::base::error::{Error, Result};
use crate::base::order::{Basis, Order};
use crate::base::output::label_key;
use crate::base::sorting::Rank;
use crate::base::text::excerpt;
use crate::model::Settings;
use crate::model::external::naming::suite_order;
use crate::model::external::reply::{Content, Label, Reply, binary, parse_json};
use crate::model::options::Format;

/// A row a line, without what pandas and pipelines add around the rows.
pub(super) fn tidied(text: &str) -> String {
    if let Ok(Value::Array(rows)) = parse_json(text)
        && (rows.len() > 1 && !rows.iter().all(Value::is_f64) || text.trim().contains('\n'))
    {
        return rows.iter().map(|row| format!("{row}\n")).collect();
    }
    let mut lines: Vec<_> = text.lines().collect();
    // pandas leaves the name of its index empty.
    if let Some(separator) = text.chars().next().filter(|first| ",;\t".contains(*first)) {
        lines
            .iter_mut()
            .for_each(|line| *line = line.split_once(separator).map_or("", |(_, rest)| rest));
    }
    // The score of the one label that is given tells nothing of the others.
    if lines.first().is_some_and(|header| {
        matches!(cells(&header.to_lowercase())[..], ["label", "score" | "confidence"])
    }) {
        lines.iter_mut().for_each(|line| {
            *line = line.rsplit_once([',', ';', '\t', ' ']).map_or(*line, |(label, _)| label)
        });
    }
    lines.join("\n")
}

/// Whether a line is a header that names no label: `prediction`, or pandas' `0,1`.
pub(super) fn names_nothing(line: &str) -> bool {
    let cells = cells(line);
    let counts =
        cells.len() > 1 && (0..).zip(&cells).all(|(number, cell)| *cell == number.to_string());
    let word = line.trim_matches('"').to_lowercase();
    counts
        || ["label", "labels", "class", "pred", "predicted", "prediction", "predictions"]
            .contains(&&*word)
}

fn cells(text: &str) -> Vec<&str> {
    match text.chars().find(|sign| ",;\t".contains(*sign)) {
        Some(separator) => {
            text.split(separator).map(|cell| cell.trim().trim_matches('"')).collect()
        }
        None => text.split_whitespace().collect(),
    }
}

/// Removes a first line that names the columns of the probabilities below it.
pub(super) fn take_header<'a>(lines: &mut Vec<Line<'a>>) -> Option<Vec<&'a str>> {
    let ends_in_number =
        |line: &Line<'_>| cells(line.text).last().is_some_and(|cell| cell.parse::<f64>().is_ok());
    let (first, rest) = lines.split_first()?;
    let is_header = !rest.is_empty() && !ends_in_number(first) && rest.iter().all(ends_in_number);
    is_header.then(|| cells(lines.remove(0).text))
}

pub(super) fn columns(header: Vec<&str>, sample: &Reply, settings: &Settings) -> Order {
    let source = "the file's header".to_owned();
    // A lone column holds the probability of the label that it names, such as `p_negative`.
    if let ([name], Some(Order { mut labels, source: borrowed, basis })) =
        (&header[..], suite_order(2, settings))
        && let Content::Probabilities { .. } = sample.content
        && labels.len() == 2
    {
        let words = name.split(|sign: char| !sign.is_alphanumeric()).chain([*name]);
        let words: Vec<_> = words.map(label_key).collect();
        labels.rank_by_key(|label| words.contains(&label_key(label)));
        let is_named =
            words.contains(&label_key(&labels[1])) && !words.contains(&label_key(&labels[0]));
        // `not_spam` is no probability of `spam`.
        let is_denied = label_key(name) != label_key(&labels[1])
            && words.iter().any(|word| ["not", "non", "no"].contains(&&**word));
        return match is_named && !is_denied {
            true => Order { source, labels, basis: Basis::Known },
            false => Order { source: borrowed, labels, basis },
        };
    }
    let has_label = matches!(sample.content, Content::Probabilities { stated: Some(_), .. });
    let labels = header.into_iter().skip(usize::from(has_label)).map(str::to_owned).collect();
    Order { source, labels, basis: Basis::Known }
}

pub(super) fn text_rows(lines: &[Line<'_>], settings: &Settings) -> Result<Vec<Reply>> {
    let format = settings.options.format.map_or_else(|| detect(lines, settings), Ok)?;
    let row = |line: &Line<'_>| {
        let numbers = |cells: &[&str]| -> Result<Vec<f64>> {
            let number = |cell: &&str| {
                cell.parse()
                    .map_err(|_| line.error(format!("`{}` is not a probability", excerpt(cell))))
            };
            cells.iter().map(number).collect()
        };
        let table = |values, stated| Content::Probabilities { names: None, values, stated };
        let cells = cells(line.text);
        Ok(Reply::from(match format {
            Format::PredOnly => Content::Label(label(line.text.trim_matches('"'))),
            Format::BinaryConf => binary(numbers(&[line.text])?[0]),
            Format::Softmax => table(numbers(&cells)?, None),
            Format::PredAndSoftmax if cells.len() < 3 => {
                return Err(line.error("expected a label and then the probability of each label"));
            }
            Format::PredAndSoftmax => table(numbers(&cells[1..])?, Some(label(cells[0]))),
            Format::Hf | Format::Tei | Format::Plain => {
                return Err(
                    Error::input("that format is a server's, not a file's").with_help(FORMATS)
                );
            }
        }))
    };
    lines.iter().map(row).collect()
}

const FORMATS: &str =
    "set `--model-format` to `pred_and_softmax`, `softmax`, `pred_only` or `binary_conf`";

fn label(text: &str) -> Label {
    match text.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 => Label::Number(number as i64),
        _ => Label::Name(text.to_owned()),
    }
}

/// Tells CheckList's four formats apart by all the rows together.
fn detect(lines: &[Line<'_>], settings: &Settings) -> Result<Format> {
    let row = |line: &Line<'_>| cells(line.text).iter().map(|cell| cell.parse().ok()).collect();
    let rows: Vec<Vec<Option<f64>>> = lines.iter().map(row).collect();
    let firsts = || rows.iter().filter_map(|row| *row.first()?).filter(|first| first.is_finite());
    let has_fractions = firsts().any(|first| first.fract() != 0.0);
    let width = rows[0].len();
    let is_table = width > 1
        && rows.iter().any(|row| {
            row.len() > 1
                && row[1..].iter().all(Option::is_some)
                && (row.len() > 2 || row[0].is_some())
        });
    if !is_table {
        return Ok(if has_fractions && width == 1 { Format::BinaryConf } else { Format::PredOnly });
    }
    if has_fractions || width == 2 {
        return Ok(Format::Softmax);
    }
    // The first column is whole numbers or names. Is it needed to make the rows sum to 1?
    let rest_is_nothing = |row: &Vec<Option<f64>>| row.iter().skip(1).flatten().sum::<f64>() == 0.0;
    if rows.iter().any(|row| row.first() == Some(&Some(1.0)) && rest_is_nothing(row)) {
        return Ok(Format::Softmax);
    }
    if rows.iter().any(|row| row.first() != Some(&Some(0.0))) {
        return Ok(Format::PredAndSoftmax);
    }
    // A column of zeros is either a label, or the probability of one.
    match settings.labels.len() {
        count if count + 1 == width => Ok(Format::PredAndSoftmax),
        _ => Err(lines[0]
            .error("the first column may be a label or a probability")
            .with_help(FORMATS)),
    }
}
