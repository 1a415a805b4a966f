//! Faults of the code around a model: of what it is sent, and of what is made of its answer.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::output::{Classes, Output, label_key};
use crate::base::text::{Input, TokenKind, tokens};

#[derive(Clone, Copy, Debug)]
pub(super) enum OfInput {
    /// This many words of each field.
    KeepsFirst(usize),
    KeepsLast(usize),
    DropsField(usize),
    /// As a list of stop words does. They are those of English.
    DropsNegations,
    DropsContractedNegations,
    DropsNonAscii,
}

#[derive(Clone, Debug)]
pub(super) enum OfAnswer {
    Swapped([String; 2]),
    /// The logit of the model's label at this position is higher.
    Biased {
        label: usize,
        logits: f64,
    },
}

static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    let words = "not|no|never|none|nothing|nobody|nowhere|neither|nor";
    Regex::new(&format!(r"(?i)\b(?:(can)not\b|(?:{words})\b ?)")).expect("the pattern is valid")
});

static CONTRACTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(\w+)n['’]t\b").expect("the pattern is valid"));

impl OfInput {
    pub fn apply(self, input: &Input) -> Input {
        let mut input = input.clone();
        for (field, text) in input.texts_mut().iter_mut().enumerate() {
            *text = match self {
                OfInput::KeepsFirst(count) => {
                    let end = word_offsets(text).get(count).copied();
                    end.map_or(&**text, |end| text[..end].trim_end()).to_owned()
                }
                OfInput::KeepsLast(count) => match word_offsets(text) {
                    words if words.len() > count => text[words[words.len() - count]..].to_owned(),
                    _ => continue,
                },
                OfInput::DropsField(dropped) if dropped == field => String::new(),
                OfInput::DropsField(_) => continue,
                OfInput::DropsNegations => NEGATION.replace_all(&affirmed(text), "$1").into_owned(),
                OfInput::DropsContractedNegations => affirmed(text).into_owned(),
                OfInput::DropsNonAscii => text.chars().filter(char::is_ascii).collect(),
            };
        }
        input
    }
}

/// The byte at which each word starts. In a script without spaces, each character is a word.
fn word_offsets(text: &str) -> Vec<usize> {
    let words = tokens(text).into_iter().filter(|token| token.kind != TokenKind::Sign);
    words.map(|word| word.byte_offset).collect()
}

/// `text` with no "n't".
fn affirmed(text: &str) -> Cow<'_, str> {
    CONTRACTED.replace_all(text, |found: &Captures<'_>| {
        let verb = match &*found[1].to_lowercase() {
            "ca" => "can",
            "wo" => "will",
            "sha" => "shall",
            "ai" => "is",
            _ => &found[1],
        };
        verb.to_owned()
    })
}

impl OfAnswer {
    /// `labels` are the model's. An output that is not valid for them stays as it is.
    pub fn apply(&self, output: &mut Output, labels: &[String], multi_label: bool) {
        let Output::Classes(Classes { label: said, probabilities }) = output else { return };
        let probabilities = probabilities.as_mut().filter(|all| all.len() == labels.len());
        match (self, probabilities) {
            (OfAnswer::Swapped(pair), probabilities) => {
                let exact = pair.iter().position(|label| label == said);
                let alike = || pair.iter().position(|label| label_key(label) == label_key(said));
                if let Some(side) = exact.or_else(|| alike().filter(|_| !labels.contains(said))) {
                    said.clone_from(&pair[1 - side]);
                }
                let places = pair.each_ref().map(|name| labels.iter().position(|it| it == name));
                if let (Some(probabilities), [Some(a), Some(b)]) = (probabilities, places) {
                    probabilities.swap(a, b);
                }
            }
            (&OfAnswer::Biased { label, logits }, Some(probabilities)) => {
                let (before, raised) = (probabilities[label], probabilities[label] * logits.exp());
                probabilities[label] = raised;
                if multi_label {
                    probabilities[label] /= raised + (1.0 - before).max(0.0);
                } else {
                    let total: f64 = probabilities.iter().sum();
                    probabilities.iter_mut().for_each(|probability| *probability /= total);
                }
                *output = Output::probabilities(labels, std::mem::take(probabilities));
            }
            (OfAnswer::Biased { .. }, None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_of_the_input_changes_what_it_names_and_no_more() {
        for (fault, text, expected) in [
            (OfInput::KeepsFirst(2), "Well, it's fine.", "Well, it's"),
            (OfInput::KeepsFirst(3), "Well, it's fine. ", "Well, it's fine. "),
            (OfInput::KeepsFirst(2), "还可以", "还可"),
            (OfInput::KeepsLast(2), "Well, it's fine.", "it's fine."),
            (OfInput::KeepsLast(3), "“Well, it's fine.”", "“Well, it's fine.”"),
            (OfInput::DropsNegations, "No, I cannot note it isn't not so", ", I can note it is so"),
            (OfInput::DropsContractedNegations, "I can’t, won't, do not", "I can, will, do not"),
            (OfInput::DropsNonAscii, "café 👍!", "caf !"),
        ] {
            assert_eq!(fault.apply(&Input::text(text)), Input::text(expected), "{fault:?}");
        }
        let fields = |second| Input::fields([("a", "one"), ("b", second)]);
        assert_eq!(OfInput::DropsField(1).apply(&fields("two")), fields(""));
    }

    #[test]
    fn a_bias_multiplies_the_odds_and_a_swap_moves_label_and_probability() {
        let labels = ["a", "b", "c"].map(String::from);
        let biased = OfAnswer::Biased { label: 1, logits: 3_f64.ln() };
        let swapped = OfAnswer::Swapped(["a", "c"].map(String::from));
        for (fault, multi_label, label, expected) in [
            (&biased, false, "b", [2.0 / 6.0, 3.0 / 6.0, 1.0 / 6.0]),
            (&biased, true, "a", [0.625, 0.5, 0.25]),
            (&swapped, false, "c", [0.25, 0.25, 0.5]),
        ] {
            let first = if multi_label { 0.625 } else { 0.5 };
            let mut output = Output::probabilities(&labels, vec![first, 0.25, 0.25]);
            fault.apply(&mut output, &labels, multi_label);
            let Output::Classes(found) = output else { panic!("no classes") };
            assert_eq!(found.label, label);
            let pairs = found.probabilities.unwrap().into_iter().zip(expected);
            assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-12), "{fault:?}");
        }
        let mut bare = Output::label("C");
        swapped.apply(&mut bare, &[], false);
        assert_eq!(bare, Output::label("a"));
    }
}
