//! Short ways for tests to run a perturbation.

use std::sync::Arc;

use itertools::Itertools;

use super::{Context, Perturb, Setting, build};
use crate::base::error::Result;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::template::{Scope, test_scope};
use crate::io::yaml::test_node;

/// The setting of a suite with plain texts and no lexicons of its own.
pub(super) fn plain() -> Setting<'static> {
    Setting::plain(Scope::shipped())
}

pub(super) fn read(yaml: &str, setting: Setting<'_>) -> Result<Arc<dyn Perturb>> {
    build(&test_node(yaml), setting)
}

pub(super) fn context(seed: u64, variants: usize) -> Context {
    Context::new(Key::seeded(seed).stream(), variants)
}

/// Up to 60 variants of `text`, sorted.
pub(super) fn variants(yaml: &str, text: &str) -> Vec<String> {
    sorted_variants(&*read(yaml, plain()).unwrap(), text)
}

fn sorted_variants(perturb: &dyn Perturb, text: &str) -> Vec<String> {
    let variants = perturb.apply(&Input::text(text), &mut context(0, 60));
    variants.iter().map(|variant| variant.input().joined().into_owned()).sorted().collect()
}

/// Checks lines of `text => variant | variant`, which list every variant. A line with no arrow
/// has none.
#[track_caller]
pub(super) fn check(yaml: &str, table: &str) {
    check_with("{}", yaml, table);
}

/// Like [`check`], in a suite that defines `lexicons`.
#[track_caller]
pub(super) fn check_with(lexicons: &str, yaml: &str, table: &str) {
    let scope = test_scope(lexicons).unwrap();
    let perturb = read(yaml, Setting { scope: &scope, ..plain() }).unwrap();
    let mut faults = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (text, expected) = line.split_once(" => ").unwrap_or((line, ""));
        let expected: Vec<_> = expected.split(" | ").filter(|v| !v.is_empty()).sorted().collect();
        let found = sorted_variants(&*perturb, text);
        if found != expected {
            faults.push(format!("{text}\n  expected {expected:?}\n  found    {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{yaml}:\n{}", faults.join("\n"));
}
