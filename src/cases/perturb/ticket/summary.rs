//! A report without its description.

use crate::base::text::{Token, tokens};
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};
use crate::cases::words::{WordSet, is_form_of, is_function_word};

/// Keeps the first field, or the first line of a plain text.
#[derive(Debug)]
pub(in crate::cases::perturb) struct SummaryOnly;

/// Words that any report may have.
static GENERAL: WordSet = WordSet::new(
    "bug issue problem error help please work working fix broken wrong fail failure crash update new test \
     improve add remove support change use need cleanup clean up minor typo firefox browser page website site",
);

/// Whether `summary` says what its report is about: it has some words of its own, and points to nothing.
fn stands_alone(summary: &str) -> bool {
    const LEAST_WORDS: usize = 3;
    let words = tokens(summary);
    let is_telling = |it: &&Token<'_>| {
        it.text.contains(char::is_alphabetic)
            && !is_function_word(&it.folded)
            && !GENERAL.has(&it.folded)
            && !is_form_of(&it.folded, &GENERAL)
    };
    let points = |it: &Token<'_>| {
        ["below", "following", "attached", "attachment", "description", "screenshot"]
            .contains(&&*it.folded)
    };
    // A message to someone has no summary, and a line that ends so goes on.
    let is_a_title = !summary.starts_with('@') && !summary.trim_end().ends_with([':', ',', '{']);
    is_a_title
        && words.iter().filter(is_telling).count() >= LEAST_WORDS
        && !words.iter().any(points)
}

impl Family for SummaryOnly {
    fn reaches_code(&self) -> bool {
        true
    }

    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut draft = Draft::default();
        match scene.passages {
            [only] => {
                let first_line = only.text.lines().next().unwrap_or_default().trim_end();
                // A post that names someone may make its point in any line.
                let is_a_post =
                    only.spots().any(|it| it.text().starts_with('@') && !it.is_protected());
                let is_wrapped =
                    only.text[first_line.len()..].trim_start().starts_with(char::is_lowercase);
                if !is_a_post
                    && !is_wrapped
                    && stands_alone(first_line)
                    && first_line != only.text.trim_end()
                {
                    draft.put(only, first_line.len()..only.text.len(), "");
                }
            }
            [summary, rest @ ..] if stands_alone(summary.text) => {
                for passage in rest.iter().filter(|passage| !passage.text.trim().is_empty()) {
                    draft.put(passage, 0..passage.text.len(), "");
                }
            }
            _ => {}
        }
        variants.offer(draft);
    }
}

#[cfg(test)]
mod tests {
    use crate::base::text::Input;
    use crate::cases::perturb::testing::{context, plain, read, variants};

    #[test]
    fn only_a_report_with_both_parts_loses_one() {
        let perturb = read("summary_only", plain()).unwrap();
        for (a, b, expected) in [
            ("Printing hangs on labels", "On exit", vec!["Printing hangs on labels|"]),
            ("Printing hangs on labels", "", vec![]),
            ("", "On exit", vec![]),
            ("Grades for printing long labels:", "Poor", vec![]),
            ("@help printing hangs on labels", "On exit", vec![]),
            ("Please fix this bug", "Printing hangs on labels", vec![]),
            ("Printing hangs on the labels below", "Avery", vec![]),
        ] {
            let found = perturb.apply(&Input::fields([("a", a), ("b", b)]), &mut context(0, 2));
            assert_eq!(Vec::from_iter(found.iter().map(|v| v.input().texts().join("|"))), expected);
        }
        assert_eq!(variants("summary_only", "Tabs lose focus\r\nOn exit"), ["Tabs lose focus"]);
        assert!(variants("summary_only", "“@air: Our fleet looks smart today”\nSMH").is_empty());
        assert!(
            variants("summary_only", "Tabs lose focus when a window closes in the\nbackground")
                .is_empty()
        );
    }
}
