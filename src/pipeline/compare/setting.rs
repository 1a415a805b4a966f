//! What differs between two runs beside the model: seed, sample, labels and gates.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::comparable::Comparable;
use crate::base::error::quoted;
use crate::base::metrics::Margin;
use crate::base::output::label_key;
use crate::base::text::counted;
use crate::pipeline::results::{Results, RunOptions};
use crate::pipeline::suite::capability;

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub baseline: &'a Results,
    pub current: &'a Results,
}

impl Setting<'_> {
    /// Whether an unchanged test may have cases in each run that the other lacks.
    pub fn draws_other_cases(self) -> bool {
        let (old, new) = (&self.baseline.options, &self.current.options);
        self.baseline.seed != self.current.seed
            || old.shard.zip(new.shard).is_some_and(|(old, new)| old != new)
            || (is_narrower(old, new) && is_narrower(new, old) && old.shard != new.shard)
    }

    /// The larger count of cases without a partner, but for those that a smaller sample left out.
    pub fn unexplained(
        self,
        added: usize,
        removed: usize,
        before: &Comparable,
        after: &Comparable,
    ) -> usize {
        let (old, new) = (&self.baseline.options, &self.current.options);
        match (was_cut(before, old, new), was_cut(after, new, old)) {
            (true, true) => added.min(removed),
            (true, false) => removed,
            (false, true) => added,
            (false, false) => added.max(removed),
        }
    }

    /// Whether this run's `--only` explains why it lacks a part of the baseline.
    pub fn leaves_out(self, part: &Comparable) -> bool {
        let only = &self.current.options.only;
        let mut asked = only.iter().flat_map(|names| names.split(',').chain([names.as_str()]));
        let names = part.capability.into_iter().flat_map(capability::lineage).chain([part.name]);
        let names: Vec<_> = names.map(capability::key).collect();
        !only.is_empty() && !asked.any(|name| names.contains(&capability::key(name)))
    }

    pub fn notes(self) -> Vec<String> {
        let Setting { baseline, current } = self;
        let mut notes = Vec::new();
        if baseline.suite.name != current.suite.name {
            notes.push(format!("The baseline's suite is called `{}`.", baseline.suite.name));
        }
        if baseline.seed != current.seed {
            notes.push(format!(
                "The baseline has seed {0} and this run seed {1}, so sampled and perturbed cases differ; `--seed {0}` draws the baseline's.",
                baseline.seed, current.seed
            ));
        }
        let (old, new) = (narrowing(&baseline.options), narrowing(&current.options));
        if old != new {
            notes.push(format!(
                "The baseline ran {old}, and this run {new}. Only the cases in both are compared."
            ));
        }
        if !baseline.options.only.is_empty() && baseline.options.only != current.options.only {
            notes.push(format!("The baseline ran only {}.", quoted(&baseline.options.only)));
        }
        let [old, new] = [baseline, current].map(|results| &results.model);
        let keys = |labels: &[String]| -> BTreeSet<_> {
            labels.iter().map(|label| label_key(label)).collect()
        };
        let (old_keys, new_keys) = (keys(&old.labels), keys(&new.labels));
        // A model that does not list its labels may well have the same ones.
        if !old_keys.is_empty() && !new_keys.is_empty() {
            for (whose, own, others) in
                [("the baseline", &old.labels, &new_keys), ("this run", &new.labels, &old_keys)]
            {
                let lone: Vec<_> =
                    own.iter().filter(|label| !others.contains(&label_key(label))).collect();
                if !lone.is_empty() {
                    notes.push(format!("The labels differ: only {whose} has {}.", quoted(lone)));
                }
            }
        }
        if old.neutral != new.neutral && old_keys == new_keys {
            notes.push("The two runs come by their neutral class in different ways.".to_owned());
        }
        if let errored @ 1.. = baseline.errors().values().sum() {
            let cases = counted(errored, "case");
            notes.push(format!("The baseline has {cases} with no valid answer to compare."));
        }
        notes
    }
}

/// Whether `own` may have left out cases of a test that `other` ran.
fn is_narrower(own: &RunOptions, other: &RunOptions) -> bool {
    own.margin.is_some()
        || own.samples.is_some_and(|own| other.samples.is_none_or(|other| own < other))
        || (own.shard.is_some() && own.shard != other.shard)
}

/// Whether `part` is as large as it would be if `own` had cut it short. A cap that a test does not
/// reach excuses no missing case.
fn was_cut(part: &Comparable, own: &RunOptions, other: &RunOptions) -> bool {
    let size = part.cases.len();
    let is_capped =
        own.samples.is_some_and(|cap| size >= cap && other.samples.is_none_or(|other| cap < other));
    let has_stopped =
        own.margin.is_some() && part.capability.is_some() && size >= Margin::FIRST_LOOK;
    is_capped || has_stopped || (own.shard.is_some() && is_narrower(own, other))
}

fn narrowing(options: &RunOptions) -> String {
    let flags = [
        options.samples.map(|samples| format!("--samples {samples}")),
        options.margin.map(|margin| format!("--margin {margin}")),
        options.shard.map(|shard| format!("--shard {shard}")),
    ];
    let flags = flags.into_iter().flatten().join(" ");
    if flags.is_empty() { "in full".to_owned() } else { format!("with `{flags}`") }
}

/// A note if less is asked of a part than the baseline asked, which would otherwise pass unseen.
pub(super) fn loosened(before: &Comparable, after: &Comparable) -> Option<String> {
    let (old, new) = (before.gate, after.gate);
    let is_lower = |old: &f64, new: Option<&f64>| new.is_none_or(|new| new < old);
    let is_looser = (old.strict && !new.strict)
        || new.known.is_some()
        || new.min_judged.unwrap_or(1) < old.min_judged.unwrap_or(1)
        || old.max_failure_rate.is_some_and(|old| new.max_failure_rate.is_none_or(|new| new > old))
        || old.min_top_k.iter().any(|(k, old)| is_lower(old, new.min_top_k.get(k)))
        || old.min_recall.iter().any(|(label, old)| is_lower(old, new.min_recall.get(label)));
    (is_looser && !old.is_unset() && old.known.is_none())
        .then(|| format!("The gate of `{}` is looser than in the baseline.", after.name))
}
