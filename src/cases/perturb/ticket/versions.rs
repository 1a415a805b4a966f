//! Another version of the software.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, pattern};
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};

/// `cue` is a word after which a bare number is a version.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let cues = "version:?|ver\\.?|release|branch-|firefox|fx|ff|nightly|beta|esr|aurora|thunderbird|\
        chrome|chromium|safari|edge|opera|hadoop|hdfs|spark|java|jdk|python|node|gcc|clang|kernel";
    pattern(&format!(
        r"(?:(?P<cue>\b(?i:{cues}) ?|\b[vV])|\b)(?P<it>[0-9]{{1,3}})(?P<rest>(?:\.(?:[0-9]+|x))*)(?P<stage>[ab][0-9]+|esr|-?(?i:alpha|beta|rc|snapshot)[0-9]*)?\b"
    ))
});
/// What follows a measurement, a time or a date.
static NO_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[:/,-][0-9]| ?%|[ -]?(?i:[kmgt]i?b|bits?|px|ms|s|secs?|seconds?|minutes?|hours?|days?|am|pm|times|x|tabs|windows|nodes)\b)",
    )
});

/// Raises every major version by one amount, so that "from 2.6 to 2.7" keeps its sense.
#[derive(Debug)]
pub(in crate::cases::perturb) struct Versions;

impl Family for Versions {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut found = Found::all(scene, &NUMBER);
        found.retain(is_version);
        variants.each(&[1, 2, 3, 4, 5, 6, 7, 8, 9], |raise| {
            let mut draft = Draft::default();
            for major in &found {
                let number: u32 = major.text().parse().expect("it is up to three digits");
                draft.put(major.passage, major.bytes.clone(), (number + raise).to_string());
            }
            draft
        });
    }
}

fn is_version(found: &Found<'_>) -> bool {
    let rest = &found.groups["rest"];
    let after = &found.passage.text[found.groups.get_match().end()..];
    let points = rest.matches('.').count();
    let is_date = points == 2 && rest.rsplit('.').next().is_some_and(|last| last.len() == 4);
    let word_before = found.passage.spot_from(found.bytes.start).prev();
    let is_named = word_before.is_proper() || word_before.is("in since until from to");
    // `Reader.java 147` is a line, and `/v1/` a part of a path.
    let is_cued = (found.groups.name("cue"))
        .is_some_and(|cue| !found.passage.text[..cue.start()].ends_with(['.', '/', '-']));
    let is_likely = match points {
        0 => is_cued,
        1 => is_cued || is_named || found.has("stage") || rest.ends_with('x'),
        2 => !is_date,
        // Four parts may be an IP address.
        _ => false,
    };
    is_likely
        && !NO_VERSION.is_match(after)
        && !found.before().ends_with(['.', ':', '$'])
        && !word_before.is("error code section subsection step figure")
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn every_version_rises_by_one_amount() {
        for (text, raised_by_one) in [
            ("Broken in Firefox 57, fine in FF56", "Broken in Firefox 58, fine in FF57"),
            ("Upgrade from 2.6 to 2.7.1 fails", "Upgrade from 3.6 to 3.7.1 fails"),
            ("v0.9 and 61.0a1 and branch-2.x", "v1.9 and 62.0a1 and branch-3.x"),
            ("Version: 3 takes 2.5 seconds", "Version: 4 takes 2.5 seconds"),
        ] {
            let found = variants("versions", text);
            assert!(found.len() == 9 && found.contains(&raised_by_one.into()), "{found:?}");
        }
    }

    #[test]
    fn other_numbers_are_no_versions() {
        check(
            "versions",
            "It takes 2.5 seconds and 3 tries
             Node 10.0.0.7 is down since 12.03.2021 10:15:02.120
             Firefox 64-bit uses up to 1.5 GB
             HDFS-520 broke Reader.java 147 and /api/v1/list with Error 401.2
             See https://a.example/2.7.1/b
             Mozilla/5.0 (X11; rv:57.0) Gecko/20100101 Firefox/57.0",
        );
    }
}
