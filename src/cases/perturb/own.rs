//! A user's own perturbation, held to the rules of the shipped ones.

use std::sync::Arc;

use itertools::Itertools;
use regex::Regex;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

use super::family::Variants;
use super::{Context, Perturb};
use crate::base::error::Error;
use crate::base::text::{Input, Variant, excerpt};

/// A diff is quadratic at worst. Past this many words and gaps, a change is one edit.
const LONGEST_DIFF: usize = 4_000;

/// It is shown only the field that may change, and its edits are worked out from its texts.
#[derive(Debug)]
pub(super) struct Own {
    pub name: String,
    pub inner: Arc<dyn Perturb>,
    pub field: Option<usize>,
    pub protect: Vec<Regex>,
}

impl Perturb for Own {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let shown = match self.field {
            Some(field) => Input::text(&input.texts()[field]),
            None => input.clone(),
        };
        let made = self.inner.apply(&shown, context);
        let mut variants = Variants::new(input, context);
        for new in made.iter().map(Variant::input) {
            if new.names() != shown.names() {
                let (name, text) = (&self.name, excerpt(&input.joined()));
                let message =
                    format!("`{name}` gave a variant with other fields than those of `{text}`");
                variants.fail(
                    Error::model(message)
                        .with_help("return a text for a text, and the same fields for fields"),
                );
            } else if shown.texts().iter().zip(new.texts()).all(|(old, new)| self.spares(old, new))
            {
                let mut variant = Variant::of(input.clone());
                for (field, text) in (self.field.unwrap_or(0)..).zip(new.texts()) {
                    rewrite(&mut variant, field, &input.texts()[field], text);
                }
                variants.keep(variant);
            }
        }
        variants.finish()
    }
}

impl Own {
    /// Whether each protected stretch of `old` stands as often in `new`.
    fn spares(&self, old: &str, new: &str) -> bool {
        let stretches = self.protect.iter().flat_map(|pattern| pattern.find_iter(old));
        let mut kept = stretches.map(|found| found.as_str()).unique();
        kept.all(|kept| kept.is_empty() || new.matches(kept).count() >= old.matches(kept).count())
    }
}

/// Turns the `old` text of a field into `new`, by an edit for each run of words that differs.
fn rewrite(variant: &mut Variant, field: usize, old: &str, new: &str) {
    let [old_words, new_words] =
        [old, new].map(|text| text.split_word_bounds().collect::<Vec<_>>());
    if old_words.len() + new_words.len() > LONGEST_DIFF {
        return variant.replace(field, 0..old.len(), new);
    }
    let bytes = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
    let (mut changes, mut offset) = (Vec::new(), 0);
    for step in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        let end = offset + bytes(&old_words[step.old_range()]);
        if !matches!(step, DiffOp::Equal { .. }) {
            changes.push((offset..end, new_words[step.new_range()].concat()));
        }
        offset = end;
    }
    variant.replace_all(field, changes.iter().map(|(bytes, to)| (bytes.clone(), to.as_str())));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_edits_lead_to_the_new_text(old in "[ab é.]{0,16}", new in "[ab é.]{0,16}") {
            let mut variant = Variant::of(Input::text(&old));
            rewrite(&mut variant, 0, &old, &new);
            prop_assert_eq!(&variant.input().texts()[0], &new);
        }
    }
}
