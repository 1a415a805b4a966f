//! The checks on one answer.

use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::check::{Property, Unit};
use super::compiled::Schema;
use super::quoting::{listed, quoted};
use super::reading::{Misfit, comparable, has_phrase, items, unfenced, words};
use super::whole::has_whole;
use crate::base::output::Written;
use crate::base::text::counted;
use crate::cases::judge::ruling::Ruling;
use crate::cases::judge::verdict::{ROUNDING, Reason};

pub(super) fn judge(property: &Property, answer: &Written) -> Result<Ruling, Misfit> {
    let text = answer.text();
    Ok(match property {
        Property::Equals { values, ignore_case } => equals(values, *ignore_case, answer),
        Property::Contains { values, ignore_case } => {
            let form = |text: &str| comparable(text, *ignore_case);
            let whole = form(&text);
            found_share(values, 1.0, |value| match answer {
                Written::List(items) => items.iter().any(|item| form(item) == form(value)),
                Written::Number(_) => is_equal(value, *ignore_case, answer),
                Written::Text(_) => has_whole(&whole, &form(value)),
            })
        }
        Property::Keywords { words, share } => {
            let whole = comparable(&text, true);
            found_share(words, *share, |word| has_phrase(&whole, word))
        }
        Property::Matches(pattern) => match pattern.is_match(text.trim()) {
            true => Ruling::of(true, format!("the answer matches `{pattern}`")),
            false => Ruling::of(false, format!("the answer does not match `{pattern}`")),
        },
        Property::Json { schema, fenced } => json(schema.as_ref(), *fenced, answer),
        Property::Length { min, max, unit } => {
            let natural =
                if matches!(answer, Written::List(_)) { Unit::Items } else { Unit::Words };
            let unit = unit.unwrap_or(natural);
            let filled = |part: &&str| !part.trim().is_empty();
            let length = match unit {
                Unit::Words => words(&text).len(),
                Unit::Characters => text.trim().graphemes(true).count(),
                Unit::Sentences => text.split_sentence_bounds().filter(filled).count(),
                Unit::Lines => text.lines().filter(filled).count(),
                Unit::Items => items(answer, "`unit: items`")?.len(),
            };
            let why =
                format!("the answer has {}", counted(length, unit.name().trim_end_matches('s')));
            Ruling::of((*min..=max.unwrap_or(usize::MAX)).contains(&length), why)
        }
    })
}

fn is_equal(value: &str, ignore_case: bool, answer: &Written) -> bool {
    match answer {
        Written::Number(number) => value.trim().parse() == Ok(*number),
        _ => comparable(value, ignore_case) == comparable(&answer.text(), ignore_case),
    }
}

fn equals(values: &[String], ignore_case: bool, answer: &Written) -> Ruling {
    let forms = |texts: &[String]| -> Vec<_> {
        texts.iter().map(|text| comparable(text, ignore_case)).collect()
    };
    let passed = match answer {
        Written::List(items) => forms(items) == forms(values),
        _ => values.iter().any(|value| is_equal(value, ignore_case, answer)),
    };
    Ruling::of(passed, format!("the answer is {}", quoted(answer.to_string().trim())))
}

/// Whether `share` of the `wanted` are found. A blank one, as an empty cell gives, is in any text.
fn found_share(wanted: &[String], share: f64, is_found: impl Fn(&str) -> bool) -> Ruling {
    let (found, lacking): (Vec<_>, Vec<_>) =
        wanted.iter().filter(|value| !value.trim().is_empty()).partition(|value| is_found(value));
    let total = found.len() + lacking.len();
    if total == 0 {
        return Ruling::filtered(Reason::Empty);
    }
    let score = found.len() as f64 / total as f64;
    let passed = score + ROUNDING >= share;
    let why = match passed {
        true => format!("the answer has {}", listed(found)),
        false => format!("the answer lacks {}", listed(lacking)),
    };
    let ruling = Ruling::of(passed, why);
    if share < 1.0 { ruling.scored(score, false) } else { ruling }
}

fn json(schema: Option<&Schema>, fenced: bool, answer: &Written) -> Ruling {
    let readings = match answer {
        Written::Number(number) => vec![Value::from(*number)],
        // A list's items have lost their types, so `1` may have been a number or a string.
        Written::List(items) => {
            let typed = |item: &String| serde_json::from_str(item).unwrap_or(Value::from(&**item));
            vec![items.iter().map(typed).collect(), Value::from(&**items)]
        }
        Written::Text(text) => match (serde_json::from_str(text), unfenced(text)) {
            (Ok(value), _) => vec![value],
            (Err(error), inner) => match inner.map_or(Err(error), serde_json::from_str) {
                Ok(value) if fenced => vec![value],
                Ok(_) => {
                    let why = "the JSON is in a code fence, which `fenced: true` would allow";
                    return Ruling::of(false, why);
                }
                Err(error) => return Ruling::of(false, format!("the answer is not JSON: {error}")),
            },
        },
    };
    let Some(schema) = schema else { return Ruling::of(true, "the answer is valid JSON") };
    let fit = readings.iter().map(|value| schema.validate(value)).reduce(|a, b| b.or(a));
    let fault = fit.and_then(Result::err).map(|why| format!("the JSON does not fit: {why}"));
    Ruling::unless(fault, "the answer fits the schema")
}
