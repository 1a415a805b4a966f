//! Another version of the software.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, pattern};
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};
use crate::cases::perturb::passage::Spot;
use crate::cases::words::WordSet;
use itertools::Itertools;

/// `cue` is a word after which a bare number is a version.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let cues = "version:?|ver\\.?|release|branch-|firefox|fx|ff|nightly|beta|esr|aurora|thunderbird|\
        chrome|chromium|safari|edge|opera|hadoop|hdfs|spark";
    pattern(&format!(
        r"(?:(?P<cue>\b(?i:{cues}) ?|\b[vV])|\b)(?P<it>[0-9]{{1,3}})(?P<rest>(?:\.(?:[0-9]+|x))*)(?P<stage>[ab][0-9]+|esr|-?(?i:alpha|beta|rc|snapshot)[0-9]*)?\b"
    ))
});
/// What follows a measurement, a time or a date.
static NO_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[:/,-][0-9]| ?%|[ -]?(?i:[kmgt]i?b|bits?|px|ms|s|secs?|seconds?|minutes?|mins?|hours?|hrs?|days?|weeks?|months?|years?|am|pm|times|x|tabs|windows|nodes)\b)",
    )
});

/// Systems, languages and standards. A later number would be a release that does not exist.
static OTHERS: WordSet = WordSet::new(
    "x os osx macos mac ios windows win nt android ubuntu debian fedora centos rhel suse mint linux kernel solaris \
     java jdk jre python perl ruby php gcc clang gtk gnome kde http tls ssl html css oauth socks web usb opengl license gpl",
);
const JOINS: &str = "to and or vs through";
/// Each version is sought in the whole report.
const MOST_COMPARED: usize = 20;

/// Raises every major version by one amount, so that "from 2.6 to 2.7" keeps its sense.
#[derive(Debug)]
pub(in crate::cases::perturb) struct Versions;

impl Family for Versions {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut found = Found::all(scene, &NUMBER);
        let majors: Vec<_> = found.iter().filter(|it| is_version(it)).map(Found::text).collect();
        // "From 65 to 65.1".
        let is_same =
            |it: &Found<'_>| majors.contains(&it.text()) && it.text().len() > 1 && may_be_one(it);
        // "Release 109 and 110".
        let ends: Vec<_> = found
            .iter()
            .filter(|it| is_version(it))
            .map(|it| (it.passage.field, it.bytes.end))
            .collect();
        let goes_on = |it: &Found<'_>| {
            let joint = it.passage.spot_from(it.bytes.start).prev();
            it.text().len() > 1
                && joint.is(JOINS)
                && ends.contains(&(it.passage.field, joint.prev().bytes().end))
        };
        let is_left = |it: &Found<'_>| {
            !is_version(it) && !is_same(it) && (is_beside_another(it) || goes_on(it))
        };
        // One in a log or a link cannot move with the others.
        let written = found.iter().filter(|it| is_version(it) && !it.groups["rest"].is_empty());
        let written = written.map(|it| format!("{}{}", it.text(), &it.groups["rest"])).counts();
        let mentions = |version: &str| {
            scene
                .passages
                .iter()
                .flat_map(|it| NUMBER.captures_iter(it.text))
                .filter(|it| format!("{}{}", &it["it"], &it["rest"]) == version)
                .count()
        };
        // As in "branch-2/branch-1", where the second could be a part of a path.
        let is_stuck = |it: &Found<'_>| {
            it.has("cue")
                && it.groups["cue"].len() > 1
                && !is_version(it)
                && !is_a_stage(it)
                && may_be_one(it)
        };
        // "0.21" beside "0.20.1" may be a version or a fraction.
        let is_doubtful = |it: &Found<'_>| {
            majors.contains(&it.text())
                && it.groups["rest"].matches('.').count() == 1
                && !is_version(it)
                && !is_same(it)
                && !is_left(it)
                && may_be_one(it)
        };
        if found.iter().any(|it| is_stuck(it) || is_doubtful(it)) {
            return;
        }
        found.retain(|it| is_version(it) || is_same(it) || (is_left(it) && may_be_one(it)));
        let moved = |version: &str| {
            found
                .iter()
                .filter(|it| format!("{}{}", it.text(), &it.groups["rest"]) == version)
                .count()
        };
        if majors.is_empty()
            || written.keys().take(MOST_COMPARED).any(|it| moved(it) < mentions(it))
        {
            return;
        }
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

/// Whether the report names the version of a browser, outside any user-agent string.
pub(super) fn is_of_a_browser(scene: &Scene<'_>) -> bool {
    let is_browser = |cue: &str| !cue.to_lowercase().starts_with(['v', 'r', 'h']);
    Found::all(scene, &NUMBER).iter().any(|it| {
        it.groups.name("cue").is_some_and(|cue| is_browser(cue.as_str())) && is_version(it)
    })
}

fn is_version(found: &Found<'_>) -> bool {
    let rest = &found.groups["rest"];
    let points = rest.matches('.').count();
    let year = rest.rsplit('.').next().map_or(0, str::len);
    let word_before = found.passage.spot_from(found.bytes.start).prev();
    let is_named = word_before.is_proper() || word_before.is("in since until from to");
    // `Reader.java 147` is a line, and `/v1/` a part of a path.
    let is_cued = (found.groups.name("cue"))
        .is_some_and(|cue| !found.passage.text[..cue.start()].ends_with(['.', '/', '-']));
    let is_likely = match points {
        0 => is_cued,
        1 => is_cued || is_named || found.has("stage") || rest.ends_with('x'),
        // "12.03.2021" is a date, and "29.1.15" may be one.
        2 => year != 4 && (year != 2 || is_cued || is_named || found.has("stage")),
        // Four parts may be an IP address.
        _ => false,
    };
    let is_a_fraction = rest.split('.').any(|part| part.len() > 5);
    // The second half of "3.10.0-514.6.2".
    let is_a_build = found
        .before()
        .strip_suffix('-')
        .is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
    is_likely && !is_a_fraction && !is_a_build && may_be_one(found) && !is_a_stage(found)
}

/// The count in "4.0 beta 12".
fn is_a_stage(found: &Found<'_>) -> bool {
    found.groups.name("cue").is_some_and(|cue| {
        let before = found.passage.text[..cue.start()].trim_end_matches([' ', '-']);
        cue.as_str().trim().eq_ignore_ascii_case("beta")
            && before.ends_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether it is no measurement, and not the version of something whose releases everybody knows.
fn may_be_one(found: &Found<'_>) -> bool {
    let after = &found.passage.text[found.groups.get_match().end()..];
    let mut before = found
        .passage
        .spot_from(found.bytes.start)
        .earlier()
        .filter(|it| !it.is("version v : ( server pro"));
    let is_known = |word: Spot<'_>| {
        word.is_in(&OTHERS) || word.is("error code section subsection step figure")
    };
    let own = found
        .passage
        .spot_from(found.bytes.start)
        .word()
        .trim_end_matches(|c: char| !c.is_alphabetic());
    // "10.x.y.z" and "10.20.30.114" are addresses.
    let is_an_address = found.groups["rest"].matches('.').count() > 2 || after.starts_with(".y");
    !is_an_address
        && !NO_VERSION.is_match(after)
        && !found.before().ends_with(['.', ':', '$'])
        && !before.next().is_some_and(is_known)
        && !OTHERS.has(own)
}

/// Whether a word such as "to" joins it to a number with a point.
fn is_beside_another(found: &Found<'_>) -> bool {
    let spot = found.passage.spot_from(found.bytes.start);
    let is_dotted = |other: Spot<'_>| {
        other.text().starts_with(|c: char| c.is_ascii_digit()) && other.text().contains('.')
    };

    (spot.next().is(JOINS) && is_dotted(spot.ahead(2)))
        || (spot.prev().is(JOINS) && is_dotted(spot.prev().prev()))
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
            ("Seen in Firefox 4.0 beta12", "Seen in Firefox 5.0 beta12"),
            ("Seen in release 109 and 110", "Seen in release 110 and 111"),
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
             Port it to branch-0.20-security/branch-1
             The 4th delay in 2.5 weeks, after the one on 29.1.15
             Firefox 64-bit uses up to 1.5 GB
             In a 10.x.y.z net, add 10.20.30.114
             Seen on 0.20.1, and not tried on trunk or 0.21
             Got 1.100000023841858 with SOCKS v5 on kernel 3.10.0-514.6.2
             HDFS-520 broke Reader.java 147 and /api/v1/list with Error 401.2
             See https://a.example/2.7.1/b
             Mozilla/5.0 (X11; rv:57.0) Gecko/20100101 Firefox/57.0",
        );
    }
}
