//! A suite's `language`, and what of its packs that leaves out.

use super::test::UnreadTest;
use crate::base::error::{Result, collect_all};
use crate::cases::language::Language;
use crate::cases::perturb;
use crate::io::yaml::{Mapping, Node};

/// Whether a pack is written for `language`. One that lists none is for any.
pub(super) fn fits_pack(pack: Mapping<'_>, language: &Language) -> Result<bool> {
    let listed =
        pack.read("language", |node| collect_all(node.one_or_more()?.iter().map(Language::read)))?;
    Ok(listed.is_none_or(|listed| listed.contains(language)))
}

/// Whether a test is the suite's own, or else can be run in the suite's language.
pub(super) fn fits_test(test: &UnreadTest) -> bool {
    let (node, frame) = (&test.node, &test.frame);
    let is_foreign = |own| Language::read(own).is_ok_and(|own| own != *frame.scope.language());
    frame.includer.is_none()
        || !(node.get("language").is_some_and(is_foreign)
            || node
                .get("perturb")
                .is_some_and(|it| perturb::english_only(it, &frame.scope).is_some()))
}

/// Fails if a `test` that is left out has a limit of its own, which would pass unchecked.
pub(super) fn check_ungated(test: &Node) -> Result<()> {
    test.get("max_failure_rate").map_or(Ok(()), |limit| {
        Err(limit
            .error("this gate is on a test that is not for the suite's `language`")
            .with_help("take the gate out"))
    })
}
