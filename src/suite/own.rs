//! A user's own code in the role of a perturbation or of an expectation.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::aids::Aids;
use super::expect::Expecting;
use crate::error::{Error, ErrorKind, Result};
use crate::judge::{Code, Decision, Expect, Response, Rule};
use crate::model::{Duty, Program};
use crate::perturb::{Context, Perturb};
use crate::text::{Input, Variant, excerpt};
use crate::yaml::{Node, Value as Yaml};

pub(super) const PERTURBATION: Duty =
    Duty { noun: "the perturbation", argument: "input", result: "variants" };

const EXPECTATION: Duty = Duty { noun: "the expectation", argument: "case", result: "passed" };

#[derive(Debug)]
pub(super) struct Rewriter(pub Program);

impl Perturb for Rewriter {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let mut variants = self.variants(input, context).unwrap_or_else(|error| {
            context.fail(self.0.locate(error));
            Vec::new()
        });
        // It is not told how many are wanted, so that fewer are the first of more.
        context.stream.shuffle(&mut variants);
        variants
    }
}

impl Rewriter {
    fn variants(&self, input: &Input, context: &mut Context) -> Result<Vec<Variant>> {
        let seed = context.stream.below_u128(1 << 32) as u32;
        let question =
            Map::from_iter([("input".to_owned(), shown(input)), ("seed".to_owned(), seed.into())]);
        let on_input = |error: Error| match (error.kind(), error.help()) {
            (ErrorKind::Interrupted, _) => error,
            (_, help) => {
                let placed =
                    Error::model(format!("on `{}`, {}", excerpt(&input.joined()), error.message()));
                help.into_iter().fold(placed, Error::with_help)
            }
        };
        let reply = self.0.ask(question).map_err(on_input)?;
        let listed = match &reply[PERTURBATION.result] {
            Value::Null => &[][..],
            Value::Array(items) => items,
            one => std::slice::from_ref(one),
        };
        let variant = |value: &Value| {
            read(value, input).map(Variant::of).ok_or_else(|| {
                let wanted =
                    input.names().map_or("a text", |_| "a mapping from its fields to texts");
                on_input(Error::model(format!(
                    "the perturbation gave `{}` as a variant",
                    excerpt(value)
                )))
                .with_help(format!("give {wanted}, a list of them, or nothing"))
            })
        };
        listed.iter().map(variant).collect()
    }
}

/// The text, or a mapping of the fields.
fn shown(input: &Input) -> Value {
    match input.names() {
        Some(names) => names.iter().cloned().zip(input.texts().iter().cloned()).collect(),
        None => Value::from(input.texts()[0].as_str()),
    }
}

/// `input` with the texts of `value`. A field that it leaves out stays as it was.
fn read(value: &Value, input: &Input) -> Option<Input> {
    let Some(names) = input.names() else { return value.as_str().map(Input::text) };
    let mut texts = input.texts().to_vec();
    for (name, text) in value.as_object()? {
        texts[names.iter().position(|known| known == name)?] = text.as_str()?.to_owned();
    }
    Some(Input::fields(names.iter().cloned().zip(texts)))
}

/// The rule that `written` is, if it names code: `{python: …}`, `{cmd: …}` or `{custom: NAME}`.
pub(super) fn rule(
    written: &Node,
    expecting: Expecting<'_>,
    aids: &Aids,
) -> Result<Option<Rule<Node>>> {
    // A label may hold a colon, but hardly the name of a Python file.
    let short = written
        .as_text()
        .and_then(|text| text.strip_prefix("python:"))
        .filter(|rest| rest.contains(".py:"));
    let short =
        short.map(|rest| ("python", Node { value: Yaml::Text(rest.into()), ..written.clone() }));
    let keyed = ["python", "cmd", "custom"]
        .into_iter()
        .find_map(|kind| Some((kind, written.get(kind)?.clone())));
    let Some((kind, target)) = short.or(keyed) else { return Ok(None) };
    if written.as_map().is_some() {
        written.mapping(&[kind, "only_if"])?;
    }
    for key in ["tolerance", "top"] {
        expecting.test.forbid(key, "the expectation is your own code, which decides that")?;
    }
    let (name, code) = if kind == "custom" {
        let (name, known) = (target.text()?, &aids.extensions().expectations);
        let unknown = || {
            match known.is_empty() {
            true => target.error(format!("no expectation is registered as `{name}`")).with_help(
                "`custom` is for Rust programs that use `Extensions`; here, write `python` or `cmd`",
            ),
            false => Error::unknown("expectation", name, known.keys()).at(&target.location),
        }
        };
        (name.to_owned(), known.get(name).ok_or_else(unknown)?.clone())
    } else {
        let program = aids.program(kind, &target, EXPECTATION, expecting.frame)?;
        (program.to_string(), Arc::new(Referee(program)) as Arc<dyn Expect>)
    };
    Ok(Some(Rule::Own { name, code: Code(Some(code)) }))
}

#[derive(Debug)]
struct Referee(Program);

impl Expect for Referee {
    fn judge(&self, response: &Response<'_>, original: Option<&Response<'_>>) -> Result<Decision> {
        let mut case = described(response);
        case["original"] = original.map(described).into();
        let reply = self.0.ask(Map::from_iter([(EXPECTATION.argument.to_owned(), case)]))?;
        let said = &reply[EXPECTATION.result];
        let (passed, why) = match said.as_array().map(Vec::as_slice) {
            Some([passed, Value::String(why)]) => (passed, excerpt(why)),
            _ => (said, String::new()),
        };
        match passed {
            Value::Bool(true) => Ok(Decision::Passed),
            Value::Bool(false) => Ok(Decision::Failed(why)),
            Value::Null => Ok(Decision::Filtered),
            _ => Err(Error::model(format!("the expectation gave `{}`", excerpt(said)))
                .with_help("give true or false, a pair of that and a reason, or nothing")),
        }
    }
}

fn described(response: &Response<'_>) -> Value {
    let (input, prediction) = (shown(response.input), response.prediction);
    match response.written() {
        Some(output) => {
            json!({"input": input, "turns": response.input.earlier_turns(), "output": output})
        }
        None => {
            json!({"input": input, "label": prediction.label, "probabilities": prediction.probabilities})
        }
    }
}
