//! Why a test fails: pure functions from its result to the fillers, groups and replacements
//! that stand out.

mod exact;
mod fillers;
mod groups;
mod replacements;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub(crate) use exact::{ALPHA, Count, Evidence, Stratum, threshold};
pub(crate) use fillers::{Contrast, Suspect};
pub(crate) use groups::Groups;
pub(crate) use replacements::Replacement;

use crate::pipeline::results::TestResult;

/// A narrower gap between groups is no headline, however steady it is.
const NOTABLE_GAP: f64 = 0.05;

/// All that there is to say of one test. Any list may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Why {
    /// Only those that stand out after the correction, the strongest first.
    pub suspects: Vec<Suspect>,
    /// The number of fillers and templates among which the suspects were sought.
    pub looked_at: usize,
    /// For each slot that `vary` names.
    pub groups: Vec<Groups>,
    /// The strongest first, whether or not they stand out.
    pub replacements: Vec<Replacement>,
}

/// The one thing most worth saying.
#[derive(Debug)]
pub(crate) enum Headline<'a> {
    Gap(&'a Groups),
    /// The suspects in the strongest one's slot, taken together. With no slot they are templates.
    Suspects {
        slot: Option<&'a str>,
        values: Vec<&'a str>,
        contrast: Contrast,
    },
    Replacement(&'a Replacement),
}

impl Why {
    pub fn of(test: &TestResult) -> Why {
        let groups = groups::groups(test);
        if test.failures() == 0 {
            return Why { groups, ..Why::default() };
        }
        let (suspects, looked_at) = fillers::suspects(test);
        Why { suspects, looked_at, groups, replacements: replacements::replacements(test) }
    }

    /// Nothing, unless something stands out. `test` is the one that this was made of.
    pub fn headline(&self, test: &TestResult) -> Option<Headline<'_>> {
        let gaps = self.groups.iter().filter(|slot| slot.significant && slot.gap >= NOTABLE_GAP);
        if let Some(widest) = gaps.max_by(|a, b| a.gap.total_cmp(&b.gap)) {
            return Some(Headline::Gap(widest));
        }
        let replacement = self.replacements.iter().find(|replacement| replacement.significant);
        let is_stronger = |own: &&Suspect| replacement.is_none_or(|it| own.p_value <= it.p_value);
        let Some(strongest) = self.suspects.first().filter(is_stronger) else {
            return replacement.map(Headline::Replacement);
        };
        let slot = strongest.slot.as_deref();
        let alike = self.suspects.iter().filter(|suspect| suspect.slot == strongest.slot);
        let values: Vec<_> = alike.map(|suspect| suspect.value.as_str()).collect();
        Some(Headline::Suspects { slot, contrast: fillers::together(test, slot, &values), values })
    }
}
