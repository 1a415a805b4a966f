//! A report without its description.

use crate::cases::perturb::family::{Draft, Family, Scene, Variants};

/// Keeps the first field, or the first line of a plain text.
#[derive(Debug)]
pub(in crate::cases::perturb) struct SummaryOnly;

impl Family for SummaryOnly {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut draft = Draft::default();
        match scene.passages {
            [only] => {
                let first_line = only.text.lines().next().unwrap_or_default().trim_end();
                if !first_line.is_empty() && first_line != only.text.trim_end() {
                    draft.put(only, first_line.len()..only.text.len(), "");
                }
            }
            [summary, rest @ ..] if !summary.text.trim().is_empty() => {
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
        for (a, b, expected) in
            [("Hang", "On exit", vec!["Hang|"]), ("Hang", "", vec![]), ("", "On exit", vec![])]
        {
            let found = perturb.apply(&Input::fields([("a", a), ("b", b)]), &mut context(0, 2));
            assert_eq!(Vec::from_iter(found.iter().map(|v| v.input().texts().join("|"))), expected);
        }
        assert_eq!(variants("summary_only", "Hang\r\nOn exit"), ["Hang"]);
    }
}
