//! The first suite's own tests: one of each type that suits the task, for its reader to copy.

use serde_json::json;

use super::flow::{flow, mapping};
use super::task::{Kind, Task};
use crate::model::Join;

const LEXICONS: &str =
    "# Each fills the slot of its name. `checklist list lexicons` shows those that are built in.
lexicons:";

pub(super) fn text(task: &Task, has_rows: bool) -> String {
    match task.kind {
        Kind::Sentiment => sentiment(task),
        Kind::Inference => inference(task),
        Kind::Bugs => unknown(task, "menu, toolbar, download, login page"),
        Kind::Other => unknown(task, "order, invoice, booking, account"),
        Kind::Writing => writing(task, has_rows),
    }
}

/// An input with `first` in its first field, and `other` in any further one.
fn pair(task: &Task, first: &str, other: &str) -> String {
    let texts = std::iter::once(first).chain(std::iter::repeat(other));
    match task.fields.len() {
        0 => flow(&json!(first)),
        _ => flow(&mapping(task.fields.iter().zip(texts))),
    }
}

fn input(task: &Task, text: &str) -> String {
    pair(task, text, if task.settings.join == Join::Pair { "Something went wrong." } else { "" })
}

fn label(task: &Task, role: &str) -> String {
    flow(&json!(task.own_name(role).unwrap_or(role)))
}

fn invariance(task: &Task) -> String {
    let template = input(task, "There has been a problem with the {thing} since {weekday}.");
    format!(
        "  # Invariance (inv): a change must not alter the label. `checklist list perturbations` has more.
  - name: a hurried message
    capability: Robustness
    type: inv
    template: {template}
    perturb: [{{case: {{to: lower}}}}, typos]
"
    )
}

fn sentiment(task: &Task) -> String {
    let [negative, positive] = ["negative", "positive"].map(|role| label(task, role));
    let [faint, plain] =
        ["The {thing} was far from {good}.", "The {thing} was {good} on {weekday}."]
            .map(|text| input(task, text));
    let field = task.fields.first().map(|first| format!(", field: {}", flow(&json!(first))));
    let (invariance, field) = (invariance(task), field.unwrap_or_default());
    format!(
        "{LEXICONS}
  thing: [service, price, delivery, quality]
  good: [good, fine, reasonable, impressive]

tests:
  # Minimum functionality (mft): the right label is known.
  - name: faint praise
    capability: Negation
    type: mft
    template: {faint}
    expect: {negative}

{invariance}
  # Directional (dir): a change must move a probability one way, or not move it the other.
  - name: a word of thanks
    capability: Vocabulary
    type: dir
    template: {plain}
    perturb: {{append: \"Thank you, it was {{good}}!\"{field}}}
    expect: {{not_down: {positive}, tolerance: 0.1}}
"
    )
}

fn inference(task: &Task) -> String {
    let template = pair(
        task,
        "{first_name} checked the {thing} on {weekday}.",
        "{first_name} checked the {thing}.",
    );
    let (entailment, invariance) = (label(task, "entailment"), invariance(task));
    format!(
        "{LEXICONS}
  thing: [order, invoice, booking, account]

tests:
  # Minimum functionality (mft): the right label is known.
  - name: a detail left out
    capability: Logic
    type: mft
    template: {template}
    samples: 100
    expect: {entailment}

{invariance}"
    )
}

/// What such a model should say of a text is not known, so that test is left to its reader.
fn unknown(task: &Task, things: &str) -> String {
    let template = input(task, "Write a text about the {thing} here.");
    let label = flow(&json!(task.labels.first().map_or("LABEL", |label| label)));
    let invariance = invariance(task);
    format!(
        "{LEXICONS}
  thing: [{things}]

tests:
  # Minimum functionality (mft): write texts whose label you are sure of, and take the `#` off.
  # - name: plain cases
  #   capability: Vocabulary
  #   type: mft
  #   template: {template}
  #   expect: {label}

{invariance}"
    )
}

fn writing(task: &Task, has_rows: bool) -> String {
    let question = input(task, "What is the capital of {land.name}?");
    let inputs = if has_rows { "data: rows".to_owned() } else { format!("template: {question}") };
    format!(
        "{LEXICONS}
  land:
    - {{name: Peru, capital: Lima}}
    - {{name: Kenya, capital: Nairobi}}
    - {{name: Norway, capital: Oslo}}

tests:
  # Minimum functionality (mft): something about the answer is known.
  - name: capitals
    capability: Knowledge
    type: mft
    template: {question}
    expect: {{contains: \"{{land.capital}}\"}}

  # Invariance (inv): a change must not alter what is said. `checklist list perturbations` has more.
  - name: a typo
    capability: Robustness
    type: inv
    {inputs}
    perturb: typos
    samples: 20
    expect: similar # in meaning, by a sentence encoder; `same` asks for the same words
"
    )
}
